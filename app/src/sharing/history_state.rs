//! What an entry of the browser's history holds: a save's text or, in a lesson, the array
//! `[lesson text, page, save]`.

use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::saves::Save;

#[derive(Clone, Default)]
pub struct LessonPlace {
    /// Absent for a lesson of the gallery, which the address names.
    pub text: Option<String>,
    /// Absent until the lesson has opened.
    pub page: Option<u32>,
}

pub struct HistoryState {
    pub lesson: Option<LessonPlace>,
    pub save: Option<Save>,
}

impl HistoryState {
    pub fn read() -> Self {
        let state = window().history().and_then(|history| history.state()).unwrap_or_default();
        let save = |value: JsValue| Save::read(&value.as_string()?);
        if !state.is_array() {
            return Self { lesson: None, save: save(state) };
        }
        let parts = Array::from(&state);
        let page = parts.get(1).as_f64().map(|page| page as u32);
        let lesson = LessonPlace { text: parts.get(0).as_string(), page };
        Self { lesson: Some(lesson), save: save(parts.get(2)) }
    }

    /// Replaces the current entry's, and its URL if one is given.
    pub fn write(self, url: Option<String>) {
        let save = JsValue::from(self.save.map(|save| save.written()));
        let state = match self.lesson {
            Some(LessonPlace { text, page }) => {
                Array::of3(&text.into(), &page.into(), &save).into()
            }
            None => save,
        };
        if let Ok(history) = window().history() {
            _ = history.replace_state_with_url(&state, "", url.as_deref());
        }
    }
}
