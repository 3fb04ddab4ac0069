//! Finds room for one pod set in a topology, or says why there is none.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use super::best_fit::{Mode, RoomTree, Subtree};
use super::snapshot::{Leaf, RoomQuestion, Snapshot};
use crate::cluster::{Cluster, DomainRoom, PodPlace, QueuedPodSet, Shortfall, Wait, WaitCause};
use crate::model::{
    Amounts, ResourceFlavor, Taint, Text, Toleration, Topology, TopologyRequest, keys, words,
};

/// How many domains a job's working lists.
const MOST_DOMAINS: usize = 12;

pub struct RoomRequest<'a> {
    pub set: &'a QueuedPodSet,
    pub flavor: &'a ResourceFlavor,
    pub topology: &'a Topology,
    /// The start of every path that may be used.
    pub within: &'a [Text],
}

pub struct Placement {
    pub places: Vec<PodPlace>,
    /// The domains that were weighed, those with pods first.
    pub domains: Vec<DomainRoom>,
}

/// Why a node has no room.
enum Exclusion<'a> {
    Taint(&'a Taint),
    NodeSelector,
    Affinity,
    Resource(&'a Text),
}

impl fmt::Display for Exclusion<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Taint(taint) => write!(out, "taint \"{taint}\""),
            Self::NodeSelector => out.write_str("nodeSelector"),
            Self::Affinity => out.write_str("affinity"),
            Self::Resource(name) => write!(out, "resource \"{name}\""),
        }
    }
}

/// The room of every leaf for one pod set.
struct Survey<'a> {
    request: &'a RoomRequest<'a>,
    question: &'a RoomQuestion,
    leaves: &'a [Leaf],
    tree: RoomTree,
}

pub fn tolerations(set: &QueuedPodSet, flavor: &ResourceFlavor) -> Vec<Toleration> {
    [&set.spec.tolerations[..], &flavor.tolerations[..]].concat()
}

pub fn mode(set: &QueuedPodSet, topology: &Topology) -> Mode {
    let level = |key: &Text| topology.levels.iter().position(|own| own == key);
    match &set.spec.topology_request {
        Some(TopologyRequest::Required(key)) => level(key).map(Mode::Required),
        Some(TopologyRequest::Preferred(key)) => level(key).map(Mode::Preferred),
        _ => None,
    }
    .unwrap_or(Mode::Unconstrained)
}

pub fn find(
    cluster: &Cluster,
    snapshot: &mut Snapshot,
    request: &RoomRequest,
) -> Result<Placement, Box<Wait>> {
    let RoomRequest { set, flavor, topology, within } = *request;
    let question = &RoomQuestion {
        node_labels: flavor.node_labels.clone(),
        levels: topology.levels.clone(),
        requests: set.requests(),
        tolerations: tolerations(set, flavor),
        node_selector: set.spec.node_selector.clone(),
        node_affinity: set.spec.node_affinity.clone(),
    };
    let leaves = snapshot.leaves(cluster, flavor, topology);
    let mut rooms = snapshot.rooms(&leaves, question, |snapshot, leaf| {
        let is_allowed = exclusion(cluster, leaf, topology, question).is_none();
        let free = is_allowed.then(|| snapshot.free(leaf, &question.requests));
        free.and_then(|free| scarcest(&question.requests, &free)).map_or(0, |(_, room)| room)
    });
    let within = leaves.within(within);
    let tree =
        RoomTree { levels: topology.levels.len(), leaves: rooms.drain(within.clone()).collect() };
    let survey = Survey { request, question, leaves: &leaves.all[within], tree };
    let mode = mode(set, topology);
    let Some(shares) = survey.tree.assign(mode, set.count.into()) else {
        return Err(survey.wait(cluster, snapshot, mode).into());
    };
    let place = |&(index, count): &(usize, u64)| PodPlace {
        path: survey.leaves[index].path.clone(),
        node: Some(survey.leaves[index].nodes[0]).filter(|_| request.topology.ends_in_hosts()),
        count: count as u32,
    };
    Ok(Placement {
        places: shares.iter().map(place).collect(),
        domains: survey.domains(mode, &shares),
    })
}

/// Only a leaf that is a node can be excluded.
fn exclusion<'a>(
    cluster: &'a Cluster,
    leaf: &Leaf,
    topology: &Topology,
    question: &RoomQuestion,
) -> Option<Exclusion<'a>> {
    let node = topology.ends_in_hosts().then(|| &cluster.nodes[leaf.nodes[0]].node)?;
    match node.barring_taint(&question.tolerations) {
        Some(taint) => Some(Exclusion::Taint(taint)),
        None if !question.node_selector.matches(&node.labels) => Some(Exclusion::NodeSelector),
        None if !question.node_affinity.allows(node) => Some(Exclusion::Affinity),
        None => None,
    }
}

/// The resource that leaves least room, the first by name among equals, and that room in pods.
fn scarcest<'a>(requests: &'a Amounts, free: &[i64]) -> Option<(&'a Text, u64)> {
    // No pod set is larger than a u32, so sums of rooms cannot overflow.
    let room = |asked: i64, free: i64| (free / asked).min(u32::MAX.into()) as u64;
    let rooms = requests.iter().zip(free).map(|((name, asked), free)| (name, room(*asked, *free)));
    rooms.min_by_key(|(_, room)| *room)
}

impl<'a> Survey<'a> {
    /// Why each leaf without room has none, and the pods that would fit if all that is free on the
    /// allowed nodes were in one place.
    fn exclusions(&self, cluster: &'a Cluster, snapshot: &Snapshot) -> (Vec<Exclusion<'a>>, u64) {
        let requests = &self.question.requests;
        let (mut exclusions, mut pooled) = (Vec::new(), vec![0i64; requests.len()]);
        for leaf in self.leaves {
            if let Some(own) = exclusion(cluster, leaf, self.request.topology, self.question) {
                exclusions.push(own);
                continue;
            }
            let free = snapshot.free(leaf, requests);
            pooled.iter_mut().zip(&free).for_each(|(sum, free)| *sum = sum.saturating_add(*free));
            if let Some((resource, 0)) = scarcest(requests, &free) {
                exclusions.push(Exclusion::Resource(resource));
            }
        }
        (exclusions, scarcest(requests, &pooled).map_or(0, |(_, room)| room))
    }

    fn level(&self, mode: Mode) -> usize {
        match mode {
            Mode::Required(level) | Mode::Preferred(level) => level,
            Mode::Unconstrained => self.request.topology.levels.len() - 1,
        }
    }

    fn domains(&self, mode: Mode, shares: &[(usize, u64)]) -> Vec<DomainRoom> {
        let level = self.level(mode);
        let assigned = |domain: &Subtree| -> u64 {
            let from = &shares[shares.partition_point(|(leaf, _)| *leaf < domain.leaves.start)..];
            from.iter()
                .take_while(|(leaf, _)| *leaf < domain.leaves.end)
                .map(|(_, pods)| pods)
                .sum()
        };
        let mut domains = self.tree.level(level);
        domains.sort_by_cached_key(|domain| Reverse((assigned(domain), domain.room)));
        let described = domains.iter().take(MOST_DOMAINS).map(|domain| {
            let leaves = &self.leaves[domain.leaves.clone()];
            DomainRoom {
                level: self.request.topology.levels[level].clone(),
                name: leaves[0].path[level].clone(),
                nodes: leaves.iter().flat_map(|leaf| leaf.nodes.iter().copied()).collect(),
                room: domain.room,
                assigned: assigned(domain),
            }
        });
        described.collect()
    }

    fn wait(&self, cluster: &'a Cluster, snapshot: &Snapshot, mode: Mode) -> Wait {
        let RoomRequest { set, flavor, topology, .. } = self.request;
        if self.leaves.is_empty() {
            let reason = format!(
                "finds no Ready, uncordoned node with the labels of the flavor {} and of its topology",
                flavor.name
            );
            let message =
                format!("no topology domains at level: {}", topology.levels[self.level(mode)]);
            return Wait::new(WaitCause::Capacity, reason, Some(message));
        }
        let all = Subtree { leaves: 0..self.leaves.len(), room: self.tree.room() };
        let best = match mode {
            Mode::Required(level) => self
                .tree
                .level(level)
                .into_iter()
                .min_by_key(|domain| Reverse(domain.room))
                .unwrap_or(all),
            _ => all,
        };
        let usable = best
            .leaves
            .map(|leaf| (self.leaves[leaf].nodes[0], self.tree.leaves[leaf].room as u32));
        let usable = usable.filter(|(_, room)| *room > 0 && topology.ends_in_hosts()).collect();
        let (exclusions, pooled_room) = self.exclusions(cluster, snapshot);
        let is_scattered = pooled_room >= set.count.into();
        Wait {
            cause: if is_scattered { WaitCause::Fragmentation } else { WaitCause::Capacity },
            reason: self.reason(mode, best.room, self.needs_whole_nodes(cluster)),
            message: Some(self.message(best.room, &exclusions)),
            shortfall: Some(Shortfall {
                set: (*set).clone(),
                domains: self.domains(mode, &[]),
                usable,
            }),
        }
    }

    /// Whether a pod takes all of some resource, on each node that has enough of everything for it.
    fn needs_whole_nodes(&self, cluster: &Cluster) -> bool {
        let requests = &self.question.requests;
        let sizes = self.leaves.iter().map(|leaf| &cluster.nodes[leaf.nodes[0]].node.allocatable);
        let mut fitting = sizes
            .filter(|size| requests.iter().all(|(name, asked)| size.get(name) >= *asked))
            .peekable();
        self.request.topology.ends_in_hosts()
            && fitting.peek().is_some()
            && fitting.all(|size| requests.iter().any(|(name, asked)| size.get(name) == *asked))
    }

    fn reason(&self, mode: Mode, room: u64, needs_whole_nodes: bool) -> String {
        let RoomRequest { set, topology, .. } = self.request;
        let (needs, has) = match needs_whole_nodes {
            true => (words::count(set.count, "free node"), room.to_string()),
            false => {
                (format!("room for {}", words::count(set.count, "pod")), format!("room for {room}"))
            }
        };
        match mode {
            Mode::Required(level) => {
                let level = keys::level(&topology.levels[level]);
                format!("needs {needs} in one {level}; the best has {has}")
            }
            _ => format!("needs {needs}; the cluster has {has}"),
        }
    }

    /// Mirrors `notFitMessage`.
    fn message(&self, room: u64, exclusions: &[Exclusion]) -> String {
        let (name, count) = (&self.request.topology.name, self.request.set.count);
        let fit = match room {
            0 => format!("topology \"{name}\" doesn't allow to fit any of {count} pod(s)"),
            _ => format!("topology \"{name}\" allows to fit only {room} out of {count} pod(s)"),
        };
        let mut tallies = BTreeMap::<String, u32>::new();
        for exclusion in exclusions {
            *tallies.entry(exclusion.to_string()).or_default() += 1;
        }
        let tallies: Vec<_> =
            tallies.iter().map(|(why, nodes)| format!("{why}: {nodes}")).collect();
        match tallies.is_empty() {
            true => fit,
            false => format!(
                "{fit}. Total nodes: {}; excluded: {}",
                self.leaves.len(),
                tallies.join(", ")
            ),
        }
    }
}
