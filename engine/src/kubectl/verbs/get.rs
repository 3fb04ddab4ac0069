//! `get`, `events` and `describe`.

use super::{Checked, Printer, no_words};
use crate::cluster::Cluster;
use crate::kubectl::output::get::{Selection, print};
use crate::kubectl::output::{describe, describe_node};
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
        ResourceType::Workloads(kind) => Selection::Workloads(kind, targets.workloads(cluster)?),
        ResourceType::Budgets => Selection::Budgets(targets.budgets(cluster)?),
        ResourceType::ReplicaAutoscalers => {
            Selection::ReplicaAutoscalers(targets.replica_autoscalers(cluster)?)
        }
        ResourceType::NodePools => Selection::NodePools(targets.node_pools(cluster)?),
        ResourceType::Events
            if words.len() > 1 || words[0].contains('/') || line.has("selector") =>
        {
            return Err(CommandError::new(
                "Events have no names or labels here. Use --field-selector involvedObject.name=NAME.",
            ));
        }
        ResourceType::Events => Selection::Events,
    };
    Ok(Box::new(move |at, line| print(at, &selection, line)))
}

pub fn events(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Printer> {
    no_words(words)?;
    get(&["events"], line, cluster)
}

pub fn describe(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Printer> {
    let mut targets = Targets::parse(words, line)?;
    targets.defaults_to_all = true;
    if targets.resource == ResourceType::Nodes {
        let nodes = targets.nodes(cluster)?;
        return Ok(Box::new(move |at, _| {
            let shown = nodes.iter().take(describe::MOST_OBJECTS);
            Ok(shown.map(|id| describe_node::node(at, *id)).collect::<Vec<_>>().join("\n\n"))
        }));
    }
    if targets.resource != ResourceType::Pods {
        return Err(CommandError {
            message: "Only pods and nodes can be described here.".into(),
            suggestions: vec![line.replacing("describe", "get")],
        });
    }
    let pods = targets.pods(cluster)?;
    Ok(Box::new(move |at, _| {
        let shown = pods.iter().take(describe::MOST_OBJECTS);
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
        [] => fixed(&["pod", "node"]),
        ["node" | "nodes" | "no", ..] => suggest::node_names(cluster),
        ["pod" | "pods" | "po", ..] => suggest::pods(cluster),
        _ => Vec::new(),
    }
}
