//! Bindings to `glue/editor.ts`.

use js_sys::{Array, Uint32Array};
use skewlab::playground::Location;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    #[derive(Clone)]
    pub type Editor;

    #[wasm_bindgen(js_name = openEditor, catch)]
    async fn open_editor(
        host: &HtmlElement,
        label: &str,
        listener: JsValue,
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str);

    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &Editor, problems: &Array);

    #[wasm_bindgen(method)]
    pub fn light(this: &Editor, span: Option<Uint32Array>, scroll: bool);

    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, span: Uint32Array);
}

/// `listener` gets the whole text after each change by the user, and whether that was a paste.
pub async fn open(
    host: &HtmlElement,
    label: &str,
    listener: impl Fn(String, bool) + 'static,
) -> Option<Editor> {
    let listener = Closure::<dyn Fn(String, bool)>::new(listener).into_js_value();
    open_editor(host, label, listener).await.ok().map(JsCast::unchecked_into)
}

pub fn span(at: Location) -> Uint32Array {
    Uint32Array::from([at.line, at.column, at.end_line, at.end_column].as_slice())
}
