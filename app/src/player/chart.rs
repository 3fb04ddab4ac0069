//! Figures of the chosen workload, and the cost, over the whole run, each from zero and against its limit.

use leptos::prelude::*;
use skewlab::playground::{Chart, ChartPoint, GetCharts};

use super::axis::Axis;
use crate::engine::{Engine, follow};
use crate::state::{RunState, Viewpoint};
use crate::widgets::Icon;

#[component]
pub fn Charts(axis: Memo<Axis>) -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let engine = expect_context::<Engine>();
    let timeline = expect_context::<RunState>().timeline;
    let workload = Memo::new(move |_| view.request.read().workload);
    let charts = RwSignal::new(Vec::new());
    follow(
        move || {
            timeline.track();
            GetCharts { workload: workload.get() }
        },
        move |request, superseded| async move {
            if let Ok(answer) = engine.ask(request).await
                && !superseded.get()
            {
                charts.set(answer);
            }
        },
    );
    move || charts.get().into_iter().map(|one| chart(one, axis, view)).collect_view()
}

fn chart(chart: Chart, axis: Memo<Axis>, view: Viewpoint) -> impl IntoView {
    let axis = &axis.get();
    let has_limit = chart.limit_label.is_some();
    let is_floor = chart.limit_is_floor;
    let breaks = move |point: &ChartPoint| {
        has_limit && if is_floor { point.value < point.limit } else { point.value > point.limit }
    };
    let points = &chart.points;
    let highest = |it: &ChartPoint| it.value.max(if has_limit { it.limit } else { 0 });
    let top = points.iter().map(highest).max().unwrap_or(0).max(1);
    let line = staircase(points, axis, |point| top - point.value);
    let limit =
        if has_limit { staircase(points, axis, |it| top - it.limit) } else { String::new() };
    let mut breaches = String::new();
    for (index, point) in points.iter().enumerate().filter(|(_, point)| breaks(point)) {
        let start = axis.share(point.step);
        let end = points.get(index + 1).map_or(1.0, |next| axis.share(next.step));
        breaches += &format!("M{start} 0H{end}V{top}H{start}z");
    }
    let crosses = if is_floor { "falls below the" } else { "exceeds" };
    let summary = format!(
        "{} over the run: from {} to {}{}",
        chart.label,
        chart.value_text(points.iter().map(|point| point.value).min().unwrap_or(0)),
        chart.value_text(points.iter().map(|point| point.value).max().unwrap_or(0)),
        match &chart.limit_label {
            Some(limit) if breaches.is_empty() => format!(", never {crosses} {limit}"),
            Some(limit) => format!(", at times {crosses} {limit}"),
            None => String::new(),
        }
    );
    let Chart { label, limit_label, note, points, .. } = chart.clone();
    let now = Memo::new(move |_| {
        view.request
            .with(|request| points.iter().rfind(|point| point.step <= request.step).copied())
    });
    let is_broken = move || now.read().as_ref().is_some_and(breaks);
    view! {
        <div class="chart" data-broken=is_broken>
            <span class="track-label">
                <span class="clipped" title=label.clone()>{label.clone()}</span>
                <strong>{move || now.get().map(|point| chart.value_text(point.value))}</strong>
            </span>
            <svg
                role="img"
                aria-label=summary
                viewBox=format!("0 0 1 {top}")
                preserveAspectRatio="none"
            >
                <path class="breach" d=breaches />
                <path class="value" d=line />
                <path class="limit" d=limit />
            </svg>
            <span class="track-note">
                <Icon name="warning" />
                {move || Some(format!("{} {}", limit_label.as_ref()?, now.get()?.limit))}
                {note}
            </span>
        </div>
    }
}

fn staircase(points: &[ChartPoint], axis: &Axis, y: impl Fn(&ChartPoint) -> u32) -> String {
    let Some(first) = points.first() else { return String::new() };
    let mut path = format!("M{} {}", axis.share(first.step), y(first));
    for point in points {
        path += &format!("H{}V{}", axis.share(point.step), y(point));
    }
    format!("{path}H1")
}
