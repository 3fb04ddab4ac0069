//! The fields of a pod, as of Kubernetes 1.34.

use super::Type::{self, *};
use super::structure;
use crate::model::Effect;

pub const TEXTS: Type = List(&Text);
const POLICY: Type = Choice(&["Honor", "Ignore"]);
pub const ACTIONS: &[&str] = &["DoNotSchedule", "ScheduleAnyway"];
pub const LABEL_OPERATORS: &[&str] = &["In", "NotIn", "Exists", "DoesNotExist"];
pub const NODE_OPERATORS: &[&str] = &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];

structure!(METADATA = "ObjectMeta" {
    "name": Text, "generateName": Text, "namespace": Text, "labels": TextMap, "annotations": TextMap,
} "uid resourceVersion generation selfLink creationTimestamp deletionTimestamp
   deletionGracePeriodSeconds ownerReferences finalizers managedFields");

structure!(SELECTOR = "LabelSelector" {
    "matchLabels": TextMap, "matchExpressions": List(&Object(&LABEL_REQUIREMENT)),
} "");

structure!(LABEL_REQUIREMENT = "LabelSelectorRequirement" {
    "key": Text, "operator": Choice(LABEL_OPERATORS), "values": TEXTS,
} "");

structure!(TEMPLATE = "PodTemplateSpec" { "metadata": Object(&METADATA), "spec": Object(&POD_SPEC) } "");

structure!(POD_SPEC = "PodSpec" {
    "topologySpreadConstraints": List(&Object(&CONSTRAINT)),
    "affinity": Object(&AFFINITY),
    "nodeSelector": TextMap,
    "tolerations": List(&Object(&TOLERATION)),
    "containers": List(&Object(&CONTAINER)),
    "initContainers": List(&Object(&CONTAINER)),
    "resources": Object(&RESOURCES),
    "overhead": QuantityMap,
    "nodeName": Text,
    "schedulerName": Text,
    "priorityClassName": Text,
    "priority": Int32,
    "preemptionPolicy": Choice(&["Never", "PreemptLowerPriority"]),
    "restartPolicy": Choice(&["Always", "OnFailure", "Never"]),
    "terminationGracePeriodSeconds": Int64,
    "hostNetwork": Bool,
    "schedulingGates": List(&Object(&GATE)),
    "volumes": List(&Object(&VOLUME)),
} "resourceClaims runtimeClassName ephemeralContainers activeDeadlineSeconds dnsPolicy dnsConfig
   serviceAccountName serviceAccount automountServiceAccountToken hostPID hostIPC hostUsers
   shareProcessNamespace securityContext imagePullSecrets hostname hostnameOverride subdomain
   hostAliases readinessGates enableServiceLinks setHostnameAsFQDN os");

structure!(CONSTRAINT = "TopologySpreadConstraint" {
    "maxSkew": Int32,
    "topologyKey": Text,
    "whenUnsatisfiable": Choice(ACTIONS),
    "labelSelector": Object(&SELECTOR),
    "matchLabelKeys": TEXTS,
    "minDomains": Int32,
    "nodeAffinityPolicy": POLICY,
    "nodeTaintsPolicy": POLICY,
} "");

structure!(AFFINITY = "Affinity" {
    "nodeAffinity": Object(&NODE_AFFINITY),
    "podAffinity": Object(&POD_AFFINITY),
    "podAntiAffinity": Object(&POD_AFFINITY),
} "");

structure!(NODE_AFFINITY = "NodeAffinity" {
    "requiredDuringSchedulingIgnoredDuringExecution": Object(&NODE_SELECTOR),
    "preferredDuringSchedulingIgnoredDuringExecution": List(&Object(&NODE_PREFERENCE)),
} "");

structure!(NODE_SELECTOR = "NodeSelector" { "nodeSelectorTerms": List(&Object(&NODE_TERM)) } "");

structure!(NODE_PREFERENCE = "PreferredSchedulingTerm" { "weight": Int32, "preference": Object(&NODE_TERM) } "");

structure!(NODE_TERM = "NodeSelectorTerm" {
    "matchExpressions": List(&Object(&NODE_REQUIREMENT)),
    "matchFields": List(&Object(&NODE_REQUIREMENT)),
} "");

structure!(NODE_REQUIREMENT = "NodeSelectorRequirement" {
    "key": Text, "operator": Choice(NODE_OPERATORS), "values": TEXTS,
} "");

structure!(POD_AFFINITY = "PodAffinity" {
    "requiredDuringSchedulingIgnoredDuringExecution": List(&Object(&POD_TERM)),
    "preferredDuringSchedulingIgnoredDuringExecution": List(&Object(&POD_PREFERENCE)),
} "");

structure!(POD_PREFERENCE = "WeightedPodAffinityTerm" { "weight": Int32, "podAffinityTerm": Object(&POD_TERM) } "");

structure!(POD_TERM = "PodAffinityTerm" {
    "topologyKey": Text,
    "labelSelector": Object(&SELECTOR),
    "namespaces": TEXTS,
    "namespaceSelector": Object(&SELECTOR),
    "matchLabelKeys": TEXTS,
    "mismatchLabelKeys": TEXTS,
} "");

structure!(TOLERATION = "Toleration" {
    "key": Text,
    "operator": Choice(&["Equal", "Exists"]),
    "value": Text,
    "effect": Choice(Effect::NAMES),
    "tolerationSeconds": Int64,
} "");

structure!(CONTAINER = "Container" {
    "name": Text,
    "image": Text,
    "resources": Object(&RESOURCES),
    "ports": List(&Object(&PORT)),
    "restartPolicy": Choice(&["Always", "OnFailure", "Never"]),
} "command args workingDir env envFrom resizePolicy restartPolicyRules volumeMounts volumeDevices
   livenessProbe readinessProbe startupProbe lifecycle terminationMessagePath
   terminationMessagePolicy imagePullPolicy securityContext stdin stdinOnce tty");

structure!(RESOURCES = "ResourceRequirements" { "requests": QuantityMap, "limits": QuantityMap } "claims");

structure!(PORT = "ContainerPort" {
    "containerPort": Int32, "hostPort": Int32, "hostIP": Text, "protocol": Choice(&["SCTP", "TCP", "UDP"]),
} "name");

structure!(GATE = "PodSchedulingGate" { "name": Text } "");

structure!(VOLUME = "Volume" { "persistentVolumeClaim": Object(&CLAIM_SOURCE) }
  "name emptyDir configMap secret projected hostPath downwardAPI ephemeral csi image nfs iscsi fc
   awsElasticBlockStore gcePersistentDisk azureDisk azureFile cephfs cinder flexVolume flocker
   gitRepo glusterfs photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume");

structure!(CLAIM_SOURCE = "PersistentVolumeClaimVolumeSource" { "claimName": Text } "readOnly");
