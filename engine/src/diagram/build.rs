//! Chooses what a flowchart shows of a frame, and folds what is too much into counts.

use std::collections::BTreeMap;

use super::{Card, Flowchart, POD_COLOURS, Row, Subgraph, Tone, one_line};
use crate::cluster::{Cluster, PodId};
use crate::model::{keys, words};
use crate::view::{Domain, Frame, Group, Health, NodeView, PodList, PodState, PodView, Working};

const MOST_NODES: u32 = 36;
const MOST_SUBGRAPHS: usize = 12;
const MOST_PODS_A_ROW: usize = 4;

pub fn by_topology(frame: &Frame) -> Flowchart {
    flowchart(frame, subgraph(frame, &frame.root, frame.root.node_count))
}

/// A subgraph for each name that `name_of` gives the placed pods.
pub fn by_pods(frame: &Frame, cluster: &Cluster, name_of: &dyn Fn(PodId) -> String) -> Flowchart {
    let key = frame.group_by.first().map_or(keys::HOSTNAME, String::as_str);
    let domain_of =
        |node| cluster.nodes[node].node.labels.get(key).map_or("no label", |value| value.as_str());
    let domains: BTreeMap<_, _> = cluster.live_nodes().map(|(id, _)| (domain_of(id), 0)).collect();
    let (mut groups, mut names) =
        (BTreeMap::<String, BTreeMap<&str, u32>>::default(), BTreeMap::default());
    for (node, live) in cluster.live_nodes() {
        for pod in cluster.active(&live.pods) {
            let counts = groups.entry(name_of(pod)).or_default();
            if counts.is_empty() {
                *counts = domains.clone();
            }
            *counts.entry(domain_of(node)).or_default() += 1;
            names.extend(
                (frame.root.node_count <= MOST_NODES).then(|| (cluster.pod_key(pod), name_of(pod))),
            );
        }
    }
    let nodes = nodes_within(&frame.root);
    let is_whole =
        frame.root.node_count <= MOST_NODES && nodes.iter().all(|(_, node)| node.pods.more == 0);
    let subgraph = |(name, counts): (&String, &BTreeMap<&str, u32>)| {
        let of_node = |(place, node): &(&Group, &NodeView)| {
            let own: Vec<_> = node
                .pods
                .shown
                .iter()
                .filter(|pod| names.get(&pod.id) == Some(name))
                .cloned()
                .collect();
            let within = place.place.0.first().and_then(|label| label.value.clone());
            (!own.is_empty()).then(|| Row {
                node: Some(Card::new(&node.name, within, Tone::Plain)),
                pods: pod_cards(frame, &PodList { shown: own, more: 0 }),
            })
        };
        let of_domain = |(domain, count): (&&str, &u32)| Row {
            node: Some(Card::new(domain, [], Tone::Plain)),
            pods: vec![count_card(*count)],
        };
        let rows = if is_whole {
            nodes.iter().filter_map(of_node).collect()
        } else {
            counts.iter().take(MOST_SUBGRAPHS).map(of_domain).collect()
        };
        let spread: Vec<_> = counts.values().take(MOST_SUBGRAPHS).map(u32::to_string).collect();
        let skew = counts.values().max().unwrap_or(&0) - counts.values().min().unwrap_or(&0);
        let detail = format!(
            "{} {}{}, skew {skew}",
            keys::level(key),
            spread.join("-"),
            if counts.len() > spread.len() { "…" } else { "" }
        );
        Subgraph { label: Card::new(name, [detail], Tone::Plain), rows, ..Subgraph::default() }
    };
    let subgraphs: Vec<_> = groups.iter().take(MOST_SUBGRAPHS).map(subgraph).collect();
    let rows = more_row(groups.len().saturating_sub(MOST_SUBGRAPHS), "group");
    flowchart(frame, Subgraph { label: Card::new("cluster", [], Tone::Plain), subgraphs, rows })
}

fn nodes_within(group: &Group) -> Vec<(&Group, &NodeView)> {
    group
        .nodes
        .iter()
        .map(|node| (group, node))
        .chain(group.groups.iter().flat_map(nodes_within))
        .collect()
}

fn flowchart(frame: &Frame, cluster: Subgraph) -> Flowchart {
    let line = |constraint: &crate::view::ConstraintView| {
        let limit = if constraint.hard {
            format!("maxSkew {}", constraint.max_skew)
        } else {
            "soft".into()
        };
        one_line(&match constraint.domains.is_empty() {
            true => format!("no {} to spread over", constraint.level),
            false => format!("{} {}, {limit}", constraint.level, constraint.distribution),
        })
    };
    let tray = |title: &str, pods: &PodList, tone| {
        let rows: Vec<_> = pod_cards(frame, pods)
            .into_iter()
            .map(|pod| Row { node: None, pods: vec![pod] })
            .collect();
        (!pods.shown.is_empty()).then(|| Subgraph {
            label: Card::new(title, [], tone),
            rows,
            ..Subgraph::default()
        })
    };
    let mut arrow: Vec<_> = frame.constraints.iter().take(MOST_PODS_A_ROW).map(line).collect();
    if arrow.is_empty() {
        arrow.push("no spread constraints".into());
    }
    if let Some(workload) = frame.counted_workload() {
        arrow.insert(0, one_line(&format!("for {workload}:")));
    }
    Flowchart {
        description: one_line(&match frame.is_outcome {
            true => format!("Outcome. {}", frame.why.title),
            false => format!("Step {}. {}", frame.step, frame.why.title),
        }),
        scheduler: Card::new("kube-scheduler", [frame.why.title.clone()], Tone::Scheduler),
        arrow,
        cluster,
        apart: tray("Pending", &frame.pending, Tone::Pending)
            .into_iter()
            .chain(tray("Waiting", &frame.waiting, Tone::Faded))
            .collect(),
    }
}

/// `cluster_size` is the number of nodes in all.
fn subgraph(frame: &Frame, group: &Group, cluster_size: u32) -> Subgraph {
    let mut details: Vec<_> = group.domains.iter().map(|domain| skew_line(frame, domain)).collect();
    details.dedup();
    if group.node_count == 0 {
        details.push("no nodes, so the scheduler cannot see this".into());
    }
    let is_down = group.failed_nodes == group.node_count && group.node_count > 0;
    let mut drawn = Subgraph {
        label: Card::new(&group.title, details, if is_down { Tone::Failed } else { Tone::Plain }),
        ..Subgraph::default()
    };
    let opens = if group.groups.is_empty() {
        cluster_size <= MOST_NODES
    } else {
        group.place.0.is_empty() || cluster_size <= 3 * MOST_NODES
    };
    if opens && !group.folded {
        drawn.subgraphs = group
            .groups
            .iter()
            .take(MOST_SUBGRAPHS)
            .map(|inner| subgraph(frame, inner, cluster_size))
            .collect();
        drawn.rows = more_row(
            group.page.map_or(group.groups.len(), |page| page.total as usize)
                - drawn.subgraphs.len(),
            group.groups.first().map_or("", |inner| &inner.level),
        );
        drawn.rows.extend(group.nodes.iter().map(|node| node_row(frame, node)));
    } else if group.node_count > 0 {
        let failed = (group.failed_nodes > 0).then(|| format!("{} down", group.failed_nodes));
        let tone = if failed.is_some() { Tone::Failed } else { Tone::Plain };
        drawn.rows.push(Row {
            node: Some(Card::new(&words::count(group.node_count, "node"), failed, tone)),
            pods: vec![count_card(group.pod_count)],
        });
    }
    drawn
}

fn more_row(count: usize, noun: &str) -> Vec<Row> {
    let card = (count > 0)
        .then(|| Card::new(&words::count(count, &format!("more {noun}")), [], Tone::Faded));
    card.into_iter().map(|card| Row { node: Some(card), pods: Vec::new() }).collect()
}

fn count_card(pods: u32) -> Card {
    Card::new(&words::count(pods, "pod"), [], if pods == 0 { Tone::Faded } else { Tone::Pod(0) })
}

fn skew_line(frame: &Frame, domain: &Domain) -> String {
    let (constraint, pods) = (
        &frame.constraints[domain.id.constraint as usize],
        words::count(domain.count + u32::from(domain.gains), "pod"),
    );
    let pods = frame.counted_workload().map_or(pods.clone(), |name| format!("{name}: {pods}"));
    match domain.working {
        Working::NotCounted => "not counted".into(),
        Working::Hard { .. } if domain.skew > constraint.max_skew => {
            format!("{pods}, skew {}, above maxSkew", domain.skew)
        }
        _ => format!("{pods}, skew {}", domain.skew),
    }
}

fn node_row(frame: &Frame, node: &NodeView) -> Row {
    let (state, tone) = match node.health {
        Health::NotReady => (Some("NotReady"), Tone::Failed),
        Health::Silent => (Some("down"), Tone::Failed),
        Health::Ready if node.cordoned => (Some("cordoned"), Tone::Faded),
        Health::Ready => ((!node.taints.is_empty()).then_some("tainted"), Tone::Plain),
    };
    let hardware = [node.model.as_str()].into_iter().chain(state).collect::<Vec<_>>().join(", ");
    let skew = node.domains.first().map(|domain| skew_line(frame, domain));
    Row {
        node: Some(Card::new(&node.name, [hardware].into_iter().chain(skew), tone)),
        pods: pod_cards(frame, &node.pods),
    }
}

/// More pods than fit in a row are counted by workload and state.
fn pod_cards(frame: &Frame, pods: &PodList) -> Vec<Card> {
    let card = |pod: &PodView, title: &str| {
        let (state, tone) = match pod.state {
            PodState::Pending => (None, Tone::Pending),
            PodState::Waiting => (None, Tone::Faded),
            PodState::Terminating => (Some("Terminating"), Tone::Faded),
            PodState::Unready => (Some("not Ready"), Tone::Failed),
            PodState::Finished => (Some("finished"), Tone::Faded),
            _ if pod.revision.is_some_and(|revision| revision.old) => {
                (Some("old revision"), Tone::Faded)
            }
            PodState::Starting => {
                (Some("starting"), Tone::Pod(pod.workload as usize % POD_COLOURS))
            }
            PodState::Running => (None, Tone::Pod(pod.workload as usize % POD_COLOURS)),
        };
        Card::new(title, state.map(String::from), tone)
    };
    let owner = |pod: &PodView| &frame.workloads[pod.workload as usize];
    let rest = |count: u32| {
        (count > 0).then(|| Card::new(&words::count(count, "more pod"), [], Tone::Faded))
    };
    if pods.shown.len() + usize::from(pods.more > 0) <= MOST_PODS_A_ROW {
        let title = |pod: &PodView| match owner(pod).kind.as_str() {
            "Pod" | "StatefulSet" => pod.name.clone(),
            _ => format!("{} {}", owner(pod).name, pod.badge),
        };
        return pods
            .shown
            .iter()
            .map(|pod| Card { in_focus: pod.in_focus, ..card(pod, &title(pod)) })
            .chain(rest(pods.more))
            .collect();
    }
    let (mut kinds, mut others) = (Vec::<(Card, u32)>::new(), pods.more);
    for pod in &pods.shown {
        let kind = card(pod, &owner(pod).name);
        match kinds.iter().position(|(known, _)| *known == kind) {
            Some(index) => kinds[index].1 += 1,
            None if kinds.len() + 1 < MOST_PODS_A_ROW => kinds.push((kind, 1)),
            None => others += 1,
        }
    }
    let counted = kinds
        .into_iter()
        .map(|(kind, count)| Card { title: format!("{count} × {}", kind.title), ..kind });
    counted.chain(rest(others)).collect()
}
