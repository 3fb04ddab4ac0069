//! Takes the step on show out of the page.

use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::{Export, ExportFormat};

use super::svg_url;
use crate::browser::{draw_png, save};
use crate::engine::Engine;
use crate::state::{RunState, StageState, Theme, Viewpoint};
use crate::widgets::{MenuGroup, MenuItem, Toaster};

#[derive(Clone, Copy)]
enum Delivery {
    /// With what to call the text.
    Clipboard(&'static str),
    File(&'static str),
    Png,
}

#[component]
pub fn ExportItems() -> impl IntoView {
    let engine = expect_context::<Engine>();
    let run = expect_context::<RunState>();
    let view = expect_context::<Viewpoint>();
    let theme = expect_context::<Theme>();
    let toaster = expect_context::<Toaster>();
    let grouping = expect_context::<StageState>().grouping;
    let export = move |format, delivery| {
        if run.is_stale() {
            return toaster.warn("Nothing was exported: fix the input first, or undo.");
        }
        let text =
            engine.ask(Export { frame: view.request.get(), format, grouping: grouping.get() });
        spawn_local(async move {
            match text.await {
                Ok(text) => deliver(text, delivery, toaster).await,
                Err(failure) => toaster.warn(failure.message()),
            }
        });
    };
    let item = move |label: &'static str, detail: &'static str, format, delivery| {
        let icon = if matches!(delivery, Delivery::Clipboard(_)) { "copy" } else { "download" };
        view! { <MenuItem label detail icon action=move || export(format, delivery) /> }
    };
    let svg = move || ExportFormat::Svg { dark: untrack(|| theme.is_dark()) };
    view! {
        <MenuGroup label="Export">
            {item(
                "Copy Mermaid",
                "The diagram's source, for a README",
                ExportFormat::Mermaid,
                Delivery::Clipboard("the Mermaid source"),
            )}
            {item(
                "Copy Markdown",
                "A table of the distribution",
                ExportFormat::Markdown,
                Delivery::Clipboard("the Markdown table"),
            )}
            {item("SVG", "The diagram of this step", svg(), Delivery::File("skewlab.svg"))}
            {item("PNG", "The same, for slides", svg(), Delivery::Png)}
            {item("Nodes", "The cluster as YAML", ExportFormat::NodesYaml, Delivery::File("nodes.yaml"))}
            {item(
                "Manifests",
                "As YAML, completed and repaired",
                ExportFormat::ManifestsYaml,
                Delivery::File("manifests.yaml"),
            )}
        </MenuGroup>
    }
}

async fn deliver(text: String, delivery: Delivery, toaster: Toaster) {
    match delivery {
        Delivery::Clipboard(what) => toaster.copy(what, text),
        Delivery::File(name) => save(name, &text.into()),
        Delivery::Png => match draw_png(&svg_url(&text)).await {
            Ok(png) => save("skewlab.png", &png),
            Err(_) => toaster.warn("The browser could not draw the PNG. Export the SVG instead."),
        },
    }
}
