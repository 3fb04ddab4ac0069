//! What a view sets on an element, beyond its fixed attributes.

use std::any::Any;
use std::borrow::Cow;

use leptos::ev::{Custom, EventDescriptor};
use leptos::prelude::RenderEffect;
use leptos::tachys::html::event;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, HtmlElement};

use super::source::Source;
use super::{Callback, Memo, RwSignal};

pub struct Attribute(Box<(Cow<'static, str>, Setting)>);

pub enum Setting {
    Fixed(JsValue),
    Live(Callback<(), JsValue>),
    Listener(Callback<Event>),
    Reference(RwSignal<Option<Element>>),
}

impl Attribute {
    /// The name is an attribute's, or begins with `class:`, `style:`, `var:` or `prop:`.
    pub fn new(name: &'static str, value: impl IntoSetting) -> Self {
        Self::of(name.into(), value.into_setting())
    }

    pub fn on<E: EventDescriptor<EventType: JsCast>>(
        event: E,
        handler: impl Fn(E::EventType) + 'static,
    ) -> Self {
        let listener = Callback::new(move |event: Event| handler(event.unchecked_into()));
        Self::of(event.name(), Setting::Listener(listener))
    }

    pub(super) fn reference(signal: RwSignal<Option<Element>>) -> Self {
        Self::of("".into(), Setting::Reference(signal))
    }

    fn of(name: Cow<'static, str>, setting: Setting) -> Self {
        Self(Box::new((name, setting)))
    }

    pub(super) fn name(&self) -> &str {
        &self.0.0
    }

    /// An effect or a listener lasts until what is returned is dropped.
    pub(super) fn apply(self, element: &Element) -> Option<Box<dyn Any>> {
        let (name, setting) = *self.0;
        match setting {
            Setting::Fixed(value) => _ = set(element, &name, &value),
            Setting::Reference(signal) => signal.set(Some(element.clone())),
            Setting::Live(make) => {
                let element = element.clone();
                let follow = move |_| _ = set(&element, &name, &make.run(()));
                return Some(Box::new(RenderEffect::new(follow)));
            }
            Setting::Listener(handler) => {
                let listener = event::on(Custom::<Event>::new(name), move |it| handler.run(it));
                return Some(Box::new(listener.attach(element)));
            }
        }
        None
    }
}

/// `false` and null remove an attribute.
fn set(element: &Element, name: &str, value: &JsValue) -> Result<(), JsValue> {
    let text = value.as_string().or_else(|| value.is_truthy().then(String::new));
    let style = |name: &str| {
        let style = element.unchecked_ref::<HtmlElement>().style();
        style.set_property(name, text.as_deref().unwrap_or_default())
    };
    match (name.split_once(':'), &text) {
        (Some(("prop", name)), _) => js_sys::Reflect::set(element, &name.into(), value).map(drop),
        (Some(("class", name)), _) => {
            element.class_list().toggle_with_force(name, text.is_some()).map(drop)
        }
        (Some(("var", name)), _) => style(&format!("--{name}")),
        (Some((_, name)), _) => style(name),
        // Setting it anew would reload an image, and restyle anything.
        _ if element.get_attribute(name) == text => Ok(()),
        (None, Some(text)) => element.set_attribute(name, text),
        (None, None) => element.remove_attribute(name),
    }
}

/// A value that an attribute can have.
pub trait Plain: Into<JsValue> {}

impl Plain for bool {}
impl Plain for &str {}
impl Plain for String {}
impl Plain for Option<&str> {}
impl Plain for Option<String> {}

pub trait IntoSetting {
    fn into_setting(self) -> Setting;
}

macro_rules! fixed {
    ($($plain:ty),*) => {$(
        impl IntoSetting for $plain {
            fn into_setting(self) -> Setting {
                Setting::Fixed(self.into())
            }
        }
    )*};
}

fixed!(bool, &str, String, Option<String>);

impl<V: Plain, F: Fn() -> V + 'static> IntoSetting for F {
    fn into_setting(self) -> Setting {
        Setting::Live(Callback::new(move |()| self().into()))
    }
}

impl IntoSetting for Memo<String> {
    fn into_setting(self) -> Setting {
        (move || self.get()).into_setting()
    }
}
