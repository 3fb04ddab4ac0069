//! `taint`.

use super::label::split_changes;
use super::nodes::change_nodes;
use super::{Checked, as_far_as_possible, description, update};
use crate::cluster::{Cluster, NodeId};
use crate::kubectl::suggest::{self, fixed};
use crate::kubectl::targets::Targets;
use crate::kubectl::{CommandError, CommandLine};
use crate::model::{Effect, Taint};
use crate::simulation::Update;

pub fn taint(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let (changes, names) = split_changes(words);
    if changes.is_empty() {
        return Err(CommandError::new(
            "at least one taint update is required, such as key=value:NoSchedule",
        ));
    }
    let changed = |id: NodeId| {
        let mut node = (*cluster.nodes[id].node).clone();
        let mut added = Vec::new();
        for change in &changes {
            if let Some(removed) = change.strip_suffix('-') {
                let (pair, effect) = removed
                    .split_once(':')
                    .map_or((removed, None), |(pair, effect)| (pair, Some(effect)));
                let key = pair.split('=').next().unwrap_or_default();
                let before = node.taints.len();
                node.taints.retain(|taint| {
                    taint.key != key
                        || effect.is_some_and(|effect| Effect::named(effect) != Some(taint.effect))
                });
                if node.taints.len() == before {
                    return Err(CommandError::new(format!("error: taint {removed:?} not found")));
                }
                continue;
            }
            let taint = Taint::parse(change).map_err(CommandError::new)?;
            if node.has_taint(&taint.key, taint.effect) && !line.has("overwrite") {
                let message = format!(
                    "error: node {} already has {} taint(s) with same effect(s) and --overwrite is false",
                    node.name, taint.key
                );
                return Err(CommandError {
                    message,
                    suggestions: vec![format!("{} --overwrite", line.text)],
                });
            }
            node.taints.retain(|held| !held.is(&taint.key, taint.effect));
            added.retain(|held: &Taint| !held.is(&taint.key, taint.effect));
            added.push(taint);
        }
        // The order shows, since the scheduler names only the first taint that is not tolerated.
        Ok((id, [added, node.taints].concat()))
    };
    let nodes = Targets::of_nodes(&names, line, cluster).nodes(cluster)?;
    let (changes, errors) = as_far_as_possible(nodes.into_iter().map(changed))?;
    update(|plane| {
        let evicts = changes
            .iter()
            .any(|(_, taints)| taints.iter().any(|taint| taint.effect == Effect::NoExecute));
        let output = change_nodes(plane, changes, |node, taints| {
            let old = std::mem::replace(&mut node.taints, taints);
            match node.taints.len().cmp(&old.len()) {
                std::cmp::Ordering::Less => "untainted",
                std::cmp::Ordering::Equal => "modified",
                std::cmp::Ordering::Greater => "tainted",
            }
        });
        let effect = if evicts {
            "A NoExecute taint also evicts pods that do not tolerate it."
        } else {
            "Running pods stay."
        };
        description(
            format!(
                "{effect} A tainted node still counts for spread, unless nodeTaintsPolicy is Honor."
            ),
            [output, errors].concat(),
        )
    })
}

pub fn complete(words: &[&str], cluster: &Cluster) -> Vec<String> {
    match words {
        [] => fixed(&["node"]),
        [_, _] => fixed(&["maintenance=true:NoSchedule", "maintenance=true:NoExecute"]),
        _ => suggest::nodes(words, cluster),
    }
}
