//! `label`.

use super::nodes::change_nodes;
use super::workloads::change_workloads;
use super::{Checked, as_far_as_possible, description, update};
use crate::cluster::{Cluster, NodeId, PodId};
use crate::controllers::{ControlPlane, StepDescription};
use crate::kubectl::targets::{ResourceType, Targets};
use crate::kubectl::{CommandError, CommandLine};
use crate::model::{Kind, Labels, names};
use crate::simulation::Update;

pub fn label(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let (changes, names) = split_changes(words);
    if changes.is_empty() {
        return Err(CommandError::new(
            "at least one label update is required, such as key=value or key-",
        ));
    }
    let targets = Targets::parse(&names, line)?;
    let changed = |labels: &Labels| {
        changes.iter().try_fold(labels.clone(), |labels, change| relabel(labels, change, line))
    };
    let only_removes = changes.iter().all(|change| !change.contains('='));
    let done = if only_removes { "unlabeled" } else { "labeled" };
    match targets.resource {
        ResourceType::Nodes => {
            let each = targets
                .nodes(cluster)?
                .into_iter()
                .map(|id| Ok((id, changed(&cluster.nodes[id].node.labels)?)));
            let (changes, errors) = as_far_as_possible(each)?;
            update(move |plane| followed_by(label_nodes(plane, changes, done), errors))
        }
        ResourceType::Pods => {
            let each = targets
                .pods(cluster)?
                .into_iter()
                .map(|id| Ok((id, changed(&cluster.class_of(id).labels)?)));
            let (changes, errors) = as_far_as_possible(each)?;
            Ok(Box::new(move |context| {
                Ok(followed_by(label_pods(context.plane, changes, done)?, errors))
            }))
        }
        ResourceType::Workloads(kind) if kind != Kind::ReplicaSet => {
            let each = targets
                .workloads(cluster)?
                .into_iter()
                .map(|id| Ok((id, changed(&cluster.workloads[id].spec.labels)?)));
            let (changes, errors) = as_far_as_possible(each)?;
            let wording = (done, "A workload's own labels do not reach its pods.");
            update(move |plane| {
                let step = change_workloads(plane, changes, wording, |own, new| own.labels = new);
                followed_by(step, errors)
            })
        }
        _ => Err(CommandError::new(
            "Only nodes, pods and workloads other than ReplicaSets can be labelled here.",
        )),
    }
}

fn followed_by(mut step: StepDescription, errors: Vec<String>) -> StepDescription {
    step.output.extend(errors);
    step
}

/// Separates `key=value`, `key:Effect` and `key-` from the names before them.
pub fn split_changes<'a>(words: &[&'a str]) -> (Vec<&'a str>, Vec<&'a str>) {
    words.iter().partition(|word| word.contains(['=', ':']) || word.ends_with('-'))
}

fn relabel(mut labels: Labels, change: &str, line: &CommandLine) -> Checked<Labels> {
    let Some((key, value)) = change.split_once('=') else {
        labels.remove(
            change
                .strip_suffix('-')
                .ok_or_else(|| CommandError::new(format!("unknown label spec: {change}")))?,
        );
        return Ok(labels);
    };
    names::label_key(key)
        .and_then(|()| names::label_value(value))
        .map_err(|why| CommandError::new(format!("invalid label {change:?}: {why}")))?;
    match labels.get(key).filter(|old| *old != value && !line.has("overwrite")) {
        Some(old) => Err(CommandError {
            message: format!(
                "error: '{key}' already has a value ({old}), and --overwrite is false"
            ),
            suggestions: vec![format!("{} --overwrite", line.text)],
        }),
        None => Ok(labels.with(key, value)),
    }
}

fn label_nodes(
    plane: &mut ControlPlane,
    changes: Vec<(NodeId, Labels)>,
    done: &'static str,
) -> StepDescription {
    let output = change_nodes(plane, changes, |node, labels| {
        if std::mem::replace(&mut node.labels, labels) == node.labels {
            "not labeled"
        } else {
            done
        }
    });
    description("Domains follow the labels at once. Placed pods never move.", output)
}

fn label_pods(
    plane: &mut ControlPlane,
    changes: Vec<(PodId, Labels)>,
    done: &str,
) -> Checked<StepDescription> {
    if let Some((pod, _)) =
        changes.iter().find(|(pod, labels)| plane.cluster().would_disown(*pod, labels))
    {
        let name = plane.cluster().pod_name(*pod);
        return Err(CommandError::new(format!(
            "That label change would release {name} from its controller, which is not simulated."
        )));
    }
    let pods: Vec<_> = changes.iter().map(|(pod, _)| *pod).collect();
    changes
        .into_iter()
        .for_each(|(pod, labels)| plane.change(|context| context.relabel_pod(pod, labels)));
    let output: Vec<_> =
        pods.iter().map(|pod| format!("pod/{} {done}", plane.cluster().pod_name(*pod))).collect();
    Ok(description("Selectors count the pods by their new labels.", output).about(pods))
}
