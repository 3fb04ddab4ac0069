//! The fields of Kueue's objects, in v1beta1 and v1beta2.

use super::Type::*;
use super::{METADATA, SELECTOR, TAINT, TEXTS, TOLERATION, structure};

structure!(TOPOLOGY = "Topology" { "metadata": Object(&METADATA), "spec": Object(&TOPOLOGY_SPEC) } "apiVersion kind");

structure!(TOPOLOGY_SPEC = "TopologySpec" { "levels": List(&Object(&TOPOLOGY_LEVEL)) } "");

structure!(TOPOLOGY_LEVEL = "TopologyLevel" { "nodeLabel": Text } "");

structure!(RESOURCE_FLAVOR = "ResourceFlavor" { "metadata": Object(&METADATA), "spec": Object(&FLAVOR_SPEC) } "apiVersion kind");

structure!(FLAVOR_SPEC = "ResourceFlavorSpec" {
    "nodeLabels": TextMap,
    "nodeTaints": List(&Object(&TAINT)),
    "tolerations": List(&Object(&TOLERATION)),
    "topologyName": Text,
} "");

structure!(CLUSTER_QUEUE = "ClusterQueue" {
    "metadata": Object(&METADATA), "spec": Object(&CLUSTER_QUEUE_SPEC),
} "apiVersion kind status");

structure!(CLUSTER_QUEUE_SPEC = "ClusterQueueSpec" {
    "namespaceSelector": Object(&SELECTOR),
    "queueingStrategy": Choice(&["BestEffortFIFO", "StrictFIFO"]),
    "resourceGroups": List(&Object(&RESOURCE_GROUP)),
} "cohort cohortName flavorFungibility preemption admissionChecks admissionChecksStrategy stopPolicy \
   fairSharing admissionScope concurrentAdmissionPolicy");

structure!(RESOURCE_GROUP = "ResourceGroup" { "coveredResources": TEXTS, "flavors": List(&Object(&FLAVOR_QUOTAS)) } "");

structure!(FLAVOR_QUOTAS = "FlavorQuotas" { "name": Text, "resources": List(&Object(&NOMINAL_QUOTA)) } "");

structure!(NOMINAL_QUOTA = "ResourceQuota" { "name": Text, "nominalQuota": Quantity } "borrowingLimit lendingLimit");

structure!(LOCAL_QUEUE = "LocalQueue" {
    "metadata": Object(&METADATA), "spec": Object(&LOCAL_QUEUE_SPEC),
} "apiVersion kind status");

structure!(LOCAL_QUEUE_SPEC = "LocalQueueSpec" { "clusterQueue": Text } "stopPolicy fairSharing");

structure!(WORKLOAD_PRIORITY_CLASS = "WorkloadPriorityClass" {
    "metadata": Object(&METADATA), "value": Int32,
} "apiVersion kind description");
