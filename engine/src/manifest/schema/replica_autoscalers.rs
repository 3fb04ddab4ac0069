//! The fields of HorizontalPodAutoscalers and of KEDA's ScaledObjects.

use super::Type::*;
use super::{METADATA, structure};

structure!(HPA = "HorizontalPodAutoscaler" {
    "metadata": Object(&METADATA), "spec": Object(&HPA_SPEC),
} "apiVersion kind status");

structure!(HPA_V1 = "HorizontalPodAutoscaler" {
    "metadata": Object(&METADATA), "spec": Object(&HPA_V1_SPEC),
} "apiVersion kind status");

structure!(SCALED_OBJECT = "ScaledObject" {
    "metadata": Object(&METADATA), "spec": Object(&SCALED_OBJECT_SPEC),
} "apiVersion kind status");

structure!(HPA_SPEC = "HorizontalPodAutoscalerSpec" {
    "scaleTargetRef": Object(&SCALE_TARGET),
    "minReplicas": Int32,
    "maxReplicas": Int32,
    "behavior": Object(&BEHAVIOR),
} "metrics");

structure!(HPA_V1_SPEC = "HorizontalPodAutoscalerSpec" {
    "scaleTargetRef": Object(&SCALE_TARGET),
    "minReplicas": Int32,
    "maxReplicas": Int32,
    "targetCPUUtilizationPercentage": Int32,
} "");

structure!(SCALE_TARGET = "CrossVersionObjectReference" { "kind": Text, "name": Text } "apiVersion");

structure!(BEHAVIOR = "HorizontalPodAutoscalerBehavior" {
    "scaleUp": Object(&SCALING_RULES), "scaleDown": Object(&SCALING_RULES),
} "");

structure!(SCALING_RULES = "HPAScalingRules" {
    "stabilizationWindowSeconds": Int32,
    "selectPolicy": Choice(&["Disabled", "Max", "Min"]),
    "policies": List(&Object(&SCALING_POLICY)),
} "tolerance");

structure!(SCALING_POLICY = "HPAScalingPolicy" {
    "type": Choice(&["Percent", "Pods"]), "value": Int32, "periodSeconds": Int32,
} "");

structure!(SCALED_OBJECT_SPEC = "ScaledObjectSpec" {
    "scaleTargetRef": Object(&KEDA_TARGET),
    "minReplicaCount": Int32,
    "maxReplicaCount": Int32,
    "idleReplicaCount": Int32,
    "pollingInterval": Int32,
    "cooldownPeriod": Int32,
    "initialCooldownPeriod": Int32,
    "advanced": Object(&KEDA_ADVANCED),
} "triggers fallback");

structure!(KEDA_TARGET = "ScaleTarget" { "kind": Text, "name": Text } "apiVersion envSourceContainerName");

structure!(KEDA_ADVANCED = "AdvancedConfig" { "horizontalPodAutoscalerConfig": Object(&KEDA_HPA) }
  "restoreToOriginalReplicaCount scalingModifiers");

structure!(KEDA_HPA = "HorizontalPodAutoscalerConfig" { "behavior": Object(&BEHAVIOR) } "name");
