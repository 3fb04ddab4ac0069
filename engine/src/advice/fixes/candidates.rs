//! The changes to a manifest that are worth trying. Each is `None` where it does not apply.

use crate::advice::context::{LintContext, Relation, domains_of, written};
use crate::cluster::NodeId;
use crate::manifest::Tree;
use crate::model::{Labels, NodeGroup, Operator, Selector, Span, Text, keys, words};
use crate::scheduler::SpreadConstraint;

#[derive(PartialEq)]
pub struct CandidateFix {
    pub title: String,
    /// A cost that no re-run shows. May be empty.
    pub caveat: &'static str,
    pub(super) change: Change,
}

#[derive(PartialEq)]
pub(super) enum Change {
    Fields(Vec<FieldChange>),
    NewNodes(Vec<Tree>),
    /// Replaces a number in any object.
    Number(Span, u32),
    /// They follow the scenario's own.
    Commands(Vec<String>),
}

/// A field to write, or with no value to remove.
#[derive(PartialEq)]
pub struct FieldChange {
    pub(super) base: FieldBase,
    pub(super) path: Vec<Text>,
    pub(super) value: Option<Tree>,
}

/// Where the path of a field starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FieldBase {
    /// The workload's whole manifest.
    Object,
    /// The map that holds the pod template.
    WorkloadSpec,
    PodSpec,
    /// With its position.
    Constraint(usize),
}

impl CandidateFix {
    /// Only changes of fields can be joined.
    pub fn and(mut self, other: Self) -> Self {
        let (Change::Fields(own), Change::Fields(more)) = (&mut self.change, other.change) else {
            return self;
        };
        own.extend(more);
        let (first, rest) = other.title.split_at(1);
        Self { title: format!("{} and {}{rest}", self.title, first.to_ascii_lowercase()), ..self }
    }
}

pub fn text(text: &str) -> Tree {
    Tree::text(text, Span::default())
}

pub fn number(number: impl ToString) -> Tree {
    Tree::plain(number, Span::default())
}

pub fn list(items: Vec<Tree>) -> Tree {
    Tree::list(items, Span::default())
}

pub fn map(entries: Vec<(&str, Tree)>) -> Tree {
    Tree::map(entries, Span::default())
}

fn field(base: FieldBase, path: &[&str], value: Option<Tree>) -> Option<FieldChange> {
    Some(FieldChange { base, path: path.iter().copied().map(Text::from).collect(), value })
}

pub fn of_constraint(
    constraint: &SpreadConstraint,
    key: &str,
    value: Option<Tree>,
) -> Option<FieldChange> {
    field(FieldBase::Constraint(constraint.position?), &[key], value)
}

/// `path` starts in the pod's spec.
pub fn of_spec(path: &[&str], value: Option<Tree>) -> Option<FieldChange> {
    field(FieldBase::PodSpec, path, value)
}

/// `path` starts beside the pod template.
pub fn of_workload(path: &[&str], value: Option<Tree>) -> Option<FieldChange> {
    field(FieldBase::WorkloadSpec, path, value)
}

/// `path` starts at the top of the workload's manifest.
pub fn of_object(path: &[&str], value: Option<Tree>) -> Option<FieldChange> {
    field(FieldBase::Object, path, value)
}

pub fn changing_fields(
    title: String,
    caveat: &'static str,
    fields: Vec<Option<FieldChange>>,
) -> Option<CandidateFix> {
    let fields: Vec<_> = fields.into_iter().flatten().collect();
    (!fields.is_empty()).then_some(CandidateFix { title, caveat, change: Change::Fields(fields) })
}

/// Each command is in kubectl's words, without its name.
pub fn running(title: String, caveat: &'static str, commands: Vec<String>) -> Option<CandidateFix> {
    (!commands.is_empty()).then_some(CandidateFix {
        title,
        caveat,
        change: Change::Commands(commands),
    })
}

pub fn honor_taints(context: &LintContext) -> Option<CandidateFix> {
    let constraints = context
        .constraints()
        .filter(|constraint| constraint.spec.hard && !constraint.spec.honors_taints);
    changing_fields(
        "Set nodeTaintsPolicy: Honor".into(),
        "Pods placed while a domain is out do not move back to it",
        constraints
            .map(|constraint| of_constraint(constraint, "nodeTaintsPolicy", Some(text("Honor"))))
            .collect(),
    )
}

pub fn honor_affinity(constraint: &SpreadConstraint) -> Option<CandidateFix> {
    let field = of_constraint(constraint, "nodeAffinityPolicy", Some(text("Honor")));
    changing_fields(
        "Set nodeAffinityPolicy: Honor".into(),
        "Only the domains that the pod selects are compared",
        vec![field.filter(|_| !constraint.spec.honors_affinity)],
    )
}

pub fn soften(constraint: &SpreadConstraint) -> Option<CandidateFix> {
    changing_fields(
        format!("Make the {} constraint ScheduleAnyway", constraint.level()),
        "The constraint becomes a preference that other scores can outweigh",
        vec![
            of_constraint(constraint, "whenUnsatisfiable", Some(text("ScheduleAnyway"))),
            of_constraint(constraint, "minDomains", None),
        ],
    )
}

pub fn harden(constraint: &SpreadConstraint) -> Option<CandidateFix> {
    let field = of_constraint(constraint, "whenUnsatisfiable", Some(text("DoNotSchedule")));
    changing_fields(
        format!("Make the {} constraint DoNotSchedule", constraint.level()),
        "A pod stays Pending when the emptiest domain has no room",
        vec![field.filter(|_| !constraint.spec.hard)],
    )
}

/// To the least that lets the Pending pods fill the `usable` nodes' domains evenly.
pub fn raise_max_skew(
    context: &LintContext,
    constraint: &SpreadConstraint,
    usable: &[NodeId],
) -> Option<CandidateFix> {
    let counts: Vec<_> = domains_of(constraint, usable)
        .iter()
        .map(|domain| constraint.domain_counts.counts[*domain as usize])
        .collect();
    let room_below =
        |top: i32| counts.iter().map(|count| (top - count).max(0) as usize).sum::<usize>();
    let lowest = *counts.iter().min()?;
    let unplaced = context.size() - context.placed.len();
    let top = (lowest..).find(|top| room_below(*top) >= unplaced)?;
    set_max_skew(
        constraint,
        (top - constraint.minimum).max(constraint.spec.max_skew.saturating_add(1)),
    )
}

pub fn set_max_skew(constraint: &SpreadConstraint, max_skew: i32) -> Option<CandidateFix> {
    let is_raised = max_skew > constraint.spec.max_skew;
    let field = of_constraint(constraint, "maxSkew", Some(number(max_skew)));
    changing_fields(
        format!("Set the {} constraint's maxSkew to {max_skew}", constraint.level()),
        if is_raised { "More replicas than these can be Pending again" } else { "" },
        vec![field.filter(|_| max_skew != constraint.spec.max_skew)],
    )
}

pub fn lower_min_domains(constraint: &SpreadConstraint) -> Option<CandidateFix> {
    let count = constraint.domains.len().max(1);
    changing_fields(
        format!("Lower minDomains to {count}"),
        "No Pending pod is left to make an autoscaler add a domain",
        vec![of_constraint(constraint, "minDomains", Some(number(count)))],
    )
}

/// The group grows only as far as it needs to, which is at most a node for each Pending pod.
pub fn raise_max_size(group: &NodeGroup, pending: usize) -> CandidateFix {
    let size = group.max_size + pending as u32;
    CandidateFix {
        title: format!("Raise maxSize of {} to {size}", group.name),
        caveat: "More nodes to pay for",
        change: Change::Number(group.max_size_span, size),
    }
}

pub fn raise_min_domains(constraint: &SpreadConstraint, count: usize) -> Option<CandidateFix> {
    let field = of_constraint(constraint, "minDomains", Some(number(count)));
    changing_fields(
        format!("Set minDomains to {count}"),
        "While fewer domains have nodes, each takes only maxSkew pods",
        vec![field.filter(|_| count as i32 > constraint.spec.min_domains)],
    )
}

/// On every constraint that lacks it. Keys that the pods do not have are dropped.
pub fn count_by_revision(context: &LintContext) -> Option<CandidateFix> {
    let revision = context.revision_key()?;
    let field = |constraint: &SpreadConstraint| {
        let listed = constraint.spec.match_label_keys.iter().map(Text::as_str);
        let kept = listed.filter(|key| context.class().labels.has(key)).chain([revision]);
        of_constraint(constraint, "matchLabelKeys", Some(list(kept.map(text).collect())))
    };
    let lacking = context
        .constraints()
        .filter(|constraint| context.is_counted(constraint) && !names(constraint, revision));
    changing_fields(
        "Add matchLabelKeys".into(),
        "During a rollout each revision is even, but the two together may not be",
        lacking.map(field).collect(),
    )
}

/// Whether a constraint's selector, with its `matchLabelKeys`, asks about a key.
pub fn names(constraint: &SpreadConstraint, key: &str) -> bool {
    constraint.spec.selector.iter().flat_map(|selector| &selector.0).any(|asked| asked.key == key)
}

/// The workload's own selector, narrowed until it takes no other workload's pods.
pub fn select_own_pods(
    context: &LintContext,
    constraint: &SpreadConstraint,
) -> Option<CandidateFix> {
    let mut own = written(&context.class().labels);
    constraint.spec.match_label_keys.iter().for_each(|key| own.remove(key));
    let asked =
        context.workload.selector.0.iter().filter(|asked| asked.operator == Operator::Equals);
    let mut chosen: Labels =
        asked.filter_map(|asked| Some((asked.key.clone(), own.get(&asked.key)?.clone()))).collect();
    if chosen.is_empty() {
        chosen = own.clone();
    }
    for (_, live) in context.cluster.classes.iter() {
        let other = &live.class;
        if other.namespace == context.class().namespace
            && Selector::of(&chosen).matches(&other.labels)
            && context.kin(other) == Relation::Foreign
            && let Some((key, value)) =
                own.iter().find(|(key, value)| other.labels.get(key) != Some(value))
        {
            chosen.set(key.clone(), value.clone());
        }
    }
    let selector = map(vec![("matchLabels", Tree::of_labels(&chosen, Span::default()))]);
    let field =
        of_constraint(constraint, "labelSelector", Some(selector)).filter(|_| !chosen.is_empty());
    changing_fields(format!("Select {chosen}"), "", vec![field])
}

/// A key that the nodes have, for one that looks like a slip for it.
pub fn similar_key(context: &LintContext, constraint: &SpreadConstraint) -> Option<CandidateFix> {
    let known = context.labels_of(*context.open.first()?).iter().map(|(key, _)| key.as_str());
    let similar = crate::simulation::needs::near(&constraint.spec.key, known.collect())?;
    spread_over(constraint, similar)
}

pub fn spread_over(constraint: &SpreadConstraint, key: &str) -> Option<CandidateFix> {
    let field = of_constraint(constraint, "topologyKey", Some(text(key)))
        .filter(|_| constraint.spec.key != key);
    changing_fields(format!("Spread over {key}"), "", vec![field])
}

/// Keeps the `useless` nodes out of a constraint's domains: by a label if one sets them apart, else by domain.
pub fn select_open_nodes(
    context: &LintContext,
    constraint: &SpreadConstraint,
    useless: &[NodeId],
) -> Option<CandidateFix> {
    const CAVEAT: &str = "Nodes that are added later must match it too";
    let has =
        |node: &NodeId, key: &str, value: &Text| context.labels_of(*node).get(key) == Some(value);
    let new = context.labels_of(*context.open.first()?).iter().filter(|(key, value)| {
        context.open.iter().all(|node| has(node, key, value))
            && !useless.iter().any(|node| has(node, key, value))
    });
    let is_place = |key: &str| key == keys::HOSTNAME || key.starts_with("topology.");
    if let Some((key, value)) = new.min_by_key(|(key, _)| (!key.contains("gpu"), is_place(key))) {
        let field = of_spec(&["nodeSelector", key], Some(text(value)));
        return changing_fields(
            format!("Add the node selector {key}={value}"),
            CAVEAT,
            vec![field],
        );
    }
    let keyed: Vec<_> =
        context.open.iter().copied().filter(|node| constraint.has_key(*node)).collect();
    let domains = domains_of(constraint, &keyed);
    if context.class().spec.node_affinity.required.is_some() || domains.len() > 16 {
        return None;
    }
    let values: Vec<_> = domains
        .iter()
        .map(|domain| &constraint.domain_counts.topology.names[*domain as usize])
        .collect();
    let requirement = map(vec![
        ("key", text(&constraint.spec.key)),
        ("operator", text("In")),
        ("values", list(values.iter().map(|value| text(value)).collect())),
    ]);
    let terms = list(vec![map(vec![("matchExpressions", list(vec![requirement]))])]);
    let required = "requiredDuringSchedulingIgnoredDuringExecution";
    let field = of_spec(&["affinity", "nodeAffinity", required, "nodeSelectorTerms"], Some(terms));
    changing_fields(format!("Add node affinity for {}", words::list(values)), CAVEAT, vec![field])
}

pub fn unselect(context: &LintContext, key: &str) -> Option<CandidateFix> {
    let asked = &context.class().spec.node_selector.0;
    asked.iter().find(|asked| asked.key == key)?;
    let path = ["nodeSelector", key];
    changing_fields(
        format!("Take {key} out of the node selector"),
        "The pods may run on nodes that the selector kept them from",
        vec![of_spec(&path[..asked.len().min(2)], None)],
    )
}

/// The ways to make the pods spread over a key, whether or not they have a constraint on it.
pub fn spreading(context: &LintContext, key: &str) -> Vec<CandidateFix> {
    let ways = match context.constraints().find(|constraint| constraint.spec.key == key) {
        Some(constraint) => [harden(constraint), set_max_skew(constraint, 1)],
        None => [add_hard_constraint(context, key), None],
    };
    ways.into_iter().flatten().collect()
}

/// It can be set only on a hard constraint.
pub fn ask_for_two_domains(constraint: &SpreadConstraint) -> Option<CandidateFix> {
    let set = changing_fields(
        "Set minDomains: 2".into(),
        "Without an autoscaler, they wait until someone adds a node",
        vec![of_constraint(constraint, "minDomains", Some(number(2)))],
    )?;
    Some(harden(constraint).into_iter().fold(set, CandidateFix::and))
}

/// For a workload that has no constraint at all.
pub fn add_hard_constraint(context: &LintContext, key: &str) -> Option<CandidateFix> {
    let labels = written(&context.class().labels);
    let constraint = map(vec![
        ("maxSkew", number(1)),
        ("topologyKey", text(key)),
        ("whenUnsatisfiable", text("DoNotSchedule")),
        ("labelSelector", map(vec![("matchLabels", Tree::of_labels(&labels, Span::default()))])),
    ]);
    let field = of_spec(&["topologySpreadConstraints"], Some(list(vec![constraint])));
    changing_fields(
        format!("Add a hard {} constraint", keys::level(key)),
        "A pod stays Pending when the emptiest domain has no room",
        vec![field.filter(|_| context.constraints().next().is_none())],
    )
}
