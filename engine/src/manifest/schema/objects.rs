//! The fields of the objects around pods, as of Kubernetes 1.34.

use super::Type::*;
use super::{
    CONSTRAINT, METADATA, NODE_AFFINITY, NODE_SELECTOR, POD_SPEC, SELECTOR, TEMPLATE, TEXTS,
    TOLERATION, object, structure,
};
use crate::model::Effect;

object!(POD = "Pod" with POD_SPEC);
object!(DEPLOYMENT = "Deployment" with DEPLOYMENT_SPEC);
object!(REPLICA_SET = "ReplicaSet" with REPLICA_SET_SPEC);
object!(REPLICATION_CONTROLLER = "ReplicationController" with REPLICATION_CONTROLLER_SPEC);
object!(STATEFUL_SET = "StatefulSet" with STATEFUL_SET_SPEC);
object!(DAEMON_SET = "DaemonSet" with DAEMON_SET_SPEC);
object!(JOB = "Job" with JOB_SPEC);
object!(CRON_JOB = "CronJob" with CRON_JOB_SPEC);
object!(BUDGET = "PodDisruptionBudget" with BUDGET_SPEC);
object!(LIMIT_RANGE = "LimitRange" with LIMIT_RANGE_SPEC);
object!(SERVICE = "Service" with SERVICE_SPEC);
object!(CLAIM = "PersistentVolumeClaim" with CLAIM_SPEC);
object!(PERSISTENT_VOLUME = "PersistentVolume" with VOLUME_SPEC);

structure!(DEPLOYMENT_SPEC = "DeploymentSpec" {
    "replicas": Int32,
    "selector": Object(&SELECTOR),
    "strategy": Object(&DEPLOYMENT_STRATEGY),
    "minReadySeconds": Int32,
    "progressDeadlineSeconds": Int32,
    "paused": Bool,
    "template": Object(&TEMPLATE),
} "revisionHistoryLimit");

structure!(DEPLOYMENT_STRATEGY = "DeploymentStrategy" {
    "type": Choice(&["Recreate", "RollingUpdate"]), "rollingUpdate": Object(&ROLLING_UPDATE),
} "");

structure!(ROLLING_UPDATE = "RollingUpdateDeployment" { "maxSurge": IntOrText, "maxUnavailable": IntOrText } "");

structure!(REPLICA_SET_SPEC = "ReplicaSetSpec" {
    "replicas": Int32, "selector": Object(&SELECTOR), "minReadySeconds": Int32, "template": Object(&TEMPLATE),
} "");

structure!(REPLICATION_CONTROLLER_SPEC = "ReplicationControllerSpec" {
    "replicas": Int32, "selector": TextMap, "minReadySeconds": Int32, "template": Object(&TEMPLATE),
} "");

structure!(STATEFUL_SET_SPEC = "StatefulSetSpec" {
    "replicas": Int32,
    "selector": Object(&SELECTOR),
    "podManagementPolicy": Choice(&["OrderedReady", "Parallel"]),
    "updateStrategy": Object(&STATEFUL_STRATEGY),
    "minReadySeconds": Int32,
    "ordinals": Object(&ORDINALS),
    "template": Object(&TEMPLATE),
    "volumeClaimTemplates": List(&Object(&CLAIM)),
} "serviceName revisionHistoryLimit persistentVolumeClaimRetentionPolicy");

structure!(STATEFUL_STRATEGY = "StatefulSetUpdateStrategy" {
    "type": Choice(&["OnDelete", "RollingUpdate"]), "rollingUpdate": Object(&STATEFUL_UPDATE),
} "");

structure!(STATEFUL_UPDATE = "RollingUpdateStatefulSetStrategy" { "partition": Int32 } "maxUnavailable");

structure!(ORDINALS = "StatefulSetOrdinals" { "start": Int32 } "");

structure!(DAEMON_SET_SPEC = "DaemonSetSpec" {
    "selector": Object(&SELECTOR),
    "updateStrategy": Object(&DAEMON_STRATEGY),
    "minReadySeconds": Int32,
    "template": Object(&TEMPLATE),
} "revisionHistoryLimit");

structure!(DAEMON_STRATEGY = "DaemonSetUpdateStrategy" {
    "type": Choice(&["OnDelete", "RollingUpdate"]), "rollingUpdate": Object(&ROLLING_UPDATE),
} "");

structure!(JOB_SPEC = "JobSpec" {
    "parallelism": Int32,
    "completions": Int32,
    "completionMode": Choice(&["Indexed", "NonIndexed"]),
    "suspend": Bool,
    "backoffLimit": Int32,
    "backoffLimitPerIndex": Int32,
    "maxFailedIndexes": Int32,
    "podFailurePolicy": Object(&FAILURE_POLICY),
    "podReplacementPolicy": Choice(&["Failed", "TerminatingOrFailed"]),
    "selector": Object(&SELECTOR),
    "template": Object(&TEMPLATE),
} "activeDeadlineSeconds manualSelector managedBy successPolicy ttlSecondsAfterFinished");

structure!(FAILURE_POLICY = "PodFailurePolicy" { "rules": List(&Object(&FAILURE_RULE)) } "");

structure!(FAILURE_RULE = "PodFailurePolicyRule" {
    "action": Choice(&["Count", "FailIndex", "FailJob", "Ignore"]), "onExitCodes": Object(&EXIT_CODES),
} "onPodConditions");

structure!(EXIT_CODES = "PodFailurePolicyOnExitCodesRequirement" {
    "containerName": Text, "operator": Choice(&["In", "NotIn"]), "values": List(&Int32),
} "");

structure!(CRON_JOB_SPEC = "CronJobSpec" { "suspend": Bool, "jobTemplate": Object(&JOB_TEMPLATE) }
  "schedule timeZone startingDeadlineSeconds concurrencyPolicy successfulJobsHistoryLimit failedJobsHistoryLimit");

structure!(JOB_TEMPLATE = "JobTemplateSpec" { "metadata": Object(&METADATA), "spec": Object(&JOB_SPEC) } "");

structure!(BUDGET_SPEC = "PodDisruptionBudgetSpec" {
    "minAvailable": IntOrText,
    "maxUnavailable": IntOrText,
    "selector": Object(&SELECTOR),
    "unhealthyPodEvictionPolicy": Choice(&["AlwaysAllow", "IfHealthyBudget"]),
} "");

structure!(SERVICE_SPEC = "ServiceSpec" { "selector": TextMap }
  "ports type clusterIP clusterIPs externalIPs externalName externalTrafficPolicy healthCheckNodePort
   internalTrafficPolicy ipFamilies ipFamilyPolicy loadBalancerClass loadBalancerIP
   loadBalancerSourceRanges allocateLoadBalancerNodePorts publishNotReadyAddresses sessionAffinity
   sessionAffinityConfig trafficDistribution");

structure!(NAMESPACE = "Namespace" { "metadata": Object(&METADATA) } "apiVersion kind spec status");

structure!(LIMIT_RANGE_SPEC = "LimitRangeSpec" { "limits": List(&Object(&LIMIT_RANGE_ITEM)) } "");

structure!(LIMIT_RANGE_ITEM = "LimitRangeItem" {
    "type": Text,
    "min": QuantityMap,
    "max": QuantityMap,
    "default": QuantityMap,
    "defaultRequest": QuantityMap,
    "maxLimitRequestRatio": QuantityMap,
} "");

structure!(QUOTA = "ResourceQuota" {
    "metadata": Object(&METADATA), "spec": Object(&QUOTA_SPEC), "status": Object(&QUOTA_STATUS),
} "apiVersion kind");

structure!(QUOTA_SPEC = "ResourceQuotaSpec" { "hard": QuantityMap, "scopes": TEXTS } "scopeSelector");

structure!(QUOTA_STATUS = "ResourceQuotaStatus" { "used": QuantityMap } "hard");

structure!(RUNTIME_CLASS = "RuntimeClass" {
    "metadata": Object(&METADATA), "overhead": Object(&OVERHEAD), "scheduling": Object(&SCHEDULING),
} "apiVersion kind handler");

structure!(OVERHEAD = "Overhead" { "podFixed": QuantityMap } "");

structure!(SCHEDULING = "Scheduling" { "nodeSelector": TextMap, "tolerations": List(&Object(&TOLERATION)) } "");

structure!(NODE = "Node" {
    "metadata": Object(&METADATA), "spec": Object(&NODE_SPEC), "status": Object(&NODE_STATUS),
} "apiVersion kind");

structure!(NODE_SPEC = "NodeSpec" { "taints": List(&Object(&TAINT)), "unschedulable": Bool }
  "podCIDR podCIDRs providerID configSource externalID");

structure!(TAINT = "Taint" { "key": Text, "value": Text, "effect": Choice(Effect::NAMES) } "timeAdded");

structure!(NODE_STATUS = "NodeStatus" { "allocatable": QuantityMap, "capacity": QuantityMap }
  "conditions images addresses phase daemonEndpoints nodeInfo volumesInUse volumesAttached config
   runtimeHandlers features");

structure!(PRIORITY_CLASS = "PriorityClass" {
    "metadata": Object(&METADATA),
    "value": Int32,
    "globalDefault": Bool,
    "preemptionPolicy": Choice(&["Never", "PreemptLowerPriority"]),
} "apiVersion kind description");

structure!(CLAIM_SPEC = "PersistentVolumeClaimSpec" { "volumeName": Text, "storageClassName": Text }
  "accessModes selector resources volumeMode dataSource dataSourceRef volumeAttributesClassName");

structure!(VOLUME_SPEC = "PersistentVolumeSpec" { "nodeAffinity": Object(&VOLUME_AFFINITY) }
  "capacity accessModes claimRef persistentVolumeReclaimPolicy storageClassName mountOptions
   volumeMode volumeAttributesClassName csi local hostPath nfs iscsi fc awsElasticBlockStore
   gcePersistentDisk azureDisk azureFile cephfs cinder flexVolume flocker glusterfs
   photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume");

structure!(VOLUME_AFFINITY = "VolumeNodeAffinity" { "required": Object(&NODE_SELECTOR) } "");

structure!(STORAGE_CLASS = "StorageClass" {
    "metadata": Object(&METADATA), "volumeBindingMode": Choice(&["Immediate", "WaitForFirstConsumer"]),
} "apiVersion kind provisioner parameters reclaimPolicy mountOptions allowVolumeExpansion allowedTopologies");

structure!(CSI_NODE = "CSINode" { "metadata": Object(&METADATA) } "apiVersion kind spec");

structure!(SCHEDULER_CONFIG = "KubeSchedulerConfiguration" {
    "profiles": List(&Object(&PROFILE)), "percentageOfNodesToScore": Int32,
} "apiVersion kind extenders parallelism leaderElection clientConnection enableProfiling
   enableContentionProfiling podInitialBackoffSeconds podMaxBackoffSeconds delayCacheUntilActive");

structure!(PROFILE = "KubeSchedulerProfile" {
    "schedulerName": Text,
    "percentageOfNodesToScore": Int32,
    "plugins": Object(&PLUGINS),
    "pluginConfig": List(&Object(&PLUGIN_CONFIG)),
} "");

structure!(PLUGINS = "Plugins" {
    "multiPoint": Object(&PLUGIN_SET),
    "preFilter": Object(&PLUGIN_SET),
    "filter": Object(&PLUGIN_SET),
    "postFilter": Object(&PLUGIN_SET),
    "preScore": Object(&PLUGIN_SET),
    "score": Object(&PLUGIN_SET),
} "preEnqueue queueSort reserve permit preBind bind postBind");

structure!(PLUGIN_SET = "PluginSet" { "enabled": List(&Object(&PLUGIN)), "disabled": List(&Object(&PLUGIN)) } "");

structure!(PLUGIN = "Plugin" { "name": Text, "weight": Int32 } "");

structure!(PLUGIN_CONFIG = "PluginConfig" { "name": Text } "args");

structure!(SPREAD_ARGS = "PodTopologySpreadArgs" {
    "defaultingType": Choice(&["List", "System"]), "defaultConstraints": List(&Object(&CONSTRAINT)),
} "apiVersion kind");

structure!(FIT_ARGS = "NodeResourcesFitArgs" {
    "scoringStrategy": Object(&SCORING_STRATEGY), "ignoredResources": TEXTS, "ignoredResourceGroups": TEXTS,
} "apiVersion kind");

structure!(SCORING_STRATEGY = "ScoringStrategy" {
    "type": Choice(&["LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"]),
    "resources": List(&Object(&PLUGIN)),
    "requestedToCapacityRatio": Object(&RATIO),
} "");

structure!(RATIO = "RequestedToCapacityRatioParam" { "shape": List(&Object(&SHAPE_POINT)) } "");

structure!(SHAPE_POINT = "UtilizationShapePoint" { "utilization": Int32, "score": Int32 } "");

structure!(BALANCE_ARGS = "NodeResourcesBalancedAllocationArgs" { "resources": List(&Object(&PLUGIN)) } "apiVersion kind");

structure!(NODE_AFFINITY_ARGS = "NodeAffinityArgs" { "addedAffinity": Object(&NODE_AFFINITY) } "apiVersion kind");

structure!(POD_AFFINITY_ARGS = "InterPodAffinityArgs" {
    "hardPodAffinityWeight": Int32, "ignorePreferredTermsOfExistingPods": Bool,
} "apiVersion kind");

/// The fields of a plugin's `args`.
pub fn arguments_of(plugin: &str) -> Option<&'static super::Struct> {
    let all = [&SPREAD_ARGS, &FIT_ARGS, &BALANCE_ARGS, &NODE_AFFINITY_ARGS, &POD_AFFINITY_ARGS];
    all.into_iter().find(|arguments| arguments.name.strip_suffix("Args") == Some(plugin))
}
