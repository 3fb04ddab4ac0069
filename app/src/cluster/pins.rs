//! The click and keyboard route to pinning the pod that the user asked about.

use leptos::prelude::*;
use skewlab::playground::{Edit, Frame, PodView};

use super::drag_payload::DragPayload;
use super::drag_state::DragState;
use super::edits::Edits;
use crate::state::Viewpoint;
use crate::widgets::Icon;

#[component]
pub fn PinControls() -> impl IntoView {
    let (drag, edits) = use_context::<DragState>().zip(use_context::<Edits>())?;
    let view = expect_context::<Viewpoint>();
    let payload = Memo::new(move |_| {
        view.frame
            .with(|frame| DragPayload::pod(find_pod(frame, view.request.read().pod.as_ref()?)?))
    });
    let pinned = move || matches!(*payload.read(), Some(DragPayload::Pod { pinned: true, .. }));
    let unpin = move |_| {
        if let Some(DragPayload::Pod { pin_name, .. }) = payload.get() {
            edits.apply(Edit::Pin { pod: pin_name, node: None });
        }
    };
    Some(view! {
        <button
            class="button"
            hidden=move || payload.read().is_none()
            on:click=move |_| _ = payload.get().map(|payload| drag.pick_up(payload))
        >
            <Icon name="pin" />
            "Pin to a node"
        </button>
        <button class="button" hidden=move || !pinned() on:click=unpin>
            "Unpin"
        </button>
    })
}

fn find_pod<'a>(frame: &'a Frame, id: &str) -> Option<&'a PodView> {
    let placed = frame.root.all_nodes().into_iter().flat_map(|node| &node.pods.shown);
    frame.waiting.shown.iter().chain(&frame.pending.shown).chain(placed).find(|pod| pod.id == id)
}
