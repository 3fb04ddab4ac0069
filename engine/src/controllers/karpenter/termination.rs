//! Drains nodes, and starts the removals that no budget holds back: expiry and Spot interruptions.

use super::{
    Context, Karpenter, NodeRecord, PROTECTION_ENDS, SLEEP_ENDS, protected_until, removal_steps,
    set_timer,
};
use crate::cluster::{NodeId, NodeStage, PodId};
use crate::controllers::{ActionKind, Deadline, Removal, StepDescription};
use crate::model::karpenter::DISRUPTED;
use crate::model::{Effect, Taint};

/// How long before it takes a Spot machine back the cloud says so.
const SPOT_NOTICE_MS: i64 = 120_000;

pub fn taint() -> Taint {
    Taint::new(DISRUPTED, Effect::NoSchedule)
}

impl NodeRecord {
    pub(super) fn expires_at(&self) -> Option<i64> {
        Some(self.launched_at + self.pool.expire_after_ms?)
    }
}

impl Karpenter {
    /// The node goes by force at `deadline`, or when its `terminationGracePeriod` ends.
    pub(super) fn drain(&mut self, context: &mut Context, node: NodeId, deadline: Option<i64>) {
        let (cluster, now) = (&context.cluster, context.cluster.now);
        let grace = self.records.get(&node).and_then(|record| record.pool.termination_grace_ms);
        let earlier = self.draining.get(&node).copied().flatten();
        let deadline = [deadline, earlier, grace.map(|ms| now + ms)].into_iter().flatten().min();
        let ends =
            |pod: PodId| Some((pod, protected_until(cluster, pod).filter(|end| *end > now)?));
        let (held, ends): (Vec<_>, Vec<_>) =
            cluster.active(&cluster.nodes[node].pods).filter_map(ends).unzip();
        let removal = Removal {
            taint: taint(),
            cordons: false,
            held,
            deadline: deadline.map_or(Deadline::None, |at| Deadline::DeleteAfter(at - now)),
        };
        if context.remove_node(node, removal) {
            self.draining.insert(node, deadline);
            self.provisioner.has_new_drain = true;
            if let Some(end) = ends.into_iter().filter(|end| *end < i64::MAX).min() {
                set_timer(context, end, PROTECTION_ENDS, node.0);
            }
        }
    }

    pub(super) fn end_protection(&mut self, context: &mut Context, time: i64, nodes: Vec<NodeId>) {
        for node in nodes {
            if self.draining.contains_key(&node) {
                context.set_clock(time);
                self.drain(context, node, None);
            }
        }
    }

    pub(super) fn expire_nodes(&mut self, context: &mut Context, time: i64) {
        let is_over = |(id, record): &(&NodeId, &NodeRecord)| {
            record.expires_at().is_some_and(|at| at <= time.min(self.horizon))
                && context.cluster.nodes[**id].stage == NodeStage::InService
        };
        let nodes: Vec<_> = self.records.iter().filter(is_over).map(|(id, _)| *id).collect();
        if !nodes.is_empty() {
            context.set_clock(time);
            // Expiry comes round again by design, and the horizon ends it.
            context.fleet.cycle = Default::default();
            nodes.iter().for_each(|node| self.drain(context, *node, None));
            context.record_step(removal_steps::expiry(&context.cluster, &nodes));
        }
    }

    /// The cloud gives notice that it will take these machines back.
    pub fn interrupt(&mut self, context: &mut Context, nodes: &[NodeId]) {
        let deadline = context.cluster.now + SPOT_NOTICE_MS;
        nodes.iter().for_each(|node| self.drain(context, *node, Some(deadline)));
    }

    /// Its finalizer keeps a deleted Node until it is drained.
    pub fn finalize(&mut self, context: &mut Context, node: NodeId) {
        self.drain(context, node, None);
    }

    /// Lets time pass, in which nodes may expire.
    pub fn sleep(&mut self, context: &mut Context, ms: i64) {
        self.horizon = context.cluster.now + ms;
        context.after(ms, SLEEP_ENDS, 0);
    }
}

pub fn end_sleep(context: &mut Context, time: i64) {
    context.set_clock(time);
    let summary = "The next command starts once the cluster is quiet.";
    context.record_step(StepDescription::new(ActionKind::Node, "The sleep is over", summary));
}
