//! Filters one node as if some pods were added to it or taken off it.

use super::{Plan, Rejection};
use crate::cluster::{Cluster, Load, MountedClaim, NodeId, PodId, PodOnNode};

/// It shifts the plan's counts, and puts them back when it is dropped.
pub(super) struct DryRun<'a> {
    cluster: &'a Cluster,
    plan: &'a mut Plan,
    node: NodeId,
    load: Load,
    /// Whether any filter reads the counts.
    needs_counts: bool,
    /// The pods that moved a count, each with its sign.
    shifts: Vec<(PodOnNode, i32)>,
    /// How many of the shifts the plugins have heard of.
    heard: usize,
}

impl<'a> DryRun<'a> {
    /// With these pods taken off the node.
    pub fn without(cluster: &'a Cluster, plan: &'a mut Plan, node: NodeId, pods: &[PodId]) -> Self {
        let (load, needs_counts) = (cluster.nodes[node].load.clone(), plan.filters_by_counts());
        let mut run =
            Self { cluster, plan, node, load, needs_counts, shifts: Vec::new(), heard: 0 };
        pods.iter().for_each(|pod| run.shift(*pod, -1));
        run
    }

    /// A `sign` of 1 adds the pod, and -1 takes it away.
    pub fn shift(&mut self, pod: PodId, sign: i32) {
        shift_load(self.cluster, &mut self.load, pod, sign);
        let status = self.cluster.pods[pod].status;
        let at =
            PodOnNode { node: self.node, class: status.class, terminating: status.terminating };
        if self.needs_counts && self.shift_counts(at, sign) {
            self.shifts.push((at, sign));
        }
    }

    /// Returns whether any count changed.
    fn shift_counts(&mut self, presence: PodOnNode, sign: i32) -> bool {
        let mut has_changed = false;
        for counts in self.plan.plugins.domain_counts() {
            has_changed |= counts.adjust_for_preemption(self.cluster, presence, sign);
        }
        has_changed
    }

    pub fn has_moved_counts(&self) -> bool {
        !self.shifts.is_empty()
    }

    pub fn passes_own_node_filters(&self) -> bool {
        self.plan.passes_own_node_filters(self.cluster, self.node, &self.load)
    }

    /// The node must pass both with and without the pods that it holds room for. Mirrors
    /// `RunFilterPluginsWithNominatedPods`.
    pub fn rejection(&mut self) -> Option<Rejection> {
        let nominees: Vec<_> = self.plan.nominees_ahead(self.cluster, self.node).collect();
        if nominees.is_empty() {
            return self.filter();
        }
        nominees.iter().for_each(|pod| self.shift(*pod, 1));
        let with_nominees = self.filter();
        nominees.iter().for_each(|pod| self.shift(*pod, -1));
        with_nominees.or_else(|| self.filter())
    }

    fn filter(&mut self) -> Option<Rejection> {
        if std::mem::replace(&mut self.heard, self.shifts.len()) < self.shifts.len() {
            self.tell_plugins();
        }
        self.plan.rejections(self.node, &self.cluster.nodes[self.node].node, &self.load).next()
    }

    fn tell_plugins(&mut self) {
        self.plan.plugins.all().into_iter().for_each(|state| state.counts_changed());
    }
}

/// A `sign` of 1 adds the pod with its claims, and -1 takes it away.
pub(super) fn shift_load(cluster: &Cluster, load: &mut Load, pod: PodId, sign: i32) {
    let class = cluster.class_of(pod);
    load.add(&class.spec, sign.into());
    if sign < 0 {
        load.remove_claims(class);
    } else {
        let mounted = |key| MountedClaim { driver: cluster.driver_of(&key), key };
        load.claims.extend(class.claim_keys().map(mounted));
    }
}

impl Drop for DryRun<'_> {
    fn drop(&mut self) {
        for (presence, sign) in std::mem::take(&mut self.shifts) {
            self.shift_counts(presence, -sign);
        }
        if self.heard > 0 {
            self.tell_plugins();
        }
    }
}
