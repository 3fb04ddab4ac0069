//! The step as a flowchart. The engine draws it; the page shows it as an image, so that no text in
//! it can be anything but text.

mod export;
mod viewport;

use skewlab::playground::{DiagramGrouping, ExportFormat, FrameRequest, Request, Response};

pub use export::ExportMenu;

use crate::engine::{Engine, Failure, follow};
use crate::shell::Theme;
use crate::state::{Run, Viewpoint};
use crate::ui::*;
use crate::widgets::{Menu, MenuItem, notice};
use viewport::Viewport;

/// The Diagram tab, the exports and links share it.
#[derive(Clone, Copy, Default)]
pub struct Grouping(pub RwSignal<DiagramGrouping>);

pub fn provide() {
    provide_context(Grouping::default());
}

#[component]
pub fn Diagram(shown: Memo<bool>) -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let wanted = Memo::relaying(move || view.answerable_request().filter(|_| shown.get()));
    let (url, failure) = drawing(expect_context(), wanted);
    let description = part(view.frame, |frame| {
        format!("Diagram of step {}: {}. {}", frame.step, frame.why.title, frame.why.summary)
    });
    let failure = move || failure.get().map(|reason| notice("warning", reason));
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
    wanted: Memo<Option<FrameRequest>>,
) -> (RwSignal<Option<String>>, RwSignal<Option<String>>) {
    let (theme, Grouping(grouping)) = (expect_context::<Theme>(), expect_context());
    let (url, failure) = (RwSignal::new(None), RwSignal::new(None));
    follow(
        move || Some((wanted.get()?, ExportFormat::Svg { dark: theme.is_dark() }, grouping.get())),
        move |wanted, _| async move {
            let Some((frame, format, grouping)) = wanted else { return };
            let svg = export_text(engine, frame, format, grouping).await;
            if let Ok(svg) = &svg {
                url.set(Some(svg_url(svg)));
            }
            failure.set(svg.err().map(Failure::message));
        },
    );
    (url, failure)
}

#[component]
fn GroupingMenu() -> impl IntoView {
    let Grouping(current) = expect_context();
    let keys = part(expect_context::<Run>().outline, |outline| outline.pod_label_keys.clone());
    let choices = move || {
        let by_label = keys.get().into_iter().map(DiagramGrouping::PodLabel);
        let all =
            [DiagramGrouping::Topology, DiagramGrouping::Revision].into_iter().chain(by_label);
        each(all, |grouping| {
            let (label, checked) = (title(&grouping), *current.read_untracked() == grouping);
            view! { <MenuItem label checked action=move || current.set(grouping.clone()) /> }
        })
    };
    view! {
        <Menu label=part(current, |current| format!("Boxes: {}", title(current)))>{choices}</Menu>
    }
}

fn title(grouping: &DiagramGrouping) -> String {
    match grouping {
        DiagramGrouping::Topology => "Topology".into(),
        DiagramGrouping::Revision => "Revision".into(),
        DiagramGrouping::PodLabel(key) => format!("Pod label {key}"),
    }
}

async fn export_text(
    engine: Engine,
    frame: FrameRequest,
    format: ExportFormat,
    grouping: DiagramGrouping,
) -> Result<String, Failure> {
    match engine.ask(Request::Export { frame, format, grouping }).await? {
        Response::Text(text) => Ok(text),
        _ => Err(Failure::Stopped),
    }
}

fn svg_url(svg: &str) -> String {
    format!("data:image/svg+xml,{}", String::from(js_sys::encode_uri_component(svg)))
}
