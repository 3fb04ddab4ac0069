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
        let text =
            async move { text.await.map_err(|failure| toaster.warn(failure.message())).ok() };
        deliver(text, delivery, toaster);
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
                "Completed and repaired, with only what bears on the run",
                ExportFormat::ManifestsYaml,
                Delivery::File("manifests.yaml"),
            )}
        </MenuGroup>
    }
}

fn deliver(
    text: impl Future<Output = Option<String>> + 'static,
    delivery: Delivery,
    toaster: Toaster,
) {
    match delivery {
        Delivery::Clipboard(what) => toaster.copy_when_ready(what, text),
        Delivery::File(name) => spawn_local(async move {
            text.await.into_iter().for_each(|text| save(name, &text.into()));
        }),
        Delivery::Png => spawn_local(async move {
            let Some(text) = text.await else { return };
            match draw_png(&svg_url(&text)).await {
                Ok(png) => save("skewlab.png", &png),
                Err(_) => {
                    toaster.warn("The browser could not draw the PNG. Export the SVG instead.")
                }
            }
        }),
    }
}
