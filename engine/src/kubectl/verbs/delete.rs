//! `delete`.

use super::{Checked, description, update};
use crate::cluster::{Cluster, Event, NodeId, PodId, WorkloadId};
use crate::controllers::{ControlPlane, Karpenter, StepDescription};
use crate::kubectl::targets::{ResourceType, Targets};
use crate::kubectl::{CommandError, CommandLine};
use crate::model::Kind;
use crate::simulation::Update;

pub fn delete(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let targets = Targets::parse(words, line)?;
    let grace = grace_seconds(line)?;
    match targets.resource {
        ResourceType::Pods => {
            let pods = targets.pods(cluster)?;
            update(move |plane| delete_pods(plane, pods, grace))
        }
        ResourceType::Nodes => {
            let nodes = targets.nodes(cluster)?;
            update(move |plane| delete_nodes(plane, &nodes))
        }
        ResourceType::Workloads(kind) if kind == Kind::Job || kind.has_groups() => {
            let workloads = targets.workloads(cluster)?;
            update(move |plane| delete_workloads(plane, workloads))
        }
        _ => Err(CommandError::new(
            "Only pods, nodes, jobs and the workloads of groups can be deleted here. To take another workload's pods away, scale it to 0.",
        )),
    }
}

/// Only `--force` gives 0.
fn grace_seconds(line: &CommandLine) -> Checked<Option<i64>> {
    let refuse = |both| Err(CommandError::new(format!("{both} cannot be specified together")));
    let asked = match (line.grace_seconds()?, line.has("now")) {
        (Some(_), true) => return refuse("--now and --grace-period"),
        (asked, now) => asked.or(now.then_some(1)),
    };
    match (asked, line.has("force")) {
        (Some(1..), true) => refuse("--force and --grace-period greater than 0"),
        (_, true) => Ok(Some(0)),
        (asked, false) => Ok(asked.map(|seconds| seconds.max(1))),
    }
}

fn delete_pods(plane: &mut ControlPlane, pods: Vec<PodId>, grace: Option<i64>) -> StepDescription {
    for &pod in &pods {
        plane.change(|context| match grace {
            Some(0) => context.remove_pod(pod),
            Some(seconds) => {
                context.set_grace_period(pod, seconds);
                context.delete_pod(pod);
            }
            None => context.delete_pod(pod),
        });
    }
    let done = if grace == Some(0) { "force deleted" } else { "deleted" };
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
    let cluster = plane.cluster();
    let output =
        nodes.iter().map(|id| format!("node {:?} deleted", cluster.node_name(*id))).collect();
    let is_pooled = |id: &&NodeId| {
        cluster.referenced.karpenter.pool_of(&cluster.nodes[**id].node.labels).is_some()
    };
    let (pooled, others): (Vec<NodeId>, Vec<NodeId>) = nodes.iter().partition(is_pooled);
    others.iter().for_each(|id| plane.change(|context| context.delete_node(*id)));
    for &id in &pooled {
        plane.call(|karpenter: &mut Karpenter, context| karpenter.finalize(context, id));
    }
    let summary = match pooled.is_empty() {
        true => {
            "A domain with no Node object no longer exists. Pods left on a deleted node count for nothing, and are collected in a minute."
        }
        false => "Karpenter's finalizer keeps a node of a NodePool until it is drained.",
    };
    description(summary, output)
}

fn delete_workloads(plane: &mut ControlPlane, workloads: Vec<WorkloadId>) -> StepDescription {
    let mut step = description("The pods of a deleted workload are deleted with it.", Vec::new());
    for id in workloads {
        let live = &plane.cluster().workloads[id];
        let (mut workload, mut pods) = ((*live.spec).clone(), live.pods.clone());
        pods.retain(|pod| !plane.cluster().pods[*pod].status.gone);
        let resource = workload.resource_name();
        let (kind, name) = resource.split_once('/').unwrap_or_default();
        step.output.push(format!("{kind} {name:?} deleted from {} namespace", workload.namespace));
        (workload.is_deleted, workload.replicas) = (true, 0);
        workload.other_templates.iter_mut().for_each(|set| set.count = 0);
        plane.change(|context| {
            context.set_workload(id, workload);
            context.emit(Event::WorkloadFailed(id, None));
            pods.iter().for_each(|pod| context.delete_pod(*pod));
        });
        step.pods.extend(pods);
    }
    step
}
