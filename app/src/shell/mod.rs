//! The full page: which panes it has and where.

mod header;
mod stage;
mod theme;
mod waiting;

pub use header::UndoRedo;
pub use theme::Theme;
pub use waiting::once_known;

use crate::advice::Counsel;
use crate::cluster::{self, CarriedCargo, Inspector};
use crate::commands::{self, CommandBar};
use crate::diagram;
use crate::editor::Editors;
use crate::engine::Engine;
use crate::lessons::{self, LessonPanel};
use crate::player::Player;
use crate::sharing::{Address, Share, Start};
use crate::state;
use crate::ui::*;
use crate::why::WhyPanel;
use crate::widgets::{Toast, Toaster};
use header::Header;
use stage::Stage;

pub fn playground() -> View {
    let engine = Engine::start();
    once_known(async move {
        let start = Start::read(engine).await;
        Box::new(move || page(engine, start).into_view()) as _
    })
}

fn page(engine: Engine, start: Start) -> impl IntoView {
    let toaster = Toaster::default();
    provide_context(toaster);
    provide_context(Theme::of_page());
    state::provide(engine, start.scenario.clone());
    diagram::provide();
    Address::provide(start);
    Share::provide();
    cluster::provide();
    commands::provide();
    lessons::provide();
    Counsel::provide();

    effect(move || {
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
                <CarriedCargo />
                <Toast />
            </main>
        </div>
    }
}
