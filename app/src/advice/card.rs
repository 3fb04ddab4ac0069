//! One diagnosis or lint, with its fixes.

use leptos::prelude::*;
use skewlab::playground::Diagnostic;
use skewlab::playground::advice::{Advice, Fix};

use super::{AdviceState, line_link};
use crate::state::{StageState, Viewpoint};
use crate::widgets::{Icon, command, diff, list_with_more, prose, severity_name};

const MOST_NODES: usize = 8;
const MOST_LINES: usize = 3;

/// Away from its tab, the picture already shows what it speaks of.
pub fn card(advice_state: AdviceState, advice: Advice, is_in_tab: bool) -> impl IntoView {
    let links = advice.lines().take(MOST_LINES).map(line_link).collect_view();
    let Advice { diagnostic, reason, nodes, step, commands, seed, fixes, .. } = advice;
    let Diagnostic { severity, code, message, hint, .. } = diagnostic;
    let (kind, title) = (severity_name(severity), as_heading(message));
    let (named, others) = nodes.split_at(nodes.len().min(MOST_NODES));
    let nodes = (!named.is_empty()).then(|| list_with_more(named, others.len() as u32));
    let (view, stage) = (expect_context::<Viewpoint>(), expect_context::<StageState>());
    let can_show = is_in_tab && (step.is_some() || !commands.is_empty());
    let show = move |_| {
        stage.show_cluster();
        match step.filter(|_| commands.is_empty()) {
            Some(step) => view.seek(step),
            None => advice_state.playback.append_with_seed(&commands, seed),
        }
    };
    let fixes = fixes
        .into_iter()
        .enumerate()
        .map(|(place, it)| fix(advice_state, it, place == 0, is_in_tab))
        .collect_view();
    view! {
        <div class=format!("card advice {kind}") data-code=code.to_string()>
            <h3>
                <span role="img" aria-label=kind>
                    <Icon name=kind />
                </span>
                {title}
            </h3>
            <p>{prose(&reason)}</p>
            {hint.map(|hint| view! { <p class="muted">{hint}</p> })}
            <p class="advice-places">
                <span class="tag">{code.to_string()}</span>
                {links}
                <button class="link" hidden=!can_show on:click=show>
                    "Show me"
                </button>
                <span class="muted">{nodes}</span>
            </p>
            {fixes}
        </div>
    }
}

/// Gives a title its capital, unless it starts with a name, such as `db` or `maxSkew`.
fn as_heading(mut title: String) -> String {
    let frame = expect_context::<Viewpoint>().frame;
    let first = title.split(' ').next().unwrap_or_default();
    let is_name = !first.bytes().all(|letter| letter.is_ascii_lowercase())
        || frame.read_untracked().workloads.iter().any(|workload| workload.name == first);
    if let Some(initial) = title.get_mut(..1).filter(|_| !is_name) {
        initial.make_ascii_uppercase();
    }
    title
}

fn fix(advice_state: AdviceState, fix: Fix, is_first: bool, is_in_tab: bool) -> impl IntoView {
    let Fix { id, title, gains, costs, diff: lines, commands, .. } = fix;
    let effects = |icon: &'static str, label: &'static str, texts: Vec<String>| {
        texts
            .into_iter()
            .map(|text| {
                view! {
                    <li data-effect=label>
                        <span role="img" aria-label=label>
                            <Icon name=icon />
                        </span>
                        {text}
                    </li>
                }
            })
            .collect_view()
    };
    let has_lines = !lines.is_empty();
    let (label, applied) = (format!("Apply: {title}"), title.clone());
    view! {
        <div class="fix">
            <strong>{title}</strong>
            <button
                class="button"
                class:primary=is_first
                aria-label=label
                aria-disabled=move || advice_state.is_outdated().then_some("true")
                on:click=move |_| advice_state.apply(id, applied.clone())
            >
                "Apply"
            </button>
            <ul>{effects("plus", "Gain", gains)} {effects("minus", "Cost", costs)}</ul>
            <details open=is_first && is_in_tab>
                <summary>{if has_lines { "Changed lines" } else { "Command" }}</summary>
                {commands.into_iter().map(command).collect_view()}
                {has_lines.then(|| diff(lines))}
            </details>
        </div>
    }
}
