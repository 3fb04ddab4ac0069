//! The fields of the custom resources whose pods work in groups.

use super::Type::{self, *};
use super::{JOB_TEMPLATE, METADATA, Struct, TEMPLATE, object, structure};

/// The schema of a kind in any version of its API group.
pub fn of_group_kind(api_version: &str, kind: &str) -> Option<&'static Struct> {
    Some(match (api_version.split_once('/')?.0, kind) {
        ("leaderworkerset.x-k8s.io", "LeaderWorkerSet") => &LEADER_WORKER_SET,
        ("jobset.x-k8s.io", "JobSet") => &JOB_SET,
        ("ray.io", "RayCluster") => &RAY_CLUSTER,
        ("batch.volcano.sh", "Job") => &VOLCANO_JOB,
        ("scheduling.volcano.sh" | "scheduling.x-k8s.io", "PodGroup") => &POD_GROUP,
        ("kubeflow.org", _) => {
            let all = [&PYTORCH_JOB, &TF_JOB, &MPI_JOB, &XGBOOST_JOB, &PADDLE_JOB, &JAX_JOB];
            all.into_iter().find(|schema| schema.name == kind)?
        }
        _ => return None,
    })
}

object!(LEADER_WORKER_SET = "LeaderWorkerSet" with LEADER_WORKER_SET_SPEC);
object!(JOB_SET = "JobSet" with JOB_SET_SPEC);
object!(RAY_CLUSTER = "RayCluster" with RAY_CLUSTER_SPEC);
object!(VOLCANO_JOB = "VolcanoJob" with VOLCANO_JOB_SPEC);
object!(POD_GROUP = "PodGroup" with POD_GROUP_SPEC);
object!(PYTORCH_JOB = "PyTorchJob" with TRAINING_SPEC);
object!(TF_JOB = "TFJob" with TRAINING_SPEC);
object!(MPI_JOB = "MPIJob" with TRAINING_SPEC);
object!(XGBOOST_JOB = "XGBoostJob" with TRAINING_SPEC);
object!(PADDLE_JOB = "PaddleJob" with TRAINING_SPEC);
object!(JAX_JOB = "JAXJob" with TRAINING_SPEC);

structure!(LEADER_WORKER_SET_SPEC = "LeaderWorkerSetSpec" {
    "replicas": Int32,
    "leaderWorkerTemplate": Object(&LEADER_WORKER_TEMPLATE),
    "rolloutStrategy": Object(&ROLLOUT_STRATEGY),
    "startupPolicy": Choice(&["LeaderCreated", "LeaderReady"]),
} "networkConfig");

structure!(LEADER_WORKER_TEMPLATE = "LeaderWorkerTemplate" {
    "size": Int32,
    "leaderTemplate": Object(&TEMPLATE),
    "workerTemplate": Object(&TEMPLATE),
    "restartPolicy": Choice(&["Default", "None", "RecreateGroupAfterStart", "RecreateGroupOnPodRestart"]),
} "subGroupPolicy volumeClaimTemplates persistentVolumeClaimRetentionPolicy");

structure!(ROLLOUT_STRATEGY = "RolloutStrategy" {
    "type": Choice(&["RollingUpdate"]), "rollingUpdateConfiguration": Object(&ROLLING_GROUPS),
} "");

structure!(ROLLING_GROUPS = "RollingUpdateConfiguration" {
    "maxSurge": IntOrText, "maxUnavailable": IntOrText, "partition": Int32,
} "");

structure!(JOB_SET_SPEC = "JobSetSpec" {
    "replicatedJobs": List(&Object(&REPLICATED_JOB)), "failurePolicy": Object(&SET_FAILURE_POLICY), "suspend": Bool,
} "network successPolicy startupPolicy coordinator managedBy ttlSecondsAfterFinished volumeClaimPolicies");

structure!(REPLICATED_JOB = "ReplicatedJob" {
    "name": Text, "replicas": Int32, "template": Object(&JOB_TEMPLATE),
} "groupName dependsOn");

structure!(SET_FAILURE_POLICY = "FailurePolicy" { "maxRestarts": Int32 } "restartStrategy rules");

structure!(RAY_CLUSTER_SPEC = "RayClusterSpec" {
    "headGroupSpec": Object(&HEAD_GROUP),
    "workerGroupSpecs": List(&Object(&WORKER_GROUP)),
    "suspend": Bool,
    "enableInTreeAutoscaling": Bool,
} "rayVersion autoscalerOptions headServiceAnnotations gcsFaultToleranceOptions managedBy authOptions upgradeStrategy");

structure!(HEAD_GROUP = "HeadGroupSpec" { "template": Object(&TEMPLATE) }
  "rayStartParams serviceType headService enableIngress replicas resources labels");

structure!(WORKER_GROUP = "WorkerGroupSpec" {
    "groupName": Text,
    "replicas": Int32,
    "minReplicas": Int32,
    "maxReplicas": Int32,
    "numOfHosts": Int32,
    "suspend": Bool,
    "template": Object(&TEMPLATE),
} "rayStartParams scaleStrategy idleTimeoutSeconds resources labels");

const REPLICA_SPECS: Type = Object(&TRAINING_ROLES);
const REPLICA: Type = Object(&REPLICA_SPEC);

structure!(TRAINING_SPEC = "TrainingJobSpec" {
    "runPolicy": Object(&RUN_POLICY),
    "pytorchReplicaSpecs": REPLICA_SPECS,
    "tfReplicaSpecs": REPLICA_SPECS,
    "mpiReplicaSpecs": REPLICA_SPECS,
    "xgbReplicaSpecs": REPLICA_SPECS,
    "paddleReplicaSpecs": REPLICA_SPECS,
    "jaxReplicaSpecs": REPLICA_SPECS,
} "elasticPolicy nprocPerNode successPolicy enableDynamicWorker slotsPerWorker mainContainer
   cleanPodPolicy runLauncherAsWorker sshAuthMountPath launcherCreationPolicy mpiImplementation");

structure!(TRAINING_ROLES = "ReplicaSpecs" {
    "Master": REPLICA, "Chief": REPLICA, "Launcher": REPLICA, "PS": REPLICA, "Worker": REPLICA, "Evaluator": REPLICA,
} "");

structure!(REPLICA_SPEC = "ReplicaSpec" { "replicas": Int32, "template": Object(&TEMPLATE) } "restartPolicy");

structure!(RUN_POLICY = "RunPolicy" { "suspend": Bool, "schedulingPolicy": Object(&SCHEDULING_POLICY) }
  "cleanPodPolicy ttlSecondsAfterFinished activeDeadlineSeconds backoffLimit managedBy");

structure!(SCHEDULING_POLICY = "SchedulingPolicy" { "minAvailable": Int32 }
  "queue minResources priorityClass scheduleTimeoutSeconds");

structure!(VOLCANO_JOB_SPEC = "JobSpec" {
    "schedulerName": Text,
    "priorityClassName": Text,
    "minAvailable": Int32,
    "maxRetry": Int32,
    "tasks": List(&Object(&TASK)),
} "policies plugins queue volumes runningEstimate ttlSecondsAfterFinished minSuccess networkTopology");

structure!(TASK = "TaskSpec" {
    "name": Text, "replicas": Int32, "minAvailable": Int32, "template": Object(&TEMPLATE),
} "policies topologyPolicy maxRetry dependsOn partitionPolicy");

structure!(POD_GROUP_SPEC = "PodGroupSpec" { "minMember": Int32 }
  "minResources minTaskMember scheduleTimeoutSeconds queue priorityClassName networkTopology subGroupPolicy");
