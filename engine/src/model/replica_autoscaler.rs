//! HorizontalPodAutoscalers and KEDA's ScaledObjects.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{ContainerRole, Labels, Namespaced, Owner, PodSpec, Quantity, Span, Text, Workload};

#[derive(Clone, Debug, PartialEq)]
pub struct ReplicaAutoscaler {
    pub namespace: Text,
    pub name: Text,
    pub labels: Labels,
    /// Its `scaleTargetRef`.
    pub target: Owner,
    /// At least 1. Only KEDA goes below it, and then straight to 0.
    pub min: u32,
    pub max: u32,
    pub metrics: Vec<Metric>,
    pub behavior: Option<Behavior>,
    /// Present for a ScaledObject, whose other fields are those of the HPA that KEDA makes.
    pub keda: Option<KedaSettings>,
    /// It is such an HPA, read back from a cluster.
    pub is_made_by_keda: bool,
    /// Of its maximum.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KedaSettings {
    pub scales_to_zero: bool,
    pub polling_seconds: u32,
    pub cooldown_seconds: u32,
    pub is_paused: bool,
    /// The count that it is paused at, if it names one.
    pub paused_replicas: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Metric {
    /// A percentage of the request of one container, or of the whole pod.
    Utilization { resource: Text, container: Option<Text>, percent: u32 },
    /// Any other, with its target if that is known.
    Amount(Option<Quantity>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Behavior {
    pub up: ScalingRules,
    pub down: ScalingRules,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScalingRules {
    pub window_seconds: u32,
    pub select: SelectPolicy,
    /// Never empty.
    pub policies: Vec<ScalingPolicy>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SelectPolicy {
    /// The policy that allows the largest change.
    Max,
    Min,
    Disabled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScalingPolicy {
    pub change: super::IntOrPercent,
    pub period_seconds: u32,
}

impl Default for Behavior {
    fn default() -> Self {
        use super::IntOrPercent::{Count, Percent};
        let rules = |window_seconds, changes: &[_]| ScalingRules {
            window_seconds,
            select: SelectPolicy::Max,
            policies: changes
                .iter()
                .map(|&change| ScalingPolicy { change, period_seconds: 15 })
                .collect(),
        };
        Self { up: rules(0, &[Count(4), Percent(100)]), down: rules(300, &[Percent(100)]) }
    }
}

impl Metric {
    /// The resource whose request it needs and the pod lacks.
    pub fn missing_request(&self, spec: &PodSpec) -> Option<&Text> {
        let Self::Utilization { resource, container, .. } = self else { return None };
        let mut measured = spec.containers.iter().filter(|own| {
            own.role != ContainerRole::Init
                && container.as_ref().is_none_or(|name| *name == own.name)
        });
        let is_requested = container.is_none() && spec.resources.requests.contains_key(resource)
            || measured.all(|own| own.resources.requests.contains_key(resource));
        (!is_requested).then_some(resource)
    }
}

impl ReplicaAutoscaler {
    pub fn kind(&self) -> &'static str {
        if self.keda.is_some() { "ScaledObject" } else { "HorizontalPodAutoscaler" }
    }

    /// The name of its HorizontalPodAutoscaler.
    pub fn hpa_name(&self) -> String {
        format!("{}{}", if self.keda.is_some() { "keda-hpa-" } else { "" }, self.name)
    }

    /// The field that holds `max`.
    pub fn max_field(&self) -> &'static str {
        if self.keda.is_some() { "maxReplicaCount" } else { "maxReplicas" }
    }

    pub fn is_paused(&self) -> bool {
        self.keda.is_some_and(|keda| keda.is_paused)
    }

    /// The count that a workload jumps to, whatever its load. An HPA leaves 0 alone.
    pub fn bounded(&self, replicas: u32) -> u32 {
        match self.keda {
            Some(keda) if keda.is_paused => keda.paused_replicas.unwrap_or(replicas),
            _ if replicas == 0 && self.keda.is_none_or(|keda| keda.scales_to_zero) => 0,
            _ => replicas.min(self.max).max(self.min),
        }
    }
}

/// A kind, and a namespace and a name.
type Identity = (&'static str, Namespaced);

/// All of an input's, found by the workload that they scale.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReplicaAutoscalers {
    by_target: BTreeMap<Namespaced, BTreeMap<Identity, Rc<ReplicaAutoscaler>>>,
    targets: BTreeMap<Identity, Namespaced>,
}

impl ReplicaAutoscalers {
    /// Replaces an earlier one of the same kind and name.
    pub fn insert(&mut self, new: Rc<ReplicaAutoscaler>) {
        let identity = (new.kind(), (new.namespace.clone(), new.name.clone()));
        let target = (new.namespace.clone(), new.target.name.clone());
        if let Some(old) = self.targets.insert(identity.clone(), target.clone()) {
            self.by_target.entry(old).or_default().remove(&identity);
        }
        self.by_target.entry(target).or_default().insert(identity, new);
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<ReplicaAutoscaler>> {
        self.by_target.values().flat_map(BTreeMap::values)
    }

    pub fn has(&self, other: &ReplicaAutoscaler) -> bool {
        self.targets.contains_key(&(other.kind(), (other.namespace.clone(), other.name.clone())))
    }

    /// Every one that names the workload.
    pub fn all_of(&self, workload: &Workload) -> impl Iterator<Item = &Rc<ReplicaAutoscaler>> {
        let named = self.by_target.get(&(workload.namespace.clone(), workload.name.clone()));
        let kind = workload.kind;
        let all = named.into_iter().flat_map(BTreeMap::values);
        all.filter(move |own| kind.can_scale() && own.target.kind == kind.name())
    }

    /// The one that scales the workload. A ScaledObject stands for the HPA that it made.
    pub fn of(&self, workload: &Workload) -> Option<&Rc<ReplicaAutoscaler>> {
        self.all_of(workload).min_by_key(|own| own.is_made_by_keda)
    }
}
