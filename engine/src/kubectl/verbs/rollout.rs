//! The `rollout` family.

use std::rc::Rc;

use super::workloads::{ROLLS_OUT, change_workloads, workloads_that};
use super::{Checked, Printer, update};
use crate::cluster::{Cluster, RevisionId, WorkloadId};
use crate::kubectl::suggest;
use crate::kubectl::targets::Targets;
use crate::kubectl::{CommandError, CommandLine};
use crate::model::{Kind, Template};
use crate::simulation::Update;

pub fn restart(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let mut targets = Targets::parse(words, line)?;
    targets.defaults_to_all = true;
    let workloads = unpaused("restarted", targets, cluster)?;
    update(|plane| {
        let stamp = plane.steps().len() as u32 + 1;
        let stamps = workloads.into_iter().map(|id| (id, stamp));
        change_workloads(plane, stamps, ("restarted", ROLLS_OUT), |workload, restarts| {
            workload.template = Rc::new(Template { restarts, ..(*workload.template).clone() });
        })
    })
}

pub fn undo(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let mut templates = Vec::new();
    for id in unpaused("rolled back", Targets::parse(words, line)?, cluster)? {
        let earlier = revision_to_restore(id, line, cluster)?;
        templates.push((id, cluster.revisions[earlier].revision.template.clone()));
    }
    let wording = ("rolled back", "An earlier template returns, and rolls out like any other.");
    update(move |plane| {
        change_workloads(plane, templates, wording, |workload, template| {
            workload.template = template
        })
    })
}

pub fn status(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Printer> {
    let workloads =
        workloads_that(Kind::can_roll, "rolled out", Targets::parse(words, line)?, cluster)?;
    Ok(Box::new(move |at, _| Ok(workloads.iter().map(|id| status_line(at.cluster, *id)).collect())))
}

pub fn pause(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    set_paused(true, Targets::parse(words, line)?, cluster)
}

pub fn resume(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    set_paused(false, Targets::parse(words, line)?, cluster)
}

pub fn complete(words: &[&str], cluster: &Cluster) -> Vec<String> {
    if words.is_empty() { suggest::workloads(Kind::can_roll, cluster) } else { Vec::new() }
}

fn set_paused(paused: bool, targets: Targets, cluster: &Cluster) -> Checked<Update> {
    let workloads = workloads_that(Kind::can_pause, "paused", targets, cluster)?;
    let wording = if paused {
        ("paused", "Changes to the template now wait.")
    } else {
        ("resumed", "Changes to the template now roll out.")
    };
    let changes = workloads.into_iter().map(move |id| (id, paused));
    update(move |plane| {
        change_workloads(plane, changes, wording, |workload, paused| {
            workload.update.paused = paused
        })
    })
}

fn unpaused(what: &str, targets: Targets, cluster: &Cluster) -> Checked<Vec<WorkloadId>> {
    let workloads = workloads_that(Kind::can_roll, what, targets, cluster)?;
    if workloads.iter().any(|id| cluster.workloads[*id].spec.update.paused) {
        return Err(CommandError::new("The deployment is paused: run rollout resume first."));
    }
    Ok(workloads)
}

fn revision_to_restore(
    id: WorkloadId,
    line: &CommandLine,
    cluster: &Cluster,
) -> Checked<RevisionId> {
    let live = &cluster.workloads[id];
    let (revisions, number) = (live.revisions.iter().copied(), |revision: &RevisionId| {
        cluster.revisions[*revision].number
    });
    match line.value("to-revision").filter(|asked| *asked != "0") {
        Some(asked) => revisions
            .into_iter()
            .find(|revision| number(revision).to_string() == asked)
            .ok_or_else(|| {
                CommandError::new(format!(
                    "error: unable to find specified revision {asked} in history"
                ))
            }),
        None => revisions
            .filter(|revision| Some(*revision) != live.current)
            .max_by_key(number)
            .ok_or_else(|| {
                CommandError::new(format!(
                    "error: no rollout history found for {} {:?}",
                    live.spec.kind.name().to_ascii_lowercase(),
                    live.spec.name
                ))
            }),
    }
}

fn status_line(cluster: &Cluster, id: WorkloadId) -> String {
    let live = &cluster.workloads[id];
    let subject = format!("{} {:?}", live.spec.kind.name().to_ascii_lowercase(), live.spec.name);
    match cluster.rollout_wait(id) {
        None => format!("{subject} successfully rolled out\n"),
        Some(_) if live.past_deadline => {
            format!("error: {subject} exceeded its progress deadline\n")
        }
        Some(wait) => format!("Waiting for {subject} rollout to finish: {wait}...\n"),
    }
}
