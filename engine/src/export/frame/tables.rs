//! The working of a decision: its filters, its scores and its tie.

use std::cmp::Reverse;

use super::Decision;
use super::rules::sheets;
use crate::cluster::NodeId;
use crate::export::view::{Filter, Rejected, ScorePlugin, ScoreRow, Scores, Tie};
use crate::model::{Gather, Order, Plugin};
use crate::scheduler::tie_lot;
use crate::simulation::Run;

const MOST_ROWS: usize = 12;

/// A column head, and what a high score stands for.
pub fn plugin_words(plugin: Plugin) -> (&'static str, &'static str) {
    match plugin {
        Plugin::PodTopologySpread => ("Spread", "having fewer of these pods nearby"),
        Plugin::NodeResourcesFit => ("Fit", "the score for how full a node is"),
        Plugin::NodeResourcesBalancedAllocation => ("Balance", "a more even use of CPU and memory"),
        Plugin::TaintToleration => ("Taints", "having fewer PreferNoSchedule taints"),
        Plugin::NodeAffinity => ("Node affinity", "the pod's preferred node affinity"),
        Plugin::InterPodAffinity => ("Pod affinity", "pod affinity and anti-affinity"),
        _ => ("Image", "already holding the image"),
    }
}

pub fn filter(run: &Run, decision: &Decision, all_rows: bool) -> Filter {
    let Decision { cluster, plan, explanation, .. } = decision;
    let mut rejected: Vec<Rejected> = Vec::new();
    for (node, why) in explanation.rejected() {
        let short = why.short(plan);
        let index = rejected.iter().position(|group| group.short == short).unwrap_or_else(|| {
            rejected.push(Rejected {
                plugin: why.plugin().name().into(),
                short,
                reason: why.reasons().join(", "),
                nodes: Vec::new(),
                more_nodes: 0,
            });
            rejected.len() - 1
        });
        match &mut rejected[index] {
            group if group.nodes.len() < MOST_ROWS => {
                group.nodes.push(cluster.node_name(node).to_string())
            }
            group => group.more_nodes += 1,
        }
    }
    Filter {
        passed: explanation.feasible().count() as u32,
        total: explanation.verdicts.len() as u32,
        rules: sheets(decision)
            .iter()
            .filter(|sheet| sheet.rule.constraint.hard)
            .map(|sheet| sheet.rule(run, all_rows))
            .gather(),
        rejected,
    }
}

pub fn scores(
    Decision { cluster, explanation, chosen, .. }: &Decision,
    all_rows: bool,
) -> Option<Scores> {
    let listed = if all_rows { usize::MAX } else { MOST_ROWS };
    let mut rows: Vec<_> = explanation.feasible().filter(|(_, scores)| !scores.is_empty()).gather();
    let first = rows.first()?.1;
    let mut columns: Vec<_> = (0..first.len()).gather();
    columns.order_by_key(|column| explanation.scorers[*column].0 != Plugin::PodTopologySpread);
    let plugin = |column: &usize| {
        let (plugin, weight) = explanation.scorers[*column];
        let differs = rows.iter().any(|(_, scores)| scores[*column] != first[*column]);
        ScorePlugin {
            name: plugin.name().into(),
            short: plugin_words(plugin).0.into(),
            weight,
            differs,
        }
    };
    let plugins = columns.iter().map(plugin).gather();
    rows.order_by_key(|(node, scores)| {
        (Reverse(scores.iter().sum::<i64>()), Some(*node) != *chosen)
    });
    let row = |(node, scores): &(NodeId, &[i64])| ScoreRow {
        node: cluster.node_name(*node).to_string(),
        scores: columns.iter().map(|column| scores[*column]).gather(),
        total: scores.iter().sum(),
        chosen: Some(*node) == *chosen,
    };
    Some(Scores {
        plugins,
        more_rows: rows.len().saturating_sub(listed) as u32,
        rows: rows.iter().take(listed).map(row).gather(),
    })
}

pub fn tie(
    run: &Run,
    Decision { cluster, explanation, sample, .. }: &Decision,
    chosen: NodeId,
) -> Tie {
    let (best, seed) = (&explanation.best, run.scenario.seed);
    let falls_elsewhere = |seed: &u64| {
        best[tie_lot(cluster, *sample, *seed).below(best.len() as u64) as usize] != chosen
    };
    Tie {
        nodes: best
            .iter()
            .take(MOST_ROWS)
            .map(|node| cluster.node_name(*node).to_string())
            .gather(),
        more_nodes: best.len().saturating_sub(MOST_ROWS) as u32,
        chosen: cluster.node_name(chosen).to_string(),
        seed,
        reroll_seed: (1..100)
            .map(|offset| seed.wrapping_add(offset))
            .find(falls_elsewhere)
            .unwrap_or(seed.wrapping_add(1)),
    }
}
