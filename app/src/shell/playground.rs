//! The full page: which panes it has and where.

use leptos::prelude::*;

use super::Loading;
use super::header::Header;
use super::stage::Stage;
use crate::advice::AdviceState;
use crate::cluster::{self, DragPreview, Inspector};
use crate::commands::{self, CommandBar};
use crate::editor::Editors;
use crate::engine::Engine;
use crate::lessons::{self, LessonPanel};
use crate::player::Player;
use crate::sharing::{InitialContent, Navigation, ShareState};
use crate::state::{self, Theme};
use crate::why::WhyPanel;
use crate::widgets::{Toast, Toaster};

/// The page waits until the worker has read what it is to show.
#[component]
pub fn Playground() -> impl IntoView {
    let engine = Engine::start();
    let start = LocalResource::new(move || InitialContent::read(engine));
    move || match start.get() {
        Some(start) => view! { <Panes engine start /> }.into_any(),
        None => view! { <Loading /> }.into_any(),
    }
}

#[component]
fn Panes(engine: Engine, start: InitialContent) -> impl IntoView {
    let toaster = Toaster::default();
    provide_context(toaster);
    provide_context(Theme::of_page());
    state::provide(engine, start.scenario.clone());
    Navigation::provide(start);
    ShareState::provide();
    cluster::provide();
    commands::provide();
    lessons::provide();
    AdviceState::provide();

    Effect::new(move || {
        if engine.deaths.get() > 0 {
            toaster.warn("The engine stopped and was restarted. Your work is kept.");
        }
    });

    view! {
        <div class="playground">
            <Header />
            <main class="panes">
                <LessonPanel />
                <Editors />
                <Stage />
                <div class="side">
                    <Inspector />
                    <WhyPanel />
                </div>
                <div class="dock">
                    <Player>
                        <CommandBar />
                    </Player>
                </div>
                <DragPreview />
                <Toast />
            </main>
        </div>
    }
}
