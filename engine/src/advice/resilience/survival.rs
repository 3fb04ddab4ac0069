//! The survival table: what the loss, and the drain, of each node, rack, zone and region leaves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::outage::{self, FailureDomain};
use super::outage_simulation::{OutageEnding, OutageSimulation};
use super::survival_row::Outage;
use super::view::{Cell, ResilienceRow, ResilienceSection, ScenarioChange};
use crate::cluster::{Cluster, PodId, WorkloadId};
use crate::model::{keys, words};
use crate::simulation::{Fork, Run};

const MOST_DOMAINS_OF_A_LEVEL: usize = 50;
/// The estimated node visits that one level's rows may take.
const MOST_WORK_OF_A_LEVEL: usize = 150_000_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SurvivalTable {
    /// Worst first.
    pub rows: Vec<SurvivalRow>,
    /// Rows that are still to be simulated.
    pub rows_to_come: u32,
    /// A sentence for each level whose domains are not all in the table.
    pub left_out: Vec<String>,
    /// It counts several workloads, so each row is shown by the one that it hits hardest.
    pub is_of_several: bool,
}

/// The counts are of Ready pods, without those of DaemonSets or of groups that are not whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SurvivalRow {
    pub is_drain: bool,
    /// "node", "rack", "zone", "region", "spot".
    pub level: String,
    pub name: String,
    /// Added to the scenario's commands, it plays the row.
    pub command: String,
    pub before: u32,
    /// The fewest at any moment.
    pub at_once: u32,
    /// Once the cluster is quiet again, with the domain still gone.
    pub after: u32,
    pub pending: u32,
    /// Broken when a loss takes more than a budget allows, or a budget stops the drain.
    pub budget: SurvivalState,
    /// Broken when a workload with a quorum is left without a majority.
    pub quorum: SurvivalState,
    /// Workloads that for a time have no Ready pod.
    pub workloads_down: u32,
    /// What the figures do not tell, in sentences. May be empty.
    pub remark: String,
    /// Each workload that loses a Ready pod, the one that is hit hardest first.
    pub workloads: Vec<WorkloadSurvival>,
}

/// One workload's part of a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkloadSurvival {
    pub id: u32,
    pub name: String,
    pub before: u32,
    pub at_once: u32,
    pub after: u32,
    pub pending: u32,
    /// Present if its pods work in groups.
    pub groups: Option<GroupSurvival>,
}

/// Counts of Ready groups.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupSurvival {
    pub before: u32,
    pub at_once: u32,
    pub after: u32,
}

impl WorkloadSurvival {
    /// The share of its Ready pods that it loses, in millionths, and then their number.
    pub(super) fn harm(&self) -> [u32; 2] {
        let lost = self.before - self.at_once;
        [(1_000_000 * u64::from(lost) / u64::from(self.before.max(1))) as u32, lost]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SurvivalState {
    /// There is no budget, or no quorum to lose.
    #[default]
    Absent,
    Holds,
    Broken,
}

/// Makes the table from the state that a finished run ends in. Every call takes that same run.
pub struct Survival {
    /// The next is last.
    waiting: Vec<Outage>,
    playing: Option<OutageSimulation>,
    /// The endings that need not be played, by their commands.
    known: BTreeMap<String, OutageEnding>,
    only: Option<WorkloadId>,
    pub table: SurvivalTable,
}

impl Survival {
    /// Of one workload, or else of all together.
    pub fn new(run: &Run, only: Option<WorkloadId>) -> Self {
        let (cluster, mut table) = (run.cluster(), SurvivalTable::default());
        let mut waiting = Vec::new();
        for key in outage::levels(cluster) {
            let all = outage::domains(cluster, &key);
            if let ([only], keys::REGION) = (&all[..], key.as_str()) {
                table.left_out.push(format!("Left out: {}, which is the only region.", only.name));
                continue;
            }
            for domain in affordable(cluster, all, only, &mut table.left_out) {
                waiting.extend(
                    [false, true].map(|is_drain| Outage { domain: domain.clone(), is_drain }),
                );
            }
        }
        waiting
            .extend(outage::spot_nodes(cluster).map(|domain| Outage { domain, is_drain: false }));
        waiting.reverse();
        let counted = cluster.workloads.iter().filter(|(_, live)| outage::is_missed(cluster, live));
        table.is_of_several = only.is_none() && counted.count() > 1;
        table.rows_to_come = waiting.len() as u32;
        Self { waiting, playing: None, known: BTreeMap::new(), only, table }
    }

    /// Of all workloads, without playing again the losses and drains that the review has played.
    #[cfg(feature = "cli")]
    pub fn after(review: crate::advice::Review, run: &Run) -> Self {
        Self { known: review.into_endings(), ..Self::new(run, None) }
    }
}

impl Analysis for Survival {
    fn advance(&mut self, run: &Run, mut work: usize) -> bool {
        let cluster = run.cluster();
        while let Some(outage) = self.waiting.last().filter(|_| work > 0) {
            let ending = match &mut self.playing {
                Some(simulation) => {
                    work = work.saturating_sub(Fork::cost_of_tick(cluster));
                    let is_busy = simulation.tick();
                    self.playing.take_if(|_| !is_busy).map(OutageSimulation::end)
                }
                None => {
                    work = work.saturating_sub(Fork::cost_of_copy(cluster));
                    let command = outage.command(cluster);
                    self.known.remove(&command).or_else(|| {
                        self.playing = Some(OutageSimulation::new(run, &command, self.only));
                        None
                    })
                }
            };
            if let Some(ending) = ending {
                self.table.add(outage.row(cluster, &ending));
                self.waiting.pop();
            }
        }
        self.table.rows_to_come == 0
    }

    fn progress(&self) -> [u32; 2] {
        let done = self.table.rows.len() as u32;
        [done, done + self.table.rows_to_come]
    }

    fn sections(&self, run: &Run) -> Vec<ResilienceSection> {
        let SurvivalTable { rows, left_out, rows_to_come, is_of_several } = &self.table;
        let (headline, about) = match rows.first() {
            Some(row) => {
                let hardest = row.workloads.first().filter(|_| *is_of_several);
                let (left, before) =
                    hardest.map_or((row.at_once, row.before), |own| (own.at_once, own.before));
                let (left, before, unit) = match row.workloads.first().and_then(|own| own.groups) {
                    Some(groups) => (groups.at_once, groups.before, "Ready group"),
                    None => (left, before, "Ready pod"),
                };
                let (pods, verb) =
                    (words::count(before, unit), words::agree(left as usize, "is", "are"));
                let about = hardest.map(|own| WorkloadId(own.id)).or(self.only);
                (format!("At worst {left} of {pods} {verb} left"), about)
            }
            None if *rows_to_come > 0 => return Vec::new(),
            None => ("There is no loss to simulate".into(), self.only),
        };
        let explanation = "Each loss and each drain is played from the end of the run, and listed worst \
            first. At once is the fewest Ready pods at any moment. After is when the cluster is quiet again.";
        let mut head = vec!["Event", "At once", "After", "Pending", "Budget", "Quorum"];
        if *is_of_several {
            head.insert(1, "Hit hardest");
        }
        vec![ResilienceSection {
            rows: rows.iter().map(|row| row.shown(*is_of_several)).collect(),
            notes: left_out.clone(),
            ..ResilienceSection::new(headline, explanation)
                .about(run.cluster(), about)
                .with_head(&head)
        }]
    }
}

/// A level's fullest domain, and as many more as the limits allow, those with the most pods first.
fn affordable(
    cluster: &Cluster,
    mut all: Vec<FailureDomain>,
    only: Option<WorkloadId>,
    left_out: &mut Vec<String>,
) -> Vec<FailureDomain> {
    let Some(level) = all.first().map(|domain| domain.level.clone()) else { return all };
    let is_counted =
        |pod: &PodId| only.is_none_or(|only| cluster.pods[*pod].facts.workload == only);
    let mut loads: Vec<_> =
        all.iter().map(|domain| domain.pods(cluster).filter(is_counted).count()).collect();
    let (mut chosen, mut work) = (Vec::new(), 0usize);
    while let Some(fullest) = (0..all.len()).rev().max_by_key(|index| loads[*index]) {
        work = work.saturating_add(all[fullest].cost(cluster).saturating_mul(2));
        let is_too_much = work > MOST_WORK_OF_A_LEVEL && !chosen.is_empty();
        if chosen.len() == MOST_DOMAINS_OF_A_LEVEL || is_too_much {
            let rest = words::count(all.len(), &level);
            left_out.push(format!("Left out: {rest}, with no more pods than those shown."));
            break;
        }
        loads.remove(fullest);
        chosen.push(all.remove(fullest));
    }
    chosen
}

impl SurvivalTable {
    fn add(&mut self, row: SurvivalRow) {
        let place = self.rows.partition_point(|held| held.harm() >= row.harm());
        self.rows.insert(place, row);
        self.rows_to_come -= 1;
    }
}

impl SurvivalRow {
    /// At once, after and Pending. In a table of several workloads, the name of the one that is hit
    /// hardest comes first, and the counts are its own.
    pub fn counts(&self, is_of_several: bool) -> Vec<Cell> {
        let mut cells = self.pod_counts(is_of_several);
        if let Some(groups) = self.workloads.first().and_then(|own| own.groups) {
            let counts = cells.iter_mut().skip(is_of_several.into());
            for (cell, count) in counts.zip([groups.at_once, groups.after]) {
                cell.text += &format!(" ({})", words::count(count, "group"));
            }
        }
        cells
    }

    fn pod_counts(&self, is_of_several: bool) -> Vec<Cell> {
        match self.workloads.first() {
            _ if !is_of_several => vec![
                Cell::new(self.at_once, self.workloads_down > 0),
                Cell::new(self.after, self.after < self.before),
                Cell::new(self.pending, self.pending > 0),
            ],
            Some(own) => vec![
                Cell::new(&own.name, false),
                Cell::new(format!("{} of {}", own.at_once, own.before), own.at_once == 0),
                Cell::new(own.after, own.after < own.before),
                Cell::new(own.pending, own.pending > 0),
            ],
            None => ["none", "all", "all", "0"].map(|text| Cell::new(text, false)).into(),
        }
    }

    fn shown(&self, is_of_several: bool) -> ResilienceRow {
        let standing = |standing, broken| match standing {
            SurvivalState::Absent => Cell::new("–", false),
            SurvivalState::Holds => Cell::new("holds", false),
            SurvivalState::Broken => Cell::new(broken, true),
        };
        let verb = if self.is_drain { "Drain" } else { "Lose" };
        let level = if self.name.starts_with(&self.level) || self.level == outage::SPOT_LEVEL {
            String::new()
        } else {
            self.level.clone() + " "
        };
        let mut cells = self.counts(is_of_several);
        cells.push(standing(self.budget, if self.is_drain { "blocks" } else { "broken" }));
        cells.push(standing(self.quorum, "lost"));
        ResilienceRow {
            name: format!("{verb} {level}{}", self.name),
            remark: self.remark.clone(),
            share: None,
            cells,
            replay: Some(ScenarioChange::Command(self.command.clone())),
        }
    }

    /// Compared in order: the greater is the worse.
    fn harm(&self) -> [u32; 8] {
        let [share, lost] = self.workloads.first().map_or([0, 0], WorkloadSurvival::harm);
        [
            share,
            lost,
            self.workloads_down,
            (self.quorum == SurvivalState::Broken).into(),
            self.before.saturating_sub(self.at_once),
            self.before.saturating_sub(self.after),
            (self.budget == SurvivalState::Broken).into(),
            self.pending,
        ]
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::advice::Review;
    use crate::simulation::Scenario;

    #[test]
    fn the_endings_of_a_review_give_the_same_table_as_new_ones() {
        let workload = |(kind, name, replicas)| {
            format!(
                "---\n{{apiVersion: apps/v1, kind: {kind}, metadata: {{name: {name}}}, spec: {{\
                 replicas: {replicas}, template: {{metadata: {{labels: {{app: {name}}}}}, spec: {{\
                 topologySpreadConstraints: [{{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, \
                 topologyKey: topology.kubernetes.io/zone, \
                 labelSelector: {{matchLabels: {{app: {name}}}}}}}]}}}}}}}}\n"
            )
        };
        let manifests = [("Deployment", "web", 6), ("StatefulSet", "db", 3)].map(workload).concat();
        let run = crate::kubectl::run(Scenario::new(manifests));
        let mut review = Review::new(&run);
        while !review.advance(&run, usize::MAX) {}
        let (mut reusing, mut playing) = (Survival::after(review, &run), Survival::new(&run, None));
        let known = reusing.known.len();
        for survival in [&mut reusing, &mut playing] {
            while !survival.advance(&run, usize::MAX) {}
        }
        assert!(reusing.known.len() < known);
        assert_eq!(reusing.table, playing.table);
    }
}
