//! What autoscaled nodes are, what they cost, and when those on their way will be Ready.

use leptos::prelude::*;
use skewlab::playground::{Arrival, Group, NodeView};

use crate::state::Viewpoint;

/// The lines under an autoscaled node's name.
pub fn machine(node: Memo<NodeView>) -> impl IntoView {
    let machine = Memo::new(move |_| node.read().machine.clone());
    move || {
        let machine = machine.get()?;
        let price = machine.price.map(|price| view! { <span>{price.to_string()}</span> });
        Some(view! {
            <p class="machine"><span class="clipped">{machine.kind}</span> {price}</p>
            {machine.arrival.map(countdown)}
        })
    }
}

fn countdown(arrival: Arrival) -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let now =
        Memo::new(move |_| view.waited_until_ms.get().unwrap_or_else(|| view.frame.read().time_ms));
    let state = match arrival.is_registered {
        true => "Registered: it counts for spread, and takes no pod yet",
        false => "Launched: the scheduler cannot see it yet",
    };
    view! {
        <div class="arrival" title=state>
            <span>{move || arrival.countdown(now.get())}</span>
            <i style=("--done", move || arrival.progress(now.get()).to_string())></i>
        </div>
    }
}

pub fn zone_cost(group: Memo<Group>) -> impl IntoView {
    let cost = Memo::new(move |_| group.read().fleet.cost);
    move || cost.get().map(|cost| view! { <span class="zone-cost">{cost.to_string()}</span> })
}

#[component]
pub fn FleetSummary() -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    let summary = Memo::new(move |_| frame.read().root.fleet_summary());
    move || summary.get().map(|text| view! { <span class="fleet-summary">{text}</span> })
}
