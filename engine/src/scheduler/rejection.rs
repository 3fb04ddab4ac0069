//! Why a filter turns a node down.

use super::Plan;
use super::framework::NodeInfo;
use super::plugins::{
    inter_pod_affinity, node_affinity, node_ports, node_resources_fit, node_unschedulable, spread,
    taint_toleration, volume_binding, volume_zone,
};
use crate::cluster::{Cluster, NodeId, PodId};
use crate::model::{Plugin, Text};

/// A rejection has a variant of its own only if it holds data or another module matches on it.
#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    /// The pod names other nodes in its affinity, so this one is not even filtered.
    NotNamed,
    Cordoned,
    Tainted,
    Unselected,
    UnselectedByProfile,
    PortTaken,
    /// `beyond_capacity` is set when a request exceeds what the empty node has.
    Insufficient {
        resources: Vec<Text>,
        beyond_capacity: bool,
    },
    VolumeElsewhere,
    VolumeCannotBeMade,
    VolumeZone,
    /// These two hold the index of the hard constraint.
    Skew(usize),
    MissingLabel(usize),
    AntiAffinity,
    /// What a filter finds once the node's nominated pods, such as this one, are added to it.
    Held(PodId, Box<Rejection>),
    Other(&'static Reason),
}

/// One of upstream's `ErrReason` constants. Each is declared in its plugin's file.
#[derive(Debug, PartialEq)]
pub struct Reason {
    pub(super) plugin: Plugin,
    pub(super) message: &'static str,
    /// Upstream's Unschedulable, as against UnschedulableAndUnresolvable.
    pub(super) preemption_might_help: bool,
}

impl Rejection {
    fn reason(&self) -> &'static Reason {
        match self {
            Self::NotNamed => &node_affinity::NOT_NAMED,
            Self::Cordoned => &node_unschedulable::CORDONED,
            Self::Tainted => &taint_toleration::TAINTED,
            Self::Unselected => &node_affinity::UNSELECTED,
            Self::UnselectedByProfile => &node_affinity::UNSELECTED_BY_PROFILE,
            Self::PortTaken => &node_ports::PORT_TAKEN,
            Self::Insufficient { beyond_capacity: false, .. } => &node_resources_fit::INSUFFICIENT,
            Self::Insufficient { .. } => &node_resources_fit::BEYOND_CAPACITY,
            Self::VolumeElsewhere => &volume_binding::ELSEWHERE,
            Self::VolumeCannotBeMade => &volume_binding::CANNOT_BE_MADE,
            Self::VolumeZone => &volume_zone::OTHER_ZONE,
            Self::Skew(_) => &spread::SKEW,
            Self::MissingLabel(_) => &spread::MISSING_LABEL,
            Self::AntiAffinity => &inter_pod_affinity::ANTI_AFFINITY,
            Self::Held(_, why) => why.reason(),
            Self::Other(reason) => reason,
        }
    }

    pub fn plugin(&self) -> Plugin {
        self.reason().plugin
    }

    pub(super) fn preemption_might_help(&self) -> bool {
        self.reason().preemption_might_help
    }

    /// In the scheduler's words.
    pub fn reasons(&self) -> Vec<String> {
        match self {
            Self::Insufficient { resources, .. } => {
                resources.iter().map(node_resources_fit::message).collect()
            }
            Self::Held(_, why) => why.reasons(),
            _ => vec![self.reason().message.into()],
        }
    }

    /// A few words: "zone skew".
    pub fn short(&self, plan: &Plan) -> String {
        match self {
            Self::Held(..) => "room held".into(),
            _ => plan.plugins.filter(self.plugin()).short(self),
        }
    }

    /// What follows the node's name in a sentence: "is cordoned". It also follows "every node",
    /// where "does not" would be ambiguous.
    pub fn predicate(&self, cluster: &Cluster, plan: &Plan, id: NodeId) -> String {
        match self {
            Self::Held(pod, _) => format!("holds room for {}", cluster.pod_title(*pod)),
            _ => plan.plugins.filter(self.plugin()).predicate(self, NodeInfo::new(cluster, id)),
        }
    }
}
