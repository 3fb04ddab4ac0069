//! Takes the step on show out of the page.

use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::{Export, ExportFormat, FigureDetail, FigureTheme};

use super::svg_url;
use crate::browser::{draw_png, save};
use crate::engine::Engine;
use crate::state::{Detail, DisplayOptions, RunState, StageState, Theme, Viewpoint};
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
    // Until the user chooses a theme, a figure follows its reader's, as the page does.
    let figure_theme = match theme.choice.get_untracked() {
        None => FigureTheme::System,
        Some(false) => FigureTheme::Light,
        Some(true) => FigureTheme::Dark,
    };
    let detail = match expect_context::<DisplayOptions>().detail.get_untracked() {
        None => FigureDetail::Fit,
        Some(Detail::Cards) => FigureDetail::Cards,
        Some(Detail::Compact) => FigureDetail::Compact,
        Some(Detail::Dots) => FigureDetail::Dots,
        Some(Detail::Heat) => FigureDetail::Heat,
    };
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
            {item(
                "Picture",
                "The cluster at this step, for a document",
                ExportFormat::Picture(figure_theme, detail),
                Delivery::File("skewlab-picture.svg"),
            )}
            {item(
                "Animation",
                "A picture that plays the run, with no script",
                ExportFormat::Animation(figure_theme, detail),
                Delivery::File("skewlab-animation.svg"),
            )}
            {item(
                "Storyboard",
                "The key moments in one figure",
                ExportFormat::Storyboard(figure_theme),
                Delivery::File("skewlab-storyboard.svg"),
            )}
            {item(
                "Copy the key moments",
                "The same as source, for a README",
                ExportFormat::StoryboardMermaid,
                Delivery::Clipboard("the storyboard's Mermaid source"),
            )}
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
