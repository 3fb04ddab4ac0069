//! Karpenter v1.13, which launches nodes for unschedulable pods and removes those that it can do
//! without. Upstream looks every 10 s. This looks only when something has changed or a wait ends.

mod candidates;
mod consolidation;
mod disruption;
mod objects;
mod planner;
mod provisioning;
mod refusal;
mod removal_steps;
mod termination;
mod traps;
mod working;

pub use traps::{PendingTrap, kept_nodes, pending_trap};

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Context, Controller, DueTimer, Notification, Timer};
use crate::cluster::{Cluster, NodeId, PodId};
use crate::model::ReferencedObjects;
use crate::model::karpenter::NodePool;

const BATCH_CLOSES: Timer = Timer(0);
const REVIEW: Timer = Timer(1);
const PROTECTION_ENDS: Timer = Timer(2);
const SLEEP_ENDS: Timer = Timer(3);

/// How often Pending pods and nodes are looked at again.
const PERIOD_MS: i64 = 10_000;

#[derive(Clone, Default)]
pub struct Karpenter {
    /// Those that the records and the catalogue follow.
    objects: Rc<ReferencedObjects>,
    records: BTreeMap<NodeId, NodeRecord>,
    provisioner: provisioning::Provisioner,
    disrupter: disruption::Disrupter,
    /// The nodes that are being drained, each with the time at which it goes by force.
    draining: BTreeMap<NodeId, Option<i64>>,
    /// The nodes on which the latest batch counts for pods that still wait.
    awaited: BTreeSet<NodeId>,
    /// No node expires after this time, or a run with `expireAfter` would never end.
    horizon: i64,
    progress: Progress,
}

/// What a NodeClaim holds.
#[derive(Clone)]
struct NodeRecord {
    /// As it was when the node was launched.
    pool: Rc<NodePool>,
    launched_at: i64,
    last_pod_change: i64,
    nominated_until: i64,
    /// Since when it has drifted, and how.
    drift: Option<(i64, String)>,
}

/// How much of the run Karpenter has seen.
#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Nothing,
    Events(usize),
    /// A command has ended at this time. A fork counts its events anew, but has the same clock.
    RestedAt(i64),
}

impl Controller for Karpenter {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        if context.cluster.referenced.karpenter.pools.is_empty() && self.draining.is_empty() {
            return;
        }
        match *notification {
            Notification::Installed => self.take_up_objects(context),
            Notification::NodeSet { node, .. } if self.follows_objects(context) => {
                self.take_up_node(context, node)
            }
            Notification::NodeJoined(node) => {
                self.note_pod_change(context, Some(node));
                self.drain_replaced_nodes(context, node);
            }
            Notification::NodeDeleted(node) => {
                self.records.remove(&node);
                self.draining.remove(&node);
            }
            Notification::PodBound(pod, _) | Notification::PodTerminating(pod)
                if !context.cluster.is_tied_to_node(pod) =>
            {
                self.note_pod_change(context, context.cluster.pods[pod].status.node);
            }
            _ => {}
        }
    }

    fn on_idle(&mut self, context: &mut Context) -> bool {
        let (now, events) = (context.cluster.now, context.events.len());
        let is_off = context.cluster.referenced.karpenter.pools.is_empty() || context.is_cycling();
        if is_off || [Progress::Events(events), Progress::RestedAt(now)].contains(&self.progress) {
            return false;
        }
        if !matches!(self.progress, Progress::Events(_)) {
            self.horizon = self.horizon.max(now);
        }
        self.take_up_objects(context);
        self.progress = Progress::Events(context.events.len());
        self.open_batch(context);
        self.notice_change(context);
        false
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        match due.timer {
            BATCH_CLOSES => self.close_batch(context, due.time),
            REVIEW => self.review(context, due.time),
            PROTECTION_ENDS => self.end_protection(context, due.time, due.subjects(NodeId)),
            _ => termination::end_sleep(context, due.time),
        }
    }

    fn on_quiet(&mut self, context: &mut Context) -> bool {
        !context.is_cycling()
            && (self.report_false_hopes(context) || self.report_kept_nodes(context))
    }

    fn conclude(&mut self, context: &mut Context) {
        self.progress = Progress::RestedAt(context.cluster.now);
    }
}

impl Karpenter {
    fn note_pod_change(&mut self, context: &Context, node: Option<NodeId>) {
        if let Some(record) = node.and_then(|node| self.records.get_mut(&node)) {
            record.last_pod_change = context.cluster.now;
        }
    }
}

/// When the pod's `do-not-disrupt` annotation stops holding, if it has one.
fn protected_until(cluster: &Cluster, pod: PodId) -> Option<i64> {
    let ms = cluster.class_of(pod).spec.do_not_disrupt_ms?;
    Some(if ms == i64::MAX { ms } else { cluster.pods[pod].facts.created.saturating_add(ms) })
}

fn set_timer(context: &mut Context, time: i64, timer: Timer, subject: u32) {
    context.after(time - context.cluster.now, timer, subject);
}
