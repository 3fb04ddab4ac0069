//! The kinds of workload: what only each has, and the facts that other code asks about them.

use strum::{EnumDiscriminants, VariantArray};

use super::JobSpec;
use crate::model::keys;

/// What only one kind has. `Kind` has the same variants without their data.
#[derive(Clone, Copy, Debug, PartialEq, EnumDiscriminants)]
#[strum_discriminants(name(Kind), derive(Hash, VariantArray))]
pub enum KindSpec {
    Deployment(DeploymentSpec),
    StatefulSet(StatefulSetSpec),
    ReplicaSet,
    DaemonSet,
    Job(JobSpec),
    CronJob(JobSpec),
    ReplicationController,
    /// Pods with equal labels whose controller, if any, is not in the input.
    Pod,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeploymentSpec {
    pub progress_deadline_seconds: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StatefulSetSpec {
    /// `podManagementPolicy: Parallel`.
    pub parallel: bool,
    pub first_ordinal: u32,
    pub partition: u32,
}

pub struct KindFacts {
    pub name: &'static str,
    /// Its API group.
    pub group: &'static str,
    /// kubectl's singular and short name, if kubectl lists it as a workload.
    pub kubectl_names: Option<(&'static str, &'static str)>,
    /// The kind of object that each revision is, where that and not the workload owns the pods.
    pub revision_kind: Option<&'static str>,
    /// The label that tells the pods of its revisions apart, if it can roll.
    pub revision_key: &'static str,
    pub can_scale: bool,
    pub can_roll: bool,
    pub can_pause: bool,
    pub one_per_node: bool,
    /// Its pods have fixed names that end in a number.
    pub has_ordinals: bool,
    pub has_immutable_template: bool,
    /// No controller here makes or replaces its pods.
    pub is_bare: bool,
}

/// What a row does not mention.
const USUAL: KindFacts = KindFacts {
    name: "",
    group: "apps",
    kubectl_names: None,
    revision_kind: None,
    revision_key: keys::REVISION_HASH,
    can_scale: false,
    can_roll: false,
    can_pause: false,
    one_per_node: false,
    has_ordinals: false,
    has_immutable_template: false,
    is_bare: false,
};

impl Kind {
    pub fn facts(self) -> &'static KindFacts {
        match self {
            Self::Deployment => &KindFacts {
                name: "Deployment",
                kubectl_names: Some(("deployment", "deploy")),
                revision_kind: Some("ReplicaSet"),
                revision_key: keys::TEMPLATE_HASH,
                can_scale: true,
                can_roll: true,
                can_pause: true,
                ..USUAL
            },
            Self::StatefulSet => &KindFacts {
                name: "StatefulSet",
                kubectl_names: Some(("statefulset", "sts")),
                can_scale: true,
                can_roll: true,
                has_ordinals: true,
                ..USUAL
            },
            Self::ReplicaSet => &KindFacts {
                name: "ReplicaSet",
                kubectl_names: Some(("replicaset", "rs")),
                can_scale: true,
                ..USUAL
            },
            Self::DaemonSet => &KindFacts {
                name: "DaemonSet",
                kubectl_names: Some(("daemonset", "ds")),
                can_roll: true,
                one_per_node: true,
                ..USUAL
            },
            Self::Job => &KindFacts {
                name: "Job",
                group: "batch",
                kubectl_names: Some(("job", "job")),
                has_immutable_template: true,
                ..USUAL
            },
            Self::CronJob => &KindFacts {
                name: "CronJob",
                group: "batch",
                kubectl_names: Some(("cronjob", "cj")),
                revision_kind: Some("Job"),
                ..USUAL
            },
            Self::ReplicationController => &KindFacts {
                name: "ReplicationController",
                group: "",
                kubectl_names: Some(("replicationcontroller", "rc")),
                can_scale: true,
                ..USUAL
            },
            Self::Pod => &KindFacts { name: "Pod", is_bare: true, ..USUAL },
        }
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied()
    }

    pub fn name(self) -> &'static str {
        self.facts().name
    }

    pub fn can_scale(self) -> bool {
        self.facts().can_scale
    }

    pub fn can_roll(self) -> bool {
        self.facts().can_roll
    }

    pub fn can_pause(self) -> bool {
        self.facts().can_pause
    }

    pub fn is_one_per_node(self) -> bool {
        self.facts().one_per_node
    }

    pub fn has_ordinals(self) -> bool {
        self.facts().has_ordinals
    }

    pub fn is_bare(self) -> bool {
        self.facts().is_bare
    }

    /// The kind of object that a pod names as its owner.
    pub fn pod_owner(self) -> &'static str {
        self.facts().revision_kind.unwrap_or(self.name())
    }
}
