//! The Share button and its dialog: a link, an iframe and a file.

use leptos::context::Provider;
use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::Severity;
use skewlab::playground::sharing::{Content, Share, ShareOptions, Shared};

use super::{Navigation, site_url};
use crate::browser::save;
use crate::engine::{Engine, EngineError};
use crate::widgets::{Dialog, Icon, Toast, Toaster, checkbox, notice};

const TOO_LONG: &str =
    "This is too long for a link. Send the file instead: it opens when dropped on this page.";
const AS_WRITTEN: &str = "This holds all but Secrets, such as env values and annotations. Whoever gets it can read them.";
const MOST_SHOWN_BYTES: usize = 100_000;

#[derive(Clone, Copy)]
pub struct ShareState {
    open: RwSignal<bool>,
    content: RwSignal<Option<Content>>,
    options: RwSignal<ShareOptions>,
    /// `None` while the engine is at work.
    shared: RwSignal<Option<Result<Shared, String>>>,
    autoplay: RwSignal<bool>,
    editable: RwSignal<bool>,
    /// The dialog's own, since it covers the page's.
    messages: Toaster,
    engine: Engine,
}

impl ShareState {
    pub fn provide() {
        provide_context(Self {
            open: RwSignal::new(false),
            content: RwSignal::new(None),
            options: RwSignal::default(),
            shared: RwSignal::new(None),
            autoplay: RwSignal::new(false),
            editable: RwSignal::new(false),
            messages: Toaster::default(),
            engine: expect_context(),
        });
    }

    /// Takes the text of a lesson file.
    pub fn lesson(self, text: String) {
        self.offer(Content::Lesson(text));
    }

    /// Always starts from the safe options, and copies that link.
    fn offer(self, content: Content) {
        self.content.set(Some(content));
        self.options.set(ShareOptions::default());
        self.open.set(true);
        let fragment = self.prepare();
        self.messages.copy_when_ready("the link", async { Some(link(&fragment.await?)) });
    }

    /// Gives the link's fragment, unless there is none or the user has chosen otherwise meanwhile.
    fn prepare(self) -> impl Future<Output = Option<String>> {
        self.messages.clear();
        self.shared.set(None);
        let asked =
            move || Some(Share(self.content.get_untracked()?, self.options.get_untracked()));
        let request = asked();
        async move {
            let shared = self.engine.ask(request.clone()?).await.map_err(EngineError::message);
            (request == asked()).then(|| self.shared.set(Some(shared.clone())))?;
            shared.ok()?.fragment
        }
    }

    fn is_lesson(self) -> bool {
        matches!(*self.content.read(), Some(Content::Lesson(_)))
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
    }
}

#[component]
pub fn ShareDialog() -> impl IntoView {
    let share = expect_context::<ShareState>();
    let option = move |label: &'static str, field: fn(&mut ShareOptions) -> &mut bool| {
        let set = move |event| {
            share.options.update(|options| *field(options) = event_target_checked(&event));
            let fragment = share.prepare();
            spawn_local(async { _ = fragment.await });
        };
        view! {
            <label class="check">
                <input type="checkbox" prop:checked=move || *field(&mut share.options.get()) on:change=set />
                {label}
            </label>
        }
    };
    let body = move || match share.shared.get() {
        None => view! { <p class="muted">"Preparing…"</p> }.into_any(),
        Some(Ok(shared)) => ways(share, shared).into_any(),
        Some(Err(reason)) => {
            notice(Severity::Warning, format!("Nothing was shared. {reason}")).into_any()
        }
    };
    view! {
        <Dialog title="Share" open=share.open>
            <div class="share">
                <div class="share-options">
                    {option("Share it as written", |it| &mut it.as_written)}
                    <Show when=move || !share.is_lesson()>
                        {option("Replace node, namespace and image names", |it| &mut it.replaces_names)}
                    </Show>
                </div>
                {body}
                <Provider value=share.messages>
                    <Toast />
                </Provider>
            </div>
        </Dialog>
    }
}

fn ways(share: ShareState, Shared { file, fragment, note }: Shared) -> impl IntoView {
    let (options, is_lesson) = (share.options.get_untracked(), untrack(|| share.is_lesson()));
    let name = if is_lesson { "lesson.yaml" } else { "scenario.yaml" };
    let links = match fragment {
        None => notice(Severity::Warning, TOO_LONG.into()).into_any(),
        Some(fragment) => {
            let hint = match options.replaces_names {
                true => "With other names, ties may fall differently. Nothing is uploaded.",
                false => "It opens on the same run. Nothing is uploaded.",
            };
            let link = Signal::stored(link(&fragment));
            let iframe = (!is_lesson).then(|| iframe(share, fragment));
            (copyable(share, "Link", "the link", hint, link), iframe).into_any()
        }
    };
    let shown = match file.len() > MOST_SHOWN_BYTES {
        true => format!(
            "{}\n… Download it to see the rest.",
            &file[..file.floor_char_boundary(MOST_SHOWN_BYTES)]
        ),
        false => file.clone(),
    };
    view! {
        {options.as_written.then(|| notice(Severity::Warning, AS_WRITTEN.into()))}
        {note.map(|note| notice(Severity::Note, note))}
        <details>
            <summary>"Show the text"</summary>
            <pre class="share-text" tabindex="0">{shown}</pre>
        </details>
        {links}
        <h3>"File"</h3>
        <div class="share-row">
            <p class="muted">"The same as YAML, to edit or give to the skewlab command."</p>
            <button class="button" on:click=move |_| save(name, &file.as_str().into())>
                <Icon name="download" />
                "Download"
            </button>
        </div>
    }
}

fn iframe(share: ShareState, fragment: String) -> impl IntoView {
    let ShareState { autoplay, editable, .. } = share;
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
    view! {
        {copyable(share, "Embed", "the iframe", "A live figure for your own page.", snippet)}
        <div class="share-options">
            {checkbox("Play at once", autoplay)} {checkbox("Editable manifest", editable)}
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
            <input type="text" readonly aria-label=label prop:value=text />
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
