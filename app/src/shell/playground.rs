//! The full page: which panes it has and where.

use leptos::prelude::*;

use super::Loading;
use super::header::Header;
use super::layout::Layout;
use super::stage::Stage;
use crate::advice::AdviceState;
use crate::cluster::{self, DragPreview, Inspector, Selection};
use crate::commands::{self, CommandBar};
use crate::editor::{self, Editors};
use crate::engine::Engine;
use crate::lessons::{self, LessonPanel};
use crate::player::Player;
use crate::sharing::{InitialContent, Navigation, ShareState};
use crate::state::{self, DisplayOptions, Theme};
use crate::why::WorkingPanel;
use crate::widgets::{PaneSide, ResizablePane, Toast, Toaster};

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
    state::provide(engine, start.document.clone());
    Navigation::provide(start);
    ShareState::provide();
    cluster::provide();
    commands::provide();
    lessons::provide();
    editor::provide();
    AdviceState::provide();
    let layout = Layout::new();
    provide_context(layout);

    Effect::new(move || {
        if engine.deaths.get() > 0 {
            toaster.warn("The engine stopped and was restarted. Your work is kept.");
        }
    });

    let (working, selection) =
        (expect_context::<DisplayOptions>().working, expect_context::<Selection>());
    let has_side = Signal::derive(move || working.get() || !selection.items.read().is_empty());
    let fold_side = move || {
        working.set(false);
        selection.clear();
    };
    // The player comes first, so that it is a few tabs from the top.
    view! {
        <div class="playground" data-teaching=move || layout.is_teaching() data-tools=move || layout.has_tools()>
            <Header />
            <main class="panes">
                <div class="dock">
                    <Player>
                        <CommandBar />
                    </Player>
                </div>
                <LessonPanel />
                <ResizablePane
                    name="the editor"
                    class="input-pane"
                    side=PaneSide::Left
                    is_open=layout.editor_open
                    fold=move || layout.editor_open.set(false)
                >
                    <Editors />
                </ResizablePane>
                <Stage />
                <ResizablePane name="the side panel" class="side-pane" side=PaneSide::Right is_open=has_side fold=fold_side>
                    <div class="side">
                        <Inspector />
                        <WorkingPanel />
                    </div>
                </ResizablePane>
                <DragPreview />
                <Toast />
            </main>
        </div>
    }
}
