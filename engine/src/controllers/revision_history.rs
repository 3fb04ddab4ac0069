//! Drops the old revisions that `revisionHistoryLimit` has no room for.

use super::{Context, Controller};
use crate::cluster::{Cluster, Event, RevisionId, WorkloadId};

/// Mirrors `DeploymentController.cleanupDeployment`, the StatefulSet controller's `truncateHistory`
/// and the DaemonSet controller's `cleanupHistory`. Only a command can tell that a revision is
/// gone, so it acts between commands.
#[derive(Clone)]
pub struct RevisionHistory;

impl Controller for RevisionHistory {
    fn conclude(&mut self, context: &mut Context) {
        let cluster = &context.cluster;
        let pruned: Vec<_> =
            cluster.workloads.iter().flat_map(|(id, _)| past_limit(cluster, id)).collect();
        pruned.into_iter().for_each(|revision| context.emit(Event::RevisionPruned(revision)));
    }
}

fn past_limit(cluster: &Cluster, id: WorkloadId) -> Vec<RevisionId> {
    let live = &cluster.workloads[id];
    let (kind, limit) = (live.spec.kind, live.spec.revision_history_limit as usize);
    if !kind.can_roll() || live.revisions.len() <= limit + 1 {
        return Vec::new();
    }
    // A Deployment keeps its way back for as long as a rollout is under way.
    if kind.can_pause() && !live.spec.update.paused && cluster.rollout_wait(id).is_some() {
        return Vec::new();
    }
    let is_in_use = |revision: &RevisionId| {
        let own = &cluster.revisions[*revision];
        own.size > 0 || own.counts.active > 0
    };
    let mut old = cluster.history(id);
    old.retain(|own| Some(*own) != live.current && !(kind.has_ordinals() && is_in_use(own)));
    old.truncate(old.len().saturating_sub(limit));
    old.retain(|own| !is_in_use(own));
    old
}

#[cfg(test)]
mod tests {
    use crate::cluster::WorkloadId;
    use crate::controllers::testing::{TestCluster, workload};

    #[test]
    fn the_newest_old_revisions_are_kept() {
        for kind in ["Deployment", "StatefulSet", "DaemonSet"] {
            for (limit, numbers) in [(0, &[3][..]), (1, &[2, 3]), (2, &[1, 2, 3])] {
                let web = workload(kind, &format!("revisionHistoryLimit: {limit},"), "");
                let rolled = TestCluster::new("ab", &web)
                    .apply(&web.replace("web:v1", "web:v2"))
                    .apply(&web.replace("web:v1", "web:v3"));
                let cluster = rolled.cluster();
                let history = cluster.history(WorkloadId(0));
                let kept: Vec<_> = history.iter().map(|id| cluster.revisions[*id].number).collect();
                assert_eq!(kept, numbers, "{kind}, limit {limit}");
            }
        }
    }
}
