//! The Cluster Autoscaler 1.34, which resizes node groups.
//!
//! Upstream looks every 10 s. This looks at such a time only if the cluster has changed, and thinks
//! of removals only when the cluster is at rest.

mod balancing;
mod drainability;
mod estimator;
mod expander;
mod groups;
mod scale_down;
mod scale_down_steps;
mod scale_up;
mod scale_up_steps;
mod unneeded;

pub use drainability::Blocker;
pub use groups::Group;
pub use scale_down::nodes_held_by;
pub use scale_up::{Limit, Scan};

use std::rc::Rc;

use super::{Boot, Context, Controller, DueTimer, NewNode, Notification, StepDescription, Timer};
use crate::cluster::{Autoscaler, Cluster, Machine, NodeId};
use crate::model::{NodeGroup, ReferencedObjects, StableHash, keys};
use estimator::EqualPods;
use unneeded::UnneededNodes;

const SCAN: Timer = Timer(0);
/// `--scan-interval`.
const SCAN_MS: i64 = 10_000;
/// It waits for more pods until the oldest is this old, and longer if one asks for a GPU.
const NEW_POD_MS: i64 = 2_000;
const NEW_GPU_POD_MS: i64 = 30_000;

/// Mirrors `StaticAutoscaler.RunOnce`.
#[derive(Clone, Default)]
pub struct ClusterAutoscaler {
    /// The objects whose groups have been given their nodes and zones.
    known: Option<Rc<ReferencedObjects>>,
    has_timer: bool,
    /// The number of events after a scan that added nothing. Another is pointless until that grows.
    scanned_at: Option<usize>,
    unneeded: UnneededNodes,
}

impl Controller for ClusterAutoscaler {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        if !is_installed(context) {
            return;
        }
        self.take_in_groups(context);
        match *notification {
            Notification::NodeSet { node, .. } => adopt(context, node),
            Notification::NodeKept(node) => drop(self.unneeded.undrainable.insert(node)),
            _ => {}
        }
    }

    fn on_idle(&mut self, context: &mut Context) -> bool {
        if is_installed(context) && !context.is_cycling() {
            self.take_in_groups(context);
            if !self.has_timer && self.scanned_at != Some(context.events.len()) {
                self.scan_after(context, context.cluster.now);
            }
        }
        false
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        self.has_timer = false;
        let options = context.cluster.referenced.cluster_autoscaler.options();
        let cluster = &context.cluster;
        let (expendable, pending): (Vec<_>, Vec<_>) = scale_up::unschedulable(cluster)
            .into_iter()
            .partition(|set| options.is_expendable(cluster.classes[set.class].class.priority));
        let has_grown = match old_enough_at(cluster, &pending) {
            Some(time) if time > due.time => return self.scan_after(context, time - 1),
            Some(_) => self.scan(context, pending, due.time),
            None => false,
        };
        for set in expendable {
            refuse(context, scale_up_steps::expendable(&context.cluster, set), due.time);
        }
        self.scanned_at = (!has_grown).then_some(context.events.len());
    }

    fn on_quiet(&mut self, context: &mut Context) -> bool {
        is_installed(context) && !context.is_cycling() && self.unneeded.advance(context)
    }

    fn conclude(&mut self, _: &mut Context) {
        self.scanned_at = None;
        self.unneeded.undrainable.clear();
    }
}

impl ClusterAutoscaler {
    fn take_in_groups(&mut self, context: &mut Context) {
        let referenced = context.cluster.referenced.clone();
        if self.known.replace(referenced.clone()).is_some_and(|it| Rc::ptr_eq(&it, &referenced)) {
            return;
        }
        let groups = referenced.cluster_autoscaler.groups.values().filter(|it| it.max_size > 0);
        let zones = groups.filter_map(|group| group.template.labels.get(keys::ZONE).cloned());
        context.declare_zones(Autoscaler::ClusterAutoscaler, zones.collect());
        context.cluster.node_order.clone().into_iter().for_each(|node| adopt(context, node));
    }

    /// Sets the timer for the first scan that is later than `time`.
    fn scan_after(&mut self, context: &mut Context, time: i64) {
        self.has_timer = true;
        context.after((time / SCAN_MS + 1) * SCAN_MS - context.cluster.now, SCAN, 0);
    }

    /// Returns whether a group grew.
    fn scan(&mut self, context: &mut Context, pending: Vec<EqualPods>, time: i64) -> bool {
        let mut scan = Scan::new(&context.cluster, pending);
        let hash = StableHash::of("expander").with(context.seed).with(time as u64);
        let Some(scale_up) = scan.scale_up(hash) else {
            // A node that is on its way may still change the answer.
            if !scan.has_upcoming_nodes() {
                let refusals = scale_up_steps::refusals(&mut scan);
                refusals.into_iter().for_each(|refusal| refuse(context, refusal, time));
            }
            return false;
        };
        let description = scale_up_steps::launch(&mut scan, &scale_up);
        let new_nodes = scale_up.increases.iter().flat_map(|(group, added)| {
            let group = &scan.groups[*group].spec;
            let new = |_| NewNode {
                node: group.template.clone(),
                machine: machine_of(group),
                startup_taints: Vec::new(),
            };
            (0..*added).map(new)
        });
        let new_nodes = new_nodes.collect();
        context.set_clock(time);
        let has_grown = !context.launch_nodes(new_nodes, Boot::default()).is_empty();
        if has_grown {
            self.unneeded.last_scale_up = Some(time);
            context.record_launch(Autoscaler::ClusterAutoscaler, description);
        }
        has_grown
    }
}

fn is_installed(context: &Context) -> bool {
    !context.cluster.referenced.cluster_autoscaler.groups.is_empty()
}

fn machine_of(group: &NodeGroup) -> Machine {
    Machine {
        autoscaler: Autoscaler::ClusterAutoscaler,
        pool: group.name.clone(),
        price: group.price,
        is_example_price: false,
    }
}

fn adopt(context: &mut Context, node: NodeId) {
    let live = &context.cluster.nodes[node];
    let group = context.cluster.referenced.cluster_autoscaler.group_of(&live.node);
    if let Some(group) = group.filter(|_| live.machine.is_none()) {
        context.adopt_node(node, machine_of(group));
    }
}

/// Mirrors `allPodsAreNew`. `None` without pods.
fn old_enough_at(cluster: &Cluster, pending: &[EqualPods]) -> Option<i64> {
    let oldest =
        |set: &EqualPods| set.pods.iter().map(|pod| cluster.pods[*pod].facts.created).min();
    let wants_gpus =
        |set: &&EqualPods| cluster.classes[set.class].class.spec.requests.real.get(keys::GPU) > 0;
    let with_gpus = pending.iter().filter(wants_gpus).filter_map(oldest).min();
    let any = pending.iter().filter_map(oldest).min()? + NEW_POD_MS;
    Some(with_gpus.map_or(any, |created| any.max(created + NEW_GPU_POD_MS)))
}

/// The clock moves only for a refusal that is news.
fn refuse(context: &mut Context, description: StepDescription, time: i64) {
    if !context.has_answered(Autoscaler::ClusterAutoscaler, &description) {
        context.set_clock(time);
        context.record_refusal(Autoscaler::ClusterAutoscaler, description);
    }
}
