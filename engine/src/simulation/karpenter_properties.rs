//! What must hold in every run with Karpenter, over random pools, workloads and commands.

use fastrand::Rng;

use super::properties::assert_states_are_rebuilt;
use super::{Replay, Run, Scenario};
use crate::cluster::{Cluster, NodeStage};
use crate::controllers::{ActionKind, StepKind};
use crate::model::{Code, keys};

const SEEDS: u64 = 40;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn machine(name: &str, cpus: u32, zones: &str, rng: &mut Rng) -> String {
    let offerings = zones.chars().map(|zone| {
        let price = cpus * rng.u32(8..12);
        format!(
            "{{zone: {zone}, price: {price}}}, {{zone: {zone}, capacityType: spot, price: {}}},",
            price / 2
        )
    });
    format!(
        "---\n{{apiVersion: skewlab/v1, kind: InstanceType, metadata: {{name: {name}}}, spec: \
         {{capacity: {{cpu: {cpus}, memory: 8Gi, pods: 9}}, offerings: [{}]}}}}\n",
        offerings.collect::<String>()
    )
}

fn pool(name: &str, rng: &mut Rng) -> String {
    format!(
        "---\n{{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: {name}}}, spec: \
         {{limits: {{cpu: {}}}, disruption: {{consolidateAfter: {}, budgets: [{{nodes: {}}}]}}, template: {{spec: \
         {{expireAfter: 1h, {} requirements: [{{key: karpenter.sh/capacity-type, operator: In, values: [{}]}}]}}}}}}}}\n",
        rng.u32(4..40),
        pick(rng, &["0s", "0s", "5m", "Never"]),
        pick(rng, &["10%", "100%"]),
        pick(
            rng,
            &[
                "",
                "",
                "terminationGracePeriod: 10m,",
                "taints: [{key: t, effect: PreferNoSchedule}],"
            ]
        ),
        pick(rng, &["on-demand", "spot, on-demand"]),
    )
}

fn workload(name: &str, rng: &mut Rng) -> String {
    let selector = format!("{{matchLabels: {{app: {name}}}}}");
    let key = pick(rng, &[keys::ZONE, keys::ZONE, keys::HOSTNAME]);
    let term = format!("{{topologyKey: {key}, labelSelector: {selector}}}");
    let rule = match rng.u32(..6) {
        0 => String::new(),
        1 => format!(
            "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{term}]}}}},"
        ),
        _ => format!(
            "topologySpreadConstraints: [{{maxSkew: 1, topologyKey: {key}, labelSelector: {selector}, whenUnsatisfiable: {}}}],",
            pick(rng, &["DoNotSchedule", "DoNotSchedule, minDomains: 3", "ScheduleAnyway"])
        ),
    };
    format!(
        "---\n{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: {name}}}, spec: {{replicas: {}, selector: {selector}, \
         template: {{metadata: {{labels: {{app: {name}}}}}, spec: {{{rule} {} containers: [{{name: main, image: main, \
         resources: {{requests: {{cpu: {}}}}}}}]}}}}}}}}\n\
         ---\n{{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: {name}}}, spec: \
         {{maxUnavailable: {}, selector: {selector}}}}}\n",
        rng.u32(1..8),
        pick(rng, &["", "", "", "tolerations: [{operator: Exists}],"]),
        pick(rng, &["500m", "1", "3"]),
        pick(rng, &["0", "1", "1", "50%"]),
    )
}

fn scenario(seed: u64) -> Scenario {
    let rng = &mut Rng::with_seed(seed);
    let manifests = [
        machine("small", 2, "abc", rng),
        machine("large", 8, pick(rng, &["ab", "abc"]), rng),
        pool("one", rng),
        pool("two", rng),
        workload("web", rng),
        workload("api", rng),
    ];
    let commands = [
        "scale deploy/web --replicas=1",
        "scale deploy/web --replicas=10",
        "rollout restart deploy/api",
        "exhaust a",
        "restock --all",
        "interrupt --all",
        "sleep 90m",
        "fail -l topology.kubernetes.io/zone=b",
        "drain two-1",
        r#"patch nodepool two --type=merge -p '{"spec":{"template":{"metadata":{"labels":{"v":"2"}}}}}'"#,
    ];
    let commands = (0..4).map(|_| pick(rng, &commands).into()).collect();
    Scenario { seed, commands, ..Scenario::new(manifests.concat()) }
}

fn runs() -> impl Iterator<Item = (u64, Run)> {
    (0..SEEDS).map(|seed| {
        let mut run = crate::kubectl::start_run(scenario(seed));
        let ticks = (0..50_000).take_while(|_| !run.advance(0)).count();
        assert!(
            run.is_finished && run.is_simulated(),
            "seed {seed} after {ticks}: {:?}",
            run.diagnostics()
        );
        (seed, run)
    })
}

#[test]
fn a_run_comes_to_rest_or_names_its_cycle() {
    let (mut cycles, mut removals) = (0, 0);
    for (seed, run) in runs() {
        let is_cycle = run.diagnostics().iter().any(|found| found.code == Code::EndlessCycle);
        cycles += u64::from(is_cycle);
        assert!(run.cluster().fleet.arriving.is_empty(), "seed {seed}");
        let kinds = run.steps().iter().filter_map(|step| match &step.what {
            StepKind::Described(own) => Some(own.kind),
            StepKind::Scheduled { .. } => None,
        });
        removals += kinds.filter(|kind| *kind == ActionKind::Remove).count() as u64;
        let cluster = run.cluster();
        for (pod, _) in
            cluster.present_pods().filter(|(_, pod)| pod.status.awaits_node() && !is_cycle)
        {
            let is_explained = cluster.fleet.answers_for(pod).any(|answer| answer.is_refusal);
            assert!(is_explained, "seed {seed}: {}", cluster.pod_name(pod));
        }
    }
    assert!(removals > SEEDS && cycles < SEEDS / 4, "{removals} removals and {cycles} cycles");
}

/// Upstream does not count the nodes that are being removed either.
fn is_within_limits(cluster: &Cluster) -> bool {
    cluster.referenced.karpenter.pools.values().all(|pool| {
        let own = cluster
            .machines()
            .filter(|(_, live, own)| own.pool == pool.name && live.stage != NodeStage::Leaving);
        own.map(|(_, live, _)| live.node.allocatable.cpu).sum::<i64>()
            <= pool.limits[keys::CPU].millis()
    })
}

#[test]
fn no_pool_exceeds_its_limit() {
    for (seed, run) in runs() {
        let mut replay = Replay::default();
        for step in 0..=run.last_step() {
            replay.seek(&run, run.events_through(step));
            assert!(is_within_limits(&replay.cluster), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn the_state_rebuilt_at_any_point_is_the_state_that_the_run_had() {
    (0..SEEDS / 3).for_each(|seed| assert_states_are_rebuilt(scenario(seed), seed));
}

#[test]
fn a_fork_ends_as_the_run_does() {
    let state = |cluster: &Cluster| {
        let nodes = cluster.live_nodes().map(|(_, live)| (live.node.clone(), live.pods.clone()));
        (cluster.now, nodes.collect::<Vec<_>>())
    };
    for (seed, whole) in runs().take(SEEDS as usize / 2) {
        let mut shorter = scenario(seed);
        let last = shorter.commands.pop().unwrap();
        let mut run = crate::kubectl::start_run(shorter);
        while !run.advance(usize::MAX) {}
        let mut fork = super::Fork::of(&run);
        fork.begin(&last);
        while fork.tick() {}
        assert!(state(fork.cluster()) == state(whole.cluster()), "seed {seed}");
    }
}
