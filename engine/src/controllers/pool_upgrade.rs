//! Replaces nodes a few at a time, as the surge upgrade of a managed node pool does.

use std::collections::{BTreeMap, VecDeque};

use super::{
    ActionKind, Context, Controller, DrainController, DrainFlags, DueTimer, Notification,
    StepDescription, Timer,
};
use crate::cluster::{Cluster, NodeId, WorkloadId};
use crate::model::{Node, keys, words};

/// The drain's own timers have lower numbers.
const BOOTED: Timer = Timer(8);
const BOOT_MS: i64 = 60_000;
const MOST_WORKLOADS_NAMED: usize = 4;

/// A round replaces as many nodes as both together, which must be at least one.
#[derive(Clone, Copy)]
pub struct UpgradeSettings {
    /// Nodes whose replacements join before they are drained.
    pub max_surge: usize,
    /// Nodes whose replacements join after they are deleted.
    pub max_unavailable: usize,
}

#[derive(Clone, Default)]
pub struct PoolUpgradeController(Option<Upgrade>);

#[derive(Clone)]
struct Upgrade {
    settings: UpgradeSettings,
    waiting: VecDeque<NodeId>,
    /// The old nodes of this round. The first `max_surge` of them are replaced ahead.
    round: Vec<NodeId>,
    stage: UpgradeStage,
    drain: DrainController,
    is_blocked: bool,
    total: usize,
    began_at: i64,
    /// Of each workload that is not tied to nodes.
    readiness: BTreeMap<WorkloadId, Readiness>,
}

#[derive(Clone, Copy, PartialEq)]
enum UpgradeStage {
    BetweenRounds,
    Surging,
    Draining,
    Refilling,
    Over { at: i64 },
}

#[derive(Clone, Copy)]
struct Readiness {
    before: u32,
    fewest: u32,
}

impl PoolUpgradeController {
    pub fn begin(&mut self, cluster: &Cluster, nodes: Vec<NodeId>, settings: UpgradeSettings) {
        let serving = cluster
            .workloads
            .iter()
            .filter(|(_, live)| live.counts.ready > 0 && !live.spec.kind.is_one_per_node());
        let readiness = serving.map(|(id, live)| {
            (id, Readiness { before: live.counts.ready, fewest: live.counts.ready })
        });
        self.0 = Some(Upgrade {
            settings,
            total: nodes.len(),
            waiting: nodes.into(),
            round: Vec::new(),
            stage: UpgradeStage::BetweenRounds,
            drain: DrainController::default(),
            is_blocked: false,
            began_at: cluster.now,
            readiness: readiness.collect(),
        });
    }
}

impl Controller for PoolUpgradeController {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        let Some(upgrade) = &mut self.0 else { return };
        upgrade.drain.on_notification(context, notification);
        if let Notification::PodTerminating(pod) = notification {
            upgrade.note_readiness(&context.cluster, context.cluster.pods[*pod].facts.workload);
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        let Some(upgrade) = &mut self.0 else { return };
        if due.timer != BOOTED {
            return upgrade.drive(context, |drain, context| drain.on_timer(context, due));
        }
        context.set_clock(due.time);
        add_replacements(context, due.subjects(NodeId));
        match upgrade.stage {
            UpgradeStage::Surging => upgrade.begin_drain(context),
            _ => upgrade.stage = UpgradeStage::BetweenRounds,
        }
    }

    fn on_idle(&mut self, context: &mut Context) -> bool {
        let Some(upgrade) = &mut self.0 else { return false };
        match upgrade.stage {
            UpgradeStage::BetweenRounds => upgrade.begin_round(context),
            UpgradeStage::Draining if upgrade.is_blocked => {
                upgrade.stage = UpgradeStage::Over { at: context.cluster.now };
            }
            UpgradeStage::Draining if upgrade.drain.is_over() => upgrade.delete_round(context),
            UpgradeStage::Draining => return upgrade.drive(context, Controller::on_idle),
            _ => return false,
        }
        true
    }

    /// The report comes last, when the pods that were moved have settled.
    fn on_quiet(&mut self, context: &mut Context) -> bool {
        let Some(upgrade) = &mut self.0 else { return false };
        let UpgradeStage::Over { at } = upgrade.stage else {
            return upgrade.drive(context, Controller::on_quiet);
        };
        context.record_step(upgrade.report(&context.cluster, at));
        self.0 = None;
        true
    }
}

impl Upgrade {
    /// Lets the drain act, and sees whether it gave up.
    fn drive<T>(
        &mut self,
        context: &mut Context,
        hook: impl FnOnce(&mut DrainController, &mut Context) -> T,
    ) -> T {
        let earlier = context.stuck.take();
        let result = hook(&mut self.drain, context);
        self.is_blocked |= context.stuck.is_some();
        context.stuck = context.stuck.take().or(earlier);
        result
    }

    fn note_readiness(&mut self, cluster: &Cluster, workload: WorkloadId) {
        if let Some(readiness) = self.readiness.get_mut(&workload) {
            readiness.fewest = readiness.fewest.min(cluster.serving_pods(workload));
        }
    }

    /// An autoscaler may have removed a node while it waited.
    fn begin_round(&mut self, context: &mut Context) {
        let UpgradeSettings { max_surge, max_unavailable } = self.settings;
        self.waiting.retain(|node| context.cluster.nodes[*node].exists);
        let size = self.waiting.len().min(max_surge.saturating_add(max_unavailable));
        self.round = self.waiting.drain(..size).collect();
        match (size, max_surge) {
            (0, _) => self.stage = UpgradeStage::Over { at: context.cluster.now },
            (_, 0) => self.begin_drain(context),
            _ => {
                boot_replacements(context, &self.round[..size.min(max_surge)]);
                self.stage = UpgradeStage::Surging;
            }
        }
    }

    /// The pods of a node that is down cannot stop, so it is not drained.
    fn begin_drain(&mut self, context: &mut Context) {
        let mut running = self.round.clone();
        running.retain(|node| context.cluster.nodes[*node].is_running());
        for node in &running {
            context.change_node(*node, |node| node.set_cordon(true));
        }
        if !running.is_empty() {
            record(
                context,
                &running,
                "cordoned",
                "The upgrade now evicts the pods, within budgets.",
            );
        }
        let flags = DrainFlags {
            ignore_daemon_sets: true,
            delete_empty_dir_data: true,
            force: true,
            ..DrainFlags::default()
        };
        self.drain.begin(&running, flags);
        self.stage = UpgradeStage::Draining;
    }

    fn delete_round(&mut self, context: &mut Context) {
        let round = std::mem::take(&mut self.round);
        let mut left = round.clone();
        left.retain(|node| context.cluster.nodes[*node].exists);
        left.iter().for_each(|node| context.delete_node(*node));
        if !left.is_empty() {
            record(
                context,
                &left,
                "deleted",
                "The upgrade does not wait for moved pods to be Ready.",
            );
        }
        let unreplaced = round.get(self.settings.max_surge..).unwrap_or_default();
        boot_replacements(context, unreplaced);
        self.stage = if unreplaced.is_empty() {
            UpgradeStage::BetweenRounds
        } else {
            UpgradeStage::Refilling
        };
    }

    fn report(&self, cluster: &Cluster, ended_at: i64) -> StepDescription {
        let time = words::duration((ended_at - self.began_at) as u64);
        let nodes = words::count(self.total, "node");
        let done = self.total - self.waiting.len() - self.round.len();
        let title = match self.is_blocked {
            true => format!("The upgrade stops after {time}, with {done} of {nodes} replaced"),
            false => format!("The upgrade of {nodes} takes {time}"),
        };
        let mut hit: Vec<_> =
            self.readiness.iter().filter(|(_, it)| it.fewest < it.before).collect();
        hit.sort_by_key(|(_, it)| u64::from(it.fewest) * 1_000_000 / u64::from(it.before));
        let named =
            hit.iter().take(MOST_WORKLOADS_NAMED).map(|(id, Readiness { before, fewest })| {
                format!("{fewest} of {before} for {}", cluster.workloads[**id].spec.name)
            });
        let others =
            (hit.len() > MOST_WORKLOADS_NAMED).then(|| "no smaller share for others".into());
        let summary = match named.chain(others).collect::<Vec<_>>().join(", ") {
            list if list.is_empty() => "No workload loses a Ready pod.".into(),
            list => format!("The fewest Ready pods are {list}."),
        };
        StepDescription::new(ActionKind::Upgrade, title, summary)
    }
}

fn boot_replacements(context: &mut Context, old: &[NodeId]) {
    old.iter().for_each(|node| context.after(BOOT_MS, BOOTED, node.0));
}

fn add_replacements(context: &mut Context, old: Vec<NodeId>) {
    let mut added = Vec::new();
    for node in old {
        let id = context.cluster.nodes.next_id();
        context.set_node(id, replacement(&context.cluster, node));
        if let Some(machine) = context.cluster.nodes[node].machine.as_deref().cloned() {
            context.adopt_node(id, machine);
        }
        added.push(id);
    }
    record(
        context,
        &added,
        "added",
        "A new node has the labels and size of the one that it replaces.",
    );
}

/// Fresh from the pool's template: `n1` gives `n1-v2`, and that gives `n1-v3`.
fn replacement(cluster: &Cluster, old: NodeId) -> Node {
    let mut node = (*cluster.nodes[old].node).clone();
    let numbered =
        node.name.rsplit_once("-v").and_then(|(stem, own)| Some((stem, own.parse().ok()?)));
    let (stem, version): (&str, u32) = numbered.unwrap_or((&node.name, 1));
    let mut names = (u64::from(version) + 1..).map(|version| format!("{stem}-v{version}"));
    node.name = names.find(|name| cluster.node_named(name).is_none()).unwrap_or_default().into();
    node.labels.set(keys::HOSTNAME, node.name.clone());
    node.taints.retain(|taint| !taint.key.starts_with("node.kubernetes.io/"));
    Node { unschedulable: false, ready: true, is_live: false, images: Vec::new(), ..node }
}

fn record(context: &mut Context, nodes: &[NodeId], done: &str, summary: &str) {
    let verb = words::agree(nodes.len(), "is", "are");
    let title = format!("{} {verb} {done}", context.cluster.nodes_heading(nodes));
    context.record_step(StepDescription::new(ActionKind::Node, title, summary));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::testing::{TestCluster, budget, workload};

    fn upgraded(min_available: u32, max_surge: usize, max_unavailable: usize) -> TestCluster {
        let web = workload("Deployment", "replicas: 4,", "") + &budget(min_available);
        TestCluster::new("ab", &web).then(|plane| {
            plane.call(|upgrade: &mut PoolUpgradeController, context| {
                let settings = UpgradeSettings { max_surge, max_unavailable };
                upgrade.begin(&context.cluster, vec![NodeId(0), NodeId(1)], settings);
            })
        })
    }

    #[test]
    fn the_settings_decide_the_order_and_the_time() {
        let cases = [
            ((1, 0), "60: n0-v2 is added", "122: The upgrade of 2 nodes takes 2m2s"),
            ((2, 0), "60: n0-v2 and n1-v2 are added", "62: The upgrade of 2 nodes takes 62s"),
            ((0, 1), "0: n0 is cordoned", "122: The upgrade of 2 nodes takes 2m2s"),
        ];
        for ((surge, unavailable), first, report) in cases {
            let after = upgraded(0, surge, unavailable);
            assert_eq!(after.steps(ActionKind::Node)[0], first);
            assert_eq!(after.steps(ActionKind::Upgrade), [report]);
            let names = after.cluster().live_nodes().map(|(_, live)| live.node.name.as_str());
            assert_eq!(names.collect::<Vec<_>>(), ["n0-v2", "n1-v2"]);
            assert_eq!(after.pods_by_node().iter().sum::<usize>(), 4);
        }
    }

    #[test]
    fn a_budget_that_allows_nothing_stops_it() {
        let after = upgraded(4, 1, 0);
        assert_eq!(after.steps(ActionKind::Stuck), ["60: The drain of n0 is stuck"]);
        let report = "60: The upgrade stops after 60s, with 0 of 2 nodes replaced";
        assert_eq!(after.steps(ActionKind::Upgrade), [report]);
        assert_eq!(after.pods_by_node(), [2, 0, 2]);
    }
}
