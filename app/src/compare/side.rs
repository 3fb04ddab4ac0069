//! One of the two scenarios that are compared.

use leptos::prelude::*;
use skewlab::playground::resilience::GetFigures;
use skewlab::playground::{ClusterSource, Scenario, seconds};

use crate::diagram;
use crate::engine::{Engine, follow};
use crate::state::{RunState, Viewpoint, Workspace};

/// The titles of `Side::texts`.
pub const TEXTS: [&str; 4] = ["Manifests", "Nodes", "Commands", "Settings"];

#[derive(Clone, Copy)]
pub struct Side {
    pub workspace: Workspace,
    pub run: RunState,
    pub engine: Engine,
    /// Labels and values.
    pub figures: RwSignal<Vec<(String, String)>>,
}

impl Side {
    pub fn new(workspace: Workspace, run: RunState, engine: Engine, shown: Signal<bool>) -> Self {
        let figures = RwSignal::<Vec<_>>::default();
        follow(
            move || shown.get() && run.is_current(),
            move |is_wanted, _| async move {
                if is_wanted && let Ok(all) = engine.ask(GetFigures).await {
                    figures.set(all);
                }
            },
        );
        Self { workspace, run, engine, figures }
    }

    pub fn figure(self, label: &str) -> String {
        let figures = self.figures.read();
        let found = figures.iter().find(|(own, _)| own == label).filter(|_| !self.run.is_stale());
        found.map_or("–", |(_, value)| value).into()
    }

    /// The scenario in words. A text that is too large to compare is told by its length.
    pub fn texts(self) -> [String; 4] {
        let scenario = self.workspace.scenario.read();
        let text = |text: &skewlab::playground::SharedText| match text.is_large() {
            true => format!("A text of {} bytes", text.len()),
            false => text.as_str().to_owned(),
        };
        let nodes = match &scenario.cluster {
            ClusterSource::Nodes(nodes) => text(nodes),
            _ => text(&self.run.outline.read().nodes_yaml.as_str().into()),
        };
        [text(&scenario.manifests), nodes, scenario.commands.join("\n"), settings(&scenario)]
    }

    /// It follows the player. A run that is shorter rests at its end.
    pub fn picture(self, title: &'static str, shown: Signal<bool>) -> impl IntoView {
        let view = expect_context::<Viewpoint>();
        let wanted = move || (shown.get() && self.run.is_current()).then(|| view.request.get());
        let (url, _) = diagram::drawing(self.engine, Signal::derive(wanted));
        let is_refused = move || !self.run.busy.get() && !self.run.is_current();
        view! {
            <figure class="card">
                <figcaption>{title}</figcaption>
                <p class="muted" hidden=move || !is_refused()>
                    "It cannot be simulated."
                </p>
                <img
                    src=move || url.get()
                    alt=format!("{title} scenario, as a diagram")
                    hidden=move || is_refused() || url.read().is_none()
                />
            </figure>
        }
    }
}

fn settings(Scenario { seed, timing, pins, assume, .. }: &Scenario) -> String {
    let [fastest, slowest, stop] =
        [timing.start_min_ms, timing.start_max_ms, timing.stop_ms].map(seconds);
    let mut text =
        format!("Seed {seed}\nPods start in {fastest} to {slowest} s and stop in {stop} s\n");
    if assume.kind == skewlab::playground::AssumedKind::StatefulSet {
        text += "A fragment is a StatefulSet\n";
    }
    text.extend(assume.replicas.map(|replicas| format!("A fragment has {replicas} replicas\n")));
    text.extend(pins.iter().map(|pin| format!("{} is pinned to {}\n", pin.pod, pin.node)));
    text
}
