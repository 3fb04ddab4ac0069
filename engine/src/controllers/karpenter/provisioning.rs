//! Gathers unschedulable pods into batches, and launches what each plan needs. Mirrors `Batcher`
//! and `Provisioner.Reconcile`.

use std::collections::BTreeSet;

use super::planner::{Plan, Planner};
use super::{BATCH_CLOSES, Context, Karpenter, PERIOD_MS, refusal, set_timer, working};
use crate::cluster::{Autoscaler, NodeId, PodId};
use crate::controllers::{
    ActionKind, Boot, InvolvedObject, KubernetesEvent, NewNode, StepDescription,
};
use crate::model::words;

const BATCH_IDLE_MS: i64 = 1000;
/// For how long a node is left alone after a pod was planned onto it.
const NOMINATION_MS: i64 = 20_000;

#[derive(Clone, Default)]
pub struct Provisioner {
    batch: Option<Batch>,
    pods_seen: usize,
    /// A node has begun to drain since the last batch opened.
    pub has_new_drain: bool,
    /// The latest batch has put pods on nodes that are running.
    has_hopes: bool,
}

#[derive(Clone, Copy)]
struct Batch {
    closes: i64,
    deadline: i64,
}

/// The nodes that a plan needs, each with its pods.
pub struct Order(Vec<(NewNode, Vec<PodId>)>);

impl Order {
    pub fn of(plan: &Plan) -> Self {
        Self(plan.claims.iter().map(|claim| (plan.new_node(claim), claim.pods.clone())).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Karpenter {
    /// The cluster has changed.
    pub(super) fn open_batch(&mut self, context: &mut Context) {
        let (cluster, own) = (&context.cluster, &mut self.provisioner);
        let seen = std::mem::replace(&mut own.pods_seen, cluster.pods.len());
        let has_news = std::mem::take(&mut own.has_new_drain)
            || (seen..own.pods_seen)
                .any(|pod| cluster.pods[PodId(pod as u32)].status.awaits_node());
        let has_pending = cluster.workloads.iter().any(|(_, live)| live.counts.unplaced > 0);
        if !has_pending && self.draining.is_empty() {
            (own.batch, own.has_hopes) = (None, false);
            let now = cluster.now;
            return self.await_nodes(context, now, BTreeSet::new());
        }
        let deadline = own.batch.map_or(cluster.now + PERIOD_MS, |batch| batch.deadline);
        let closes = match own.batch {
            _ if has_news => deadline.min(cluster.now + BATCH_IDLE_MS),
            Some(_) => return,
            None => deadline,
        };
        own.batch = Some(Batch { closes, deadline });
        set_timer(context, closes, BATCH_CLOSES, 0);
    }

    pub(super) fn close_batch(&mut self, context: &mut Context, time: i64) {
        let is_due = self.provisioner.batch.take_if(|batch| batch.closes <= time).is_some();
        if !is_due || context.is_cycling() {
            return;
        }
        let mut planner = Planner::new(&context.cluster, context.seed);
        let plan = planner.plan(&[]);
        let mut awaited: BTreeSet<_> = plan.nominations().map(|(_, node, _)| node).collect();
        self.provisioner.has_hopes = plan.nominations().any(|(.., is_running)| is_running);
        let (order, refusals) = (Order::of(&plan), refusal::steps(&plan));
        if !order.is_empty() {
            let description = launch_step(&plan);
            context.set_clock(time);
            let title = |names: String| format!("Karpenter launches {names}");
            awaited.extend(self.launch(context, order, description, title));
        }
        for description in refusals {
            context.record_refusal(Autoscaler::Karpenter, description);
        }
        self.await_nodes(context, time, awaited);
    }

    fn await_nodes(&mut self, context: &mut Context, time: i64, nodes: BTreeSet<NodeId>) {
        let earlier = std::mem::replace(&mut self.awaited, nodes);
        for node in &earlier - &self.awaited {
            if let Some(record) = self.records.get_mut(&node) {
                record.nominated_until = time + NOMINATION_MS;
                self.review_by(context, time + NOMINATION_MS);
            }
        }
    }

    /// Makes the step too. `title` is given the names of the new nodes.
    pub(super) fn launch(
        &mut self,
        context: &mut Context,
        Order(order): Order,
        mut description: StepDescription,
        title: impl FnOnce(String) -> String,
    ) -> Vec<NodeId> {
        let (nodes, pods): (Vec<_>, Vec<_>) = order.into_iter().unzip();
        let ids = context.launch_nodes(nodes, Boot::default());
        for (&id, pods) in ids.iter().zip(pods) {
            self.take_up_node(context, id);
            let message =
                format!("Pod should schedule on: nodeclaim/{}", context.cluster.node_name(id));
            let nominated = |pod| {
                KubernetesEvent::normal("Nominated", InvolvedObject::Pod(pod), message.clone())
            };
            description.records.extend(pods.iter().copied().map(nominated));
            description.pods.extend(pods);
        }
        if !ids.is_empty() {
            description.title = title(context.cluster.nodes_heading(&ids));
            context.record_launch(Autoscaler::Karpenter, description);
        }
        ids
    }

    /// Explains the pods that stay Pending because Karpenter expects them to fit where they do not.
    pub(super) fn report_false_hopes(&mut self, context: &mut Context) -> bool {
        if !std::mem::take(&mut self.provisioner.has_hopes) {
            return false;
        }
        let mut planner = Planner::new(&context.cluster, context.seed);
        for description in refusal::false_hopes(&planner.plan(&[])) {
            context.record_refusal(Autoscaler::Karpenter, description);
        }
        true
    }
}

fn launch_step(plan: &Plan) -> StepDescription {
    let cluster = plan.planner.cluster;
    let mut pods: Vec<_> = plan.claims.iter().flat_map(|claim| &claim.pods).copied().collect();
    pods.sort();
    let summary = format!(
        "{} {} a new node, so Karpenter buys {}. It fills a planned node while any instance type can hold the pods, and then takes the cheapest.",
        cluster.pods_heading(&pods),
        words::agree(pods.len(), "needs", "need"),
        working::purchase(plan),
    );
    working::of_plan(StepDescription::new(ActionKind::Launch, "", summary), plan, &pods)
}
