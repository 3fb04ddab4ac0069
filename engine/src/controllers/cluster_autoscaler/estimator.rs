//! How many nodes of one group the Pending pods need. Mirrors `BinpackingNodeEstimator.Estimate`.

use std::collections::BTreeSet;

use super::groups::Template;
use crate::cluster::{NodeId, PodClassId, PodId};
use crate::model::{Plugin, Resources, keys};
use crate::scheduler::Snapshot;

/// Pods that fit or fail alike.
#[derive(Clone)]
pub struct EqualPods {
    /// That of the first pod.
    pub class: PodClassId,
    pub pods: Vec<PodId>,
}

/// The pods and nodes that have been put in the snapshot, until `undo` takes them out.
#[derive(Default)]
pub struct Estimate {
    pub pods: Vec<PodId>,
    /// Those that received a pod.
    pub nodes: BTreeSet<NodeId>,
    pub requested: Resources,
    copies: Vec<NodeId>,
}

/// The copies of one template that an estimate may add.
pub struct Supply<'a> {
    pub snapshot: &'a mut Snapshot,
    pub template: &'a mut Template,
    pub most: usize,
}

impl Estimate {
    pub fn new(supply: &mut Supply, mut sets: Vec<&EqualPods>) -> Self {
        let (cluster, room) = (supply.snapshot.cluster(), &supply.template.node.allocatable);
        let size = |set: &EqualPods| {
            let asked = &cluster.classes[set.class].class.spec.requests.real;
            share(asked.cpu, room.cpu) + share(asked.memory, room.memory)
        };
        sets.sort_by(|one, other| size(other).total_cmp(&size(one)));
        let mut estimate = Self::default();
        sets.into_iter().for_each(|set| estimate.pack(supply, &set.pods));
        estimate
    }

    /// Upstream tries every copy until a pod of a set fits none, and from then on only the newest.
    /// Its sets are of one pod class.
    fn pack(&mut self, supply: &mut Supply, pods: &[PodId]) {
        let mut past_old_copies = None;
        for &pod in pods {
            let class = supply.snapshot.cluster().pods[pod].status.class;
            let copies = if past_old_copies == Some(class) { &[] } else { &self.copies[..] };
            let node = supply.snapshot.first_fit_among(class, copies).or_else(|| {
                past_old_copies = Some(class);
                self.newest_or_other(supply.snapshot, class).or_else(|| self.grow(supply, class))
            });
            match node {
                Some(node) => self.put(supply.snapshot, pod, node),
                None => break,
            }
        }
    }

    /// A constraint on hosts can open an older node each time that a pod is placed.
    fn newest_or_other(&self, snapshot: &mut Snapshot, class: PodClassId) -> Option<NodeId> {
        let newest = *self.copies.last()?;
        snapshot.first_fit_among(class, &[newest]).or_else(|| {
            let spread = &snapshot.cluster().classes[class].class.spec.spread;
            let is_for_spread = spread.iter().any(|constraint| constraint.key == keys::HOSTNAME)
                && snapshot.objection(class, newest)?.rejection?.plugin()
                    == Plugin::PodTopologySpread;
            is_for_spread.then(|| snapshot.next_fit(class, Some(newest)))?
        })
    }

    /// Where one empty copy did not help, a second would not.
    fn grow(&mut self, supply: &mut Supply, class: PodClassId) -> Option<NodeId> {
        let has_empty_copy = self.copies.last().is_some_and(|copy| !self.nodes.contains(copy));
        if has_empty_copy || self.copies.len() >= supply.most {
            return None;
        }
        let copy = supply.template.add_copy(supply.snapshot);
        self.copies.push(copy);
        supply.snapshot.first_fit_among(class, &[copy])
    }

    fn put(&mut self, snapshot: &mut Snapshot, pod: PodId, node: NodeId) {
        snapshot.put(pod, Some(node));
        self.requested.add(&snapshot.cluster().class_of(pod).spec.requests.real, 1);
        self.pods.push(pod);
        self.nodes.insert(node);
    }

    pub fn undo(&self, supply: &mut Supply) {
        self.pods.iter().for_each(|pod| supply.snapshot.put(*pod, None));
        self.copies.iter().for_each(|copy| supply.template.remove_copy(supply.snapshot, *copy));
    }
}

pub fn share(part: i64, whole: i64) -> f64 {
    if whole > 0 { part as f64 / whole as f64 } else { 0.0 }
}
