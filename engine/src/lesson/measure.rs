//! What a lesson can state about a run.

use std::collections::BTreeMap;

use super::goal::Goal;
use crate::cluster::{Cluster, Counts, LiveNode, LivePodClass, PodClass, WorkloadId};
use crate::model::{Selector, Severity, TermRole, keys};
use crate::scheduler::Scheduler;
use crate::simulation::{Ending, Replay, Run};

pub struct Measure {
    /// It ends in a space if a subject follows.
    pub name: &'static str,
    pub take: fn(&Scope) -> String,
    /// Words a stated value as a clause.
    pub say: fn(&Goal) -> String,
    /// An expectation may quote a part of it.
    pub is_message: bool,
}

const fn value(
    name: &'static str,
    take: fn(&Scope) -> String,
    say: fn(&Goal) -> String,
) -> Measure {
    Measure { name, take, say, is_message: false }
}

const fn message(
    name: &'static str,
    take: fn(&Scope) -> String,
    say: fn(&Goal) -> String,
) -> Measure {
    Measure { name, take, say, is_message: true }
}

pub static MEASURES: [Measure; 15] = [
    value("pods per ", |scope| joined(&scope.fullest_first()), |goal| goal.spread("fullest first")),
    value("pods across ", |scope| joined(&scope.per_domain()), |goal| goal.spread("in that order")),
    value(
        "most per ",
        |scope| or_none(scope.per_domain().iter().max().map(u32::to_string)),
        |goal| goal.fullest(),
    ),
    value(
        "pods in ",
        |scope| or_none(scope.in_place().map(|count| count.to_string())),
        |goal| goal.pods_are(&format!("in {}", goal.subject)),
    ),
    value(
        "nodes used",
        |scope| {
            scope
                .cluster
                .live_nodes()
                .filter(|(_, node)| scope.on_node(node) > 0)
                .count()
                .to_string()
        },
        |goal| goal.nodes_used(),
    ),
    value(
        "running",
        |scope| scope.pods.running(scope.cluster).to_string(),
        |goal| goal.pods_are("running"),
    ),
    value("groups running", |scope| scope.ready_groups().to_string(), |goal| goal.groups_running()),
    value(
        "pending",
        |scope| scope.sum(|counts| counts.unplaced).to_string(),
        |goal| goal.pods_are("Pending"),
    ),
    value(
        "terminating",
        |scope| scope.sum(|counts| counts.terminating).to_string(),
        |goal| goal.pods_are("Terminating"),
    ),
    value(
        "fewest running",
        |scope| scope.fewest_running().to_string(),
        |goal| goal.pods_are("running at the worst moment"),
    ),
    value(
        "stuck commands",
        |scope| scope.stuck_commands().to_string(),
        |goal| goal.stuck_commands(),
    ),
    value(
        "hard maxSkew per ",
        |scope| or_none(scope.hard_max_skew().map(|it| it.to_string())),
        |goal| goal.hard_max_skew(),
    ),
    value(
        "anti-affinity per ",
        |scope| or_none(scope.keeps_apart().then(|| "required".into())),
        |goal| goal.anti_affinity(),
    ),
    message("event", |scope| or_none(scope.event()), |goal| goal.message("FailedScheduling event")),
    message("error", |scope| or_none(first_error(scope.run)), |goal| goal.message("error")),
];

fn joined(counts: &[u32]) -> String {
    let counts: Vec<_> = counts.iter().map(u32::to_string).collect();
    or_none(Some(counts.join("-")))
}

fn or_none(found: Option<String>) -> String {
    found.filter(|found| !found.is_empty()).unwrap_or_else(|| "none".into())
}

pub fn first_error(run: &Run) -> Option<String> {
    let error = run.diagnostics().into_iter().find(|found| found.severity == Severity::Error)?;
    Some(error.message)
}

/// The label key that a short name such as `zone` stands for.
pub fn label_key(level: &str) -> &str {
    match level {
        "host" | "node" => keys::HOSTNAME,
        "rack" => keys::RACK,
        "zone" => keys::ZONE,
        "region" => keys::REGION,
        key => key,
    }
}

/// The pods that are measured. By default it is all of them.
#[derive(Clone, Default)]
pub struct PodChoice {
    pub selector: Selector,
    pub workload: Option<WorkloadId>,
}

impl PodChoice {
    pub fn includes(&self, class: &PodClass) -> bool {
        self.workload.is_none_or(|own| own == class.workload)
            && self.selector.matches(&class.labels)
    }

    /// Those that are Ready, without those whose group is not.
    fn running(&self, cluster: &Cluster) -> u32 {
        let chosen = cluster.classes.iter().filter(|(_, live)| self.includes(&live.class));
        let ready: u32 = chosen.map(|(_, live)| live.counts.ready).sum();
        ready - self.idle(cluster, cluster.workloads.iter().map(|(id, _)| id))
    }

    /// Those of these workloads that are Ready in a group that is not.
    pub fn idle(&self, cluster: &Cluster, workloads: impl Iterator<Item = WorkloadId>) -> u32 {
        let idle = workloads.filter_map(|id| cluster.group_readiness(id)).flat_map(|own| own.idle);
        idle.filter(|pod| self.includes(cluster.class_of(*pod))).count() as u32
    }

    /// The first workload that has, had or would make a pod that the selector asks for.
    pub fn first_workload(&self, cluster: &Cluster) -> Option<WorkloadId> {
        if self.selector.is_empty() {
            return self.workload;
        }
        let mut classes = cluster.classes.iter().map(|(_, live)| &live.class);
        classes.find(|class| self.includes(class)).map(|class| class.workload).or_else(|| {
            let mut workloads = cluster.workloads.iter();
            Some(workloads.find(|(_, live)| self.selector.matches(&live.spec.template.labels))?.0)
        })
    }
}

#[derive(Clone, Copy)]
pub enum Moment {
    Step(u32),
    /// A loss or a drain was played from the end of the run, and the cluster is quiet again.
    AfterOutage {
        fewest_running: u32,
        is_stuck: bool,
    },
}

/// Some of the pods of a run, at one moment.
pub struct Scope<'a> {
    pub run: &'a Run,
    pub moment: Moment,
    /// At that moment.
    pub cluster: &'a Cluster,
    pub pods: &'a PodChoice,
    pub subject: &'a str,
}

impl Scope<'_> {
    fn key(&self) -> &str {
        label_key(self.subject)
    }

    fn classes(&self) -> impl Iterator<Item = &LivePodClass> {
        let classes = self.cluster.classes.iter().map(|(_, live)| live);
        classes.filter(|live| self.pods.includes(&live.class))
    }

    fn sum(&self, count: fn(Counts) -> u32) -> u32 {
        self.classes().map(|live| count(live.counts)).sum()
    }

    /// Those that have one of the pods.
    fn ready_groups(&self) -> usize {
        let (cluster, workloads) = (self.cluster, self.cluster.workloads.iter());
        let ready =
            workloads.filter_map(|(id, _)| cluster.group_readiness(id)).flat_map(|own| own.ready);
        ready
            .filter(|own| own.pods.iter().any(|pod| self.pods.includes(cluster.class_of(*pod))))
            .count()
    }

    fn stuck_commands(&self) -> usize {
        match self.moment {
            Moment::AfterOutage { is_stuck, .. } => is_stuck.into(),
            Moment::Step(step) => {
                let ended = self.run.commands.iter().filter(|command| command.last_step <= step);
                ended.filter(|command| matches!(command.ending, Ending::Stuck(_))).count()
            }
        }
    }

    fn on_node(&self, node: &LiveNode) -> u32 {
        let active = self.cluster.active(&node.pods);
        active.filter(|pod| self.pods.includes(self.cluster.class_of(*pod))).count() as u32
    }

    /// In the order of the domains' names, as the picture has its groups.
    fn per_domain(&self) -> Vec<u32> {
        let mut domains = BTreeMap::<&str, u32>::default();
        for (_, live) in self.cluster.live_nodes() {
            if let Some(value) = live.node.labels.get(self.key()) {
                *domains.entry(value).or_default() += self.on_node(live);
            }
        }
        domains.into_values().collect()
    }

    /// So that an expectation does not depend on which domain won a tie.
    fn fullest_first(&self) -> Vec<u32> {
        let mut counts = Vec::new();
        for count in self.per_domain() {
            counts.insert(counts.partition_point(|held| *held > count), count);
        }
        counts
    }

    /// `None` if no node has that name, or a label of that value.
    fn in_place(&self) -> Option<u32> {
        let is_there = |live: &&LiveNode| {
            live.node.name == self.subject
                || live.node.labels.iter().any(|(_, value)| value == self.subject)
        };
        let nodes = self.cluster.live_nodes().map(|(_, live)| live);
        nodes.filter(is_there).map(|live| self.on_node(live)).reduce(|sum, count| sum + count)
    }

    /// From the first command on.
    fn fewest_running(&self) -> u32 {
        let last = match self.moment {
            Moment::AfterOutage { fewest_running, .. } => return fewest_running,
            Moment::Step(step) => self.run.events_through(step),
        };
        let mut replay = Replay::default();
        let running_after = |events| {
            replay.seek(self.run, events);
            self.pods.running(&replay.cluster)
        };
        let first = self.run.events_through(self.run.placement_steps).min(last);
        (first..=last).map(running_after).min().unwrap_or(0)
    }

    /// The largest of `limit` over the pods, or `None` if any has none.
    fn loosest(&self, limit: &dyn Fn(&PodClass) -> Option<i32>) -> Option<i32> {
        let mut loosest = None;
        for live in self.classes().filter(|live| live.counts.active > 0) {
            loosest = loosest.max(Some(limit(&live.class)?));
        }
        loosest
    }

    /// A constraint that does not count its own pods limits nothing.
    fn hard_max_skew(&self) -> Option<i32> {
        self.loosest(&|class| {
            let counts_itself = |own: &Selector| !own.is_empty() && own.matches(&class.labels);
            let constraints = class
                .spec
                .spread
                .iter()
                .filter(|constraint| constraint.hard && constraint.key == self.key());
            let working = constraints
                .filter(|constraint| constraint.selector.as_ref().is_some_and(counts_itself));
            working.map(|constraint| constraint.max_skew).min()
        })
    }

    /// Whether no pod may share a domain with any other, of whatever revision.
    fn keeps_apart(&self) -> bool {
        let repels = |class: &PodClass, other: &PodClass| {
            class.spec.pod_terms.iter().any(|term| {
                term.role == TermRole::RequiredAntiAffinity
                    && term.key == self.key()
                    && term.namespaces.contains(&other.namespace)
                    && term.selector.as_ref().is_some_and(|own| own.matches(&other.labels))
            })
        };
        let repels_all =
            |class: &PodClass| self.classes().all(|other| repels(class, &other.class)).then_some(1);
        self.loosest(&repels_all).is_some()
    }

    /// Why the first Pending pod fits nowhere.
    fn event(&self) -> Option<String> {
        let (class, _) = self
            .cluster
            .classes
            .iter()
            .find(|(_, live)| live.counts.unplaced > 0 && self.pods.includes(&live.class))?;
        Some(Scheduler::explain_once(self.cluster, class).1.failure?.message)
    }
}
