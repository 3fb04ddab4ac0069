//! The Web Worker: one response for each request, in order.
//!
//! A run is a `Load` and many `Advance` messages, so the page can supersede it between any two.

use js_sys::{Array, Date, Uint8Array};
use skewlab::playground::{Request, Response, Session};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::wire;

const TURN_MS: f64 = 100.0;

pub fn serve(scope: DedicatedWorkerGlobalScope) {
    let page = scope.clone();
    let mut session = Session::default();
    let on_message = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let request = request_in(event.data().unchecked_into());
        page.post_message(&wire::encode(&answer(&mut session, request)))
            .expect("bytes can be posted");
    });
    scope.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
}

/// The engine has no clock, and its slices are sized for its slowest case. So a run goes on
/// for a turn, while there are pods to place.
fn answer(session: &mut Session, request: Request) -> Response {
    let end = Date::now() + TURN_MS;
    let mut response = session.answer(request);
    while matches!(response, Response::Running { pods_left: 1.., .. }) && Date::now() < end {
        response = session.answer(Request::Advance);
    }
    response
}

/// Large manifests travel beside the request, so that decoding it does not copy them again.
fn request_in(message: Array) -> Request {
    let mut request: Request = wire::decode(&message.get(0).into());
    if let Some(manifests) = request.manifests_mut().filter(|_| message.length() > 1) {
        let bytes = Uint8Array::from(message.get(1));
        *manifests = String::from_utf8(bytes.to_vec()).expect("the page sends a string").into();
        // Frees them now, where the browser can. A busy worker collects no garbage.
        _ = bytes.buffer().resize(0);
    }
    request
}
