//! The survival table: what the loss, and the drain, of each node, rack, zone and region leaves.

use serde::{Deserialize, Serialize};

use super::outage::{self, Domain};
use super::rehearsal::Rehearsal;
use crate::cluster::Cluster;
use crate::model::{keys, words};
use crate::simulation::{Branch, Run};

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
}

/// The counts are of Ready pods, without those of DaemonSets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SurvivalRow {
    pub is_drain: bool,
    /// "node", "rack", "zone", "region".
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
    pub budget: Standing,
    /// Broken when a StatefulSet is left without a majority.
    pub quorum: Standing,
    /// Workloads that for a time have no Ready pod.
    pub workloads_down: u32,
    /// What the figures do not tell, in sentences. May be empty.
    pub remark: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Standing {
    /// There is no budget, or no StatefulSet with a majority to lose.
    #[default]
    Absent,
    Holds,
    Broken,
}

/// Makes the table from the state that a finished run ends in. Every call takes that same run.
pub struct Survival {
    /// Each with whether it is drained. The next is last.
    waiting: Vec<(Domain, bool)>,
    playing: Option<Rehearsal>,
    table: SurvivalTable,
}

impl Survival {
    pub fn new(run: &Run) -> Self {
        let (cluster, mut table) = (&run.plane.cluster, SurvivalTable::default());
        let mut waiting = Vec::new();
        for key in outage::levels(cluster) {
            let all = outage::domains(cluster, &key);
            if let ([only], keys::REGION) = (&all[..], key.as_str()) {
                table.left_out.push(format!("Left out: {}, which is the only region.", only.name));
                continue;
            }
            for domain in affordable(cluster, all, &mut table.left_out) {
                waiting.extend([(domain.clone(), false), (domain, true)]);
            }
        }
        waiting.reverse();
        table.rows_to_come = waiting.len() as u32;
        Self { waiting, playing: None, table }
    }

    /// Does about `work` node visits, within a row if need be. Returns true once the table is whole.
    pub fn advance(&mut self, run: &Run, mut work: usize) -> bool {
        let cluster = &run.plane.cluster;
        while work > 0 {
            let Some(rehearsal) = &mut self.playing else {
                let Some((domain, is_drain)) = self.waiting.pop() else { break };
                self.playing = Some(Rehearsal::new(run, domain, is_drain));
                work = work.saturating_sub(Branch::cost_of_copy(cluster));
                continue;
            };
            work = work.saturating_sub(Branch::cost_of_tick(cluster));
            if !rehearsal.tick()
                && let Some(played) = self.playing.take()
            {
                self.table.add(played.into_row(cluster));
            }
        }
        self.table.rows_to_come == 0
    }

    /// The rows so far.
    pub fn table(&self) -> &SurvivalTable {
        &self.table
    }
}

/// As many of a level's domains as the limits allow, those with the most pods first.
fn affordable(cluster: &Cluster, mut all: Vec<Domain>, left_out: &mut Vec<String>) -> Vec<Domain> {
    let Some(level) = all.first().map(|domain| domain.level.clone()) else { return all };
    let mut loads: Vec<_> = all.iter().map(|domain| domain.pods(cluster).count()).collect();
    let (mut chosen, mut work) = (Vec::new(), 0usize);
    while let Some(fullest) = (0..all.len()).rev().max_by_key(|index| loads[*index]) {
        work = work.saturating_add(all[fullest].cost(cluster).saturating_mul(2));
        if chosen.len() == MOST_DOMAINS_OF_A_LEVEL || work > MOST_WORK_OF_A_LEVEL {
            let rest = words::count(all.len(), &level);
            left_out.push(match chosen.len() {
                0 => format!("Left out: {rest}, too large to simulate here."),
                _ => format!("Left out: {rest}, with no more pods than those shown."),
            });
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
    /// Compared in order: the greater is the worse.
    fn harm(&self) -> [u32; 6] {
        [
            self.workloads_down,
            (self.quorum == Standing::Broken).into(),
            self.before.saturating_sub(self.at_once),
            self.before.saturating_sub(self.after),
            (self.budget == Standing::Broken).into(),
            self.pending,
        ]
    }
}
