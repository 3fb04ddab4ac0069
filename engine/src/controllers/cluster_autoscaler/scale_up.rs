//! Which group to grow for the Pending pods. Mirrors `ScaleUpOrchestrator.ScaleUp`.

use std::cmp::Reverse;
use std::rc::Rc;

use super::balancing::{are_similar, share_out};
use super::estimator::{EqualPods, Estimate, Supply, share};
use super::expander::{self, Choice};
use super::groups::{Group, Template, as_seen, is_healthy};
use crate::cluster::{Cluster, NodeId, PodClassId, PodId};
use crate::model::{AutoscalerOptions, StableHash, Text, keys};
use crate::scheduler::{Objection, Snapshot};

/// `--max-nodes-per-scaleup`.
const MOST_NODES_AT_ONCE: u32 = 1000;

/// One look at the cluster.
pub struct Scan<'a> {
    pub cluster: &'a Cluster,
    pub groups: Vec<Group>,
    /// One for each group.
    pub templates: Vec<Template>,
    /// The pods that fit neither a node nor one that is on its way.
    pub unhelped: Vec<EqualPods>,
    /// How many others do fit one.
    pub provided_for: usize,
    options: Rc<AutoscalerOptions>,
    snapshot: Snapshot,
    is_cluster_healthy: bool,
}

/// What keeps a group from growing for any pod.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    MaxSize,
    MaxNodesTotal,
    UnhealthyCluster,
    UnhealthyGroup,
    /// Its zone has failed, so the cloud cannot start its machines.
    Backoff,
}

/// Why a group does not grow for a pod. Both can hold.
pub struct Obstacle {
    pub limit: Option<Limit>,
    pub objection: Option<Objection>,
}

/// Upstream's `expander.Option`.
pub struct Expansion {
    /// An index into the groups, as are those in `similar`, which begins with it.
    pub group: usize,
    pub similar: Vec<usize>,
    pub nodes: u32,
    pub pods: Vec<PodId>,
    /// As shares of the new nodes' room.
    pub unused_cpu: f64,
    pub unused_memory: f64,
    /// For the first pod, with the new nodes and their pods.
    pub domains: Option<CountsByDomain>,
}

/// The counts of one constraint, by domain.
pub struct CountsByDomain {
    pub key: Text,
    pub counts: Vec<(Text, i32)>,
}

pub struct ScaleUp {
    pub expansions: Vec<Expansion>,
    pub choice: Choice,
    /// How many nodes each group gets.
    pub increases: Vec<(usize, u32)>,
}

/// The pods that the scheduler has failed, highest priority first. A new node would not help one
/// that belongs to its node.
pub fn unschedulable(cluster: &Cluster) -> Vec<EqualPods> {
    let waiting = cluster.classes.iter().filter(|(_, live)| live.counts.unplaced > 0);
    let sets = waiting.map(|(class, live)| {
        let has_failed = |pod: &PodId| {
            let status = &cluster.pods[*pod].status;
            status.class == class
                && status.awaits_node()
                && status.attempts > 0
                && cluster.nominations.node_of(*pod).is_none()
                && !cluster.is_tied_to_node(*pod)
        };
        EqualPods { class, pods: live.members.iter().copied().filter(has_failed).collect() }
    });
    let mut sets: Vec<_> = sets.filter(|set| !set.pods.is_empty()).collect();
    sets.sort_by_key(|set| Reverse(cluster.classes[set.class].class.priority));
    sets
}

/// Each pod of a StatefulSet has its own pod class. Asking about all of them at once is far cheaper.
fn join_siblings(snapshot: &mut Snapshot, mut sets: Vec<EqualPods>) -> Vec<EqualPods> {
    sets.dedup_by(|next, first| {
        let workload = |set: &EqualPods| snapshot.cluster().classes[set.class].class.workload;
        let are_alike =
            workload(first) == workload(next) && snapshot.are_alike(first.class, next.class);
        if are_alike {
            first.pods.append(&mut next.pods);
        }
        are_alike
    });
    sets
}

impl<'a> Scan<'a> {
    /// `pending` must hold no expendable pod.
    pub fn new(cluster: &'a Cluster, pending: Vec<EqualPods>) -> Self {
        let (groups, mut snapshot) = (Group::all(cluster), as_seen(cluster, Snapshot::of(cluster)));
        let mut templates: Vec<_> =
            groups.iter().map(|group| Template::new(cluster, group, &mut snapshot)).collect();
        for (group, template) in groups.iter().zip(&mut templates) {
            for node in &group.upcoming {
                snapshot.hide(*node);
                template.add_copy(&mut snapshot);
            }
        }
        let mut scan = Self {
            cluster,
            groups,
            templates,
            unhelped: Vec::new(),
            provided_for: 0,
            options: cluster.referenced.cluster_autoscaler.options(),
            snapshot,
            is_cluster_healthy: is_healthy(cluster, &cluster.node_order),
        };
        for set in join_siblings(&mut scan.snapshot, pending) {
            scan.filter_out_schedulable(&set.pods);
        }
        scan
    }

    fn filter_out_schedulable(&mut self, pods: &[PodId]) {
        for (index, &pod) in pods.iter().enumerate() {
            let class = self.cluster.pods[pod].status.class;
            let Some(node) = self.snapshot.next_fit(class, None) else {
                return self.unhelped.push(EqualPods { class, pods: pods[index..].into() });
            };
            self.snapshot.put(pod, Some(node));
            self.provided_for += 1;
        }
    }

    pub fn has_upcoming_nodes(&self) -> bool {
        self.groups.iter().any(|group| !group.upcoming.is_empty())
    }

    pub fn limit_of(&self, group: usize) -> Option<Limit> {
        let (cluster, group) = (self.cluster, &self.groups[group]);
        Some(match () {
            _ if !self.is_cluster_healthy => Limit::UnhealthyCluster,
            _ if self.total_headroom() == 0 => Limit::MaxNodesTotal,
            _ if !is_healthy(cluster, &group.members) => Limit::UnhealthyGroup,
            _ if group.headroom() == 0 => Limit::MaxSize,
            _ if cluster.fleet.is_in_failed_zone(&group.spec.template.labels) => Limit::Backoff,
            _ => return None,
        })
    }

    fn total_headroom(&self) -> u32 {
        self.options.max_nodes_total.map_or(u32::MAX, |most| {
            most.saturating_sub(self.cluster.live_and_arriving_nodes().count() as u32)
        })
    }

    /// Asks a question of the snapshot while it has one more node of a group.
    fn with_copy<T>(
        &mut self,
        group: usize,
        ask: impl FnOnce(&mut Snapshot, &[EqualPods], NodeId) -> T,
    ) -> T {
        let copy = self.templates[group].add_copy(&mut self.snapshot);
        let answer = ask(&mut self.snapshot, &self.unhelped, copy);
        self.templates[group].remove_copy(&mut self.snapshot, copy);
        answer
    }

    pub fn obstacle(&mut self, group: usize, class: PodClassId) -> Obstacle {
        let objection = self.with_copy(group, |snapshot, _, copy| snapshot.objection(class, copy));
        Obstacle { limit: self.limit_of(group), objection }
    }

    /// For each set of `unhelped`, whether one more node of the group would take a pod.
    fn sets_helped_by(&mut self, group: usize) -> Vec<bool> {
        if self.limit_of(group).is_some() {
            return vec![false; self.unhelped.len()];
        }
        self.with_copy(group, |snapshot, sets, copy| {
            sets.iter().map(|set| snapshot.first_fit_among(set.class, &[copy]).is_some()).collect()
        })
    }

    /// `None` if no group would help.
    pub fn scale_up(&mut self, hash: StableHash) -> Option<ScaleUp> {
        let all = 0..self.groups.len();
        let helped: Vec<_> = all.clone().map(|group| self.sets_helped_by(group)).collect();
        let expansions: Vec<_> = all.filter_map(|group| self.expansion(group, &helped)).collect();
        if expansions.is_empty() {
            return None;
        }
        let objects = &self.cluster.referenced.cluster_autoscaler;
        let choice = expander::choose(&expansions, &self.groups, objects, hash);
        let Expansion { similar, nodes, .. } = &expansions[choice.winner];
        let increases = share_out(&self.groups, similar, self.total_headroom().min(*nodes));
        Some(ScaleUp { expansions, choice, increases })
    }

    /// The group, and those that share its new nodes.
    fn similar_to(&self, group: usize, helped: &[Vec<bool>]) -> Vec<usize> {
        let is_similar = |other: &usize| {
            let (own, others) = (&self.templates[group], &self.templates[*other]);
            let ignored = &self.options.balancing_ignore_labels;
            self.options.balance_similar_node_groups
                && *other != group
                && helped[group].iter().zip(&helped[*other]).all(|(own, others)| own <= others)
                && are_similar(self.snapshot.cluster(), own, others, ignored)
        };
        std::iter::once(group).chain((0..self.groups.len()).filter(is_similar)).collect()
    }

    fn expansion(&mut self, group: usize, helped: &[Vec<bool>]) -> Option<Expansion> {
        if !helped[group].contains(&true) {
            return None;
        }
        let similar = self.similar_to(group, helped);
        let headroom = similar.iter().map(|own| self.groups[*own].headroom());
        let most = headroom.fold(0, u32::saturating_add).min(self.total_headroom());
        let most = most.min(MOST_NODES_AT_ONCE);
        let sets = self.unhelped.iter().zip(&helped[group]).filter(|(_, is_helped)| **is_helped);
        let (snapshot, template) = (&mut self.snapshot, &mut self.templates[group]);
        let mut supply = Supply { snapshot, template, most: most as usize };
        let estimate = Estimate::new(&mut supply, sets.map(|(set, _)| set).collect());
        let first = estimate.pods.first().map(|pod| self.cluster.pods[*pod].status.class);
        let domains = first.and_then(|class| domain_counts(supply.snapshot, class));
        estimate.undo(&mut supply);
        let (nodes, room) =
            (most.min(estimate.nodes.len() as u32), &supply.template.node.allocatable);
        let unused = |asked, each: i64| 1.0 - share(asked, each.saturating_mul(nodes.into()));
        (nodes > 0).then(|| Expansion {
            group,
            similar,
            nodes,
            unused_cpu: unused(estimate.requested.cpu, room.cpu),
            unused_memory: unused(estimate.requested.memory, room.memory),
            pods: estimate.pods,
            domains,
        })
    }

    pub fn domains(&mut self, class: PodClassId) -> Option<CountsByDomain> {
        domain_counts(&mut self.snapshot, class)
    }
}

/// Of the first hard constraint that is not on hosts.
fn domain_counts(snapshot: &mut Snapshot, class: PodClassId) -> Option<CountsByDomain> {
    let (_, plan) = snapshot.plan(class);
    let constraint = plan.plugins.spread.hard.iter().find(|own| own.spec.key != keys::HOSTNAME)?;
    let names = &constraint.domain_counts.topology.names;
    let names = constraint.domains.iter().map(|domain| names[*domain as usize].clone());
    let mut counts: Vec<_> = names.zip(constraint.counts()).collect();
    counts.sort();
    Some(CountsByDomain { key: constraint.spec.key.clone(), counts })
}
