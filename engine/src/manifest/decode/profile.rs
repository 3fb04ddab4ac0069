//! KubeSchedulerConfiguration.

use super::{At, affinity, spread};
use crate::model::{Diagnostic, FitStrategy, Plugin, Profile, Text, words};

/// Upstream plugins that change no simulated decision.
const INERT: [&str; 4] = ["SchedulingGates", "PrioritySort", "NodeName", "DefaultBinder"];

/// Plugins in order, each with its weight if it scores.
type WeightedPlugins = Vec<(Plugin, i64)>;

pub fn profiles(config: At) -> Vec<Profile> {
    if config.get("extenders").items().next().is_some() {
        config.get("extenders").report(Diagnostic::not_simulated(
            "extenders",
            "their filters and scores are left out",
        ));
    }
    let mut all: Vec<Profile> = Vec::new();
    for written in config.get("profiles").items() {
        let profile = profile(written);
        if all.iter().any(|earlier| earlier.name == profile.name) {
            written.duplicate(written.get("schedulerName").path(), &profile.name);
        }
        all.push(profile);
    }
    if all.is_empty() {
        all.push(Profile::default());
    }
    all
}

fn profile(written: At) -> Profile {
    let plugins = written.get("plugins");
    let everywhere = multi_point(plugins.get("multiPoint"));
    let point =
        |name, serves: fn(Plugin) -> bool| extension_point(plugins.get(name), &everywhere, serves);
    let unweighted = |plugins: WeightedPlugins| {
        plugins.into_iter().map(|(plugin, _)| plugin).collect::<Vec<_>>()
    };
    let mut profile = Profile {
        filters: unweighted(point("filter", Plugin::filters)),
        post_filters: unweighted(point("postFilter", Plugin::post_filters)),
        scorers: point("score", |plugin| plugin.default_weight().is_some()),
        ..Profile::default()
    };
    if let Some(name) = written.get("schedulerName").non_empty() {
        profile.name = name;
    }
    for (early, late) in [("preFilter", "filter"), ("preScore", "score")] {
        let still_runs = |plugin: Plugin| match late {
            "filter" => profile.filters.contains(&plugin),
            _ => profile.scorers.iter().any(|(scorer, _)| *scorer == plugin),
        };
        let kept = extension_point(plugins.get(early), &everywhere, |_| true);
        let is_cut =
            |plugin: &Plugin| still_runs(*plugin) && kept.iter().all(|(other, _)| other != plugin);
        if let Some(cut) = everywhere.iter().map(|(plugin, _)| *plugin).find(is_cut) {
            let what = format!("Disabling {} at {early} but not at {late}", cut.name());
            plugins.get(early).report(Diagnostic::not_simulated(
                what,
                "it runs whole here, where the real one may fail",
            ));
        }
    }
    for entry in written.get("pluginConfig").items() {
        configure(&mut profile, entry);
    }
    profile
}

fn plugin(entry: At) -> Option<Plugin> {
    let name = entry.get("name");
    let found = Plugin::ALL.into_iter().find(|plugin| plugin.name() == name.str());
    if found.is_none() && name.str() != "*" && !INERT.contains(&name.str()) {
        let diagnostic =
            Diagnostic::not_simulated(format!("The plugin {:?}", name.str()), "it is left out");
        let meant = words::nearest(name.str(), Plugin::ALL.map(Plugin::name));
        name.report(Diagnostic {
            hint: meant.map(|meant| format!("Did you mean {meant}?")),
            ..diagnostic
        });
    }
    found
}

/// A weight of 0, or none, means 1.
fn weight(entry: At) -> i64 {
    entry.get("weight").integer().filter(|weight| *weight != 0).unwrap_or(1)
}

fn enabled(set: At) -> WeightedPlugins {
    set.get("enabled").items().filter_map(|entry| Some((plugin(entry)?, weight(entry)))).collect()
}

fn without_disabled(set: At, mut plugins: WeightedPlugins) -> WeightedPlugins {
    for entry in set.get("disabled").items() {
        let named = plugin(entry);
        plugins.retain(|(held, _)| entry.get("name").str() != "*" && Some(*held) != named);
    }
    plugins
}

/// A default plugin that is enabled again keeps its place; others come last.
fn multi_point(set: At) -> WeightedPlugins {
    let defaults = Plugin::ALL.map(|plugin| (plugin, plugin.default_weight().unwrap_or(1)));
    let mut plugins = without_disabled(set, defaults.into());
    for (plugin, weight) in enabled(set) {
        match plugins.iter_mut().find(|(held, _)| *held == plugin) {
            Some(held) => held.1 = weight,
            None => plugins.push((plugin, weight)),
        }
    }
    plugins
}

/// Plugins named at both levels come first, then multiPoint's others, then this point's others.
fn extension_point(
    set: At,
    everywhere: &WeightedPlugins,
    serves: fn(Plugin) -> bool,
) -> WeightedPlugins {
    let inherited = without_disabled(set, everywhere.clone());
    let is_in =
        |plugins: &WeightedPlugins, plugin: Plugin| plugins.iter().any(|(held, _)| *held == plugin);
    let (overriding, added): (WeightedPlugins, WeightedPlugins) =
        enabled(set).into_iter().partition(|(plugin, _)| is_in(&inherited, *plugin));
    let mut plugins = WeightedPlugins::new();
    for (plugin, weight) in overriding.into_iter().chain(inherited).chain(added) {
        if serves(plugin) && !is_in(&plugins, plugin) {
            plugins.push((plugin, weight));
        }
    }
    plugins
}

fn configure(profile: &mut Profile, entry: At) {
    let arguments = entry.get("args");
    match plugin(entry) {
        Some(Plugin::PodTopologySpread) => {
            profile.default_constraints = spread::default_constraints(arguments)
        }
        Some(Plugin::NodeAffinity) => {
            profile.added_affinity = affinity::node_affinity(arguments.get("addedAffinity"))
        }
        Some(Plugin::InterPodAffinity) => {
            profile.hard_pod_affinity_weight =
                in_range(arguments.get("hardPodAffinityWeight"), 1, 100);
            profile.ignores_preferred_terms_of_existing_pods =
                arguments.get("ignorePreferredTermsOfExistingPods").is_true();
        }
        Some(Plugin::NodeResourcesBalancedAllocation) => {
            if let Some(listed) = weighted_resources(arguments.get("resources")) {
                profile.balanced_resources = listed.into_iter().map(|(name, _)| name).collect();
            }
        }
        Some(Plugin::NodeResourcesFit) => {
            let strategy = arguments.get("scoringStrategy");
            profile.ignored_resources = arguments.get("ignoredResources").texts();
            profile.ignored_resource_groups = arguments.get("ignoredResourceGroups").texts();
            profile.fit_strategy = fit_strategy(strategy);
            if let Some(listed) = weighted_resources(strategy.get("resources")) {
                profile.fit_resources = listed;
            }
        }
        Some(Plugin::DefaultPreemption) => {
            for (key, default) in
                [("minCandidateNodesPercentage", 10), ("minCandidateNodesAbsolute", 100)]
            {
                if arguments.get(key).integer().is_some_and(|number| number != default) {
                    arguments
                        .get(key)
                        .report(Diagnostic::not_simulated(key, &format!("it is {default}")));
                }
            }
        }
        _ => {}
    }
}

fn in_range(field: At, default: i64, most: i64) -> i64 {
    let number = field.integer().unwrap_or(default);
    if !(0..=most).contains(&number) {
        field.invalid(number, &format!("not in valid range [0, {most}]"));
    }
    number
}

fn weighted_resources(list: At) -> Option<Vec<(Text, i64)>> {
    let listed = list
        .items()
        .map(|entry| (entry.get("name").text(), in_range(entry.get("weight"), 1, 100).max(1)));
    Some(listed.collect::<Vec<_>>()).filter(|listed| !listed.is_empty())
}

fn fit_strategy(strategy: At) -> FitStrategy {
    match strategy.get("type").str() {
        "MostAllocated" => FitStrategy::MostAllocated,
        "RequestedToCapacityRatio" => {
            let shape = strategy.dig(&["requestedToCapacityRatio", "shape"]);
            let point = |point: At| {
                (
                    in_range(point.get("utilization"), 0, 100),
                    10 * in_range(point.get("score"), 0, 10),
                )
            };
            let points: Vec<_> = shape.items().map(point).collect();
            if points.is_empty() {
                shape.required("at least one point must be specified");
            } else if let Some(pair) = points.windows(2).find(|pair| pair[0].0 >= pair[1].0) {
                shape.invalid(pair[1].0, "utilization values must be sorted in increasing order");
            }
            FitStrategy::RequestedToCapacityRatio(points)
        }
        _ => FitStrategy::LeastAllocated,
    }
}
