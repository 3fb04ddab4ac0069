//! `cordon`, `uncordon`, `drain`, `fail` and `recover`, and what the verbs on nodes share.

use super::{Checked, description, update};
use crate::cluster::{Cluster, NodeId, PodId};
use crate::controllers::{CloudNodeController, Context, ControlPlane, DrainController, DrainFlags};
use crate::kubectl::suggest::{self, fixed};
use crate::kubectl::targets::Targets;
use crate::kubectl::{CommandLine, label_query};
use crate::model::{Kind, Node, Operator, Text, keys};
use crate::simulation::Update;

const STILL_COUNTS: &str = "By default a cordoned node still counts as part of its spread domains.";

pub fn cordon(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let nodes = Targets::of_nodes(words, line, cluster).nodes(cluster)?;
    let summary = format!("No new pod goes there, and those that run there stay. {STILL_COUNTS}");
    update(|plane| description(summary, set_cordon(plane, nodes, true)))
}

pub fn uncordon(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let nodes = Targets::of_nodes(words, line, cluster).nodes(cluster)?;
    let summary = "Pending pods are tried again. Placed pods never move.";
    update(move |plane| description(summary, set_cordon(plane, nodes, false)))
}

pub fn drain(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let nodes = Targets::of_nodes(words, line, cluster).nodes(cluster)?;
    let flags = DrainFlags {
        ignore_daemon_sets: line.has("ignore-daemonsets"),
        delete_empty_dir_data: line.has("delete-emptydir-data") || line.has("delete-local-data"),
        force: line.has("force"),
        disable_eviction: line.has("disable-eviction"),
        grace_seconds: line.grace_seconds()?,
        timeout_ms: line.timeout_ms()?,
        pod_selector: label_query::parse(line.value("pod-selector").unwrap_or_default())?,
    };
    let summary =
        format!("kubectl cordons every node first, then empties them one by one. {STILL_COUNTS}");
    update(move |plane| {
        plane.call(|drain: &mut DrainController, _| drain.begin(&nodes, flags));
        description(summary, set_cordon(plane, nodes, true))
    })
}

/// A drain of the nodes that `target` names, with only the flags that kubectl needs for `pods`.
pub fn drain_command(
    target: &str,
    pods: impl Iterator<Item = PodId> + Clone,
    cluster: &Cluster,
) -> String {
    let any = |test: &dyn Fn(PodId) -> bool| pods.clone().any(test);
    let owner =
        |pod: PodId| cluster.workloads[cluster.pods[pod].facts.workload].spec.controller_kind();
    let flags = [
        (" --ignore-daemonsets", any(&|pod| owner(pod) == Some(Kind::DaemonSet.name()))),
        (" --delete-emptydir-data", any(&|pod| cluster.class_of(pod).spec.has_empty_dir)),
        (" --force", any(&|pod| owner(pod).is_none())),
    ];
    let needed = flags.iter().filter(|(_, is_needed)| *is_needed);
    needed.fold(format!("drain {target}"), |line, (flag, _)| line + flag)
}

pub fn fail(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let nodes = Targets::of_nodes(words, line, cluster).nodes(cluster)?;
    let summary =
        "The power is off, but Kubernetes knows nothing yet: it waits 50 s for a heartbeat.";
    let deletes = line.has("delete");
    let zones = selected_zones(line)?;
    update(move |plane| {
        for zone in zones {
            plane.change(|context| context.set_zone_failed(zone, true));
        }
        let printed = |name: &str| format!("node/{name} failed");
        let output = each_node(plane, &nodes, Context::fail_node, printed);
        for &node in nodes.iter().filter(|_| deletes) {
            plane.call(|cloud: &mut CloudNodeController, context| cloud.terminate(context, node));
        }
        description(summary, output)
    })
}

/// The zones that a command selects as a whole, by their label alone.
fn selected_zones(line: &CommandLine) -> Checked<Vec<Text>> {
    Ok(match &label_query::parse(line.value("selector").unwrap_or_default())?.0[..] {
        [only]
            if only.key == keys::ZONE
                && matches!(only.operator, Operator::Equals | Operator::In) =>
        {
            only.values.to_vec()
        }
        _ => Vec::new(),
    })
}

pub fn recover(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let nodes = Targets::of_nodes(words, line, cluster).nodes(cluster)?;
    let summary = "The kubelet reports again and the outage's taints are lifted. Pending pods are tried again, but no placed pod moves back.";
    let zone_of = |node: &NodeId| cluster.nodes[*node].node.labels.get(keys::ZONE).cloned();
    let zones: Vec<_> = nodes.iter().filter_map(zone_of).collect();
    update(move |plane| {
        for zone in zones {
            plane.change(|context| context.set_zone_failed(zone, false));
        }
        let printed = |name: &str| format!("node/{name} recovered");
        description(summary, each_node(plane, &nodes, Context::recover_node, printed))
    })
}

pub fn complete_drain(words: &[&str], cluster: &Cluster) -> Vec<String> {
    let flags = ["--ignore-daemonsets", "--delete-emptydir-data", "--force", "--pod-selector="];
    match words {
        [] => suggest::nodes(words, cluster),
        _ => [fixed(&flags), suggest::node_names(cluster)].concat(),
    }
}

fn set_cordon(plane: &mut ControlPlane, nodes: Vec<NodeId>, cordoned: bool) -> Vec<String> {
    change_nodes(plane, nodes.into_iter().map(|id| (id, cordoned)), |node, cordoned| {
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

/// `change` returns the word that kubectl prints after the node's name.
pub fn change_nodes<T>(
    plane: &mut ControlPlane,
    changes: impl IntoIterator<Item = (NodeId, T)>,
    change: impl Fn(&mut Node, T) -> &'static str,
) -> Vec<String> {
    let line = |(id, argument)| {
        let mut done = "";
        plane.change(|context| context.change_node(id, |node| done = change(node, argument)));
        format!("node/{} {done}", plane.cluster().node_name(id))
    };
    changes.into_iter().map(line).collect()
}

pub fn each_node(
    plane: &mut ControlPlane,
    nodes: &[NodeId],
    act: fn(&mut Context, NodeId),
    line: fn(&str) -> String,
) -> Vec<String> {
    nodes.iter().for_each(|node| plane.change(|context| act(context, *node)));
    nodes.iter().map(|node| line(plane.cluster().node_name(*node))).collect()
}
