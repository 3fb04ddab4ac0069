use super::{IntOrPercent, Labels, Selector, Span, Text};

/// A PodDisruptionBudget.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    pub namespace: Text,
    pub name: Text,
    pub labels: Labels,
    /// `None` matches no pod.
    pub selector: Option<Selector>,
    pub min_available: Option<IntOrPercent>,
    pub max_unavailable: Option<IntOrPercent>,
    /// `unhealthyPodEvictionPolicy: AlwaysAllow`.
    pub always_evicts_unhealthy: bool,
    pub span: Span,
}

impl Budget {
    pub fn covers(&self, namespace: &str, labels: &Labels) -> bool {
        self.namespace == namespace && self.selector.as_ref().is_some_and(|own| own.matches(labels))
    }

    pub fn has_name_of(&self, other: &Self) -> bool {
        self.name == other.name && self.namespace == other.namespace
    }

    /// "minAvailable 4".
    pub fn constraint(&self) -> String {
        match (self.min_available, self.max_unavailable) {
            (Some(int_or_percent), _) => format!("minAvailable {int_or_percent}"),
            (_, Some(int_or_percent)) => format!("maxUnavailable {int_or_percent}"),
            _ => "no limit set".into(),
        }
    }
}
