//! Jobs, whose pods never finish here. A CronJob is one Job.

use std::collections::BTreeSet;

use super::{Context, Controller, DueTimer, Timer};
use crate::cluster::WorkloadId;
use crate::model::{Kind, keys};

/// A lost pod counts as a failure, and the first is replaced after this long.
const BACK_OFF_MS: i64 = 10_000;
const BACK_OFF_ENDS: Timer = Timer(0);

/// Mirrors the job controller's `manageJob`.
#[derive(Clone, Default)]
pub struct JobController {
    started: BTreeSet<WorkloadId>,
    backing_off: BTreeSet<WorkloadId>,
}

impl Controller for JobController {
    fn manages(&self, kind: Kind) -> bool {
        matches!(kind, Kind::Job | Kind::CronJob)
    }

    fn sync(&mut self, context: &mut Context, id: WorkloadId) {
        let live = &context.cluster.workloads[id];
        if self.started.insert(id) {
            create_job_pods(context, id, "The Job makes as many pods as its parallelism asks for.");
        } else if live.counts.active < live.spec.replicas
            && live.spec.template.refusal.is_none()
            && self.backing_off.insert(id)
        {
            context.after(BACK_OFF_MS, BACK_OFF_ENDS, id.0);
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        context.set_clock(due.time);
        for id in due.subjects(WorkloadId) {
            self.backing_off.remove(&id);
            create_job_pods(
                context,
                id,
                "The Job counts a lost pod as failed, and replaces it after a back-off.",
            );
        }
    }
}

fn create_job_pods(context: &mut Context, id: WorkloadId, summary: &str) {
    let revision = context.roll_to_template(id);
    let live = &context.cluster.workloads[id];
    let missing = live.spec.replicas.saturating_sub(live.counts.active);
    let pods = if live.spec.indexed {
        let index_of = |pod| {
            context.cluster.class_of(pod).labels.get(keys::COMPLETION_INDEX)?.parse::<u32>().ok()
        };
        let taken: BTreeSet<_> = context.cluster.active(&live.pods).filter_map(index_of).collect();
        let free = (0..).filter(|index| !taken.contains(index)).take(missing as usize);
        let create = |index: u32| {
            let class = context.class_of_revision(revision, Vec::new(), &|labels, _| {
                labels.set(keys::COMPLETION_INDEX, index.to_string())
            });
            context.create_replica(revision, class, None)
        };
        free.map_while(create).collect()
    } else {
        context.create_replicas(revision, missing)
    };
    context.record_creation(id, pods, summary.into());
}

#[cfg(test)]
mod tests {
    use crate::cluster::PodId;
    use crate::controllers::ActionKind;
    use crate::controllers::testing::{TestCluster, workload};

    #[test]
    fn a_lost_pod_is_replaced_after_the_back_off() {
        for (fields, pods) in [("parallelism: 3,", 3), ("parallelism: 3, completions: 2,", 2)] {
            let job = TestCluster::new("a", &workload("Job", fields, ""));
            let after = job.then(|plane| plane.change(|context| context.delete_pod(PodId(0))));
            assert_eq!(
                after.steps(ActionKind::Create),
                [format!("10: Pod {} is created", pods + 1)]
            );
            assert_eq!(after.pods_by_node(), [pods]);
        }
    }
}
