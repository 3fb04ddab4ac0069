//! Tells the claims and classes that a dumped cluster lacks from those that the dump leaves out.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Namespaced, Pod, ReferencedObjects};

/// What keeps a dump's Pending pods from being tried.
#[derive(Default)]
pub struct MissingStorage {
    /// Claims that do not exist.
    pub claims: BTreeSet<Namespaced>,
    /// Unbound claims whose class does not exist.
    pub classless: BTreeSet<Namespaced>,
}

impl MissingStorage {
    /// The scheduler names such a fault before any other, so a pod's own message settles it.
    pub fn of(pods: &[Rc<Pod>], referenced: &ReferencedObjects) -> Self {
        let keys_of = |pod: &Pod| -> Vec<Namespaced> {
            pod.spec.claims.iter().map(|name| (pod.namespace.clone(), name.clone())).collect()
        };
        let (placed, pending): (Vec<_>, Vec<_>) = pods
            .iter()
            .filter(|pod| pod.is_stored && !pod.spec.claims.is_empty() && !pod.phase.is_finished())
            .partition(|pod| pod.node.is_some());
        // A claim cannot go while a pod on a node uses it.
        let are_claims_left_out = placed
            .iter()
            .flat_map(|pod| keys_of(pod))
            .any(|key| !referenced.claims.contains_key(&key));
        let mut missing = Self::default();
        for pod in pending {
            let says = |words: &str| pod.recorded_message.as_ref().map(|own| own.contains(words));
            for key in keys_of(pod) {
                match referenced.claims.get(&key) {
                    None => {
                        let has_claims = referenced.claims.values().any(|claim| claim.is_stored);
                        let is_missing = match says(&format!("{:?} not found", key.1)) {
                            Some(true) => true,
                            Some(false) => has_claims && !are_claims_left_out,
                            None => !are_claims_left_out,
                        };
                        missing.claims.extend(is_missing.then_some(key));
                    }
                    Some(claim) => {
                        let is_missing = claim.is_stored
                            && claim.volume.is_none()
                            && referenced.storage_class_of(claim).is_none()
                            && says("unbound immediate") != Some(false);
                        missing.classless.extend(is_missing.then_some(key));
                    }
                }
            }
        }
        missing
    }
}
