//! What the API server and the kubelet do to new pods.

use serde_json::{Value, json};

use crate::support::*;

fn deployment(replicas: u32, pod: &str) -> String {
    workload("Deployment", replicas, "", pod)
}

fn with_container(manifest: &str, fields: &str) -> String {
    manifest.replace("image: 'web:1'", &format!("image: 'web:1', {fields}"))
}

fn quota(hard: &str, rest: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: ResourceQuota, metadata: {{name: team}}, spec: {{hard: {hard}}}, {rest}}}\n"
    )
}

fn apply(manifest: &str) -> String {
    format!("apply -f - <<EOF\n{manifest}EOF")
}

/// A running pod of the Deployment web, whose ReplicaSet is web-abc.
fn running_pod(spec: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: web-abc-1, labels: {{app: web, pod-template-hash: abc}}, \
         ownerReferences: [{{kind: ReplicaSet, name: web-abc, controller: true}}]}}, \
         spec: {{nodeName: a1, {spec}}}, status: {{phase: Running}}}}\n"
    )
}

/// The real pod's requests, node selector and tolerations must all have been needed to place ours.
fn check_admitted(name: &str, objects: &[Value], real: &Value) {
    let millis = |amount: &Value| match amount.as_str() {
        Some(text) if text.ends_with('m') => text.trim_end_matches('m').parse::<i64>().unwrap(),
        text => text.map_or(0, |text| text.parse::<i64>().unwrap() * 1000),
    };
    let cpu = millis(&real["containers"][0]["resources"]["requests"]["cpu"])
        + millis(&real["overhead"]["cpu"]);
    let tolerations = real["tolerations"].as_array().unwrap().iter();
    let taints: Vec<_> = tolerations
        .filter(|own| own["effect"].is_null())
        .map(|own| json!({"key": own["key"], "effect": "NoSchedule"}))
        .collect();
    let is_placed = |cpu: i64, labels: &Value| {
        let node = json!({
            "apiVersion": "v1", "kind": "Node", "metadata": {"name": "a1", "labels": labels}, "spec": {"taints": taints},
            "status": {"allocatable": {"cpu": format!("{cpu}m"), "memory": "1Gi", "pods": "1"}},
        });
        let list =
            json!({"apiVersion": "v1", "kind": "List", "items": ([objects, &[node]].concat())});
        run(&list.to_string(), &[]).counts() == (1, 0)
    };
    let labels = &real["nodeSelector"];
    assert!(is_placed(cpu, labels), "{name}");
    assert!(cpu == 0 || !is_placed(cpu - 1, labels), "{name}");
    assert!(labels.is_null() || !is_placed(cpu, &Value::Null), "{name}");
}

#[test]
fn each_pod_is_changed_or_refused_as_by_the_api_server() {
    let cases = fixture("recordings/admitted-pods.jsonl");
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let (name, objects) = (case["name"].as_str().unwrap(), case["objects"].as_array().unwrap());
        let Some(real) = case["error"].as_str() else {
            check_admitted(name, objects, &case["spec"]);
            continue;
        };
        let answer =
            run(&json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string(), &[]);
        let ours = answer.with_code("forbidden")["message"].as_str().unwrap();
        assert!(real.ends_with(ours.split_once(": ").unwrap().1), "{name}:\n{ours}\n{real}");
        assert_eq!(answer.counts(), (0, 0), "{name}");
    }
    assert_eq!(cases.lines().count(), 26);
}

#[test]
fn a_template_is_accepted_though_its_pods_are_refused() {
    let term = "{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [app]}";
    let affinity = format!(
        "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{term}]}}}},"
    );
    let cases = [
        ("priority: 1000,", "priority (1000) must not be provided"),
        ("preemptionPolicy: Never,", "PreemptionPolicy (Never) must not be provided"),
        ("overhead: {cpu: 1},", "Overhead set without corresponding RuntimeClass"),
        ("nodeName: gpu-a1, schedulingGates: [{name: wait}],", "until all schedulingGates"),
        (&affinity, "exists in both matchLabelKeys and labelSelector"),
    ];
    for (pod, words) in cases {
        let answer = run(&deployment(2, pod), &[]);
        assert!(answer.of_severity("error").is_empty(), "{pod}");
        assert!(answer.with_code("pods-refused")["message"].as_str().unwrap().contains(words));
        assert_eq!(answer.counts(), (0, 0), "{pod}");
    }
}

#[test]
fn a_gpu_at_pod_level_is_refused_and_simulated_in_the_container() {
    let answer = run(&deployment(7, "resources: {limits: {nvidia.com/gpu: 8}},"), &[]);
    let hint = answer.with_code("unsupported-value")["hint"].as_str().unwrap();
    assert!(hint.contains("resources belongs under a container"));
    assert_eq!(answer.counts(), (6, 1));
}

#[test]
fn a_fragment_may_mount_a_volume_that_it_leaves_out() {
    let fragment = format!(
        "topologySpreadConstraints: [{HARD_ZONE}]\ncontainers: [{{name: web, image: web, volumeMounts: [{{name: data, mountPath: /data}}]}}]\n"
    );
    assert!(run(&fragment, &[]).of_severity("error").is_empty());
}

#[test]
fn the_kubelet_rejects_what_a_templates_node_name_overfills() {
    let gpu = "resources: {limits: {nvidia.com/gpu: 1}}";
    let cases = [
        ("", gpu, 8, "OutOfnvidia.com/gpu"),
        ("", "ports: [{containerPort: 80, hostPort: 80}]", 1, "NodePorts"),
        ("nodeSelector: {topology.kubernetes.io/zone: zone-b},", gpu, 0, "NodeAffinity"),
    ];
    for (pod, container, placed, reason) in cases {
        let web = with_container(&deployment(9, &format!("nodeName: gpu-a1, {pod}")), container);
        let answer = run(&web, &[]);
        assert_eq!(answer.counts(), (placed, 0), "{reason}");
        assert!(answer.says(reason));
    }
    let written = "{apiVersion: v1, kind: Pod, metadata: {name: big}, spec: {nodeName: gpu-a1, priority: 7, \
        containers: [{name: big, image: big, resources: {limits: {nvidia.com/gpu: 9}}}]}}";
    assert_eq!(run(written, &[]).counts(), (1, 0));
}

#[test]
fn a_quota_holds_pods_back_until_it_is_raised() {
    let text = quota("{pods: 4}", "") + &deployment(6, "");
    assert_eq!(run(&text, &[]).counts(), (4, 0));
    assert!(run(&text, &[]).says("exceeded quota: team, requested: pods=1, used: pods=4"));
    assert_eq!(run(&text, &[&apply(&quota("{pods: 5}", ""))]).counts(), (5, 0));
    let ending = |commands: &[&str]| {
        let commands = commands.iter().map(|line| line.to_string()).collect();
        Lab::new(&text).with(|scenario| scenario.commands = commands).last().why.title
    };
    assert!(ending(&[]).ends_with("new pods are refused"));
    assert!(!ending(&["scale deploy/web --replicas=3"]).contains("refused"));
}

#[test]
fn a_rollout_at_its_quota_needs_room_from_max_unavailable() {
    for (unavailable, is_stuck) in [(0, true), (1, false)] {
        let strategy = format!("strategy: {{rollingUpdate: {{maxUnavailable: {unavailable}}}}},");
        let text = quota("{pods: 4}", "") + &workload("Deployment", 4, &strategy, "");
        let answer = run(&text, &["rollout restart deploy/web"]);
        assert_eq!(!answer.steps("stuck").is_empty(), is_stuck);
        assert_eq!(answer.says("exceeded quota"), is_stuck);
        assert_eq!(answer.counts(), (4, 0));
    }
}

#[test]
fn a_quota_counts_what_its_status_shows_beyond_the_input() {
    let dump = node("a1", "a")
        + &quota("{pods: 5}", "status: {used: {pods: 3}}")
        + &deployment(1, "")
        + &running_pod("containers: [{name: web, image: 'web:1'}]");
    assert_eq!(run(&dump, &["scale deploy/web --replicas=9"]).counts(), (3, 0));
}

#[test]
fn a_namespace_sends_its_pods_to_its_nodes() {
    let namespace = format!(
        "{{apiVersion: v1, kind: Namespace, metadata: {{name: default, annotations: {{scheduler.alpha.kubernetes.io/node-selector: {ZONE}=zone-c}}}}}}\n"
    );
    assert_eq!(run(&(namespace + &deployment(2, "")), &[]).zones(), [0, 0, 2]);
}

#[test]
fn new_pods_get_what_admission_gave_their_siblings() {
    let tainted = node("a1", "a")
        .replace("status:", "spec: {taints: [{key: gpu, effect: NoSchedule}]}\nstatus:");
    let (web, three) = ("name: web, image: 'web:1'", "resources: {requests: {cpu: 3}}");
    let cases = [
        (
            &tainted,
            format!("tolerations: [{{key: gpu, operator: Exists}}], containers: [{{{web}}}]"),
            (3, 0),
            "a toleration of gpu",
        ),
        (
            &node("a1", "a"),
            format!("containers: [{{{web}, {three}}}]"),
            (2, 1),
            "default resources for web",
        ),
        (
            &node("a1", "a"),
            format!("containers: [{{{web}}}, {{name: proxy, image: proxy, {three}}}]"),
            (2, 1),
            "the container proxy",
        ),
        (
            &node("a1", "a"),
            format!("overhead: {{cpu: 3}}, containers: [{{{web}}}]"),
            (2, 1),
            "overhead",
        ),
    ];
    for (node, pod, counts, note) in cases {
        let dump = node.clone() + &deployment(1, "") + &running_pod(&pod);
        for first in ["get pods", "set image deploy/web web=web:2"] {
            let answer = run(&dump, &[first, "scale deploy/web --replicas=3"]);
            assert_eq!(answer.counts(), counts, "{note}");
            assert!(answer.says(note), "{note}");
        }
    }
}

#[test]
fn a_node_selector_is_inherited_only_where_the_replica_set_shows_that_it_was_added() {
    let pod = running_pod(&format!(
        "nodeSelector: {{{ZONE}: a}}, containers: [{{name: web, image: 'web:1'}}]"
    ));
    let dump = node("a1", "a") + &node("b1", "b") + &deployment(1, "") + &pod;
    let set = workload("ReplicaSet", 1, "", "")
        .replace("metadata: {name: web}", "metadata: {name: web-abc}")
        .replace("{app: web}", "{app: web, pod-template-hash: abc}");
    let scale = ["scale deploy/web --replicas=2"];
    assert_eq!(run(&dump, &scale).nodes(), ["a1", "b1"]);
    assert_eq!(run(&(dump + &set), &scale).nodes(), ["a1", "a1"]);
}

#[test]
fn what_changes_or_owns_pods_is_never_said_to_have_no_bearing() {
    let object = |version: &str, kind: &str, spec: &str| {
        format!(
            "---\n{{apiVersion: {version}, kind: {kind}, metadata: {{name: one}}, spec: {spec}}}\n"
        )
    };
    let owned =
        running_pod("containers: [{name: pg, image: pg}]").replace("ReplicaSet", "Database");
    let cases = [
        ("ClusterPolicy", object("kyverno.io/v1", "ClusterPolicy", "{rules: [{mutate: {}}]}")),
        ("MutatingPolicy", object("policies.kyverno.io/v1", "MutatingPolicy", "{}")),
        ("Assign", object("mutations.gatekeeper.sh/v1", "Assign", "{}")),
        ("ComputeClass", object("cloud.google.com/v1", "ComputeClass", "{}")),
        ("Database", object("db.example.com/v1", "Database", "{}") + &owned),
    ];
    for (kind, text) in cases {
        let answer = run(&(node("a1", "a") + &deployment(1, "") + &text), &[]);
        assert!(answer.with_code("not-simulated")["message"].as_str().unwrap().contains(kind));
        assert!(!answer.says("no bearing"), "{kind}");
    }
}

#[test]
fn the_inspector_shows_a_cordon_once() {
    let cordoned = node("a1", "a").replace("status:", "spec: {unschedulable: true}\nstatus:");
    let details = Lab::new(&(cordoned + &deployment(1, ""))).node("a1");
    assert!(details.cordoned && details.taints.is_empty());
}

#[test]
fn only_a_written_node_gets_the_taints_of_its_state() {
    let honoring = HARD_ZONE.replace("maxSkew", "nodeTaintsPolicy: Honor, maxSkew");
    let web = deployment(4, &format!("topologySpreadConstraints: [{honoring}],"));
    let cordoned = node("a1", "a").replace("status:", "spec: {unschedulable: true}\nstatus:");
    let with = |condition: &str| {
        node("a1", "a").replace("status: {", &format!("status: {{conditions: [{condition}], "))
    };
    let cases = [
        (cordoned.replace("name: a1", "name: a1, uid: u1"), (2, 2)),
        (cordoned, (4, 0)),
        (with("{type: Ready, status: 'False'}"), (4, 0)),
        (with("{type: Ready, status: Unknown}"), (4, 0)),
        (with("{type: DiskPressure, status: 'True'}"), (4, 0)),
    ];
    for (first, counts) in cases {
        let answer = run(&(first.clone() + &node("b1", "b") + &node("c1", "c") + &web), &[]);
        assert_eq!(answer.counts(), counts, "{first}");
        assert!(!answer.nodes().contains(&"a1"), "{first}");
    }
}
