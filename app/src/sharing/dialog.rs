//! The Share button and its dialog: a link, an iframe and a file.

use leptos::context::Provider;
use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::Severity;
use skewlab::playground::sharing::{Content, Share, Shared};

use super::{Navigation, site_url};
use crate::browser::{find_in_page, focus_first, save};
use crate::engine::{Engine, EngineError};
use crate::widgets::{Dialog, Icon, Toast, Toaster, notice};

const TOO_LONG: &str =
    "This is too long for a link. Send the file instead: it opens when dropped on this page.";

#[derive(Clone, Copy)]
pub struct ShareState {
    open: RwSignal<bool>,
    shared: RwSignal<Option<Shared>>,
    is_lesson: StoredValue<bool>,
    /// The dialog's own, since it covers the page's.
    messages: Toaster,
    toaster: Toaster,
    engine: Engine,
}

impl ShareState {
    pub fn provide() {
        provide_context(Self {
            open: RwSignal::new(false),
            shared: RwSignal::new(None),
            is_lesson: StoredValue::new(false),
            messages: Toaster::default(),
            toaster: expect_context(),
            engine: expect_context(),
        });
    }

    /// Takes the text of a lesson file.
    pub fn lesson(self, text: String) {
        self.offer(Content::Lesson(text));
    }

    fn offer(self, content: Content) {
        self.is_lesson.set_value(matches!(content, Content::Lesson(_)));
        spawn_local(async move {
            match self.engine.ask(Share(content)).await.map_err(EngineError::message) {
                Ok(shared) => self.show(shared),
                Err(reason) => self.toaster.warn(format!("Nothing was shared. {reason}")),
            }
        });
    }

    /// Copies the link, unless there is a caution to read first.
    fn show(self, shared: Shared) {
        self.messages.clear();
        if let (Some(fragment), None) = (&shared.fragment, &shared.caution) {
            self.messages.copy("the link", link(fragment));
        }
        self.shared.set(Some(shared));
        self.open.set(true);
    }
}

fn link(fragment: &str) -> String {
    format!("{}#{fragment}", site_url(""))
}

#[component]
pub fn ShareButton() -> impl IntoView {
    let share = expect_context::<ShareState>();
    let document_state = expect_context::<Navigation>().document_state;
    let offer =
        move |_| share.offer(Content::Scenario(untrack(|| document_state.document()).into()));
    view! {
        <button class="button primary" on:click=offer>
            <Icon name="link" />
            "Share"
        </button>
        <Dialog title="Share" open=share.open>
            <div class="share">
                {move || share.shared.get().map(|shared| body(share, shared))}
                <Provider value=share.messages>
                    <Toast />
                </Provider>
            </div>
        </Dialog>
    }
}

fn body(share: ShareState, shared: Shared) -> AnyView {
    let Shared { file, fragment, note, caution } = shared;
    let left_out = note.map(|note| notice(Severity::Note, note));
    if let Some(caution) = caution {
        let go_on = move |_| {
            if let Some(shared) = share.shared.get_untracked() {
                share.show(Shared { caution: None, ..shared });
                // This button goes, and with it the focus.
                request_animation_frame(|| {
                    focus_first(&find_in_page(".share button"));
                });
            }
        };
        return view! {
            {notice(Severity::Warning, caution)}
            {left_out}
            <div class="share-row">
                <button class="button" on:click=move |_| share.open.set(false)>"Cancel"</button>
                <button class="button primary" on:click=go_on>"Share anyway"</button>
            </div>
        }
        .into_any();
    }
    let is_lesson = share.is_lesson.get_value();
    let name = if is_lesson { "lesson.yaml" } else { "scenario.yaml" };
    let ways = match fragment {
        None => notice(Severity::Warning, TOO_LONG.into()).into_any(),
        Some(fragment) => {
            let hint = "It holds all that is on show. Nothing is uploaded.";
            let link = Signal::stored(link(&fragment));
            let iframe = (!is_lesson).then(|| iframe(share, fragment));
            (copyable(share, "Link", "the link", hint, link), iframe).into_any()
        }
    };
    view! {
        {left_out}
        {ways}
        <h3>"File"</h3>
        <div class="share-row">
            <p class="muted">"The same as YAML, to keep, edit or give to the skewlab command."</p>
            <button class="button" on:click=move |_| save(name, &file.as_str().into())>
                <Icon name="download" />
                "Download"
            </button>
        </div>
    }
    .into_any()
}

fn iframe(share: ShareState, fragment: String) -> impl IntoView {
    let (autoplay, editable) = (RwSignal::new(false), RwSignal::new(false));
    let snippet = Signal::derive(move || {
        let (options, height) = match (autoplay.get(), editable.get()) {
            (false, false) => ("", 640),
            (true, false) => ("?autoplay", 640),
            (false, true) => ("?editable", 1000),
            (true, true) => ("?autoplay&amp;editable", 1000),
        };
        format!(
            "<iframe title=\"Pod placement in Skewlab\" width=\"100%\" height=\"{height}\" \
            loading=\"lazy\" src=\"{}{options}#{fragment}\"></iframe>",
            site_url("embed.html")
        )
    });
    let option = |label: &'static str, chosen: RwSignal<bool>| {
        view! {
            <label class="check">
                <input type="checkbox" on:change=move |_| chosen.set(!chosen.get_untracked()) />
                {label}
            </label>
        }
    };
    view! {
        {copyable(share, "Embed", "the iframe", "A live figure for your own page.", snippet)}
        <div class="share-options">
            {option("Play at once", autoplay)} {option("Editable manifest", editable)}
        </div>
    }
}

fn copyable(
    share: ShareState,
    label: &'static str,
    what: &'static str,
    hint: &'static str,
    text: Signal<String>,
) -> impl IntoView {
    view! {
        <h3>{label}</h3>
        <p class="muted">{hint}</p>
        <div class="share-row">
            <input type="text" readonly aria-label=label value=text />
            <button
                class="button"
                aria-label=format!("Copy {what}")
                on:click=move |_| share.messages.copy(what, text.get_untracked())
            >
                <Icon name="copy" />
                "Copy"
            </button>
        </div>
    }
}
