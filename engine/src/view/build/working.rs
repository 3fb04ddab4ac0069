//! The working that a controller gave its step.

use std::collections::BTreeMap;

use super::frame::description_of;
use crate::cluster::{Cluster, PodId};
use crate::controllers::{DomainsSeen, MOST_TABLE_ROWS, StepDescription, StepWorking};
use crate::model::{Text, keys, words};
use crate::scheduler::Scheduler;
use crate::simulation::Run;
use crate::view::{WorkingPart, WorkingTable};

pub fn working(cluster: &Cluster, description: &StepDescription) -> Vec<WorkingPart> {
    let parts = |part: &StepWorking| match part {
        StepWorking::Sentence(text) => vec![WorkingPart::Sentence(text.clone())],
        StepWorking::Table(table) => vec![WorkingPart::Table(WorkingTable {
            title: table.title.clone(),
            head: table.head.clone(),
            rows: table.rows.clone(),
        })],
        StepWorking::Domains(seen) => both_views(cluster, seen),
    };
    description.working.iter().flat_map(parts).collect()
}

/// What autoscalers last said of a Pending pod: each one's sentence, and all their working.
pub fn answers(run: &Run, cluster: &Cluster, pod: PodId) -> (Vec<String>, Vec<WorkingPart>) {
    let (mut sentences, mut parts) = (Vec::new(), Vec::new());
    for answer in cluster.fleet.answers_for(pod) {
        let Some(description) = description_of(run, answer.step) else { continue };
        let account = format!("{}. {}", description.title, answer.summary);
        parts.push(WorkingPart::Heading(answer.by.name().into()));
        parts.push(WorkingPart::Sentence(account));
        if answer.is_refusal {
            let reason = super::sentence::first_of(&answer.summary);
            sentences.push(format!("{} adds no node. {reason}", answer.by.name()));
            parts.extend(working(cluster, description));
        }
    }
    (sentences, parts)
}

/// An autoscaler's domains beside the scheduler's.
fn both_views(cluster: &Cluster, seen: &DomainsSeen) -> Vec<WorkingPart> {
    let (scheduled, level) = (scheduler_counts(cluster, seen), keys::level(&seen.key));
    let mut rows = BTreeMap::<&Text, (Option<i32>, &str)>::new();
    rows.extend(scheduled.keys().map(|name| (name, (None, ""))));
    rows.extend(seen.domains.iter().map(|it| (&it.name, (Some(it.count), it.note.as_str()))));
    let has_notes = seen.domains.iter().any(|domain| !domain.note.is_empty());
    let cell = |count: Option<i32>| count.map_or("not seen".into(), |it| words::count(it, "pod"));
    let row = |(name, (count, note)): (&&Text, &(Option<i32>, &str))| {
        let cells = [name.to_string(), cell(*count), cell(scheduled.get(*name).copied())];
        cells.into_iter().chain(has_notes.then(|| note.to_string())).collect()
    };
    let head = [&words::capitalised(level), seen.by.short_name(), "Scheduler"];
    let table = WorkingTable {
        title: format!("How each counts by {level}"),
        head: head.into_iter().chain(has_notes.then_some("Note")).map(str::to_owned).collect(),
        rows: rows.iter().take(MOST_TABLE_ROWS).map(row).collect(),
    };
    let unseen: Vec<_> = rows.keys().filter(|name| !scheduled.contains_key(**name)).collect();
    let difference = (!unseen.is_empty()).then(|| {
        WorkingPart::Sentence(format!(
            "The scheduler does not see {}, since a {level} exists for it only once an eligible node has registered there.",
            words::alternatives(unseen)
        ))
    });
    [WorkingPart::Table(table)].into_iter().chain(difference).collect()
}

fn scheduler_counts(cluster: &Cluster, seen: &DomainsSeen) -> BTreeMap<Text, i32> {
    let mut scheduler = Scheduler::default();
    let plan = scheduler.plan(cluster, cluster.pods[seen.pod].status.class);
    let found = plan.plugins.spread.constraints().find(|it| it.spec.key == seen.key);
    let Some(constraint) = found else { return BTreeMap::new() };
    let names = &constraint.domain_counts.topology.names;
    let domains = constraint.domains.iter().map(|domain| names[*domain as usize].clone());
    domains.zip(constraint.counts()).collect()
}
