//! Node groups, and the options of the Cluster Autoscaler that resizes them.

use std::collections::BTreeMap;
use std::rc::Rc;

use strum::{EnumString, IntoStaticStr};

use super::{Node, Price, Span, Text};

/// The label whose value is the name of a node's group.
pub const NODE_GROUP_LABEL: &str = "skewlab/node-group";

/// The autoscaler runs if there is a group.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterAutoscalerObjects {
    pub groups: BTreeMap<Text, Rc<NodeGroup>>,
    pub options: Option<Rc<AutoscalerOptions>>,
    /// From the priority expander's ConfigMap.
    pub priorities: Vec<(i64, NamePattern)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NodeGroup {
    pub name: Text,
    pub min_size: u32,
    pub max_size: u32,
    /// A new node, without its name and its hostname label.
    pub template: Node,
    pub price: Option<Price>,
    /// Where the number of `maxSize` is written.
    pub max_size_span: Span,
}

/// The spec of a ClusterAutoscaler. Each field stands for the upstream flag of the same name.
#[derive(Clone, Debug, PartialEq)]
pub struct AutoscalerOptions {
    /// Each narrows the choice that the one before it left.
    pub expanders: Vec<Expander>,
    pub balance_similar_node_groups: bool,
    pub balancing_ignore_labels: Vec<Text>,
    pub expendable_pods_priority_cutoff: i64,
    pub max_nodes_total: Option<u32>,
    pub scale_down_enabled: bool,
    pub scale_down_utilization_threshold: f64,
    pub scale_down_unneeded_ms: i64,
    pub scale_down_unready_ms: i64,
    pub scale_down_delay_after_add_ms: i64,
    pub ignore_daemon_sets_utilization: bool,
    pub skip_nodes_with_local_storage: bool,
    pub skip_nodes_with_system_pods: bool,
}

impl Default for AutoscalerOptions {
    fn default() -> Self {
        Self {
            expanders: vec![Expander::LeastWaste],
            balance_similar_node_groups: false,
            balancing_ignore_labels: Vec::new(),
            expendable_pods_priority_cutoff: -10,
            max_nodes_total: None,
            scale_down_enabled: true,
            scale_down_utilization_threshold: 0.5,
            scale_down_unneeded_ms: 600_000,
            scale_down_unready_ms: 1_200_000,
            scale_down_delay_after_add_ms: 600_000,
            ignore_daemon_sets_utilization: false,
            skip_nodes_with_local_storage: true,
            skip_nodes_with_system_pods: true,
        }
    }
}

impl AutoscalerOptions {
    /// Whether a pod of this priority is given no node, and keeps none.
    pub fn is_expendable(&self, priority: i32) -> bool {
        i64::from(priority) < self.expendable_pods_priority_cutoff
    }
}

/// How one group is chosen among those that would help.
#[derive(Clone, Copy, Debug, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Expander {
    LeastWaste,
    MostPods,
    LeastNodes,
    Priority,
    Random,
}

/// What a pod's annotations and volumes say about moving it in a scale-down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ScaleDownMark {
    #[default]
    None,
    SafeToEvict,
    NotSafeToEvict,
    LocalStorage,
}

impl ClusterAutoscalerObjects {
    /// Later objects replace earlier ones of the same name.
    pub fn absorb(&mut self, later: Self) {
        self.groups.extend(later.groups);
        self.options = later.options.or(self.options.take());
        if !later.priorities.is_empty() {
            self.priorities = later.priorities;
        }
    }

    pub fn options(&self) -> Rc<AutoscalerOptions> {
        self.options.clone().unwrap_or_default()
    }

    pub fn group_of(&self, node: &Node) -> Option<&Rc<NodeGroup>> {
        self.groups.get(node.labels.get(NODE_GROUP_LABEL)?)
    }

    /// The highest priority whose pattern matches the group's name.
    pub fn priority_of(&self, group: &str) -> Option<i64> {
        let matching = self.priorities.iter().filter(|(_, pattern)| pattern.matches(group));
        matching.map(|(priority, _)| *priority).max()
    }
}

/// A regular expression of plain text, `.*`, `^` and `$`, as the pieces between its wildcards.
#[derive(Clone, Debug, PartialEq)]
pub struct NamePattern(Vec<Text>);

impl NamePattern {
    /// `None` if it uses more of the syntax.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('^').map_or_else(|| format!(".*{text}"), str::to_owned);
        let text = text.strip_suffix('$').map_or_else(|| format!("{text}.*"), str::to_owned);
        let is_plain = |piece: &str| !piece.contains(|c| r".*+?|()[]{}^$\".contains(c));
        let pieces = text.split(".*").map(|piece| is_plain(piece).then(|| piece.into()));
        pieces.collect::<Option<_>>().map(Self)
    }

    pub fn matches(&self, name: &str) -> bool {
        let [first, middle @ .., last] = &self.0[..] else { return self.0 == [name] };
        let within =
            name.strip_prefix(first.as_str()).and_then(|it| it.strip_suffix(last.as_str()));
        let after = |rest, piece: &Text| Some(str::split_once(rest, piece.as_str())?.1);
        within.and_then(|rest| middle.iter().try_fold(rest, after)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_anywhere_unless_it_is_anchored() {
        for (pattern, expected) in [
            (".*", Some(true)),
            ("spot", Some(true)),
            (".*-spot-.*", Some(true)),
            ("^spot", Some(false)),
            ("^gpu.*a$", Some(true)),
            ("^gpu-spot-a$", Some(true)),
            ("^gpu$", Some(false)),
            ("spot.*gpu", Some(false)),
            ("gpu-(spot|od)", None),
        ] {
            let matches = NamePattern::parse(pattern).map(|it| it.matches("gpu-spot-a"));
            assert_eq!(matches, expected, "{pattern}");
        }
    }
}
