//! The nodes that exist or are on their way, as Karpenter sees them. Mirrors `ExistingNode`.

use super::shape::required_terms;
use crate::cluster::{Cluster, LiveNode, Load, NodeId, NodeStage, WorkloadId};
use crate::controllers::daemon_set::add_tolerations;
use crate::model::{Effect, Node, PodSpec, Resources, Selector, Taint, Text, keys};

pub struct Daemon {
    workload: WorkloadId,
    pub spec: PodSpec,
    pub terms: Vec<Selector>,
}

pub struct Host<'a> {
    pub id: NodeId,
    pub node: &'a Node,
    pub is_initialised: bool,
    /// Without those that go away as it starts.
    pub taints: Vec<Taint>,
    /// With the DaemonSet pods that it has yet to get.
    pub load: Load,
}

impl Daemon {
    pub fn all(cluster: &Cluster) -> Vec<Self> {
        let sets = cluster
            .workloads
            .iter()
            .filter(|(_, live)| live.spec.kind.is_one_per_node() && !live.spec.is_deleted);
        sets.map(|(workload, live)| {
            let mut spec = (*live.spec.template.spec).clone();
            add_tolerations(&mut spec);
            Self { workload, terms: required_terms(&spec), spec }
        })
        .collect()
    }

    pub fn tolerates(&self, taints: &[Taint]) -> bool {
        taints.iter().all(|taint| {
            taint.effect == Effect::PreferNoSchedule
                || taint.is_tolerated_by(&self.spec.tolerations)
        })
    }
}

impl<'a> Host<'a> {
    /// Those that are not being removed, in the order in which they are tried.
    pub fn all(cluster: &'a Cluster, daemons: &[Daemon]) -> Vec<Self> {
        let nodes = cluster.live_and_arriving_nodes();
        let staying = nodes.filter(|(_, live)| live.stage != NodeStage::Leaving);
        let mut hosts: Vec<_> =
            staying.map(|(id, live)| Self::new(cluster, id, live, daemons)).collect();
        hosts.sort_by_key(|host| (!host.is_initialised, &host.node.name));
        hosts
    }

    fn new(cluster: &Cluster, id: NodeId, live: &'a LiveNode, daemons: &[Daemon]) -> Self {
        let (node, is_initialised) = (&*live.node, live.stage == NodeStage::InService);
        let mut taints = node.taints.clone();
        if !is_initialised {
            let pool = cluster.referenced.karpenter.pool_of(&node.labels);
            let startup = pool.map_or(&[][..], |pool| &pool.startup_taints);
            taints.retain(|taint| taint.key != keys::NOT_READY && !startup.contains(taint));
        }
        let mut load = live.load.clone();
        for daemon in daemons.iter().filter(|own| own.spec.selects(node) && own.tolerates(&taints))
        {
            if live.pods.iter().all(|pod| cluster.pods[*pod].facts.workload != daemon.workload) {
                load.add(&daemon.spec, 1);
            }
        }
        Self { id, node, is_initialised, taints, load }
    }

    pub fn domain(&self, key: &str) -> Option<&'a Text> {
        self.node.labels.get(key).or((key == keys::HOSTNAME).then_some(&self.node.name))
    }
}

pub fn has_room(allocatable: &Resources, load: &Load, spec: &PodSpec) -> bool {
    let fits = |(name, asked): (&str, i64)| {
        asked.saturating_add(load.requested.get(name)) <= allocatable.get(name)
    };
    spec.requests.real.iter().all(fits) && load.pods < allocatable.get(keys::PODS)
}

pub fn has_free_ports(load: &Load, spec: &PodSpec) -> bool {
    spec.host_ports.iter().all(|port| !load.ports.iter().any(|held| held.conflicts_with(port)))
}
