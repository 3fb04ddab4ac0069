//! The full page: which panes it has and where.

mod header;
mod stage;
mod theme;

use leptos::prelude::*;
use skewlab::playground::Scenario;

pub use theme::Theme;

use crate::cluster::{self, CarriedCargo, Inspector};
use crate::commands::{self, CommandBar};
use crate::diagram;
use crate::editor::Editors;
use crate::engine::Engine;
use crate::player::Player;
use crate::state::{self, Viewpoint};
use crate::why::WhyPanel;
use crate::widgets::{Toast, Toaster};
use header::Header;
use stage::Stage;

const EXAMPLE: &str = include_str!("../../../static/example.yaml");

#[component]
pub fn Playground() -> impl IntoView {
    let toaster = Toaster::default();
    provide_context(toaster);
    provide_context(Theme::of_page());
    state::provide(Scenario::new(EXAMPLE));
    diagram::provide();
    cluster::provide();
    commands::provide();

    expect_context::<Viewpoint>().playing.set(true);
    let engine = expect_context::<Engine>();
    Effect::new(move || {
        if engine.deaths.get() > 0 {
            toaster.warn("The engine stopped and was restarted. Your work is kept.");
        }
    });

    view! {
        <div class="playground">
            <Header />
            <main class="panes">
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
