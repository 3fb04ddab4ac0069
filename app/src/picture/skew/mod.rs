//! Skew as a height: over each domain its counted pods, against the global minimum and the limit.

mod scale;
mod stack;

use leptos::prelude::*;
use skewlab::playground::{ConstraintView, Domain, Frame, Group};

use super::MOST_COLUMNS;
use super::pod::badge;
use crate::state::{DisplayOptions, Viewpoint};
use crate::widgets::{KeyedList, count};
use scale::Scale;
use stack::{Stack, Tile, stack};

/// With more columns, or less height between the lines, labels on the lines would cover something.
const MOST_COLUMNS_BESIDE_LABELS: usize = 3;
const LEAST_GAP_FOR_LABELS: f64 = 0.17;

#[derive(Clone, PartialEq)]
struct Chart {
    constraint: ConstraintView,
    workload: Option<String>,
    stacks: Vec<Stack>,
    /// Each stack stands over its group in the picture, so it needs no name.
    is_aligned: bool,
    scale: Scale,
    /// minimum + maxSkew. A soft constraint has none.
    limit: Option<u32>,
}

impl Chart {
    fn of(frame: &Frame, index: u32) -> Option<Self> {
        let constraint = frame.constraints.get(index as usize)?.clone();
        let groups = &frame.root.groups;
        let is_aligned = frame.group_by.first() == Some(&constraint.key)
            && groups.len() <= MOST_COLUMNS
            && frame.heat_range.is_none_or(|_| groups.iter().all(|group| group.folded));
        let of_group =
            |group: &Group| group.domains.iter().find(|it| it.id.constraint == index).cloned();
        let domains: Vec<Option<Domain>> = match is_aligned {
            true => groups.iter().map(of_group).collect(),
            false => constraint.domains.iter().cloned().map(Some).collect(),
        };
        // The chart keeps its room while an autoscaler's first nodes are on their way.
        let before_nodes = (is_aligned && frame.root.fleet.can_grow).then_some(0);
        let highest = constraint.domains.iter().map(|it| it.count).max().or(before_nodes)?;
        let limit = constraint.hard.then_some(constraint.minimum + constraint.max_skew);
        let scale = Scale::new(constraint.minimum, highest, limit);
        let nodes = frame.root.all_nodes();
        let mut pods: Vec<_> = nodes.iter().flat_map(|node| &node.pods.shown).collect();
        pods.sort_by_key(|pod| (pod.badge.len(), &pod.badge));
        let unplaced = frame.pending.shown.iter().chain(&frame.waiting.shown);
        let incoming = frame.incoming.as_ref().map(|id| {
            let pod = pods.iter().copied().chain(unplaced).find(|pod| pod.id == *id);
            pod.map_or("+".into(), |pod| badge(frame, pod))
        });
        let stack = |(column, domain): (usize, Option<Domain>)| {
            let id = domain.as_ref().map(|domain| domain.id);
            let counted =
                pods.iter().filter(|pod| id.is_some_and(|id| pod.counted_in.contains(&id)));
            let tiles = counted.map(|pod| Tile::of(frame, pod)).collect();
            let workload = frame.workload.unwrap_or(0);
            Stack { column, domain, tiles, workload, incoming: incoming.clone(), scale, is_aligned }
        };
        let stacks = domains.into_iter().enumerate().map(stack).collect();
        let workload = frame.counted_workload().map(String::from);
        Some(Self { constraint, workload, stacks, is_aligned, scale, limit })
    }

    fn has_labels_on_lines(&self) -> bool {
        let is_clear = |limit| {
            let height = self.scale.height(limit);
            height - self.scale.height(self.constraint.minimum) >= LEAST_GAP_FOR_LABELS
                && height < 0.9
        };
        // On the limit's line, the last stack's own label would run into that of the line.
        let last = self.stacks.last().and_then(|stack| stack.domain.as_ref());
        let is_last_full = last.is_some_and(|domain| Some(domain.count) == self.limit);
        self.is_aligned
            && !is_last_full
            && self.stacks.len() <= MOST_COLUMNS_BESIDE_LABELS
            && self.limit.is_none_or(is_clear)
    }

    fn title(&self) -> String {
        let ConstraintView { level, more_domains, .. } = &self.constraint;
        let pods = self.workload.as_ref().map_or("Pods".into(), |name| format!("{name}: pods"));
        match more_domains {
            0 => format!("{pods} per {level}"),
            _ => format!("{pods} per {level}, {} not drawn", count(*more_domains, level)),
        }
    }
}

#[component]
pub fn SkewChart() -> impl IntoView {
    let (frame, options) =
        (expect_context::<Viewpoint>().frame, expect_context::<DisplayOptions>());
    let chart =
        Memo::new(move |_| frame.with(|frame| Chart::of(frame, options.shown_constraint(frame))));
    let stacks = Memo::new(move |_| chart.get().map(|chart| chart.stacks).unwrap_or_default());
    let holds = move |test: fn(&Chart) -> bool| move || chart.read().as_ref().is_some_and(test);
    let title = move || chart.read().as_ref().map(Chart::title);
    let lines = move || {
        let Chart { constraint, scale, limit, .. } = chart.get()?;
        let minimum = line("minimum", "minimum", constraint.minimum, scale);
        Some((minimum, limit.map(|limit| line("limit", "minimum + maxSkew", limit, scale))))
    };
    view! {
        <div
            class="skew-chart"
            role="group"
            tabindex="0"
            aria-label=title
            hidden=move || chart.read().is_none()
            data-aligned=holds(|chart| chart.is_aligned)
            data-labels-on-lines=holds(Chart::has_labels_on_lines)
            data-crowded=holds(|chart| chart.stacks.len() > MOST_COLUMNS)
            data-sums=move || options.working.get()
        >
            <p class="skew-legend">
                <span class="skew-title">{title}</span>
                {lines}
            </p>
            <div class="stacks">
                <KeyedList each=stacks key=|stack| stack.column children=stack />
            </div>
        </div>
    }
}

/// The styles put the label on the line where there is room, and otherwise in the legend.
fn line(class: &'static str, name: &'static str, pods: u32, scale: Scale) -> impl IntoView {
    let height = scale.height(pods);
    view! {
        <span class=format!("skew-line {class}") style=("--height", height.to_string())>
            <i hidden={height > 1.0}></i>
            <span>{format!("{name} = {pods}")}</span>
        </span>
    }
}
