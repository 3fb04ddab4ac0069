//! Fetches lesson files, and has the worker read them. Each error is for the user.

use skewlab::playground::lessons::{Answer, LessonView, Question, Section};
use skewlab::playground::{Request, Response};

use crate::browser::{asset_url, fetch_text};
use crate::engine::{Engine, Failure};
use crate::sharing::LessonSource;

/// The gallery's lessons are checked by the tests, and anyone else's on this many seeds.
const SEEDS: u32 = 10;

pub struct Lesson {
    /// In the gallery.
    pub name: Option<String>,
    pub text: String,
    pub view: LessonView,
}

pub async fn ask(engine: Engine, question: Question) -> Result<Answer, String> {
    match engine.ask(Request::Lessons(question.into())).await.map_err(Failure::message)? {
        Response::Lessons(answer) => Ok(*answer),
        _ => Err(Failure::Stopped.message()),
    }
}

pub async fn sections(engine: Engine) -> Result<Vec<Section>, String> {
    match ask(engine, Question::Gallery(fetch("index").await?)).await? {
        Answer::Gallery(sections) => Ok(sections),
        _ => Err(Failure::Stopped.message()),
    }
}

/// A name comes from the address, so only one that `sections` lists is fetched.
pub async fn lesson(
    engine: Engine,
    source: LessonSource,
    sections: &[Section],
) -> Result<Lesson, String> {
    let (name, text, seeds) = match source {
        LessonSource::Text(text) => (None, text, SEEDS),
        LessonSource::Named(name) => {
            if !sections.iter().flat_map(|it| &it.lessons).any(|listed| listed.name == name) {
                return Err("The gallery has no lesson of that name.".into());
            }
            let text = fetch(&name).await?;
            (Some(name), text, 0)
        }
    };
    match ask(engine, Question::Open { text: text.clone(), seeds }).await? {
        Answer::Lesson(view) => Ok(Lesson { name, text, view }),
        _ => Err(Failure::Stopped.message()),
    }
}

async fn fetch(name: &str) -> Result<String, String> {
    let fetched = fetch_text(&asset_url(&format!("lessons/{name}.yaml"))).await;
    let text = fetched.ok().and_then(|text| text.as_string());
    text.ok_or_else(|| "It could not be fetched. Check the connection, or reload.".into())
}
