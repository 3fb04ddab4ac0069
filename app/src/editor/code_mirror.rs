//! Bindings to `glue/editor.ts`.

use js_sys::{Array, Uint32Array};
use skewlab::playground::{Location, SharedText};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::text_input::TextOrigin;

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    #[derive(Clone)]
    pub type Editor;

    #[wasm_bindgen(js_name = openEditor, catch)]
    async fn open_editor(
        host: &HtmlElement,
        label: &str,
        most_length: usize,
        listener: JsValue,
        words_after: JsValue,
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str);

    #[wasm_bindgen(method, js_name = setExcerpt)]
    pub fn set_excerpt(this: &Editor, text: &str, first_line: u32);

    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &Editor, problems: &Array);

    #[wasm_bindgen(method)]
    pub fn light(this: &Editor, span: Option<Uint32Array>, scroll: bool);

    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, span: Uint32Array);
}

/// `listener` gets the whole text after each change by the user. `words_after` gives the help for
/// the place after a text.
pub async fn open(
    host: &HtmlElement,
    label: &str,
    listener: impl Fn(String, TextOrigin) + 'static,
    words_after: impl Fn(String) -> Array + 'static,
) -> Option<Editor> {
    let listener = Closure::<dyn Fn(String, bool, bool)>::new(move |text, pasted, whole| {
        let origin = match (pasted, whole) {
            (false, _) => TextOrigin::Typed,
            (true, false) => TextOrigin::Pasted,
            (true, true) => TextOrigin::Replacing,
        };
        listener(text, origin);
    });
    let words_after = Closure::<dyn Fn(String) -> Array>::new(words_after).into_js_value();
    open_editor(host, label, SharedText::LARGE_BYTES, listener.into_js_value(), words_after)
        .await
        .ok()
        .map(JsCast::unchecked_into)
}

pub fn span(at: Location) -> Uint32Array {
    Uint32Array::from([at.line, at.column, at.end_line, at.end_column].as_slice())
}
