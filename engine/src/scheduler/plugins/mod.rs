//! One file a plugin. The modules are declared from the list in `model/profile.rs`.

use super::Plan;
use super::framework::{
    CountsRead, Filter, NodeResults, PlanInput, PluginState, PostFilter, PostFilterResult, Reads,
    Score,
};
use crate::cluster::Cluster;
use crate::model::{Plugin, plugin_list};

macro_rules! declare_states {
    ($($name:ident in $file:ident :: $state:ident: $($point:ident $(($($argument:expr),*))?),+;)*) => {
        $(pub mod $file;)*

        /// Every plugin's state for one pod class, whether or not the profile enables it.
        #[derive(Clone)]
        pub struct PluginStates {
            $(pub $file: $file::$state,)*
        }

        impl PluginStates {
            pub(super) fn new(input: &mut PlanInput) -> Self {
                Self { $($file: PluginState::new(input),)* }
            }

            /// In the order of `Plugin::ALL`.
            pub(super) fn all(&mut self) -> [&mut dyn PluginState; Plugin::ALL.len()] {
                [$(&mut self.$file,)*]
            }

            /// All the counts that the plugins declare.
            pub(super) fn domain_counts(&mut self) -> CountsRead<'_> {
                let mut all = CountsRead::new();
                $(match self.$file.reads() {
                    Reads::NodeObject | Reads::OwnNode => {}
                    Reads::Counts(counts) => counts.into_iter().for_each(|it| all.push(it)),
                })*
                all
            }

            #[inline]
            fn extensions(&self, plugin: Plugin) -> Extensions<'_> {
                match plugin {
                    $(Plugin::$name => Extensions::default()$(.$point(&self.$file))+,)*
                }
            }
        }
    };
}

plugin_list!(declare_states);

impl PluginStates {
    pub(super) fn filter(&self, plugin: Plugin) -> &dyn Filter {
        self.extensions(plugin).filter.expect("the list has this plugin as a filter")
    }

    pub(super) fn scorer(&self, plugin: Plugin) -> &dyn Score {
        self.extensions(plugin).score.expect("the list has this plugin as a scorer")
    }

    pub(super) fn post_filter(&self, plugin: Plugin) -> PostFilterFn {
        self.extensions(plugin).post_filter.expect("the list has this plugin as a post-filter")
    }
}

type PostFilterFn = fn(&Cluster, &mut Plan, &NodeResults) -> PostFilterResult;

/// A plugin at each extension point that the list gives it. Each point needs its trait.
#[derive(Default)]
struct Extensions<'a> {
    filter: Option<&'a dyn Filter>,
    score: Option<&'a dyn Score>,
    post_filter: Option<PostFilterFn>,
}

impl<'a> Extensions<'a> {
    fn filter(self, plugin: &'a dyn Filter) -> Self {
        Self { filter: Some(plugin), ..self }
    }

    fn score(self, plugin: &'a dyn Score) -> Self {
        Self { score: Some(plugin), ..self }
    }

    fn post_filter<P: PostFilter>(self, _: &P) -> Self {
        Self { post_filter: Some(P::post_filter), ..self }
    }
}
