//! `delete`.

use super::nodes::each_node;
use super::{Checked, description, update};
use crate::cluster::{Cluster, NodeId, PodId};
use crate::controllers::{Context, ControlPlane, StepDescription};
use crate::kubectl::targets::{ResourceType, Targets};
use crate::kubectl::{CommandError, CommandLine};
use crate::simulation::Update;

pub fn delete(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let targets = Targets::parse(words, line)?;
    match targets.resource {
        ResourceType::Pods => {
            let (pods, force) = (targets.pods(cluster)?, line.has("force"));
            update(move |plane| delete_pods(plane, pods, force))
        }
        ResourceType::Nodes => {
            let nodes = targets.nodes(cluster)?;
            update(move |plane| delete_nodes(plane, &nodes))
        }
        _ => Err(CommandError::new(
            "Only pods and nodes can be deleted here. To take a workload's pods away, scale it to 0.",
        )),
    }
}

fn delete_pods(plane: &mut ControlPlane, pods: Vec<PodId>, force: bool) -> StepDescription {
    let (act, done): (fn(&mut Context, PodId), _) = if force {
        (Context::remove_pod, "force deleted")
    } else {
        (Context::delete_pod, "deleted")
    };
    pods.iter().for_each(|pod| plane.change(|context| act(context, *pod)));
    let line = |pod: &PodId| {
        format!(
            "pod {:?} {done} from {} namespace",
            plane.cluster().pod_name(*pod),
            plane.cluster().class_of(*pod).namespace
        )
    };
    description("A plain delete asks no budget. A pod stops counting for spread as soon as it begins to terminate.", pods.iter().map(line).collect()).about(pods)
}

fn delete_nodes(plane: &mut ControlPlane, nodes: &[NodeId]) -> StepDescription {
    let output =
        each_node(plane, nodes, Context::delete_node, |name| format!("node {name:?} deleted"));
    description(
        "A domain with no Node object no longer exists. Pods left on a deleted node count for nothing, and are collected in a minute.",
        output,
    )
}
