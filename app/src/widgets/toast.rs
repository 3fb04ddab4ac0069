//! Short messages, shown for a while and read out by screen readers.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use super::{Icon, IconButton};
use crate::browser::copy_text;

const SHOWN_MS: u32 = 5000;

#[derive(Clone)]
struct Message {
    text: String,
    is_problem: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Toaster {
    message: RwSignal<Option<Message>>,
    timer: StoredValue<Option<Timeout>, LocalStorage>,
}

impl Toaster {
    pub fn say(self, text: impl Into<String>) {
        self.show(Some(Message { text: text.into(), is_problem: false }));
        self.timer.set_value(Some(Timeout::new(SHOWN_MS, move || self.clear())));
    }

    /// Stays until it is dismissed or replaced.
    pub fn warn(self, text: impl Into<String>) {
        self.show(Some(Message { text: text.into(), is_problem: true }));
    }

    pub fn clear(self) {
        self.show(None);
    }

    /// Puts `text` on the clipboard and says how that went.
    pub fn copy(self, what: &'static str, text: String) {
        self.copy_when_ready(what, async { Some(text) });
    }

    /// Call it in the handler of the user's gesture. Without a text, nothing is said.
    pub fn copy_when_ready(
        self,
        what: &'static str,
        text: impl Future<Output = Option<String>> + 'static,
    ) {
        let text = future_to_promise(async { text.await.map(JsValue::from).ok_or(JsValue::NULL) });
        let copying = JsFuture::from(copy_text(text.clone()));
        spawn_local(async move {
            match (JsFuture::from(text).await, copying.await) {
                (Err(_), _) => {}
                (_, Ok(_)) => self.say(format!("Copied {what}.")),
                (_, Err(_)) => self.warn(format!("The browser did not allow copying {what}.")),
            }
        });
    }

    fn show(self, message: Option<Message>) {
        self.timer.set_value(None);
        self.message.set(message);
    }
}

#[component]
pub fn Toast() -> impl IntoView {
    let toaster = expect_context::<Toaster>();
    let draw = move |Message { text, is_problem }| {
        let dismiss = move || toaster.clear();
        view! {
            <div class="toast" data-problem=is_problem>
                <Icon name=if is_problem { "warning" } else { "check" } />
                <span>{text}</span>
                {is_problem
                    .then(|| view! { <IconButton icon="cross" label="Dismiss" action=dismiss /> })}
            </div>
        }
    };
    view! {
        <div class="toasts" role="status" aria-label="Messages">
            {move || toaster.message.get().map(draw)}
        </div>
    }
}
