//! The `rollout` family.

use std::rc::Rc;

use super::workloads::{ROLLS_OUT, change_workloads, workloads_that};
use super::{Checked, Printer, update};
use crate::cluster::{Cluster, RevisionId, WorkloadId};
use crate::kubectl::output::table::{aligned, or_none};
use crate::kubectl::output::{RunAtStep, inline};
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
    let (mut templates, mut skipped) = (Vec::new(), Vec::new());
    for id in unpaused("rolled back", Targets::parse(words, line)?, cluster)? {
        let earlier = revision_to_restore(id, line, cluster)?;
        let (own, earlier) = (&cluster.workloads[id].spec, &cluster.revisions[earlier]);
        if earlier.revision.template.identity() == own.template.identity() {
            skipped.push(format!(
                "{} skipped rollback (current template already matches revision {})",
                own.resource_name(),
                earlier.number
            ));
        } else {
            templates.push((id, earlier.revision.template.clone()));
        }
    }
    let summary = match templates.is_empty() {
        true => "The template is the same, so nothing rolls out.",
        false => "An earlier template returns, and rolls out like any other.",
    };
    update(move |plane| {
        let mut step =
            change_workloads(plane, templates, ("rolled back", summary), |own, template| {
                own.template = template
            });
        step.output.extend(skipped);
        step
    })
}

pub fn status(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Printer> {
    let workloads =
        workloads_that(Kind::can_roll, "rolled out", Targets::parse(words, line)?, cluster)?;
    let gives_up = line.timeout_ms()?.is_some() && line.value("watch") != Some("false");
    Ok(Box::new(move |at, _| {
        let mut text: String = workloads.iter().map(|id| status_line(at.cluster, *id)).collect();
        let waits = |id: &WorkloadId| {
            at.cluster.rollout_wait(*id).is_some() && !at.cluster.workloads[*id].past_deadline
        };
        if gives_up && is_quiet(at) && workloads.iter().any(waits) {
            text += "error: timed out waiting for the condition\n";
        }
        Ok(text)
    }))
}

/// Whether waiting at this step would change nothing.
fn is_quiet(RunAtStep { run, step, .. }: RunAtStep) -> bool {
    step == run.placement_steps || run.commands.iter().any(|command| command.last_step == step)
}

pub fn history(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Printer> {
    let mut targets = Targets::parse(words, line)?;
    targets.defaults_to_all = true;
    let workloads = workloads_that(Kind::can_roll, "rolled out", targets, cluster)?;
    Ok(Box::new(move |RunAtStep { cluster, .. }, _| {
        let table = |id: &WorkloadId| {
            let row = |revision: RevisionId| {
                let live = &cluster.revisions[revision];
                vec![live.number.to_string(), or_none(&live.revision.template.written.change_cause)]
            };
            let mut rows = vec![vec!["REVISION".into(), "CHANGE-CAUSE".into()]];
            rows.extend(cluster.history(*id).into_iter().map(row));
            let name = inline(&cluster.workloads[*id].spec.resource_name());
            format!("{name}\n{}", aligned(&rows, 2))
        };
        Ok(workloads.iter().map(table).collect::<Vec<_>>().join("\n"))
    }))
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
    let (revisions, number) = (cluster.history(id).into_iter(), |revision: &RevisionId| {
        cluster.revisions[*revision].number
    });
    match line.integer("to-revision")?.filter(|asked| *asked != 0) {
        Some(asked) => revisions
            .into_iter()
            .find(|revision| i64::from(number(revision)) == asked)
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
