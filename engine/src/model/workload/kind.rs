//! The kinds of workload: what only each has, and the facts that other code asks about them.

use strum::{EnumDiscriminants, VariantArray};

use super::{JobSpec, LeaderWorkerSpec};
use crate::model::group_keys::{self, GroupLabels};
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
    LeaderWorkerSet(LeaderWorkerSpec),
    JobSet,
    RayCluster,
    PyTorchJob,
    TfJob,
    MpiJob,
    XgBoostJob,
    PaddleJob,
    JaxJob,
    VolcanoJob,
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
    pub version: &'static str,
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
    /// Present if its pods have roles and work in groups.
    pub group_labels: Option<&'static GroupLabels>,
    /// Each role has groups of its own. Otherwise a group has pods of every role.
    pub has_groups_by_role: bool,
    /// Its `replicas` counts groups, and a changed template replaces them.
    pub scales_by_group: bool,
}

/// What a row does not mention.
const USUAL: KindFacts = KindFacts {
    name: "",
    group: "apps",
    version: "v1",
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
    group_labels: None,
    has_groups_by_role: false,
    scales_by_group: false,
};

/// The row of one of Kubeflow's jobs.
macro_rules! training_job {
    ($name:literal, $singular:literal) => {
        &KindFacts {
            name: $name,
            group: "kubeflow.org",
            kubectl_names: Some(($singular, $singular)),
            group_labels: Some(&group_keys::kubeflow::LABELS),
            ..USUAL
        }
    };
}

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
            Self::LeaderWorkerSet => &KindFacts {
                name: "LeaderWorkerSet",
                group: "leaderworkerset.x-k8s.io",
                kubectl_names: Some(("leaderworkerset", "lws")),
                revision_key: group_keys::lws::REVISION,
                can_scale: true,
                group_labels: Some(&group_keys::lws::LABELS),
                scales_by_group: true,
                ..USUAL
            },
            Self::JobSet => &KindFacts {
                name: "JobSet",
                group: "jobset.x-k8s.io",
                version: "v1alpha2",
                kubectl_names: Some(("jobset", "jobset")),
                has_immutable_template: true,
                group_labels: Some(&group_keys::job_set::LABELS),
                has_groups_by_role: true,
                ..USUAL
            },
            Self::RayCluster => &KindFacts {
                name: "RayCluster",
                group: "ray.io",
                kubectl_names: Some(("raycluster", "raycluster")),
                group_labels: Some(&group_keys::ray::LABELS),
                has_groups_by_role: true,
                ..USUAL
            },
            Self::PyTorchJob => training_job!("PyTorchJob", "pytorchjob"),
            Self::TfJob => training_job!("TFJob", "tfjob"),
            Self::MpiJob => training_job!("MPIJob", "mpijob"),
            Self::XgBoostJob => training_job!("XGBoostJob", "xgboostjob"),
            Self::PaddleJob => training_job!("PaddleJob", "paddlejob"),
            Self::JaxJob => training_job!("JAXJob", "jaxjob"),
            Self::VolcanoJob => &KindFacts {
                name: "VolcanoJob",
                group: "batch.volcano.sh",
                version: "v1alpha1",
                kubectl_names: Some(("vcjob", "vj")),
                group_labels: Some(&group_keys::volcano::LABELS),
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

    /// As a manifest has it. `name` tells Volcano's Job from Kubernetes' own.
    pub fn api_kind(self) -> &'static str {
        if self == Self::VolcanoJob { "Job" } else { self.name() }
    }

    pub fn group_labels(self) -> Option<&'static GroupLabels> {
        self.facts().group_labels
    }

    pub fn has_groups(self) -> bool {
        self.group_labels().is_some()
    }

    /// Whether a changed template replaces its pods. `can_roll` is whether kubectl's `rollout` knows it.
    pub fn replaces_pods(self) -> bool {
        self.can_roll() || self.facts().scales_by_group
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
