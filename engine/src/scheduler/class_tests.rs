//! A plugin that reads more than it declares makes these two ways of deciding disagree: a kept
//! plan that weighs one node of each class, and a new plan that weighs every node.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::cycle::ScoreColumn;
use super::test_cluster::{TestCluster, claim, container, requests, zone_spread};
use super::{PreemptionResult, Rejection, Scheduler, Snapshot};
use crate::cluster::{Event, NodeId, PodClassId, PodId, Status};
use crate::model::Plugin;

const NODES: u32 = 12;

fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

/// Most nodes are ordinary, so that classes have several members.
fn node_fields(rng: &mut Rng) -> &'static str {
    let unusual = [
        "spec: {unschedulable: true}",
        "spec: {taints: [{key: k, effect: NoSchedule}]}",
        "spec: {taints: [{key: k, effect: PreferNoSchedule}]}",
        "status: {allocatable: {cpu: '2', memory: 8Gi, pods: '2'}}",
        "status: {allocatable: {cpu: '4', memory: 4Gi, pods: '110'}, \
         images: [{names: ['c:latest'], sizeBytes: 4000000000}]}",
    ];
    if rng.u8(..3) == 0 { pick(rng, &unusual) } else { "" }
}

fn pod_spec(rng: &mut Rng) -> String {
    let term = |rng: &mut Rng| {
        let (key, app) =
            (pick(rng, &["zone", "kubernetes.io/hostname"]), pick(rng, &["web", "db"]));
        format!("topologyKey: {key}, labelSelector: {{matchLabels: {{app: {app}}}}}")
    };
    let action = pick(rng, &["DoNotSchedule", "ScheduleAnyway"]);
    let policy = pick(rng, &["Honor", "Ignore"]);
    let spread = format!(
        "topologySpreadConstraints: [{{maxSkew: 1, whenUnsatisfiable: {action}, \
         nodeTaintsPolicy: {policy}, {}}}]",
        term(rng)
    );
    let side = pick(rng, &["podAffinity", "podAntiAffinity"]);
    let (required, preferred) = (
        "requiredDuringSchedulingIgnoredDuringExecution",
        "preferredDuringSchedulingIgnoredDuringExecution",
    );
    let fast = "{weight: 5, preference: {matchExpressions: [{key: disk, operator: Exists}]}}";
    let affinities = [
        format!("{side}: {{{required}: [{{{}}}]}}", term(rng)),
        format!("{side}: {{{preferred}: [{{weight: 5, podAffinityTerm: {{{}}}}}]}}", term(rng)),
        format!("nodeAffinity: {{{preferred}: [{fast}]}}"),
    ];
    let affinity = format!("affinity: {{{}}}", pick(rng, &affinities));
    let port = container("ports: [{containerPort: 80, hostPort: 80}]");
    let containers = pick(rng, &[requests("cpu: 1"), requests("memory: 1Gi"), port]);
    let rare =
        pick(rng, &["nodeSelector: {disk: ssd}".into(), claim("data"), "priority: 1".into()]);
    let fields = [spread, affinity, containers, rare].into_iter().filter(|_| rng.bool());
    fields.collect::<Vec<_>>().join(", ")
}

fn change_at_random(
    mut test: TestCluster,
    rng: &mut Rng,
    labels: &[&str],
    classes: &[PodClassId],
) -> TestCluster {
    let node = rng.u32(..NODES);
    match rng.u8(..6) {
        0 => return test.node(&format!("n{node}"), labels[node as usize], node_fields(rng)),
        1 | 2 if test.cluster.pods.len() > 0 => {
            let pod = PodId(rng.u32(..test.cluster.pods.len() as u32));
            let status = Status { gone: true, ..test.cluster.pods[pod].status };
            test.apply(Event::PodChanged(pod, status));
        }
        _ => test.place(pick(rng, classes), NodeId(node)),
    }
    test
}

/// Nodes with each plugin's score.
type ScoresByNode = BTreeMap<NodeId, Vec<(Plugin, i32)>>;

/// The feasible nodes, the scores of the nodes that were weighed, and the nodes that could win.
fn by_class(
    test: &mut TestCluster,
    class: PodClassId,
) -> (BTreeSet<NodeId>, ScoresByNode, BTreeSet<NodeId>) {
    let (plan, cycle) = test.scheduler.prepare(&test.cluster, class);
    let mut columns = Vec::new();
    cycle.weigh_classes(&test.cluster, plan, &mut |plugin, _, scores| {
        columns.push(match scores {
            ScoreColumn::Same(score) => (plugin, vec![score; NODES as usize]),
            ScoreColumn::Each(scores) => (plugin, scores.to_vec()),
        });
    });
    let in_row = |row: usize| columns.iter().map(move |(plugin, scores)| (*plugin, scores[row]));
    let weighed =
        cycle.feasible.iter().enumerate().map(|(row, node)| (*node, in_row(row).collect()));
    let node_at = |rank: u32| plan.candidates.at(rank);
    (
        cycle
            .feasible
            .iter()
            .flat_map(|node| plan.class_of(*node).starting_at(0))
            .map(node_at)
            .collect(),
        weighed.collect(),
        cycle.best().flat_map(|node| plan.best_beside(node).starting_at(0)).map(node_at).collect(),
    )
}

fn node_by_node(test: &TestCluster, class: PodClassId) -> (ScoresByNode, Vec<NodeId>) {
    let (plan, explanation) = Scheduler::explain_once(&test.cluster, class);
    let passing = test
        .cluster
        .live_nodes()
        .filter(|(id, live)| plan.rejections(*id, &live.node, &live.load).next().is_none());
    assert!(passing.map(|(id, _)| id).eq(explanation.feasible().map(|(id, _)| id)));
    let unweighted = |scores: &[i64]| {
        let pairs = explanation.scorers.iter().zip(scores);
        pairs.map(|((plugin, weight), score)| (*plugin, (score / weight) as i32)).collect()
    };
    let scores = explanation.feasible().map(|(node, scores)| (node, unweighted(scores)));
    (scores.collect(), explanation.best.clone())
}

/// A snapshot's searches for the next fit find each feasible node in turn, and then begin again.
fn assert_goes_round(test: &mut TestCluster, class: PodClassId, feasible: &BTreeSet<NodeId>) {
    let mut snapshot = Snapshot::with_plans(&test.cluster, &mut test.scheduler, &[class]);
    let in_order = test.cluster.node_order.iter().copied().filter(|node| feasible.contains(node));
    let found = std::iter::from_fn(|| snapshot.next_fit(class, None));
    assert!(found.take(30).eq(in_order.cycle().take(30)));
}

/// Compares what a kept plan has for classes of nodes with each node's own verdict. Returns the
/// number of nodes that their nominees close by a count.
fn assert_follows_nominees(test: &mut TestCluster, pod: PodId) -> usize {
    let (cluster, explanation) = (&test.cluster, test.scheduler.explain_pod(&test.cluster, pod));
    let (plan, _) = test.scheduler.prepare_for(cluster, pod);
    let nodes = || cluster.node_order.iter().copied();
    let hopeful = nodes().filter(|node| plan.outlook(cluster, *node).could_help).count();
    assert_eq!(plan.hopeful_nodes(cluster), hopeful);
    let verdicts: Vec<_> = nodes().map(|node| (node, plan.verdict(cluster, node))).collect();
    let passing = verdicts.iter().filter(|(_, verdict)| verdict.is_none()).map(|(node, _)| *node);
    let feasible = explanation.feasible().map(|(node, _)| node);
    assert!(explanation.is_on_nominated_node || feasible.eq(passing));
    let is_skew = |why: &Rejection| why.plugin() == Plugin::PodTopologySpread;
    let is_held = |verdict: &_| matches!(verdict, Some(Rejection::Held(_, why)) if is_skew(why));
    verdicts.iter().filter(|(_, verdict)| is_held(verdict)).count()
}

#[test]
fn classes_get_the_verdicts_and_scores_of_their_nodes() {
    let mut scorers = Vec::new();
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut test = TestCluster::new()
            .object("{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {volumeName: v}}")
            .object("{apiVersion: v1, kind: PersistentVolume, metadata: {name: v, labels: {topology.kubernetes.io/zone: a}}, spec: {}}");
        if seed % 5 == 0 {
            test = test.object(
                "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, \
                 profiles: [{plugins: {score: {enabled: [{name: NodeResourcesFit, weight: -7}]}}}]}",
            );
        }
        let choices = [
            "",
            "zone: a",
            "zone: a, disk: ssd",
            "zone: b",
            "zone: b, topology.kubernetes.io/zone: b",
        ];
        let labels: Vec<_> = (0..NODES).map(|_| pick(rng, &choices)).collect();
        for (index, labels) in labels.iter().enumerate() {
            test = test.node(&format!("n{index}"), labels, node_fields(rng));
        }
        let classes = ["web", "web", "db"].map(|app| test.class(app, &pod_spec(rng)));
        for _ in 0..20 {
            let class = pick(rng, &classes);
            let (feasible, weighed, winners) = by_class(&mut test, class);
            let (expected, best) = node_by_node(&test, class);
            assert!(feasible.iter().eq(expected.keys()), "verdicts differ with seed {seed}");
            assert_eq!(winners, BTreeSet::from_iter(best), "winners differ with seed {seed}");
            // A single class is not scored.
            for (node, scores) in weighed.into_iter().filter(|(_, scores)| !scores.is_empty()) {
                assert_eq!(scores, expected[&node], "scores differ with seed {seed}");
                scorers.extend(scores.into_iter().map(|(plugin, _)| plugin));
            }
            if rng.u8(..4) == 0 {
                assert_goes_round(&mut test, class, &feasible);
                test.scheduler = test.scheduler.fork(&test.cluster);
            }
            // A plan takes in many changes otherwise than a few.
            for _ in 0..pick(rng, &[1, 1, 1, 1, 1, 1, 1, 45]) {
                test = change_at_random(test, rng, &labels, &classes);
            }
        }
    }
    for plugin in Plugin::ALL.into_iter().filter(|plugin| plugin.default_weight().is_some()) {
        assert!(scorers.contains(&plugin), "no random pod is scored by {plugin:?}");
    }
}

#[test]
fn a_kept_plan_preempts_as_a_new_one_does() {
    let (mut preemptions, mut held_by_counts) = (0, 0);
    for seed in 0..200 {
        let (rng, mut test) = (&mut Rng::with_seed(seed), TestCluster::new());
        let labels: Vec<_> = (0..NODES).map(|_| pick(rng, &["zone: a", "zone: b"])).collect();
        for (index, labels) in labels.iter().enumerate() {
            test = test.node(&format!("n{index}"), labels, "");
        }
        // Two pods on each node fill it, or leave room for nominees.
        let asked = requests(if seed < 100 { "cpu: 2" } else { "cpu: 500m" });
        let classes = [("db", 0), ("web", 0), ("web", 1), ("db", 2)].map(|(app, priority)| {
            let action = pick(rng, &["DoNotSchedule", "ScheduleAnyway"]);
            let spread = zone_spread(action, pick(rng, &["web", "db"]), "maxSkew: 1");
            test.class(app, &format!("priority: {priority}, {spread}, {asked}"))
        });
        (0..2 * NODES).for_each(|pod| test.place(pick(rng, &classes[..2]), NodeId(pod % NODES)));
        let waiting = [(); 8].map(|()| {
            let (pod, class) = (test.cluster.pods.next_id(), pick(rng, &classes));
            test.place(class, NodeId(0));
            test.apply(Event::PodChanged(pod, Status::new(class)));
            pod
        });
        for _ in 0..60 {
            let pod = pick(rng, &waiting);
            let ask = |scheduler: &mut Scheduler| {
                let node = scheduler.decide(&test.cluster, pod, 0);
                node.ok_or_else(|| scheduler.preempt(&test.cluster, pod, 0))
            };
            let answer = ask(&mut test.scheduler);
            assert_eq!(answer, ask(&mut Scheduler::default()), "with seed {seed}");
            preemptions += u32::from(matches!(answer, Err(PreemptionResult::Found(_))));
            held_by_counts += assert_follows_nominees(&mut test, pod);
            match rng.u8(..4) {
                0 => test = change_at_random(test, rng, &labels, &classes),
                1 => test.apply(Event::Nominated(pod, Some(NodeId(rng.u32(..NODES))))),
                _ => {}
            }
        }
    }
    assert!(preemptions > 500, "only {preemptions} pods could preempt");
    assert!(held_by_counts > 100, "nominees closed only {held_by_counts} nodes by a count");
}
