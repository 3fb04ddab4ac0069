//! Plays one loss or drain, and watches how many pods stay Ready.

use std::collections::{BTreeMap, BTreeSet};

use super::outage::{FailureDomain, is_missed};
use super::survival::{GroupSurvival, SurvivalRow, SurvivalState, WorkloadSurvival};
use crate::cluster::{Cluster, Event, PodId, Table, WorkloadId};
use crate::model::{Budget, words};
use crate::simulation::{Fork, Run};

pub struct OutageSimulation {
    fork: Fork,
    domain: FailureDomain,
    is_drain: bool,
    command: String,
    only: Option<WorkloadId>,
    /// `None` for a workload that is not counted.
    watched: Table<WorkloadId, Option<Readiness>>,
    total: Readiness,
    /// The Ready groups of the counted workloads that have any.
    groups: BTreeMap<WorkloadId, Readiness>,
}

#[derive(Clone, Copy, Default)]
struct Readiness {
    before: u32,
    now: u32,
    fewest: u32,
}

impl Readiness {
    fn of(ready: u32) -> Self {
        Self { before: ready, now: ready, fewest: ready }
    }

    fn change_to(&mut self, now: u32) {
        (self.now, self.fewest) = (now, self.fewest.min(now));
    }
}

fn ready_groups(cluster: &Cluster, id: WorkloadId) -> Option<u32> {
    cluster.group_readiness(id).map(|groups| groups.ready.len() as u32)
}

impl OutageSimulation {
    /// Counts the pods of `only`, or else of every workload that is not tied to nodes.
    pub fn new(run: &Run, domain: FailureDomain, is_drain: bool, only: Option<WorkloadId>) -> Self {
        let (cluster, mut fork) = (run.cluster(), Fork::of(run));
        let command = if is_drain { domain.drain_command(cluster) } else { domain.loss_command() };
        let (mut watched, mut ready) = (Table::default(), 0);
        let mut groups = BTreeMap::new();
        for (id, live) in cluster.workloads.iter() {
            let counts = match only {
                Some(only) => id == only,
                None => is_missed(cluster, live),
            };
            let pods = counts.then(|| cluster.serving_pods(id));
            ready += pods.unwrap_or(0);
            watched.push(pods.map(Readiness::of));
            groups.extend(pods.and(ready_groups(cluster, id)).map(|own| (id, Readiness::of(own))));
        }
        fork.begin(&command);
        Self { fork, domain, is_drain, command, only, watched, groups, total: Readiness::of(ready) }
    }

    /// Returns false once the cluster is quiet.
    pub fn tick(&mut self) -> bool {
        let seen = self.fork.events().len();
        let is_busy = self.fork.tick();
        let (cluster, mut seen_workloads) = (self.fork.cluster(), BTreeSet::new());
        for event in &self.fork.events()[seen..] {
            let Event::PodChanged(pod, _) = event else { continue };
            let workload = cluster.pods[*pod].facts.workload;
            let groups = self.groups.get_mut(&workload);
            if groups.is_some() && !seen_workloads.insert(workload) {
                continue;
            }
            if let Some(readiness) = &mut self.watched[workload] {
                let now = cluster.serving_pods(workload);
                self.total.change_to(self.total.now + now - readiness.now);
                readiness.change_to(now);
            }
            if let Some(groups) = groups {
                groups.change_to(ready_groups(cluster, workload).unwrap_or(0));
            }
        }
        is_busy
    }

    /// `start` is the cluster that the simulation began from.
    pub fn into_row(self, start: &Cluster) -> SurvivalRow {
        let end = self.fork.cluster();
        let mut row = SurvivalRow {
            before: self.total.before,
            at_once: self.total.fewest,
            after: self.total.now,
            budget: self.budget(start),
            is_drain: self.is_drain,
            ..SurvivalRow::default()
        };
        let (mut down, mut minorities, mut unreplaced) = (Vec::new(), Vec::new(), Vec::new());
        for (id, readiness) in self.watched.iter() {
            let (Some(Readiness { before, now, fewest }), live) = (*readiness, &end.workloads[id])
            else {
                continue;
            };
            let name = live.spec.name.as_str();
            row.pending += live.counts.unplaced;
            if fewest < before {
                let (name, pending) = (name.into(), live.counts.unplaced);
                let groups = self.groups.get(&id).map(|own| GroupSurvival {
                    before: own.before,
                    at_once: own.fewest,
                    after: own.now,
                });
                let (id, at_once, after) = (id.0, fewest, now);
                row.workloads.push(WorkloadSurvival {
                    id,
                    name,
                    before,
                    at_once,
                    after,
                    pending,
                    groups,
                });
            }
            down.extend((fewest == 0 && before > 0).then_some(name));
            let is_stranded = live.spec.kind.is_bare()
                || (live.spec.kind.has_ordinals() || live.spec.kind.has_groups())
                    && live.counts.terminating > 0;
            unreplaced.extend((now < before && is_stranded).then_some(name));
            if 2 * before > live.spec.replicas && start.has_quorum(id) {
                let holds = 2 * fewest > live.spec.replicas;
                row.quorum = row.quorum.max(if holds {
                    SurvivalState::Holds
                } else {
                    SurvivalState::Broken
                });
                minorities.extend((!holds).then_some(name));
            }
        }
        row.workloads.sort_by_key(|own| std::cmp::Reverse(own.harm()));
        row.workloads_down = down.len() as u32;
        let facts = [
            ("No Ready pod is left of", down),
            ("The majority is lost in", minorities),
            ("Nothing replaces the lost pods of", unreplaced),
        ];
        let true_facts = facts.iter().filter(|(_, names)| !names.is_empty());
        let sentences = true_facts.map(|(fact, names)| format!("{fact} {}.", words::list(names)));
        row.remark = sentences.chain(self.fork.stuck.clone()).collect::<Vec<_>>().join(" ");
        SurvivalRow {
            level: self.domain.level,
            name: self.domain.name,
            command: self.command,
            ..row
        }
    }

    fn budget(&self, start: &Cluster) -> SurvivalState {
        // A drain is judged by the pods that stay, and a loss by the Ready pods that go.
        let cluster = if self.is_drain { self.fork.cluster() } else { start };
        let counts = |pod: &PodId| {
            let status = cluster.pods[*pod].status;
            status.is_active()
                && if self.is_drain { !cluster.is_tied_to_node(*pod) } else { status.is_ready() }
        };
        let pods: Vec<_> = self.domain.pods(cluster).filter(counts).collect();
        let covers = |cluster: &Cluster, budget: &Budget, pod: PodId| {
            cluster.budgets_of(pod).any(|own| own.has_name_of(budget))
        };
        let is_broken = |budget: &Budget| {
            let hit = pods.iter().filter(|pod| covers(cluster, budget, **pod)).count() as u32;
            hit > 0 && (self.is_drain || hit > start.budget_status(budget).allowed)
        };
        let is_relevant = |budget: &Budget| {
            let pods = self.only.map(|only| start.active(&start.workloads[only].pods));
            pods.is_none_or(|mut pods| pods.any(|pod| covers(start, budget, pod)))
        };
        let mut budgets = start.budgets.iter().filter(|budget| is_relevant(budget)).peekable();
        match () {
            _ if budgets.peek().is_none() => SurvivalState::Absent,
            _ if budgets.any(|budget| is_broken(budget)) => SurvivalState::Broken,
            _ => SurvivalState::Holds,
        }
    }
}
