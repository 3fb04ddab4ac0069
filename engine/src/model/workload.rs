use std::rc::Rc;

use super::{Labels, Owner, PodSpec, Selector, Span, SpecLines, StableHash, Text, words};

#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    pub kind: Kind,
    pub namespace: Text,
    pub name: Text,
    pub replicas: u32,
    /// Without a written count, applying it leaves the live one alone.
    pub has_replicas: bool,
    pub selector: Selector,
    pub template: Rc<Template>,
    pub update: Update,
    pub min_ready_seconds: u32,
    /// A StatefulSet's `podManagementPolicy: Parallel`.
    pub parallel: bool,
    pub first_ordinal: u32,
    /// The names of a StatefulSet's `volumeClaimTemplates`.
    pub claim_templates: Vec<Text>,
    /// A Job whose pods carry their completion index.
    pub indexed: bool,
    /// The label that tells its revisions apart.
    pub revision_key: &'static str,
    pub stored: ClusterMetadata,
    pub span: Span,
}

/// What only an object read back from a cluster has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterMetadata {
    pub owner: Option<Owner>,
    /// A ReplicaSet's revision annotation.
    pub revision: Option<u32>,
    /// A StatefulSet's `status.updateRevision`.
    pub update_revision: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Deployment,
    ReplicaSet,
    StatefulSet,
    DaemonSet,
    Job,
    CronJob,
    /// Pods with equal labels whose controller, if any, is not in the input.
    Pod,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Template {
    pub labels: Labels,
    pub spec: Rc<PodSpec>,
    pub lines: Rc<SpecLines>,
    /// A `nodeName`, which bypasses the scheduler.
    pub node: Option<Text>,
    pub deletion_cost: i32,
    /// Of all that was written in the template but its images, which commands can change.
    pub fingerprint: StableHash,
    /// How often `rollout restart` has stamped it. The stamp outlives an `apply`.
    pub restarts: u32,
    /// Why the API server refuses the pods made from it.
    pub refusal: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Update {
    pub strategy: Strategy,
    pub max_surge: IntOrPercent,
    pub max_unavailable: IntOrPercent,
    pub partition: u32,
    pub paused: bool,
    pub deadline_seconds: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    RollingUpdate,
    Recreate,
    OnDelete,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IntOrPercent {
    Count(u32),
    Percent(u32),
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Deployment => "Deployment",
            Self::ReplicaSet => "ReplicaSet",
            Self::StatefulSet => "StatefulSet",
            Self::DaemonSet => "DaemonSet",
            Self::Job => "Job",
            Self::CronJob => "CronJob",
            Self::Pod => "Pod",
        }
    }

    pub fn can_scale(self) -> bool {
        matches!(self, Self::Deployment | Self::ReplicaSet | Self::StatefulSet)
    }

    pub fn can_roll(self) -> bool {
        matches!(self, Self::Deployment | Self::StatefulSet | Self::DaemonSet)
    }
}

impl Workload {
    /// With every field at a Deployment's default.
    pub fn new(kind: Kind, namespace: Text, name: Text, template: Rc<Template>) -> Self {
        let update = Update {
            strategy: Strategy::RollingUpdate,
            max_surge: IntOrPercent::Percent(25),
            max_unavailable: IntOrPercent::Percent(25),
            partition: 0,
            paused: false,
            deadline_seconds: 600,
        };
        Self {
            kind,
            namespace,
            name,
            replicas: 1,
            has_replicas: false,
            selector: Selector::default(),
            template,
            update,
            min_ready_seconds: 0,
            parallel: false,
            first_ordinal: 0,
            claim_templates: Vec::new(),
            indexed: false,
            revision_key: super::keys::TEMPLATE_HASH,
            stored: ClusterMetadata::default(),
            span: Span::default(),
        }
    }

    /// As a command names it: `deployment/web -n shop`.
    pub fn target(&self) -> String {
        words::in_namespace(
            &format!("{}/{}", self.kind.name().to_ascii_lowercase(), self.name),
            &self.namespace,
        )
    }

    /// As kubectl prints it: `deployment.apps/web`.
    pub fn resource_name(&self) -> String {
        let group = if matches!(self.kind, Kind::Job | Kind::CronJob) { "batch" } else { "apps" };
        format!("{}.{group}/{}", self.kind.name().to_ascii_lowercase(), self.name)
    }
}

impl Template {
    /// Equal for templates that make the same revision.
    pub fn identity(&self) -> StableHash {
        self.spec
            .containers
            .iter()
            .fold(self.fingerprint.with(self.restarts.into()), |hash, container| {
                hash.and(&container.image)
            })
    }
}

impl IntOrPercent {
    pub fn rounded_up(self, total: u32) -> u32 {
        self.of(total, 99)
    }

    pub fn rounded_down(self, total: u32) -> u32 {
        self.of(total, 0)
    }

    fn of(self, total: u32, rounding: u64) -> u32 {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => ((u64::from(total) * u64::from(percent) + rounding) / 100)
                .min(i32::MAX as u64) as u32,
        }
    }

    pub fn is_zero(self) -> bool {
        matches!(self, Self::Count(0) | Self::Percent(0))
    }
}

impl std::fmt::Display for IntOrPercent {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Count(count) => write!(out, "{count}"),
            Self::Percent(percent) => write!(out, "{percent}%"),
        }
    }
}
