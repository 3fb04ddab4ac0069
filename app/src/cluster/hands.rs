//! Picking up and putting down, whether by pointer, click or keyboard.

use leptos::ev;
use skewlab::playground::Edit;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::cargo::{Cargo, Target};
use super::edits::Edits;
use crate::browser::{find_in_page, focus_first};
use crate::state::Viewpoint;
use crate::ui::*;
use crate::widgets::Toaster;

/// The buttons that stand for the targets while no pointer drags.
pub const DROP_BUTTONS: &str = ".drop-here, .bin[data-accepts]";

#[derive(Clone, PartialEq)]
pub struct Held {
    pub cargo: Cargo,
    pub dragged: bool,
}

#[derive(Clone, Copy)]
pub struct Hands {
    pub held: RwSignal<Option<Held>>,
    /// What had the focus before the drop buttons did.
    origin: StoredValue<Option<HtmlElement>>,
    edits: Edits,
    toaster: Toaster,
    view: Viewpoint,
}

impl Hands {
    pub fn new() -> Self {
        let hands = Self {
            held: RwSignal::new(None),
            origin: StoredValue::new(None),
            edits: expect_context(),
            toaster: expect_context(),
            view: expect_context(),
        };
        on_window(ev::keydown, move |event| {
            if event.key() == "Escape" {
                hands.cancel();
            }
        });
        effect(move || {
            hands.view.frame.track();
            request_animation_frame(move || hands.follow_moved_item());
        });
        hands
    }

    pub fn accepts(self, target: &Target) -> bool {
        self.held.read().as_ref().is_some_and(|held| held.cargo.fits(target))
    }

    pub fn drag(self, cargo: Cargo) {
        self.hold(Held { cargo, dragged: true });
    }

    /// Holds the cargo until one of the drop buttons is pressed. A second time, lets it go.
    pub fn pick_up(self, cargo: Cargo) {
        if self.held.read_untracked().as_ref().is_some_and(|held| held.cargo == cargo) {
            return self.cancel();
        }
        self.origin.set_value(document().active_element().and_then(|it| it.dyn_into().ok()));
        self.hold(Held { cargo, dragged: false });
        request_animation_frame(|| {
            let places = find_in_page(".drop-here");
            focus_first(&if places.is_empty() { find_in_page(DROP_BUTTONS) } else { places });
        });
    }

    pub fn cancel(self) {
        if self.release().is_some() {
            self.toaster.say("Cancelled. Nothing changed.");
        }
    }

    pub fn put_down(self, target: Target) {
        match (self.release(), target) {
            (Some(Cargo::New { piece, count }), Target::Group { place, .. }) => {
                self.edits.apply(Edit::Add { piece, into: place, count });
            }
            (Some(Cargo::Items { items, .. }), Target::Group { place, .. }) => {
                self.edits.apply(Edit::Move { items, into: place });
            }
            (Some(Cargo::Items { items, .. }), Target::Bin) => {
                self.edits.apply(Edit::Delete(items))
            }
            (Some(Cargo::Pod { pin_name, label, .. }), Target::Node(node)) => {
                self.edits.pin(pin_name, &label, Some(node));
            }
            (Some(Cargo::Pod { pin_name, label, .. }), Target::Bin) => {
                self.edits.pin(pin_name, &label, None);
            }
            _ => {}
        }
    }

    fn hold(self, held: Held) {
        self.view.playing.set(false);
        self.toaster.clear();
        self.held.set(Some(held));
    }

    fn release(self) -> Option<Cargo> {
        self.held.read_untracked().as_ref()?;
        let held = self.held.update(Option::take)?;
        if !held.dragged {
            focus_first(self.origin.get_value().as_slice());
        }
        Some(held.cargo)
    }

    /// A moved item is drawn anew, so the focus goes to its new grip, or to the picture.
    fn follow_moved_item(self) {
        let gone = self.origin.update_value(|origin| origin.take_if(|it| !it.is_connected()));
        let Some(gone) = gone else { return };
        if document().active_element() == document().body().map(Into::into) {
            let mut heirs = find_in_page(".grip");
            heirs.retain(|grip| {
                grip.get_attribute("aria-label") == gone.get_attribute("aria-label")
            });
            heirs.extend(find_in_page(".picture-scroll"));
            focus_first(&heirs);
        }
    }
}
