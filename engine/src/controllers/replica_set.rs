//! Keeps a ReplicaSet's active pods at its size, and chooses whom a scale-down takes.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use super::{ActionKind, Context, Controller, StepDescription, StepTable, StepWorking};
use crate::cluster::{Event, PodId, RevisionId, Table, WorkloadId};
use crate::model::{Kind, Phase, StableHash, words};

const RANKED_ROWS: usize = 12;

/// Mirrors `ReplicaSetController.manageReplicas`. A Deployment's ReplicaSets are its revisions, for
/// which its controller calls the functions here. Upstream runs ReplicationControllers on it too.
#[derive(Clone)]
pub struct ReplicaSetController;

impl Controller for ReplicaSetController {
    fn manages(&self, kind: Kind) -> bool {
        matches!(kind, Kind::ReplicaSet | Kind::ReplicationController)
    }

    fn sync(&mut self, context: &mut Context, workload: WorkloadId) {
        let revision = context.roll_to_template(workload);
        let replicas = context.cluster.workloads[workload].spec.replicas;
        // A changed template reaches only new pods, so pods of earlier ones stay and count.
        let earlier = context.cluster.workloads[workload].counts.active
            - context.cluster.revisions[revision].counts.active;
        if earlier > replicas && context.may_delete() {
            let pods = context.cluster.workloads[workload].pods.clone();
            let surplus = context.cluster.workloads[workload].counts.active - replicas;
            let (pods, working) = remove_surplus(context, workload, &pods, surplus);
            return record_surplus(context, workload, pods, working);
        }
        if context.cluster.revisions[revision].size != replicas.saturating_sub(earlier) {
            context.emit(Event::RevisionResized(revision, replicas.saturating_sub(earlier)));
        }
        sync_replica_set(context, revision);
    }
}

/// Makes up for pods that went, or drops those too many.
pub(super) fn sync_replica_set(context: &mut Context, revision: RevisionId) {
    let live = &context.cluster.revisions[revision];
    let (workload, size, active) = (live.revision.workload, live.size, live.counts.active);
    if size == active {
        return;
    }
    let summary = format!(
        "{} {} wants {} and counts {active}. It counts no terminating pod, so it does not wait for one to stop.",
        context.cluster.workloads[workload].spec.kind.pod_owner(),
        live.revision.name,
        words::count(size, "pod"),
    );
    match reconcile(context, revision) {
        (pods, Some(working)) => record_surplus(context, workload, pods, working),
        (pods, None) => context.record_creation(workload, pods, summary),
    }
}

fn record_surplus(
    context: &mut Context,
    workload: WorkloadId,
    pods: Vec<PodId>,
    working: StepTable,
) {
    let title = format!(
        "{} {} deleted",
        context.cluster.pods_heading(&pods),
        words::agree(pods.len(), "is", "are")
    );
    let description = StepDescription::new(
        ActionKind::Delete,
        title,
        "The ReplicaSet has more pods than it wants. Zones do not affect which are deleted.",
    );
    context.record_step(description.of(workload).about(pods).with(StepWorking::Table(working)));
}

/// Returns the pods that were created or, with their ranking, those that were deleted.
pub(super) fn reconcile(
    context: &mut Context,
    revision: RevisionId,
) -> (Vec<PodId>, Option<StepTable>) {
    let live = &context.cluster.revisions[revision];
    let (size, active) = (live.size, live.counts.active);
    match size.cmp(&active) {
        Ordering::Greater => {
            let class = context.class_of_revision(revision, Vec::new(), &|_, _| {});
            let created =
                (active..size).map_while(|_| context.create_replica(revision, class, None));
            (created.collect(), None)
        }
        Ordering::Less if context.may_delete() => {
            let (workload, pods) = (live.revision.workload, live.pods.clone());
            let (victims, working) = remove_surplus(context, workload, &pods, active - size);
            (victims, Some(working))
        }
        _ => (Vec::new(), None),
    }
}

fn remove_surplus(
    context: &mut Context,
    workload: WorkloadId,
    pods: &[PodId],
    surplus: u32,
) -> (Vec<PodId>, StepTable) {
    let mut heap = deletion_ranks(context, workload, pods);
    let ranked: Vec<_> =
        std::iter::from_fn(|| heap.pop()).take(RANKED_ROWS.max(surplus as usize + 1)).collect();
    let (victims, survivors) = ranked.split_at(ranked.len().min(surplus as usize));
    let row = |(index, candidate): (usize, &DeletionRank)| {
        let node = context.cluster.pods[candidate.pod]
            .status
            .node
            .map_or("none", |node| context.cluster.node_name(node));
        let verdict = match survivors.first() {
            _ if index >= victims.len() => "stays".into(),
            Some(survivor) => format!("goes: {}", candidate.compare(survivor).1),
            None => "goes: all do".into(),
        };
        vec![context.cluster.pod_title(candidate.pod), node.to_owned(), verdict]
    };
    let rows: Vec<_> = ranked.iter().enumerate().take(RANKED_ROWS).map(row).collect();
    let victims: Vec<_> = victims.iter().map(|victim| victim.pod).collect();
    victims.iter().for_each(|pod| context.delete_pod(*pod));
    (victims, StepTable::new("Scale-down order", &["Pod", "Node", "Verdict"], rows))
}

/// Neighbours are counted once, not again after each victim.
fn deletion_ranks(
    context: &Context,
    workload: WorkloadId,
    pods: &[PodId],
) -> BinaryHeap<DeletionRank> {
    let (cluster, owner) = (&context.cluster, &context.cluster.workloads[workload]);
    let mut neighbours = Table::filled(cluster.nodes.len(), 0);
    if owner.spec.kind.facts().revision_kind.is_some() {
        cluster
            .active(owner.recent_pods())
            .filter_map(|pod| cluster.pods[pod].status.node)
            .for_each(|node| neighbours[node] += 1);
    }
    let seconds_since = |time: i64| cluster.now.div_euclid(1000) - time.div_euclid(1000);
    let candidate = |pod: PodId| {
        let (facts, status) = (&cluster.pods[pod].facts, &cluster.pods[pod].status);
        DeletionRank {
            pod,
            placed: status.node.is_some(),
            running: status.phase == Phase::Running,
            ready_for: status.ready_since.map(seconds_since),
            cost: facts.deletion_cost,
            neighbours: status.node.map_or(0, |node| neighbours[node]),
            restarts: facts.restarts,
            age: seconds_since(facts.created),
            uid: facts.hash.and("uid").with(context.seed),
        }
    };
    cluster.active(pods).map(candidate).collect()
}

/// What `ActivePodsWithRanks.Less` compares, in its order.
#[derive(PartialEq, Eq)]
struct DeletionRank {
    pod: PodId,
    placed: bool,
    running: bool,
    /// Ages in whole seconds, as timestamps have them.
    ready_for: Option<i64>,
    cost: i32,
    /// Active pods of the same Deployment on its node.
    neighbours: u32,
    restarts: u32,
    age: i64,
    uid: StableHash,
}

impl DeletionRank {
    /// `Less` means that this pod goes first, for the reason given.
    fn compare(&self, other: &Self) -> (Ordering, &'static str) {
        self.first_difference(other)
            .break_value()
            .unwrap_or((self.uid.cmp(&other.uid), "a full tie, so chance decides"))
    }

    fn first_difference(&self, other: &Self) -> ControlFlow<(Ordering, &'static str)> {
        let by = |order: Ordering, reason| match order {
            Ordering::Equal => ControlFlow::Continue(()),
            _ => ControlFlow::Break((order, reason)),
        };
        let by_age = |own: i64, theirs: i64, younger| {
            if own == theirs {
                return ControlFlow::Continue(());
            }
            by(bucket(own).cmp(&bucket(theirs)), younger)?;
            by(self.uid.cmp(&other.uid), "about as old, so its random UID decides")
        };
        let ready_for = |pod: &Self| pod.ready_for.unwrap_or(0);
        by(self.placed.cmp(&other.placed), "it has no node")?;
        by(self.running.cmp(&other.running), "it is not running yet")?;
        by(self.ready_for.is_some().cmp(&other.ready_for.is_some()), "it is not Ready")?;
        by(self.cost.cmp(&other.cost), "its pod-deletion-cost is lower")?;
        by(other.neighbours.cmp(&self.neighbours), "its node has more of these pods")?;
        by_age(ready_for(self), ready_for(other), "it became Ready more recently")?;
        by(other.restarts.cmp(&self.restarts), "it has restarted more")?;
        by_age(self.age, other.age, "it is newer")
    }
}

/// ⌊log2 of the age in nanoseconds⌋
fn bucket(seconds: i64) -> Option<u32> {
    seconds.saturating_mul(1_000_000_000).checked_ilog2()
}

/// Reversed for the heap. Upstream's order is not transitive, which a heap bears and `sort` does not.
impl Ord for DeletionRank {
    fn cmp(&self, other: &Self) -> Ordering {
        other.compare(self).0
    }
}

impl PartialOrd for DeletionRank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::testing::{TestCluster, workload};

    #[test]
    fn the_first_criterion_that_differs_decides_who_goes() {
        let usual = || DeletionRank {
            pod: PodId(0),
            placed: true,
            running: true,
            ready_for: Some(100),
            cost: 0,
            neighbours: 1,
            restarts: 0,
            age: 100,
            uid: StableHash::default(),
        };
        let cases = [
            (DeletionRank { placed: false, cost: 9, ..usual() }, "it has no node"),
            (DeletionRank { ready_for: None, cost: 9, ..usual() }, "it is not Ready"),
            (DeletionRank { cost: -1, neighbours: 0, ..usual() }, "its pod-deletion-cost is lower"),
            (
                DeletionRank { neighbours: 2, age: 999, ..usual() },
                "its node has more of these pods",
            ),
            (DeletionRank { restarts: 1, age: 999, ..usual() }, "it has restarted more"),
            (DeletionRank { age: 10, ..usual() }, "it is newer"),
        ];
        for (rank, reason) in cases {
            assert_eq!(rank.compare(&usual()), (Ordering::Less, reason));
        }
    }

    #[test]
    fn it_makes_or_deletes_the_difference() {
        let web = |replicas| workload("ReplicaSet", &format!("replicas: {replicas},"), "");
        let three = TestCluster::new("a", &web(3));
        for replicas in [0, 1, 5] {
            assert_eq!(three.apply(&web(replicas)).pods_by_node(), [replicas]);
        }
    }
}
