//! A NodePool of `karpenter.sh/v1`.

use strum::{EnumString, IntoStaticStr};

use crate::model::{IntOrPercent, Labels, ResourceList, Selector, Span, Taint, Text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodePool {
    pub name: Text,
    pub labels: Labels,
    pub annotations: Labels,
    pub requirements: Selector,
    /// For a label, the fewest values that a planned node must still be free to take.
    pub min_values: Vec<(Text, usize)>,
    pub taints: Vec<Taint>,
    pub startup_taints: Vec<Taint>,
    /// The group and name of its `nodeClassRef`.
    pub node_class: (Text, Text),
    /// `None` for `Never`.
    pub expire_after_ms: Option<i64>,
    pub termination_grace_ms: Option<i64>,
    pub weight: u32,
    pub limits: ResourceList,
    /// `consolidationPolicy: WhenEmpty`.
    pub consolidates_only_empty: bool,
    /// `None` for `Never`.
    pub consolidate_after_ms: Option<i64>,
    pub budgets: Vec<NodeBudget>,
    pub span: Span,
    pub limits_span: Span,
    /// The JSON of its spec, for `patch`.
    pub written: Text,
}

/// How many of a pool's nodes may be on their way out at once.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeBudget {
    pub nodes: IntOrPercent,
    /// Empty for every reason.
    pub reasons: Vec<DisruptionReason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
pub enum DisruptionReason {
    Empty,
    Drifted,
    Underutilized,
}

impl NodePool {
    pub fn allows(&self, key: &str, value: &Text) -> bool {
        let mut on_key = self.requirements.0.iter().filter(|own| own.key == key);
        on_key.all(|own| own.accepts(Some(value)))
            && self.labels.get(key).is_none_or(|own| own == value)
    }

    /// The smallest budget for this reason, in a pool of `nodes` initialised nodes.
    pub fn budget(&self, reason: DisruptionReason, nodes: u32) -> u32 {
        let applies = |own: &&NodeBudget| own.reasons.is_empty() || own.reasons.contains(&reason);
        let allowed = self.budgets.iter().filter(applies).map(|own| own.nodes.rounded_up(nodes));
        allowed.min().unwrap_or(u32::MAX)
    }

    /// A field of the template, other than the requirements, in which the two differ.
    pub fn changed_field(&self, earlier: &Self) -> Option<&'static str> {
        let fields = [
            ("labels", self.labels != earlier.labels),
            ("annotations", self.annotations != earlier.annotations),
            ("taints", self.taints != earlier.taints),
            ("startupTaints", self.startup_taints != earlier.startup_taints),
            ("nodeClassRef", self.node_class != earlier.node_class),
            ("expireAfter", self.expire_after_ms != earlier.expire_after_ms),
            ("terminationGracePeriod", self.termination_grace_ms != earlier.termination_grace_ms),
        ];
        fields.into_iter().find(|(_, differs)| *differs).map(|(name, _)| name)
    }
}
