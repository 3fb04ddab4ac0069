//! New pieces to drag in, the bin, and the ready-made clusters.

use leptos::prelude::*;
use skewlab::playground::{Edit, Piece, Place};

use super::drag_payload::{DragPayload, DropTarget};
use super::drag_state::DragState;
use super::edits::Edits;
use super::handles::{drop_target, rove_targets};
use super::pointer::Pointer;
use super::presets::PresetMenu;
use super::selection::Selection;
use crate::widgets::{Icon, Toaster};

const PIECES: [(Piece, &str); 4] = [
    (Piece::Zone, "Zone"),
    (Piece::Rack, "Rack"),
    (Piece::H100Node, "H100 node"),
    (Piece::CpuNode, "CPU node"),
];

#[component]
pub fn Palette(shown: Signal<bool>) -> impl IntoView {
    let drag = expect_context::<DragState>();
    let pointer = expect_context::<Pointer>();
    let edits = expect_context::<Edits>();
    let count = RwSignal::new(1);
    let is_whole = RwSignal::new(false);
    let pieces = PIECES
        .into_iter()
        .map(|(piece, label)| {
            let payload = move || DragPayload::New { piece, count: count.get_untracked() };
            let click = move |_| match piece {
                _ if !pointer.clicked() => {}
                // There is no place to choose for a zone.
                Piece::Zone => {
                    edits.apply(Edit::Add { piece, into: Place::default(), count: count.get() });
                }
                _ => drag.pick_up(payload()),
            };
            view! {
                <button
                    class="button piece"
                    class:extra={piece == Piece::CpuNode}
                    aria-label=format!("Add {label}")
                    on:pointerdown=move |event| pointer.press(&event, payload())
                    on:click=click
                >
                    <Icon name="plus" />
                    {label}
                </button>
            }
        })
        .collect_view();
    view! {
        <div class="palette" role="group" aria-label="Palette" data-whole=move || is_whole.get() hidden=move || !shown.get()>
            <Bin />
            <span class="muted palette-hint">"Drag in"</span>
            {pieces}
            <label class="how-many extra" title="How many to add at once">
                <Icon name="cross" />
                <input
                    type="number"
                    min="1"
                    aria-label="How many to add"
                    value="1"
                    on:input=move |event| {
                        count.set(event_target_value(&event).parse().unwrap_or(1).max(1));
                    }
                />
            </label>
            <PresetMenu />
        </div>
        <button
            class="button quiet icon-button"
            aria-label="More cluster tools"
            title="More cluster tools"
            aria-expanded=move || is_whole.get().to_string()
            hidden=move || !shown.get()
            on:click=move |_| is_whole.update(|it| *it ^= true)
        >
            <Icon name="sliders" />
        </button>
    }
}

#[component]
fn Bin() -> impl IntoView {
    let drag = expect_context::<DragState>();
    let edits = expect_context::<Edits>();
    let selection = expect_context::<Selection>();
    let toaster = expect_context::<Toaster>();
    let click = move |_| match selection.items.get() {
        _ if drag.accepts(&DropTarget::Bin) => drag.put_down(DropTarget::Bin),
        _ if drag.active.read().is_some() => drag.cancel(),
        items if items.is_empty() => toaster.say("Drag a node, rack or zone here to delete it."),
        items => edits.apply(Edit::Delete(items)),
    };
    view! {
        <button
            class="button bin"
            data-held=move || drag.active.read().is_some()
            data-wanted=move || drag.active.read().is_some() || !selection.items.read().is_empty()
            aria-label="Bin"
            title="Drop here to delete"
            {..drop_target(Memo::new(|_| DropTarget::Bin))}
            on:click=click
            on:keydown=rove_targets
        >
            <Icon name="bin" />
        </button>
    }
}
