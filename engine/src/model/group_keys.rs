//! The labels that the controllers of groups give their pods.

/// The labels that tell a pod's place in its workload.
pub struct GroupLabels {
    /// Holds the workload's name.
    pub workload: &'static str,
    /// Holds the name of the pod's role.
    pub role: Option<&'static str>,
    /// Numbers the groups, where a role has several.
    pub replica: Option<&'static str>,
    /// Numbers the pods of a role in one group.
    pub index: &'static str,
}

pub mod lws {
    pub const NAME: &str = "leaderworkerset.sigs.k8s.io/name";
    pub const GROUP_INDEX: &str = "leaderworkerset.sigs.k8s.io/group-index";
    pub const WORKER_INDEX: &str = "leaderworkerset.sigs.k8s.io/worker-index";
    pub const GROUP_KEY: &str = "leaderworkerset.sigs.k8s.io/group-key";
    /// An annotation of the set.
    pub const EXCLUSIVE_TOPOLOGY: &str = "leaderworkerset.sigs.k8s.io/exclusive-topology";
    pub const REVISION: &str = "leaderworkerset.sigs.k8s.io/template-revision-hash";
    pub const LABELS: super::GroupLabels = super::GroupLabels {
        workload: NAME,
        role: None,
        replica: Some(GROUP_INDEX),
        index: WORKER_INDEX,
    };
}

pub mod job_set {
    pub const REPLICAS: &str = "jobset.sigs.k8s.io/replicatedjob-replicas";
    pub const GLOBAL_INDEX: &str = "jobset.sigs.k8s.io/job-global-index";
    pub const JOB_KEY: &str = "jobset.sigs.k8s.io/job-key";
    pub const PRIORITY: &str = "jobset.sigs.k8s.io/priority";
    pub const RESTARTS: &str = "jobset.sigs.k8s.io/restart-attempt";
    pub const LABELS: super::GroupLabels = super::GroupLabels {
        workload: "jobset.sigs.k8s.io/jobset-name",
        role: Some("jobset.sigs.k8s.io/replicatedjob-name"),
        replica: Some("jobset.sigs.k8s.io/job-index"),
        index: crate::model::keys::COMPLETION_INDEX,
    };
}

pub mod ray {
    pub const GROUP: &str = "ray.io/group";
    pub const NODE_TYPE: &str = "ray.io/node-type";
    pub const IS_NODE: &str = "ray.io/is-ray-node";
    pub const REPLICA_NAME: &str = "ray.io/worker-group-replica-name";
    pub const LABELS: super::GroupLabels = super::GroupLabels {
        workload: "ray.io/cluster",
        role: Some(GROUP),
        replica: Some("ray.io/worker-group-replica-index"),
        index: "ray.io/replica-host-index",
    };
}

pub mod kubeflow {
    pub const LABELS: super::GroupLabels = super::GroupLabels {
        workload: "training.kubeflow.org/job-name",
        role: Some("training.kubeflow.org/replica-type"),
        replica: None,
        index: "training.kubeflow.org/replica-index",
    };
}

pub mod volcano {
    pub const NAMESPACE: &str = "volcano.sh/job-namespace";
    pub const LABELS: super::GroupLabels = super::GroupLabels {
        workload: "volcano.sh/job-name",
        role: Some("volcano.sh/task-spec"),
        replica: None,
        index: "volcano.sh/task-index",
    };
}

/// Whether the key has the prefix of one of these controllers.
pub fn is_of_a_controller(key: &str) -> bool {
    const PREFIXES: [&str; 5] = [
        "leaderworkerset.sigs.k8s.io",
        "jobset.sigs.k8s.io",
        "ray.io",
        "training.kubeflow.org",
        "volcano.sh",
    ];
    key.split_once('/').is_some_and(|(prefix, _)| PREFIXES.contains(&prefix))
}
