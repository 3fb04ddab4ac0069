use crate::cluster::{Cluster, PodClass};
use crate::model::{Claim, Labels, Namespaced, Node, NodeAffinity, StorageClass, Text, keys};
use crate::scheduler::Rejection;

/// Where a pod's claims let it run.
#[derive(Default, PartialEq)]
pub struct Volumes {
    pub refusal: Option<String>,
    pub labels: Vec<Labels>,
    affinities: Vec<NodeAffinity>,
    zones: Vec<Text>,
    allowed_for_new: Vec<NodeAffinity>,
}

fn class_of<'a>(cluster: &'a Cluster, claim: &Claim) -> Option<&'a StorageClass> {
    let classes = &cluster.referenced.storage_classes;
    match &claim.class {
        Some(name) => classes.get(name),
        None => classes.values().find(|class| class.is_default),
    }
}

/// The claims whose volumes get made wherever this pod is placed.
pub fn unprovisioned_claims(cluster: &Cluster, class: &PodClass) -> Vec<Namespaced> {
    let owner = &cluster.workloads[class.workload].spec;
    let is_from_template = |name: &Text| {
        owner
            .claim_templates
            .iter()
            .any(|template| name.starts_with(&format!("{template}-{}-", owner.name)))
    };
    let is_unbound = |key: &Namespaced| match cluster.referenced.claims.get(key) {
        Some(claim) => claim.volume.is_none(),
        None => is_from_template(&key.1),
    };
    let keys = class.claims().map(|name| (class.namespace.clone(), name.clone()));
    keys.filter(|key| is_unbound(key) && !cluster.claim_zones.contains_key(key)).collect()
}

impl Volumes {
    pub fn new(cluster: &Cluster, class: &PodClass) -> Self {
        let mut volumes = Self::default();
        for name in class.claims() {
            let key = (class.namespace.clone(), name.clone());
            volumes.zones.extend(cluster.claim_zones.get(&key).cloned());
            let Some(claim) = cluster.referenced.claims.get(&key) else { continue };
            let class = class_of(cluster, claim);
            if claim.terminating {
                volumes.refusal = Some(format!("persistentvolumeclaim {name:?} is being deleted"));
            } else if let Some(volume) = &claim.volume {
                let known = cluster.referenced.volumes.get(volume);
                volumes.affinities.extend(known.map(|volume| volume.affinity.clone()));
                volumes.labels.extend(known.map(|volume| volume.labels.clone()));
            } else if claim.class.as_deref() == Some("")
                || class.is_some_and(|class| !class.waits_for_pod)
            {
                volumes.refusal.get_or_insert_with(|| {
                    "pod has unbound immediate PersistentVolumeClaims".into()
                });
            } else {
                volumes.allowed_for_new.extend(class.map(|class| class.allowed.clone()));
            }
        }
        volumes
    }

    pub fn filter(&self, node: &Node) -> Option<Rejection> {
        let is_in_reach = self.affinities.iter().all(|affinity| affinity.allows(node))
            && self.zones.iter().all(|zone| node.labels.get(keys::ZONE) == Some(zone));
        if !is_in_reach {
            return Some(Rejection::VolumeElsewhere);
        }
        (!self.allowed_for_new.iter().all(|allowed| allowed.allows(node)))
            .then_some(Rejection::VolumeCannotBeMade)
    }
}
