//! An element of a view, once it is made.

use std::marker::PhantomData;

use leptos::prelude::untrack;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::signal::copy_handles;
use super::source::Source;
use super::{Attribute, RwSignal, effect};

pub struct NodeRef<E = HtmlElement>(RwSignal<Option<Element>>, PhantomData<fn() -> E>);

copy_handles!(NodeRef);

impl<E: JsCast + 'static> NodeRef<E> {
    pub fn new() -> Self {
        Self(RwSignal::new(None), PhantomData)
    }

    pub fn attribute(self) -> Attribute {
        Attribute::reference(self.0)
    }

    /// `None` too once its component is gone.
    pub fn get(self) -> Option<E> {
        self.0.track();
        self.get_untracked()
    }

    pub fn get_untracked(self) -> Option<E> {
        (!self.0.is_gone()).then(|| self.0.get_untracked())?.map(JsCast::unchecked_into)
    }

    pub fn on_load(self, run: impl Fn(E) + 'static) {
        effect(move || _ = self.get().map(|element| untrack(|| run(element))));
    }
}
