//! A text field whose value becomes an edit. A refusal is shown under it, and the text stays.

use skewlab::playground::Edit;

use super::edits::Edits;
use crate::state::Change;
use crate::ui::*;

#[component]
pub fn Field(
    #[prop(into)] label: String,
    /// Without one the field adds something, and is emptied afterwards.
    #[prop(optional)]
    value: Option<Memo<String>>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(into)] edit: Callback<String, Edit>,
    /// Runs with the text once the edit is made.
    #[prop(into, optional)]
    done: Option<Callback<String>>,
) -> View {
    let edits = expect_context::<Edits>();
    let input = NodeRef::<web_sys::HtmlInputElement>::new();
    let refusal = RwSignal::new(None::<String>);
    let reset = move || {
        let text = value.map(|value| value.get()).unwrap_or_default();
        if let Some(input) = input.get() {
            input.set_value(&text);
            refusal.set(None);
        }
    };
    effect(reset);
    let commit = move |event| {
        let text = event_target_value(&event).trim().to_owned();
        if text == value.map(|value| value.get()).unwrap_or_default() {
            return reset();
        }
        let edit = edit.run(text.clone());
        let done = done.clone();
        spawn_local(async move {
            let outcome = edits.attempt(Change::Alone, edit).await;
            match done {
                _ if outcome.is_err() => {}
                Some(done) if !refusal.is_gone() => done.run(text),
                Some(_) => {}
                None if value.is_none() => reset(),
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
                />
            </label>
            {move || refusal.get().map(|reason| view! { <p class="refusal" role="alert">{reason}</p> })}
        </div>
    }
}
