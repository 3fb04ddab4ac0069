//! Why a filter turns a node down.

use crate::model::{Plugin, Text, keys};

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
    Affinity,
    AntiAffinity,
    OthersAntiAffinity,
}

impl Rejection {
    pub fn plugin(&self) -> Plugin {
        match self {
            Self::Cordoned => Plugin::NodeUnschedulable,
            Self::Tainted => Plugin::TaintToleration,
            Self::NotNamed | Self::Unselected | Self::UnselectedByProfile => Plugin::NodeAffinity,
            Self::PortTaken => Plugin::NodePorts,
            Self::Insufficient { .. } => Plugin::NodeResourcesFit,
            Self::VolumeElsewhere | Self::VolumeCannotBeMade => Plugin::VolumeBinding,
            Self::VolumeZone => Plugin::VolumeZone,
            Self::Skew(_) | Self::MissingLabel(_) => Plugin::PodTopologySpread,
            Self::Affinity | Self::AntiAffinity | Self::OthersAntiAffinity => {
                Plugin::InterPodAffinity
            }
        }
    }

    /// Upstream's Unschedulable, as against UnschedulableAndUnresolvable.
    pub fn preemption_might_help(&self) -> bool {
        matches!(
            self,
            Self::PortTaken
                | Self::Insufficient { beyond_capacity: false, .. }
                | Self::Skew(_)
                | Self::AntiAffinity
                | Self::OthersAntiAffinity
        )
    }

    /// In the scheduler's words.
    pub fn reasons(&self) -> Vec<String> {
        let reason = match self {
            Self::Insufficient { resources, .. } => {
                let lacking = |name: &Text| {
                    if name == keys::PODS {
                        "Too many pods".into()
                    } else {
                        format!("Insufficient {name}")
                    }
                };
                return resources.iter().map(lacking).collect();
            }
            Self::NotNamed => "didn't satisfy plugin(s) [NodeAffinity]",
            Self::Cordoned => "were unschedulable",
            Self::Tainted => "had untolerated taint(s)",
            Self::Unselected => "didn't match Pod's node affinity/selector",
            Self::UnselectedByProfile => "didn't match scheduler-enforced node affinity",
            Self::PortTaken => "didn't have free ports for the requested pod ports",
            Self::VolumeElsewhere => "didn't match PersistentVolume's node affinity",
            Self::VolumeCannotBeMade => "didn't find available persistent volumes to bind",
            Self::VolumeZone => "had no available volume zone",
            Self::Skew(_) => "didn't match pod topology spread constraints",
            Self::MissingLabel(_) => {
                "didn't match pod topology spread constraints (missing required label)"
            }
            Self::Affinity => "didn't match pod affinity rules",
            Self::AntiAffinity => "didn't match pod anti-affinity rules",
            Self::OthersAntiAffinity => "didn't satisfy existing pods anti-affinity rules",
        };
        vec![format!("node(s) {reason}")]
    }
}
