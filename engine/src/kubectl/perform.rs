//! Makes a command's own change. What follows from it is the controllers' work.

use std::rc::Rc;

use super::{Action, CommandError};
use crate::cluster::{NodeId, PodId, WorkloadId};
use crate::controllers::{ActionKind, ControlPlane, StepDescription};
use crate::model::{Effect, Node, Template, Workload, words};

fn description(summary: impl Into<String>, output: Vec<String>) -> StepDescription {
    StepDescription { output, ..StepDescription::new(ActionKind::Command, "", summary) }
}

/// Changes each workload, and prints kubectl's line for it.
fn change_workloads<T>(
    plane: &mut ControlPlane,
    changes: impl IntoIterator<Item = (WorkloadId, T)>,
    (done, summary): (&str, &str),
    change: impl Fn(&mut Workload, T),
) -> StepDescription {
    let mut description = description(summary, Vec::new());
    for (id, argument) in changes {
        let mut workload = (*plane.cluster.workloads[id].spec).clone();
        change(&mut workload, argument);
        description.output.push(format!("{} {done}", workload.resource_name()));
        description.workload.get_or_insert(id);
        plane.set_workload(id, workload);
    }
    description
}

/// `change` returns the word that kubectl prints after the node's name.
fn change_nodes<T>(
    plane: &mut ControlPlane,
    changes: impl IntoIterator<Item = (NodeId, T)>,
    change: impl Fn(&mut Node, T) -> &'static str,
) -> Vec<String> {
    let line = |(id, argument)| {
        let mut done = "";
        plane.change_node(id, |node| done = change(node, argument));
        format!("node/{} {done}", plane.cluster.node_name(id))
    };
    changes.into_iter().map(line).collect()
}

fn with<Id, T: Copy>(ids: Vec<Id>, argument: T) -> impl Iterator<Item = (Id, T)> {
    ids.into_iter().map(move |id| (id, argument))
}

fn cordon(plane: &mut ControlPlane, nodes: Vec<NodeId>, cordoned: bool) -> Vec<String> {
    change_nodes(plane, with(nodes, cordoned), |node, cordoned| {
        let done = match (node.unschedulable, cordoned) {
            (true, true) => "already cordoned",
            (false, true) => "cordoned",
            (true, false) => "uncordoned",
            (false, false) => "already uncordoned",
        };
        node.set_cordon(cordoned);
        done
    })
}

fn each_node(
    plane: &mut ControlPlane,
    nodes: &[NodeId],
    act: fn(&mut ControlPlane, NodeId),
    line: fn(&str) -> String,
) -> Vec<String> {
    nodes.iter().for_each(|node| act(plane, *node));
    nodes.iter().map(|node| line(plane.cluster.node_name(*node))).collect()
}

pub fn perform(action: Action, plane: &mut ControlPlane) -> Result<StepDescription, CommandError> {
    const ROLLS: &str = "The pod template changes, so a new revision rolls out.";
    const STILL_COUNTS: &str =
        "By default a cordoned node still counts as part of its spread domains.";
    Ok(match action {
        Action::Scale(ids, replicas) => {
            let summary = format!("The workload now wants {}.", words::count(replicas, "pod"));
            change_workloads(
                plane,
                with(ids, replicas),
                ("scaled", &summary),
                |workload, replicas| workload.replicas = replicas,
            )
        }
        Action::Restart(ids) => {
            let stamp = plane.steps.len() as u32 + 1;
            change_workloads(plane, with(ids, stamp), ("restarted", ROLLS), |workload, restarts| {
                workload.template = Rc::new(Template { restarts, ..(*workload.template).clone() });
            })
        }
        Action::Undo(revisions) => {
            let templates: Vec<_> = revisions
                .iter()
                .map(|(id, old)| (*id, plane.cluster.revisions[*old].revision.template.clone()))
                .collect();
            let words =
                ("rolled back", "An earlier template returns, and rolls out like any other.");
            change_workloads(plane, templates, words, |workload, template| {
                workload.template = template
            })
        }
        Action::Pause(ids, paused) => {
            let words = if paused {
                ("paused", "Changes to the template now wait.")
            } else {
                ("resumed", "Changes to the template now roll out.")
            };
            change_workloads(plane, with(ids, paused), words, |workload, paused| {
                workload.update.paused = paused
            })
        }
        Action::SetImage(templates) => {
            let is_new = templates.iter().any(|(id, template)| {
                template.identity() != plane.cluster.workloads[*id].spec.template.identity()
            });
            let words = if is_new {
                ("image updated", ROLLS)
            } else {
                ("unchanged", "The image is the same, so nothing rolls out.")
            };
            change_workloads(plane, templates, words, |workload, template| {
                workload.template = Rc::new(template)
            })
        }
        Action::Cordon(nodes, true) => description(
            format!("No new pod goes there, and those that run there stay. {STILL_COUNTS}"),
            cordon(plane, nodes, true),
        ),
        Action::Cordon(nodes, false) => description(
            "Pending pods are tried again. Placed pods never move.",
            cordon(plane, nodes, false),
        ),
        Action::Drain(nodes, flags) => {
            plane.begin_drain(&nodes, flags);
            description(
                format!(
                    "kubectl cordons every node first, then empties them one by one. {STILL_COUNTS}"
                ),
                cordon(plane, nodes, true),
            )
        }
        Action::Taint(changes) => {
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
                output,
            )
        }
        Action::LabelNodes(changes) => {
            let output = change_nodes(plane, changes, |node, labels| {
                if std::mem::replace(&mut node.labels, labels) == node.labels {
                    "not labeled"
                } else {
                    "labeled"
                }
            });
            description("Domains follow the labels at once. Placed pods never move.", output)
        }
        Action::LabelPods(changes) => {
            if let Some((pod, _)) =
                changes.iter().find(|(pod, labels)| plane.would_disown(*pod, labels))
            {
                let name = plane.cluster.pod_name(*pod);
                return Err(CommandError::new(format!(
                    "That label change would release {name} from its controller, which is not simulated."
                )));
            }
            let pods: Vec<_> = changes.iter().map(|(pod, _)| *pod).collect();
            changes.into_iter().for_each(|(pod, labels)| plane.relabel_pod(pod, labels));
            let output: Vec<_> = pods
                .iter()
                .map(|pod| format!("pod/{} labeled", plane.cluster.pod_name(*pod)))
                .collect();
            description("Selectors count the pods by their new labels.", output).about(pods)
        }
        Action::DeletePods { pods, force } => delete_pods(plane, pods, force),
        Action::DeleteNodes(nodes) => {
            let output = each_node(plane, &nodes, ControlPlane::delete_node, |name| {
                format!("node {name:?} deleted")
            });
            description(
                "A domain with no Node object no longer exists. Pods left on a deleted node count for nothing, and are collected in a minute.",
                output,
            )
        }
        Action::Fail(nodes) => {
            let output = each_node(plane, &nodes, ControlPlane::fail_node, |name| {
                format!("node/{name} failed")
            });
            description(
                "The power is off, but Kubernetes knows nothing yet: it waits 50 s for a heartbeat.",
                output,
            )
        }
        Action::Recover(nodes) => {
            let output = each_node(plane, &nodes, ControlPlane::recover_node, |name| {
                format!("node/{name} recovered")
            });
            description(
                "The kubelet reports again and the outage's taints are lifted. Pending pods are tried again, but no placed pod moves back.",
                output,
            )
        }
        Action::Deschedule => plane.deschedule(),
        Action::Apply(_) | Action::Query(_) => {
            description("This only reads the cluster.", Vec::new())
        }
    })
}

fn delete_pods(plane: &mut ControlPlane, pods: Vec<PodId>, force: bool) -> StepDescription {
    let (act, done): (fn(&mut ControlPlane, PodId), _) = if force {
        (ControlPlane::remove_pod, "force deleted")
    } else {
        (ControlPlane::delete_pod, "deleted")
    };
    pods.iter().for_each(|pod| act(plane, *pod));
    let line = |pod: &PodId| {
        format!(
            "pod {:?} {done} from {} namespace",
            plane.cluster.pod_name(*pod),
            plane.cluster.class_of(*pod).namespace
        )
    };
    description("A plain delete asks no budget. A pod stops counting for spread as soon as it begins to terminate.", pods.iter().map(line).collect()).about(pods)
}
