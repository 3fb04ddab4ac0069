//! The scenario's commands, to edit, reorder and cut.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use skewlab::playground::CommandOutcome;

use super::Commands;
use super::prompt::{is_continued, rows};
use crate::browser::{find_in_page, focus_first};
use crate::player::{clock_time, outcome_look};
use crate::state::Change;
use crate::widgets::{Icon, IconButton};

pub fn list(commands: Commands) -> impl IntoView {
    let length = Memo::new(move |_| commands.workspace.scenario.read().commands.len());
    view! {
        <section class="command-list" aria-label="Command list">
            <p class="sheet-head">
                <strong>"Commands"</strong>
                <span class="muted">"Each runs until the cluster is quiet."</span>
            </p>
            <p class="muted" hidden=move || length.get() != 0>
                "None yet. Use the buttons below, the menus in the picture, or the prompt."
            </p>
            <ol>
                <For each=move || 0..length.get() key=|index| *index children=row />
            </ol>
        </section>
    }
}

fn row(index: usize) -> impl IntoView {
    let commands = expect_context::<Commands>();
    let Commands { workspace, view, run, .. } = commands;
    let number = index + 1;
    let text = Memo::new(move |_| {
        workspace.scenario.read().commands.get(index).cloned().unwrap_or_default()
    });
    let mark =
        Memo::new(move |_| run.outline.read().timeline.as_ref()?.commands.get(index).cloned());
    let change = move |alter: &dyn Fn(&mut Vec<String>)| {
        workspace.change(Change::Alone, |scenario| {
            if index < scenario.commands.len() {
                alter(&mut scenario.commands);
            }
        });
    };
    let rewrite = move |text: String| match text.trim() {
        "" => change(&|list| _ = list.remove(index)),
        text => change(&|list| list[index] = text.into()),
    };
    let on_key = move |event: KeyboardEvent| {
        let text = event_target_value(&event);
        if event.key() == "Enter"
            && !event.shift_key()
            && !text.contains('\n')
            && !is_continued(&text)
        {
            event.prevent_default();
            rewrite(text);
        }
    };
    // Rows stay where they are, so the focus has to follow the command.
    let swap = move |other: usize, way: &str| {
        change(&|list| list.swap(index, other));
        focus_first(&find_in_page(&format!("[aria-label='Move command {} {way}']", other + 1)));
    };
    let shorten = move |alter: &dyn Fn(&mut Vec<String>)| {
        change(alter);
        if index >= commands.count() {
            focus_first(&find_in_page(".sheet > .icon-button"));
        }
    };
    let is_last = Memo::new(move |_| number >= workspace.scenario.read().commands.len());
    let outcome = move || {
        let mark = mark.get()?;
        let (tone, icon, word) = outcome_look(&mark.outcome);
        let words = match mark.outcome {
            CommandOutcome::Done => word.to_owned(),
            CommandOutcome::Stuck(why) | CommandOutcome::Failed(why) => format!("{word}: {why}"),
        };
        Some(view! {
            <p class=format!("outcome {tone}")>
                <Icon name=icon />
                <span>
                    {words}
                    <button class="link" on:click=move |_| view.seek(mark.last_step)>
                        {format!("Given at {}, ends at step {}", clock_time(mark.time_ms), mark.last_step)}
                    </button>
                </span>
            </p>
        })
    };
    view! {
        <li>
            <strong>{number.to_string()}</strong>
            <textarea
                aria-label=format!("Command {number}")
                spellcheck="false"
                autocapitalize="off"
                rows=move || rows(&text.read())
                prop:value=move || text.get()
                on:keydown=on_key
                on:change=move |event| rewrite(event_target_value(&event))
            />
            <div class="row-tools">
                <IconButton
                    icon="up"
                    label=format!("Move command {number} up")
                    off={index == 0}
                    action=move || swap(index - 1, "up")
                />
                <IconButton
                    icon="down"
                    label=format!("Move command {number} down")
                    off=is_last
                    action=move || swap(index + 1, "down")
                />
                <IconButton
                    icon="scissors"
                    label=format!("Cut command {number} and all after it")
                    action=move || shorten(&|list| list.truncate(index))
                />
                <IconButton
                    icon="bin"
                    label=format!("Remove command {number}")
                    action=move || shorten(&|list| _ = list.remove(index))
                />
            </div>
            {outcome}
        </li>
    }
}
