//! The grips, attributes and buttons by which the picture is edited.

use leptos::attr::Attribute;
use leptos::ev::{KeyboardEvent, MouseEvent, PointerEvent};
use leptos::prelude::*;
use skewlab::playground::{Item, Place, PodView};

use super::drag_payload::{DragPayload, DropTarget};
use super::drag_state::{DROP_BUTTONS, DragState};
use super::pointer::Pointer;
use super::selection::Selection;
use crate::browser::{enclosing, find_in_page, rove};
use crate::widgets::Icon;

/// An item's grip, its way to the inspector, and any children. The styles show them only on the
/// item that is pointed at, focused or selected.
#[component]
pub fn Handles(item: Item, name: String, parent: Place, children: Children) -> impl IntoView {
    let ((drag, pointer), selection) =
        use_context::<DragState>().zip(use_context::<Pointer>()).zip(use_context::<Selection>())?;
    let item = StoredValue::new(item);
    let pick_up = move |_| {
        if pointer.clicked() {
            drag.pick_up(selection.payload(&item.read_value(), &parent));
        }
    };
    let (move_label, edit_label) = (format!("Move {name}"), format!("Edit {name}"));
    Some(view! {
        <span class="handles">
            <button class="grip" aria-label=move_label.clone() title=move_label on:click=pick_up>
                <Icon name="grip" />
            </button>
            <button
                aria-label=edit_label.clone()
                title=edit_label
                aria-pressed=move || selection.has(&item.read_value()).to_string()
                on:click=move |event| select(&event, pointer, selection, item.get_value())
            >
                <Icon name="sliders" />
            </button>
            {children()}
        </span>
    })
}

fn select(event: &MouseEvent, pointer: Pointer, selection: Selection, item: Item) {
    if pointer.clicked() {
        selection.click(item, event.shift_key() || event.ctrl_key() || event.meta_key());
    }
}

/// Attributes for the box of a node or group. A finger drags it by its grip alone, and scrolls
/// anywhere else.
pub fn selectable(item: Item, parent: Place) -> impl Attribute {
    let tools = use_context::<Pointer>().zip(use_context::<Selection>());
    let item = StoredValue::new(item);
    let press = move |event: PointerEvent| {
        if let Some((pointer, selection)) = tools
            && enclosing(&event, ".pod, .drop-here").is_none()
            && (event.pointer_type() == "mouse" || enclosing(&event, ".grip").is_some())
        {
            pointer.press(&event, selection.payload(&item.read_value(), &parent));
        }
    };
    let selected = move || tools.is_some_and(|(_, selection)| selection.has(&item.read_value()));
    // Only the innermost box takes a click, and only one that no button in it took.
    let click = move |event: MouseEvent| {
        let target = enclosing(&event, "button, .node, .group");
        if let Some((pointer, selection)) = tools
            && target.map(Into::into) == event.current_target()
        {
            select(&event, pointer, selection, item.get_value());
        }
    };
    view! { <{..} data-selected=selected on:pointerdown=press on:click=click /> }
}

/// Attributes for a pod, which a drag pins.
pub fn pinnable(pod: Memo<PodView>) -> impl Attribute {
    let pointer = use_context::<Pointer>();
    let press = move |event: PointerEvent| {
        if let Some((pointer, payload)) = pointer.zip(DragPayload::pod(&pod.read_untracked())) {
            pointer.press(&event, payload);
        }
    };
    let movable = move || pointer.is_some() && pod.read().pin_name.is_some();
    view! { <{..} data-movable=movable on:pointerdown=press /> }
}

/// Attributes for a box that things can be dragged onto.
pub fn drop_target(target: Memo<DropTarget>) -> impl Attribute {
    let (drag, pointer) = (use_context::<DragState>(), use_context::<Pointer>());
    let accepts = move || drag.is_some_and(|drag| drag.accepts(&target.read()));
    let over = move || {
        pointer
            .is_some_and(|it| it.is_dragging() && it.over.read().as_ref() == Some(&target.read()))
    };
    let pass = move |_: PointerEvent| {
        if let Some(pointer) = pointer {
            pointer.pass_over(&target.read_untracked());
        }
    };
    view! { <{..} data-accepts=accepts data-over=over on:pointermove=pass on:pointerover=pass on:pointerup=pass /> }
}

/// Stands for a target while something was picked up by a click or a key.
pub fn drop_button(target: Memo<DropTarget>) -> impl IntoView {
    let drag = use_context::<DragState>();
    move || {
        let drag = drag?;
        let active =
            drag.active.get().filter(|it| !it.dragged && it.payload.fits(&target.read()))?;
        let verb = active.payload.verb();
        Some(view! {
            <button
                class="button primary drop-here"
                aria-label=format!("{verb} here: {}", target.read().name())
                on:click=move |_| drag.put_down(target.get_untracked())
                on:keydown=rove_targets
            >
                {format!("{verb} here")}
            </button>
        })
    }
}

pub fn rove_targets(event: KeyboardEvent) {
    rove(&event, &find_in_page(DROP_BUTTONS));
}
