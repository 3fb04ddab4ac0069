//! Claims are made, and get their volumes. Mirrors `PersistentVolumeController.syncUnboundClaim`,
//! the scheduler's `BindPodVolumes`, and a provisioner that takes no time.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Context, RunPhase};
use crate::cluster::{
    BindingMode, ClaimState, Event, LiveClaim, NodeId, PodClass, PodClassId, PodFacts, PodId,
    PodOrigin, VolumeChoices,
};
use crate::model::{
    Claim, Code, Diagnostic, Medium, MissingStorage, Namespaced, Span, StableHash, StorageClass,
    Text, Volume, keys,
};

impl Context {
    fn set_claim(&mut self, key: Namespaced, claim: Rc<Claim>, state: ClaimState) {
        self.emit(Event::ClaimSet(Box::new((key, Some(LiveClaim { claim, state })))));
    }

    pub fn delete_claim(&mut self, key: Namespaced) {
        self.emit(Event::ClaimSet(Box::new((key, None))));
    }

    /// Makes a claim from a template, unless it exists.
    pub fn ensure_claim(&mut self, key: Namespaced, claim: &Rc<Claim>) {
        let live = self.cluster.storage.claims.get(&key);
        if live.is_none_or(|live| live.state == ClaimState::Missing) {
            self.set_claim(key.clone(), claim.clone(), ClaimState::Unbound);
            self.bind_at_once(key);
        }
    }

    /// Stands in for a claim that a dump leaves out. If its pod has a node, its volume is there.
    pub fn assume_claim(&mut self, key: Namespaced, claim: &Rc<Claim>, node: Option<&Text>) {
        let (cluster, state) = (&self.cluster, ClaimState::Unbound);
        let live = LiveClaim { claim: claim.clone(), state };
        let node = node.and_then(|name| cluster.node_named(name));
        match (node, cluster.binding_mode(&live)) {
            (Some(node), BindingMode::Immediate(class))
                if cluster.volume_to_bind(&key, &live).is_none() =>
            {
                let volume = Volume::provisioned(claim, class, &cluster.nodes[node].node);
                self.set_claim(key, live.claim, ClaimState::Provisioned(Rc::new(volume)));
            }
            _ => self.ensure_claim(key, claim),
        }
    }

    pub fn mark_missing(&mut self, missing: MissingStorage) {
        for key in missing.claims {
            if !self.cluster.storage.claims.contains_key(&key) {
                self.set_claim(key, Rc::default(), ClaimState::Missing);
            }
        }
        for key in missing.classless {
            if let Some(live) = self.cluster.storage.claims.get(&key).filter(|own| own.is_unbound())
            {
                self.set_claim(key, live.claim.clone(), ClaimState::Classless);
            }
        }
    }

    /// Binds every claim that need not wait for a pod. Those that name their volumes go first.
    pub fn bind_claims(&mut self) {
        let unbound = self.cluster.storage.claims.iter().filter(|(_, live)| live.is_unbound());
        let mut keys: Vec<_> =
            unbound.map(|(key, live)| (live.claim.volume.is_none(), key.clone())).collect();
        keys.sort();
        keys.into_iter().for_each(|(_, key)| self.bind_at_once(key));
    }

    /// A claim from a dump is unbound for a reason, so only a new volume or class changes that.
    fn bind_at_once(&mut self, key: Namespaced) {
        let live = self.cluster.storage.claims[&key].clone();
        if live.claim.terminating || live.claim.is_stored && self.phase == RunPhase::Installing {
            return;
        }
        let may_provision = live.claim.selector.is_none()
            && (!live.claim.is_stored || live.state == ClaimState::Classless);
        let state =
            match (self.cluster.volume_to_bind(&key, &live), self.cluster.binding_mode(&live)) {
                (Some(volume), _) => Some(ClaimState::Bound(volume)),
                (None, BindingMode::Immediate(Some(class))) if may_provision => self
                    .provision_anywhere(&key, &live.claim, class)
                    .map(|volume| ClaimState::Provisioned(Rc::new(volume))),
                _ => None,
            };
        if let Some(state) = state {
            self.set_claim(key, live.claim, state);
        }
    }

    /// With no pod to go by, chance picks the place. Claims that differ only in a final number take
    /// the places in turn, as the CSI provisioner spreads those of a StatefulSet.
    fn provision_anywhere(
        &self,
        (namespace, name): &Namespaced,
        claim: &Claim,
        class: &StorageClass,
    ) -> Option<Volume> {
        let is_local = Medium::of(class.provisioner.as_ref()?) == Medium::LocalDisk;
        let nodes = self.cluster.live_nodes().map(|(_, live)| &*live.node);
        let mut places = BTreeMap::new();
        for node in nodes.filter(|node| class.allowed.allows(node)) {
            let place = if is_local { Some(&node.name) } else { node.labels.get(keys::ZONE) };
            places.entry(place).or_insert(node);
        }
        if places.len() > 1 {
            places.remove(&None);
        }
        let numbered =
            name.rsplit_once('-').and_then(|(stem, end)| Some((stem, end.parse().ok()?)));
        let (stem, ordinal): (&str, u32) = numbered.unwrap_or((name, 0));
        // Without the template's name, so that one pod's claims share a place.
        let stem = stem.rsplit('-').next().filter(|_| numbered.is_some()).unwrap_or(stem);
        let count = places.len().max(1) as u64;
        let first = StableHash::of(namespace).and(stem).with(self.seed).below(count);
        let node = places.values().nth(((first + u64::from(ordinal)) % count) as usize)?;
        Some(Volume::provisioned(claim, Some(class), node))
    }

    /// Gives volumes to the claims that waited for this pod to have a node.
    pub fn provision_claims(&mut self, pod: PodId, node: NodeId) {
        let (keys, choices) = self.cluster.waiting_claims(self.cluster.class_of(pod));
        if keys.is_empty() {
            return;
        }
        let node = self.cluster.nodes[node].node.clone();
        let chosen = VolumeChoices::on_node(&choices, &node).unwrap_or_default();
        for (key, volume) in keys.into_iter().zip(chosen) {
            let claim = self.cluster.storage.claims[&key].claim.clone();
            let class = self.cluster.referenced.storage_class_of(&claim).map(|(_, class)| class);
            let state = match volume {
                Some(volume) => ClaimState::Bound(volume.clone()),
                None => ClaimState::Provisioned(Rc::new(Volume::provisioned(&claim, class, &node))),
            };
            if volume.is_none() && class.is_none() && !claim.modes.is_shared() {
                self.note_zonal_disk(pod);
            }
            self.set_claim(key, claim, state);
        }
    }

    fn note_zonal_disk(&mut self, pod: PodId) {
        let note = "With no StorageClass to go by, each new claim is assumed to be a zonal disk: \
            it ties its pod to the zone where the pod first runs.";
        let span = self.cluster.workloads[self.cluster.pods[pod].facts.workload].spec.span;
        self.diagnostics
            .add(Diagnostic::note(Code::ZonalClaims, note).at(Span { end: span.start, ..span }));
    }

    /// Makes the claims of a new pod's ephemeral volumes, and returns the pod class that has them.
    pub(super) fn add_ephemeral_claims(&mut self, pod: &PodFacts, id: PodClassId) -> PodClassId {
        if self.cluster.classes[id].class.spec.ephemeral_claims.is_empty() {
            return id;
        }
        let mut class = PodClass::clone(&self.cluster.classes[id].class);
        for template in &class.spec.ephemeral_claims {
            let key = (class.namespace.clone(), format!("{}-{}", pod.name, template.name).into());
            // That of an earlier pod of this name went with it.
            if pod.origin != PodOrigin::Input && self.cluster.storage.claims.contains_key(&key) {
                self.delete_claim(key.clone());
            }
            class.own_claims.push(key.1.clone());
            self.ensure_claim(key, &template.claim);
        }
        self.intern(class)
    }
}
