//! One profile of a KubeSchedulerConfiguration.

use super::{NodeAffinity, Text, TopologySpreadConstraint, keys};

pub const DEFAULT_SCHEDULER: &str = "default-scheduler";

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub name: Text,
    /// In the order that decides a rejected node's reason.
    pub filters: Vec<Plugin>,
    /// With their weights.
    pub scorers: Vec<(Plugin, i64)>,
    pub post_filters: Vec<Plugin>,
    /// `None` for `defaultingType: System`.
    pub default_constraints: Option<Vec<TopologySpreadConstraint>>,
    pub fit_strategy: FitStrategy,
    pub fit_resources: Vec<(Text, i64)>,
    pub ignored_resources: Vec<Text>,
    pub ignored_resource_groups: Vec<Text>,
    pub balanced_resources: Vec<Text>,
    pub added_affinity: NodeAffinity,
    pub hard_pod_affinity_weight: i64,
    pub ignores_preferred_terms_of_existing_pods: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FitStrategy {
    LeastAllocated,
    MostAllocated,
    /// Points of (utilisation, score), both out of 100.
    RequestedToCapacityRatio(Vec<(i64, i64)>),
}

/// The plugins that can bear on a simulated decision, under upstream's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Plugin {
    NodeUnschedulable,
    TaintToleration,
    NodeAffinity,
    NodePorts,
    NodeResourcesFit,
    VolumeBinding,
    VolumeZone,
    PodTopologySpread,
    InterPodAffinity,
    DynamicResources,
    DefaultPreemption,
    NodeResourcesBalancedAllocation,
    ImageLocality,
}

impl Plugin {
    /// In upstream's default order.
    pub const ALL: [Self; 13] = [
        Self::NodeUnschedulable,
        Self::TaintToleration,
        Self::NodeAffinity,
        Self::NodePorts,
        Self::NodeResourcesFit,
        Self::VolumeBinding,
        Self::VolumeZone,
        Self::PodTopologySpread,
        Self::InterPodAffinity,
        Self::DynamicResources,
        Self::DefaultPreemption,
        Self::NodeResourcesBalancedAllocation,
        Self::ImageLocality,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::NodeUnschedulable => "NodeUnschedulable",
            Self::TaintToleration => "TaintToleration",
            Self::NodeAffinity => "NodeAffinity",
            Self::NodePorts => "NodePorts",
            Self::NodeResourcesFit => "NodeResourcesFit",
            Self::VolumeBinding => "VolumeBinding",
            Self::VolumeZone => "VolumeZone",
            Self::PodTopologySpread => "PodTopologySpread",
            Self::InterPodAffinity => "InterPodAffinity",
            Self::DynamicResources => "DynamicResources",
            Self::DefaultPreemption => "DefaultPreemption",
            Self::NodeResourcesBalancedAllocation => "NodeResourcesBalancedAllocation",
            Self::ImageLocality => "ImageLocality",
        }
    }

    pub fn filters(self) -> bool {
        self <= Self::InterPodAffinity
    }

    pub fn post_filters(self) -> bool {
        matches!(self, Self::DynamicResources | Self::DefaultPreemption)
    }

    /// `None` for a plugin that does not score.
    pub fn default_weight(self) -> Option<i64> {
        match self {
            Self::TaintToleration => Some(3),
            Self::NodeAffinity | Self::PodTopologySpread | Self::InterPodAffinity => Some(2),
            Self::NodeResourcesFit
            | Self::NodeResourcesBalancedAllocation
            | Self::ImageLocality => Some(1),
            _ => None,
        }
    }
}

impl Default for Profile {
    fn default() -> Self {
        let plugins = Plugin::ALL.into_iter();
        Self {
            name: DEFAULT_SCHEDULER.into(),
            filters: plugins.clone().filter(|plugin| plugin.filters()).collect(),
            post_filters: plugins.clone().filter(|plugin| plugin.post_filters()).collect(),
            scorers: plugins
                .filter_map(|plugin| Some((plugin, plugin.default_weight()?)))
                .collect(),
            default_constraints: None,
            fit_strategy: FitStrategy::LeastAllocated,
            fit_resources: vec![(keys::CPU.into(), 1), (keys::MEMORY.into(), 1)],
            ignored_resources: Vec::new(),
            ignored_resource_groups: Vec::new(),
            balanced_resources: vec![keys::CPU.into(), keys::MEMORY.into()],
            added_affinity: NodeAffinity::default(),
            hard_pod_affinity_weight: 1,
            ignores_preferred_terms_of_existing_pods: false,
        }
    }
}
