//! Pods that are placed all or none.

use super::{Cluster, PodClass};
use crate::model::{Namespaced, Text};

pub struct Gang {
    pub key: Namespaced,
    /// No pod is placed unless this many then have a node.
    pub minimum: u32,
    /// The field that gives the minimum.
    pub field: &'static str,
}

/// Why pods that would fit one by one have no node.
#[derive(Clone, Debug, PartialEq)]
pub struct GangWait {
    /// A clause: "train needs 8 pods placed together (minAvailable), and only 6 fit".
    pub reason: Text,
    /// Sentences on what keeps the next pod out. Empty if pods are missing.
    pub cause: Text,
}

impl Cluster {
    /// The gang that these pods name, whose PodGroup may not exist.
    pub fn gang_key(&self, class: &PodClass) -> Option<Namespaced> {
        let workload = &self.workloads[class.workload].spec;
        let name = match workload.groups.min_available {
            Some(_) => &workload.name,
            None => &class.spec.pod_group,
        };
        (!name.is_empty()).then(|| (class.namespace.clone(), name.clone()))
    }

    pub fn gang_of(&self, class: &PodClass) -> Option<Gang> {
        let key = self.gang_key(class)?;
        let (minimum, field) = match self.workloads[class.workload].spec.groups.min_available {
            Some(minimum) => (minimum, "minAvailable"),
            None => (*self.referenced.pod_groups.get(&key)?, "minMember"),
        };
        Some(Gang { key, minimum, field })
    }

    pub fn gang_wait(&self, class: &PodClass) -> Option<&GangWait> {
        self.gang_waits.get(&self.gang_key(class)?)
    }
}
