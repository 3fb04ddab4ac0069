//! GPUs as cells, the labels of groups of pods, and the queues of waiting jobs.

use leptos::prelude::*;
use skewlab::playground::{GpuCell, GpuSummary, Group, PodGroupView, QueueView, WaitingJobView};

use super::pod::colour;
use crate::state::Viewpoint;

pub fn cells(cells: &[GpuCell]) -> impl IntoView + use<> {
    let cell = |cell: &GpuCell| {
        let owner = match cell {
            GpuCell::Used { workload, .. } => Some(colour(*workload)),
            GpuCell::Free | GpuCell::Stranded => None,
        };
        let is_stranded = *cell == GpuCell::Stranded;
        view! { <i data-colour=owner data-stranded=is_stranded></i> }
    };
    view! { <span class="cells">{cells.iter().map(cell).collect_view()}</span> }
}

/// A zone or rack that holds a whole group is outlined in its colour.
pub fn outline(group: &Group) -> Option<String> {
    group.pod_groups.iter().find(|own| own.is_whole).map(|own| colour(own.workload))
}

pub fn group_labels(group: Memo<Group>) -> impl IntoView {
    let groups = Memo::new(move |_| group.read().pod_groups.clone());
    let label = |own: PodGroupView| {
        view! { <span class="pod-group clipped" data-colour=colour(own.workload)>{own.label}</span> }
    };
    move || groups.get().into_iter().map(label).collect_view()
}

#[component]
pub fn Queues() -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    let queues = Memo::new(move |_| frame.read().queues.clone());
    move || queues.get().into_iter().map(queue).collect_view()
}

fn queue(QueueView { name, jobs, more }: QueueView) -> impl IntoView {
    let title = format!("Queue {name}");
    let label = title.clone();
    let more = (more > 0).then(|| view! { <span class="more">{format!("+{more}")}</span> });
    view! {
        <div class="shelf job-queue" role="group" aria-label=label>
            <span>{title}</span>
            {jobs.into_iter().map(waiting_job).collect_view()}
            {more}
        </div>
    }
}

fn waiting_job(WaitingJobView { name, workload, size, reason }: WaitingJobView) -> impl IntoView {
    let is_tried = reason.is_some();
    view! {
        <span class="job" data-colour=colour(workload) data-tried=is_tried title=reason>
            <strong>{name}</strong>
            {format!(" {size}")}
        </span>
    }
}

#[component]
pub fn GpuTotals() -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    let summary = Memo::new(move |_| frame.read().gpus.clone());
    let draw = |GpuSummary { totals, stranded }| {
        let stranded = stranded.map(|text| view! { ", " <span class="stranded">{text}</span> });
        view! { <span class="gpu-totals">{totals} {stranded}</span> }
    };
    move || summary.get().map(draw)
}
