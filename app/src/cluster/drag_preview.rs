//! Shows and announces what is being dragged.

use leptos::prelude::*;

use super::drag_state::{ActiveDrag, DragState};
use super::pointer::Pointer;
use crate::widgets::Icon;

#[component]
pub fn DragPreview() -> impl IntoView {
    let drag = expect_context::<DragState>();
    let pointer = expect_context::<Pointer>();
    let draw = move |ActiveDrag { payload, dragged }| {
        let action = format!("{} {}", payload.verb(), payload.label());
        if !dragged {
            return view! {
                <div class="toast">
                    <span>{format!("{action}: choose a place. Arrow keys move, Enter drops.")}</span>
                    <button class="button" on:click=move |_| drag.cancel()>
                        "Cancel"
                    </button>
                </div>
            }.into_any();
        }
        let words = move || match &*pointer.over.read() {
            Some(target) => format!("{action} to {}", target.name()),
            None => action.clone(),
        };
        let position = move || {
            let (x, y) = pointer.position.get();
            format!("{x}px {y}px")
        };
        view! {
            <div class="ghost" style:translate=position>
                <Icon name="grip" />
                {words}
            </div>
        }
        .into_any()
    };
    view! {
        <div class="toasts" role="status" aria-label="Carrying">
            {move || drag.active.get().map(draw)}
        </div>
    }
}
