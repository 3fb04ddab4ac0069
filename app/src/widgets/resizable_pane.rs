//! The edge of a pane, which resizes it by a drag or the arrow keys, and folds it.

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html;
use leptos::prelude::*;

use super::Icon;

const NARROWEST_PX: i32 = 240;
/// What the rest of the page keeps.
const REST_PX: i32 = 420;
const KEY_STEP_PX: i32 = 32;

/// The side of the page that the pane is on.
#[derive(Clone, Copy, PartialEq)]
pub enum PaneSide {
    Left,
    Right,
}

#[component]
pub fn ResizablePane(
    /// Completes "Resize …" and "Fold …".
    name: &'static str,
    class: &'static str,
    side: PaneSide,
    #[prop(into)] is_open: Signal<bool>,
    #[prop(into)] fold: Callback<()>,
    children: Children,
) -> impl IntoView {
    let pane = NodeRef::<html::Div>::new();
    // `None` leaves the width to the styles.
    let chosen = RwSignal::new(None::<i32>);
    let width = move || pane.get_untracked().map_or(NARROWEST_PX, |pane| pane.offset_width());
    let widest =
        || document().body().map_or(0, |body| body.client_width() - REST_PX).max(NARROWEST_PX);
    let direction = if side == PaneSide::Left { 1 } else { -1 };
    let resize = move |from: i32, moved: i32| {
        chosen.set(Some((from + direction * moved).clamp(NARROWEST_PX, widest())));
    };
    // The pointer's place and the pane's width when the drag began.
    let grabbed = StoredValue::new(None::<(i32, i32)>);
    let grab = move |event: PointerEvent| {
        _ = event_target::<web_sys::Element>(&event).set_pointer_capture(event.pointer_id());
        grabbed.set_value(Some((event.client_x(), width())));
    };
    let drag = move |event: PointerEvent| {
        if let Some((x, from)) = grabbed.get_value() {
            resize(from, event.client_x() - x);
        }
    };
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowLeft" => resize(width(), -KEY_STEP_PX),
            "ArrowRight" => resize(width(), KEY_STEP_PX),
            "Enter" => fold.run(()),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div
            class=format!("pane {class}")
            node_ref=pane
            data-folded=move || !is_open.get()
            style=("--width", move || chosen.get().map(|width| format!("{width}px")))
        >
            {children()}
            <div
                class="splitter"
                role="separator"
                tabindex="0"
                aria-orientation="vertical"
                aria-label=format!("Resize {name}")
                aria-valuemin=NARROWEST_PX
                aria-valuemax=widest
                aria-valuenow=move || chosen.get().or(pane.get().map(|_| width())).unwrap_or(NARROWEST_PX)
                on:pointerdown=grab
                on:pointermove=drag
                on:lostpointercapture=move |_| grabbed.set_value(None)
                on:dblclick=move |_| chosen.set(None)
                on:keydown=on_key
            ></div>
            <button
                class="button icon-button fold-pane"
                aria-label=format!("Fold {name}")
                title=format!("Fold {name}")
                on:click=move |_| fold.run(())
            >
                <Icon name=if side == PaneSide::Left { "previous" } else { "next" } />
            </button>
        </div>
    }
}
