//! Whether the cluster can do without some nodes. Mirrors `SimulateScheduling` and
//! `computeConsolidation`.

use std::collections::BTreeMap;

use super::planner::{Claim, Offer, Plan, Planner, unmet_min_values};
use crate::cluster::{Cluster, NodeId, NodeStage, PodId};
use crate::model::karpenter::{DisruptionReason, SPOT, is_spot};
use crate::model::{Price, Text};

/// Why nodes stay although nothing forbids their removal.
#[derive(Clone, Copy)]
pub enum Shortfall {
    NoPlaceFor(PodId),
    NeedsNodes(usize),
    NoneCheaper,
    SpotToSpot,
    /// A running cluster's node is not replaced on the strength of example prices.
    NoRealPrice,
}

/// The plan that lets these nodes go for this reason.
pub fn plan_without<'p>(
    planner: &'p mut Planner,
    nodes: &[NodeId],
    reason: DisruptionReason,
) -> Result<Plan<'p>, Shortfall> {
    let cluster = planner.cluster;
    let mut plan = planner.plan(nodes);
    let on_starting_nodes = plan.nominations().filter(|(.., has_started)| !has_started);
    let mut unplaced =
        plan.refused.iter().map(|own| own.0).chain(on_starting_nodes.map(|own| own.0));
    let is_moved = |pod: &PodId| {
        cluster.pods[*pod]
            .status
            .node
            .is_some_and(|node| cluster.nodes[node].stage != NodeStage::Leaving)
    };
    if let Some(pod) = unplaced.find(is_moved) {
        return Err(Shortfall::NoPlaceFor(pod));
    }
    drop(unplaced);
    match &mut plan.claims[..] {
        _ if reason == DisruptionReason::Drifted => {}
        [] => {}
        [claim] => keep_cheaper_offers(claim, cluster, nodes)?,
        several => return Err(Shortfall::NeedsNodes(several.len())),
    }
    Ok(plan)
}

fn keep_cheaper_offers(
    claim: &mut Claim,
    cluster: &Cluster,
    nodes: &[NodeId],
) -> Result<(), Shortfall> {
    let total = nodes.iter().map(|node| trusted_price(cluster, *node)).sum::<Option<Price>>();
    let total = total.ok_or(Shortfall::NoRealPrice)?;
    let is_spot_offer = |offer: &Offer| offer.offering.capacity_type() == SPOT;
    if claim.offers.iter().any(is_spot_offer) {
        if nodes.iter().all(|node| is_spot(&cluster.nodes[*node].node.labels)) {
            return Err(Shortfall::SpotToSpot);
        }
        claim.offers.retain(is_spot_offer);
    }
    keep_types_below(claim, total);
    // To swap several nodes for one of their own type is only to delete the others.
    let objects = &cluster.referenced.karpenter;
    let same_type = nodes.iter().filter(|_| nodes.len() > 1).filter_map(|node| {
        let own = objects.offering_of(&cluster.nodes[*node].node.labels)?;
        let is_offered = |offer: &Offer| offer.instance_type.name == *own.instance_type();
        claim.offers.iter().any(is_offered).then_some(own.price)
    });
    if let Some(ceiling) = same_type.min() {
        keep_types_below(claim, ceiling);
    }
    let is_possible =
        !claim.offers.is_empty() && unmet_min_values(claim.template, &claim.offers).is_none();
    is_possible.then_some(()).ok_or(Shortfall::NoneCheaper)
}

fn trusted_price(cluster: &Cluster, node: NodeId) -> Option<Price> {
    let live = &cluster.nodes[node];
    live.machine.as_ref().filter(|own| !(own.is_example_price && live.node.is_live))?.price
}

/// A type's price is that of its dearest offer, since the cloud may launch any of them.
fn keep_types_below(claim: &mut Claim, ceiling: Price) {
    let mut dearest = BTreeMap::<&Text, Price>::new();
    for &Offer { instance_type, offering, .. } in &claim.offers {
        let price = dearest.entry(&instance_type.name).or_default();
        *price = offering.price.max(*price);
    }
    claim.offers.retain(|offer| dearest[&offer.instance_type.name] < ceiling);
}
