use std::rc::Rc;

use super::{
    ClaimTemplate, ContainerRole, Effect, Labels, Node, NodeAffinity, Operator, PodTerm, Requests,
    ResourceList, ResourceRequirements, ScaleDownMark, Selector, Span, Text, Toleration,
    TopologyRequest, TopologySpreadConstraint, keys,
};

const DEFAULT_TOLERATION_SECONDS: i64 = 300;

/// The parts of a pod's spec that bear on where it runs and how it leaves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PodSpec {
    pub containers: Vec<Container>,
    /// The pod's own, beside its containers'.
    pub resources: ResourceRequirements,
    pub overhead: ResourceList,
    /// Follows from the fields above, by `add_up_requests`.
    pub requests: Requests,
    pub runtime_class: Text,
    pub host_ports: Vec<HostPort>,
    pub host_network: bool,
    pub node_selector: Selector,
    pub node_affinity: NodeAffinity,
    pub pod_terms: Vec<PodTerm>,
    pub spread: Vec<TopologySpreadConstraint>,
    pub tolerations: Vec<Toleration>,
    pub scheduler: Text,
    pub priority_class: Text,
    pub priority: Option<i32>,
    pub never_preempts: bool,
    /// Its `preemptionPolicy` is written out.
    pub has_preemption_policy: bool,
    /// It has `activeDeadlineSeconds`, which a quota's scope can ask for.
    pub has_deadline: bool,
    /// The PodGroup that its label or annotation names.
    pub pod_group: Text,
    pub gates: Vec<Text>,
    /// From its annotations for Kueue.
    pub topology_request: Option<TopologyRequest>,
    pub claims: Vec<Text>,
    pub ephemeral_claims: Vec<ClaimTemplate>,
    pub scale_down: ScaleDownMark,
    pub has_empty_dir: bool,
    pub has_host_path: bool,
    /// For how long after its creation `karpenter.sh/do-not-disrupt` holds. `i64::MAX` is for ever.
    pub do_not_disrupt_ms: Option<i64>,
    /// It has the annotation that lets the descheduler evict any pod.
    pub is_always_descheduled: bool,
    pub grace_seconds: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Container {
    pub name: Text,
    pub image: Text,
    pub role: ContainerRole,
    pub resources: Rc<ResourceRequirements>,
    pub delays: Delays,
}

/// In seconds: the initial delays of a container's probes, and the sleep of its preStop hook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Delays {
    pub startup: u32,
    pub readiness: u32,
    pub pre_stop: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostPort {
    pub port: i32,
    pub protocol: Text,
    /// `None` for every address.
    pub ip: Option<Text>,
}

/// Where a spec's parts were written. Kept apart so that equal specs can be shared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpecLines {
    pub spec: Span,
    pub constraints: Box<[Span]>,
    pub node_choice: Option<Span>,
    pub pod_affinity: Option<Span>,
    pub resources: Option<Span>,
}

/// A Pod object of the input.
#[derive(Clone, Debug)]
pub struct Pod {
    pub namespace: Text,
    pub name: Text,
    pub labels: Rc<Labels>,
    pub spec: Rc<PodSpec>,
    pub lines: Rc<SpecLines>,
    pub node: Option<Text>,
    pub owner: Option<Rc<Owner>>,
    pub phase: Phase,
    pub ready: bool,
    pub terminating: bool,
    pub deletion_cost: i32,
    pub restarts: u32,
    /// Seconds since 1970.
    pub created: Option<i64>,
    pub ready_since: Option<i64>,
    pub started: Option<i64>,
    pub nominated_node: Option<Text>,
    /// It is terminating because the scheduler preempted it.
    pub is_preempted: bool,
    /// The message of its PodScheduled condition.
    pub recorded_message: Option<Text>,
    /// What is wrong with its containers, such as CrashLoopBackOff.
    pub container_fault: Option<Text>,
    /// It was read back from a cluster.
    pub is_stored: bool,
}

/// The controller among an object's owner references.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Owner {
    pub kind: Text,
    pub name: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Pending,
    Running,
    Succeeded,
    Failed,
}

impl Phase {
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed)
    }
}

impl HostPort {
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let same_address = self.ip.is_none() || other.ip.is_none() || self.ip == other.ip;
        self.port == other.port && self.protocol == other.protocol && same_address
    }
}

impl PodSpec {
    /// Its node selector and required node affinity.
    pub fn selects(&self, node: &Node) -> bool {
        self.node_selector.matches(&node.labels) && self.node_affinity.allows(node)
    }

    /// False if it `selects` every node.
    pub fn chooses_nodes(&self) -> bool {
        !self.node_selector.is_empty() || self.node_affinity.required.is_some()
    }

    /// How long probes keep it from being Ready. A container starts once the sidecars before it
    /// have passed their startup probes.
    pub fn ready_delay_seconds(&self) -> i64 {
        let (mut start, mut ready) = (0, 0);
        for role in [ContainerRole::Sidecar, ContainerRole::Regular] {
            for Container { delays, .. } in self.containers.iter().filter(|own| own.role == role) {
                ready = ready.max(start + i64::from(delays.startup.max(delays.readiness)));
                if role == ContainerRole::Sidecar {
                    start += i64::from(delays.startup);
                }
            }
        }
        ready
    }

    /// The containers' hooks run side by side.
    pub fn pre_stop_seconds(&self) -> i64 {
        self.containers.iter().map(|own| own.delays.pre_stop.into()).max().unwrap_or(0)
    }

    /// What the API server does to a new pod with these labels.
    pub fn admit(&mut self, namespace: &Text, labels: &Labels) {
        for constraint in &mut self.spread {
            constraint.narrow_to(labels);
        }
        for term in &mut self.pod_terms {
            let (same, other) = (
                std::mem::take(&mut term.match_label_keys),
                std::mem::take(&mut term.mismatch_label_keys),
            );
            if let Some(selector) = &mut term.selector {
                selector.require_own(&same, Operator::In, labels);
                selector.require_own(&other, Operator::NotIn, labels);
            }
            if term.namespaces.is_empty() && term.namespace_selector.is_none() {
                term.namespaces.push(namespace.clone());
            }
        }
        for key in [keys::NOT_READY, keys::UNREACHABLE] {
            if !self.tolerations.iter().any(|held| held.covers(key, Effect::NoExecute)) {
                let seconds = Some(DEFAULT_TOLERATION_SECONDS);
                self.tolerations.push(Toleration::of_any_value(key, Effect::NoExecute, seconds));
            }
        }
    }

    /// The keys of the pod's labels that `admit` reads.
    pub fn label_keys(&self) -> impl Iterator<Item = &Text> {
        let of_terms = self.pod_terms.iter();
        let of_terms =
            of_terms.flat_map(|term| [&term.match_label_keys, &term.mismatch_label_keys]);
        self.spread.iter().map(|own| &own.match_label_keys).chain(of_terms).flatten()
    }
}
