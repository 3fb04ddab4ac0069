//! Requests to the worker as futures.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use futures_channel::oneshot;
use js_sys::{Array, ArrayBuffer, ArrayBufferOptions, Uint8Array};
use leptos::prelude::*;
use skewlab::playground::{AnyRequest, Refusal, Request, SharedText};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::wire;
use crate::browser::asset_url;

#[derive(Clone, Debug, PartialEq)]
pub enum EngineError {
    /// The engine's reason, for the user.
    Refused(String),
    /// The worker died, or could not start. The next request starts a new one, with no run loaded.
    Stopped,
}

impl EngineError {
    pub fn message(self) -> String {
        match self {
            Self::Refused(reason) => reason,
            Self::Stopped => "The engine stopped before it could answer. Try again.".into(),
        }
    }
}

/// One worker, and so one run at a time. A second run needs a second `Engine`.
#[derive(Clone, Copy)]
pub struct Engine {
    connection: StoredValue<Option<Connection>, LocalStorage>,
    /// How many workers have died.
    pub deaths: RwSignal<u32>,
}

impl Engine {
    pub fn start() -> Self {
        Self { connection: StoredValue::new_local(None), deaths: RwSignal::new(0) }
    }

    pub async fn ask<R: Request>(self, request: R) -> Result<R::Reply, EngineError> {
        let answer = self.connection.try_update_value(|connection| {
            if connection.as_ref().is_none_or(|connection| connection.dead.get()) {
                *connection = Connection::open(self.deaths);
            }
            connection.as_mut()?.send(request.into())
        });
        let bytes =
            answer.flatten().ok_or(EngineError::Stopped)?.await.or(Err(EngineError::Stopped))?;
        let reply: Result<R::Reply, Refusal> = wire::decode(&bytes);
        reply.map_err(|Refusal(reason)| EngineError::Refused(reason))
    }

    /// Ends the worker, however busy it is. Open requests fail with `EngineError::Stopped`.
    pub fn stop(self) {
        self.connection.set_value(None);
    }
}

/// The worker answers in order, so the oldest sender gets the next response.
type Waiting = Rc<RefCell<VecDeque<oneshot::Sender<Uint8Array>>>>;

struct Connection {
    worker: Worker,
    waiting: Waiting,
    dead: Rc<Cell<bool>>,
    /// The last large manifests that were sent, which the worker keeps.
    large_text: SharedText,
    _listener: Closure<dyn FnMut(Event)>,
}

impl Connection {
    fn open(deaths: RwSignal<u32>) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(&asset_url("start-worker.js"), &options).ok()?;
        worker.post_message(&wasm_bindgen::module()).ok()?;
        let waiting = Waiting::default();
        let dead = Rc::new(Cell::new(false));
        let listener = Closure::<dyn FnMut(Event)>::new({
            let (worker, waiting, dead) = (worker.clone(), waiting.clone(), dead.clone());
            move |event: Event| match response_in(&event) {
                Some(response) => {
                    if let Some(asker) = waiting.borrow_mut().pop_front() {
                        _ = asker.send(response);
                    }
                }
                None => {
                    event.prevent_default();
                    worker.terminate();
                    waiting.borrow_mut().clear();
                    if !dead.replace(true) {
                        deaths.update(|count| *count += 1);
                    }
                }
            }
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        Some(Self { worker, waiting, dead, large_text: SharedText::default(), _listener: listener })
    }

    /// Posts the request and, apart from it, any large manifests.
    fn send(&mut self, mut request: AnyRequest) -> Option<oneshot::Receiver<Uint8Array>> {
        let large = request.manifests_mut().filter(|text| text.is_large()).map(std::mem::take);
        let bytes = wire::encode(&request);
        let (message, moved) = (Array::of1(&bytes), Array::of1(&bytes.buffer()));
        if large.as_ref().is_some_and(|text| text.is_shared_with(&self.large_text)) {
            message.push(&JsValue::NULL);
        } else if let Some(text) = large {
            let resizable = ArrayBufferOptions::new(text.len());
            let bytes = Uint8Array::new(&ArrayBuffer::new_with_options(text.len(), &resizable));
            bytes.copy_from(text.as_bytes());
            message.push(&bytes);
            moved.push(&bytes.buffer());
            self.large_text = text;
        }
        self.worker.post_message_with_transfer(&message, &moved).ok()?;
        let (sender, receiver) = oneshot::channel();
        self.waiting.borrow_mut().push_back(sender);
        Some(receiver)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

fn response_in(event: &Event) -> Option<Uint8Array> {
    Some(event.dyn_ref::<MessageEvent>()?.data().into())
}
