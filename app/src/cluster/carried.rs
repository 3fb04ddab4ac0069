//! Shows and announces what is being carried.

use super::hands::{Hands, Held};
use super::pointer::Pointer;
use crate::ui::*;
use crate::widgets::Icon;

#[component]
pub fn CarriedCargo() -> impl IntoView {
    let hands = expect_context::<Hands>();
    let pointer = expect_context::<Pointer>();
    let draw = move |Held { cargo, dragged }| {
        let action = format!("{} {}", cargo.verb(), cargo.label());
        if !dragged {
            return view! {
                <div class="toast">
                    <span>{format!("{action}: choose a place. Arrow keys move, Enter drops.")}</span>
                    <button class="button" on:click=move |_| hands.cancel()>
                        "Cancel"
                    </button>
                </div>
            };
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
    };
    view! {
        <div class="toasts" role="status" aria-label="Carrying">
            {move || hands.held.get().map(draw)}
        </div>
    }
}
