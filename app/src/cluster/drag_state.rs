//! Picking up and putting down, whether by pointer, click or keyboard.

use leptos::ev;
use leptos::prelude::*;
use skewlab::playground::Edit;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::drag_payload::{DragPayload, DropTarget};
use super::edits::Edits;
use crate::browser::{find_in_page, focus_first, on_window};
use crate::state::Viewpoint;
use crate::widgets::Toaster;

/// The buttons that stand for the targets while no pointer drags.
pub const DROP_BUTTONS: &str = ".drop-here, .bin[data-accepts]";

#[derive(Clone, PartialEq)]
pub struct ActiveDrag {
    pub payload: DragPayload,
    pub dragged: bool,
}

#[derive(Clone, Copy)]
pub struct DragState {
    pub active: RwSignal<Option<ActiveDrag>>,
    /// What had the focus before the drop buttons did.
    origin: StoredValue<Option<HtmlElement>, LocalStorage>,
    edits: Edits,
    toaster: Toaster,
    view: Viewpoint,
}

impl DragState {
    pub fn new() -> Self {
        let drag = Self {
            active: RwSignal::new(None),
            origin: StoredValue::new_local(None),
            edits: expect_context(),
            toaster: expect_context(),
            view: expect_context(),
        };
        on_window(ev::keydown, move |event| {
            if event.key() == "Escape" {
                drag.cancel();
            }
        });
        drag
    }

    pub fn accepts(self, target: &DropTarget) -> bool {
        self.active.read().as_ref().is_some_and(|active| active.payload.fits(target))
    }

    pub fn start(self, payload: DragPayload) {
        self.hold(ActiveDrag { payload, dragged: true });
    }

    /// Holds the payload until one of the drop buttons is pressed. A second time, lets it go.
    pub fn pick_up(self, payload: DragPayload) {
        if self.active.read_untracked().as_ref().is_some_and(|active| active.payload == payload) {
            return self.cancel();
        }
        self.origin.set_value(document().active_element().and_then(|it| it.dyn_into().ok()));
        self.hold(ActiveDrag { payload, dragged: false });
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

    pub fn put_down(self, target: DropTarget) {
        match (self.release(), target) {
            (Some(DragPayload::New { piece, count }), DropTarget::Group { place, .. }) => {
                self.edits.apply(Edit::Add { piece, into: place, count });
            }
            (Some(DragPayload::Items { items, .. }), DropTarget::Group { place, .. }) => {
                self.edits.apply(Edit::Move { items, into: place });
            }
            (Some(DragPayload::Items { items, .. }), DropTarget::Bin) => {
                self.edits.apply(Edit::Delete(items))
            }
            (Some(DragPayload::Pod { pin_name: pod, .. }), DropTarget::Node(node)) => {
                self.edits.apply(Edit::Pin { pod, node: Some(node) });
            }
            (Some(DragPayload::Pod { pin_name: pod, .. }), DropTarget::Bin) => {
                self.edits.apply(Edit::Pin { pod, node: None });
            }
            _ => {}
        }
    }

    fn hold(self, active: ActiveDrag) {
        self.view.playing.set(false);
        self.toaster.clear();
        self.active.set(Some(active));
    }

    fn release(self) -> Option<DragPayload> {
        self.active.read_untracked().as_ref()?;
        let active = self.active.write().take()?;
        if !active.dragged {
            focus_first(self.origin.get_value().as_slice());
        }
        Some(active.payload)
    }
}
