//! The step as a flowchart. The engine draws it; the page shows it as an image, so that no text in
//! it can be anything but text.

mod export;
mod viewport;

use leptos::prelude::*;
use skewlab::playground::{DiagramGrouping, Export, ExportFormat, FrameRequest, Severity};

pub use export::ExportItems;

use crate::engine::{Engine, EngineError, follow};
use crate::state::{RunState, StageState, Theme, Viewpoint};
use crate::widgets::{Menu, MenuItem, notice};
use viewport::Viewport;

#[component]
pub fn Diagram(shown: Signal<bool>) -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let wanted = Signal::derive(move || view.answerable_request().filter(|_| shown.get()));
    let (url, failure) = drawing(expect_context(), wanted);
    let description = Memo::new(move |_| {
        let frame = view.frame.read();
        let moment =
            if frame.is_outcome { "the outcome".into() } else { format!("step {}", frame.step) };
        format!("Diagram of {moment}: {}. {}", frame.why.title, frame.why.sentence)
    });
    let failure = move || failure.get().map(|reason| notice(Severity::Warning, reason));
    view! {
        <Viewport url=url.read_only() description>
            <GroupingMenu />
            {failure}
        </Viewport>
    }
}

/// The URL of the latest drawing of the engine's run, and why there is no later one.
pub fn drawing(
    engine: Engine,
    wanted: Signal<Option<FrameRequest>>,
) -> (RwSignal<Option<String>>, RwSignal<Option<String>>) {
    let (theme, grouping) = (expect_context::<Theme>(), expect_context::<StageState>().grouping);
    let (url, failure) = (RwSignal::new(None), RwSignal::new(None));
    follow(
        move || Some((wanted.get()?, ExportFormat::Svg { dark: theme.is_dark() }, grouping.get())),
        move |wanted, _| async move {
            let Some((frame, format, grouping)) = wanted else { return };
            let svg = engine.ask(Export { frame, format, grouping }).await;
            if let Ok(svg) = &svg {
                url.set(Some(svg_url(svg)));
            }
            failure.set(svg.err().map(EngineError::message));
        },
    );
    (url, failure)
}

#[component]
fn GroupingMenu() -> impl IntoView {
    let current = expect_context::<StageState>().grouping;
    let outline = expect_context::<RunState>().outline;
    let keys = Memo::new(move |_| outline.read().pod_label_keys.clone());
    let choices = move || {
        let by_label = keys.get().into_iter().map(DiagramGrouping::PodLabel);
        let all =
            [DiagramGrouping::Topology, DiagramGrouping::Revision].into_iter().chain(by_label);
        all.map(|grouping| {
            let (label, checked) = (title(&grouping), *current.read_untracked() == grouping);
            view! { <MenuItem label checked action=move || current.set(grouping.clone()) /> }
        })
        .collect_view()
    };
    let label = Signal::derive(move || format!("Boxes: {}", title(&current.read())));
    view! { <Menu label>{choices}</Menu> }
}

fn title(grouping: &DiagramGrouping) -> String {
    match grouping {
        DiagramGrouping::Topology => "Topology".into(),
        DiagramGrouping::Revision => "Revision".into(),
        DiagramGrouping::PodLabel(key) => format!("Pod label {key}"),
    }
}

fn svg_url(svg: &str) -> String {
    format!("data:image/svg+xml,{}", String::from(js_sys::encode_uri_component(svg)))
}
