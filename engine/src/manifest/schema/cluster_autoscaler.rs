//! The fields of Skewlab's own documents for the Cluster Autoscaler.

use super::Type::*;
use super::{METADATA, NODE, TEXTS, structure};

structure!(NODE_GROUP = "NodeGroup" {
    "metadata": Object(&METADATA), "spec": Object(&NODE_GROUP_SPEC),
} "apiVersion kind");

structure!(NODE_GROUP_SPEC = "NodeGroupSpec" {
    "minSize": Int32, "maxSize": Int32, "template": Object(&NODE),
} "price");

structure!(CLUSTER_AUTOSCALER = "ClusterAutoscaler" {
    "metadata": Object(&METADATA), "spec": Object(&CLUSTER_AUTOSCALER_SPEC),
} "apiVersion kind");

// The other names are upstream's flags that bear on placement, and that are not simulated.
structure!(CLUSTER_AUTOSCALER_SPEC = "ClusterAutoscalerSpec" {
    "expander": Text,
    "balanceSimilarNodeGroups": Bool,
    "balancingIgnoreLabels": TEXTS,
    "expendablePodsPriorityCutoff": Int32,
    "maxNodesTotal": Int32,
    "scaleDownEnabled": Bool,
    "scaleDownUtilizationThreshold": Quantity,
    "scaleDownUnneededTime": Text,
    "scaleDownUnreadyTime": Text,
    "scaleDownDelayAfterAdd": Text,
    "ignoreDaemonsetsUtilization": Bool,
    "skipNodesWithLocalStorage": Bool,
    "skipNodesWithSystemPods": Bool,
} "scanInterval newPodScaleUpDelay maxNodeProvisionTime enforceNodeGroupMinSize coresTotal
   memoryTotal gpuTotal balancingLabels maxNodesPerScaleup scaleUpFromZero startupTaints
   statusTaints maxTotalUnreadyPercentage okTotalUnreadyCount scaleDownDelayAfterDelete
   scaleDownDelayAfterFailure scaleDownGpuUtilizationThreshold scaleDownUnreadyEnabled
   maxScaleDownParallelism maxDrainParallelism maxGracefulTerminationSec minReplicaCount
   skipNodesWithCustomControllerPods ignoreMirrorPodsUtilization");

structure!(PRIORITY_EXPANDER = "ConfigMap" {
    "metadata": Object(&METADATA), "data": TextMap,
} "apiVersion kind immutable binaryData");
