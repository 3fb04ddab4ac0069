//! The claims that exist, what each is bound to, and the volumes that are still free.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Cluster, PodClass};
use crate::model::{
    Claim, Namespaced, Node, NodeAffinity, ReferencedObjects, StorageClass, Text, Volume, keys,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Storage {
    pub claims: BTreeMap<Namespaced, LiveClaim>,
    /// The volumes that any claim may have.
    free: BTreeMap<Text, Rc<Volume>>,
    /// Unbound volumes, by the claim in their `claimRef`.
    reserved: BTreeMap<Namespaced, Text>,
    /// The class names of hand-written volumes, which need no StorageClass.
    static_classes: BTreeSet<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LiveClaim {
    pub claim: Rc<Claim>,
    pub state: ClaimState,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClaimState {
    /// The cluster is known to lack it. A claim that the input only leaves out has no entry.
    Missing,
    Unbound,
    /// Unbound, and the cluster was known to lack its class.
    Classless,
    /// To a volume of the input, or one that the input leaves out.
    Bound(Text),
    Provisioned(Rc<Volume>),
}

/// When an unbound claim gets its volume.
pub enum BindingMode<'a> {
    /// Before any pod is tried. Without a class, only a free volume will do.
    Immediate(Option<&'a StorageClass>),
    /// Where its first pod is placed. A class that the input leaves out is assumed to do this.
    WaitForFirstConsumer(Option<&'a StorageClass>),
}

/// The ways in which a claim that waits for its pod can get a volume.
#[derive(Clone, PartialEq)]
pub struct VolumeChoices {
    /// Sorted by their sole hosts, so that a node need not try the local volumes of all others.
    free: Vec<(Option<Text>, Text, Rc<Volume>)>,
    /// Where a new one can be made, if any can.
    provisioning: Option<NodeAffinity>,
}

impl LiveClaim {
    pub fn is_unbound(&self) -> bool {
        matches!(self.state, ClaimState::Unbound | ClaimState::Classless)
    }
}

impl Storage {
    /// Takes in the volumes and claims that `new` adds to `old`. A bound claim stays bound.
    pub(super) fn absorb(&mut self, old: &ReferencedObjects, new: &ReferencedObjects) {
        let bound = self.claims.values().filter_map(|live| match &live.state {
            ClaimState::Bound(volume) => Some(volume),
            _ => None,
        });
        let bound: BTreeSet<_> = bound.collect();
        for (name, volume) in &new.volumes {
            let was_free = self.free.remove(name).is_some();
            let is_new = !old.volumes.contains_key(name) && !bound.contains(name);
            if !volume.is_stored && !volume.class.is_empty() {
                self.static_classes.insert(volume.class.clone());
            }
            if (was_free || is_new) && !volume.is_spent {
                match &volume.claim_ref {
                    Some(claim) => drop(self.reserved.insert(claim.clone(), name.clone())),
                    None => drop(self.free.insert(name.clone(), volume.clone())),
                }
            }
        }
        for (key, claim) in &new.claims {
            // Each reading makes its own `Rc`, so this also tells a claim that is applied again.
            let is_applied = old.claims.get(key).is_none_or(|held| !Rc::ptr_eq(held, claim));
            let is_open = |live: &LiveClaim| live.is_unbound() || live.state == ClaimState::Missing;
            if is_applied && self.claims.get(key).is_none_or(is_open) {
                let is_taken_as_bound =
                    |name: &Text| claim.is_stored || !new.volumes.contains_key(name);
                let volume = claim.volume.clone().filter(is_taken_as_bound);
                let state = volume.map_or(ClaimState::Unbound, ClaimState::Bound);
                self.set(key, Some(LiveClaim { claim: claim.clone(), state }));
            }
        }
    }

    /// The volume of a deleted claim is released, and does not become free again.
    pub(super) fn set(&mut self, key: &Namespaced, live: Option<LiveClaim>) {
        let Some(live) = live else { return drop(self.claims.remove(key)) };
        if let ClaimState::Bound(volume) = &live.state {
            self.free.remove(volume);
            self.reserved.remove(key);
        }
        self.claims.insert(key.clone(), live);
    }
}

impl Cluster {
    /// Those of a pod's claims that are known.
    pub fn claims_of<'a>(
        &'a self,
        class: &'a PodClass,
    ) -> impl Iterator<Item = (&'a Namespaced, &'a LiveClaim)> {
        class.claim_keys().filter_map(|key| self.storage.claims.get_key_value(&key))
    }

    pub fn volume_of<'a>(&'a self, live: &'a LiveClaim) -> Option<&'a Volume> {
        match &live.state {
            ClaimState::Bound(name) => self.referenced.volumes.get(name).map(Rc::as_ref),
            ClaimState::Provisioned(volume) => Some(volume),
            _ => None,
        }
    }

    /// The CSI driver of its volume or, while that is unknown, of its class.
    pub fn driver_of(&self, key: &Namespaced) -> Option<Text> {
        let live = self.storage.claims.get(key).filter(|live| live.state != ClaimState::Missing)?;
        match self.volume_of(live) {
            Some(volume) => volume.driver.clone(),
            None => self.referenced.storage_class_of(&live.claim)?.1.provisioner.clone(),
        }
    }

    pub fn binding_mode(&self, live: &LiveClaim) -> BindingMode<'_> {
        let (claim, classes) = (&live.claim, &self.referenced.storage_classes);
        let is_known_to_lack = || {
            live.state == ClaimState::Classless
                || claim.class.as_ref().is_some_and(|name| {
                    name.is_empty() || self.storage.static_classes.contains(name)
                })
                || classes.values().any(|class| class.is_stored)
        };
        match self.referenced.storage_class_of(claim) {
            _ if claim.volume.is_some() => BindingMode::Immediate(None),
            Some((_, class)) if class.waits_for_pod => {
                BindingMode::WaitForFirstConsumer(Some(class))
            }
            Some((_, class)) => BindingMode::Immediate(Some(class)),
            None if is_known_to_lack() => BindingMode::Immediate(None),
            None => BindingMode::WaitForFirstConsumer(None),
        }
    }

    /// The free volumes that match a claim. Mirrors `FindMatchingVolume`.
    fn free_volumes<'a>(
        &'a self,
        claim: &'a Claim,
    ) -> impl Iterator<Item = (&'a Text, &'a Rc<Volume>)> {
        let class = self.referenced.storage_class_of(claim).map(|(name, _)| name);
        let class = class.or(claim.class.as_ref()).map_or("", Text::as_str);
        self.storage.free.iter().filter(move |(name, volume)| {
            let is_wanted = match &claim.volume {
                Some(wanted) => wanted == *name,
                None => claim.selector.as_ref().is_none_or(|own| own.matches(&volume.labels)),
            };
            // A claim that names a volume and no class is trusted, unless there is a default class.
            let is_of_class = volume.class == class
                || class.is_empty() && claim.class.is_none() && claim.volume.is_some();
            is_wanted && is_of_class && volume.can_hold(claim)
        })
    }

    /// The volume that the controller binds a claim to without waiting for a pod: the one that is
    /// reserved for it, or else the smallest that matches.
    pub fn volume_to_bind(&self, key: &Namespaced, live: &LiveClaim) -> Option<Text> {
        let reserved = self.storage.reserved.get(key).filter(|name| {
            live.claim.volume.as_ref().is_none_or(|wanted| wanted == *name)
                && self.referenced.volumes[*name].can_hold(&live.claim)
        });
        let waits = matches!(self.binding_mode(live), BindingMode::WaitForFirstConsumer(Some(_)));
        if reserved.is_some() || waits {
            return reserved.cloned();
        }
        let smallest = self.free_volumes(&live.claim).min_by_key(|(_, volume)| volume.capacity);
        smallest.map(|(name, _)| name.clone())
    }

    /// A pod's claims that wait for it, smallest first, which is the order in which they choose.
    pub fn waiting_claims(&self, class: &PodClass) -> (Vec<Namespaced>, Vec<VolumeChoices>) {
        let mut unbound: Vec<_> =
            self.claims_of(class).filter(|(_, live)| live.is_unbound()).collect();
        unbound.sort_by_key(|(key, live)| (live.claim.size, *key));
        unbound.dedup_by_key(|(key, _)| *key);
        let choices = |(key, live): (&Namespaced, &LiveClaim)| {
            let BindingMode::WaitForFirstConsumer(class) = self.binding_mode(live) else {
                return None;
            };
            let mut free: Vec<_> = self
                .free_volumes(&live.claim)
                .map(|(name, volume)| (volume.sole_host().cloned(), name.clone(), volume.clone()))
                .collect();
            free.sort_by(|one, other| one.0.cmp(&other.0));
            let provisioning = match class {
                Some(class) => class.provisioner.is_some().then(|| class.allowed.clone()),
                None => Some(NodeAffinity::default()),
            };
            Some((key.clone(), VolumeChoices { free, provisioning }))
        };
        unbound.into_iter().filter_map(choices).unzip()
    }
}

impl VolumeChoices {
    /// For each claim, the free volume that it takes on this node, or `None` for a new one. The
    /// whole is `None` if a claim can have neither. Mirrors `volumeBinder.FindPodVolumes`.
    pub fn on_node<'a>(claims: &'a [Self], node: &Node) -> Option<Vec<Option<&'a Text>>> {
        let mut chosen = Vec::new();
        for claim in claims {
            let host = node.labels.get(keys::HOSTNAME);
            let near =
                claim.of_host(None).iter().chain(host.map_or(&[][..], |_| claim.of_host(host)));
            let smallest = near
                .filter(|(_, name, volume)| {
                    !chosen.contains(&Some(name)) && volume.affinity.allows(node)
                })
                .min_by_key(|(.., volume)| volume.capacity);
            if smallest.is_none() && !claim.provisioning.as_ref()?.allows(node) {
                return None;
            }
            chosen.push(smallest.map(|(_, name, _)| name));
        }
        Some(chosen)
    }

    pub fn can_provision(&self) -> bool {
        self.provisioning.is_some()
    }

    pub fn suits_every_node(&self) -> bool {
        self.provisioning.as_ref().is_some_and(|allowed| allowed.required.is_none())
    }

    fn of_host(&self, host: Option<&Text>) -> &[(Option<Text>, Text, Rc<Volume>)] {
        let start = self.free.partition_point(|(own, ..)| own.as_ref() < host);
        &self.free[start..self.free.partition_point(|(own, ..)| own.as_ref() <= host)]
    }
}
