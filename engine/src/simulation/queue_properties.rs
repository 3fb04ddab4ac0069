//! Seeded random queues, jobs and failures, and what must hold at every step.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{ClusterSource, Replay, Scenario};
use crate::cluster::{Cluster, PodId};
use crate::model::{TopologyRequest, keys};

const SEEDS: u64 = 120;

fn queues(dice: &mut Rng, quota: i64) -> String {
    let object = |kind: &str, spec: String| {
        format!(
            "---\n{{apiVersion: kueue.x-k8s.io/v1beta2, kind: {kind}, metadata: {{name: q}}, spec: {{{spec}}}}}\n"
        )
    };
    let levels =
        [keys::ZONE, keys::RACK, keys::HOSTNAME].map(|key| format!("{{nodeLabel: {key}}}"));
    let strategy = if dice.u8(..4) == 0 { "StrictFIFO" } else { "BestEffortFIFO" };
    let group = format!(
        "{{coveredResources: [{0}], flavors: [{{name: q, resources: [{{name: {0}, nominalQuota: {quota}}}]}}]}}",
        keys::GPU
    );
    [
        object("Topology", format!("levels: [{}]", levels[..dice.usize(2..=3)].join(", "))),
        object("ResourceFlavor", "topologyName: q, nodeLabels: {kubernetes.io/os: linux}".into()),
        object(
            "ClusterQueue",
            format!(
                "namespaceSelector: {{}}, queueingStrategy: {strategy}, resourceGroups: [{group}]"
            ),
        ),
        object("LocalQueue", "clusterQueue: q".into()),
    ]
    .concat()
}

fn job(dice: &mut Rng, number: u8) -> String {
    let mode = ["required", "required", "preferred"][dice.usize(..3)];
    let level = [keys::ZONE, keys::RACK][dice.usize(..2)];
    format!(
        "---\n{{apiVersion: batch/v1, kind: Job, metadata: {{name: j{number}, labels: {{kueue.x-k8s.io/queue-name: q}}}}, \
         spec: {{parallelism: {}, template: {{metadata: {{annotations: {{kueue.x-k8s.io/podset-{mode}-topology: {level}}}}}, \
         spec: {{restartPolicy: Never, containers: [{{name: c, image: c, resources: {{limits: {{nvidia.com/gpu: {}}}}}}}]}}}}}}}}\n",
        dice.u8(1..6),
        [2, 4, 8][dice.usize(..3)],
    )
}

fn command(dice: &mut Rng) -> String {
    let rack = format!("{}{}", dice.char('a'..='b'), dice.u8(1..=2));
    let node = format!("gpu-{rack}-{}", dice.u8(1..=3));
    match dice.u8(..8) {
        0 | 1 => format!("fail {node}"),
        2 => format!("recover {node}"),
        3 => format!("drain {node}"),
        4 => format!("delete node {node}"),
        5 => format!("fail -l {}=rack-{rack}", keys::RACK),
        6 => format!("delete pod -l job-name=j{}", dice.u8(..3)),
        _ => format!(
            "patch job j{} -p '{{\"spec\":{{\"parallelism\":{}}}}}'",
            dice.u8(..3),
            dice.u8(..5)
        ),
    }
}

fn check(cluster: &Cluster, quota: i64, at: &str) {
    let mut gpus = 0;
    for (id, live) in cluster.workloads.iter() {
        let pods: Vec<_> = cluster.active(&live.pods).collect();
        let asks = |pod: &PodId| cluster.class_of(*pod).spec.requests.real.get(keys::GPU);
        gpus += pods.iter().map(asks).sum::<i64>();
        assert!(pods.is_empty() || !cluster.is_suspended(id), "{at}: a waiting job has pods");
        if let Some(TopologyRequest::Required(key)) = &live.spec.template.spec.topology_request {
            // A pod on a deleted node only waits to be collected.
            let nodes = pods.iter().filter_map(|pod| cluster.pods[*pod].status.node);
            let nodes = nodes.map(|node| &cluster.nodes[node]).filter(|node| node.exists);
            let domains: BTreeSet<_> = nodes.map(|live| live.node.labels.get(key)).collect();
            assert!(domains.len() <= 1, "{at}: {} is split over {domains:?}", live.spec.name);
        }
    }
    assert!(gpus <= quota, "{at}: {gpus} GPUs under a quota of {quota}");
}

#[test]
fn a_required_topology_is_never_split_and_quota_is_never_exceeded() {
    let (mut admitted, mut waiting) = (0, 0);
    for seed in 0..SEEDS {
        let mut dice = Rng::with_seed(seed);
        let quota = dice.i64(16..120);
        let mut manifests = queues(&mut dice, quota);
        manifests.extend((0..dice.u8(3..7)).map(|number| job(&mut dice, number)));
        let mut scenario = Scenario::new(manifests);
        scenario.cluster = ClusterSource::named("2x2x3");
        scenario.commands = (0..dice.u8(..5)).map(|_| command(&mut dice)).collect();
        let (run, mut replay) = (crate::kubectl::run(scenario), Replay::default());
        assert!(run.is_simulated(), "seed {seed}: {:?}", run.diagnostics());
        for step in 0..=run.last_step() {
            replay.seek(&run, run.events_through(step));
            check(&replay.cluster, quota, &format!("seed {seed}, step {step}"));
        }
        assert!(replay.cluster == *run.cluster(), "seed {seed}: the steps leave events out");
        waiting += run.cluster().waiting_jobs().len();
        admitted +=
            run.cluster().queued_jobs.values().filter(|job| job.admission().is_some()).count();
    }
    assert!(admitted > 100 && waiting > 100, "{admitted} admitted and {waiting} waiting");
}
