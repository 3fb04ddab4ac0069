//! The working of a decision: its filters, its scores and its tie.

use std::cmp::Reverse;

use super::constraints::constraint_tables;
use super::decision::Decision;
use crate::cluster::NodeId;
use crate::model::Plugin;
use crate::scheduler::tie_hash;
use crate::simulation::Run;
use crate::view::{FilterTable, Rejected, ScorePlugin, ScoreRow, Scores, Tie};

const MOST_ROWS: usize = 12;

/// A column head, and what a high score stands for.
pub fn plugin_words(plugin: Plugin) -> (&'static str, &'static str) {
    plugin.score_words()
}

pub fn filter(run: &Run, decision: &Decision, all_rows: bool) -> FilterTable {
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
    FilterTable {
        passed: explanation.feasible().count() as u32,
        total: explanation.verdicts.len() as u32,
        constraints: constraint_tables(decision)
            .iter()
            .filter(|table| table.constraint.spec.hard)
            .map(|table| table.constraint(run, all_rows))
            .collect(),
        rejected,
    }
}

pub fn scores(
    Decision { cluster, explanation, chosen, .. }: &Decision,
    all_rows: bool,
) -> Option<Scores> {
    let listed = if all_rows { usize::MAX } else { MOST_ROWS };
    let mut rows: Vec<_> =
        explanation.feasible().filter(|(_, scores)| !scores.is_empty()).collect();
    let first = rows.first()?.1;
    let mut columns: Vec<_> = (0..first.len()).collect();
    columns.sort_by_key(|column| explanation.scorers[*column].0 != Plugin::PodTopologySpread);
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
    let plugins: Vec<_> = columns.iter().map(plugin).collect();
    rows.sort_by_key(|(node, scores)| {
        (Reverse(scores.iter().sum::<i64>()), Some(*node) != *chosen)
    });
    let row = |(node, scores): &(NodeId, &[i64])| ScoreRow {
        node: cluster.node_name(*node).to_string(),
        scores: columns.iter().map(|column| scores[*column]).collect(),
        total: scores.iter().sum(),
        chosen: Some(*node) == *chosen,
    };
    Some(Scores {
        plugins,
        more_rows: rows.len().saturating_sub(listed) as u32,
        rows: rows.iter().take(listed).map(row).collect(),
    })
}

pub fn tie(
    run: &Run,
    Decision { cluster, explanation, sample, .. }: &Decision,
    chosen: NodeId,
) -> Tie {
    let (best, seed) = (&explanation.best, run.scenario.seed);
    let falls_elsewhere = |seed: &u64| {
        best[tie_hash(cluster, *sample, *seed).below(best.len() as u64) as usize] != chosen
    };
    Tie {
        nodes: best
            .iter()
            .take(MOST_ROWS)
            .map(|node| cluster.node_name(*node).to_string())
            .collect(),
        more_nodes: best.len().saturating_sub(MOST_ROWS) as u32,
        chosen: cluster.node_name(chosen).to_string(),
        seed,
        reroll_seed: (1..100)
            .map(|offset| seed.wrapping_add(offset))
            .find(falls_elsewhere)
            .unwrap_or(seed.wrapping_add(1)),
    }
}
