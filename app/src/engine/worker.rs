//! The Web Worker: one response for each request, in order.
//!
//! A run is a `Load` and many `Advance` messages, so the page can supersede it between any two.

use js_sys::{Array, Date, Uint8Array};
use skewlab::playground::{AnyRequest, Session, SharedText};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::wire;

pub fn serve(scope: DedicatedWorkerGlobalScope) {
    let page = scope.clone();
    let mut session = Session::with_clock(Date::now);
    let mut large_text = SharedText::default();
    let on_message = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let request = request_in(event.data().unchecked_into(), &mut large_text);
        let reply = request.answer(&mut session).expect("postcard can write every reply");
        page.post_message(&Uint8Array::from(reply.as_slice())).expect("bytes can be posted");
    });
    scope.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
}

/// Large manifests travel beside the request, so that decoding it does not copy them again.
/// `null` in their place stands for `last`, the ones that came before.
fn request_in(message: Array, last: &mut SharedText) -> AnyRequest {
    let mut request: AnyRequest = wire::decode(&message.get(0).into());
    if let Some(manifests) = request.manifests_mut().filter(|_| message.length() > 1) {
        if let Ok(bytes) = message.get(1).dyn_into::<Uint8Array>() {
            *last = String::from_utf8(bytes.to_vec()).expect("the page sends a string").into();
            // Frees them now, where the browser can. A busy worker collects no garbage.
            _ = bytes.buffer().resize(0);
        }
        *manifests = last.clone();
    }
    request
}
