//! The click and keyboard route to pinning the pod that the user asked about.

use skewlab::playground::{Frame, Group, PodView};

use super::cargo::Cargo;
use super::edits::Edits;
use super::hands::Hands;
use crate::state::Viewpoint;
use crate::ui::*;
use crate::widgets::Icon;

#[component]
pub fn PinControls() -> impl IntoView {
    let (hands, edits) = use_context::<Hands>().zip(use_context::<Edits>())?;
    let view = expect_context::<Viewpoint>();
    let cargo = part(view.frame, move |frame| {
        Cargo::pod(find_pod(frame, view.request.read().pod.as_ref()?)?)
    });
    let pinned = move || matches!(*cargo.read(), Some(Cargo::Pod { pinned: true, .. }));
    let unpin = move |_| {
        if let Some(Cargo::Pod { pin_name, label, .. }) = cargo.get() {
            edits.pin(pin_name, &label, None);
        }
    };
    Some(view! {
        <button
            class="button"
            hidden=move || cargo.read().is_none()
            on:click=move |_| _ = cargo.get().map(|cargo| hands.pick_up(cargo))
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
    let mut unplaced = frame.waiting.shown.iter().chain(&frame.pending.shown);
    unplaced.find(|pod| pod.id == id).or_else(|| find_placed(&frame.root, id))
}

fn find_placed<'a>(group: &'a Group, id: &str) -> Option<&'a PodView> {
    let mut here = group.nodes.iter().flat_map(|node| &node.pods.shown);
    here.find(|pod| pod.id == id)
        .or_else(|| group.groups.iter().find_map(|inner| find_placed(inner, id)))
}
