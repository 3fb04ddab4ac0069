//! Kueue: what the real one did in a recording, and what its documents say.

use std::collections::BTreeMap;
use std::io::Read;

use serde_json::{Value, json};
use skewlab::Simulation;

use crate::support::*;

pub const ONE_RACK: &str = "kueue.x-k8s.io/podset-required-topology: topology.kubernetes.io/rack";
const NEAR: &str = "kueue.x-k8s.io/podset-preferred-topology: topology.kubernetes.io/rack";

fn object(kind: &str, name: &str, spec: &str) -> String {
    format!(
        "---\n{{apiVersion: kueue.x-k8s.io/v1beta2, kind: {kind}, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n"
    )
}

/// The queue gpus, whose flavors each have a name, a spec and a quota of GPUs.
fn queue_of(fields: &str, flavors: &[(&str, &str, u32)]) -> String {
    let quotas = flavors.iter().map(|(name, _, quota)| {
        format!("{{name: {name}, resources: [{{name: nvidia.com/gpu, nominalQuota: {quota}}}]}}")
    });
    let group = format!(
        "{{coveredResources: [nvidia.com/gpu], flavors: [{}]}}",
        Vec::from_iter(quotas).join(", ")
    );
    let levels = format!(
        "levels: [{{nodeLabel: {ZONE}}}, {{nodeLabel: {RACK}}}, {{nodeLabel: kubernetes.io/hostname}}]"
    );
    let others = [
        object("Topology", "racks", &levels),
        object("ClusterQueue", "all", &format!("{fields} resourceGroups: [{group}]")),
        object("LocalQueue", "gpus", "clusterQueue: all"),
    ];
    flavors
        .iter()
        .map(|(name, spec, _)| object("ResourceFlavor", name, spec))
        .chain(others)
        .collect()
}

const EVERYONE: &str = "namespaceSelector: {},";
const BY_RACK: &str = "topologyName: racks, nodeLabels: {kubernetes.io/os: linux}";

pub fn queue(quota: u32) -> String {
    queue_of(EVERYONE, &[("h100", BY_RACK, quota)])
}

pub fn job(name: &str, pods: u32, gpus: u32, annotations: &str) -> String {
    format!(
        "---
apiVersion: batch/v1
kind: Job
metadata: {{name: {name}, labels: {{kueue.x-k8s.io/queue-name: gpus}}}}
spec:
  parallelism: {pods}
  suspend: true
  template:
    metadata: {{annotations: {{{annotations}}}}}
    spec:
      restartPolicy: Never
      containers: [{{name: main, image: train, resources: {{limits: {{nvidia.com/gpu: {gpus}}}}}}}]
"
    )
}

/// On one zone of two racks, with three nodes in each.
pub fn on_racks(manifests: &[String], commands: &[&str]) -> Answer {
    let answer = simulate(Simulation::new(manifests.concat()).cluster("1x2x3"), commands);
    assert!(answer.simulated, "{:#}", answer.json["diagnostics"]);
    answer
}

pub fn job_of<'a>(answer: &'a Answer, name: &str) -> &'a Value {
    answer.list("jobs").iter().find(|job| job["name"] == name).unwrap()
}

pub fn admitted(answer: &Answer) -> Vec<&str> {
    let jobs = answer.list("jobs").iter().filter(|job| job["admitted"] == true);
    jobs.map(|job| job["name"].as_str().unwrap()).collect()
}

fn tells(answer: &Answer, kind: &str, words: &str) -> bool {
    answer.steps(kind).iter().any(|step| step["message"].as_str().unwrap().contains(words))
}

#[test]
fn every_recorded_job_has_the_same_nodes_or_message() {
    let (mut text, mut jobs) = (String::new(), 0);
    let file = std::fs::File::open(fixture_path("recordings/kueue/cases.jsonl.gz")).unwrap();
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    for case in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let entries = case["jobs"].as_array().unwrap();
        let objects = case["objects"].as_array().unwrap().iter();
        let items: Vec<_> = objects.chain(entries.iter().map(|entry| &entry["job"])).collect();
        let answer =
            run(&json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string(), &[]);
        for real in entries {
            let name = real["job"]["metadata"]["name"].as_str().unwrap();
            let mut nodes = BTreeMap::<_, u32>::new();
            for pod in answer
                .list("pods")
                .iter()
                .filter(|pod| pod["name"].as_str().unwrap().starts_with(name))
            {
                *nodes.entry(pod["node"].as_str().unwrap_or("Pending")).or_default() += 1;
            }
            assert_eq!(json!(nodes), real["nodes"], "{name}");
            assert_eq!(job_of(&answer, name)["message"], real["message"], "{name}");
            jobs += 1;
        }
    }
    assert_eq!(jobs, 360);
}

#[test]
fn a_job_is_admitted_and_placed_in_one_step() {
    let answer = on_racks(&[queue(48), job("train", 3, 8, ONE_RACK)], &[]);
    let [step] = answer.list("steps") else { panic!("{:#}", answer.json["steps"]) };
    assert!(tells(&answer, "admit", "Kueue admits train. Its 3 pods go to rack-a1."));
    assert_eq!(step["pods"].as_array().unwrap().len(), 3);
    assert!(answer.list("diagnostics").is_empty(), "{:#}", answer.json["diagnostics"]);
}

#[test]
fn a_waiting_job_says_what_holds_it() {
    let cases = [
        (48, 3, "fragmentation", "needs 3 free nodes in one rack; the best has 1"),
        (48, 2, "fragmentation", "needs 2 free nodes in one rack; the best has 1"),
        (99, 4, "capacity", "needs 4 free nodes in one rack; the best has 1"),
        (30, 2, "quota", "needs quota for 16 GPUs; its queue has 10 of 30 left"),
        (30, 4, "quota", "needs quota for 32 GPUs; the whole quota is 30"),
    ];
    for (quota, pods, cause, reason) in cases {
        let first = [queue(quota), job("a", 2, 5, ONE_RACK), job("b", 2, 5, ONE_RACK)].concat();
        let answer = on_racks(&[first, job("big", pods, 8, ONE_RACK)], &["get jobs"]);
        let big = job_of(&answer, "big");
        assert_eq!((&big["cause"], &big["reason"]), (&json!(cause), &json!(reason)));
        assert_eq!(answer.counts(), (4, 0));
        assert_eq!(answer.output().matches("Suspended").count(), 1, "{}", answer.output());
    }
}

#[test]
fn a_misfit_blocks_the_queue_only_under_strict_fifo() {
    let jobs =
        [job("big", 4, 8, ONE_RACK), job("twin", 4, 8, ONE_RACK), job("small", 1, 8, ONE_RACK)]
            .concat();
    let answer = on_racks(&[queue(48), jobs.clone()], &[]);
    assert_eq!(admitted(&answer), ["small"]);
    assert!(
        job_of(&answer, "big")["message"].is_string()
            && job_of(&answer, "twin")["message"].is_null()
    );
    let strict =
        queue_of("namespaceSelector: {}, queueingStrategy: StrictFIFO,", &[("h100", BY_RACK, 48)]);
    let answer = on_racks(&[strict, jobs], &[]);
    assert_eq!((answer.counts(), &job_of(&answer, "small")["cause"]), ((0, 0), &json!("order")));
}

#[test]
fn priority_goes_first_and_freed_quota_lets_the_next_job_in() {
    let class = "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: WorkloadPriorityClass, metadata: {name: high}, value: 9}\n";
    let urgent =
        job("urgent", 2, 8, "").replace("gpus}", "gpus, kueue.x-k8s.io/priority-class: high}");
    let manifests = [queue(16), class.into(), job("first", 2, 8, ""), urgent];
    assert_eq!(admitted(&on_racks(&manifests, &[])), ["urgent"]);
    let answer = on_racks(&manifests, &[r#"patch job urgent -p '{"spec":{"parallelism":0}}'"#]);
    assert_eq!((admitted(&answer), answer.counts()), (vec!["first"], (2, 0)));
}

#[test]
fn a_flavor_without_room_gives_way_to_the_next() {
    let in_rack = |rack| format!("topologyName: racks, nodeLabels: {{{RACK}: {rack}}}");
    let queue =
        queue_of(EVERYONE, &[("one", &in_rack("rack-a1"), 99), ("two", &in_rack("rack-a2"), 99)]);
    let answer = on_racks(&[queue, job("a", 1, 8, ONE_RACK), job("b", 3, 8, ONE_RACK)], &[]);
    assert_eq!(answer.nodes(), ["gpu-a1-1", "gpu-a2-1", "gpu-a2-2", "gpu-a2-3"]);
}

#[test]
fn a_queue_that_cannot_take_a_job_gives_kueues_message() {
    let flavor = |spec| queue_of(EVERYONE, &[("f", spec, 99)]);
    let train = job("train", 1, 8, ONE_RACK);
    let cases = [
        (
            queue_of("", &[("f", BY_RACK, 99)]),
            train.clone(),
            "workload namespace doesn't match ClusterQueue selector",
        ),
        (flavor("topologyName: other"), train.clone(), "ClusterQueue all is inactive"),
        (flavor(""), train.clone(), "Flavor \"f\" does not support TopologyAwareScheduling"),
        (
            flavor("nodeTaints: [{key: spot, value: x, effect: NoSchedule}]"),
            train.clone(),
            "untolerated taint {spot x NoSchedule <nil>} in flavor f",
        ),
        (
            flavor("topologyName: racks, nodeLabels: {pool: none}"),
            train.clone(),
            "no topology domains at level: topology.kubernetes.io/rack",
        ),
        (
            flavor(BY_RACK),
            train.replace("io/rack", "io/region"),
            "Flavor \"f\" does not contain the requested level",
        ),
        (
            flavor(BY_RACK),
            train.replace("limits: {", "limits: {cpu: 1, "),
            "resource cpu unavailable in ClusterQueue",
        ),
        (
            flavor(BY_RACK),
            train.replace("Never", "Never\n      nodeSelector: {kubernetes.io/os: plan9}"),
            "flavor f doesn't match node affinity",
        ),
    ];
    for (queue, train, message) in cases {
        let answer = on_racks(&[queue, train], &[]);
        let said = job_of(&answer, "train")["message"].as_str().unwrap_or_default();
        assert!(said.ends_with(message) && answer.counts() == (0, 0), "{said}");
    }
}

#[test]
fn without_a_topology_only_quota_is_checked() {
    let answer = on_racks(&[queue_of(EVERYONE, &[("f", "", 99)]), job("train", 8, 8, "")], &[]);
    assert_eq!(answer.counts(), (6, 2));
}

#[test]
fn a_lost_node_is_replaced_within_the_required_rack() {
    for command in ["fail gpu-a1-1", "drain gpu-a1-1", "delete node gpu-a1-1"] {
        let answer = on_racks(&[queue(48), job("train", 2, 8, ONE_RACK)], &[command]);
        assert_eq!(answer.nodes(), ["gpu-a1-2", "gpu-a1-3"], "{command}");
        assert!(tells(&answer, "admit", "Kueue replaces gpu-a1-1"), "{command}");
    }
}

#[test]
fn without_a_replacement_the_whole_job_is_evicted_and_queued_again() {
    let train = job("train", 3, 8, ONE_RACK).replace("suspend: true", "backoffLimit: 1");
    let answer = on_racks(&[queue(48), train], &["fail gpu-a1-1"]);
    assert!(tells(&answer, "evict", "its pods must stay in rack-a1"));
    assert_eq!(answer.nodes(), ["gpu-a2-1", "gpu-a2-2", "gpu-a2-3"]);
    let answer = on_racks(&[queue(48), job("train", 3, 8, NEAR)], &["fail gpu-a1-1"]);
    assert_eq!(answer.nodes(), ["gpu-a1-2", "gpu-a1-3", "gpu-a2-1"]);
    let answer = on_racks(&[queue(48), job("train", 3, 8, NEAR)], &["fail gpu-a1-1 gpu-a1-2"]);
    assert!(tells(&answer, "evict", "which it also uses, is cordoned or not Ready"));
    let answer =
        on_racks(&[queue(48), job("train", 3, 8, NEAR)], &["delete node gpu-a1-1 gpu-a1-2"]);
    assert!(tells(&answer, "evict", "only one node at a time"));
    assert_eq!(answer.nodes(), ["gpu-a2-1", "gpu-a2-2", "gpu-a2-3"]);
}

#[test]
fn a_failed_job_frees_its_quota() {
    let fragile = job("fragile", 2, 8, ONE_RACK).replace("suspend: true", "backoffLimit: 0");
    let answer = on_racks(&[queue(16), fragile, job("next", 1, 8, ONE_RACK)], &["drain gpu-a1-1"]);
    assert_eq!((admitted(&answer), answer.counts()), (vec!["next"], (1, 0)));
}

#[test]
fn a_missing_queue_is_assumed_and_a_default_one_is_used() {
    let answer = on_racks(&[job("train", 3, 8, ONE_RACK)], &[]);
    assert_eq!(answer.nodes(), ["gpu-a1-1", "gpu-a1-2", "gpu-a1-3"]);
    assert!(answer.says("LocalQueue gpus is not in the input, so one is assumed, with no limit on quota and the topology zone, rack, host."));
    let unlabelled = job("train", 3, 8, ONE_RACK).replace("kueue.x-k8s.io/queue-name: gpus", "");
    on_racks(&[queue(48), unlabelled.clone()], &[]).with_code("kueue-ignores");
    let answer = on_racks(&[queue(48).replace("name: gpus", "name: default"), unlabelled], &[]);
    assert_eq!((admitted(&answer), answer.counts()), (vec!["train"], (3, 0)));
}

#[test]
fn what_is_left_out_is_named() {
    let with = |field: &str| queue_of(&format!("{EVERYONE} {field},"), &[("f", BY_RACK, 8)]);
    let labelled =
        spread(1).replace("{name: web}", "{name: web, labels: {kueue.x-k8s.io/queue-name: gpus}}");
    for (manifests, named) in [
        (with("cohortName: all"), "Borrowing in a cohort"),
        (with("preemption: {withinClusterQueue: LowerPriority}"), "Kueue's preemption"),
        (with("stopPolicy: Hold"), "stopPolicy"),
        (
            with("admissionChecksStrategy: {admissionChecks: [{name: x}]}"),
            "admissionChecksStrategy",
        ),
        (object("Cohort", "all", ""), "Cohort"),
        (
            job("a", 1, 8, "kueue.x-k8s.io/podset-slice-required-topology: x"),
            "podset-slice-required-topology",
        ),
        (labelled, "Kueue's admission of a Deployment"),
    ] {
        assert!(on_racks(&[manifests], &[]).says(&format!("{named} is not simulated")), "{named}");
    }
    let defaults = with(
        "stopPolicy: None, preemption: {withinClusterQueue: Never, borrowWithinCohort: {policy: Never}}",
    );
    assert!(!on_racks(&[defaults], &[]).says("is not simulated"));
}

#[test]
fn bad_queues_and_annotations_are_refused() {
    for manifests in [
        object("Topology", "t", "levels: []"),
        object("Topology", "t", "levels: [{nodeLabel: kubernetes.io/hostname}, {nodeLabel: rack}]"),
        queue(8).replace("nominalQuota: 8", "nominalQuota: -8"),
        queue(8).replace(", nominalQuota: 8", ""),
        job("a", 1, 8, &format!("{ONE_RACK}, {NEAR}")),
    ] {
        assert!(!run(&manifests, &[]).simulated, "{manifests}");
    }
}

#[test]
fn a_dump_is_taken_as_it_stands() {
    let stored = |job: String, time: &str| {
        job.replace(
            "metadata: {name:",
            &format!("metadata: {{creationTimestamp: '2025-01-01T{time}:00Z', name:"),
        )
    };
    let pod = |number: u32| {
        format!(
            "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: old-{number}, annotations: {{{ONE_RACK}}}, \
             ownerReferences: [{{kind: Job, name: old, controller: true}}]}}, status: {{phase: Running}}, \
             spec: {{nodeName: gpu-a2-{number}, nodeSelector: {{kubernetes.io/hostname: gpu-a2-{number}}}, \
             containers: [{{name: main, image: train, resources: {{limits: {{nvidia.com/gpu: 8}}}}}}]}}}}\n"
        )
    };
    let dump = [
        stored(job("old", 2, 8, ONE_RACK).replace("suspend: true", "suspend: false"), "01:00"),
        [pod(1), pod(3)].concat(),
        stored(job("later", 1, 8, ONE_RACK), "03:00"),
        stored(job("earlier", 1, 8, ONE_RACK), "02:00"),
        object(
            "Workload",
            "job-old",
            "podSets: [{count: 2, template: {spec: {containers: [{name: c, image: c}]}}}]",
        ),
    ]
    .concat();
    let answer = on_racks(&[queue(24), dump.clone()], &[]);
    assert_eq!((admitted(&answer), answer.counts()), (vec!["old", "earlier"], (3, 0)));
    let answer = on_racks(&[dump], &["drain gpu-a2-3"]);
    assert_eq!(answer.nodes(), ["gpu-a2-1", "gpu-a2-2"]);
    assert!(answer.says("the suspended jobs in it stay as they are"));
}
