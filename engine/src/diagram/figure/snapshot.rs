//! What a figure draws of one step: tiles within tiles, and the pods on them.

use std::collections::BTreeSet;

use super::gpus::{self, Cell, Outline};
use crate::cluster::{Cluster, NodeId, NodeStage, PodId};
use crate::model::words;
use crate::view::{
    Domain, Frame, Group, Health, NodeView, PodGroupView, PodList, PodState, PodView, Usage,
};

const MOST_BOXES: usize = 12;

/// The box that a pod is in, where pods are boxed by revision or by a label.
pub type BoxName<'a> = Option<&'a dyn Fn(&Cluster, PodId) -> String>;

pub struct Snapshot {
    pub frame: Frame,
    /// The outermost groups, or the nodes if they are not grouped.
    pub tiles: Vec<Tile>,
    /// The cluster once for each box, with that box's pods alone.
    pub boxes: Vec<Tile>,
    pub pending: Pods,
    pub waiting: Pods,
    /// Pods that are Ready on a node that is up.
    pub running: usize,
    /// How each StatefulSet that lacks pods stands.
    pub quorums: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TileKind {
    Box,
    #[default]
    Group,
    Node,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Condition {
    #[default]
    Up,
    Cordoned,
    Down,
    NotReady,
    Arriving,
    Leaving,
    /// A zone without nodes, where an autoscaler could launch some.
    Possible,
}

impl Condition {
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Up => None,
            Self::Cordoned => Some("cordoned"),
            Self::Down => Some("down"),
            Self::NotReady => Some("NotReady"),
            Self::Arriving => Some("on its way"),
            Self::Leaving => Some("being removed"),
            Self::Possible => Some("could have nodes"),
        }
    }
}

#[derive(Default)]
pub struct Tile {
    pub kind: TileKind,
    pub title: String,
    pub condition: Condition,
    /// A line at its foot: a node's countdown or instance type, or a zone's cost.
    pub note: Option<String>,
    /// Empty if there are too many to draw.
    pub children: Vec<Tile>,
    /// At any depth.
    pub pods: Pods,
    /// The number of pods on each node at any depth, or `None` for a node that is down.
    pub heat: Vec<Option<u32>>,
    /// Of the leading constraint.
    pub domain: Option<Domain>,
    /// "GPU" or "CPU", where the scenario uses it.
    pub usage: Option<(&'static str, Usage)>,
    /// A node's GPUs, where the scenario uses them.
    pub cells: Vec<Cell>,
    /// The groups of pods in it.
    pub outlines: Vec<Outline>,
}

#[derive(Clone, Default)]
pub struct Pods {
    pub drawn: Vec<Token>,
    pub total: u32,
}

#[derive(Clone)]
pub struct Token {
    pub id: String,
    pub badge: String,
    /// What its colour stands for: its box, or else its workload.
    pub series: String,
    pub look: Look,
    pub is_counted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Running,
    Old,
    Starting,
    Down,
    Terminating,
    Preempted,
    Finished,
    Pending,
    Waiting,
}

impl Tile {
    /// Itself and all within it.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::all)).collect()
    }
}

impl Snapshot {
    /// `cluster` is the one that `frame` shows.
    pub fn new(frame: Frame, cluster: &Cluster, box_name: BoxName) -> Self {
        let whole = Builder { frame: &frame, cluster, box_name, only: None };
        let placed = cluster.live_nodes().flat_map(|(_, live)| &live.pods);
        let names: BTreeSet<String> =
            placed.filter_map(|pod| Some(box_name?(cluster, *pod))).collect();
        let mut boxes: Vec<_> = (names.iter().take(MOST_BOXES))
            .map(|name| {
                let root = Builder { only: Some(name), ..whole }.root();
                Tile { kind: TileKind::Box, title: name.clone(), condition: Condition::Up, ..root }
            })
            .collect();
        if names.len() > MOST_BOXES {
            let total = frame.root.pod_count - boxes.iter().map(|it| it.pods.total).sum::<u32>();
            boxes.push(rest(TileKind::Box, names.len() - MOST_BOXES, total));
        }
        let root = whole.root();
        let tray = |list: &PodList| Pods {
            drawn: list.shown.iter().filter_map(|pod| whole.token(pod, false)).collect(),
            total: list.total(),
        };
        let (pending, waiting) = (tray(&frame.pending), tray(&frame.waiting));
        let running: Vec<_> = (cluster.live_nodes().filter(|(_, live)| !live.down))
            .flat_map(|(_, live)| cluster.active(&live.pods))
            .filter(|pod| cluster.pods[*pod].status.is_ready())
            .map(|pod| cluster.pods[pod].facts.workload.0)
            .collect();
        let sets = frame.workloads.iter().filter(|workload| {
            workload.majority_up.is_some() && workload.placed.is_none() && !workload.folded
        });
        let quorums = sets.filter_map(|set| {
            let up = running.iter().filter(|id| **id == set.id).count() as u32;
            let verdict = if 2 * up > set.replicas { "a majority" } else { "no majority" };
            (up < set.replicas)
                .then(|| format!("{}: {up} of {} up, {verdict}", set.name, set.replicas))
        });
        let quorums = quorums.take(3).collect();
        let tiles = if root.children.is_empty() { vec![root] } else { root.children };
        Self { tiles, boxes, pending, waiting, running: running.len(), quorums, frame }
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token> {
        let lists = self.tiles.iter().map(|tile| &tile.pods).chain([&self.pending, &self.waiting]);
        lists.flat_map(|pods| &pods.drawn)
    }
}

/// What a workload's colour is listed under.
pub fn series_of(frame: &Frame, workload: u32) -> Option<String> {
    let own = frame.workloads.get(workload as usize)?;
    Some(match frame.workloads.iter().filter(|other| other.name == own.name).count() {
        1 => own.name.clone(),
        _ => format!("{}/{}", own.namespace, own.name),
    })
}

/// Stands for tiles that there is no room for.
pub fn rest(kind: TileKind, tiles: usize, total: u32) -> Tile {
    let pods = Pods { drawn: Vec::new(), total };
    Tile { kind, title: format!("{tiles} more"), pods, ..Tile::default() }
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    frame: &'a Frame,
    cluster: &'a Cluster,
    box_name: BoxName<'a>,
    /// The box whose pods are kept.
    only: Option<&'a String>,
}

impl Builder<'_> {
    fn root(&self) -> Tile {
        let nodes: Vec<_> = self.cluster.live_and_arriving_nodes().map(|(id, _)| id).collect();
        self.group(&self.frame.root, &nodes)
    }

    fn keeps(&self, pod: PodId) -> bool {
        self.only.zip(self.box_name).is_none_or(|(only, name)| name(self.cluster, pod) == *only)
    }

    fn count(&self, node: NodeId) -> u32 {
        self.cluster.nodes[node].pods.iter().filter(|pod| self.keeps(**pod)).count() as u32
    }

    fn heat(&self, node: NodeId) -> Option<u32> {
        (!self.cluster.nodes[node].has_failed()).then(|| self.count(node))
    }

    fn leading(&self, domains: &[Domain]) -> Option<Domain> {
        domains.iter().find(|domain| domain.id.constraint == self.frame.leading_constraint).cloned()
    }

    /// Counts come from the cluster, since a frame leaves out what is too large to draw.
    fn group(&self, group: &Group, around: &[NodeId]) -> Tile {
        let node_of = |id: &NodeId| &self.cluster.nodes[*id].node;
        let is_inside = |id: &NodeId| {
            group.place.0.last().is_none_or(|label| {
                node_of(id).labels.get(&label.key).map(|it| it.as_str()) == label.value.as_deref()
            })
        };
        let nodes: Vec<_> = around.iter().copied().filter(is_inside).collect();
        let mut children = Vec::new();
        if !group.folded && group.page.is_none() {
            children.extend(group.groups.iter().map(|inner| self.group(inner, &nodes)));
            children.extend(group.nodes.iter().filter_map(|view| {
                Some(self.node(view, *nodes.iter().find(|id| node_of(id).name == view.name)?))
            }));
        }
        let is_leaving = |id: &NodeId| self.cluster.nodes[*id].stage == NodeStage::Leaving;
        let heat: Vec<_> = nodes.iter().map(|node| self.heat(*node)).collect();
        let condition = match () {
            _ if nodes.is_empty() && group.fleet.can_grow => Condition::Possible,
            _ if nodes.is_empty() => Condition::Up,
            _ if nodes.len() == group.fleet.arriving as usize => Condition::Arriving,
            _ if heat.iter().all(Option::is_none) => Condition::Down,
            _ if nodes.iter().all(is_leaving) => Condition::Leaving,
            _ if nodes.iter().all(|id| node_of(id).unschedulable) => Condition::Cordoned,
            _ => Condition::Up,
        };
        let pods = Pods {
            drawn: children.iter().flat_map(|child| child.pods.drawn.clone()).collect(),
            total: nodes.iter().map(|node| self.count(*node)).sum(),
        };
        let title = match group.place.0.is_empty() {
            true => words::count(nodes.len(), "node"),
            false => group.title.clone(),
        };
        let domain = self.leading(&group.domains);
        let note = match condition {
            _ if group.place.0.len() != 1 || self.only.is_some() => None,
            Condition::Possible => Some("could have nodes".into()),
            _ => group.fleet.cost.map(|cost| cost.to_string()),
        };
        Tile {
            kind: TileKind::Group,
            title,
            condition,
            note,
            children,
            pods,
            heat,
            domain,
            usage: None,
            cells: Vec::new(),
            outlines: self.outlines(&group.pod_groups),
        }
    }

    /// Boxes colour pods by something else than their workload.
    fn outlines(&self, groups: &[PodGroupView]) -> Vec<Outline> {
        if self.box_name.is_some() { Vec::new() } else { gpus::outlines(self.frame, groups) }
    }

    fn node(&self, node: &NodeView, id: NodeId) -> Tile {
        let is_down = node.health != Health::Ready;
        let drawn: Vec<_> =
            node.pods.shown.iter().filter_map(|pod| self.token(pod, is_down)).collect();
        let features = self.frame.features;
        let condition = match node.health {
            Health::NotReady => Condition::NotReady,
            Health::Silent => Condition::Down,
            Health::Ready if node.arrival().is_some() => Condition::Arriving,
            Health::Ready if node.is_leaving() => Condition::Leaving,
            Health::Ready if node.cordoned => Condition::Cordoned,
            Health::Ready => Condition::Up,
        };
        Tile {
            kind: TileKind::Node,
            title: node.name.clone(),
            condition,
            note: (node.arrival().map(|arrival| arrival.countdown(self.frame.time_ms)))
                .or_else(|| condition.name().map(String::from))
                .or_else(|| node.held.clone())
                .or_else(|| Some(node.machine.as_ref()?.kind.clone())),
            children: Vec::new(),
            cells: gpus::cells(if features.gpus { &node.gpu_cells } else { &[] }, &drawn),
            outlines: self.outlines(node.outline.as_slice()),
            pods: Pods { drawn, total: self.count(id) },
            heat: vec![self.heat(id)],
            domain: self.leading(&node.domains),
            usage: match () {
                _ if condition == Condition::Arriving => None,
                _ if features.gpus && node.gpus.total > 0 => Some(("GPU", node.gpus)),
                _ if features.cpu => Some(("CPU", node.cpu_millis)),
                _ => None,
            },
        }
    }

    fn token(&self, pod: &PodView, is_on_dead_node: bool) -> Option<Token> {
        let series = match self.box_name {
            Some(name) => name(self.cluster, self.cluster.pod_by_key(&pod.id)?),
            None => series_of(self.frame, pod.workload)?,
        };
        let is_old = self.box_name.is_none() && pod.revision.is_some_and(|revision| revision.old);
        let look = match pod.state {
            PodState::Waiting => Look::Waiting,
            PodState::Pending => Look::Pending,
            PodState::Terminating if pod.is_preempted => Look::Preempted,
            PodState::Terminating => Look::Terminating,
            PodState::Finished => Look::Finished,
            PodState::Unready => Look::Down,
            _ if is_on_dead_node => Look::Down,
            PodState::Starting => Look::Starting,
            PodState::Running if is_old => Look::Old,
            PodState::Running => Look::Running,
        };
        let leading = self.frame.leading_constraint;
        let is_counted = pod.counted_in.iter().any(|domain| domain.constraint == leading);
        (self.only.is_none_or(|only| *only == series)).then(|| Token {
            id: pod.id.clone(),
            badge: pod.badge.clone(),
            series,
            look,
            is_counted,
        })
    }
}
