//! Bindings to `glue/browser.ts`, and small questions to the DOM.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_storage::{LocalStorage, Storage as _};
use js_sys::Promise;
use leptos::ev::EventDescriptor;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent, ResizeObserver, Storage};

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    #[wasm_bindgen(js_name = assetUrl)]
    pub fn asset_url(name: &str) -> String;

    #[wasm_bindgen(js_name = slideFrom)]
    pub fn slide_from(element: &Element, x: f64, y: f64);

    /// Scrolls `scroller`, and nothing around it, just enough to show `element`.
    pub fn reveal(element: &Element, scroller: &Element);

    /// Whenever what has the focus is removed or hidden, moves the focus to something near it.
    #[wasm_bindgen(js_name = keepFocus)]
    pub fn keep_focus();

    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: Promise) -> Promise;

    /// Downloads a string, bytes or a Blob.
    pub fn save(name: &str, content: &JsValue);

    #[wasm_bindgen(js_name = drawPng, catch)]
    pub async fn draw_png(url: &str) -> Result<JsValue, JsValue>;
}

/// Listens to the window for as long as the calling component lasts.
pub fn on_window<E: EventDescriptor<EventType: JsCast>>(
    event: E,
    handler: impl Fn(E::EventType) + 'static,
) {
    let options = EventListenerOptions::enable_prevent_default();
    let listener =
        EventListener::new_with_options(&window(), event.name(), options, move |event| {
            untrack(|| handler(event.clone().unchecked_into()));
        });
    StoredValue::new_local(listener);
}

/// `None` if the user has blocked it. gloo-storage alone would throw then.
pub fn local_storage() -> Option<Storage> {
    window().local_storage().is_ok_and(|storage| storage.is_some()).then(LocalStorage::raw)
}

/// Watches an element's size until it is dropped.
pub struct ResizeListener {
    observer: ResizeObserver,
    _handler: Closure<dyn Fn()>,
}

impl Drop for ResizeListener {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

pub fn on_resize(element: &Element, handler: impl Fn() + 'static) -> Option<ResizeListener> {
    let handler = Closure::<dyn Fn()>::new(handler);
    let observer = ResizeObserver::new(handler.as_ref().unchecked_ref()).ok()?;
    observer.observe(element);
    Some(ResizeListener { observer, _handler: handler })
}

pub fn prefers_reduced_motion() -> bool {
    media_matches("(prefers-reduced-motion: reduce)")
}

pub fn media_matches(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

/// The elements under `root` that match, in document order.
pub fn find_all(root: &Element, selector: &str) -> Vec<HtmlElement> {
    let Ok(list) = root.query_selector_all(selector) else { return Vec::new() };
    (0..list.length()).filter_map(|index| list.get(index)?.dyn_into().ok()).collect()
}

pub fn find_in_page(selector: &str) -> Vec<HtmlElement> {
    document().body().map(|body| find_all(&body, selector)).unwrap_or_default()
}

pub fn focus_first(elements: &[HtmlElement]) {
    if let Some(element) = elements.first() {
        _ = element.focus();
    }
}

/// The nearest element that matches, from the event's target outwards.
pub fn enclosing(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Moves the focus among `elements` for an arrow, Home or End key, and returns where it went.
pub fn rove(event: &KeyboardEvent, elements: &[HtmlElement]) -> Option<usize> {
    let last = elements.len().checked_sub(1)?;
    let active = document().active_element();
    let current = elements.iter().position(|element| Some(&**element) == active.as_ref());
    let next = match event.key().as_str() {
        "ArrowDown" | "ArrowRight" => current.filter(|&at| at < last).map_or(0, |at| at + 1),
        "ArrowUp" | "ArrowLeft" => current.and_then(|at| at.checked_sub(1)).unwrap_or(last),
        "Home" => 0,
        "End" => last,
        _ => return None,
    };
    event.prevent_default();
    _ = elements[next].focus();
    Some(next)
}
