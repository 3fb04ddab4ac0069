//! Zones, racks and whatever else the nodes are grouped by.

use leptos::prelude::*;
use skewlab::playground::offers::OfferSubject;
use skewlab::playground::{Group, Item, NodeView, Place};

use super::count::pod_count;
use super::fleet::zone_cost;
use super::folding::folding;
use super::gpus::{group_labels, outline};
use super::node::node;
use crate::cluster::{DropTarget, Handles, drop_button, drop_target, selectable};
use crate::commands::actions_button;
use crate::state::Highlights;
use crate::widgets::{Icon, KeyedList, count};

pub fn whole_cluster(root: Memo<Group>) -> impl IntoView {
    let target = Memo::new(move |_| root.with(DropTarget::group));
    let is_empty = Memo::new(move |_| root.with(|root| root.is_vacant() && root.groups.is_empty()));
    view! {
        <div class="cluster" {..drop_target(target)}>
            {drop_button(target)}
            {contents(root)}
            <Show when=move || is_empty.get()>
                <p class="vacant">"The cluster has no nodes."</p>
            </Show>
        </div>
    }
}

fn group(group: Memo<Group>) -> AnyView {
    let (place, title, level) = {
        let group = group.read_untracked();
        (group.place.clone(), group.title.clone(), group.level.clone())
    };
    let outermost = place.0.len() == 1;
    let parent = Place(place.0[..place.0.len().saturating_sub(1)].to_vec());
    let actions = actions_button(OfferSubject::Group(place.clone()), &title);
    let item = Item::Group(place);
    let label = title.clone();
    let in_lesson = Highlights::is_in_lesson(&title);
    let selection = selectable(item.clone(), parent.clone());
    let target = Memo::new(move |_| group.with(DropTarget::group));
    let vacant = Memo::new(move |_| group.read().is_vacant());
    let region = Memo::new(move |_| group.read().region.clone());
    // An inner group that is open shows its failed nodes themselves.
    let failed = Memo::new(move |_| {
        group.with(|it| if outermost || it.folded { it.failed_nodes } else { 0 })
    });
    let failed = move || {
        (failed.get() > 0).then(|| {
            view! {
                <span class="flag bad">
                    <Icon name="warning" />
                    {format!("{} down", count(failed.get(), "node"))}
                </span>
            }
        })
    };
    let unseen = Memo::new(move |_| group.with(why_unseen));
    view! {
        <div
            class=if outermost { "group outer" } else { "group inner" }
            role="group"
            aria-label=label
            data-level=level
            data-colour=move || group.with(outline)
            data-taught=in_lesson
            data-vacant=move || vacant.get()
            {..drop_target(target)}
            {..selection}
        >
            <div class="group-head">
                <span class="name clipped">{title.clone()}</span>
                {failed}
                {outermost.then(|| zone_cost(group))}
                {group_labels(group)}
                {pod_count(group)}
                <Handles item name=title parent>{actions}</Handles>
            </div>
            {drop_button(target)}
            {contents(group)}
            {move || unseen.get().map(|why| view! { <p class="vacant">{why}</p> })}
            {move || region.get().map(|name| view! { <p class="region clipped">{format!("region: {name}")}</p> })}
        </div>
    }.into_any()
}

fn why_unseen(group: &Group) -> Option<&'static str> {
    (group.node_count == 0 && group.groups.is_empty()).then(|| match group.is_vacant() {
        true if group.fleet.can_grow => "could have nodes, and is not a domain yet",
        true => "no nodes: the scheduler cannot see this",
        false => "not a domain yet",
    })
}

fn contents(parent: Memo<Group>) -> impl IntoView {
    let place = parent.read_untracked().place.clone();
    let node = move |it| node(it, place.clone());
    let groups = Memo::new(move |_| parent.read().groups.clone());
    let nodes = Memo::new(move |_| parent.read().nodes.clone());
    view! {
        {folding(parent)}
        <div class="members">
            <KeyedList each=groups key children=group />
            <KeyedList each=nodes key=node_key children=node />
        </div>
    }
}

/// A launched node has other controls than a node of the starting cluster with the same name.
fn node_key(node: &NodeView) -> String {
    format!("{} {}", node.name, node.is_launched())
}

/// With the label's key, because regrouping can put another group of the same title here.
fn key(group: &Group) -> String {
    let label = group.place.0.last();
    format!("{}={}", label.map_or("", |label| &label.key), group.title)
}
