//! Workloads, and the pod templates that they hold.

mod group;
mod job;
mod kind;
mod written;

pub use group::*;
pub use job::*;
pub use kind::*;
pub use written::*;

use std::rc::Rc;

use super::{
    ClaimTemplate, Labels, Owner, PodSpec, Queueing, Selector, Span, SpecLines, StableHash, Text,
    words,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    /// Follows from `kind_spec`.
    pub kind: Kind,
    pub kind_spec: KindSpec,
    pub namespace: Text,
    pub name: Text,
    /// Its own, and not its pods'.
    pub labels: Labels,
    /// How many pods it wants of `template` or, if it scales by group, how many groups.
    pub replicas: u32,
    /// Without a written count, applying it leaves the live one alone.
    pub has_replicas: bool,
    pub selector: Selector,
    /// Its main template, which commands change.
    pub template: Rc<Template>,
    /// Any further templates, such as a leader's beside its workers'. Each has a name.
    pub other_templates: Vec<PodSet>,
    pub groups: GroupSpec,
    pub update: UpdatePolicy,
    pub min_ready_seconds: u32,
    /// A Job's `podFailurePolicy`.
    pub failure_rules: Vec<PodFailureRule>,
    pub revision_history_limit: u32,
    pub written: WrittenWorkload,

    /// Its `volumeClaimTemplates`.
    pub claim_templates: Vec<ClaimTemplate>,

    /// The label that tells its revisions apart.
    pub revision_key: &'static str,
    pub queueing: Queueing,
    pub stored: ClusterMetadata,
    pub provenance: Provenance,
    /// What its annotation says about whether it needs a majority of its pods.
    pub has_quorum: Option<bool>,
    pub span: Span,
    /// A command has deleted it, so no controller acts on it.
    pub is_deleted: bool,
}

/// What a workload was read from, which limits what advice can say of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provenance {
    Manifest,
    /// A chart's values or an operator's resource, which show only part of what is made from them.
    Settings,
    /// A Job that Helm runs during an install or an upgrade, and that is no part of the service.
    Hook,
}

/// A template, and how many pods of it a workload wants.
#[derive(Clone, Debug, PartialEq)]
pub struct PodSet {
    pub count: u32,
    pub template: Rc<Template>,
}

/// What only an object read back from a cluster has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterMetadata {
    pub owner: Option<Owner>,
    /// A ReplicaSet's revision annotation.
    pub revision: Option<u32>,
    /// A StatefulSet's `status.updateRevision`.
    pub update_revision: Option<Text>,
    /// The message of its ReplicaFailure condition.
    pub replica_failure: Option<Text>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Template {
    /// Empty unless the workload has several.
    pub name: Text,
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
    pub written: WrittenTemplate,
    /// Why the API server refuses the pods made from it.
    pub refusal: Option<Text>,
}

/// How a changed template reaches the pods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UpdatePolicy {
    pub strategy: Strategy,
    pub max_surge: IntOrPercent,
    pub max_unavailable: IntOrPercent,

    pub paused: bool,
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

impl Workload {
    /// With every field at a Deployment's default.
    pub fn new(kind_spec: KindSpec, namespace: Text, name: Text, template: Rc<Template>) -> Self {
        let kind = Kind::from(kind_spec);
        let update = UpdatePolicy {
            strategy: Strategy::RollingUpdate,
            max_surge: IntOrPercent::Percent(25),
            max_unavailable: IntOrPercent::Percent(25),

            paused: false,
        };
        Self {
            kind,
            kind_spec,
            namespace,
            name,
            labels: Labels::default(),
            replicas: 1,
            has_replicas: false,
            selector: Selector::default(),
            template,
            other_templates: Vec::new(),
            groups: GroupSpec::default(),
            update,
            min_ready_seconds: 0,
            failure_rules: Vec::new(),
            revision_history_limit: 10,
            written: WrittenWorkload::default(),

            claim_templates: Vec::new(),

            revision_key: kind.facts().revision_key,
            queueing: Queueing::default(),
            stored: ClusterMetadata::default(),
            provenance: Provenance::Manifest,
            has_quorum: None,
            span: Span::default(),
            is_deleted: false,
        }
    }

    /// Every template, the main one first, with how many pods it wants of each.
    pub fn templates(&self) -> impl Iterator<Item = (&Rc<Template>, u32)> {
        let others = self.other_templates.iter().map(|set| (&set.template, set.count));
        std::iter::once((&self.template, self.replicas)).chain(others).map(|(template, count)| {
            let role = self.role(&template.name).filter(|_| self.kind.facts().scales_by_group);
            let size = role.and_then(|role| role.size);
            (template, size.map_or(count, |size| size.saturating_mul(self.replicas)))
        })
    }

    /// Of all its templates.
    pub fn total_replicas(&self) -> u32 {
        self.templates().map(|(_, count)| count).fold(0, u32::saturating_add)
    }

    /// The kind that controls its pods. For bare pods it is the one that they declare, if any.
    pub fn controller_kind(&self) -> Option<&str> {
        match self.kind.is_bare() {
            true => self.stored.owner.as_ref().map(|owner| owner.kind.as_str()),
            false => Some(self.kind.name()),
        }
    }

    /// How many pods a rollout leaves at the old revision.
    pub fn partition(&self) -> u32 {
        match self.kind_spec {
            KindSpec::StatefulSet(set) => set.partition,
            KindSpec::LeaderWorkerSet(set) => set.partition.saturating_mul(self.pods_per_replica()),
            _ => 0,
        }
    }

    /// After how long a stuck rollout reports ProgressDeadlineExceeded, if it ever does.
    pub fn progress_deadline_seconds(&self) -> Option<u32> {
        let KindSpec::Deployment(deployment) = self.kind_spec else { return None };
        Some(deployment.progress_deadline_seconds)
    }

    /// As a command names it: `deployment/web -n shop`.
    pub fn target(&self) -> String {
        let resource = self.kind.facts().kubectl_names.map_or("pod", |(singular, _)| singular);
        words::in_namespace(&format!("{resource}/{}", self.name), &self.namespace)
    }

    /// As kubectl prints it: `deployment.apps/web`.
    pub fn resource_name(&self) -> String {
        let group = self.kind.facts().group;
        let dot = if group.is_empty() { "" } else { "." };
        format!("{}{dot}{group}/{}", self.kind.api_kind().to_ascii_lowercase(), self.name)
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
