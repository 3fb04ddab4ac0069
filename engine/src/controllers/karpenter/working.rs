//! The tables and sentences that show how a plan came about.

use std::collections::{BTreeMap, BTreeSet};

use super::planner::{Claim, Misfit, Plan};
use crate::cluster::{Autoscaler, PodId};
use crate::controllers::{DomainSeen, DomainsSeen, StepDescription};
use crate::model::karpenter::{Offering, SPOT};
use crate::model::{Operator, Price, Requirement, amount_text, keys, words};

/// The workloads whose domains one step shows.
const MOST_WORKLOADS: usize = 3;

/// "2 × small and 1 × medium Spot for $0.28/h".
pub fn purchase(plan: &Plan) -> String {
    let mut counts = BTreeMap::<String, usize>::new();
    for claim in &plan.claims {
        *counts.entry(machine(plan.choice(claim).offering)).or_default() += 1;
    }
    let machines = words::list(counts.iter().map(|(name, count)| format!("{count} × {name}")));
    let is_example = plan.planner.cluster.referenced.karpenter.uses_examples();
    format!("{machines} for {}{}", price(plan), if is_example { " at example prices" } else { "" })
}

pub fn price(plan: &Plan) -> Price {
    plan.claims.iter().map(|claim| plan.choice(claim).offering.price).sum()
}

fn machine(offering: &Offering) -> String {
    let spot = if offering.capacity_type() == SPOT { " Spot" } else { "" };
    format!("{}{spot}", offering.instance_type())
}

/// "zone a", "zone a or b and capacity-type spot".
pub fn places(pins: &[Requirement]) -> String {
    words::list(pins.iter().map(|pin| match pin.operator {
        Operator::In | Operator::Equals => {
            format!("{} {}", keys::level(&pin.key), words::alternatives(&pin.values))
        }
        _ => pin.to_string(),
    }))
}

/// Adds the planned nodes, what was given up, and the domains of `pods`.
pub fn of_plan(mut description: StepDescription, plan: &Plan, pods: &[PodId]) -> StepDescription {
    if !plan.claims.is_empty() {
        let head = &["Cheapest that fits", "Planned for"];
        description = description.table(
            "New nodes",
            head,
            plan.claims.iter().map(|claim| claim_row(plan, claim)),
        );
    }
    for (what, relaxed) in &plan.relaxed {
        let heading = plan.planner.cluster.pods_heading(relaxed);
        description =
            description.sentence(format!("{heading} can be placed only by giving up {what}."));
    }
    with_domains(description, plan, pods)
}

fn claim_row(plan: &Plan, claim: &Claim) -> Vec<String> {
    let (offering, pins) = (plan.choice(claim).offering, plan.pins(claim));
    let requests = claim.load.requested.iter();
    let requests =
        words::list(requests.map(|(name, amount)| format!("{} {name}", amount_text(name, amount))));
    let (pods, pool) = (words::count(claim.pods.len(), "pod"), &claim.template.pool.name);
    let held = if pins.is_empty() { String::new() } else { format!(", held to {}", places(&pins)) };
    vec![
        format!("{} in {}, {}", machine(offering), offering.zone(), offering.price),
        format!("{pods} in the pool {pool}{held}. With DaemonSets: {requests}"),
    ]
}

pub fn with_domains(description: StepDescription, plan: &Plan, pods: &[PodId]) -> StepDescription {
    let (cluster, mut seen) = (plan.planner.cluster, BTreeSet::new());
    let spreading = pods.iter().filter(|pod| !cluster.class_of(**pod).spec.spread.is_empty());
    let firsts = spreading.filter(|pod| seen.insert(cluster.pods[**pod].facts.workload));
    let tables = firsts.take(MOST_WORKLOADS).flat_map(|&pod| {
        plan.domains(pod).into_iter().map(move |(key, domains)| {
            let domains = domains.into_iter().map(|own| {
                let note = match own.obstacle {
                    Some(Misfit::Exhausted(_)) => "counts, but is out of capacity",
                    Some(_) => "counts, but can get no node for this pod",
                    None if own.has_nodes => "",
                    None => "counts without a node",
                };
                DomainSeen { name: own.name.clone(), count: own.pods, note: note.into() }
            });
            DomainsSeen {
                by: Autoscaler::Karpenter,
                pod,
                key: key.clone(),
                domains: domains.collect(),
            }
        })
    });
    let tables: Vec<_> = tables.collect();
    if tables.is_empty() {
        return description;
    }
    let sentence = "Karpenter counts the pods that it has planned, in every domain that a pool could reach. The scheduler counts placed pods, in domains that have a node.";
    tables.into_iter().fold(description.sentence(sentence), StepDescription::domains)
}
