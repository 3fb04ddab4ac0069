//! Zones, racks and whatever else the nodes are grouped by.

use skewlab::playground::offers::Subject;
use skewlab::playground::{Group, Item, Place};

use super::domain::{headline, workings};
use super::folding::folding;
use super::node::node;
use crate::cluster::{Handle, Target, drop_button, drop_target, selectable};
use crate::commands::actions_button;
use crate::state::Spotlight;
use crate::ui::*;
use crate::widgets::{Icon, count};

pub fn whole_cluster(root: Memo<Group>) -> View {
    let target = part(root, Target::group);
    let is_empty = part(root, |root| root.node_count == 0 && root.groups.is_empty());
    view! {
        <div class="cluster" {..drop_target(target)}>
            {drop_button(target)}
            {contents(root)}
            {move || is_empty.get().then(|| view! { <p class="vacant">"The cluster has no nodes."</p> })}
        </div>
    }
}

fn group(group: Memo<Group>) -> View {
    let (place, title, level) = {
        let group = group.read_untracked();
        (group.place.clone(), group.title.clone(), group.level.clone())
    };
    let outermost = place.0.len() == 1;
    let parent = Place(place.0[..place.0.len().saturating_sub(1)].to_vec());
    let actions = actions_button(Subject::Group(place.clone()), &title);
    let item = Item::Group(place);
    let label = title.clone();
    let taught = Spotlight::teaches(&title);
    let selection = selectable(item.clone(), parent.clone());
    let target = part(group, Target::group);
    let vacant = part(group, |group| group.node_count == 0);
    let region = part(group, |group| group.region.clone());
    let failed = part(group, |group| group.failed_nodes);
    let count_here = part(group, |group| (group.domains.first().cloned(), group.pod_count));
    let headline = move || match count_here.get() {
        (None, _) if !outermost || vacant.get() => None,
        (domain, pods) => Some(headline(domain, pods)),
    };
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
    let unseen = part(group, |group| group.node_count == 0 && group.groups.is_empty());
    view! {
        <div
            class=if outermost { "group outer" } else { "group inner" }
            role="group"
            aria-label=label
            data-level=level
            data-taught=taught
            data-vacant=move || vacant.get()
            {..drop_target(target)}
            {..selection}
        >
            <div class="group-head">
                <Handle item name=title parent />
                {failed}
                {headline}
                {actions}
            </div>
            {drop_button(target)}
            {workings(part(group, |group| group.domains.clone()))}
            {contents(group)}
            {move || {
                unseen
                    .get()
                    .then(|| view! { <p class="vacant">"no nodes: the scheduler cannot see this"</p> })
            }}
            {move || region.get().map(|name| view! { <p class="region clipped">{format!("region: {name}")}</p> })}
        </div>
    }
}

/// The place of the group that a node is drawn in.
#[derive(Clone)]
pub struct Within(pub Place);

fn contents(parent: Memo<Group>) -> View {
    provide_context(Within(parent.read_untracked().place.clone()));
    let groups = part(parent, |parent| parent.groups.clone());
    let nodes = part(parent, |parent| parent.nodes.clone());
    view! {
        {folding(parent)}
        <div class="members">
            {keyed(groups, key, group)} {keyed(nodes, |node| node.name.clone(), node)}
        </div>
    }
}

/// With the label's key, because regrouping can put another group of the same title here.
fn key(group: &Group) -> String {
    let label = group.place.0.last();
    format!("{}={}", label.map_or("", |label| &label.key), group.title)
}
