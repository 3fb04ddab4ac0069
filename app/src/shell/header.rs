//! The bar at the top, with what applies to the whole scenario.

use leptos::ev;
use leptos::prelude::*;

use super::theme_switch::ThemeSwitch;
use crate::browser::{asset_url, enclosing, on_window};
use crate::cluster::PresetMenu;
use crate::diagram::ExportMenu;
use crate::lessons::LessonsButton;
use crate::sharing::{RecentMenu, ShareButton};
use crate::state::Workspace;
use crate::widgets::IconButton;

#[component]
pub fn Header() -> impl IntoView {
    view! {
        <header class="header">
            <h1>
                <img src=asset_url("favicon.svg") alt="" width="24" height="24" />
                "Skewlab"
            </h1>
            <div class="header-tools">
                <LessonsButton />
                <PresetMenu />
                <UndoRedo />
            </div>
            <p class="tagline">"Kubernetes 1.34 · runs in your browser"</p>
            <div class="header-actions">
                <ThemeSwitch />
                <RecentMenu />
                <ExportMenu />
                <ShareButton />
            </div>
        </header>
    }
}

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
    }
}
