//! Pods that a dump shows as Pending or broken.

use skewlab::playground::FrameRequest;

use crate::support::*;

const MOUNT: &str = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}],";
const NOT_FOUND: &str =
    r#"0/1 nodes are available: persistentvolumeclaim "data" not found. not found"#;
const UNBOUND: &str =
    "0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims. not found";
const NO_CPU: &str = "0/1 nodes are available: 1 Insufficient cpu.";

fn pod(name: &str, spec: &str, status: &str) -> String {
    let containers =
        if spec.contains("containers") { "" } else { "containers: [{name: c, image: c}]" };
    format!(
        "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}, uid: u}}, spec: {{{spec} {containers}}}, status: {{{status}}}}}\n"
    )
}

/// On one node. An empty message stands for no condition.
fn pending(spec: &str, message: &str) -> String {
    let condition = format!(
        "{{type: PodScheduled, status: 'False', reason: Unschedulable, message: '{message}'}}"
    );
    node("n1", "a") + &pod("db", spec, &format!("phase: Pending, conditions: [{condition}]"))
}

fn stored_claim(name: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: {name}, uid: u}}, \
         spec: {{storageClassName: fast, accessModes: [ReadWriteOnce]}}, status: {{phase: Pending}}}}\n"
    )
}

#[test]
fn a_pod_whose_claim_or_class_is_missing_stays_pending_until_it_is_applied() {
    let claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}";
    let class = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: p}";
    let cases = [
        (pending(MOUNT, NOT_FOUND), NOT_FOUND, claim),
        (pending(MOUNT, ""), NOT_FOUND, claim),
        (pending(MOUNT, UNBOUND) + &stored_claim("data"), UNBOUND, class),
        (pending(MOUNT, "") + &stored_claim("data"), UNBOUND, class),
    ];
    for (dump, message, cure) in cases {
        let answer = run(&dump, &[]);
        assert_eq!(answer.steps("schedule")[0]["message"], message);
        assert!(answer.says("stay Pending") && !answer.says("does not find"), "{dump}");
        assert_eq!(
            run(&dump, &[&format!("apply -f - <<EOF\n{cure}\nEOF")]).counts(),
            (1, 0),
            "{dump}"
        );
    }
}

#[test]
fn a_claim_or_class_that_the_dump_only_leaves_out_rules_out_no_node() {
    let running =
        pod("other", &format!("nodeName: n1, {}", MOUNT.replace("data", "logs")), "phase: Running");
    for dump in [
        pending(MOUNT, NO_CPU),
        pending(MOUNT, NO_CPU) + &stored_claim("data"),
        pending(MOUNT, "") + &running,
    ] {
        assert_eq!(run(&dump, &[]).counts().1, 0, "{dump}");
    }
}

#[test]
fn only_a_cause_that_the_run_does_not_find_is_quoted() {
    let asks = |amounts: &str| {
        format!("containers: [{{name: c, image: c, resources: {{requests: {{{amounts}}}}}}}]")
    };
    let larger_node = node("n2", "a").replace("cpu: 8", "cpu: 64");
    let cases = [
        (pending("", NO_CPU), true),
        (pending(&asks("memory: 1Ti"), NO_CPU), true),
        (pending(&asks("cpu: 9"), NO_CPU), false),
        (pending(&asks("cpu: 9"), NO_CPU) + &larger_node, false),
        (pending("schedulingGates: [{name: g}],", "Scheduling is blocked"), false),
    ];
    for (dump, is_quoted) in cases {
        let answer = run(&dump, &[]);
        assert_eq!(answer.says("Unschedulable condition says"), is_quoted, "{dump}");
        assert_eq!(answer.says(NO_CPU), is_quoted, "{dump}");
    }
}

#[test]
fn a_replica_failure_that_the_run_does_not_meet_is_quoted() {
    for (kind, status, is_quoted) in
        [("Deployment", "True", true), ("ReplicaSet", "True", true), ("Deployment", "False", false)]
    {
        let condition =
            format!("{{type: ReplicaFailure, status: '{status}', message: 'denied by policy'}}");
        let text = workload(kind, 2, "", "") + &format!("status: {{conditions: [{condition}]}}\n");
        assert_eq!(run(&text, &[]).says("denied by policy"), is_quoted, "{kind} {status}");
    }
}

#[test]
fn a_pod_that_has_a_node_and_does_not_run_is_shown_as_it_is() {
    let waiting = |list: &str, reason: &str| {
        format!("{list}: [{{name: c, state: {{waiting: {{reason: {reason}}}}}}}]")
    };
    let cases = [
        ("Pending", waiting("containerStatuses", "ContainerCreating"), "ContainerCreating"),
        ("Pending", waiting("containerStatuses", "ImagePullBackOff"), "ImagePullBackOff"),
        ("Pending", waiting("initContainerStatuses", "CrashLoopBackOff"), "Init:CrashLoopBackOff"),
        ("Running", waiting("containerStatuses", "CrashLoopBackOff"), "CrashLoopBackOff"),
    ];
    for (phase, containers, shown) in cases {
        let dump =
            node("n1", "a") + &pod("db", "nodeName: n1,", &format!("phase: {phase}, {containers}"));
        let answer = run(&dump, &["get pods"]);
        assert!(answer.output().contains(&format!("0/1     {shown} ")), "{}", answer.output());
        let request = FrameRequest { pod: Some("default/db".into()), ..FrameRequest::default() };
        let why = Lab::new(&dump).ask(request).why;
        assert!(why.sentence.starts_with("It is scheduled"), "{}", why.sentence);
    }
}

#[test]
fn a_dumped_pod_that_waits_for_a_disk_starts_once_it_is_free() {
    let bound =
        stored_claim("data").replace("storageClassName", "volumeName").replace("Pending", "Bound");
    let on = |name, node: &str, phase: &str| {
        pod(name, &format!("nodeName: {node}, {MOUNT}"), &format!("phase: {phase}"))
    };
    let dump = node("n1", "a")
        + &node("n2", "a")
        + &bound
        + &on("new", "n2", "Pending")
        + &on("old", "n1", "Running");
    assert!(run(&dump, &[]).says("new cannot start on n2"));
    assert_eq!(run(&dump, &["delete pod old"]).list("pods")[0]["ready"], true);
}

#[test]
fn a_stateful_pod_returns_to_the_zone_of_a_claim_that_the_dump_leaves_out() {
    let member = |name: &str, node: &str| {
        let spec = format!("nodeName: {node}, {}", MOUNT.replace("data", &format!("data-{name}")));
        let owner = "labels: {app: web}, ownerReferences: [{kind: StatefulSet, name: web, controller: true}]";
        pod(name, &spec, "phase: Running").replace("uid: u", owner)
    };
    let set = workload("StatefulSet", 2, "volumeClaimTemplates: [{metadata: {name: data}}],", "");
    let nodes = node("a1", "a") + &node("a2", "a") + &node("b1", "b");
    let dump = nodes + &set + &member("web-0", "a1") + &member("web-1", "b1");
    assert_eq!(run(&dump, &["drain a1"]).nodes(), ["a2", "b1"]);
    assert_eq!(run(&dump, &["drain b1"]).counts(), (1, 1));
}
