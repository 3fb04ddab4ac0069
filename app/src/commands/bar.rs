//! The dock's buttons and prompt, and the sheet that opens above them.

use leptos::ev;
use skewlab::playground::offers::Subject;

use super::menu::{ActionMenu, Opener};
use super::prompt::Prompt;
use super::settings::Settings;
use super::{Commands, Sheet, console, list};
use crate::browser::{enclosing, find_in_page, focus_first};
use crate::ui::*;
use crate::widgets::{Icon, IconButton};

const VERBS: [(&str, Subject); 4] = [
    ("Scale", Subject::Scaling),
    ("Roll out", Subject::Rollouts),
    ("Drain", Subject::Drains),
    ("Fail", Subject::Outages),
];

#[component]
pub fn CommandBar() -> impl IntoView {
    let commands = expect_context::<Commands>();
    let opener = expect_context::<Opener>();
    let unfolded = commands.bar_unfolded;
    let verbs = each(VERBS, |(label, subject)| {
        view! {
            <button class="button" aria-haspopup="menu" on:click=opener.on_click(subject)>
                {label}
            </button>
        }
    });
    let given = part(commands.workspace.scenario, |scenario| scenario.commands.len());
    let lists = part(commands.sheet, |sheet| sheet.as_ref().map(|it| *it == Sheet::List));
    let is_listing = move || lists.get() == Some(true);
    let close = move || {
        commands.sheet.set(None);
        focus_first(&find_in_page(".list-button"));
    };
    on_window(ev::keydown, move |event| {
        if event.key() == "Escape" && !event.default_prevented() && lists.get_untracked().is_some()
        {
            if enclosing(&event, ".sheet").is_some() { close() } else { commands.sheet.set(None) }
        }
    });
    let sheet = move || {
        let content = if lists.get()? { list::list(commands) } else { console::console(commands) };
        Some(view! {
            <div class="sheet card">
                {content} <IconButton icon="cross" label="Close" action=close />
            </div>
        })
    };
    view! {
        <button
            class="button icon-button bar-toggle"
            aria-label="Give commands"
            aria-expanded=move || unfolded.get().to_string()
            on:click=move |_| unfolded.update(|it| *it ^= true)
        >
            <Icon name="prompt" />
        </button>
        <div class="command-bar" role="group" aria-label="Commands">
            <div class="verbs">{verbs}</div>
            <Prompt />
            <button
                class="button list-button"
                title="Command list"
                aria-label=move || format!("Command list: {}", given.get())
                aria-expanded=move || is_listing().to_string()
                on:click=move |_| commands.sheet.set((!is_listing()).then_some(Sheet::List))
            >
                <Icon name="list" />
                {move || given.get().to_string()}
            </button>
            <IconButton
                icon="sliders"
                label="Seed and timing"
                action=move || commands.settings_open.set(true)
            />
        </div>
        {sheet}
        <ActionMenu />
        <Settings />
    }
}
