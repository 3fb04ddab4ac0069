//! The pods that have no node, and the workloads that all the pods belong to.

use leptos::prelude::*;
use skewlab::playground::offers::Subject;
use skewlab::playground::{BudgetView, PodList, WorkloadView};

use super::pod::{colour, letter, pods};
use crate::commands::actions_button;
use crate::state::{Highlights, Viewpoint};
use crate::widgets::{KeyedList, count};

/// Of workloads, and of budgets.
const MOST_LISTED: usize = 40;

#[component]
pub fn Tray() -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    let queue = pod_row("Queue", "empty", Memo::new(move |_| frame.read().waiting.clone()));
    let pending = pod_row("Pending", "none", Memo::new(move |_| frame.read().pending.clone()));
    view! {
        <div class="card tray">
            <div class="tray-row">
                {queue}
                {pending}
            </div>
            <Workloads />
        </div>
    }
}

fn pod_row(title: &'static str, when_empty: &'static str, list: Memo<PodList>) -> impl IntoView {
    let is_empty = Memo::new(move |_| list.with(|list| list.shown.is_empty() && list.more == 0));
    view! {
        <div class="shelf" role="group" aria-label=title data-taught=Highlights::is_in_lesson(title)>
            <strong>{title}</strong>
            {pods(list)}
            <span class="muted" hidden=move || !is_empty.get()>
                {when_empty}
            </span>
        </div>
    }
}

#[component]
fn Workloads() -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let drawn = Memo::new(move |_| {
        let frame = view.frame.read();
        frame
            .workloads
            .iter()
            .filter(|workload| !workload.folded)
            .take(MOST_LISTED)
            .cloned()
            .collect::<Vec<_>>()
    });
    let budgets = Memo::new(move |_| {
        view.frame.read().budgets.iter().take(MOST_LISTED).cloned().collect::<Vec<_>>()
    });
    let unlisted = Memo::new(move |_| {
        let frame = view.frame.read();
        let drawn = frame.workloads.iter().filter(|workload| !workload.folded).count();
        drawn.saturating_sub(MOST_LISTED) + frame.budgets.len().saturating_sub(MOST_LISTED)
    });
    let folded =
        Memo::new(move |_| view.frame.read().workloads.iter().filter(|it| it.folded).count());
    let showing_all = Memo::new(move |_| view.request.read().all_workloads);
    view! {
        <ul class="workloads" aria-label="Workloads" tabindex="0">
            <KeyedList each=drawn key=|workload| workload.id children=workload />
            {move || budgets.get().into_iter().map(budget).collect_view()}
            <li class="more" hidden=move || unlisted.get() == 0>
                {move || format!("and {} more", unlisted.get())}
            </li>
            <li hidden=move || folded.get() == 0 && !showing_all.get()>
                <button
                    class="link"
                    on:click=move |_| view.request.update(|request| request.all_workloads ^= true)
                >
                    {move || match folded.get() {
                        0 => "Fold the other workloads".to_owned(),
                        folded => format!("Show {}", count(folded as u32, "more workload")),
                    }}
                </button>
            </li>
        </ul>
    }
}

fn workload(workload: Memo<WorkloadView>) -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    let id = workload.read_untracked().id;
    let full_name =
        Memo::new(move |_| workload.with(|it| format!("{} {}/{}", it.kind, it.namespace, it.name)));
    view! {
        <li class="workload" title=full_name>
            <span class="swatch" data-colour=colour(id)>
                {move || (frame.read().workloads.len() > 1).then(|| letter(id))}
            </span>
            <strong>{move || workload.read().name.clone()}</strong>
            <span class="muted">{move || workload.with(standing)}</span>
            {actions_button(Subject::Workload(id), &workload.read_untracked().name)}
        </li>
    }
}

fn standing(workload: &WorkloadView) -> String {
    if let Some(placed) = workload.placed {
        return format!("{placed} of {} placed", workload.replicas);
    }
    let mut facts = vec![format!("{} of {} available", workload.available, workload.replicas)];
    facts.extend((workload.pending > 0).then(|| format!("{} Pending", workload.pending)));
    facts.extend(workload.rollout.clone());
    facts.extend(
        workload.majority_up.map(|up| if up { "majority up" } else { "no majority" }.into()),
    );
    facts.join(" · ")
}

fn budget(budget: BudgetView) -> impl IntoView {
    let full_name = format!("PodDisruptionBudget {}/{}", budget.namespace, budget.name);
    let facts = format!(
        "{} · {} healthy, {} needed · {} allowed",
        budget.constraint,
        budget.healthy,
        budget.needed,
        count(budget.allowed_disruptions, "disruption"),
    );
    view! {
        <li class="workload" title=full_name>
            <span class="tag">"budget"</span>
            <strong>{budget.name}</strong>
            <span class="muted">{facts}</span>
        </li>
    }
}
