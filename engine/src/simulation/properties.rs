//! Seeded random scenarios and commands, and what must hold of every run.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{ClusterSource, Replay, Run, Scenario};
use crate::cluster::{Cluster, Event, NodeId, PodId, WorkloadId};
use crate::controllers::StepKind;
use crate::model::{Kind, Strategy, TopologySpreadConstraint, keys};
use crate::scheduler::{PreemptionResult, Scheduler, tie_hash};

const SEEDS: u64 = 360;
const FIRST_CROWDED_SEED: u64 = 300;

fn pick<'a>(dice: &mut Rng, options: &[&'a str]) -> &'a str {
    options[dice.usize(..options.len())]
}

fn workload(dice: &mut Rng, name: &str) -> String {
    let selector = format!("{{matchLabels: {{app: {name}}}}}");
    let mut constraints = Vec::new();
    for key in [keys::ZONE, keys::RACK, keys::HOSTNAME] {
        let action =
            pick(dice, &["DoNotSchedule", "ScheduleAnyway", "DoNotSchedule, minDomains: 3", ""]);
        let extra = pick(
            dice,
            &["", "", "nodeTaintsPolicy: Honor,", "matchLabelKeys: [pod-template-hash],"],
        );
        let constraint = format!(
            "{{{extra} maxSkew: {}, topologyKey: {key}, whenUnsatisfiable: {action}, labelSelector: {selector}}}",
            dice.u8(1..3)
        );
        constraints.extend((!action.is_empty()).then_some(constraint));
    }
    let apart = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}},";
    let tolerant = "tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 9}],";
    let near_first = "affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, podAffinityTerm: {topologyKey: topology.kubernetes.io/rack, labelSelector: {matchLabels: {apps.kubernetes.io/pod-index: '0'}}}}]}},";
    let (kind, update) = match name {
        "db" => (
            "StatefulSet",
            pick(
                dice,
                &[
                    "",
                    "podManagementPolicy: Parallel,",
                    "volumeClaimTemplates: [{metadata: {name: d}}],",
                ],
            ),
        ),
        _ => (
            "Deployment",
            pick(
                dice,
                &[
                    "",
                    "minReadySeconds: 4,",
                    "strategy: {type: Recreate},",
                    "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 2}},",
                    "strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 0}},",
                ],
            ),
        ),
    };
    format!(
        "---\n{{apiVersion: apps/v1, kind: {kind}, metadata: {{name: {name}}}, spec: {{replicas: {}, {update} selector: {selector}, template: {{\
         metadata: {{labels: {{app: {name}}}}}, spec: {{{} topologySpreadConstraints: [{}], \
         containers: [{{name: c, image: c, resources: {{limits: {{nvidia.com/gpu: {}}}}}}}]}}}}}}}}\n\
         ---\n{{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: {name}}}, spec: {{{}, selector: {selector}}}}}\n",
        dice.u8(..12),
        pick(dice, &["", "", apart, tolerant, near_first]),
        constraints.join(", "),
        dice.u8(..5),
        pick(
            dice,
            &["minAvailable: 2", "minAvailable: 60%", "maxUnavailable: 1", "maxUnavailable: 34%"]
        ),
    )
}

fn command(dice: &mut Rng) -> String {
    let nodes = match dice.bool() {
        true => format!("gpu-{}{}-{}", pick(dice, &["a", "b", "c"]), dice.u8(1..3), dice.u8(1..3)),
        false => format!("-l {}=zone-{}", keys::ZONE, pick(dice, &["a", "b", "c"])),
    };
    let target = pick(dice, &["deploy/web", "deploy/web", "sts/db"]);
    match dice.u8(..14) {
        0 => format!("scale {target} --replicas={}", dice.u8(..15)),
        1..=3 => format!("rollout {} {target}", pick(dice, &["restart", "restart", "undo"])),
        4..=9 => format!(
            "{} {nodes}",
            pick(dice, &["drain", "drain", "cordon", "uncordon", "fail", "recover"])
        ),
        10 => format!(
            "taint node {nodes} {}",
            pick(dice, &["k:NoExecute", "k:NoSchedule", "k:PreferNoSchedule", "k-"])
        ),
        11 => format!(
            "label node {nodes} --overwrite {}{}",
            keys::RACK,
            pick(dice, &["-", "=rack-x"])
        ),
        12 => pick(
            dice,
            &["delete pod -l app=web", "delete pod db-0 --force", "delete node gpu-a1-1"],
        )
        .into(),
        _ => "deschedule".into(),
    }
}

fn scenario(seed: u64) -> Scenario {
    if seed >= FIRST_CROWDED_SEED {
        return crowded_scenario(seed);
    }
    let dice = &mut Rng::with_seed(seed);
    let scenario = Scenario::new(workload(dice, "web") + &workload(dice, "db"));
    Scenario {
        cluster: ClusterSource::named("3x2x2"),
        commands: (0..dice.u8(..7)).map(|_| command(dice)).collect(),
        seed,
        ..scenario
    }
}

/// With priorities that differ, on nodes too few for all the pods.
fn crowded_scenario(seed: u64) -> Scenario {
    let dice = &mut Rng::with_seed(seed);
    let mut manifests = String::new();
    for name in ["web", "db", "batch", "spare"] {
        let policy = pick(dice, &["", "", "", "preemptionPolicy: Never,"]);
        let grace = pick(dice, &["", "", "terminationGracePeriodSeconds: 0,"]);
        let fields = format!("{grace} priorityClassName: {name}, containers:");
        manifests += &workload(dice, name).replace("containers:", &fields);
        manifests += &format!(
            "---\n{{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {{name: {name}}}, {policy} value: {}}}\n",
            dice.i8(-1..3) - if name == "spare" { 3 } else { 0 }
        );
    }
    let mut commands: Vec<_> = (0..dice.u8(1..5)).map(|_| command(dice)).collect();
    commands.extend(["sts/db", "deploy/web"].map(|target| format!("scale {target} --replicas=12")));
    Scenario { cluster: ClusterSource::named("3x2x1"), commands, seed, ..Scenario::new(manifests) }
}

fn runs() -> impl Iterator<Item = (u64, Run)> {
    (0..SEEDS).map(|seed| (seed, crate::kubectl::run(scenario(seed))))
}

/// Each of the scheduler's attempts, with the state that it saw.
fn each_attempt(mut check: impl FnMut(u64, &mut Replay, PodId, Option<NodeId>)) {
    let mut attempts = 0;
    for (seed, run) in runs() {
        let mut replay = Replay::default();
        for step in run.steps() {
            if let StepKind::Scheduled { pod, node } = step.what {
                replay.seek(&run, step.begin as usize);
                check(seed, &mut replay, pod, node);
                attempts += 1;
            }
        }
    }
    assert!(attempts > 10 * SEEDS);
}

/// Counts a hard constraint's pods from nothing, without the scheduler's code.
fn recount<'a>(
    cluster: &'a Cluster,
    pod: PodId,
    constraint: &TopologySpreadConstraint,
) -> BTreeMap<&'a str, i32> {
    let (spec, mut counts) = (&cluster.class_of(pod).spec, BTreeMap::new());
    for (id, live) in cluster.live_nodes() {
        let has_keys = spec.spread.iter().all(|peer| !peer.hard || live.node.labels.has(&peer.key));
        if has_keys
            && !(constraint.honors_taints && live.node.barring_taint(&spec.tolerations).is_some())
        {
            let counted = |other: &PodId| {
                let status = cluster.pods[*other].status;
                status.node == Some(id)
                    && status.is_active()
                    && constraint
                        .selector
                        .as_ref()
                        .unwrap()
                        .matches(&cluster.class_of(*other).labels)
            };
            *counts.entry(live.node.labels.get(&constraint.key).unwrap().as_str()).or_default() +=
                cluster.pods.iter().map(|(id, _)| id).filter(counted).count() as i32;
        }
    }
    counts
}

#[test]
fn every_run_ends_without_reaching_a_limit() {
    runs().for_each(|(seed, run)| {
        assert!(
            run.is_simulated() && run.last_step() < 5000,
            "seed {seed}: {:?}",
            run.diagnostics()
        )
    });
}

#[test]
fn a_placement_never_breaks_a_hard_constraint() {
    each_attempt(|seed, Replay { cluster, .. }, pod, node| {
        for (constraint, node) in cluster
            .class_of(pod)
            .spec
            .spread
            .iter()
            .filter(|constraint| constraint.hard)
            .filter_map(|constraint| Some((constraint, node?)))
        {
            let counts = recount(cluster, pod, constraint);
            let minimum = if (counts.len() as i32) < constraint.min_domains {
                0
            } else {
                *counts.values().min().unwrap()
            };
            assert!(
                counts[cluster.nodes[node].node.labels.get(&constraint.key).unwrap().as_str()] + 1
                    - minimum
                    <= constraint.max_skew,
                "seed {seed}"
            );
        }
    });
}

#[test]
fn counts_kept_up_to_date_equal_a_recount_and_explain_the_decision_made() {
    each_attempt(|seed, Replay { cluster, scheduler, .. }, pod, node| {
        let class = cluster.pods[pod].status.class;
        let (kept, fresh) =
            (scheduler.explain_pod(cluster, pod), Scheduler::explain_pod_once(cluster, pod).1);
        assert!(
            kept.feasible().eq(fresh.feasible()) && kept.rejected().eq(fresh.rejected()),
            "seed {seed}"
        );
        let drawn = tie_hash(cluster, pod, seed).below(fresh.best.len() as u64);
        assert_eq!(node, fresh.best.get(drawn as usize).copied(), "seed {seed}");
        for constraint in &scheduler.plan(cluster, class).plugins.spread.hard {
            let names = constraint
                .domains
                .iter()
                .map(|domain| constraint.domain_counts.topology.names[*domain as usize].as_str());
            assert_eq!(
                names.zip(constraint.counts()).collect::<BTreeMap<_, _>>(),
                recount(cluster, pod, &constraint.spec),
                "seed {seed}"
            );
        }
    });
}

#[test]
fn at_the_end_no_pending_pod_would_fit_or_preempt() {
    for (seed, run) in runs() {
        let cluster = run.cluster();
        for (id, _) in cluster.present_pods().filter(|(_, pod)| pod.status.awaits_node()) {
            let failure = Scheduler::explain_pod_once(cluster, id).1.failure;
            assert!(failure.is_some_and(|failure| !failure.would_preempt), "seed {seed}");
        }
    }
}

pub(super) fn assert_states_are_rebuilt(scenario: Scenario, seed: u64) {
    let (mut run, mut states) = (crate::kubectl::start_run(scenario), Vec::new());
    while !run.advance(0) {
        states.push((run.events().len(), run.cluster().clone()));
    }
    Rng::with_seed(seed).shuffle(&mut states);
    let mut replay = Replay::default();
    for (events, state) in states.iter().take(25) {
        replay.seek(&run, *events);
        assert!(replay.cluster == *state, "seed {seed}, after {events} events");
    }
}

#[test]
fn the_state_rebuilt_at_any_point_is_the_state_that_the_run_had() {
    (0..SEEDS).for_each(|seed| assert_states_are_rebuilt(scenario(seed), seed));
}

#[test]
fn an_eviction_never_takes_a_budget_below_its_floor() {
    let mut evictions = 0;
    for (seed, run) in runs() {
        let evicting = run
            .commands
            .iter()
            .zip(&run.scenario.commands)
            .filter(|(_, text)| text.starts_with("drain") || *text == "deschedule");
        for step in evicting.flat_map(|(command, _)| command.first_step..=command.last_step) {
            let StepKind::Described(description) = &run.step(step).unwrap().what else { continue };
            if description
                .output
                .iter()
                .any(|line| line.starts_with("evicting") || line.starts_with("Evicted"))
            {
                let [before, after] =
                    [step - 1, step].map(|step| Replay::at_step(&run, step).cluster);
                for budget in &after.budgets {
                    let (old, new) = (before.budget_status(budget), after.budget_status(budget));
                    assert!(new.healthy >= old.needed.min(old.healthy), "seed {seed}, step {step}");
                    evictions += old.healthy - new.healthy;
                }
            }
        }
    }
    assert!(evictions > 50);
}

#[test]
fn a_rollout_stays_within_its_surge_and_unavailability() {
    let (web, mut checked) = (WorkloadId(0), 0);
    for (seed, run) in runs() {
        let spec = |cluster: &Cluster| cluster.workloads[web].spec.clone();
        assert_eq!(spec(run.cluster()).kind, Kind::Deployment);
        let rollouts = run
            .commands
            .iter()
            .zip(&run.scenario.commands)
            .filter(|(_, text)| text.starts_with("rollout") && text.ends_with("web"));
        for (command, _) in
            rollouts.filter(|_| spec(run.cluster()).update.strategy == Strategy::RollingUpdate)
        {
            let mut cluster = Replay::at_step(&run, command.first_step).cluster;
            let (spec, at_start) = (spec(&cluster), cluster.workloads[web].counts);
            let ceiling = spec.replicas + spec.update.max_surge.rounded_up(spec.replicas);
            let floor = spec
                .replicas
                .saturating_sub(spec.update.max_unavailable.rounded_down(spec.replicas));
            // A NoExecute taint, like preemption, takes pods whatever the rollout does.
            let is_disturbed = seed >= FIRST_CROWDED_SEED
                || cluster.live_nodes().any(|(_, live)| {
                    live.node
                        .taints
                        .iter()
                        .any(|taint| taint.effect == crate::model::Effect::NoExecute)
                });
            let [first, last] =
                [command.first_step, command.last_step].map(|step| run.events_through(step));
            for event in run.events().after(first).take(last - first) {
                cluster.apply(event, &mut |_| {});
                let now = cluster.workloads[web].counts;
                assert!(now.active <= ceiling.max(at_start.active), "seed {seed}");
                assert!(
                    is_disturbed || now.available >= floor.min(at_start.available),
                    "seed {seed}"
                );
                checked += u32::from(matches!(event, Event::RevisionResized(..)));
            }
        }
    }
    assert!(checked > 100);
}

#[test]
fn a_victim_has_a_lower_priority_than_the_pod_that_its_node_is_held_for() {
    let mut victims = 0;
    for seed in FIRST_CROWDED_SEED..SEEDS {
        let (run, mut cluster) = (crate::kubectl::run(scenario(seed)), Cluster::default());
        let mut preemptor = None;
        for event in run.events().after(0) {
            match *event {
                Event::Nominated(pod, Some(node)) => preemptor = Some((pod, node)),
                Event::Preempted(victim) => {
                    let (pod, node) = preemptor.unwrap();
                    let [own, other] = [pod, victim].map(|pod| cluster.class_of(pod));
                    assert!(
                        other.priority < own.priority && !own.spec.never_preempts,
                        "seed {seed}"
                    );
                    assert_eq!(cluster.pods[victim].status.node, Some(node), "seed {seed}");
                    victims += 1;
                }
                _ => {}
            }
            cluster.apply(event, &mut |_| {});
        }
    }
    assert!(victims > 100, "{victims}");
}

#[test]
fn a_kept_search_for_victims_equals_a_new_one() {
    let mut found = 0;
    for seed in FIRST_CROWDED_SEED..SEEDS {
        let (run, mut replay) = (crate::kubectl::run(scenario(seed)), Replay::default());
        for step in run.steps() {
            let StepKind::Scheduled { pod, node: None } = step.what else { continue };
            replay.seek(&run, step.begin as usize);
            let kept = replay.scheduler.preempt(&replay.cluster, pod, seed);
            assert_eq!(
                kept,
                Scheduler::default().preempt(&replay.cluster, pod, seed),
                "seed {seed}"
            );
            let failure = replay.scheduler.explain_pod(&replay.cluster, pod).failure.unwrap();
            assert_eq!(
                matches!(kept, PreemptionResult::Found(_)),
                failure.would_preempt,
                "seed {seed}"
            );
            found += u32::from(failure.would_preempt);
        }
    }
    assert!(found > 50, "{found}");
}
