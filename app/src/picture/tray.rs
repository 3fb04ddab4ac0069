//! The pods that have no node, and the workloads that all the pods belong to.

use skewlab::playground::offers::Subject;
use skewlab::playground::{BudgetView, PodList, WorkloadView};

use super::pod::{colour, letter, pods};
use crate::commands::actions_button;
use crate::state::{Spotlight, Viewpoint};
use crate::ui::*;
use crate::widgets::count;

/// Of workloads, and of budgets.
const MOST_LISTED: usize = 40;

#[component]
pub fn Tray() -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    view! {
        <div class="card tray">
            <div class="tray-row">
                {shelf("Queue", "empty", part(frame, |frame| frame.waiting.clone()))}
                {shelf("Pending", "none", part(frame, |frame| frame.pending.clone()))}
            </div>
            <Workloads />
        </div>
    }
}

fn shelf(title: &'static str, when_empty: &'static str, list: Memo<PodList>) -> impl IntoView {
    let is_empty = part(list, |list| list.shown.is_empty() && list.more == 0);
    view! {
        <div class="shelf" role="group" aria-label=title data-taught=Spotlight::teaches(title)>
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
    let drawn = part(view.frame, |frame| {
        frame
            .workloads
            .iter()
            .filter(|workload| !workload.folded)
            .take(MOST_LISTED)
            .cloned()
            .gather()
    });
    let budgets =
        part(view.frame, |frame| frame.budgets.iter().take(MOST_LISTED).cloned().gather());
    let unlisted = part(view.frame, |frame| {
        let drawn = frame.workloads.iter().filter(|workload| !workload.folded).count();
        drawn.saturating_sub(MOST_LISTED) + frame.budgets.len().saturating_sub(MOST_LISTED)
    });
    let folded = part(view.frame, |frame| frame.workloads.iter().filter(|it| it.folded).count());
    let showing_all = part(view.request, |request| request.all_workloads);
    view! {
        <ul class="workloads" aria-label="Workloads" tabindex="0">
            {keyed(drawn, |workload| workload.id.to_string(), workload)}
            {move || each(budgets.get(), budget)}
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

fn workload(workload: Memo<WorkloadView>) -> View {
    let frame = expect_context::<Viewpoint>().frame;
    let id = workload.read_untracked().id;
    let full_name = part(workload, |it| format!("{} {}/{}", it.kind, it.namespace, it.name));
    view! {
        <li class="workload" title=full_name>
            <span class="swatch" data-colour=colour(id)>
                {move || (frame.read().workloads.len() > 1).then(|| letter(id))}
            </span>
            <strong>{part(workload, |workload| workload.name.clone())}</strong>
            <span class="muted">{part(workload, standing)}</span>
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
        budget.rule,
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
