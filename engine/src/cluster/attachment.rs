//! Which pods use each claim, and the one node that a ReadWriteOnce disk is attached to.

use std::collections::BTreeSet;

use super::{ClaimState, Cluster, LiveClaim, MountedClaim, NodeId, PodId, PodOrigin};
use crate::model::{Medium, Namespaced, Phase};

/// It exists while some pod on a node names the claim.
#[derive(Clone, Debug, PartialEq)]
pub struct ClaimUse {
    pub pods: BTreeSet<(NodeId, PodId)>,
    /// The node that asked first, and keeps the volume until its last such pod has gone.
    holder: NodeId,
    /// The input has pods running with it on several nodes, so it needs no attaching.
    is_seen_shared: bool,
}

/// A disk that a pod needs and that another node has.
pub struct MultiAttach<'a> {
    pub claim: &'a Namespaced,
    pub holder: NodeId,
    pub user: PodId,
}

impl ClaimUse {
    fn pods_on(&self, node: NodeId) -> impl Iterator<Item = PodId> {
        self.pods.range((node, PodId(0))..=(node, PodId(u32::MAX))).map(|(_, pod)| *pod)
    }
}

impl Cluster {
    pub(super) fn begin_using_claims(&mut self, pod: PodId, node: NodeId) {
        let class = &self.classes[self.pods[pod].status.class].class;
        let is_running = |pod: PodId| self.pods[pod].status.phase == Phase::Running;
        for key in class.claim_keys() {
            let driver = self.driver_of(&key);
            self.nodes[node].load.claims.push(MountedClaim { key: key.clone(), driver });
            let new = || ClaimUse { pods: BTreeSet::new(), holder: node, is_seen_shared: false };
            let used = self.claim_uses.entry(key).or_insert_with(new);
            if is_running(pod) && used.holder != node {
                let is_written = self.pods[pod].facts.origin == PodOrigin::Input;
                used.is_seen_shared |= is_written && used.pods_on(used.holder).any(is_running);
                used.holder = node;
            }
            used.pods.insert((node, pod));
        }
    }

    pub(super) fn stop_using_claims(&mut self, pod: PodId, node: NodeId) {
        let class = &self.classes[self.pods[pod].status.class].class;
        self.nodes[node].load.remove_claims(class);
        for key in class.claim_keys() {
            let Some(used) = self.claim_uses.get_mut(&key) else { continue };
            used.pods.remove(&(node, pod));
            if used.pods_on(used.holder).next().is_none() {
                match used.pods.iter().min_by_key(|(_, pod)| *pod) {
                    Some(&(next, _)) => used.holder = next,
                    None => drop(self.claim_uses.remove(&key)),
                }
            }
        }
    }

    /// A claim's driver can change when it is bound.
    pub(super) fn refresh_driver(&mut self, key: &Namespaced) {
        let Some(used) = self.claim_uses.get(key) else { return };
        let driver = self.driver_of(key);
        for (node, _) in &used.pods {
            let mounted = self.nodes[*node].load.claims.iter_mut();
            mounted.filter(|own| own.key == *key).for_each(|own| own.driver = driver.clone());
        }
    }

    /// What keeps a pod that has a node from starting there, if it is a disk.
    pub fn multi_attach(&self, pod: PodId) -> Option<MultiAttach<'_>> {
        let status = &self.pods[pod].status;
        let node = status.node.filter(|_| status.is_active() && status.phase == Phase::Pending)?;
        self.claims_of(self.class_of(pod)).find_map(|(claim, live)| {
            let used = self.claim_uses.get(claim).filter(|used| !used.is_seen_shared)?;
            let user = used.pods_on(used.holder).next().filter(|_| used.holder != node)?;
            self.attaches_once(claim, live).then_some(MultiAttach {
                claim,
                holder: used.holder,
                user,
            })
        })
    }

    /// Mirrors `IsMultiAttachAllowed`, for the volumes that are attached at all.
    pub fn attaches_once(&self, key: &Namespaced, live: &LiveClaim) -> bool {
        match self.volume_of(live) {
            Some(volume) => volume.is_attachable && !volume.modes.is_shared(),
            None => {
                matches!(live.state, ClaimState::Bound(_))
                    && !live.claim.modes.is_shared()
                    && self.driver_of(key).is_none_or(|own| Medium::of(&own).is_attachable())
            }
        }
    }

    /// Whether a pod that has a node is kept from starting by a disk, or by its own containers.
    pub fn cannot_start(&self, pod: PodId) -> bool {
        self.pods[pod].facts.container_fault.is_some() || self.multi_attach(pod).is_some()
    }

    /// Why it cannot start, to follow "because".
    pub fn obstacle_to_start(&self, pod: PodId) -> Option<String> {
        if let Some(fault) = &self.pods[pod].facts.container_fault {
            return Some(format!("the input gives its status as {fault}"));
        }
        let MultiAttach { claim, holder, user } = self.multi_attach(pod)?;
        Some(format!(
            "its claim {} is a ReadWriteOnce disk, which is attached to {} for {}",
            claim.1,
            self.node_name(holder),
            self.pod_title(user)
        ))
    }
}
