//! `get`, `events` and `describe`.

use super::{Checked, Printer};
use crate::cluster::Cluster;
use crate::kubectl::output::describe;
use crate::kubectl::output::get::{Selection, print};
use crate::kubectl::suggest::{self, fixed};
use crate::kubectl::targets::{ResourceType, Targets};
use crate::kubectl::{CommandError, CommandLine};
use crate::model::Kind;

pub fn get(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Printer> {
    let mut targets = Targets::parse(words, line)?;
    targets.defaults_to_all = true;
    let selection = match targets.resource {
        ResourceType::Pods => Selection::Pods(targets.pods(cluster)?),
        ResourceType::Nodes => Selection::Nodes(targets.nodes(cluster)?),
        ResourceType::Workloads(Kind::ReplicaSet) => {
            Selection::ReplicaSets(targets.replica_sets(cluster)?)
        }
        ResourceType::Workloads(_) => Selection::Workloads(targets.workloads(cluster)?),
        ResourceType::Budgets => Selection::Budgets(targets.budgets(cluster)?),
        ResourceType::Events => Selection::Events,
    };
    Ok(Box::new(move |at, line| print(at, &selection, line)))
}

pub fn events(_: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Printer> {
    get(&["events"], line, cluster)
}

pub fn describe(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Printer> {
    let mut targets = Targets::parse(words, line)?;
    targets.defaults_to_all = true;
    if targets.resource != ResourceType::Pods {
        return Err(CommandError {
            message: "Only pods can be described here.".into(),
            suggestions: vec![line.replacing("describe", "get")],
        });
    }
    let pods = targets.pods(cluster)?;
    Ok(Box::new(move |at, _| {
        let shown = pods.iter().take(describe::MOST_PODS);
        Ok(shown.map(|pod| describe::pod(at, *pod)).collect::<Vec<_>>().join("\n\n"))
    }))
}

pub fn complete_get(words: &[&str], _: &Cluster) -> Vec<String> {
    fixed(match words {
        [] => &["pods", "nodes", "pdb", "events", "deployments", "replicasets", "statefulsets"],
        ["nodes", ..] => &["-L", "--show-labels"],
        _ => &["-o", "-l", "-A", "--sort-by=.spec.nodeName", "--show-labels"],
    })
}

pub fn complete_describe(words: &[&str], cluster: &Cluster) -> Vec<String> {
    match words {
        [] => fixed(&["pod"]),
        ["pod" | "pods" | "po", ..] => suggest::pods(cluster),
        _ => Vec::new(),
    }
}
