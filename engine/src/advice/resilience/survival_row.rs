//! Reads a row of the survival table from the ending of its loss or drain.

use super::outage::FailureDomain;
use super::outage_simulation::{OutageEnding, Readiness};
use super::survival::{GroupSurvival, SurvivalRow, SurvivalState, WorkloadSurvival};
use crate::cluster::{Cluster, PodId};
use crate::model::{Budget, words};

pub struct Outage {
    pub domain: FailureDomain,
    pub is_drain: bool,
}

impl Outage {
    pub fn command(&self, start: &Cluster) -> String {
        if self.is_drain { self.domain.drain_command(start) } else { self.domain.loss_command() }
    }

    /// `start` is the cluster that the simulation began from.
    pub fn row(&self, start: &Cluster, ending: &OutageEnding) -> SurvivalRow {
        let (end, watch) = (&ending.cluster, &ending.watch);
        let mut row = SurvivalRow {
            before: watch.total.before,
            at_once: watch.total.fewest,
            after: watch.total.now,
            budget: self.budget(start, ending),
            is_drain: self.is_drain,
            ..SurvivalRow::default()
        };
        let (mut down, mut minorities, mut unreplaced) = (Vec::new(), Vec::new(), Vec::new());
        for (id, readiness) in watch.watched.iter() {
            let (Some(Readiness { before, now, fewest }), live) = (*readiness, &end.workloads[id])
            else {
                continue;
            };
            let name = live.spec.name.as_str();
            row.pending += live.counts.unplaced;
            if fewest < before {
                let (name, pending) = (name.into(), live.counts.unplaced);
                let groups = watch.groups.get(&id).map(|own| GroupSurvival {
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
        row.remark = sentences.chain(ending.stuck.clone()).collect::<Vec<_>>().join(" ");
        SurvivalRow {
            level: self.domain.level.clone(),
            name: self.domain.name.clone(),
            command: self.command(start),
            ..row
        }
    }

    fn budget(&self, start: &Cluster, ending: &OutageEnding) -> SurvivalState {
        // A drain is judged by the pods that stay, and a loss by the Ready pods that go.
        let cluster = if self.is_drain { &ending.cluster } else { start };
        let counts = |pod: &PodId| {
            let status = cluster.pods[*pod].status;
            status.is_active()
                && if self.is_drain { !cluster.is_tied_to_node(*pod) } else { status.is_ready() }
        };
        let pods: Vec<_> = self.domain.pods(cluster).filter(counts).collect();
        let covers = |cluster: &Cluster, budget: &Budget, pod: PodId| {
            cluster.classes[cluster.pods[pod].status.class].is_under(budget)
        };
        let is_broken = |budget: &Budget| {
            let hit = pods.iter().filter(|pod| covers(cluster, budget, **pod)).count() as u32;
            hit > 0 && (self.is_drain || hit > start.budget_status(budget).allowed)
        };
        let is_relevant = |budget: &Budget| {
            let pods = ending.watch.only.map(|only| start.active(&start.workloads[only].pods));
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
