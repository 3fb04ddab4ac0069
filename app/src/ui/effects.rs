//! Work that lasts as long as the component that starts it.

use std::pin::Pin;

use leptos::ev::EventDescriptor;
use leptos::prelude::{Effect, window_event_listener_untyped};
use send_wrapper::SendWrapper;
use wasm_bindgen::JsCast;
use web_sys::Event;

use super::Callback;

pub fn effect(run: impl Fn() + 'static) {
    fn start(run: Callback) {
        Effect::new(move || run.run(()));
    }
    start(run.into());
}

pub fn on_cleanup(run: impl Fn() + 'static) {
    fn register(run: SendWrapper<Callback>) {
        leptos::prelude::on_cleanup(move || run.run(()));
    }
    register(SendWrapper::new(run.into()));
}

pub fn on_window<E: EventDescriptor<EventType: JsCast>>(
    event: E,
    handler: impl Fn(E::EventType) + 'static,
) {
    fn listen(name: &str, handler: Callback<Event>) {
        let listener = window_event_listener_untyped(name, move |event| handler.run(event));
        leptos::prelude::on_cleanup(move || listener.remove());
    }
    listen(&event.name(), Callback::new(move |event: Event| handler(event.unchecked_into())));
}

/// Unlike the others, it outlives its component.
pub fn spawn_local(work: impl Future<Output = ()> + 'static) {
    leptos::task::spawn_local(Box::pin(work) as Pin<Box<dyn Future<Output = ()>>>);
}
