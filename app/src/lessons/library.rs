//! Fetches lesson files, and has the worker read them. Each error is for the user.

use gloo_net::http;
use skewlab::playground::lessons::{
    GallerySection, LessonView, OpenLesson, ReadGallery, WriteQuiz,
};
use web_sys::AbortSignal;

use super::quiz;
use crate::browser::asset_url;
use crate::engine::{Engine, EngineError};
use crate::sharing::LessonSource;

/// The gallery's lessons are checked by the tests, and anyone else's on this many seeds.
const SEEDS: u32 = 10;
const FETCH_MS: u32 = 10_000;

pub struct LoadedLesson {
    /// In the gallery.
    pub name: Option<String>,
    pub text: String,
    pub view: LessonView,
}

pub async fn sections(engine: Engine) -> Result<Vec<GallerySection>, String> {
    engine.ask(ReadGallery(fetch("index").await?)).await.map_err(EngineError::message)
}

/// A name comes from the address, so only one that `sections` lists is fetched.
pub async fn lesson(
    engine: Engine,
    source: LessonSource,
    sections: &[GallerySection],
) -> Result<LoadedLesson, String> {
    let (name, text, seeds) = match source {
        LessonSource::Text(text) => (None, text, SEEDS),
        LessonSource::Named(name) => {
            let mut listed = sections.iter().flat_map(|it| &it.lessons);
            let text = match quiz::seed(&name) {
                Some(seed) => engine.ask(WriteQuiz(seed)).await.map_err(EngineError::message)?,
                None if listed.any(|listed| listed.name == name) => fetch(&name).await?,
                None => return Err("The gallery has no lesson of that name.".into()),
            };
            (Some(name), text, 0)
        }
    };
    let view =
        engine.ask(OpenLesson { text: text.clone(), seeds }).await.map_err(EngineError::message)?;
    Ok(LoadedLesson { name, text, view })
}

async fn fetch(name: &str) -> Result<String, String> {
    let url = asset_url(&format!("lessons/{name}.yaml"));
    let deadline = AbortSignal::timeout_with_u32(FETCH_MS);
    let text = match http::Request::get(&url).abort_signal(Some(&deadline)).send().await {
        Ok(response) if response.ok() => response.text().await.ok(),
        _ => None,
    };
    text.ok_or_else(|| "It could not be fetched. Check the connection, or reload.".into())
}
