//! Well-known label keys, taint keys and resource names.

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const REGION: &str = "topology.kubernetes.io/region";
pub const ZONE: &str = "topology.kubernetes.io/zone";
/// Not a standard label, but the one that articles use.
pub const RACK: &str = "topology.kubernetes.io/rack";
pub const LEGACY_REGION: &str = "failure-domain.beta.kubernetes.io/region";
pub const LEGACY_ZONE: &str = "failure-domain.beta.kubernetes.io/zone";
pub const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";
pub const EBS_ZONE: &str = "topology.ebs.csi.aws.com/zone";
pub const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
pub const GPU_PRODUCT: &str = "nvidia.com/gpu.product";
pub const ROLE_PREFIX: &str = "node-role.kubernetes.io/";
pub const NAMESPACE_NAME: &str = "kubernetes.io/metadata.name";

/// Where the clouds and Karpenter put the name of a node's pool.
pub const NODE_POOLS: [&str; 4] = [
    "karpenter.sh/nodepool",
    "eks.amazonaws.com/nodegroup",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
];
/// The labels, with their values, of a machine that its cloud can take back at any time.
pub const SPOT_LABELS: [(&str, &str); 5] = [
    ("karpenter.sh/capacity-type", "spot"),
    ("eks.amazonaws.com/capacityType", "SPOT"),
    ("cloud.google.com/gke-spot", "true"),
    ("cloud.google.com/gke-preemptible", "true"),
    ("kubernetes.azure.com/scalesetpriority", "spot"),
];

pub const TEMPLATE_HASH: &str = "pod-template-hash";
pub const REVISION_HASH: &str = "controller-revision-hash";
pub const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";
pub const POD_INDEX: &str = "apps.kubernetes.io/pod-index";
pub const TEMPLATE_GENERATION: &str = "pod-template-generation";
pub const JOB_NAMES: [&str; 2] = ["batch.kubernetes.io/job-name", "job-name"];
pub const JOB_UIDS: [&str; 2] = ["batch.kubernetes.io/controller-uid", "controller-uid"];
pub const COMPLETION_INDEX: &str = "batch.kubernetes.io/job-completion-index";
pub const ROLLOUT_HASH: &str = "rollouts-pod-template-hash";

/// An annotation of a workload: "true" if it needs a majority of its pods, and "false" if not.
pub const QUORUM: &str = "skewlab/quorum";

pub const NOT_READY: &str = "node.kubernetes.io/not-ready";
pub const UNREACHABLE: &str = "node.kubernetes.io/unreachable";
pub const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";
pub const OUT_OF_SERVICE: &str = "node.kubernetes.io/out-of-service";

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const EPHEMERAL_STORAGE: &str = "ephemeral-storage";
pub const PODS: &str = "pods";
pub const GPU: &str = "nvidia.com/gpu";

/// Whether some controller puts this label on its pods.
pub fn is_added_by_controller(key: &str) -> bool {
    let single = [
        TEMPLATE_HASH,
        REVISION_HASH,
        POD_NAME,
        POD_INDEX,
        TEMPLATE_GENERATION,
        COMPLETION_INDEX,
        ROLLOUT_HASH,
    ];
    single.contains(&key)
        || JOB_NAMES.contains(&key)
        || JOB_UIDS.contains(&key)
        || super::group_keys::is_of_a_controller(key)
}

/// What people call a key's domains: "zone", "host".
pub fn level(key: &str) -> &str {
    match key {
        HOSTNAME => "host",
        _ => key.rsplit('/').next().unwrap_or(key),
    }
}
