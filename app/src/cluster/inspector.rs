//! The panel for whatever is selected.

use leptos::html;
use leptos::prelude::*;
use skewlab::playground::{Edit, Item, Place};

use super::autoscaling::Autoscaling;
use super::drag_payload::items_name;
use super::edits::Edits;
use super::field::Field;
use super::node_fields::NodeFields;
use super::selection::{Selection, find_group};
use crate::browser::{find_in_page, focus_first};
use crate::state::Viewpoint;
use crate::widgets::{Icon, IconButton};

#[component]
pub fn Inspector() -> impl IntoView {
    let items = expect_context::<Selection>().items;
    view! {
        <Show when=move || !items.read().is_empty()>
            <InspectorPanel />
        </Show>
    }
}

#[component]
fn InspectorPanel() -> impl IntoView {
    let selection = expect_context::<Selection>();
    let edits = expect_context::<Edits>();
    let items = selection.items;
    // So that a keyboard need not cross the rest of the picture to get here.
    let panel = NodeRef::<html::Section>::new();
    panel.on_load(|panel| _ = panel.focus());
    let close = move || {
        focus_first(&find_in_page(".name[aria-pressed=true]"));
        selection.clear();
    };
    let single = Memo::new(move |_| {
        let items = items.read();
        match items.as_slice() {
            [item] => Some(item.clone()),
            _ => None,
        }
    });
    let nodes = Memo::new(move |_| {
        let items = items.read();
        let name = |item: &Item| match item {
            Item::Node(name) => Some(name.clone()),
            Item::Group(_) => None,
        };
        items.iter().map(name).collect::<Option<Vec<_>>>().unwrap_or_default()
    });
    view! {
        <section
            class="inspector"
            aria-label="Inspector"
            tabindex="-1"
            node_ref=panel
            on:keydown=move |event| _ = (event.key() == "Escape").then(close)
        >
            <div class="inspector-head">
                <h2 class="clipped">{move || items_name(&items.read())}</h2>
                <IconButton icon="cross" label="Close the inspector" action=close />
            </div>
            <div class="inspector-actions">
                <button class="button" on:click=move |_| edits.apply(Edit::Duplicate(items.get()))>
                    <Icon name="copy" />
                    "Duplicate"
                </button>
                <button class="button" on:click=move |_| edits.apply(Edit::Delete(items.get()))>
                    <Icon name="bin" />
                    "Delete"
                </button>
                <label class="check">
                    <input
                        type="checkbox"
                        prop:checked=move || selection.adding.get()
                        on:change=move |event| selection.adding.set(event_target_checked(&event))
                    />
                    "Select several"
                </label>
            </div>
            {move || single.get().map(own_fields)}
            <NodeFields nodes />
        </section>
    }
}

/// The name of one item, a zone's region, and whether a place is autoscaled.
fn own_fields(item: Item) -> impl IntoView {
    let selection = expect_context::<Selection>();
    let name = match &item {
        Item::Node(name) => name.clone(),
        Item::Group(place) => place.0.last().and_then(|it| it.value.clone()).unwrap_or_default(),
    };
    let of_place = match &item {
        Item::Group(place) if !name.is_empty() => {
            Some((region_field(place.clone()), view! { <Autoscaling place=place.clone() /> }))
        }
        _ => None,
    };
    let item = StoredValue::new(item);
    view! {
        <Field
            label="Name"
            value=Memo::new(move |_| name.clone())
            edit=move |name| Edit::Rename { item: item.get_value(), name }
            done=move |name| selection.items.set(vec![renamed(item.get_value(), name)])
        />
        {of_place}
    }
}

/// It waits for the frame, which has a renamed zone only a moment later.
fn region_field(zone: Place) -> impl IntoView {
    let zone = StoredValue::new(zone);
    let frame = expect_context::<Viewpoint>().frame;
    let region = Memo::new(move |_| {
        let frame = frame.read();
        let group = find_group(&frame.root, &zone.read_value()).filter(|it| it.level == "zone")?;
        Some(group.region.clone().unwrap_or_default())
    });
    let value = Memo::new(move |_| region.read().clone().unwrap_or_default());
    let edit = move |region| Edit::SetRegion { zone: zone.get_value(), region };
    view! {
        <div hidden=move || region.read().is_none()>
            <Field label="Region" placeholder="none" value edit />
        </div>
    }
}

fn renamed(item: Item, name: String) -> Item {
    let Item::Group(mut place) = item else { return Item::Node(name) };
    if let Some(label) = place.0.last_mut() {
        label.value = Some(name);
    }
    Item::Group(place)
}
