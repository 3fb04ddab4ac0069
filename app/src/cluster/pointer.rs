//! Dragging with a mouse, a finger or a pen.

use gloo_timers::callback::{Interval, Timeout};
use leptos::ev::{self, PointerEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::drag_payload::{DragPayload, DropTarget};
use super::drag_state::DragState;
use crate::browser::{find_in_page, on_window};

/// A press that moves less than this is a click.
const SLOP_PX: i32 = 5;
/// A drag this near the top or bottom scrolls.
const EDGE_PX: f64 = 40.0;
const SCROLL_INTERVAL_MS: u32 = 16;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub position: RwSignal<(i32, i32)>,
    pub over: RwSignal<Option<DropTarget>>,
    /// The innermost target that the current event has bubbled through.
    offer: StoredValue<Option<DropTarget>>,
    pressed: StoredValue<Option<DragPayload>>,
    /// A drag that ends where it began is followed by a click.
    moved: StoredValue<bool>,
    drag: DragState,
}

impl Pointer {
    pub fn listen() -> Self {
        let pointer = Self {
            position: RwSignal::new((0, 0)),
            over: RwSignal::new(None),
            offer: StoredValue::new(None),
            pressed: StoredValue::new(None),
            moved: StoredValue::new(false),
            drag: expect_context(),
        };
        on_window(ev::pointermove, move |event| pointer.travel(&event));
        // Scrolling brings another target under a pointer that has not moved.
        on_window(ev::pointerover, move |event| pointer.travel(&event));
        on_window(ev::pointerup, move |_| pointer.lift(pointer.offer.write_value().take()));
        on_window(ev::pointercancel, move |_| pointer.lift(None));
        // The timer stops when the effect's next run drops it.
        Effect::new(move |_| {
            let scroll = move || scroll_near_edges(pointer.position.get_untracked().1.into());
            pointer.is_dragging().then(|| Interval::new(SCROLL_INTERVAL_MS, scroll))
        });
        pointer
    }

    pub fn is_dragging(self) -> bool {
        self.drag.active.read().as_ref().is_some_and(|active| active.dragged)
    }

    /// Whether a click is one, and not the end of a drag.
    pub fn clicked(self) -> bool {
        !self.moved.get_value()
    }

    /// The innermost source of a press wins, because it hears first.
    pub fn press(self, event: &PointerEvent, payload: DragPayload) {
        if event.button() != 0 || !event.is_primary() || self.pressed.read_value().is_some() {
            return;
        }
        // A touch is captured by the element it began on; the targets must hear it move instead.
        if let Some(source) = event.target().and_then(|it| it.dyn_into::<Element>().ok()) {
            _ = source.release_pointer_capture(event.pointer_id());
        }
        self.position.set((event.client_x(), event.client_y()));
        self.pressed.set_value(Some(payload));
    }

    pub fn pass_over(self, target: &DropTarget) {
        if self.offer.read_value().is_none() && self.is_dragging() && self.drag.accepts(target) {
            self.offer.set_value(Some(target.clone()));
        }
    }

    fn travel(self, event: &PointerEvent) {
        let (x, y) = (event.client_x(), event.client_y());
        let (from_x, from_y) = self.position.get_untracked();
        let far = (x - from_x).abs().max((y - from_y).abs()) >= SLOP_PX;
        let pressed = self.pressed.write_value().take_if(|_| far);
        if let Some(payload) = pressed {
            self.moved.set_value(true);
            self.drag.start(payload);
        }
        let offer = self.offer.write_value().take();
        if self.is_dragging() {
            self.position.set((x, y));
            if *self.over.read_untracked() != offer {
                self.over.set(offer);
            }
        }
    }

    fn lift(self, target: Option<DropTarget>) {
        self.pressed.set_value(None);
        self.over.set(None);
        Timeout::new(0, move || self.moved.set_value(false)).forget();
        match target {
            _ if !self.is_dragging() => {}
            Some(target) => self.drag.put_down(target),
            None => self.drag.cancel(),
        }
    }
}

/// Scrolls the picture or, in the narrow layout where it does not scroll itself, the page.
fn scroll_near_edges(y: f64) {
    let Some(picture) = find_in_page(".picture-scroll").pop() else { return };
    let push = |top: f64, bottom: f64| {
        ((y - bottom + EDGE_PX).clamp(0.0, EDGE_PX) - (top + EDGE_PX - y).clamp(0.0, EDGE_PX)) / 3.0
    };
    if picture.scroll_height() > picture.client_height() {
        let rect = picture.get_bounding_client_rect();
        picture.scroll_by_with_x_and_y(0.0, push(rect.top(), rect.bottom()));
    } else if let Some(height) = window().inner_height().ok().and_then(|it| it.as_f64()) {
        window().scroll_by_with_x_and_y(0.0, push(0.0, height));
    }
}
