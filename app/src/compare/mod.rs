//! A pinned scenario beside the current one: figures, pictures and what differs.

mod side;

use leptos::prelude::*;
use skewlab::playground::Scenario;
use skewlab::playground::sharing::Document;

use crate::engine::{Engine, follow};
use crate::state::{Change, RunState, Workspace};
use crate::widgets::{Icon, diff, table};
use side::{Side, TEXTS};
use skewlab::playground::resilience::DiffTexts;

#[component]
pub fn CompareTab(shown: Signal<bool>) -> impl IntoView {
    let (pinned, workspace) = (expect_context::<Workspace>().pinned, expect_context::<Workspace>());
    let is_pinned = move || pinned.read().is_some();
    let restore = move |_| {
        if let Some(scenario) = pinned.get_untracked() {
            workspace.replace(Change::Alone, scenario);
        }
    };
    view! {
        <div class="report compare" tabindex="0">
            <div class="report-bar">
                <button
                    class="button"
                    class:primary=move || !is_pinned()
                    on:click=move |_| pinned.set(Some(workspace.scenario.get_untracked()))
                >
                    <Icon name="pin" />
                    "Pin this scenario"
                </button>
                <span class="muted" hidden=is_pinned>
                    "Then change anything, and see both side by side."
                </span>
                <button class="button" hidden=move || !is_pinned() on:click=restore>
                    "Go back to the pinned one"
                </button>
                <button class="button" hidden=move || !is_pinned() on:click=move |_| pinned.set(None)>
                    "Unpin"
                </button>
            </div>
            <Comparison shown />
        </div>
    }
}

/// Nothing, unless a scenario is pinned.
#[component]
pub fn Comparison(shown: Signal<bool>) -> impl IntoView {
    let pinned = expect_context::<Workspace>().pinned;
    move || pinned.get().map(|scenario| view! { <SideBySide scenario shown /> })
}

/// The pinned scenario runs in a worker of its own, which ends with this view.
#[component]
fn SideBySide(scenario: Scenario, shown: Signal<bool>) -> impl IntoView {
    let engine = Engine::start();
    let workspace = Workspace::new(Document::new(scenario), engine);
    let old = Side::new(workspace, RunState::follow(workspace, engine), engine, shown);
    let new = Side::new(expect_context(), expect_context(), expect_context(), shown);
    view! {
        <div class="pair">{old.picture("Pinned", shown)} {new.picture("Current", shown)}</div>
        <div class="pair">
            <div class="card finding">
                <h2>"At the end of each run"</h2>
                {move || figures(old, new)}
            </div>
            <div class="card finding">
                <h2>"What differs"</h2>
                {differences(old, new, shown)}
            </div>
        </div>
    }
}

fn figures(old: Side, new: Side) -> impl IntoView {
    let mut labels = Vec::new();
    for (label, _) in old.figures.get().into_iter().chain(new.figures.get()) {
        if !labels.contains(&label) {
            labels.push(label);
        }
    }
    let rows = labels
        .into_iter()
        .map(|label| {
            let (was, is) = (old.figure(&label), new.figure(&label));
            let is_changed = was != is;
            view! {
                <tr data-chosen=is_changed>
                    <th scope="row">{label}</th>
                    <td>{was}</td>
                    <td>{is}</td>
                </tr>
            }
        })
        .collect_view();
    table("Figures".into(), ["Figure", "Pinned", "Current"].map(String::from).into(), rows)
}

fn differences(old: Side, new: Side, shown: Signal<bool>) -> impl IntoView {
    let changes = RwSignal::new(Vec::new());
    follow(
        move || {
            (shown.get() && !old.run.busy.get() && new.run.is_current())
                .then(|| (old.texts(), new.texts()))
        },
        move |texts, _| async move {
            let Some((was, is)) = texts else { return };
            let mut found = Vec::new();
            for (title, (was, is)) in TEXTS.into_iter().zip(was.into_iter().zip(is)) {
                if was != is
                    && let Ok(lines) = new.engine.ask(DiffTexts { old: was, new: is }).await
                {
                    found.push((title, lines));
                }
            }
            changes.set(found);
        },
    );
    let diffs = move || {
        changes
            .get()
            .into_iter()
            .map(|(title, lines)| view! { <h3>{title}</h3> {diff(lines)} })
            .collect_view()
    };
    view! {
        <p class="muted" hidden=move || !changes.read().is_empty()>
            "Nothing yet. Edit the manifests, change the cluster or give a command."
        </p>
        {diffs}
    }
}
