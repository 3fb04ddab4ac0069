use super::{Labels, Portion, Selector, Span, Text};

/// A PodDisruptionBudget.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    pub namespace: Text,
    pub name: Text,
    /// `None` matches no pod.
    pub selector: Option<Selector>,
    pub min_available: Option<Portion>,
    pub max_unavailable: Option<Portion>,
    /// `unhealthyPodEvictionPolicy: AlwaysAllow`.
    pub always_evicts_unhealthy: bool,
    pub span: Span,
}

impl Budget {
    pub fn covers(&self, namespace: &str, labels: &Labels) -> bool {
        self.namespace == namespace && self.selector.as_ref().is_some_and(|own| own.matches(labels))
    }

    /// "minAvailable 4".
    pub fn rule(&self) -> String {
        match (self.min_available, self.max_unavailable) {
            (Some(portion), _) => format!("minAvailable {portion}"),
            (_, Some(portion)) => format!("maxUnavailable {portion}"),
            _ => "no limit set".into(),
        }
    }
}
