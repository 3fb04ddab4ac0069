//! What was assumed or repaired to make the text run, with the choices that the user can change.

use leptos::prelude::*;
use skewlab::playground::{Assume, AssumedKind, Completion, Edit};

use crate::cluster::Edits;
use crate::state::{Change, RunState, Workspace};
use crate::widgets::count;

const MOST_LISTED: usize = 30;

#[component]
pub fn Assumptions() -> impl IntoView {
    let edits = expect_context::<Edits>();
    // Repairs are listed with their errors.
    let outline = expect_context::<RunState>().outline;
    let completion = Memo::new(move |_| {
        let outline = outline.read();
        let mut completion = outline.completion.clone()?;
        completion.assumptions.retain(|assumption| {
            outline.diagnostics.iter().all(|it| it.repair.as_ref() != Some(assumption))
        });
        Some(completion)
    });
    let known = Memo::new(move |_| completion.read().clone().unwrap_or_default());
    let list = move || {
        let mut all = known.get().assumptions;
        let more = all.len().saturating_sub(MOST_LISTED) as u32;
        all.truncate(MOST_LISTED);
        all.extend((more > 0).then(|| count(more, "more assumption")));
        all.into_iter().map(|assumption| view! { <li>{assumption}</li> }).collect_view()
    };
    view! {
        <section class="assumptions" aria-label="Assumptions" hidden=move || completion.read().is_none()>
            <p class="message">{move || wording(&known.read()).0}</p>
            <div class="choices">
                <Choices completion=known />
                <button
                    class="button primary"
                    hidden=move || wording(&known.read()).1.is_empty()
                    on:click=move |_| edits.apply(Edit::Complete)
                >
                    {move || wording(&known.read()).1}
                </button>
            </div>
            <ul>{list}</ul>
        </section>
    }
}

/// The heading, and the label of the button that writes out the manifests.
fn wording(completion: &Completion) -> (&'static str, &'static str) {
    const WRITE: &str = "Write the full manifest";
    match completion {
        Completion { fragment_replicas: Some(_), lone_pod: false, .. } => {
            ("This is part of a manifest. The rest is assumed.", WRITE)
        }
        Completion { repaired: true, has_prose: true, .. } => (
            "Kubernetes would refuse this. It runs here as repaired.",
            "Repair it and keep only the YAML",
        ),
        Completion { repaired: true, .. } => {
            ("Kubernetes would refuse this. It runs here as repaired.", "Apply the repairs")
        }
        Completion { has_prose: true, .. } => {
            ("YAML was found among other text.", "Keep only the YAML")
        }
        Completion { lone_pod: true, assumptions, .. } if assumptions.is_empty() => {
            ("One Pod cannot spread. Give it replicas to see what its constraints do.", "")
        }
        _ => ("Some of this is assumed.", WRITE),
    }
}

#[component]
fn Choices(completion: Memo<Completion>) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let assume = Memo::new(move |_| workspace.scenario.read().assume);
    let set = move |assume: Assume| workspace.change(Change::Alone, |it| it.assume = assume);
    let stateful = move || assume.get().kind == AssumedKind::StatefulSet;
    let set_kind = move |_| {
        let kind = if stateful() { AssumedKind::Deployment } else { AssumedKind::StatefulSet };
        set(Assume { kind, ..assume.get() });
    };
    let replicas = move || {
        assume.get().replicas.or(completion.read().fragment_replicas).unwrap_or(1).to_string()
    };
    // An emptied field gives the choice back to the text.
    let set_replicas = move |event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        if field.report_validity() {
            let replicas = (!field.value().is_empty()).then(|| field.value_as_number() as u32);
            set(Assume { replicas, ..assume.get() });
        }
    };
    let is_fragment = move || completion.read().fragment_replicas.is_some();
    let is_lone = move || completion.read().lone_pod;
    view! {
        <label hidden=move || !(is_fragment() || is_lone() && assume.get().replicas.is_some())>
            <span>"Kind"</span>
            <select prop:selectedIndex=move || i32::from(stateful()) on:change=set_kind>
                <option>"Deployment"</option>
                <option>"StatefulSet"</option>
            </select>
        </label>
        <label hidden=move || !is_fragment() && !is_lone()>
            <span>"Replicas"</span>
            <input type="number" min="0" prop:value=replicas on:change=set_replicas />
        </label>
    }
}
