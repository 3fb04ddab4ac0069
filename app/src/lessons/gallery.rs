//! The list of lessons, and the ways to bring one's own.

use gloo_file::FileList;
use gloo_file::futures::read_as_text;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::lessons::{DraftLesson, GallerySection, Listing, MOST_BYTES};
use skewlab::playground::sharing::FileKind;

use super::progress;
use super::state::LessonState;
use crate::browser::save;
use crate::widgets::{Dialog, Icon};

#[component]
pub fn LessonsButton() -> impl IntoView {
    let state = expect_context::<LessonState>();
    let status = RwSignal::new(String::new());
    Effect::new(move || {
        if state.gallery_open.get() {
            spawn_local(async move {
                let trouble = state.load_sections().await.err();
                status.set(trouble.map(|it| format!("There is no list. {it}")).unwrap_or_default());
            });
        }
    });
    let draft = move |_| {
        let request = DraftLesson(state.workspace.scenario.get_untracked());
        spawn_local(async move {
            match state.engine.ask(request).await {
                Ok(text) => {
                    save("my-lesson.yaml", &text.into());
                    status.set("Saved my-lesson.yaml. Write its pages, then open it here.".into());
                }
                Err(error) => status.set(error.message()),
            }
        });
    };
    let sections = move || {
        let sections = state.gallery_open.get().then(|| state.sections.get());
        sections.unwrap_or_default().into_iter().map(|it| section(state, it)).collect_view()
    };
    view! {
        <button class="button" on:click=move |_| state.gallery_open.set(true)>
            "Learn"
        </button>
        <div class="gallery">
            <Dialog title="Lessons" open=state.gallery_open>
                <div class="gallery-sections" tabindex="-1">
                    {sections}
                </div>
                <div class="gallery-foot">
                    <button class="button" on:click=draft>
                        <Icon name="download" />
                        "Start a lesson from this scenario"
                    </button>
                    {open_button(state, status)}
                    <p class="muted" role="status">
                        {status}
                    </p>
                </div>
            </Dialog>
        </div>
    }
}

fn open_button(state: LessonState, status: RwSignal<String>) -> impl IntoView {
    let picker = NodeRef::<html::Input>::new();
    let chosen = move |_| {
        let Some(picker) = picker.get_untracked() else { return };
        let file = picker.files().and_then(|files| FileList::from(files).first().cloned());
        // Otherwise choosing the same file again would be no change.
        picker.set_value("");
        let Some(file) = file else { return };
        // UTF-16 takes two bytes for one.
        if file.size() > 2 * MOST_BYTES as u64 {
            return status.set(format!("A lesson takes at most {} kB.", MOST_BYTES >> 10));
        }
        spawn_local(async move {
            match read_as_text(&file).await {
                Ok(text) if FileKind::of(&text).is_some() => {
                    state.gallery_open.set(false);
                    state.navigation.open_file(text);
                }
                Ok(_) => status.set("That is no lesson: it lacks the line lesson: 1.".into()),
                Err(error) => status.set(format!("The file cannot be read ({error}).")),
            }
        });
    };
    view! {
        <button class="button" on:click=move |_| _ = picker.get_untracked().map(|it| it.click())>
            <Icon name="open" />
            "Open a lesson file"
        </button>
        <input type="file" hidden node_ref=picker on:change=chosen />
    }
}

fn section(
    state: LessonState,
    GallerySection { title, about, lessons }: GallerySection,
) -> impl IntoView {
    let total = lessons.len();
    let done = lessons.iter().filter(|listed| progress::is_done(&listed.name)).count();
    let minutes: u32 = lessons.iter().filter_map(|listed| listed.minutes).sum();
    let is_course = minutes > 0;
    let about = if is_course { format!("{about} About {minutes} minutes.") } else { about };
    let cards = lessons.into_iter().map(|listed| card(state, listed)).collect_view();
    view! {
        <div class="gallery-head">
            <h3>{title}</h3>
            <span class="muted">{about}</span>
            <span class="tag">{format!("{done} of {total} done")}</span>
        </div>
        <ul class="gallery-cards" data-course=is_course>{cards}</ul>
    }
}

fn card(state: LessonState, Listing { name, title, summary, minutes }: Listing) -> impl IntoView {
    let is_done = progress::is_done(&name);
    let standing = match progress::page(&name) {
        _ if is_done => "done".into(),
        0 => minutes.map(|minutes| format!("{minutes} min")).unwrap_or_default(),
        index => format!("at page {}", index + 1),
    };
    let open = move |_| {
        state.gallery_open.set(false);
        state.open_listed(name.clone());
    };
    view! {
        <li>
            <button class="card" data-done=is_done on:click=open>
                <strong>{title}</strong>
                <span class="tag">{standing}</span>
                <span class="muted">{summary}</span>
            </button>
        </li>
    }
}
