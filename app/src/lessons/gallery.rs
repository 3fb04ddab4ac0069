//! The list of lessons, and the ways to bring one's own.

use gloo_file::FileList;
use gloo_file::futures::read_as_text;
use skewlab::playground::lessons::{Answer, Listing, MOST_BYTES, Question, Section};
use skewlab::playground::sharing::Kind;

use super::classroom::Classroom;
use super::{library, progress};
use crate::browser::save;
use crate::sharing::LessonSource;
use crate::ui::*;
use crate::widgets::{Dialog, Icon};

#[component]
pub fn LessonsButton() -> impl IntoView {
    let room = expect_context::<Classroom>();
    let status = RwSignal::new(String::new());
    effect(move || {
        if room.gallery_open.get() {
            spawn_local(async move {
                let trouble = room.load_sections().await.err();
                status.set(trouble.map(|it| format!("There is no list. {it}")).unwrap_or_default());
            });
        }
    });
    let draft = move |_| {
        let question = Question::Draft(room.workspace.scenario.get_untracked());
        spawn_local(async move {
            match library::ask(room.engine, question).await {
                Ok(Answer::Text(text)) => {
                    save("my-lesson.yaml", &text.into());
                    status.set("Saved my-lesson.yaml. Write its pages, then open it here.".into());
                }
                other => status.set(other.err().unwrap_or_default()),
            }
        });
    };
    let sections = move || {
        let sections = room.gallery_open.get().then(|| room.sections.get());
        each(sections.unwrap_or_default(), |it| section(room, it))
    };
    view! {
        <button class="button" on:click=move |_| room.gallery_open.set(true)>
            <Icon name="book" />
            "Lessons"
        </button>
        <div class="gallery">
            <Dialog title="Lessons" open=room.gallery_open>
                <div class="gallery-sections" tabindex="-1">
                    {sections}
                </div>
                <div class="gallery-foot">
                    <button class="button" on:click=draft>
                        <Icon name="download" />
                        "Start a lesson from this scenario"
                    </button>
                    {open_button(room, status)}
                    <p class="muted" role="status">
                        {status}
                    </p>
                </div>
            </Dialog>
        </div>
    }
}

fn open_button(room: Classroom, status: RwSignal<String>) -> View {
    let picker = NodeRef::<web_sys::HtmlInputElement>::new();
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
                Ok(text) if Kind::of(&text).is_some() => {
                    room.gallery_open.set(false);
                    room.address.open_file(text);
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

fn section(room: Classroom, Section { title, about, lessons }: Section) -> View {
    let done = lessons.iter().filter(|listed| progress::is_done(&listed.name)).count();
    view! {
        <div class="gallery-head">
            <h3>{title}</h3>
            <span class="muted">{about}</span>
            <span class="tag">{format!("{done} of {} done", lessons.len())}</span>
        </div>
        <ul class="gallery-cards">{each(lessons, |listed| card(room, listed))}</ul>
    }
}

fn card(room: Classroom, Listing { name, title, summary }: Listing) -> View {
    let is_done = progress::is_done(&name);
    let state = match progress::page(&name) {
        _ if is_done => "done".into(),
        0 => String::new(),
        index => format!("at page {}", index + 1),
    };
    let open = move |_| {
        room.gallery_open.set(false);
        room.address.open_lesson(LessonSource::Named(name.clone()));
    };
    view! {
        <li>
            <button class="card" data-done=is_done on:click=open>
                <strong>{title}</strong>
                <span class="tag">{state}</span>
                <span class="muted">{summary}</span>
            </button>
        </li>
    }
}
