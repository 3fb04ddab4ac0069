//! A shell's prompt: Enter runs, Tab completes, and the arrows recall earlier lines.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::Commands;
use super::completion::PromptCompletion;
use crate::browser::{find_in_page, focus_first};

pub fn start_with(commands: Commands, line: String) {
    commands.draft.set(line);
    commands.bar_unfolded.set(true);
    request_animation_frame(|| focus_first(&find_in_page(".prompt textarea")));
}

#[component]
pub fn Prompt() -> impl IntoView {
    let commands = expect_context::<Commands>();
    let draft = commands.draft;
    let completion = PromptCompletion::follow(commands);
    let unsent = StoredValue::new(String::new());
    let recall = move |later: bool| {
        let (history, line) = (commands.history.read_value(), draft.get_untracked());
        let at = history.iter().position(|earlier| *earlier == line);
        // In a text of several lines the arrows move the caret, unless it was just recalled.
        if at.is_none() && (later || line.contains('\n')) {
            return false;
        }
        let at = at.unwrap_or_else(|| {
            unsent.set_value(line);
            history.len()
        });
        let next = if later { at + 1 } else { at.saturating_sub(1) };
        draft.set(history.get(next).cloned().unwrap_or_else(|| unsent.get_value()));
        true
    };
    let on_key = move |event: KeyboardEvent| {
        let (key, line) = (event.key(), draft.get_untracked());
        let is_open = untrack(|| completion.is_open());
        let chosen = completion.chosen.get_untracked().filter(|_| is_open);
        match (key.as_str(), chosen) {
            _ if event.shift_key() || event.is_composing() => return,
            ("Enter" | "Tab", Some(index)) => completion.accept(index),
            ("Tab", None) if is_open && !line.is_empty() => completion.accept(0),
            ("Enter", _) if is_continued(&line) => return,
            ("Enter", _) if line.trim().is_empty() => {}
            ("Enter", _) => {
                completion.typed.set(None);
                unsent.set_value(String::new());
                commands.give(line.trim().into());
            }
            ("Escape", _) if is_open => completion.typed.set(None),
            ("ArrowDown", _) if is_open => completion.move_by(true),
            ("ArrowUp", _) if is_open && (chosen.is_some() || !line.is_empty()) => {
                completion.move_by(false);
            }
            ("ArrowDown", _) if line.is_empty() => completion.typed.set(Some(line)),
            ("ArrowUp" | "ArrowDown", _) if recall(key == "ArrowDown") => {
                completion.typed.set(None)
            }
            _ => return,
        }
        event.prevent_default();
    };
    let on_input = move |event| {
        let line = event_target_value(&event);
        draft.set(line.clone());
        completion.chosen.set(None);
        completion.typed.set(Some(line).filter(|line| !line.is_empty()));
    };
    view! {
        <div class="prompt">
            <span aria-hidden="true">"$"</span>
            <textarea
                aria-label="Command"
                aria-autocomplete="list"
                aria-controls="completions"
                aria-activedescendant=move || {
                    let chosen = completion.chosen.get().filter(|_| completion.is_open());
                    chosen.map(|index| format!("completion-{index}"))
                }
                placeholder="kubectl get pods -o wide"
                spellcheck="false"
                autocapitalize="off"
                enterkeyhint="go"
                wrap="off"
                rows=move || rows(&draft.read())
                prop:value=move || draft.get()
                on:input=on_input
                on:keydown=on_key
                on:blur=move |_| completion.typed.set(None)
            />
            {completion.list()}
        </div>
    }
}

/// A field's height for a command, which may hold whole manifests.
pub fn rows(command: &str) -> String {
    command.split('\n').take(6).count().to_string()
}

/// As in a shell, a backslash or an open here-document asks for another line.
pub fn is_continued(command: &str) -> bool {
    let marker = command.split_once("<<").and_then(|(_, rest)| {
        rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .find(|it| !it.is_empty())
    });
    command.ends_with('\\')
        || marker.is_some_and(|marker| !command.lines().any(|line| line.trim() == marker))
}
