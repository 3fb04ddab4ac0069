//! Everything that one input holds.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{
    AdmissionObjects, Budget, Claim, ClusterAutoscalerObjects, DEFAULT_SCHEDULER, KueueObjects,
    Labels, Node, Pod, PodSpec, Profile, Selector, StorageClass, Text, Volume, Workload, keys,
};

#[derive(Clone, Debug, Default)]
pub struct Objects {
    pub nodes: Vec<Node>,
    /// Each on its own, so that a dump's can be freed one by one as the cluster takes them in.
    pub pods: Vec<Rc<Pod>>,
    pub workloads: Vec<Workload>,
    pub budgets: Vec<Budget>,
    pub referenced: ReferencedObjects,
    /// It has a NodePool or a NodeGroup, so it needs no Nodes to start from.
    pub can_launch_nodes: bool,
}

/// A namespace and a name.
pub type Namespaced = (Text, Text);

/// The objects that pods refer to and that no controller here changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReferencedObjects {
    pub namespaces: BTreeMap<Text, Labels>,
    pub services: BTreeMap<Namespaced, Selector>,
    pub priority_classes: BTreeMap<Text, PriorityClass>,
    /// The `minMember` of each PodGroup.
    pub pod_groups: BTreeMap<Namespaced, u32>,
    pub admission: AdmissionObjects,
    pub replica_autoscalers: super::ReplicaAutoscalers,
    pub cluster_autoscaler: ClusterAutoscalerObjects,
    pub kueue: KueueObjects,
    pub profiles: Vec<Profile>,
    pub karpenter: super::karpenter::KarpenterObjects,
    pub claims: BTreeMap<Namespaced, Rc<Claim>>,
    pub volumes: BTreeMap<Text, Rc<Volume>>,
    pub storage_classes: BTreeMap<Text, StorageClass>,
    /// From CSINodes: by node, the most volumes of each driver.
    pub volume_limits: BTreeMap<Text, Vec<(Text, i64)>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PriorityClass {
    pub value: i32,
    pub is_default: bool,
    pub never_preempts: bool,
}

impl ReferencedObjects {
    /// Later objects replace earlier ones of the same name.
    pub fn absorb(&mut self, later: Self) {
        self.namespaces.extend(later.namespaces);
        self.admission.absorb(later.admission);
        later
            .replica_autoscalers
            .iter()
            .for_each(|own| self.replica_autoscalers.insert(own.clone()));
        self.cluster_autoscaler.absorb(later.cluster_autoscaler);
        self.kueue.absorb(later.kueue);
        self.karpenter.absorb(later.karpenter);
        self.services.extend(later.services);
        self.priority_classes.extend(later.priority_classes);
        self.pod_groups.extend(later.pod_groups);
        self.claims.extend(later.claims);
        self.volumes.extend(later.volumes);
        self.storage_classes.extend(later.storage_classes);
        self.volume_limits.extend(later.volume_limits);
        if !later.profiles.is_empty() {
            self.profiles = later.profiles;
        }
    }

    pub fn namespace_labels(&self, name: &Text) -> Labels {
        self.namespaces
            .get(name)
            .cloned()
            .unwrap_or_default()
            .with(keys::NAMESPACE_NAME, name.clone())
    }

    /// The named class or, for the empty name, the default one.
    pub fn priority_class(&self, name: &str) -> Option<PriorityClass> {
        let built_in = |value| Some(PriorityClass { value, ..PriorityClass::default() });
        match name {
            "" => {
                let defaults = self.priority_classes.values().filter(|class| class.is_default);
                Some(defaults.min_by_key(|class| class.value).copied().unwrap_or_default())
            }
            "system-cluster-critical" => built_in(2_000_000_000),
            "system-node-critical" => built_in(2_000_001_000),
            _ => self.priority_classes.get(name).copied(),
        }
    }

    /// The class that a claim names or, if it names none, the default one.
    pub fn storage_class_of(&self, claim: &Claim) -> Option<(&Text, &StorageClass)> {
        match &claim.class {
            Some(name) => self.storage_classes.get_key_value(name),
            None => self.storage_classes.iter().find(|(_, class)| class.is_default),
        }
    }

    pub fn profile(&self, name: &str) -> Option<&Profile> {
        self.profiles.iter().find(|profile| profile.name == name)
    }

    /// A pod for an unknown scheduler is placed as the default one would, with a warning.
    pub fn profile_for(&self, spec: &PodSpec) -> Profile {
        let found = self.profile(&spec.scheduler).or_else(|| self.profile(DEFAULT_SCHEDULER));
        found.cloned().unwrap_or_default()
    }

    /// The selectors of the Services that select a pod.
    pub fn services_of<'a>(
        &'a self,
        namespace: &'a Text,
        labels: &'a Labels,
    ) -> impl Iterator<Item = &'a Selector> {
        let from_namespace = self.services.range((namespace.clone(), Text::default())..);
        let in_namespace = from_namespace.take_while(move |((own, _), _)| own == namespace);
        in_namespace.map(|(_, selector)| selector).filter(|selector| selector.matches(labels))
    }
}
