//! NodePools and InstanceTypes.

use std::rc::Rc;

use super::containers::resource_list;
use super::{At, metadata, node, selector};
use crate::manifest::syntax;
use crate::model::karpenter::{
    DO_NOT_DISRUPT, InstanceType, NODE_POOL, NodeBudget, NodePool, ON_DEMAND,
};
use crate::model::{
    Diagnostic, IntOrPercent, Objects, Operator, Price, Requirement, Resources, Selector, keys,
    words,
};

const DEFAULT_EXPIRY_MS: i64 = 720 * 3_600_000;
const DEFAULT_BUDGET: IntOrPercent = IntOrPercent::Percent(10);
const HIGHEST_PRICE: f64 = 1e6;

pub fn node_pool(object: At, into: &mut Objects) {
    let (name, spec) = (metadata::name(object), object.get("spec"));
    if let Some(replicas) = spec.get("replicas").present() {
        let instead = "this pool launches and removes no node";
        return replicas.report(Diagnostic::not_simulated("A NodePool with replicas", instead));
    }
    let (template, disruption) = (spec.get("template"), spec.get("disruption"));
    let (claim, class) = (template.get("spec"), template.dig(&["spec", "nodeClassRef"]));
    let taints = |field| claim.get(field).items().filter_map(node::taint).collect();
    let annotations = template.dig(&["metadata", "annotations"]).entries();
    let requirements = claim.get("requirements").items();
    let pool = NodePool {
        name: name.clone(),
        labels: metadata::own_labels(template),
        annotations: annotations.map(|(key, value)| (key.clone(), value.text())).collect(),
        requirements: Selector(requirements.clone().filter_map(requirement).collect()),
        min_values: requirements
            .map(|own| (own.get("key").text(), own.get("minValues").count_or(0) as usize))
            .filter(|(_, least)| *least > 1)
            .collect(),
        taints: taints("taints"),
        startup_taints: taints("startupTaints"),
        node_class: (class.get("group").text(), class.get("name").text()),
        expire_after_ms: duration(claim.get("expireAfter"), Some(DEFAULT_EXPIRY_MS)),
        termination_grace_ms: duration(claim.get("terminationGracePeriod"), None),
        weight: weight(spec.get("weight")),
        limits: resource_list(spec.get("limits")),
        consolidates_only_empty: consolidates_only_empty(disruption.get("consolidationPolicy")),
        consolidate_after_ms: duration(disruption.get("consolidateAfter"), Some(0)),
        budgets: match disruption.get("budgets").present() {
            Some(budgets) => budgets.items().filter_map(budget).collect(),
            None => vec![NodeBudget { nodes: DEFAULT_BUDGET, reasons: Vec::new() }],
        },
        span: object.dig(&["metadata", "name"]).span(),
        limits_span: spec.get("limits").span(),
        written: spec.tree().map(syntax::to_json).unwrap_or_default().into(),
    };
    into.referenced.karpenter.pools.insert(name, Rc::new(pool));
    into.can_launch_nodes = true;
}

fn requirement(written: At) -> Option<Requirement> {
    let (key, values) = (written.get("key"), written.get("values"));
    if [keys::HOSTNAME, NODE_POOL].contains(&key.str()) {
        key.invalid(key.str(), "label is restricted");
    }
    if key.str() == keys::CAPACITY_TYPE && values.texts().iter().any(|own| own == "reserved") {
        let instead = "no offering is reserved, so only the other capacity types are bought";
        values.report(Diagnostic::not_simulated("Reserved capacity", instead));
    }
    let (operator, beyond) = match written.get("operator").str() {
        "Gte" => (Operator::Gt, -1),
        "Lte" => (Operator::Lt, 1),
        _ => return selector::requirement(written),
    };
    let bound = values.texts().first().and_then(|own| own.parse::<i64>().ok());
    if bound.is_none() {
        values.required("must be a single integer when `operator` is 'Gte' or 'Lte'");
    }
    Some(Requirement::new(key.text(), operator, bound?.saturating_add(beyond).to_string()))
}

fn weight(field: At) -> u32 {
    let weight = field.count_or(0);
    if weight > 100 {
        field.invalid(weight, "must be less than or equal to 100");
    }
    weight
}

fn consolidates_only_empty(policy: At) -> bool {
    if policy.str() == "Balanced" {
        let instead = "nodes are consolidated as under WhenEmptyOrUnderutilized";
        policy.report(Diagnostic::not_simulated("The consolidation policy Balanced", instead));
    }
    policy.str() == "WhenEmpty"
}

/// `None` for `Never`.
fn duration(field: At, default: Option<i64>) -> Option<i64> {
    match field.str() {
        "" => default,
        "Never" => None,
        text => words::parse_duration(text).or_else(|| {
            field.invalid(text, "must be Never, or a time in s, m and h such as 30s or 720h");
            default
        }),
    }
}

fn budget(written: At) -> Option<NodeBudget> {
    if !written.get("schedule").str().is_empty() {
        let instead = "a run has no time of day, so this budget is taken to be inactive";
        written.get("schedule").report(Diagnostic::not_simulated("A budget's schedule", instead));
        return None;
    }
    let (field, text) = (written.get("nodes"), written.get("nodes").str());
    let nodes = match text.strip_suffix('%') {
        _ if text.is_empty() => Some(DEFAULT_BUDGET),
        Some(digits) => digits.parse().ok().filter(|own| *own <= 100).map(IntOrPercent::Percent),
        None => text.parse().ok().map(IntOrPercent::Count),
    };
    if nodes.is_none() {
        field.invalid(text, "must be a count, or a percentage from 0% to 100%");
    }
    let reasons = written.get("reasons").items().filter_map(|own| own.str().parse().ok());
    Some(NodeBudget { nodes: nodes?, reasons: reasons.collect() })
}

pub fn instance_type(object: At, into: &mut Objects) {
    let (name, spec) = (metadata::name(object), object.get("spec"));
    let [capacity, overhead] =
        ["capacity", "overhead"].map(|field| Resources::of(&resource_list(spec.get(field))));
    if capacity.get(keys::PODS) == 0 {
        spec.dig(&["capacity", keys::PODS]).required("the most pods that a node runs, such as 110");
    }
    for (resource, _) in overhead.iter().filter(|(own, amount)| *amount > capacity.get(own)) {
        spec.get("overhead").invalid(resource, "must not be more than the capacity");
    }
    let (mut made, labels) =
        (InstanceType::new(name.clone(), capacity, &overhead), metadata::own_labels(object));
    for offering in spec.get("offerings").items() {
        let (zone, price) = (offering.get("zone"), offering.get("price"));
        if zone.str().is_empty() {
            zone.required("");
        }
        let capacity_type = offering.get("capacityType").non_empty().unwrap_or(ON_DEMAND.into());
        match price.str().parse().ok().filter(|own| (0.0..=HIGHEST_PRICE).contains(own)) {
            Some(dollars) => {
                made.offer(zone.text(), capacity_type, Price::from_dollars(dollars), &labels)
            }
            None => {
                price.invalid(price.str(), "must be a number of dollars an hour, such as 0.096")
            }
        }
    }
    into.referenced.karpenter.written_types.insert(name, Rc::new(made));
}

/// For how long after its creation a pod may not be disrupted.
pub fn do_not_disrupt_ms(pod: At) -> Option<i64> {
    match metadata::annotation(pod, DO_NOT_DISRUPT) {
        "true" => Some(i64::MAX),
        other => words::parse_duration(other),
    }
}
