//! The workloads and budgets of a run, and the menu that chooses whose counts are shown.

use leptos::prelude::*;
use skewlab::playground::offers::OfferSubject;
use skewlab::playground::{BudgetView, WorkloadView};

use super::pod::{colour, letter};
use crate::commands::actions_button;
use crate::state::{Viewpoint, Workspace};
use crate::widgets::{KeyedList, Menu, MenuItem, count};

/// Of workloads, and of budgets.
const MOST_LISTED: usize = 40;

/// One workload that is only placed needs no key and no running total.
pub fn is_listed_in_picture(view: Viewpoint, workspace: Workspace) -> bool {
    view.frame.read().workloads.len() > 1 || !workspace.scenario.read().commands.is_empty()
}

/// Counts, charts, tables, exports and comparisons all follow it.
#[component]
pub fn WorkloadMenu() -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let label = Memo::new(move |_| {
        format!("Workload: {}", view.frame.read().counted_workload().unwrap_or("none"))
    });
    let choice = move |label: String, detail: String, id: Option<u32>| {
        let checked = view.request.read_untracked().workload == id;
        let action = move || view.request.update(|it| (it.workload, it.pod) = (id, None));
        view! { <MenuItem label detail checked action /> }
    };
    let choices = move || {
        let workloads = view.frame.get_untracked().workloads.into_iter();
        let each = |it: WorkloadView| {
            choice(it.name, format!("{} in {}", it.kind, it.namespace), Some(it.id))
        };
        workloads.map(each).collect_view()
    };
    view! {
        <Show when=move || { view.frame.read().workloads.len() > 1 }>
            <Menu label class="to-left quiet workload-menu">
                {choice("Follow the step".into(), "The workload that each step is about".into(), None)}
                <hr />
                {choices()}
            </Menu>
        </Show>
    }
}

#[component]
pub fn WorkloadList() -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let drawn = Memo::new(move |_| {
        let frame = view.frame.read();
        let mut all: Vec<_> = frame.workloads.iter().filter(|workload| !workload.folded).collect();
        if all.len() > MOST_LISTED {
            all.sort_by_key(|workload| workload.pending == 0);
        }
        all.into_iter().take(MOST_LISTED).cloned().collect::<Vec<_>>()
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
        <ul class="workloads" aria-label="Workloads">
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
            {actions_button(OfferSubject::Workload(id), &workload.read_untracked().name)}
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
