//! Keeps a ReplicaSet's active pods at its size, and chooses whom a scale-down takes.

mod active_pods;
mod deletion_rank;

pub use active_pods::ActivePods;

use std::cmp::Ordering;

use super::{ActionKind, Context, Controller, StepDescription, StepTable, StepWorking};
use crate::cluster::{Event, PodId, RevisionId, WorkloadId};
use crate::model::{Kind, words};
use deletion_rank::DeletionRank;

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
            let surplus = context.cluster.workloads[workload].counts.active - replicas;
            let (pods, working) = remove_surplus(context, workload, None, surplus);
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
            let class = context.class_of_revision(revision, Vec::new(), &|_| {});
            let created =
                (active..size).map_while(|_| context.create_replica(revision, class, None));
            (created.collect(), None)
        }
        Ordering::Less if context.may_delete() => {
            let workload = live.revision.workload;
            let (victims, working) =
                remove_surplus(context, workload, Some(revision), active - size);
            (victims, Some(working))
        }
        _ => (Vec::new(), None),
    }
}

/// Of one revision, or else of all.
fn remove_surplus(
    context: &mut Context,
    workload: WorkloadId,
    revision: Option<RevisionId>,
    surplus: u32,
) -> (Vec<PodId>, StepTable) {
    let wanted = RANKED_ROWS.max(surplus as usize + 1);
    let active = ActivePods::update(context.active_pods.remove(&workload), context, workload);
    let ranked = active.first_to_go(context, workload, revision, wanted);
    context.active_pods.insert(workload, active);
    let (victims, survivors) = ranked.split_at(ranked.len().min(surplus as usize));
    let row = |(index, candidate): (usize, &DeletionRank)| {
        let node = candidate.node.map_or("none", |node| context.cluster.node_name(node));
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

#[cfg(test)]
mod tests {
    use crate::controllers::testing::{TestCluster, workload};

    #[test]
    fn it_makes_or_deletes_the_difference() {
        let web = |replicas| workload("ReplicaSet", &format!("replicas: {replicas},"), "");
        let three = TestCluster::new("a", &web(3));
        for replicas in [0, 1, 5] {
            assert_eq!(three.apply(&web(replicas)).pods_by_node(), [replicas]);
        }
    }
}
