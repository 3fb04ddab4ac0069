//! The list of errors, warnings and notes.

use leptos::prelude::*;
use skewlab::playground::{Code, Diagnostic, Location, Severity};

use super::text_input::TextInput;
use crate::advice::line_link;
use crate::state::RunState;
use crate::widgets::{Icon, command, count, severity_name};

const MOST_LISTED: usize = 100;

#[component]
pub fn Diagnostics() -> impl IntoView {
    let outline = expect_context::<RunState>().outline;
    let input = expect_context::<TextInput>();
    let all = Memo::new(move |_| {
        let outline = outline.read();
        let mut all = outline.diagnostics.clone();
        // The list of assumptions has these.
        let assumptions = outline.completion.as_ref().map_or(&[][..], |it| &it.assumptions);
        all.retain(|it| it.severity != Severity::Note || !assumptions.contains(&it.message));
        // So has the offer to undo the fit, while it lasts.
        all.retain(|it| it.code != Code::Fitted || input.fitted().is_none());
        all
    });
    let listed = move || all.read().iter().take(MOST_LISTED).cloned().map(entry).collect_view();
    let more = move || {
        let more = all.read().len().checked_sub(MOST_LISTED).filter(|&more| more > 0)?;
        Some(view! { <li class="more">{count(more as u32, "more problem")}</li> })
    };
    let errors =
        Memo::new(move |_| all.read().iter().filter(|it| it.severity == Severity::Error).count());
    view! {
        <p class="visually-hidden" role="status">
            {move || (errors.get() > 0).then(|| count(errors.get() as u32, "error"))}
        </p>
        <ul class="diagnostics" aria-label="Problems" tabindex="0" hidden=move || all.read().is_empty()>
            {listed}
            {more}
        </ul>
    }
}

fn entry(diagnostic: Diagnostic<Location>) -> impl IntoView {
    let severity = severity_name(diagnostic.severity);
    let repair = diagnostic.repair.map(|repair| {
        view! {
            <p>
                <span class="tag">"simulated as"</span>
                {repair}
            </p>
        }
    });
    view! {
        <li class=format!("notice {severity}") data-code=diagnostic.code.to_string()>
            <span role="img" aria-label=severity>
                <Icon name=severity />
            </span>
            <div>
                <p class="message">
                    {diagnostic.location.map(line_link)} {diagnostic.message}
                </p>
                {diagnostic.hint.map(|hint| view! { <p>{hint}</p> })}
                {repair}
                {diagnostic.command.map(command)}
            </div>
        </li>
    }
}
