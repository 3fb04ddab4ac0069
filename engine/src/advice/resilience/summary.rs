//! The figures that two scenarios are compared by.

use super::ending::Distribution;
use super::outage;
use crate::advice::context::LintContext;
use crate::model::{keys, words};
use crate::simulation::{Ending, Run};

/// Labels and values, at the end of the run. Those of the spread are `context`'s.
pub fn summary(run: &Run, context: Option<&LintContext>) -> Vec<(String, String)> {
    let cluster = run.cluster();
    let counts = cluster.workloads.iter().map(|(_, live)| live.counts);
    let ready: u32 = counts.clone().map(|counts| counts.ready).sum();
    let pending: u32 = counts.map(|counts| counts.unplaced).sum();
    let mut figures = vec![
        ("Ready pods".into(), ready.to_string()),
        ("Pending pods".into(), pending.to_string()),
    ];
    if !run.commands.is_empty() {
        let stuck = run.commands.iter().filter(|it| matches!(it.ending, Ending::Stuck(_)));
        figures.push(("Stuck commands".into(), stuck.count().to_string()));
    }
    let Some(context) = context else { return figures };
    for key in outage::levels(cluster).iter().filter(|key| *key != keys::REGION) {
        let spread = Distribution::of(context, key);
        if spread.is_empty() {
            continue;
        }
        let level = if key == keys::HOSTNAME { "node" } else { keys::level(key) };
        figures.push((format!("{} by {level}", context.name()), spread.to_string()));
        figures.push((format!("Worst {level} loss"), words::count(spread.most(), "pod")));
    }
    let used = Distribution::of(context, keys::HOSTNAME).domains_used();
    figures.push(("Nodes used".into(), used.to_string()));
    figures
}
