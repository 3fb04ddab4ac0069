//! Chooses what a flowchart shows of a frame, and folds what is too much into counts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Card, Flowchart, POD_COLOURS, Row, Subgraph, Tone, one_line};
use crate::cluster::{Cluster, PodId};
use crate::model::{keys, words};
use crate::view::{
    ConstraintView, Domain, Frame, Group, Health, NodeView, PodList, PodState, PodView, Working,
};

const MOST_NODES: u32 = 36;
const MOST_SUBGRAPHS: usize = 12;
const MOST_PODS_A_ROW: usize = 4;
const MOST_CONSTRAINTS: usize = 4;
const NO_LABEL: &str = "no label";

pub fn by_topology(frame: &Frame) -> Flowchart {
    let size = frame.root.node_count + frame.root.fleet.arriving;
    flowchart(frame, subgraph(frame, &frame.root, size), true)
}

/// A subgraph for each name that `name_of` gives the placed pods.
pub fn by_pods(frame: &Frame, cluster: &Cluster, name_of: &dyn Fn(PodId) -> String) -> Flowchart {
    let key = frame.group_by.first().map_or(keys::HOSTNAME, String::as_str);
    let domain_of =
        |node| cluster.nodes[node].node.labels.get(key).map_or(NO_LABEL, |value| value.as_str());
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
        let rows = match is_whole {
            true => nodes.iter().filter_map(of_node).collect(),
            false => domain_rows(counts, keys::level(key)),
        };
        let label = Card::new(name, spread_line(counts, keys::level(key)), Tone::Plain);
        Subgraph { label, rows, ..Subgraph::default() }
    };
    let subgraphs: Vec<_> = groups.iter().take(MOST_SUBGRAPHS).map(subgraph).collect();
    let left_out = groups.values().skip(MOST_SUBGRAPHS).flat_map(BTreeMap::values).sum();
    let rows = more_row(groups.len() - subgraphs.len(), "group", left_out);
    let label = Card::new("cluster", [], Tone::Plain);
    // Each box has counts of its own, which a constraint's counts would seem to contradict.
    flowchart(frame, Subgraph { label, subgraphs, rows }, false)
}

/// The fullest domains in the order of their names, and one row for the others.
fn domain_rows(counts: &BTreeMap<&str, u32>, level: &str) -> Vec<Row> {
    let mut shown: Vec<_> = counts.iter().collect();
    shown.sort_by_key(|(_, count)| Reverse(**count));
    let rest = shown.split_off(shown.len().min(MOST_SUBGRAPHS));
    shown.sort();
    let rows = shown.into_iter().map(|(domain, count)| Row {
        node: Some(Card::new(domain, [], Tone::Plain)),
        pods: vec![count_card(*count)],
    });
    rows.chain(more_row(rest.len(), level, rest.iter().map(|(_, count)| **count).sum())).collect()
}

/// Nodes without the key are in no domain, so they have no part in the skew.
fn spread_line(counts: &BTreeMap<&str, u32>, level: &str) -> Option<String> {
    let counts: Vec<_> = counts.iter().filter(|it| *it.0 != NO_LABEL).map(|it| *it.1).collect();
    let (least, most) = (counts.iter().min()?, counts.iter().max()?);
    let spread = match counts.len() {
        ..=MOST_SUBGRAPHS => dashed(counts.iter().copied()),
        _ => format!("{least} to {most}"),
    };
    Some(format!("{level} {spread}, skew {}", most - least))
}

fn dashed(counts: impl Iterator<Item = u32>) -> String {
    counts.map(|count| count.to_string()).collect::<Vec<_>>().join("-")
}

fn nodes_within(group: &Group) -> Vec<(&Group, &NodeView)> {
    group
        .nodes
        .iter()
        .map(|node| (group, node))
        .chain(group.groups.iter().flat_map(nodes_within))
        .collect()
}

fn flowchart(frame: &Frame, cluster: Subgraph, with_counts: bool) -> Flowchart {
    let line = |(index, constraint): (u32, &ConstraintView)| {
        let limit = match constraint.hard {
            true => format!("maxSkew {}", constraint.max_skew),
            false => "soft".into(),
        };
        let level = &constraint.level;
        let line = match constraint.domains.is_empty() {
            true => format!("no {level} to spread over"),
            false if with_counts => format!("{level} {}, {limit}", distribution(frame, index)),
            false => format!("{level}, {limit}"),
        };
        one_line(&of_workload(frame, line))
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
    let written = (0..).zip(&frame.constraints).filter(|(_, constraint)| !constraint.is_default);
    let cost = frame.root.fleet_summary();
    Flowchart {
        description: one_line(&match frame.is_outcome {
            true => format!("Outcome. {}", frame.why.title),
            false => format!("Step {}. {}", frame.step, frame.why.title),
        }),
        heading: match !frame.is_outcome && frame.incoming.is_some() {
            true => Card::new("kube-scheduler", [frame.why.title.clone()], Tone::Scheduler),
            false => Card::new(whole_clauses(&frame.why.title), [], Tone::Plain),
        },
        constraints: written.take(MOST_CONSTRAINTS).map(line).chain(cost).collect(),
        cluster,
        apart: tray("Pending", &frame.pending, Tone::Pending)
            .into_iter()
            .chain(tray("Waiting", &frame.waiting, Tone::Faded))
            .collect(),
    }
}

/// As many clauses as fit in a label.
fn whole_clauses(title: &str) -> &str {
    let ends = title.match_indices("; ").map(|(end, _)| end).chain([title.len()]);
    ends.map(|end| &title[..end]).filter(|kept| one_line(kept) == *kept).last().unwrap_or(title)
}

/// A constraint's counts in the order in which its domains are drawn, if they all are.
fn distribution(frame: &Frame, index: u32) -> String {
    fn collect<'a>(group: &'a Group, found: &mut Vec<&'a Domain>) {
        found.extend(group.domains.iter().chain(group.nodes.iter().flat_map(|it| &it.domains)));
        group.groups.iter().for_each(|inner| collect(inner, found));
    }
    let (constraint, mut drawn) = (&frame.constraints[index as usize], Vec::new());
    collect(&frame.root, &mut drawn);
    drawn.retain(|it| it.id.constraint == index && it.working != Working::NotCounted);
    match drawn.len() == constraint.domains.len() && drawn.len() <= MOST_SUBGRAPHS {
        true => dashed(drawn.into_iter().map(count_after)),
        false => constraint.distribution.clone(),
    }
}

fn count_after(domain: &Domain) -> u32 {
    domain.count + u32::from(domain.gains)
}

fn of_workload(frame: &Frame, counts: String) -> String {
    frame.counted_workload().map_or(counts.clone(), |name| format!("{name}: {counts}"))
}

fn constraint_of<'a>(frame: &'a Frame, domain: &Domain) -> &'a ConstraintView {
    &frame.constraints[domain.id.constraint as usize]
}

/// `cluster_size` is the number of nodes in all.
fn subgraph(frame: &Frame, group: &Group, cluster_size: u32) -> Subgraph {
    let written = group.domains.iter().filter(|domain| !constraint_of(frame, domain).is_default);
    let nodes = if cluster_size <= MOST_NODES { group.all_nodes() } else { Vec::new() };
    let mut details: Vec<_> =
        written.flat_map(|domain| count_lines(frame, domain, &nodes, group.pod_count)).collect();
    details.dedup();
    details.extend(group.fleet_summary().filter(|_| group.place.0.len() == 1));
    if group.is_vacant() && group.fleet.can_grow {
        details.push("could have nodes".into());
    } else if group.node_count == 0 {
        let state =
            if group.is_vacant() { "no nodes, so not a domain" } else { "not a domain yet" };
        details.extend((group.is_vacant() || !group.place.0.is_empty()).then(|| state.into()));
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
            group.pod_count
                - group.groups.iter().take(MOST_SUBGRAPHS).map(|it| it.pod_count).sum::<u32>(),
        );
        drawn.rows.extend(group.nodes.iter().map(|node| node_row(frame, node)));
    } else if group.node_count > 0 {
        let failed = (group.failed_nodes > 0).then(|| format!("{} down", group.failed_nodes));
        let tone = if failed.is_some() { Tone::Failed } else { Tone::Plain };
        drawn.rows.push(Row {
            node: Some(Card::new(&words::count(group.node_count, "node"), failed, tone)),
            pods: vec![Card {
                details: Vec::from_iter(
                    (frame.workloads.len() > 1).then(|| "all workloads".into()),
                ),
                ..count_card(group.pod_count)
            }],
        });
    }
    drawn
}

fn more_row(count: usize, noun: &str, pods: u32) -> Vec<Row> {
    let card = Card::new(&words::count(count, &format!("more {noun}")), [], Tone::Faded);
    Vec::from_iter((count > 0).then(|| Row { node: Some(card), pods: vec![count_card(pods)] }))
}

fn count_card(pods: u32) -> Card {
    Card::new(&words::count(pods, "pod"), [], if pods == 0 { Tone::Faded } else { Tone::Pod(0) })
}

/// A domain's count and skew. `nodes` are those that are drawn in it, and `total` is all its pods.
fn count_lines(frame: &Frame, domain: &Domain, nodes: &[&NodeView], total: u32) -> Vec<String> {
    if domain.working == Working::NotCounted {
        return vec!["not counted".into()];
    }
    let (count, skew) = (count_after(domain), domain.skew);
    let pods = nodes.iter().flat_map(|node| &node.pods.shown);
    let own = pods.filter(|pod| Some(pod.workload) == frame.workload).count() as u32;
    let is_what_is_drawn = match frame.counted_workload() {
        Some(_) => count == own && !nodes.is_empty(),
        None => count == total,
    };
    let mut lines = match is_what_is_drawn {
        true => vec![of_workload(frame, format!("{}, skew {skew}", words::count(count, "pod")))],
        // A selector may leave out an old revision, or take in another workload.
        false => vec![
            of_workload(frame, format!("skew {skew}")),
            format!("counts {count} of {}", words::count(total, "pod")),
        ],
    };
    lines.extend(exceeds_max_skew(frame, domain).then(|| "above maxSkew".into()));
    lines
}

fn exceeds_max_skew(frame: &Frame, domain: &Domain) -> bool {
    let constraint = constraint_of(frame, domain);
    constraint.hard && domain.skew > constraint.max_skew
}

fn node_row(frame: &Frame, node: &NodeView) -> Row {
    let countdown = node.arrival().map(|arrival| arrival.countdown(frame.time_ms));
    let (state, tone) = match node.health {
        Health::NotReady => (Some("NotReady"), Tone::Failed),
        Health::Silent => (Some("down"), Tone::Failed),
        Health::Ready if countdown.is_some() => (countdown.as_deref(), Tone::Arriving),
        Health::Ready if node.is_leaving() => (Some("being removed"), Tone::Faded),
        Health::Ready if node.cordoned => (Some("cordoned"), Tone::Faded),
        Health::Ready => ((!node.taints.is_empty()).then_some("tainted"), Tone::Plain),
    };
    let has_other_models = || frame.root.all_nodes().iter().any(|other| other.model != node.model);
    let model = (frame.features.gpus && has_other_models()).then(|| node.model.clone());
    let model = node.machine.as_ref().map(|machine| machine.kind.clone()).or(model);
    // The node's pods are there to be counted, so only a count that breaks a constraint is spelt out.
    let broken = node.domains.iter().find(|domain| exceeds_max_skew(frame, domain));
    let counts = broken.map(|domain| count_lines(frame, domain, &[node], node.pods.total()));
    let states = state.map(String::from).into_iter().chain(node.held.clone());
    let details = model.into_iter().chain(states).chain(counts.unwrap_or_default());
    Row { node: Some(Card::new(&node.name, details, tone)), pods: pod_cards(frame, &node.pods) }
}

/// More pods than fit in a row are counted by workload and state.
fn pod_cards(frame: &Frame, pods: &PodList) -> Vec<Card> {
    let card = |pod: &PodView, title: &str| {
        let (state, tone) = match pod.state {
            PodState::Pending => (None, Tone::Pending),
            PodState::Waiting => (None, Tone::Faded),
            PodState::Terminating if pod.is_preempted => (Some("preempted"), Tone::Failed),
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
