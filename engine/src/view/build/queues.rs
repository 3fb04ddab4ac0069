//! The jobs that wait for Kueue.

use indexmap::IndexMap;

use super::why;
use crate::cluster::{Cluster, JobKey, QueuedJob};
use crate::controllers::waiting_step;
use crate::model::{keys, words};
use crate::simulation::Run;
use crate::view::{QueueView, WaitingJobView, Why};

const MOST_QUEUES: usize = 6;
const MOST_JOBS: usize = 6;

pub fn queues(cluster: &Cluster) -> Vec<QueueView> {
    let mut queues = IndexMap::new();
    for (key, job) in cluster.waiting_jobs() {
        let namespace = &cluster.workloads[key.workload].spec.namespace;
        let queue = queues.entry((namespace, &job.local_queue)).or_insert_with(|| {
            let name = match namespace.as_str() {
                "default" => job.local_queue.to_string(),
                _ => format!("{namespace}/{}", job.local_queue),
            };
            QueueView { name, jobs: Vec::new(), more: 0 }
        });
        match queue.jobs.len() {
            ..MOST_JOBS => queue.jobs.push(waiting_job(key, job)),
            _ => queue.more += 1,
        }
    }
    queues.into_values().take(MOST_QUEUES).collect()
}

fn waiting_job(key: JobKey, job: &QueuedJob) -> WaitingJobView {
    let mut each = job.pod_sets.iter().map(|set| set.spec.requests.real.get(keys::GPU));
    let size = match each.next() {
        Some(gpus @ 1..) if each.all(|other| other == gpus) => {
            format!("{} × {}", job.pod_count(), words::count(gpus, "GPU"))
        }
        _ => words::count(job.pod_count(), "pod"),
    };
    WaitingJobView {
        name: job.name.to_string(),
        workload: key.workload.0,
        size,
        reason: job.why_it_waits(),
    }
}

/// "2 jobs are admitted; train waits", if any job waits.
pub fn headline(cluster: &Cluster) -> Option<String> {
    let waiting = cluster.waiting_jobs();
    let waits = match &waiting[..] {
        [] => return None,
        [(_, job)] => format!("{} waits in the queue {}", job.name, job.local_queue),
        _ => format!("{} wait", words::count(waiting.len(), "job")),
    };
    Some(match cluster.queued_jobs.len() - waiting.len() {
        0 => waits,
        admitted => {
            format!(
                "{} {} admitted; {waits}",
                words::count(admitted, "job"),
                words::agree(admitted, "is", "are")
            )
        }
    })
}

/// For a run that ends with no job waiting.
pub fn all_admitted(cluster: &Cluster) -> Option<String> {
    let jobs = Some(cluster.queued_jobs.len()).filter(|jobs| *jobs > 0)?;
    Some(format!("Kueue has admitted {}, and none waits.", words::count(jobs, "job")))
}

/// Why the first waiting job still waits at the end, with its working.
pub fn explanation(run: &Run) -> Option<Why> {
    let cluster = run.cluster();
    let (key, job) = *cluster.waiting_jobs().first()?;
    let step = waiting_step(key, job, job.wait()?);
    // Step 0 has no command, so it adds no output.
    Some(Why { sentence: job.why_it_waits()?, ..why::of_description(run, cluster, 0, &step) })
}
