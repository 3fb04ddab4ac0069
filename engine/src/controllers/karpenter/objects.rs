//! Follows the NodePools: which nodes are theirs, and which of those have drifted.

use std::rc::Rc;

use super::{Context, Karpenter, NodeRecord};
use crate::cluster::{Autoscaler, Event, Machine, NodeId};
use crate::model::karpenter::{KarpenterObjects, NodePool};
use crate::model::{Code, Diagnostic, Labels, Operator, Requirement, keys, words};

/// The labels that AWS gives a machine start with one of these.
const MACHINE_PREFIXES: [&str; 3] =
    ["karpenter.k8s.aws/", "eks.amazonaws.com/instance-", "topology.k8s.aws/"];

impl Karpenter {
    pub(super) fn follows_objects(&self, context: &Context) -> bool {
        Rc::ptr_eq(&self.objects, &context.cluster.referenced)
    }

    /// Does nothing unless they have changed.
    pub(super) fn take_up_objects(&mut self, context: &mut Context) {
        if self.follows_objects(context) || context.cluster.referenced.karpenter.pools.is_empty() {
            return;
        }
        if context.cluster.referenced.karpenter.uses_examples() {
            offer_examples(context);
        }
        self.objects = context.cluster.referenced.clone();
        context.declare_zones(Autoscaler::Karpenter, self.objects.karpenter.zones());
        for node in context.cluster.node_order.clone() {
            self.take_up_node(context, node);
        }
    }

    pub(super) fn take_up_node(&mut self, context: &mut Context, id: NodeId) {
        let (live, now) = (&context.cluster.nodes[id], context.cluster.now);
        let (objects, labels) = (&self.objects.karpenter, &live.node.labels);
        let Some(pool) = objects.pool_of(labels) else { return };
        let record = self.records.entry(id).or_insert_with(|| NodeRecord {
            pool: pool.clone(),
            launched_at: now,
            last_pod_change: now,
            nominated_until: i64::MIN,
            drift: None,
        });
        let since = record.drift.as_ref().map_or(now, |(since, _)| *since);
        let changed =
            pool.changed_field(&record.pool).map(|field| format!("its pool's {field} changed"));
        record.drift = changed.or_else(|| broken_requirement(pool, labels)).map(|how| (since, how));
        if live.machine.is_none() {
            let machine = Machine {
                autoscaler: Autoscaler::Karpenter,
                pool: pool.name.clone(),
                price: objects.offering_of(labels).map(|offering| offering.price),
                is_example_price: objects.uses_examples(),
            };
            context.adopt_node(id, machine);
        }
    }
}

/// A Node that is written by hand lacks most labels, so only those that it has are judged.
pub fn broken_requirement(pool: &NodePool, labels: &Labels) -> Option<String> {
    let is_broken = |own: &&Requirement| labels.has(&own.key) && !own.accepts(labels.get(&own.key));
    let broken = pool.requirements.0.iter().find(is_broken)?;
    Some(format!("its pool now requires {broken}"))
}

fn offer_examples(context: &mut Context) {
    let mut referenced = (*context.cluster.referenced).clone();
    referenced.karpenter.offer_examples(context.cluster.live_nodes().map(|(_, live)| &*live.node));
    let objects = &referenced.karpenter;
    let note = format!(
        "Karpenter chooses among {} built-in AWS instance types in {}. Their prices are examples.",
        objects.instance_types().len(),
        words::list(objects.zones()),
    );
    let note = Diagnostic::note(Code::ExampleMachines, note)
        .hint("Add InstanceType documents to replace them with your own types, zones and prices. The subnets of an EC2NodeClass are not read.");
    context
        .diagnostics
        .extend(objects.pools.values().take(1).map(|pool| note.clone().at(pool.span)));
    for pool in objects.pools.values() {
        let gaps = pool.requirements.0.iter().filter_map(|own| gap_in_catalogue(objects, own));
        context.diagnostics.extend(gaps.map(|gap| gap.at(pool.span)));
    }
    context.emit(Event::ReferencedObjectsSet(Rc::new(referenced)));
}

fn gap_in_catalogue(objects: &KarpenterObjects, requirement: &Requirement) -> Option<Diagnostic> {
    let key = requirement.key.as_str();
    let known = objects.offerings().filter_map(|offering| offering.labels.get(key));
    let is_of_machine = MACHINE_PREFIXES.iter().any(|prefix| key.starts_with(prefix));
    let names_types = key == keys::INSTANCE_TYPE || key.ends_with("/instance-family");
    let lacking: Vec<_> =
        requirement.values.iter().filter(|value| known.clone().all(|own| own != *value)).collect();
    let diagnostic = if is_of_machine && known.clone().next().is_none() {
        Diagnostic::not_simulated(
            format!("The label {key}"),
            "it rules out no built-in instance type",
        )
    } else if names_types && requirement.operator == Operator::In && !lacking.is_empty() {
        let what =
            format!("The {} {}", keys::level(key).replace('-', " "), words::alternatives(lacking));
        Diagnostic::not_simulated(what, "the built-in catalogue lacks it, so it is never launched")
    } else {
        return None;
    };
    Some(diagnostic.hint("Describe the machines in InstanceType documents."))
}
