//! Node affinity, pod affinity and topology spread constraints.

use super::{Labels, Node, Operator, Selector, Text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeAffinity {
    /// Any one term must match.
    pub required: Option<Vec<NodeTerm>>,
    pub preferred: Vec<(i64, NodeTerm)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeTerm {
    pub labels: Selector,
    /// `matchFields`, whose only field is the node's name.
    pub name: Selector,
}

impl NodeAffinity {
    pub fn allows(&self, node: &Node) -> bool {
        self.required.as_ref().is_none_or(|terms| terms.iter().any(|term| term.matches(node)))
    }

    pub fn preference_for(&self, node: &Node) -> i64 {
        self.preferred.iter().filter(|(_, term)| term.matches(node)).map(|(weight, _)| weight).sum()
    }
}

impl NodeTerm {
    pub fn matches(&self, node: &Node) -> bool {
        let is_empty = self.labels.is_empty() && self.name.is_empty();
        !is_empty
            && self.labels.matches(&node.labels)
            && self.name.0.iter().all(|field| field.accepts(Some(&node.name)))
    }
}

/// One term of pod affinity or anti-affinity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PodTerm {
    pub role: TermRole,
    pub key: Text,
    /// `None` matches no pod.
    pub selector: Option<Selector>,
    pub namespaces: Vec<Text>,
    pub namespace_selector: Option<Selector>,
    pub match_label_keys: Vec<Text>,
    pub mismatch_label_keys: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TermRole {
    RequiredAffinity,
    RequiredAntiAffinity,
    /// The weight is negative for anti-affinity.
    Preferred(i64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TopologySpreadConstraint {
    pub max_skew: i32,
    pub key: Text,
    /// DoNotSchedule.
    pub hard: bool,
    /// `None` matches no pod.
    pub selector: Option<Selector>,
    pub match_label_keys: Vec<Text>,
    pub min_domains: i32,
    pub honors_affinity: bool,
    pub honors_taints: bool,
}

impl TopologySpreadConstraint {
    pub fn new(key: &str, max_skew: i32, hard: bool) -> Self {
        Self {
            max_skew,
            key: key.into(),
            hard,
            selector: None,
            match_label_keys: Vec::new(),
            min_domains: 1,
            honors_affinity: true,
            honors_taints: false,
        }
    }

    /// Merges `matchLabelKeys` into the selector. A second merge adds nothing.
    pub fn narrow_to(&mut self, labels: &Labels) {
        if let Some(selector) = &mut self.selector {
            selector.require_own(&self.match_label_keys, Operator::In, labels);
        }
    }

    /// The index of a `matchLabelKeys` entry that the selector names twice once the API server has
    /// merged in `labels`, which it refuses.
    pub fn clash(&self, labels: &Labels) -> Option<usize> {
        clash(self.selector.as_ref()?, &self.match_label_keys, labels)
    }
}

impl PodTerm {
    /// As for a spread constraint.
    pub fn clash(&self, labels: &Labels) -> Option<usize> {
        clash(self.selector.as_ref()?, &self.match_label_keys, labels)
    }
}

fn clash(Selector(requirements): &Selector, keys: &[Text], labels: &Labels) -> Option<usize> {
    keys.iter().position(|key| {
        let named = requirements.iter().filter(|requirement| requirement.key == *key).count();
        named + usize::from(labels.has(key)) > 1
    })
}
