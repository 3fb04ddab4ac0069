//! `patch`, and what the verbs that change any field share.

use std::rc::Rc;

use serde_json::Value;

use super::apply::{check_limits, check_patched_fields, check_update};
use super::workloads::ROLLS_OUT;
use super::{Checked, description, update};
use crate::cluster::{Cluster, Event, WorkloadId};
use crate::kubectl::live::{self, Changed};
use crate::kubectl::suggest::{self, fixed};
use crate::kubectl::targets::{ResourceType, Targets};
use crate::kubectl::{CommandError, CommandLine, merge};
use crate::manifest::syntax;
use crate::model::Kind;
use crate::simulation::Update;

type Merge = fn(&mut Value, &Value) -> Result<(), String>;

pub fn patch(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let (merge, patch) = read_patch(line)?;
    let patched = |before: &Value| {
        let mut after = before.clone();
        merge(&mut after, &patch).map_err(CommandError::new)?;
        let done = if after == *before { "patched (no change)" } else { "patched" };
        Ok((after, done))
    };
    let (targets, mut output) = (Targets::parse(words, line)?, Vec::new());
    match targets.resource {
        ResourceType::Workloads(_) => {
            let workloads = targets.workloads(cluster)?;
            change_manifests(&workloads, "patched", cluster, |object, _| merge(object, &patch))
        }
        ResourceType::Nodes => {
            let mut nodes = Vec::new();
            for id in targets.nodes(cluster)? {
                let old = &cluster.nodes[id].node;
                let (after, done) = patched(&live::node(old))?;
                if after.get("status").is_some() {
                    return Err(CommandError::new("A patch cannot change a node's status."));
                }
                nodes.push((id, live::changed_node(old, &after, cluster)?.object));
                output.push(format!("node/{} {done}", old.name));
            }
            update(|plane| {
                for (id, node) in nodes {
                    plane.change(|context| context.set_node(id, node));
                }
                description("Labels, taints and cordons hold at once.", output)
            })
        }
        ResourceType::Budgets => {
            let mut budgets = Vec::new();
            for old in targets.budgets(cluster)?.into_iter().map(|index| &cluster.budgets[index]) {
                let (after, done) = patched(&live::budget(old))?;
                budgets.push(Rc::new(live::changed_budget(old, &after, cluster)?.object));
                output.push(format!("poddisruptionbudget.policy/{} {done}", old.name));
            }
            update(|plane| {
                for budget in budgets {
                    plane.change(|context| context.emit(Event::BudgetSet(budget)));
                }
                description("The next eviction is judged by the changed budget.", output)
            })
        }
        ResourceType::NodePools => {
            let mut pools = Vec::new();
            for old in targets.node_pools(cluster)? {
                let (after, done) = patched(&live::node_pool(&old))?;
                let Changed { object, warnings } = live::changed_node_pool(&old, &after, cluster)?;
                pools.push((old.name.clone(), Rc::new(object)));
                output.extend(warnings);
                output.push(format!("nodepool.karpenter.sh/{} {done}", old.name));
            }
            update(|plane| {
                super::cloud::change_objects(plane, |objects| objects.pools.extend(pools));
                description(
                    "Nodes that no longer match their pool's template have drifted.",
                    output,
                )
            })
        }
        _ => Err(CommandError::new(
            "Only workloads, nodes, NodePools and PodDisruptionBudgets can be patched here.",
        )),
    }
}

pub fn parse_patch(text: &str) -> Option<Value> {
    serde_json::to_value(syntax::from_json(text).or_else(|| syntax::document(text).ok())?).ok()
}

fn read_patch(line: &CommandLine) -> Checked<(Merge, Value)> {
    let text = line.value("patch").ok_or_else(|| CommandError::new("must specify -p to patch"))?;
    let patch = parse_patch(text)
        .ok_or_else(|| CommandError::new("The patch is neither JSON nor YAML."))?;
    let merge: Merge = match line.value("type").unwrap_or("strategic") {
        "json" => merge::json_patch,
        "strategic" | "merge" if !patch.is_object() => {
            return Err(CommandError::new(
                "The patch must be an object. A list needs --type=json.",
            ));
        }
        "strategic" => merge::strategic_patch,
        "merge" => |object, patch| {
            merge::merge_patch(object, patch);
            Ok(())
        },
        other => {
            return Err(CommandError::new(format!(
                "--type must be one of [json merge strategic], not {other:?}"
            )));
        }
    };
    Ok((merge, patch))
}

/// Changes each workload's manifest, and reads it again. `done` is kubectl's word for that.
pub fn change_manifests(
    workloads: &[WorkloadId],
    done: &str,
    cluster: &Cluster,
    change: impl Fn(&mut Value, Kind) -> Result<(), String>,
) -> Checked<Update> {
    let mut step = description("The pod template is the same, so nothing rolls out.", Vec::new());
    let mut changes = Vec::new();
    for &id in workloads {
        let old = &cluster.workloads[id].spec;
        let before = live::workload(old);
        let mut after = before.clone();
        change(&mut after, old.kind).map_err(CommandError::new)?;
        if after == before {
            step.output.push(format!("{} {done} (no change)", old.resource_name()));
            continue;
        }
        let Changed { object: new, warnings } = live::changed_workload(id, old, &after, cluster)?;
        check_update(old, &new)?;
        check_patched_fields(old, &before, &after)?;
        if new.template.identity() != old.template.identity() {
            let waits = "The pod template changes, which reaches only new pods.";
            step.summary = if old.kind.replaces_pods() { ROLLS_OUT } else { waits }.into();
        }
        step.output.extend(warnings);
        step.output.push(format!("{} {done}", old.resource_name()));
        step.workload.get_or_insert(id);
        changes.push((id, new));
    }
    check_limits(changes.iter().map(|(_, new)| new), &[], cluster)?;
    update(|plane| {
        for (id, new) in changes {
            plane.change(|context| context.set_workload(id, new));
        }
        step
    })
}

pub fn complete(words: &[&str], cluster: &Cluster) -> Vec<String> {
    match words {
        [] => {
            [suggest::workloads(|kind| !kind.is_bare(), cluster), fixed(&["node", "pdb"])].concat()
        }
        ["node"] => suggest::node_names(cluster),
        _ => fixed(&["-p", "--type=merge", "--type=json"]),
    }
}
