//! The list of errors, warnings and notes.

use skewlab::playground::{Diagnostic, Location, Severity, Source};

use crate::state::{Run, Spotlight};
use crate::ui::*;
use crate::widgets::{Icon, IconButton, Toaster, breakable, count};

const MOST_LISTED: usize = 100;

#[component]
pub fn Diagnostics() -> impl IntoView {
    let all = part(expect_context::<Run>().outline, |outline| {
        let mut all = outline.diagnostics.clone();
        // The list of assumptions has these.
        let assumptions = outline.completion.as_ref().map_or(&[][..], |it| &it.assumptions);
        all.retain(|it| it.severity != Severity::Note || !assumptions.contains(&it.message));
        all
    });
    let listed = move || each(all.read().iter().take(MOST_LISTED).cloned(), entry);
    let more = move || {
        let more = all.read().len().checked_sub(MOST_LISTED).filter(|&more| more > 0)?;
        Some(view! { <li class="more">{count(more as u32, "more problem")}</li> })
    };
    let errors = part(all, |all| all.iter().filter(|it| it.severity == Severity::Error).count());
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

/// It is also a class and an icon.
pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

fn entry(diagnostic: Diagnostic) -> impl IntoView {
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
        <li class=format!("notice {severity}") data-code=diagnostic.code>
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

pub fn line_link(location: Location) -> View {
    let destination = expect_context::<Spotlight>().destination;
    let label = match location.source {
        Source::Manifests => format!("Line {}", location.line),
        Source::Nodes => format!("Nodes, line {}", location.line),
        Source::Command(index) => {
            return view! { <span class="tag">{format!("command {}", index + 1)}</span> };
        }
    };
    view! {
        <button class="link" on:click=move |_| destination.set(Some(location))>
            {label}
        </button>
    }
}

pub fn command(line: String) -> impl IntoView {
    let toaster = expect_context::<Toaster>();
    let shown = breakable(&line, &[',']);
    view! {
        <div class="command">
            <code>{shown}</code>
            <IconButton
                icon="copy"
                label="Copy the command"
                action=move || toaster.copy("the command", line.clone())
            />
        </div>
    }
}
