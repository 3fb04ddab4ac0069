//! The fields of Karpenter's NodePool, as of v1.13, and of Skewlab's InstanceType.

use super::Type::*;
use super::{METADATA, TAINT, TEXTS, structure};
use crate::model::karpenter::{ON_DEMAND, SPOT};

structure!(NODE_POOL = "NodePool" { "metadata": Object(&METADATA), "spec": Object(&NODE_POOL_SPEC) }
  "apiVersion kind status");

structure!(NODE_POOL_SPEC = "NodePoolSpec" {
    "template": Object(&NODE_CLAIM_TEMPLATE),
    "disruption": Object(&DISRUPTION),
    "limits": QuantityMap,
    "weight": Int32,
    "replicas": Int64,
} "");

structure!(NODE_CLAIM_TEMPLATE = "NodeClaimTemplate" {
    "metadata": Object(&METADATA), "spec": Object(&NODE_CLAIM_SPEC),
} "");

structure!(NODE_CLAIM_SPEC = "NodeClaimTemplateSpec" {
    "requirements": List(&Object(&POOL_REQUIREMENT)),
    "taints": List(&Object(&TAINT)),
    "startupTaints": List(&Object(&TAINT)),
    "nodeClassRef": Object(&NODE_CLASS_REFERENCE),
    "expireAfter": Text,
    "terminationGracePeriod": Text,
} "");

structure!(POOL_REQUIREMENT = "NodeSelectorRequirementWithMinValues" {
    "key": Text,
    "operator": Choice(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"]),
    "values": TEXTS,
    "minValues": Int32,
} "");

structure!(NODE_CLASS_REFERENCE = "NodeClassReference" { "group": Text, "kind": Text, "name": Text } "");

structure!(DISRUPTION = "Disruption" {
    "consolidationPolicy": Choice(&["WhenEmpty", "WhenEmptyOrUnderutilized", "Balanced"]),
    "consolidateAfter": Text,
    "budgets": List(&Object(&NODE_BUDGET)),
} "");

structure!(NODE_BUDGET = "Budget" {
    "nodes": Text,
    "reasons": List(&Choice(&["Underutilized", "Empty", "Drifted"])),
    "schedule": Text,
    "duration": Text,
} "");

structure!(INSTANCE_TYPE = "InstanceType" { "metadata": Object(&METADATA), "spec": Object(&INSTANCE_TYPE_SPEC) }
  "apiVersion kind");

structure!(INSTANCE_TYPE_SPEC = "InstanceTypeSpec" {
    "capacity": QuantityMap, "overhead": QuantityMap, "offerings": List(&Object(&OFFERING)),
} "");

structure!(OFFERING = "Offering" { "zone": Text, "capacityType": Choice(&[ON_DEMAND, SPOT]) } "price");
