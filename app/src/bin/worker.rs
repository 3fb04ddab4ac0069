//! The Web Worker: one response for each request, in order.
//!
//! A run is a `Load` and many `Advance` messages, so the page can supersede it between any two.

use js_sys::Uint8Array;
use skewlab::playground::{Request, Session};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn main() {
    console_error_panic_hook::set_once();
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let page = scope.clone();
    let mut session = Session::default();
    let on_message = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let request: Request = postcard::from_bytes(&Uint8Array::new(&event.data()).to_vec())
            .expect("the page and the worker come from one build");
        let response = postcard::to_allocvec(&session.answer(request))
            .expect("every response can be serialised");
        page.post_message(&Uint8Array::from(response.as_slice())).expect("bytes can be posted");
    });
    scope.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
}
