//! A text field whose value becomes an edit. A refusal is shown under it, and the text stays.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::Edit;

use super::edits::Edits;
use crate::state::Change;

#[component]
pub fn Field(
    #[prop(into)] label: String,
    /// Without one the field adds something, and is emptied afterwards.
    #[prop(optional)]
    value: Option<Memo<String>>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(into)] edit: Callback<(String,), Edit>,
    /// Runs with the text once the edit is made.
    #[prop(into, optional)]
    done: Option<Callback<(String,)>>,
) -> impl IntoView {
    let edits = expect_context::<Edits>();
    let input = NodeRef::<html::Input>::new();
    let refusal = RwSignal::new(None::<String>);
    let reset = move || {
        let text = value.map(|value| value.get()).unwrap_or_default();
        if let Some(input) = input.get() {
            input.set_value(&text);
            refusal.set(None);
        }
    };
    Effect::new(reset);
    let commit = move |event| {
        let text = event_target_value(&event).trim().to_owned();
        if text == value.map(|value| value.get()).unwrap_or_default() {
            return reset();
        }
        let edit = edit.run((text.clone(),));
        spawn_local(async move {
            let outcome = edits.attempt(Change::Alone, edit).await;
            // The edit may have removed what this field belongs to.
            if refusal.is_disposed() {
                return;
            }
            match done {
                _ if outcome.is_err() => {}
                Some(done) => done.run((text,)),
                None if value.is_none() => untrack(reset),
                None => {}
            }
            refusal.set(outcome.err());
        });
    };
    view! {
        <div class="field">
            <label>
                <span>{label}</span>
                <input
                    type="text"
                    node_ref=input
                    placeholder=placeholder
                    spellcheck="false"
                    autocapitalize="off"
                    aria-invalid=move || refusal.read().is_some().to_string()
                    on:change=commit
                    on:keydown=move |event| _ = (event.key() == "Escape").then(|| untrack(reset))
                />
            </label>
            {move || refusal.get().map(|reason| view! { <p class="refusal" role="alert">{reason}</p> })}
        </div>
    }
}
