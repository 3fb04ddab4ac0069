//! The changes to a manifest that are worth trying. Each is `None` where it does not apply.

use crate::advice::subject::{Kin, Subject, domains_of, written};
use crate::cluster::NodeId;
use crate::manifest::Tree;
use crate::model::{Gather, Labels, Operator, Selector, Span, Text, keys, words};
use crate::scheduler::SpreadRule;

#[derive(PartialEq)]
pub struct Remedy {
    pub title: String,
    /// A cost that no re-run shows. May be empty.
    pub caveat: &'static str,
    pub fields: Vec<Field>,
    pub nodes: Vec<Tree>,
}

/// A field to write, or with no value to remove.
#[derive(PartialEq)]
pub struct Field {
    /// The position of the constraint that `path` starts from, or `None` for the pod's spec.
    pub rule: Option<usize>,
    pub path: Vec<Text>,
    pub value: Option<Tree>,
}

impl Remedy {
    pub fn and(mut self, other: Self) -> Self {
        self.fields.extend(other.fields);
        let (first, rest) = other.title.split_at(1);
        Self { title: format!("{} and {}{rest}", self.title, first.to_ascii_lowercase()), ..self }
    }
}

fn text(text: &str) -> Tree {
    Tree::text(text, Span::default())
}

fn number(number: impl ToString) -> Tree {
    Tree::plain(number, Span::default())
}

fn list(items: Vec<Tree>) -> Tree {
    Tree::list(items, Span::default())
}

fn map(entries: Vec<(&str, Tree)>) -> Tree {
    Tree::map(entries, Span::default())
}

fn of_rule(rule: &SpreadRule, key: &str, value: Option<Tree>) -> Option<Field> {
    Some(Field { rule: Some(rule.position?), path: vec![key.into()], value })
}

fn of_spec(path: &[&str], value: Option<Tree>) -> Option<Field> {
    Some(Field { rule: None, path: path.iter().copied().map(Text::from).gather(), value })
}

fn remedy(title: String, caveat: &'static str, fields: Vec<Option<Field>>) -> Option<Remedy> {
    let fields: Vec<_> = fields.into_iter().flatten().gather();
    (!fields.is_empty()).then_some(Remedy { title, caveat, fields, nodes: Vec::new() })
}

pub fn honor_taints(subject: &Subject) -> Option<Remedy> {
    let rules =
        subject.rules().filter(|rule| rule.constraint.hard && !rule.constraint.honors_taints);
    remedy(
        "Set nodeTaintsPolicy: Honor".into(),
        "Pods placed while a domain is out do not move back to it",
        rules.map(|rule| of_rule(rule, "nodeTaintsPolicy", Some(text("Honor")))).gather(),
    )
}

pub fn honor_affinity(rule: &SpreadRule) -> Option<Remedy> {
    let field = of_rule(rule, "nodeAffinityPolicy", Some(text("Honor")));
    remedy(
        "Set nodeAffinityPolicy: Honor".into(),
        "Only the domains that the pod selects are compared",
        vec![field.filter(|_| !rule.constraint.honors_affinity)],
    )
}

pub fn soften(rule: &SpreadRule) -> Option<Remedy> {
    remedy(
        format!("Make the {} rule ScheduleAnyway", rule.level()),
        "The rule becomes a preference that other scores can outweigh",
        vec![
            of_rule(rule, "whenUnsatisfiable", Some(text("ScheduleAnyway"))),
            of_rule(rule, "minDomains", None),
        ],
    )
}

pub fn harden(rule: &SpreadRule) -> Option<Remedy> {
    let field = of_rule(rule, "whenUnsatisfiable", Some(text("DoNotSchedule")));
    remedy(
        format!("Make the {} rule DoNotSchedule", rule.level()),
        "A pod stays Pending when the emptiest domain has no room",
        vec![field.filter(|_| !rule.constraint.hard)],
    )
}

/// To the least that lets the Pending pods fill the `usable` nodes' domains evenly.
pub fn raise_max_skew(subject: &Subject, rule: &SpreadRule, usable: &[NodeId]) -> Option<Remedy> {
    let counts: Vec<_> =
        domains_of(rule, usable).iter().map(|domain| rule.tally.counts[*domain as usize]).gather();
    let room_below =
        |top: i32| counts.iter().map(|count| (top - count).max(0) as usize).sum::<usize>();
    let lowest = *counts.iter().min()?;
    let unplaced = subject.size() - subject.placed.len();
    let top = (lowest..).find(|top| room_below(*top) >= unplaced)?;
    set_max_skew(rule, (top - rule.minimum).max(rule.constraint.max_skew.saturating_add(1)))
}

pub fn set_max_skew(rule: &SpreadRule, max_skew: i32) -> Option<Remedy> {
    let is_raised = max_skew > rule.constraint.max_skew;
    let field = of_rule(rule, "maxSkew", Some(number(max_skew)));
    remedy(
        format!("Set the {} rule's maxSkew to {max_skew}", rule.level()),
        if is_raised { "More replicas than these can be Pending again" } else { "" },
        vec![field.filter(|_| max_skew != rule.constraint.max_skew)],
    )
}

pub fn lower_min_domains(rule: &SpreadRule) -> Option<Remedy> {
    let count = rule.domains.len().max(1);
    remedy(
        format!("Lower minDomains to {count}"),
        "No Pending pod is left to make an autoscaler add a domain",
        vec![of_rule(rule, "minDomains", Some(number(count)))],
    )
}

/// On every rule that lacks it. Keys that the pods do not have are dropped.
pub fn count_by_revision(subject: &Subject) -> Option<Remedy> {
    let revision = subject.revision_key()?;
    let field = |rule: &SpreadRule| {
        let listed = rule.constraint.match_label_keys.iter().map(Text::as_str);
        let kept = listed.filter(|key| subject.shape().labels.has(key)).chain([revision]);
        of_rule(rule, "matchLabelKeys", Some(list(kept.map(text).gather())))
    };
    let lacking = subject.rules().filter(|rule| subject.is_counted(rule) && !names(rule, revision));
    remedy(
        "Add matchLabelKeys".into(),
        "During a rollout each revision is even, but the two together may not be",
        lacking.map(field).gather(),
    )
}

/// Whether a rule's selector, with its `matchLabelKeys`, asks about a key.
pub fn names(rule: &SpreadRule, key: &str) -> bool {
    rule.constraint.selector.iter().flat_map(|selector| &selector.0).any(|asked| asked.key == key)
}

/// The workload's own selector, narrowed until it takes no other workload's pods.
pub fn select_own_pods(subject: &Subject, rule: &SpreadRule) -> Option<Remedy> {
    let mut own = written(&subject.shape().labels);
    rule.constraint.match_label_keys.iter().for_each(|key| own.remove(key));
    let asked =
        subject.workload.selector.0.iter().filter(|asked| asked.operator == Operator::Equals);
    let mut chosen: Labels =
        asked.filter_map(|asked| Some((asked.key.clone(), own.get(&asked.key)?.clone()))).collect();
    if chosen.is_empty() {
        chosen = own.clone();
    }
    for (_, live) in subject.cluster.shapes.iter() {
        let other = &live.shape;
        if other.namespace == subject.shape().namespace
            && Selector::of(&chosen).matches(&other.labels)
            && subject.kin(other) == Kin::Foreign
            && let Some((key, value)) =
                own.iter().find(|(key, value)| other.labels.get(key) != Some(value))
        {
            chosen.set(key.clone(), value.clone());
        }
    }
    let selector = map(vec![("matchLabels", Tree::of_labels(&chosen, Span::default()))]);
    let field = of_rule(rule, "labelSelector", Some(selector)).filter(|_| !chosen.is_empty());
    remedy(format!("Select {chosen}"), "", vec![field])
}

/// A key that the nodes have, for one that looks like a slip for it.
pub fn similar_key(subject: &Subject, rule: &SpreadRule) -> Option<Remedy> {
    let known = subject.labels_of(*subject.open.first()?).iter().map(|(key, _)| key.as_str());
    let similar = crate::simulation::needs::near(&rule.constraint.key, known.collect())?;
    spread_over(rule, similar)
}

pub fn spread_over(rule: &SpreadRule, key: &str) -> Option<Remedy> {
    let field =
        of_rule(rule, "topologyKey", Some(text(key))).filter(|_| rule.constraint.key != key);
    remedy(format!("Spread over {key}"), "", vec![field])
}

/// Keeps the `useless` nodes out of a rule's domains: by a label if one sets them apart, else by domain.
pub fn select_open_nodes(
    subject: &Subject,
    rule: &SpreadRule,
    useless: &[NodeId],
) -> Option<Remedy> {
    const CAVEAT: &str = "Nodes that are added later must match it too";
    let has =
        |node: &NodeId, key: &str, value: &Text| subject.labels_of(*node).get(key) == Some(value);
    let telling = subject.labels_of(*subject.open.first()?).iter().filter(|(key, value)| {
        subject.open.iter().all(|node| has(node, key, value))
            && !useless.iter().any(|node| has(node, key, value))
    });
    let is_place = |key: &str| key == keys::HOSTNAME || key.starts_with("topology.");
    if let Some((key, value)) = telling.min_by_key(|(key, _)| (!key.contains("gpu"), is_place(key)))
    {
        let field = of_spec(&["nodeSelector", key], Some(text(value)));
        return remedy(format!("Add the node selector {key}={value}"), CAVEAT, vec![field]);
    }
    let keyed: Vec<_> = subject.open.iter().copied().filter(|node| rule.has_key(*node)).gather();
    let domains = domains_of(rule, &keyed);
    if subject.shape().spec.node_affinity.required.is_some() || domains.len() > 16 {
        return None;
    }
    let values: Vec<_> =
        domains.iter().map(|domain| &rule.tally.topology.names[*domain as usize]).gather();
    let requirement = map(vec![
        ("key", text(&rule.constraint.key)),
        ("operator", text("In")),
        ("values", list(values.iter().map(|value| text(value)).gather())),
    ]);
    let terms = list(vec![map(vec![("matchExpressions", list(vec![requirement]))])]);
    let required = "requiredDuringSchedulingIgnoredDuringExecution";
    let field = of_spec(&["affinity", "nodeAffinity", required, "nodeSelectorTerms"], Some(terms));
    remedy(format!("Add node affinity for {}", words::list(values)), CAVEAT, vec![field])
}

pub fn unselect(subject: &Subject, key: &str) -> Option<Remedy> {
    let asked = &subject.shape().spec.node_selector.0;
    asked.iter().find(|asked| asked.key == key)?;
    let path = ["nodeSelector", key];
    remedy(
        format!("Take {key} out of the node selector"),
        "The pods may run on nodes that the selector kept them from",
        vec![of_spec(&path[..asked.len().min(2)], None)],
    )
}

/// For a workload that has no constraint at all.
pub fn add_hard_rule(subject: &Subject, key: &str) -> Option<Remedy> {
    let labels = written(&subject.shape().labels);
    let rule = map(vec![
        ("maxSkew", number(1)),
        ("topologyKey", text(key)),
        ("whenUnsatisfiable", text("DoNotSchedule")),
        ("labelSelector", map(vec![("matchLabels", Tree::of_labels(&labels, Span::default()))])),
    ]);
    let field = of_spec(&["topologySpreadConstraints"], Some(list(vec![rule])));
    remedy(
        format!("Add a hard {} rule", keys::level(key)),
        "A pod stays Pending when the emptiest domain has no room",
        vec![field.filter(|_| subject.rules().next().is_none())],
    )
}
