//! Who holds the room that a Pending pod lacks.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::advice::context::LintContext;
use crate::cluster::{NodeId, WorkloadId};
use crate::model::{HostPort, PodSpec, amount_text, keys, words};
use crate::scheduler::Rejection;

/// " The cpu there is held by batch (6) and web (2)." Empty if no node is full.
pub fn sentence(context: &LintContext, objections: &[(NodeId, Rejection)]) -> String {
    of_resource(context, objections).or_else(|| of_port(context, objections)).unwrap_or_default()
}

fn of_resource(context: &LintContext, objections: &[(NodeId, Rejection)]) -> Option<String> {
    let shortages = objections.iter().filter_map(|(node, why)| match why {
        Rejection::Insufficient { resources, beyond_capacity: false } => Some((*node, resources)),
        _ => None,
    });
    let name = shortages.clone().next()?.1.first()?;
    let nodes = shortages.filter(|(_, names)| names.contains(name)).map(|(node, _)| node);
    let amount = |spec: &PodSpec| if name == keys::PODS { 1 } else { spec.requests.real.get(name) };
    let told = holders(context, nodes, amount)?.into_iter().map(|(workload, held)| {
        format!("{} ({})", context.cluster.workloads[workload].spec.name, amount_text(name, held))
    });
    let what = match name.as_str() {
        keys::CPU => "CPU there is".into(),
        keys::GPU => "GPUs there are".into(),
        keys::PODS => "pod slots there are".into(),
        _ => format!("{name} there is"),
    };
    Some(format!(" The {what} held by {}.", words::list(told)))
}

fn of_port(context: &LintContext, objections: &[(NodeId, Rejection)]) -> Option<String> {
    let taken = objections.iter().filter(|(_, why)| *why == Rejection::PortTaken);
    let wanted = &context.class().spec.host_ports;
    let clashes = |port: &HostPort| wanted.iter().any(|own| own.conflicts_with(port));
    let amount = |spec: &PodSpec| spec.host_ports.iter().any(clashes).into();
    let holders = holders(context, taken.map(|(node, _)| *node), amount)?;
    let names = holders.iter().map(|(workload, _)| &context.cluster.workloads[*workload].spec.name);
    Some(format!(" The port is held by {}.", words::list(names)))
}

/// The workloads that hold some on these nodes, with the largest first. `None` if there is none.
fn holders(
    context: &LintContext,
    nodes: impl Iterator<Item = NodeId>,
    amount: impl Fn(&PodSpec) -> i64,
) -> Option<Vec<(WorkloadId, i64)>> {
    let (cluster, mut held) = (context.cluster, BTreeMap::<WorkloadId, i64>::new());
    for pod in nodes.flat_map(|node| &cluster.nodes[node].pods) {
        let class = cluster.class_of(*pod);
        let sum = held.entry(class.workload).or_default();
        *sum = sum.saturating_add(amount(&class.spec));
    }
    let mut held: Vec<_> = held.into_iter().filter(|(_, amount)| *amount > 0).collect();
    held.sort_by_key(|(_, amount)| Reverse(*amount));
    (!held.is_empty()).then_some(held)
}
