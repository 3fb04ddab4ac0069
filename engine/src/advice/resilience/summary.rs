//! The figures that two scenarios are compared by.

use super::ending::Distribution;
use super::{outage, zone_cost};
use crate::advice::context::LintContext;
use crate::cluster::{Cluster, WorkloadId};
use crate::model::{keys, words};
use crate::simulation::{Ending, Run};

const MOST_WORKLOADS: usize = 20;

/// Labels and values, at the end of the run. With several workloads, each label names its own.
pub fn summary(run: &Run) -> Vec<(String, String)> {
    let cluster = run.cluster();
    let mut workloads: Vec<_> = cluster.workloads.iter().map(|(id, _)| id).collect();
    let is_several = workloads.len() > 1;
    let whose = if is_several { "All workloads: " } else { "" };
    let mut figures = pod_counts(cluster, &workloads, whose);
    if !run.commands.is_empty() {
        let stuck = run.commands.iter().filter(|it| matches!(it.ending, Ending::Stuck(_)));
        figures.push(("Stuck commands".into(), stuck.count().to_string()));
    }
    if zone_cost::has_prices(cluster) {
        let is_example = cluster.machines().any(|(_, _, machine)| machine.is_example_price);
        let label = if is_example { " at example prices" } else { "" };
        figures.push(("Cost".into(), format!("{}{label}", cluster.cost())));
    }
    workloads.sort_by_cached_key(|id| {
        let live = &cluster.workloads[*id];
        let mut classes = cluster.active(&live.pods).map(|pod| cluster.class_of(pod));
        (live.counts.unplaced == 0, classes.all(|class| class.spec.spread.is_empty()))
    });
    let (shown, rest) = workloads.split_at(workloads.len().min(MOST_WORKLOADS));
    for id in shown {
        let name = distinct_name(cluster, *id);
        let whose = if is_several { format!("{name}: ") } else { String::new() };
        if is_several {
            figures.extend(pod_counts(cluster, &[*id], &whose));
        }
        if let Some(context) = LintContext::new(cluster, *id) {
            figures.extend(spread_figures(&context, &name, &whose));
        }
    }
    if !rest.is_empty() {
        let [ready, pending] = ready_and_pending(cluster, rest);
        let count = words::count(rest.len(), "workload");
        figures
            .push(("Other workloads".into(), format!("{count}: {ready} Ready, {pending} Pending")));
    }
    figures
}

/// Rows are matched by their labels, so two workloads must not share one.
fn distinct_name(cluster: &Cluster, id: WorkloadId) -> String {
    let own = &cluster.workloads[id].spec;
    match cluster.workloads.iter().any(|(other, live)| other != id && live.spec.name == own.name) {
        true => format!("{} ({} in {})", own.name, own.kind.name(), own.namespace),
        false => own.name.to_string(),
    }
}

fn ready_and_pending(cluster: &Cluster, workloads: &[WorkloadId]) -> [u32; 2] {
    let pending = workloads.iter().map(|id| cluster.workloads[*id].counts.unplaced);
    [workloads.iter().map(|id| cluster.serving_pods(*id)).sum(), pending.sum()]
}

fn pod_counts(cluster: &Cluster, workloads: &[WorkloadId], whose: &str) -> Vec<(String, String)> {
    let [ready, pending] = ready_and_pending(cluster, workloads);
    vec![
        (format!("{whose}Ready pods"), ready.to_string()),
        (format!("{whose}Pending pods"), pending.to_string()),
    ]
}

fn spread_figures(context: &LintContext, name: &str, whose: &str) -> Vec<(String, String)> {
    let mut figures = Vec::new();
    for key in outage::levels(context.cluster).iter().filter(|key| *key != keys::REGION) {
        let spread = Distribution::of(context, key);
        if spread.is_empty() {
            continue;
        }
        let level = outage::level_name(key);
        figures.push((format!("{name} by {level}"), spread.to_string()));
        figures.push((format!("{whose}Worst {level} loss"), words::count(spread.most(), "pod")));
    }
    let used = Distribution::of(context, keys::HOSTNAME).domains_used();
    figures.push((format!("{whose}Nodes used"), used.to_string()));
    figures
}
