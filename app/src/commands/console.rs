//! The answer to a line that only reads, or that was refused.

use leptos::prelude::*;
use skewlab::playground::{PromptReply, Severity};

use super::{Commands, DockPanel};
use crate::browser::{find_in_page, focus_first};
use crate::engine::follow;
use crate::widgets::notice;

pub fn console(commands: Commands) -> impl IntoView {
    let shown = Memo::new(move |_| {
        commands.panel.with(|panel| match panel {
            Some(DockPanel::Reply(line, reply)) => Some((line.clone(), reply.clone())),
            _ => None,
        })
    });
    let query = Memo::new(move |_| {
        shown.with(|shown| match shown {
            Some((line, PromptReply::Output { .. })) => Some(line.clone()),
            _ => None,
        })
    });
    // Output follows the player, as under `watch`.
    let current = RwSignal::new(None);
    follow(
        move || (query.get(), commands.view.frame.read().step),
        move |(line, step), superseded| async move {
            let Some(line) = line else { return };
            let reply = commands.ask(line.clone()).await;
            if !superseded.get() {
                current.set(Some((line, step, reply)));
            }
        },
    );
    let draw = move || {
        let (line, first) = shown.get()?;
        let (step, reply) = match current.get() {
            Some((asked, step, reply)) if query.read().as_ref() == Some(&asked) => {
                (Some(step), reply)
            }
            _ => (None, first),
        };
        Some(view! {
            <p class="sheet-head">
                <code class="clipped">{format!("$ {line}")}</code>
                <span class="muted">{step.map(|step| format!("at step {step}"))}</span>
            </p>
            {answer(commands, reply)}
        })
    };
    let live = move || if commands.view.playing.get() { "off" } else { "polite" };
    view! { <section class="console" aria-label="Output" aria-live=live>{draw}</section> }
}

fn answer(commands: Commands, reply: PromptReply) -> AnyView {
    let suggestion = |line: String| {
        let shown = line.clone();
        let give = move |_| {
            commands.draft.set(line.clone());
            commands.give(line.clone());
            focus_first(&find_in_page(".prompt textarea"));
        };
        view! { <button class="menu-item" on:click=give><code>{shown}</code></button> }
    };
    match reply {
        PromptReply::Output { text, note } => view! {
            <pre tabindex="0">{text}</pre>
            {note.map(|note| notice(Severity::Note, note))}
        }
        .into_any(),
        PromptReply::Refused { message, suggestions } => view! {
            {notice(Severity::Warning, message)}
            {suggestions.into_iter().map(suggestion).collect_view()}
        }
        .into_any(),
        PromptReply::Append(_) => ().into_any(),
    }
}
