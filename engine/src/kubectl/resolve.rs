//! Turns a command line into an action, or says what is wrong with it. Nothing changes yet.

use std::rc::Rc;

use super::targets::Targets;
use super::{Action, CommandError, Line, Query, Resource, View};
use crate::cluster::{Cluster, NodeId, RevisionId, WorkloadId};
use crate::controllers::DrainFlags;
use crate::manifest::limits;
use crate::model::{Effect, Kind, Labels, Taint, Template, names, words};

pub const VERBS: [&str; 15] = [
    "get",
    "describe",
    "scale",
    "rollout",
    "set",
    "cordon",
    "uncordon",
    "drain",
    "taint",
    "label",
    "delete",
    "apply",
    "fail",
    "recover",
    "deschedule",
];
pub const ROLLOUT_VERBS: [&str; 5] = ["restart", "undo", "status", "pause", "resume"];

type Resolved<T = Action> = Result<T, CommandError>;

pub fn resolve(text: &str, cluster: &Cluster) -> Resolved {
    let line = &Line::parse(text)?;
    let words: Vec<_> = line.words.iter().map(String::as_str).collect();
    let Some((&verb, rest)) = words.split_first() else {
        return Err(CommandError::new(format!("The commands are {}.", VERBS.join(", "))));
    };
    let nodes = || Targets::of_nodes(rest, line, cluster).nodes(cluster);
    match verb {
        "get" | "describe" => query(verb, rest, line, cluster),
        "events" => query("get", &["events"], line, cluster),
        "scale" => scale(rest, line, cluster),
        "rollout" => rollout(rest, line, cluster),
        "set" => set_image(rest, line, cluster),
        "cordon" | "uncordon" => Ok(Action::Cordon(nodes()?, verb == "cordon")),
        "drain" => Ok(Action::Drain(nodes()?, drain_flags(line))),
        "taint" => taint(rest, line, cluster),
        "label" => label(rest, line, cluster),
        "delete" => delete(rest, line, cluster),
        "apply" | "create" => line.here_document.clone().map(Action::Apply).ok_or_else(|| {
            CommandError::new("No file can be read from here. Put the manifest after the command: apply -f - <<EOF, its lines, then EOF.")
        }),
        "fail" => Ok(Action::Fail(nodes()?)),
        "recover" => Ok(Action::Recover(nodes()?)),
        "deschedule" => Ok(Action::Deschedule),
        _ => {
            let problem = line.unknown(format!("unknown command {verb:?}."), verb, VERBS);
            Err(if problem.suggestions.is_empty() { CommandError::new(format!("{} The commands are {}.", problem.message, VERBS.join(", "))) } else { problem })
        }
    }
}

/// Whether a command only reads, whatever its names.
pub fn is_query(text: &str) -> bool {
    let words = Line::parse(text).map(|line| line.words).unwrap_or_default();
    matches!(
        &words.iter().map(String::as_str).collect::<Vec<_>>()[..],
        ["get" | "describe" | "events", ..] | ["rollout", "status", ..]
    )
}

fn drain_flags(line: &Line) -> DrainFlags {
    DrainFlags {
        ignore_daemon_sets: line.has("ignore-daemonsets"),
        delete_empty_dir_data: line.has("delete-emptydir-data") || line.has("delete-local-data"),
        force: line.has("force"),
        disable_eviction: line.has("disable-eviction"),
    }
}

fn query(verb: &str, rest: &[&str], line: &Line, cluster: &Cluster) -> Resolved {
    let mut targets = Targets::parse(rest, line)?;
    targets.defaults_to_all = true;
    let view = match (verb, targets.resource) {
        ("describe", Resource::Pods) => View::DescribePods(targets.pods(cluster)?),
        ("describe", _) => {
            return Err(CommandError {
                message: "Only pods can be described here.".into(),
                suggestions: vec![line.replacing(verb, "get")],
            });
        }
        (_, Resource::Pods) => View::Pods(targets.pods(cluster)?),
        (_, Resource::Nodes) => View::Nodes(targets.nodes(cluster)?),
        (_, Resource::Workloads(Kind::ReplicaSet)) => {
            View::ReplicaSets(targets.replica_sets(cluster)?)
        }
        (_, Resource::Workloads(_)) => View::Workloads(targets.workloads(cluster)?),
        (_, Resource::Budgets) => View::Budgets(targets.budgets(cluster)?),
        (_, Resource::Events) => View::Events,
    };
    Ok(Action::Query(Query { line: line.clone(), view }))
}

fn workloads_that(
    can: fn(Kind) -> bool,
    what: &str,
    rest: &[&str],
    line: &Line,
    cluster: &Cluster,
) -> Resolved<Vec<WorkloadId>> {
    let mut targets = Targets::parse(rest, line)?;
    if let Resource::Workloads(kind) = targets.resource
        && !can(kind)
    {
        return Err(CommandError::new(format!("A {} cannot be {what}.", kind.name())));
    }
    targets.defaults_to_all = what == "restarted";
    Some(targets.workloads(cluster)?)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| CommandError::new("No resources found."))
}

fn scale(rest: &[&str], line: &Line, cluster: &Cluster) -> Resolved {
    let workloads = workloads_that(Kind::can_scale, "scaled", rest, line, cluster)?;
    let count: u64 = line.value("replicas").and_then(|count| count.parse().ok()).ok_or_else(|| {
        CommandError::new("The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0.")
    })?;
    let wanted = cluster
        .workloads
        .iter()
        .map(|(id, live)| if workloads.contains(&id) { count } else { live.spec.replicas.into() });
    if wanted.fold(0, u64::saturating_add) > limits::PODS as u64 {
        return Err(CommandError::new(format!(
            "The limit is {} pods, and this goes past it.",
            limits::PODS
        )));
    }
    Ok(Action::Scale(workloads, count as u32))
}

fn rollout(rest: &[&str], line: &Line, cluster: &Cluster) -> Resolved {
    let (verb, rest) = rest.split_first().map_or(("", rest), |(verb, rest)| (*verb, rest));
    let workloads = |what| workloads_that(Kind::can_roll, what, rest, line, cluster);
    let unpaused = |found: Vec<WorkloadId>| match found
        .iter()
        .any(|id| cluster.workloads[*id].spec.update.paused)
    {
        true => Err(CommandError::new("The deployment is paused: run rollout resume first.")),
        false => Ok(found),
    };
    match verb {
        "restart" => Ok(Action::Restart(unpaused(workloads("restarted")?)?)),
        "status" => Ok(Action::Query(Query {
            line: line.clone(),
            view: View::RolloutStatus(workloads("rolled out")?),
        })),
        "pause" | "resume" => Ok(Action::Pause(
            workloads_that(|kind| kind == Kind::Deployment, "paused", rest, line, cluster)?,
            verb == "pause",
        )),
        "undo" => {
            let earlier = |id| Ok((id, revision_to_restore(id, line, cluster)?));
            Ok(Action::Undo(
                unpaused(workloads("rolled back")?)?
                    .into_iter()
                    .map(earlier)
                    .collect::<Result<_, _>>()?,
            ))
        }
        _ => Err(line.unknown(
            format!("rollout takes one of {}.", ROLLOUT_VERBS.join(", ")),
            verb,
            ROLLOUT_VERBS,
        )),
    }
}

fn revision_to_restore(id: WorkloadId, line: &Line, cluster: &Cluster) -> Resolved<RevisionId> {
    let live = &cluster.workloads[id];
    let (revisions, number) = (live.revisions.iter().copied(), |revision: &RevisionId| {
        cluster.revisions[*revision].number
    });
    match line.value("to-revision").filter(|asked| *asked != "0") {
        Some(asked) => revisions
            .into_iter()
            .find(|revision| number(revision).to_string() == asked)
            .ok_or_else(|| {
                CommandError::new(format!(
                    "error: unable to find specified revision {asked} in history"
                ))
            }),
        None => revisions
            .filter(|revision| Some(*revision) != live.current)
            .max_by_key(number)
            .ok_or_else(|| {
                CommandError::new(format!(
                    "error: no rollout history found for {} {:?}",
                    live.spec.kind.name().to_ascii_lowercase(),
                    live.spec.name
                ))
            }),
    }
}

fn set_image(rest: &[&str], line: &Line, cluster: &Cluster) -> Resolved {
    let (pairs, targets): (Vec<&str>, Vec<&str>) =
        rest.iter().skip(1).partition(|word| word.contains('='));
    if rest.first() != Some(&"image") || pairs.is_empty() {
        return Err(CommandError::new("Write it as: set image deployment/NAME CONTAINER=IMAGE"));
    }
    let with_images = |id: WorkloadId| {
        let old = &cluster.workloads[id].spec.template;
        let mut spec = (*old.spec).clone();
        for (name, image) in pairs.iter().filter_map(|pair| pair.split_once('=')) {
            let known = old.spec.containers.iter().map(|container| container.name.as_str());
            if name != "*" && !known.clone().any(|known| known == name) {
                let message = format!(
                    "error: unable to find container named {name:?}. It has {}.",
                    words::list(known.clone())
                );
                let suggestions: Vec<_> = known
                    .map(|known| line.replacing(&format!("{name}="), &format!("{known}=")))
                    .collect();
                return Err(CommandError { message, suggestions });
            }
            if image.is_empty() {
                return Err(CommandError::new(format!("Give {name} an image after the = sign.")));
            }
            spec.containers
                .iter_mut()
                .filter(|container| name == "*" || container.name == name)
                .for_each(|container| container.image = image.into());
        }
        Ok((id, Template { spec: Rc::new(spec), ..(**old).clone() }))
    };
    let workloads = workloads_that(
        |kind| kind.can_roll() || kind.can_scale(),
        "given a new image",
        &targets,
        line,
        cluster,
    )?;
    Ok(Action::SetImage(workloads.into_iter().map(with_images).collect::<Result<_, _>>()?))
}

/// Separates `key=value`, `key:Effect` and `key-` from the names before them.
fn split_changes<'a>(rest: &[&'a str]) -> (Vec<&'a str>, Vec<&'a str>) {
    rest.iter().partition(|word| word.contains(['=', ':']) || word.ends_with('-'))
}

fn taint(rest: &[&str], line: &Line, cluster: &Cluster) -> Resolved {
    let (changes, names) = split_changes(rest);
    if changes.is_empty() {
        return Err(CommandError::new(
            "at least one taint update is required, such as key=value:NoSchedule",
        ));
    }
    let changed = |id: NodeId| {
        let mut node = (*cluster.nodes[id].node).clone();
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
            node.add_taint(taint);
        }
        Ok((id, node.taints))
    };
    Ok(Action::Taint(
        Targets::of_nodes(&names, line, cluster)
            .nodes(cluster)?
            .into_iter()
            .map(changed)
            .collect::<Result<_, _>>()?,
    ))
}

fn label(rest: &[&str], line: &Line, cluster: &Cluster) -> Resolved {
    let (changes, names) = split_changes(rest);
    if changes.is_empty() {
        return Err(CommandError::new(
            "at least one label update is required, such as key=value or key-",
        ));
    }
    let targets = Targets::parse(&names, line)?;
    let changed = |labels: &Labels| {
        changes.iter().try_fold(labels.clone(), |labels, change| relabel(labels, change, line))
    };
    match targets.resource {
        Resource::Nodes => {
            let each = targets
                .nodes(cluster)?
                .into_iter()
                .map(|id| Ok((id, changed(&cluster.nodes[id].node.labels)?)));
            Ok(Action::LabelNodes(each.collect::<Result<_, _>>()?))
        }
        Resource::Pods => {
            let each = targets
                .pods(cluster)?
                .into_iter()
                .map(|id| Ok((id, changed(&cluster.class_of(id).labels)?)));
            Ok(Action::LabelPods(each.collect::<Result<_, _>>()?))
        }
        _ => Err(CommandError::new("Only nodes and pods can be labelled here.")),
    }
}

fn relabel(mut labels: Labels, change: &str, line: &Line) -> Resolved<Labels> {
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

fn delete(rest: &[&str], line: &Line, cluster: &Cluster) -> Resolved {
    let targets = Targets::parse(rest, line)?;
    match targets.resource {
        Resource::Pods => {
            Ok(Action::DeletePods { pods: targets.pods(cluster)?, force: line.has("force") })
        }
        Resource::Nodes => Ok(Action::DeleteNodes(targets.nodes(cluster)?)),
        _ => Err(CommandError::new(
            "Only pods and nodes can be deleted here. To take a workload's pods away, scale it to 0.",
        )),
    }
}
