//! One figure over the whole run, against its limit.

use leptos::prelude::*;
use skewlab::playground::{Chart, ChartPoint};

use crate::state::Viewpoint;
use crate::widgets::Icon;

pub fn chart(chart: Chart, steps: u32, view: Viewpoint) -> impl IntoView {
    let has_limit = chart.limit_label.is_some();
    let is_floor = chart.limit_is_floor;
    let breaks = move |point: &ChartPoint| {
        has_limit && if is_floor { point.value < point.limit } else { point.value > point.limit }
    };
    let points = &chart.points;
    let highest = |it: &ChartPoint| it.value.max(if has_limit { it.limit } else { 0 });
    let lowest = |it: &ChartPoint| if has_limit { it.value.min(it.limit) } else { it.value };
    // Skew is drawn up from 0. Of availability only the dips matter, so they get the whole height.
    let bottom = if is_floor { points.iter().map(lowest).min().unwrap_or(0) } else { 0 };
    let top = points.iter().map(highest).max().unwrap_or(0).max(1);
    let height = (top - bottom).max(1);
    let line = staircase(points, steps, |point| top - point.value);
    let limit =
        if has_limit { staircase(points, steps, |it| top - it.limit) } else { String::new() };
    let mut breaches = String::new();
    for (index, point) in points.iter().enumerate().filter(|(_, point)| breaks(point)) {
        let end = points.get(index + 1).map_or(steps, |next| next.step);
        breaches += &format!("M{} 0H{end}V{height}H{}z", point.step, point.step);
    }
    let summary = format!(
        "{} over the run: from {} to {}{}",
        chart.label,
        points.iter().map(|point| point.value).min().unwrap_or(0),
        points.iter().map(|point| point.value).max().unwrap_or(0),
        match &chart.limit_label {
            Some(limit) if breaches.is_empty() => format!(", never past {limit}"),
            Some(limit) => format!(", at times past {limit}"),
            None => String::new(),
        }
    );
    let Chart { label, limit_label, points, .. } = chart;
    let now = Memo::new(move |_| {
        view.request
            .with(|request| points.iter().rfind(|point| point.step <= request.step).copied())
    });
    let is_broken = move || now.read().as_ref().is_some_and(breaks);
    view! {
        <div class="chart" data-broken=is_broken>
            <span class="chart-value">
                <span class="clipped">{label}</span>
                <strong>{move || now.get().map(|point| point.value.to_string())}</strong>
                <Icon name="warning" />
            </span>
            <svg
                role="img"
                aria-label=summary
                viewBox=format!("0 0 {steps} {height}")
                preserveAspectRatio="none"
            >
                <path class="breach" d=breaches />
                <path class="value" d=line />
                <path class="limit" d=limit />
            </svg>
            <span class="chart-limit">
                {move || Some(format!("{} {}", limit_label.as_ref()?, now.get()?.limit))}
            </span>
        </div>
    }
}

fn staircase(points: &[ChartPoint], steps: u32, y: impl Fn(&ChartPoint) -> u32) -> String {
    let Some(first) = points.first() else { return String::new() };
    let mut path = format!("M{} {}", first.step, y(first));
    for point in points {
        path += &format!("H{}V{}", point.step, y(point));
    }
    format!("{path}H{steps}")
}
