//! LeaderWorkerSets, JobSets, RayClusters and training jobs.

use std::collections::{BTreeMap, BTreeSet};

use skewlab::Simulation;
use skewlab::playground::{ClusterSource, FrameRequest, Recipe, Scenario};

use crate::support::*;

/// A pod that fills a node.
pub const TEMPLATE: &str = "{spec: {containers: [{name: main, image: 'model:1', resources: {limits: {nvidia.com/gpu: 8}}}]}}";
const EXCLUSIVE: &str =
    "leaderworkerset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/rack";

/// `spec` and `template` are further fields, each ending in a comma.
fn lws(annotations: &str, spec: &str, template: &str) -> String {
    format!(
        "---\n{{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, \
         metadata: {{name: llm, annotations: {{{annotations}}}}}, \
         spec: {{{spec} leaderWorkerTemplate: {{{template} workerTemplate: {TEMPLATE}}}}}}}\n"
    )
}

/// Two Jobs of two pods.
fn job_set(annotations: &str, spec: &str, job: &str) -> String {
    format!(
        "---\n{{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, \
         metadata: {{name: train, annotations: {{{annotations}}}}}, spec: {{{spec} replicatedJobs: \
         [{{name: w, replicas: 2, template: {{spec: {{{job} parallelism: 2, completions: 2, template: {TEMPLATE}}}}}}}]}}}}\n"
    )
}

fn ray(group: &str) -> String {
    format!(
        "---\n{{apiVersion: ray.io/v1, kind: RayCluster, metadata: {{name: serve}}, spec: {{\
         headGroupSpec: {{template: {TEMPLATE}}}, \
         workerGroupSpecs: [{{groupName: gpu, {group} template: {TEMPLATE}}}]}}}}\n"
    )
}

fn training(kind: &str, field: &str, first: &str) -> String {
    format!(
        "---\n{{apiVersion: kubeflow.org/v1, kind: {kind}, metadata: {{name: train}}, spec: {{{field}: \
         {{Worker: {{replicas: 2, template: {TEMPLATE}}}, {first}: {{template: {TEMPLATE}}}}}}}}}\n"
    )
}

/// On six racks of two nodes.
fn on_racks(manifests: &str, commands: &[&str]) -> Answer {
    let answer = simulate(Simulation::new(manifests).cluster("3x2x2"), commands);
    assert_eq!(answer.of_severity("error"), Vec::<&serde_json::Value>::new());
    answer
}

pub fn names(answer: &Answer) -> Vec<&str> {
    answer.list("pods").iter().map(|pod| pod["name"].as_str().unwrap()).collect()
}

/// The title of each step of a kind.
pub fn titles<'a>(answer: &'a Answer, kind: &str) -> Vec<&'a str> {
    let messages = answer.steps(kind).into_iter().map(|step| step["message"].as_str().unwrap());
    messages.map(|message| message.split(". ").next().unwrap()).collect()
}

/// The racks of the pods whose names start with `prefix`.
fn racks<'a>(answer: &'a Answer, prefix: &str) -> BTreeSet<&'a str> {
    let rack_of: BTreeMap<_, _> = (answer.list("nodes").iter())
        .map(|node| (node["name"].as_str(), node["labels"][RACK].as_str().unwrap()))
        .collect();
    let pods =
        answer.list("pods").iter().filter(|pod| pod["name"].as_str().unwrap().starts_with(prefix));
    pods.filter_map(|pod| rack_of.get(&pod["node"].as_str()).copied()).collect()
}

fn apply(manifest: &str) -> String {
    format!("apply -f - <<EOF\n{manifest}EOF")
}

#[test]
fn pods_have_their_controllers_names_and_labels() {
    let cases = [
        (
            lws("", "replicas: 2,", "size: 2,"),
            "llm-1 ",
            "leaderworkerset.sigs.k8s.io/group-index=1,leaderworkerset.sigs.k8s.io/worker-index=0",
        ),
        (
            lws("", "replicas: 2,", "size: 3,"),
            "llm-0-2 ",
            "leaderworkerset.sigs.k8s.io/group-index=0,leaderworkerset.sigs.k8s.io/worker-index=2",
        ),
        (
            job_set("", "", ""),
            "train-w-1-0-",
            "jobset.sigs.k8s.io/job-index=1,job-name=train-w-1,batch.kubernetes.io/job-completion-index=0",
        ),
        (
            ray("replicas: 1,"),
            "serve-head-",
            "ray.io/cluster=serve,ray.io/group=headgroup,ray.io/node-type=head",
        ),
        (
            ray("replicas: 2, numOfHosts: 2,"),
            "serve-gpu-worker-",
            "ray.io/group=gpu,ray.io/worker-group-replica-index=1,ray.io/replica-host-index=1",
        ),
        (
            training("PyTorchJob", "pytorchReplicaSpecs", "Master"),
            "train-master-0 ",
            "training.kubeflow.org/replica-type=master",
        ),
        (
            training("TFJob", "tfReplicaSpecs", "PS"),
            "train-ps-0 ",
            "training.kubeflow.org/replica-type=ps",
        ),
        (
            training("MPIJob", "mpiReplicaSpecs", "Launcher"),
            "train-worker-1 ",
            "training.kubeflow.org/replica-index=1",
        ),
    ];
    for (manifest, name, selector) in cases {
        let output = on_racks(&manifest, &[&format!("get pods -l {selector}")]).output();
        let rows: Vec<_> = output.lines().skip(1).collect();
        assert!(matches!(rows[..], [row] if row.starts_with(name)), "{name}: {output}");
    }
}

#[test]
fn an_exclusive_group_has_a_rack_to_itself() {
    let of_jobs = "alpha.jobset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/rack";
    for (manifest, groups) in [
        (lws(EXCLUSIVE, "replicas: 2,", "size: 2,"), ["llm-0", "llm-1"]),
        (job_set(of_jobs, "", ""), ["train-w-0", "train-w-1"]),
    ] {
        for seed in 0..10 {
            let answer = simulate(Simulation::new(&manifest).cluster("3x2x4").seed(seed), &[]);
            let [one, other] = groups.map(|group| racks(&answer, group));
            assert_eq!((answer.counts(), one.len(), other.len()), ((4, 0), 1, 1));
            assert_ne!(one, other);
        }
    }
}

#[test]
fn workers_follow_their_leader_into_a_rack_that_is_too_small() {
    assert_eq!(on_racks(&lws(EXCLUSIVE, "replicas: 2,", "size: 3,"), &[]).counts(), (4, 2));
}

#[test]
fn a_leader_without_a_rack_has_no_workers() {
    assert_eq!(on_racks(&lws(EXCLUSIVE, "replicas: 7,", "size: 2,"), &[]).counts(), (12, 1));
}

#[test]
fn a_lost_pod_restarts_its_group_as_the_policy_says() {
    let restarted = (vec!["The group llm-1 restarts"], vec!["3 pods are created"]);
    for (policy, pod, want) in [
        ("RecreateGroupOnPodRestart", "llm-1-2", restarted.clone()),
        ("RecreateGroupAfterStart", "llm-1-2", restarted.clone()),
        ("None", "llm-1", restarted),
        ("None", "llm-1-2", (vec![], vec!["llm-1-2 is created"])),
    ] {
        let set = lws("", "replicas: 2,", &format!("size: 3, restartPolicy: {policy},"));
        let answer = on_racks(&set, &[&format!("delete pod {pod}")]);
        assert_eq!((titles(&answer, "delete"), titles(&answer, "create")), want, "{policy}");
        assert_eq!(answer.counts(), (6, 0));
    }
}

#[test]
fn a_group_with_a_pending_pod_does_not_restart_after_start() {
    let set = lws(EXCLUSIVE, "", "size: 4, restartPolicy: RecreateGroupAfterStart,");
    assert!(titles(&on_racks(&set, &["delete pod llm-0-1"]), "delete").is_empty());
}

#[test]
fn a_group_waits_for_its_pod_on_a_dead_node() {
    let set = lws("", "", "size: 2,");
    let node = on_racks(&set, &[]).list("pods")[1]["node"].as_str().unwrap().to_owned();
    let fail = format!("fail {node}");
    assert_eq!(on_racks(&set, &[&fail]).counts(), (0, 0));
    assert_eq!(on_racks(&set, &[&fail, &format!("delete node {node}")]).counts(), (2, 0));
}

#[test]
fn workers_can_wait_until_their_leader_is_ready() {
    let answer = on_racks(&lws("", "startupPolicy: LeaderReady,", "size: 3,"), &[]);
    let created = answer.steps("create");
    assert_eq!(titles(&answer, "create"), ["llm-0-1 and llm-0-2 are created"]);
    assert!(created[0]["seconds"].as_f64().unwrap() >= 1.0);
}

#[test]
fn a_rollout_replaces_whole_groups_from_the_top() {
    let replaced = |index| format!("The group llm-{index} is replaced");
    let surplus = "llm-3 and llm-3-1 are deleted".to_owned();
    for (rolling, want) in [
        ("", vec![replaced(2), replaced(1), replaced(0)]),
        ("partition: 2", vec![replaced(2)]),
        ("maxSurge: 1, maxUnavailable: 0", vec![replaced(2), replaced(1), replaced(0), surplus]),
    ] {
        let spec =
            format!("replicas: 3, rolloutStrategy: {{rollingUpdateConfiguration: {{{rolling}}}}},");
        let set = lws("", &spec, "size: 2,");
        let answer = on_racks(&set, &[&apply(&set.replace("model:1", "model:2"))]);
        assert_eq!(titles(&answer, "delete"), want, "{rolling}");
        assert_eq!(answer.counts(), (6, 0));
        assert_eq!(answer.list("commands")[0]["outcome"], "done");
    }
}

#[test]
fn a_rollout_without_room_for_its_surge_is_stuck_and_loses_no_group() {
    let spec = "replicas: 6, rolloutStrategy: {rollingUpdateConfiguration: {maxSurge: 1, maxUnavailable: 0}},";
    let set = lws("", spec, "size: 2,");
    let answer = on_racks(&set, &[&apply(&set.replace("model:1", "model:2"))]);
    assert_eq!((answer.counts(), titles(&answer, "delete").len()), ((12, 2), 0));
    assert_eq!(answer.list("commands")[0]["outcome"], "stuck");
}

#[test]
fn a_patch_rolls_out_only_a_changed_template_and_keeps_the_topology() {
    let set = lws(EXCLUSIVE, "replicas: 1,", "size: 1,");
    let patch = |spec: &str| format!("patch lws llm --type merge -p '{{\"spec\": {spec}}}'");
    let scaled = on_racks(&set, &[&patch(r#"{"replicas": 2}"#)]);
    assert_eq!((scaled.counts(), titles(&scaled, "delete").len()), ((2, 0), 0));
    let grown = on_racks(&set, &[&patch(r#"{"leaderWorkerTemplate": {"size": 2}}"#)]);
    assert_eq!(titles(&grown, "delete"), ["The group llm-0 is replaced"]);
    assert_eq!((grown.counts(), racks(&grown, "llm").len()), ((2, 0), 1));
}

#[test]
fn kubectl_gets_scales_and_deletes_them() {
    let set = lws("", "replicas: 2,", "size: 2,");
    let scaled =
        on_racks(&set, &["scale lws/llm --replicas=3", "scale lws/llm --replicas=1", "get lws"]);
    assert_eq!(names(&scaled), ["llm-0", "llm-0-1"]);
    let row: Vec<_> =
        scaled.output().lines().last().unwrap().split_whitespace().map(String::from).collect();
    assert_eq!(row[..4], ["llm", "1", "1", "1"]);
    for (manifest, target) in [
        (set, "lws/llm"),
        (job_set("", "", ""), "jobsets.jobset.x-k8s.io/train"),
        (ray("replicas: 2,"), "raycluster/serve"),
        (training("PyTorchJob", "pytorchReplicaSpecs", "Master"), "pytorchjob/train"),
        (fixture("reported/volcano-job.yaml"), "jobs.batch.volcano.sh/train"),
    ] {
        let (get, delete) = (format!("get {target}"), format!("delete {target}"));
        let deleted = simulate(Simulation::new(&manifest), &[&get, &delete, &get]);
        let outcomes: Vec<_> = deleted.list("commands").iter().map(|own| &own["outcome"]).collect();
        assert_eq!(outcomes, ["done", "done", "failed"], "{target}");
        assert!(names(&deleted).is_empty(), "{target}");
        let again = on_racks(&manifest, &[&delete, &apply(&manifest)]);
        assert_eq!(again.counts(), on_racks(&manifest, &[]).counts(), "{target}");
    }
}

#[test]
fn a_job_set_replaces_a_pod_then_restarts_then_fails() {
    let lose = "delete pod -l job-name=train-w-0,batch.kubernetes.io/job-completion-index=1";
    let set = job_set("", "failurePolicy: {maxRestarts: 1},", "backoffLimit: 1,");
    let (restarts, fails) = ("The JobSet train restarts", "The JobSet train fails");
    for (losses, deletions, pods) in [
        (1, vec![], 4),
        (2, vec![restarts], 4),
        (3, vec![restarts], 4),
        (4, vec![restarts, fails], 0),
    ] {
        let answer = on_racks(&set, &vec![lose; losses]);
        assert_eq!(
            (titles(&answer, "delete"), answer.counts()),
            (deletions, (pods, 0)),
            "{losses}"
        );
    }
}

#[test]
fn ray_clamps_its_replicas_and_replaces_a_replica_whole() {
    for (group, pods) in [
        ("replicas: 9, maxReplicas: 2,", 3),
        ("minReplicas: 2, numOfHosts: 2,", 5),
        ("replicas: 2, suspend: true,", 1),
    ] {
        assert_eq!(on_racks(&ray(group), &[]).counts(), (pods, 0), "{group}");
    }
    let lose = "delete pod -l ray.io/worker-group-replica-index=1,ray.io/replica-host-index=0";
    let answer = on_racks(&ray("replicas: 2, numOfHosts: 3,"), &[lose]);
    assert_eq!(titles(&answer, "delete"), ["serve-gpu-1 restarts"]);
    assert_eq!((titles(&answer, "create"), answer.counts()), (vec!["3 pods are created"], (7, 0)));
    let shrunk = on_racks(&ray("replicas: 3,"), &[&apply(&ray("replicas: 1,"))]);
    assert_eq!(shrunk.counts(), (2, 0));
}

#[test]
fn a_training_job_replaces_a_lost_pod_under_its_name() {
    let job = training("PyTorchJob", "pytorchReplicaSpecs", "Master");
    let answer = on_racks(&job, &["delete pod train-worker-0"]);
    assert_eq!(titles(&answer, "create"), ["train-worker-0 is created"]);
}

#[test]
fn a_dump_makes_no_pod_twice() {
    let owned = |kind: &str, name: &str| {
        format!("ownerReferences: [{{kind: {kind}, name: {name}, controller: true}}]")
    };
    let label = |index: u32| {
        let prefix = "leaderworkerset.sigs.k8s.io";
        format!("{prefix}/name: llm, {prefix}/group-index: '0', {prefix}/worker-index: '{index}'")
    };
    let pod = |name: &str, set: &str, index| {
        format!(
            "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}, labels: {{{}}}, {}}}, \
             spec: {{nodeName: one, containers: [{{name: main, image: 'model:1'}}]}}}}\n",
            label(index),
            owned("StatefulSet", set)
        )
    };
    let leaders = format!(
        "---\n{{apiVersion: apps/v1, kind: StatefulSet, metadata: {{name: llm, {}}}, spec: {{selector: \
         {{matchLabels: {{{1}}}}}, template: {{metadata: {{labels: {{{1}}}}}, \
         spec: {{containers: [{{name: main, image: 'model:1'}}]}}}}}}}}\n",
        owned("LeaderWorkerSet", "llm"),
        label(0)
    );
    let set = lws("", "", "size: 2,").replace("nvidia.com/gpu: 8", "cpu: 1");
    let dump = [node("one", "a"), leaders, pod("llm-0-1", "llm-0", 1), pod("llm-0", "llm", 0), set]
        .concat();
    let answer = run(&dump, &[]);
    assert_eq!((names(&answer), answer.list("steps").len()), (vec!["llm-0-1", "llm-0"], 0));
    let without_set = run(dump.rsplit_once("---").unwrap().0, &[]);
    assert!(
        without_set.with_code("missing-object")["command"].to_string().contains("leaderworkersets")
    );
    let after = run(&dump, &["delete pod llm-0-1"]);
    assert_eq!(
        (titles(&after, "delete"), after.counts()),
        (vec!["The group llm-0 restarts"], (2, 0))
    );
}

#[test]
fn a_budget_over_leaders_expects_one_pod_of_each_group() {
    let leaders = "{leaderworkerset.sigs.k8s.io/worker-index: '0'}";
    let budget = budget("llm", "maxUnavailable: 1").replace("{app: web}", leaders);
    let output = on_racks(&(lws("", "replicas: 3,", "size: 2,") + &budget), &["get pdb"]).output();
    assert_eq!(output.lines().nth(1).unwrap().split_whitespace().nth(3), Some("1"), "{output}");
}

#[test]
fn bad_input_is_refused_and_what_is_left_out_is_named() {
    for (manifest, words) in [
        (lws("", "", "size: 0,"), "size must be equal or greater than 1"),
        (lws("", "replicas: 100000,", "size: 100000,"), "The limit is 200000 pods"),
        (ray("replicas: 2000000000, numOfHosts: 2000000000,"), "The limit is 200000 pods"),
        (ray("").replace("groupName: gpu,", ""), "groupName: Required value"),
        (training("PyTorchJob", "tfReplicaSpecs", "Master"), "pytorchReplicaSpecs: Required value"),
    ] {
        let answer = run(&manifest, &[]);
        assert!(
            !answer.simulated && answer.says(words),
            "{words}: {:#}",
            answer.json["diagnostics"]
        );
    }
    for (manifest, words) in [
        (lws("", "", "subGroupPolicy: {subGroupSize: 1},"), "subGroupPolicy is not simulated"),
        (
            job_set("", "startupPolicy: {startupPolicyOrder: InOrder},", ""),
            "InOrder is not simulated",
        ),
        (
            ray("").replace("headGroupSpec", "enableInTreeAutoscaling: true, headGroupSpec"),
            "autoscaler is not simulated",
        ),
    ] {
        assert!(on_racks(&manifest, &[]).says(words), "{words}");
    }
}

/// On three zones of two racks of four nodes.
fn on_wide_racks(manifests: &str) -> Lab {
    let recipe = Recipe { zones: 3, racks_per_zone: Some(2), nodes: 4, has_gpus: true };
    Lab::of(Scenario { cluster: ClusterSource::Generated(recipe), ..Scenario::new(manifests) })
}

/// The steps and the headline of each group's move.
fn moves(manifests: &str) -> Vec<String> {
    let mut lab = on_wide_racks(manifests);
    let moves = lab.outline.timeline.clone().unwrap().group_moves;
    let told = moves.into_iter().map(|steps| {
        let step = *steps.end();
        assert!(lab.frame(step).why.filter.is_some(), "the step is its last pod's unless asked");
        let frame = lab.ask(FrameRequest { step, by_group: true, ..FrameRequest::default() });
        format!("{steps:?} {}", frame.why.title)
    });
    told.collect()
}

#[test]
fn the_counts_over_groups_are_of_the_pods_that_a_constraint_selects() {
    let plain = lws(EXCLUSIVE, "replicas: 2,", "size: 2,");
    let rule = HARD_ZONE.replace("app: web", "leaderworkerset.sigs.k8s.io/worker-index: '0'");
    let spread =
        plain.replace("containers:", &format!("topologySpreadConstraints: [{rule}], containers:"));
    let outcome = |manifests| on_wide_racks(manifests).last();
    assert!(outcome(&plain).constraints.is_empty());
    assert_eq!(outcome(&plain).why.sentence, "2 of 2 groups are Ready.");
    assert_eq!(outcome(&spread).why.sentence, "The zone skew is 1, and maxSkew is 1.");
}

#[test]
fn the_outcome_counts_the_pods_of_all_groups_that_are_not_whole() {
    let too_large = lws(EXCLUSIVE, "replicas: 2,", "size: 9,");
    let title = on_wide_racks(&too_large).last().why.title;
    assert!(title.ends_with("10 are Pending; 8 are not in a whole group"), "{title}");
}

#[test]
fn a_group_moves_as_one_step_of_the_picture() {
    let tune = training("PyTorchJob", "pytorchReplicaSpecs", "Master").replace("train", "tune");
    let cases: [(_, &[&str]); 7] = [
        (
            lws("", "replicas: 2,", "size: 4,"),
            &[
                "1..=4 The group llm-0 goes to 4 nodes in 3 zones",
                "5..=8 The group llm-1 goes to 4 nodes in 3 zones",
            ],
        ),
        // Both leaders are placed, and the workers of both made, before any worker is placed.
        (
            lws(EXCLUSIVE, "replicas: 2,", "size: 4,"),
            &[
                "1..=7 The group llm-0 goes to 4 nodes in rack-c1",
                "8..=10 The group llm-1 goes to 4 nodes in rack-a2",
            ],
        ),
        // The Pending pod keeps its own step.
        (lws(EXCLUSIVE, "", "size: 5,"), &["1..=5 4 pods of llm-0 go to 4 nodes in rack-c1"]),
        (
            job_set("", "", "") + &tune,
            &[
                "1..=2 The group train-w-0 goes to 2 nodes in 2 zones",
                "3..=4 The group train-w-1 goes to 2 nodes in 2 zones",
                "5..=7 The group tune goes to 3 nodes in 2 zones",
            ],
        ),
        // The head is in no group.
        (
            ray("replicas: 1, numOfHosts: 2,"),
            &["2..=3 The group serve-gpu-0 goes to 2 nodes in 2 zones"],
        ),
        (ray("replicas: 2,"), &[]),
        (lws("", "replicas: 2,", "size: 1,") + &spread(3), &[]),
    ];
    for (manifests, expected) in cases {
        assert_eq!(moves(&manifests), expected);
    }
}
