//! Jobs, whose pods never finish here. A CronJob is one Job.

use std::collections::BTreeSet;

use super::{Context, Controller, DueTimer, Timer};
use crate::cluster::{PodId, RevisionId, WorkloadId};
use crate::model::{JobSpec, Kind, KindSpec, Labels, StableHash, keys};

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
        } else if live.counts.active < live.spec.total_replicas()
            && live.spec.templates().all(|(template, _)| template.refusal.is_none())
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
    let spec = context.cluster.workloads[id].spec.clone();
    let (KindSpec::Job(job) | KindSpec::CronJob(job)) = spec.kind_spec else { return };
    context.roll_to_template(id);
    let mut pods = Vec::new();
    for (template, count) in spec.templates() {
        let revision = context.ensure_revision(id, template.clone());
        pods.extend(create_missing(context, revision, count, job));
    }
    context.record_creation(id, pods, summary.into());
}

/// Pods of the same template's earlier revisions count too.
fn create_missing(context: &mut Context, id: RevisionId, count: u32, job: JobSpec) -> Vec<PodId> {
    let (cluster, revision) = (&context.cluster, context.cluster.revisions[id].revision.clone());
    let active: Vec<_> = cluster.workloads[revision.workload]
        .revisions
        .iter()
        .map(|id| &cluster.revisions[*id])
        .filter(|live| live.revision.template.name == revision.template.name)
        .flat_map(|live| cluster.active(&live.pods))
        .collect();
    let missing = (count as usize).saturating_sub(active.len());
    let uid = StableHash::of(&revision.name).letters(12);
    let add_labels = |labels: &mut Labels| {
        keys::JOB_NAMES.iter().for_each(|key| labels.set(*key, revision.name.clone()));
        keys::JOB_UIDS.iter().for_each(|key| labels.set(*key, &uid));
    };
    if !job.indexed {
        let class = context.class_of_revision(id, Vec::new(), &|labels, _| add_labels(labels));
        return (0..missing).map_while(|_| context.create_replica(id, class, None)).collect();
    }
    let index_of =
        |pod| cluster.class_of(pod).labels.get(keys::COMPLETION_INDEX)?.parse::<u32>().ok();
    let taken: BTreeSet<_> = active.into_iter().filter_map(index_of).collect();
    let create = |index: u32| {
        let class = context.class_of_revision(id, Vec::new(), &|labels, _| {
            add_labels(labels);
            labels.set(keys::COMPLETION_INDEX, index.to_string());
        });
        context.create_replica(id, class, None)
    };
    (0..).filter(|index| !taken.contains(index)).take(missing).map_while(create).collect()
}

#[cfg(test)]
mod tests {
    use crate::cluster::{PodId, WorkloadId};
    use crate::controllers::ActionKind;
    use crate::controllers::testing::{TestCluster, read, workload};
    use crate::model::{PodSet, Template};

    #[test]
    fn each_template_gets_its_own_count_of_pods() {
        let mut objects = read(&workload("Job", "parallelism: 3,", ""));
        let job = &mut objects.workloads[0];
        let leader = Template { name: "leader".into(), ..(*job.template).clone() };
        job.other_templates.push(PodSet { count: 1, template: leader.into() });
        let running = TestCluster::with_objects("a", objects);
        let after = running.then(|plane| plane.change(|context| context.delete_pod(PodId(3))));
        let cluster = after.cluster();
        let sizes: Vec<_> = cluster
            .revisions
            .iter()
            .map(|(_, live)| (live.revision.name.as_str(), live.pods.len(), live.counts.active))
            .collect();
        assert_eq!(sizes, [("web", 3, 3), ("web-leader", 2, 1)]);
        assert_eq!((cluster.wanted_pods(WorkloadId(0)), cluster.updated(WorkloadId(0))), (4, 4));
    }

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
