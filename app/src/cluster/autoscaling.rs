//! The switch that makes a zone or a pool autoscaled, with the sizes of its node groups.

use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::{Edit, GroupSizes, InspectGroups, Place, SizeBound};

use super::edits::Edits;
use super::field::Field;
use crate::engine::{Engine, follow};
use crate::state::{Change, RunState};

#[component]
pub fn Autoscaling(place: Place) -> impl IntoView {
    let edits = expect_context::<Edits>();
    let place = StoredValue::new(place);
    let groups = inspect(place);
    let is_on = move || !groups.read().is_empty();
    let refusal = RwSignal::new(None::<String>);
    let switch = move |event| {
        let edit =
            Edit::SetAutoscaled { place: place.get_value(), is_on: event_target_checked(&event) };
        spawn_local(async move {
            let outcome = edits.attempt(Change::Alone, edit).await;
            if outcome.is_err() {
                // Puts the switch back.
                groups.try_update(|_| ());
            }
            refusal.try_set(outcome.err());
        });
    };
    let size = move |label: &'static str, bound, read: fn(&GroupSizes) -> u32| {
        let value = Memo::new(move |_| {
            let mut sizes: Vec<_> = groups.read().iter().map(read).collect();
            sizes.dedup();
            if let [size] = sizes[..] { size.to_string() } else { String::new() }
        });
        let edit = move |size| Edit::SetGroupSize { place: place.get_value(), bound, size };
        view! { <Field label placeholder="mixed" value edit /> }
    };
    let several = move || Some(groups.read().len()).filter(|count| *count > 1);
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=is_on on:change=switch />
            "Autoscaled"
        </label>
        {move || refusal.get().map(|reason| view! { <p class="refusal" role="alert">{reason}</p> })}
        <Show when=is_on>
            <div class="capacities">
                {size("Fewest nodes", SizeBound::Min, |sizes| sizes.min)}
                {size("Most nodes", SizeBound::Max, |sizes| sizes.max)}
            </div>
            {move || several().map(|count| view! {
                <p class="inspector-note">{format!("For each of its {count} node groups.")}</p>
            })}
        </Show>
    }
}

fn inspect(place: StoredValue<Place>) -> RwSignal<Vec<GroupSizes>> {
    let engine = expect_context::<Engine>();
    let run = expect_context::<RunState>();
    let groups = RwSignal::new(Vec::new());
    follow(
        move || (!run.busy.get()).then(|| place.get_value()),
        move |place, _| async move {
            let Some(place) = place else { return };
            groups.try_set(engine.ask(InspectGroups(place)).await.unwrap_or_default());
        },
    );
    groups
}
