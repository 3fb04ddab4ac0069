//! The figure that other pages put in an iframe. It never writes to the URL or to storage.

use leptos::prelude::*;
use skewlab::playground::sharing::{Content, Document, OpenLink, Share, ShareOptions};
use skewlab::playground::{Diagnostic, Location, Severity};

use super::Loading;
use super::embed_options::{EmbedOptions, at_line};
use super::header::UndoRedo;
use crate::browser::on_window;
use crate::cluster::Edits;
use crate::compare::Comparison;
use crate::diagram::Diagram;
use crate::editor::{self, Editors};
use crate::engine::{Engine, follow};
use crate::picture::{Picture, RunStatus, WorkloadMenu};
use crate::player::Player;
use crate::sharing::{DocumentState, fragment, site_url};
use crate::state::{self, DisplayOptions, RunState, StageState, StageTab, Theme, Viewpoint};
use crate::why::{Headline, WorkingPanel};
use crate::widgets::{Toast, Toaster, notice};

const IS_LESSON: &str = "This link is a lesson, which needs the full page.";

pub fn is_embed() -> bool {
    document().body().is_some_and(|body| body.has_attribute("data-embed"))
}

#[component]
pub fn Embed() -> impl IntoView {
    let (engine, options) = (Engine::start(), EmbedOptions::of_page());
    let theme = Theme::of_page();
    theme.choice.set(options.is_dark());
    provide_context(theme);
    follow_host_theme(theme);
    provide_context(Toaster::default());
    // The host changed the iframe's src, which alone reloads nothing.
    on_window(leptos::ev::hashchange, |_| _ = window().location().reload());
    let opened = LocalResource::new(move || engine.ask(OpenLink(fragment())));
    move || match opened.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Ok(Content::Scenario(document))) => {
            view! { <Figure engine document=*document options=options.clone() /> }.into_any()
        }
        Some(Ok(Content::Lesson(_))) => without_figure(IS_LESSON.into()).into_any(),
        Some(Err(error)) => without_figure(options.citing_fence(error.message())).into_any(),
    }
}

/// `embed.js` sends `{skewlabTheme}` when the page around the figure changes its theme.
fn follow_host_theme(theme: Theme) {
    on_window(leptos::ev::message, move |event| {
        let name = js_sys::Reflect::get(&event.data(), &"skewlabTheme".into());
        if let Some(name) = name.ok().and_then(|name| name.as_string()) {
            theme.choice.set(Some(name == Theme::name(true)));
        }
    });
}

fn without_figure(reason: String) -> impl IntoView {
    view! {
        <main class="embed refused">
            <h1 class="visually-hidden">"Skewlab"</h1>
            {notice(Severity::Warning, reason)}
            {open_in_page(RwSignal::new(fragment()))}
        </main>
    }
}

#[component]
fn Figure(engine: Engine, mut document: Document, options: EmbedOptions) -> impl IntoView {
    state::provide(engine, document.clone());
    provide_context(Edits::new());
    let document_state = DocumentState::new();
    options.adjust(&mut document.view);
    let has_pinned = document.pinned.is_some();
    document_state.show(document);
    let display = expect_context::<DisplayOptions>();
    display.working.set(options.is_on("working"));
    display.detail.set(options.detail());
    let autoplay = options.is_on("autoplay");
    if autoplay {
        document_state.play();
    }
    let editable = options.is_on("editable");
    if editable {
        editor::provide();
    }
    let drawing = match expect_context::<StageState>().tab.get_untracked() {
        StageTab::Diagram => view! { <Diagram shown=true.into() /> }.into_any(),
        StageTab::Compare if has_pinned => {
            view! { <div class="report compare"><Comparison shown=true.into() /></div> }.into_any()
        }
        _ => view! { <Picture /> }.into_any(),
    };
    let tools = move || {
        view! {
            {editable.then(|| view! { <UndoRedo /> })}
            {open_in_page(current_fragment(engine, document_state))}
        }
    };
    let (has_player, fills_frame) = (options.has_player(), options.fills_frame());
    // What moves by itself keeps its pause button.
    let foot = match has_player || autoplay {
        true => view! { <Player>{tools()}</Player> }.into_any(),
        false => view! { <div class="embed-foot">{tools()}</div> }.into_any(),
    };
    view! {
        <main class="embed" data-fill=fills_frame data-no-player=!has_player>
            <h1 class="visually-hidden">"Pod placement, simulated by Skewlab"</h1>
            <Headline>
                <WorkloadMenu />
            </Headline>
            <div class="embed-stage">
                <RunStatus />
                {drawing}
            </div>
            {foot}
            <WorkingPanel />
            <Show when=move || editable fallback=move || problems(options.clone())>
                <Editors />
            </Show>
            <Toast />
        </main>
    }
}

/// Without the editor's list, a figure must still say what it repaired or could not simulate.
fn problems(options: EmbedOptions) -> impl IntoView {
    let outline = expect_context::<RunState>().outline;
    move || {
        let outline = outline.read();
        let serious = outline.diagnostics.iter().filter(|it| it.severity != Severity::Note);
        let draw = |it: &Diagnostic<Location>| {
            let line = it.location.as_ref().and_then(|location| options.fence_line_of(location));
            let text = format!("{} {}", it.message, it.repair.as_deref().unwrap_or_default());
            notice(it.severity, at_line(line, &text))
        };
        serious.map(draw).collect_view()
    }
}

/// The link to what is on show, or to the last of it that could be linked to.
fn current_fragment(engine: Engine, document_state: DocumentState) -> RwSignal<String> {
    let current = RwSignal::new(fragment());
    let step = expect_context::<Viewpoint>().request;
    // It goes to the reader's own browser, and holds what the figure's link already does.
    let options = ShareOptions { as_written: true, ..ShareOptions::default() };
    follow(
        move || {
            step.track();
            document_state.document()
        },
        move |document, _| async move {
            let shared = engine.ask(Share(Content::Scenario(document.into()), options)).await;
            if let Some(fragment) = shared.ok().and_then(|shared| shared.fragment) {
                current.set(fragment);
            }
        },
    );
    current
}

fn open_in_page(fragment: RwSignal<String>) -> impl IntoView {
    view! {
        <a class="open-in-page" title="Kubernetes 1.34, simulated" target="_blank" href=move || format!("{}#{}", site_url(""), fragment.get())>
            "Open in Skewlab"
        </a>
    }
}
