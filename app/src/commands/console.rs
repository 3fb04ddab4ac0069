//! The answer to a line that only reads, or that was refused.

use skewlab::playground::PromptReply;

use super::{Commands, Sheet};
use crate::browser::{find_in_page, focus_first};
use crate::engine::follow;
use crate::ui::*;
use crate::widgets::Icon;

pub fn console(commands: Commands) -> View {
    let shown = part(commands.sheet, |sheet| match sheet {
        Some(Sheet::Reply(line, reply)) => Some((line.clone(), reply.clone())),
        _ => None,
    });
    let query = part(shown, |shown| match shown {
        Some((line, PromptReply::Output { .. })) => Some(line.clone()),
        _ => None,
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

fn answer(commands: Commands, reply: PromptReply) -> Vec<View> {
    let notice = |kind: &'static str, text: String| {
        view! {
            <p class=format!("notice {kind}")>
                <Icon name=kind />
                <span>{text}</span>
            </p>
        }
    };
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
        PromptReply::Output { text, note } => {
            let mut parts = each([text], |text| view! { <pre tabindex="0">{text}</pre> });
            parts.extend(note.map(|note| notice("note", note)));
            parts
        }
        PromptReply::Problem { message, suggestions } => {
            let mut parts = vec![notice("warning", message)];
            parts.extend(suggestions.into_iter().map(suggestion));
            parts
        }
        PromptReply::Append(_) => Vec::new(),
    }
}
