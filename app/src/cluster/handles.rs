//! What the picture wears so that it can be edited.

use leptos::ev::{self, KeyboardEvent, MouseEvent, PointerEvent};
use skewlab::playground::{Item, Place, PodView};

use super::cargo::{Cargo, Target};
use super::hands::{DROP_BUTTONS, Hands};
use super::pointer::Pointer;
use super::selection::Selection;
use crate::browser::{enclosing, find_in_page, rove};
use crate::ui::*;
use crate::widgets::Icon;

/// An item's grip, which picks it up, and its name, which selects it.
#[component]
pub fn Handle(item: Item, name: String, parent: Place) -> View {
    let Some(((hands, pointer), selection)) =
        use_context::<Hands>().zip(use_context::<Pointer>()).zip(use_context::<Selection>())
    else {
        return view! { <span class="name clipped">{name}</span> };
    };
    let item = StoredValue::new(item);
    let pick_up = move |_| {
        if pointer.clicked() {
            hands.pick_up(selection.cargo(&item.read_value(), &parent));
        }
    };
    let select = move |event: MouseEvent| {
        if pointer.clicked() {
            let with_modifier = event.shift_key() || event.ctrl_key() || event.meta_key();
            selection.click(item.get_value(), with_modifier);
        }
    };
    let (move_label, title) = (format!("Move {name}"), format!("Select {name}"));
    view! {
        <button class="grip" aria-label=move_label.clone() title=move_label on:click=pick_up>
            <Icon name="grip" />
        </button>
        <button
            class="name clipped"
            title=title
            aria-pressed=move || selection.has(&item.read_value()).to_string()
            on:click=select
        >
            {name}
        </button>
    }
}

/// Attributes for the box of a node or group. A finger drags it by its grip alone, and scrolls
/// anywhere else.
pub fn selectable(item: Item, parent: Place) -> Vec<Attribute> {
    let tools = use_context::<Pointer>().zip(use_context::<Selection>());
    let item = StoredValue::new(item);
    let press = move |event: PointerEvent| {
        if let Some((pointer, selection)) = tools
            && enclosing(&event, ".pod, .drop-here").is_none()
            && (event.pointer_type() == "mouse" || enclosing(&event, ".grip").is_some())
        {
            pointer.press(&event, selection.cargo(&item.read_value(), &parent));
        }
    };
    let selected = move || tools.is_some_and(|(_, selection)| selection.has(&item.read_value()));
    vec![Attribute::new("data-selected", selected), Attribute::on(ev::pointerdown, press)]
}

/// Attributes for a pod, which a drag pins.
pub fn pinnable(pod: Memo<PodView>) -> Vec<Attribute> {
    let pointer = use_context::<Pointer>();
    let press = move |event: PointerEvent| {
        if let Some((pointer, cargo)) = pointer.zip(Cargo::pod(&pod.read_untracked())) {
            pointer.press(&event, cargo);
        }
    };
    let movable = move || pointer.is_some() && pod.read().pin_name.is_some();
    vec![Attribute::new("data-movable", movable), Attribute::on(ev::pointerdown, press)]
}

/// Attributes for a box that things can be dragged onto.
pub fn drop_target(target: Memo<Target>) -> Vec<Attribute> {
    let (hands, pointer) = (use_context::<Hands>(), use_context::<Pointer>());
    let accepts = move || hands.is_some_and(|hands| hands.accepts(&target.read()));
    let over = move || {
        pointer
            .is_some_and(|it| it.is_dragging() && it.over.read().as_ref() == Some(&target.read()))
    };
    let pass = move |_: PointerEvent| {
        if let Some(pointer) = pointer {
            pointer.pass_over(&target.read_untracked());
        }
    };
    vec![
        Attribute::new("data-accepts", accepts),
        Attribute::new("data-over", over),
        Attribute::on(ev::pointermove, pass),
    ]
}

/// Stands for a target while something was picked up by a click or a key.
pub fn drop_button(target: Memo<Target>) -> impl IntoView {
    let hands = use_context::<Hands>();
    move || {
        let hands = hands?;
        let held = hands.held.get().filter(|it| !it.dragged && it.cargo.fits(&target.read()))?;
        let verb = held.cargo.verb();
        Some(view! {
            <button
                class="button primary drop-here"
                aria-label=format!("{verb} here: {}", target.read().name())
                on:click=move |_| hands.put_down(target.get_untracked())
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
