//! Finds the problems that come from a preset cluster, which only stands in for the user's own.

use super::problem::Problem;
use super::report::CheckReport;
use crate::cli::scenario::run_fitted;
use crate::model::{Code, Severity};
use crate::simulation::{ClusterSource, Recipe, Run, Scenario};

pub const REMARK: &str = "This rests on the stand-in cluster: a larger one, with all that the pods \
    ask for, does not show it. Add your own Nodes to be sure.";

const ZONES: u32 = 3;
const RACKS_PER_ZONE: u32 = 2;
const NODES_PER_RACK: std::ops::RangeInclusive<u32> = 4..=40;

/// Checks the scenario again on another cluster, and marks the errors and warnings that go away.
pub fn mark(run: &Run, problems: &mut [Problem]) {
    let is_stand_in = match run.scenario.cluster {
        ClusterSource::Unchosen => {
            !run.input.has_pasted_nodes && run.cluster().fleet.zones.is_empty()
        }
        ClusterSource::Preset(_) => true,
        ClusterSource::Generated(_) | ClusterSource::Nodes(_) => false,
    };
    let mut open: Vec<_> =
        problems.iter_mut().filter(|it| it.severity() != Severity::Note).collect();
    open.retain(|problem| problem.diagnostic.code != Code::IncompleteCheck);
    if !is_stand_in || open.is_empty() {
        return;
    }
    let larger = run_fitted(on_larger_cluster(run));
    // A command that names one of the stand-in's nodes leaves nothing to compare.
    if !larger.is_whole() {
        return;
    }
    let others = CheckReport::of_problems(&larger).problems;
    for problem in &mut open {
        let mut graver = others.iter().filter(|other| other.severity() <= problem.severity());
        problem.rests_on_stand_in = !graver.any(|other| problem.is_like(other));
    }
}

/// With a node for each pod and some to spare, up to a limit.
fn on_larger_cluster(run: &Run) -> Scenario {
    let workloads = run.cluster().workloads.iter().map(|(_, live)| &live.spec);
    let pods: u32 = workloads.map(|spec| spec.total_replicas()).sum();
    let nodes =
        (pods / (ZONES * RACKS_PER_ZONE) + 2).clamp(*NODES_PER_RACK.start(), *NODES_PER_RACK.end());
    let recipe =
        Recipe { zones: ZONES, racks_per_zone: Some(RACKS_PER_ZONE), nodes, has_gpus: true };
    Scenario {
        cluster: ClusterSource::Generated(recipe),
        vacant: Vec::new(),
        ..run.whole_scenario()
    }
}
