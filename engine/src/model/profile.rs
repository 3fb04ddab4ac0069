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

/// The one list of the plugins that can bear on a simulated decision, in upstream's default order.
///
/// A row has upstream's name, the plugin's file and type in `scheduler/plugins`, and its extension
/// points. `score` takes the default weight, a column heading, and what a high score stands for.
/// The rows go to the macro `$declare`, so that this module makes `Plugin` from them and the
/// scheduler makes its dispatch.
macro_rules! plugin_list {
    ($declare:ident) => {
        $declare! {
            NodeUnschedulable in node_unschedulable::NodeUnschedulable: filter;
            TaintToleration in taint_toleration::TaintToleration:
                filter, score(3, "Taints", "having fewer PreferNoSchedule taints");
            NodeAffinity in node_affinity::NodeAffinityPlugin:
                filter, score(2, "Node affinity", "the pod's preferred node affinity");
            NodePorts in node_ports::NodePorts: filter;
            NodeResourcesFit in node_resources_fit::NodeResourcesFit:
                filter, score(1, "Fit", "the score for how full a node is");
            VolumeRestrictions in volume_restrictions::VolumeRestrictions: filter;
            NodeVolumeLimits in volume_limits::NodeVolumeLimits: filter;
            VolumeBinding in volume_binding::VolumeBinding: filter;
            VolumeZone in volume_zone::VolumeZone: filter;
            PodTopologySpread in spread::PodTopologySpread:
                filter, score(2, "Spread", "having fewer of these pods nearby");
            InterPodAffinity in inter_pod_affinity::InterPodAffinity:
                filter, score(2, "Pod affinity", "pod affinity and anti-affinity");
            DynamicResources in dynamic_resources::DynamicResources: post_filter;
            DefaultPreemption in default_preemption::DefaultPreemption: post_filter;
            NodeResourcesBalancedAllocation in balanced_allocation::BalancedAllocation:
                score(1, "Balance", "a more even use of CPU and memory");
            ImageLocality in image_locality::ImageLocality:
                score(1, "Image", "already holding the image");
        }
    };
}
pub(crate) use plugin_list;

macro_rules! declare_plugin {
    ($($name:ident in $file:ident :: $state:ident: $($point:ident $(($($argument:expr),*))?),+;)*) => {
        /// A scheduler plugin, under upstream's name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Plugin {
            $($name,)*
        }

        impl Plugin {
            pub const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }

            fn extension_points(self) -> ExtensionPoints {
                match self {
                    $(Self::$name => ExtensionPoints::default()$(.$point($($($argument),*)?))+,)*
                }
            }
        }
    };
}

plugin_list!(declare_plugin);

#[derive(Default)]
struct ExtensionPoints {
    filter: bool,
    post_filter: bool,
    default_weight: Option<i64>,
    score_words: (&'static str, &'static str),
}

impl ExtensionPoints {
    fn filter(self) -> Self {
        Self { filter: true, ..self }
    }

    fn post_filter(self) -> Self {
        Self { post_filter: true, ..self }
    }

    fn score(self, weight: i64, heading: &'static str, meaning: &'static str) -> Self {
        Self { default_weight: Some(weight), score_words: (heading, meaning), ..self }
    }
}

impl Plugin {
    pub fn filters(self) -> bool {
        self.extension_points().filter
    }

    pub fn post_filters(self) -> bool {
        self.extension_points().post_filter
    }

    /// `None` for a plugin that does not score.
    pub fn default_weight(self) -> Option<i64> {
        self.extension_points().default_weight
    }

    /// A column heading, and what a high score stands for. Empty for a plugin that does not score.
    pub fn score_words(self) -> (&'static str, &'static str) {
        self.extension_points().score_words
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
