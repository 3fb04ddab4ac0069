//! Shares new nodes among similar groups. Mirrors `BalancingNodeGroupSetProcessor`.

use super::groups::{Group, Template};
use crate::cluster::Cluster;
use crate::model::{NODE_GROUP_LABEL, Resources, Text, keys};

const MOST_DIFFERENCE: f64 = 0.05;

/// Mirrors `IsCloudProviderNodeInfoSimilar`. `cluster` must hold the templates' pod classes.
pub fn are_similar(cluster: &Cluster, one: &Template, other: &Template, ignored: &[Text]) -> bool {
    let matters = |(key, _): &(&Text, &Text)| {
        let is_place = matches!(keys::level(key), "host" | "zone" | "zone-id" | "region");
        !is_place && *key != NODE_GROUP_LABEL && !ignored.contains(key)
    };
    let free = |template: &Template| {
        let mut free = template.node.allocatable.clone();
        let daemons = template.daemons.iter().map(|class| &cluster.classes[*class].class);
        daemons.for_each(|class| free.add(&class.spec.requests.real, -1));
        free
    };
    one.node.labels.iter().filter(matters).eq(other.node.labels.iter().filter(matters))
        && are_close(&one.node.allocatable, &other.node.allocatable)
        && are_close(&free(one), &free(other))
}

fn are_close(one: &Resources, other: &Resources) -> bool {
    one.iter().chain(other.iter()).all(|(name, _)| {
        let (own, others) = (one.get(name) as f64, other.get(name) as f64);
        (own - others).abs() <= own.max(others) * MOST_DIFFERENCE
    })
}

/// Hands the nodes one at a time to the smallest of `among` that has room. Both hold indexes into
/// `groups`.
pub fn share_out(groups: &[Group], among: &[usize], nodes: u32) -> Vec<(usize, u32)> {
    let mut shares: Vec<_> = among.iter().map(|group| (*group, 0)).collect();
    for _ in 0..nodes {
        let open = shares.iter_mut().filter(|(group, added)| *added < groups[*group].headroom());
        match open.min_by_key(|(group, added)| groups[*group].size() + *added) {
            Some((_, added)) => *added += 1,
            None => break,
        }
    }
    shares.retain(|(_, added)| *added > 0);
    shares.sort();
    shares
}
