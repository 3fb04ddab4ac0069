//! "What if…": its buttons and prompt, and the panel that opens above them.

use leptos::either::Either;
use leptos::ev;
use leptos::prelude::*;
use skewlab::playground::offers::OfferSubject;

use super::menu::{ActionMenu, ActionMenuState};
use super::prompt::Prompt;
use super::settings::Settings;
use super::{Commands, DockPanel, console, list};
use crate::advice::FurtherQuestions;
use crate::browser::{enclosing, find_in_page, focus_first, on_window};
use crate::widgets::{Icon, IconButton};

const VERBS: [(&str, OfferSubject); 5] = [
    ("Scale", OfferSubject::Scaling),
    ("Roll out", OfferSubject::Rollouts),
    ("Drain", OfferSubject::Drains),
    ("Fail", OfferSubject::Outages),
    ("Upgrade", OfferSubject::Upgrades),
];

#[component]
pub fn CommandBar() -> impl IntoView {
    let commands = expect_context::<Commands>();
    let menu_state = expect_context::<ActionMenuState>();
    let unfolded = commands.bar_unfolded;
    let verbs = VERBS
        .into_iter()
        .map(|(label, subject)| {
            view! {
                <button class="button" aria-haspopup="menu" on:click=menu_state.on_click(subject)>
                    {label}
                </button>
            }
        })
        .collect_view();
    let given = Memo::new(move |_| commands.workspace.scenario.read().commands.len());
    let lists = Memo::new(move |_| commands.panel.read().as_ref().map(|it| *it == DockPanel::List));
    let is_listing = move || lists.get() == Some(true);
    let close = move || {
        commands.panel.set(None);
        focus_first(&find_in_page(".list-button"));
    };
    on_window(ev::keydown, move |event| {
        if event.key() == "Escape" && !event.default_prevented() && lists.get_untracked().is_some()
        {
            if enclosing(&event, ".sheet").is_some() { close() } else { commands.panel.set(None) }
        }
    });
    let panel = move || {
        let content = match lists.get()? {
            true => Either::Left(list::list(commands)),
            false => Either::Right(console::console(commands)),
        };
        Some(view! {
            <div class="sheet card">
                {content} <IconButton icon="cross" label="Close" action=close />
            </div>
        })
    };
    view! {
        <button
            class="button what-if"
            aria-expanded=move || unfolded.get().to_string()
            on:click=move |_| unfolded.update(|it| *it ^= true)
        >
            "What if…"
            <Icon name="down" />
        </button>
        <div class="command-bar" role="group" aria-label="Commands" hidden=move || !unfolded.get()>
            <div class="verbs">{verbs} <FurtherQuestions /></div>
            <Prompt />
            <button
                class="button list-button"
                title="Command list"
                aria-label=move || format!("Command list: {}", given.get())
                aria-expanded=move || is_listing().to_string()
                on:click=move |_| commands.panel.set((!is_listing()).then_some(DockPanel::List))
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
        {panel}
        <ActionMenu />
        <Settings />
    }
}
