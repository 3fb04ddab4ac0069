//! The objects by which the API server changes or refuses a new pod.

use std::collections::BTreeMap;

use super::{Labels, Namespaced, Requirement, ResourceList, Text, Toleration};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AdmissionObjects {
    pub limit_ranges: BTreeMap<Namespaced, Vec<LimitRangeItem>>,
    pub quotas: BTreeMap<Namespaced, ResourceQuota>,
    pub runtime_classes: BTreeMap<Text, RuntimeClass>,
    /// By namespace, from its annotation.
    pub node_selectors: BTreeMap<Text, Labels>,
}

/// With its defaults filled in from its bounds, as the API server stores it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LimitRangeItem {
    /// It bounds a pod's total, and not each container.
    pub is_for_pod: bool,
    pub min: ResourceList,
    pub max: ResourceList,
    pub default_limits: ResourceList,
    pub default_requests: ResourceList,
    pub max_ratio: ResourceList,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceQuota {
    /// Those that pods count against, in name order.
    pub limits: Vec<QuotaLimit>,
    /// A pod counts only if it meets all of these. Each key is the name of a scope.
    pub scopes: Vec<Requirement>,
}

/// One entry of `spec.hard`. Amounts are in the units of `Resources`.
#[derive(Clone, Debug, PartialEq)]
pub struct QuotaLimit {
    pub name: Text,
    pub measure: QuotaMeasure,
    pub hard: i64,
    /// Its entry in `status.used`.
    pub used: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum QuotaMeasure {
    Pods,
    Requests(Text),
    Limits(Text),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuntimeClass {
    pub overhead: ResourceList,
    pub node_selector: Labels,
    pub tolerations: Vec<Toleration>,
}

impl AdmissionObjects {
    /// Later objects replace earlier ones of the same name.
    pub fn absorb(&mut self, later: Self) {
        self.limit_ranges.extend(later.limit_ranges);
        self.quotas.extend(later.quotas);
        self.runtime_classes.extend(later.runtime_classes);
        self.node_selectors.extend(later.node_selectors);
    }

    pub fn limits_in<'a>(
        &'a self,
        namespace: &'a Text,
    ) -> impl Iterator<Item = &'a LimitRangeItem> {
        in_namespace(&self.limit_ranges, namespace).flat_map(|(_, items)| items)
    }

    pub fn quotas_in<'a>(
        &'a self,
        namespace: &'a Text,
    ) -> impl Iterator<Item = (&'a Namespaced, &'a ResourceQuota)> {
        in_namespace(&self.quotas, namespace)
    }
}

fn in_namespace<'a, T>(
    objects: &'a BTreeMap<Namespaced, T>,
    namespace: &'a Text,
) -> impl Iterator<Item = (&'a Namespaced, &'a T)> {
    let from_namespace = objects.range((namespace.clone(), Text::default())..);
    from_namespace.take_while(move |((own, _), _)| own == namespace)
}

impl QuotaMeasure {
    pub fn resource(&self) -> &str {
        match self {
            Self::Pods => super::keys::PODS,
            Self::Requests(name) | Self::Limits(name) => name,
        }
    }
}
