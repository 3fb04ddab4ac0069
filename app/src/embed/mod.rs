//! The figure that other pages put in an iframe. It never writes to the URL or to storage.

mod options;

use skewlab::playground::sharing::{Content, Document, Question};
use skewlab::playground::{Diagnostic, Severity};

use crate::cluster::Edits;
use crate::compare::Comparison;
use crate::diagram::{self, Diagram};
use crate::editor::Editors;
use crate::engine::{Engine, follow};
use crate::picture::{Picture, RunStatus};
use crate::player::Player;
use crate::sharing::{self, Scene, Staging, fragment, site_url};
use crate::shell::{Theme, UndoRedo, once_known};
use crate::state::{self, Run, Viewpoint};
use crate::ui::*;
use crate::widgets::{Icon, Toast, Toaster, notice};
use options::Options;

const IS_LESSON: &str = "This link is a lesson, which needs the full page.";

pub fn is_asked_for() -> bool {
    document().body().is_some_and(|body| body.has_attribute("data-embed"))
}

pub fn embed() -> View {
    let (engine, options) = (Engine::start(), Options::of_page());
    let theme = Theme::of_page();
    theme.choice.set(options.is_dark());
    provide_context(theme);
    provide_context(Toaster::default());
    // The host changed the iframe's src, which alone reloads nothing.
    on_window(leptos::ev::hashchange, |_| _ = window().location().reload());
    once_known(async move {
        let opened = sharing::open(engine, Question::OpenLink(fragment())).await;
        Box::new(move || match opened {
            Ok(Content::Scenario(document)) => figure(engine, *document, &options),
            Ok(Content::Lesson(_)) => without_figure(IS_LESSON.into()),
            Err(reason) => without_figure(reason),
        }) as _
    })
}

fn without_figure(reason: String) -> View {
    view! {
        <main class="embed">
            <h1 class="visually-hidden">"Skewlab"</h1>
            {notice("warning", reason)}
            <div class="embed-foot">{way_out(RwSignal::new(fragment()))}</div>
        </main>
    }
}

fn figure(engine: Engine, mut document: Document, options: &Options) -> View {
    state::provide(engine, document.scenario.clone());
    diagram::provide();
    provide_context(Edits::new());
    let scene = Scene::provide();
    options.adjust(&mut document.view);
    let has_pinned = document.pinned.is_some();
    scene.show(document);
    if options.is_on("autoplay") {
        scene.play();
    }
    let editable = options.is_on("editable");
    let view = expect_context::<Viewpoint>();
    let why = part(view.frame, |frame| frame.why.clone());
    let drawing = match expect_context::<Staging>().tab.get_untracked() {
        "Diagram" => view! { <Diagram shown=true.into() /> },
        "Compare" if has_pinned => {
            view! { <div class="report compare"><Comparison shown=true.into() /></div> }
        }
        _ => view! { <Picture /> },
    };
    view! {
        <main class="embed">
            <h1 class="visually-hidden">"Pod placement, simulated by Skewlab"</h1>
            <Player />
            <p class="embed-caption" aria-live=move || if view.playing.get() { "off" } else { "polite" }>
                <strong>{part(why, |why| why.title.clone())}</strong>
                {part(why, |why| why.summary.clone())}
            </p>
            <div class="embed-stage">
                <RunStatus />
                {drawing}
            </div>
            {if editable { view! { <Editors /> } } else { problems() }}
            <div class="embed-foot">
                {editable.then(|| view! { <UndoRedo /> })}
                {way_out(current_fragment(engine, scene))}
            </div>
            <Toast />
        </main>
    }
}

/// Without the editor's list, a figure must still say what it repaired or could not simulate.
fn problems() -> View {
    let outline = expect_context::<Run>().outline;
    let lines = move || {
        let outline = outline.read();
        let grave = outline.diagnostics.iter().filter(|it| it.severity != Severity::Note);
        let line = |it: &Diagnostic| {
            let kind = if it.severity == Severity::Error { "error" } else { "warning" };
            notice(kind, format!("{} {}", it.message, it.repair.as_deref().unwrap_or_default()))
        };
        grave.map(line).gather()
    };
    lines.into_view()
}

/// The link to what is on show, or to the last of it that could be linked to.
fn current_fragment(engine: Engine, scene: Scene) -> RwSignal<String> {
    let current = RwSignal::new(fragment());
    follow(
        move || scene.document(),
        move |document, _| async move {
            let shared = sharing::share(engine, Content::Scenario(document.into())).await;
            if let Some(fragment) = shared.ok().and_then(|shared| shared.fragment) {
                current.set(fragment);
            }
        },
    );
    current
}

fn way_out(fragment: RwSignal<String>) -> impl IntoView {
    view! {
        <span class="muted spacer">"Kubernetes 1.34, simulated"</span>
        <a class="button" target="_blank" href=move || format!("{}#{}", site_url(""), fragment.get())>
            "Open in Skewlab"
            <Icon name="outward" />
        </a>
    }
}
