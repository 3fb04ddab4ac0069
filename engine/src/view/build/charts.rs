//! Skew, availability and cost over a run, for the timeline.

use super::frame::{main_workload, newest_pod, sample_pod};
use crate::cluster::WorkloadId;
use crate::simulation::{Replay, Run};
use crate::view::{Chart, ChartPoint};

/// A longer run is sampled.
const MOST_POINTS: u32 = 1000;
const MOST_CONSTRAINTS: usize = 2;

/// Of the workload with this `WorkloadView::id`, or else of the main one.
pub fn charts(run: &Run, chosen: Option<u32>) -> Vec<Chart> {
    let workloads = &run.cluster().workloads;
    let chosen = chosen.map(WorkloadId).filter(|id| *id < workloads.next_id());
    let Some(workload) = chosen.or_else(|| main_workload(run)) else { return Vec::new() };
    let mut charts = charts_of(run, workload);
    if workloads.len() > 1 {
        for chart in &mut charts {
            chart.label = format!("{} {}", workloads[workload].spec.name, chart.label);
        }
    }
    charts.extend(cost_chart(run));
    charts
}

fn sampled_steps(run: &Run) -> impl Iterator<Item = u32> + use<> {
    let stride = run.last_step() / MOST_POINTS + 1;
    (0..run.last_step()).step_by(stride as usize).chain([run.last_step()])
}

/// What the autoscalers' nodes cost, if any has a price.
fn cost_chart(run: &Run) -> Option<Chart> {
    let machines = run.cluster().nodes.iter().filter_map(|(_, live)| live.machine.as_ref());
    let priced = machines.filter(|machine| machine.price.is_some());
    let has_examples = priced.map(|it| it.is_example_price).reduce(|one, other| one || other)?;
    let note = has_examples.then(|| "example prices".into());
    let (mut replay, mut charts) = (Replay::default(), Vec::new());
    for step in sampled_steps(run) {
        replay.seek(run, run.events_through(step));
        let units =
            replay.cluster.cost().0.saturating_add(Chart::COST_UNIT.0 / 2) / Chart::COST_UNIT.0;
        let value = units.try_into().unwrap_or(u32::MAX);
        plot(&mut charts, "cost".into(), None, ChartPoint { step, value, limit: 0 });
    }
    Some(Chart { note, is_cost: true, ..charts.pop()? })
}

fn charts_of(run: &Run, workload: WorkloadId) -> Vec<Chart> {
    let (mut replay, mut charts) = (Replay::default(), Vec::new());
    for step in sampled_steps(run) {
        replay.seek(run, run.events_through(step));
        let Replay { cluster, scheduler, .. } = &mut replay;
        let Some(pod) = (cluster.workloads.len() > workload.0 as usize)
            .then(|| newest_pod(cluster, workload))
            .flatten()
        else {
            continue;
        };
        let sample = sample_pod(cluster, workload).map(|pod| cluster.pods[pod].status.class);
        let plan = sample.map(|class| scheduler.plan(cluster, class));
        // The built-in defaults list the host constraint first, but the zone's tells more.
        let mut constraints: Vec<_> = plan
            .iter()
            .flat_map(|plan| plan.plugins.spread.constraints())
            .filter(|constraint| !constraint.domains.is_empty())
            .collect();
        constraints.sort_by_key(|constraint| (!constraint.spec.hard, constraint.domains.len()));
        for constraint in constraints.into_iter().take(MOST_CONSTRAINTS) {
            let point = ChartPoint {
                step,
                value: constraint.skew() as u32,
                limit: constraint.spec.max_skew as u32,
            };
            plot(
                &mut charts,
                format!("{} skew", constraint.level()),
                constraint.spec.hard.then_some("maxSkew"),
                point,
            );
        }
        // Pods that start for the first time are no breach of a budget.
        if step >= run.placement_steps && run.commands.iter().any(|command| !command.is_query) {
            let needed =
                cluster.budgets_of(pod).map(|budget| cluster.budget_status(budget).needed).max();
            let point = ChartPoint {
                step,
                value: cluster.workloads[workload].counts.available,
                limit: needed.unwrap_or(0),
            };
            plot(&mut charts, AVAILABLE.into(), needed.map(|_| "budget"), point);
        }
    }
    // A skew that nobody asked about, and that never changes, tells nothing.
    let is_constrained = sample_pod(run.cluster(), workload)
        .is_some_and(|pod| !run.cluster().class_of(pod).spec.spread.is_empty());
    let changes =
        |chart: &Chart| chart.points.windows(2).any(|pair| pair[0].value != pair[1].value);
    charts.retain(|chart| is_constrained || chart.label == AVAILABLE || changes(chart));
    charts
}

const AVAILABLE: &str = "available";

fn plot(charts: &mut Vec<Chart>, label: String, limit_label: Option<&str>, point: ChartPoint) {
    let index = charts.iter().position(|chart| chart.label == label).unwrap_or_else(|| {
        charts.push(Chart {
            limit_is_floor: label == AVAILABLE,
            label,
            limit_label: None,
            note: None,
            is_cost: false,
            points: Vec::new(),
        });
        charts.len() - 1
    });
    let chart = &mut charts[index];
    chart.limit_label = chart.limit_label.take().or(limit_label.map(str::to_owned));
    if chart.points.last().is_none_or(|last| {
        last.step != point.step && (last.value, last.limit) != (point.value, point.limit)
    }) {
        chart.points.push(point);
    }
}
