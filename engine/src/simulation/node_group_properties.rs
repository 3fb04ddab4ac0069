//! Seeded random node groups, workloads and commands, and what must hold of every run.

use fastrand::Rng;

use super::properties::assert_states_are_rebuilt;
use super::{Fork, Run, Scenario};
use crate::cluster::{Cluster, Event};
use crate::controllers::cluster_autoscaler::Group;
use crate::model::{Code, keys};
use crate::scheduler::{NodeResult, Scheduler, Snapshot};

const SEEDS: u64 = 120;
const MOST_TICKS: usize = 50_000;

fn pick<'a>(dice: &mut Rng, options: &[&'a str]) -> &'a str {
    options[dice.usize(..options.len())]
}

fn group(dice: &mut Rng, number: usize) -> String {
    let labels = format!("{}: zone-{}", keys::ZONE, pick(dice, &["a", "b", "c"]));
    let status =
        format!("status: {{allocatable: {{cpu: {}, pods: 20}}}}", pick(dice, &["2", "4", "8"]));
    let (min, start) = (dice.u8(..2), dice.u8(..3));
    let nodes = (0..start).map(|node| {
        format!(
            "---\n{{apiVersion: v1, kind: Node, metadata: {{name: n{number}{node}, labels: {{{labels}, \
             {}: n{number}{node}, skewlab/node-group: g{number}}}}}, {status}}}\n",
            keys::HOSTNAME
        )
    });
    format!(
        "---\n{{apiVersion: skewlab/v1, kind: NodeGroup, metadata: {{name: g{number}}}, spec: {{minSize: {min}, \
         maxSize: {}, template: {{metadata: {{labels: {{{labels}}}}}, {status}}}}}}}\n{}",
        min.max(start) + dice.u8(..5),
        nodes.collect::<String>()
    )
}

fn workload(dice: &mut Rng, kind: &str, name: &str) -> String {
    let selector = format!("{{matchLabels: {{app: {name}}}}}");
    let constraints = [keys::ZONE, keys::HOSTNAME].map(|key| {
        let action = pick(dice, &["DoNotSchedule", "ScheduleAnyway", "DoNotSchedule, minDomains: 3"]);
        format!("{{maxSkew: 1, topologyKey: {key}, whenUnsatisfiable: {action}, labelSelector: {selector}}}")
    });
    let (replicas, constraints, cpu) = match kind {
        "DaemonSet" => (String::new(), String::new(), "200m"),
        _ => (
            format!("replicas: {},", dice.u8(..10)),
            constraints[..dice.usize(..3)].join(", "),
            pick(dice, &["300m", "900m", "1500m", "3"]),
        ),
    };
    format!(
        "---\n{{apiVersion: apps/v1, kind: {kind}, metadata: {{name: {name}}}, spec: {{{replicas} selector: {selector}, \
         template: {{metadata: {{labels: {{app: {name}}}}}, spec: {{topologySpreadConstraints: [{constraints}], \
         containers: [{{name: c, image: c, resources: {{requests: {{cpu: {cpu}}}}}}}]}}}}}}}}\n\
         ---\n{{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: {name}}}, \
         spec: {{maxUnavailable: {}, selector: {selector}}}}}\n",
        dice.u8(..4),
    )
}

fn command(dice: &mut Rng) -> String {
    let nodes = format!("-l {}=zone-{}", keys::ZONE, pick(dice, &["a", "b", "c"]));
    let target = pick(dice, &["deploy/web", "deploy/spare", "sts/db"]);
    match dice.u8(..8) {
        0..=3 => format!("scale {target} --replicas={}", dice.u8(..14)),
        4 => format!("rollout restart {target}"),
        5 => format!("{} {nodes}", pick(dice, &["fail", "recover", "cordon", "delete node"])),
        6 => format!("drain --ignore-daemonsets {nodes}"),
        _ => format!("label node {nodes} --overwrite {}=zone-d", keys::ZONE),
    }
}

fn scenario(seed: u64) -> Scenario {
    let dice = &mut Rng::with_seed(seed);
    let mut text = format!(
        "{{apiVersion: skewlab/v1, kind: ClusterAutoscaler, metadata: {{name: default}}, \
         spec: {{expander: {}, balanceSimilarNodeGroups: {}, scaleDownUtilizationThreshold: {}}}}}\n\
         ---\n{{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {{name: low}}, value: {}}}\n",
        pick(dice, &["least-waste", "most-pods", "least-nodes", "random"]),
        dice.bool(),
        pick(dice, &["0.5", "1"]),
        pick(dice, &["0", "-1", "-20"]),
    );
    text.extend((0..dice.usize(1..5)).map(|number| group(dice, number)));
    text += &workload(dice, "DaemonSet", "agent");
    text += &workload(dice, "Deployment", "web");
    text += &workload(dice, "StatefulSet", "db");
    text += &workload(dice, "Deployment", "spare")
        .replace("topologySpread", "priorityClassName: low, topologySpread");
    let commands = (0..dice.u8(..5)).map(|_| command(dice)).collect();
    Scenario { commands, seed, ..Scenario::new(text) }
}

/// Shows each state of a run to `look`, and fails if the run does not end.
fn play(scenario: Scenario, mut look: impl FnMut(&Run)) -> Run {
    let mut run = crate::kubectl::start_run(scenario);
    for _ in 0..MOST_TICKS {
        if run.advance(0) {
            assert!(run.is_simulated(), "{:?}", run.diagnostics());
            return run;
        }
        look(&run);
    }
    panic!("seed {} does not end", run.scenario.seed);
}

fn sizes(cluster: &Cluster) -> Vec<u32> {
    Group::all(cluster).iter().map(Group::size).collect()
}

#[test]
fn every_run_ends_and_no_group_is_taken_past_its_bounds() {
    let (mut growths, mut shrinkings) = (0, 0);
    for seed in 0..SEEDS {
        let scenario = scenario(seed);
        let deletes_nodes = scenario.commands.iter().any(|text| text.starts_with("delete"));
        let mut before = sizes(crate::kubectl::start_run(scenario.clone()).cluster());
        play(scenario, |run| {
            for (group, before) in Group::all(run.cluster()).iter().zip(&mut before) {
                let (size, old) = (group.size(), std::mem::replace(before, group.size()));
                assert!(size <= group.spec.max_size, "seed {seed}");
                assert!(size >= old.min(group.spec.min_size) || deletes_nodes, "seed {seed}");
                growths += u64::from(size > old);
                shrinkings += u64::from(size < old);
            }
        });
    }
    assert!(growths > SEEDS && shrinkings > SEEDS / 2, "{growths} and {shrinkings}");
}

#[test]
fn any_state_can_be_rebuilt() {
    (0..SEEDS / 2).for_each(|seed| assert_states_are_rebuilt(scenario(seed), seed));
}

#[test]
fn a_fork_ends_with_the_nodes_that_the_longer_scenario_has() {
    let names = |cluster: &Cluster| -> Vec<_> {
        cluster.live_nodes().map(|(_, live)| (live.node.name.clone(), live.pods.len())).collect()
    };
    for seed in 0..SEEDS / 2 {
        let mut shorter = scenario(seed);
        let Some(last) = shorter.commands.pop() else { continue };
        let mut fork = Fork::of(&crate::kubectl::run(shorter));
        fork.begin(&last);
        while fork.tick() {}
        let whole = crate::kubectl::run(scenario(seed));
        assert_eq!(names(fork.cluster()), names(whole.cluster()), "seed {seed}");
    }
}

#[test]
fn a_hidden_node_is_as_good_as_deleted() {
    let mut verdicts = 0;
    for seed in 0..SEEDS / 2 {
        let run = crate::kubectl::run(scenario(seed));
        let Some(&gone) = run.cluster().node_order.first() else { continue };
        let mut snapshot = Snapshot::of(run.cluster());
        snapshot.hide(gone);
        let mut without = snapshot.cluster().clone();
        without.apply(&Event::NodeDeleted(gone), &mut |_| {});
        for (class, _) in without.classes.iter() {
            for (node, verdict) in Scheduler::explain_once(&without, class).1.verdicts {
                let fits = snapshot.first_fit_among(class, &[node]).is_some();
                assert_eq!(fits, matches!(verdict, NodeResult::Feasible(_)), "seed {seed}");
                verdicts += 1;
            }
        }
    }
    assert!(verdicts > 10 * SEEDS);
}

/// The autoscaler takes a member for the group's template, so it expects a label that new nodes lack.
#[test]
fn nodes_that_are_added_and_removed_without_end_are_named_as_a_cycle() {
    let room = "status: {allocatable: {cpu: 1, pods: 9}}";
    let text = format!(
        "{{apiVersion: skewlab/v1, kind: NodeGroup, metadata: {{name: g}}, spec: {{maxSize: 2, template: {{{room}}}}}}}\n\
         ---\n{{apiVersion: v1, kind: Node, metadata: {{name: a, labels: {{disk: ssd, skewlab/node-group: g}}}}, {room}}}\n\
         ---\n{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web}}, spec: {{replicas: 2, \
         selector: {{matchLabels: {{app: web}}}}, template: {{metadata: {{labels: {{app: web}}}}, spec: {{\
         nodeSelector: {{disk: ssd}}, containers: [{{name: c, image: c, resources: {{requests: {{cpu: 1}}}}}}]}}}}}}}}\n"
    );
    let run = play(Scenario::new(text), |_| {});
    assert!(run.diagnostics().iter().any(|found| found.code == Code::EndlessCycle));
}
