//! The bar at the top, with what applies to the whole scenario.

use leptos::ev;
use leptos::prelude::*;

use super::layout::Layout;
use super::theme_switch::{ThemeItem, restore_theme};
use crate::browser::{asset_url, enclosing, on_window};
use crate::diagram::ExportItems;
use crate::editor::DebugDialog;
use crate::lessons::{LessonButtons, LessonState, LessonsButton};
use crate::sharing::{AutosaveWarning, RecentItems, ShareButton, ShareDialog};
use crate::state::Workspace;
use crate::widgets::{IconButton, Menu, MenuItem};

const TAGLINE: &str = "See where Kubernetes puts your pods, and why.";

#[component]
pub fn Header() -> impl IntoView {
    restore_theme(expect_context());
    let (layout, lesson) = (expect_context::<Layout>(), expect_context::<LessonState>());
    let debugging = RwSignal::new(false);
    let tagline = move || match &*lesson.current.read() {
        Some(current) => format!("Lesson · {}", current.lesson.view.title),
        None => TAGLINE.into(),
    };
    view! {
        <header class="header">
            <h1>
                <img src=asset_url("favicon.svg") alt="" width="22" height="22" />
                "Skewlab"
            </h1>
            <p class="tagline clipped">{tagline}</p>
            <div class="header-actions">
                <AutosaveWarning />
                <div class="header-group" hidden=move || !layout.has_tools()>
                    <UndoRedo />
                </div>
                <LessonsButton />
                <Show when=move || layout.is_teaching()>
                    <LessonButtons />
                </Show>
                <button class="button wide-only" hidden=move || layout.is_teaching() on:click=move |_| debugging.set(true)>
                    "Debug my cluster"
                </button>
                <Menu label="More" icon="more" class="to-left more-menu">
                    <MenuItem label="Debug my cluster" icon="prompt" action=move || debugging.set(true) />
                    <ThemeItem />
                    <ExportItems />
                    <RecentItems />
                </Menu>
                <div class="header-group" hidden=move || layout.is_teaching()>
                    <ShareButton />
                </div>
            </div>
            <ShareDialog />
            <DebugDialog open=debugging />
        </header>
    }
}

/// The buttons appear with the first change.
#[component]
pub fn UndoRedo() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    on_window(ev::keydown, move |event| {
        // A one-line field keeps the browser's own undo for text not yet applied.
        if !(event.ctrl_key() || event.meta_key())
            || event.alt_key()
            || enclosing(&event, "input[type=text], input[type=number], dialog").is_some()
        {
            return;
        }
        match event.key().as_str() {
            "z" | "Z" if !event.shift_key() => workspace.undo(),
            "z" | "Z" | "y" => workspace.redo(),
            _ => return,
        }
        event.prevent_default();
    });
    view! {
        <Show when=move || workspace.can_undo() || workspace.can_redo()>
        <IconButton
            icon="undo"
            label="Undo"
            action=move || workspace.undo()
            off=Signal::derive(move || !workspace.can_undo())
        />
        <IconButton
            icon="redo"
            label="Redo"
            action=move || workspace.redo()
            off=Signal::derive(move || !workspace.can_redo())
        />
        </Show>
    }
}
