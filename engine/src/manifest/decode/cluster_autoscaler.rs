//! NodeGroups, the ClusterAutoscaler, and what other objects tell that autoscaler.

use std::rc::Rc;

use super::{At, metadata, node};
use crate::manifest::schema::CLUSTER_AUTOSCALER_SPEC;
use crate::manifest::{Tree, limits};
use crate::model::{
    AutoscalerOptions, ClusterAutoscalerObjects, Diagnostic, Expander, NODE_GROUP_LABEL,
    NamePattern, Node, NodeGroup, Price, ScaleDownMark, keys, names,
};

const SAFE_TO_EVICT: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
const SAFE_VOLUMES: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
const SCALE_DOWN_DISABLED: &str = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
/// Keeps sums of times far from overflow.
const LONGEST_WAIT_MS: u128 = 365 * 24 * 3_600_000;
const HIGHEST_PRICE: f64 = 1e6;

pub fn node_group(object: At, into: &mut ClusterAutoscalerObjects) {
    let (name, spec) = (metadata::name(object), object.get("spec"));
    let field = object.dig(&["metadata", "name"]);
    field.check_syntax(field, &name, names::label_value);
    for key in ["maxSize", "template"] {
        if !spec.get(key).exists() {
            return spec.get(key).required("");
        }
    }
    let (min_size, max_size) = (spec.get("minSize").count_or(0), spec.get("maxSize").count_or(0));
    if min_size > max_size {
        spec.get("minSize").invalid(min_size, "must not be greater than maxSize");
    }
    if into.groups.len() >= limits::NODE_GROUPS {
        return field.report(Diagnostic::past_limit("node groups", limits::NODE_GROUPS));
    }
    let written = node::named(spec.get("template"), name.clone());
    let mut template = Node { ready: true, is_live: false, ..written };
    template.labels.remove(keys::HOSTNAME);
    template.labels.set(NODE_GROUP_LABEL, name.clone());
    let price = number_up_to(spec.get("price"), HIGHEST_PRICE).map(Price::from_dollars);
    let max_size_span = spec.get("maxSize").tree().map_or(object.span(), |number| number.span);
    let group = NodeGroup { name, min_size, max_size, template, price, max_size_span };
    into.groups.insert(group.name.clone(), Rc::new(group));
}

pub fn cluster_autoscaler(object: At, into: &mut ClusterAutoscalerObjects) {
    let (spec, usual) = (object.get("spec"), AutoscalerOptions::default());
    for name in CLUSTER_AUTOSCALER_SPEC.others.split_ascii_whitespace() {
        if spec.get(name).tree().is_some() {
            let what = format!("The Cluster Autoscaler's {name}");
            spec.get(name).report(Diagnostic::not_simulated(what, "its default applies"));
        }
    }
    let flag = |name, usual| spec.get(name).tree().and_then(Tree::as_bool).unwrap_or(usual);
    let time = |name, usual| milliseconds(spec.get(name)).unwrap_or(usual);
    let threshold = number_up_to(spec.get("scaleDownUtilizationThreshold"), 1.0);
    let cutoff = spec.get("expendablePodsPriorityCutoff").integer();
    into.options = Some(Rc::new(AutoscalerOptions {
        expanders: expanders(spec.get("expander")).unwrap_or(usual.expanders),
        balance_similar_node_groups: spec.get("balanceSimilarNodeGroups").is_true(),
        balancing_ignore_labels: spec.get("balancingIgnoreLabels").texts(),
        expendable_pods_priority_cutoff: cutoff.unwrap_or(usual.expendable_pods_priority_cutoff),
        max_nodes_total: Some(spec.get("maxNodesTotal").count_or(0)).filter(|most| *most > 0),
        scale_down_enabled: flag("scaleDownEnabled", true),
        scale_down_utilization_threshold: threshold
            .unwrap_or(usual.scale_down_utilization_threshold),
        scale_down_unneeded_ms: time("scaleDownUnneededTime", usual.scale_down_unneeded_ms),
        scale_down_unready_ms: time("scaleDownUnreadyTime", usual.scale_down_unready_ms),
        scale_down_delay_after_add_ms: time(
            "scaleDownDelayAfterAdd",
            usual.scale_down_delay_after_add_ms,
        ),
        ignore_daemon_sets_utilization: spec.get("ignoreDaemonsetsUtilization").is_true(),
        skip_nodes_with_local_storage: flag("skipNodesWithLocalStorage", true),
        skip_nodes_with_system_pods: flag("skipNodesWithSystemPods", true),
    }));
}

/// `None` if the field names none that is simulated.
fn expanders(field: At) -> Option<Vec<Expander>> {
    let mut all = Vec::new();
    for name in field.non_empty()?.split(',').map(str::trim).take(limits::ENTRIES) {
        match name.parse() {
            Ok(expander) => all.push(expander),
            Err(_) if name == "price" || name == "grpc" => field.report(Diagnostic::not_simulated(
                format!("The {name} expander"),
                "the other expanders in the list choose the group, or else least-waste",
            )),
            Err(_) => field.invalid(
                name,
                "must be least-waste, most-pods, least-nodes, priority, random, price or grpc",
            ),
        }
    }
    Some(all).filter(|all| !all.is_empty())
}

fn number_up_to(field: At, most: f64) -> Option<f64> {
    let text = field.tree()?.as_str().unwrap_or_default();
    let number = text.parse().ok().filter(|number| (0.0..=most).contains(number));
    if number.is_none() {
        field.invalid(text, &format!("must be a number from 0 to {most}"));
    }
    number
}

fn milliseconds(field: At) -> Option<i64> {
    let text = field.non_empty()?;
    let ms = humantime::parse_duration(&text).ok().map(|time| time.as_millis());
    let ms = ms.filter(|ms| *ms <= LONGEST_WAIT_MS);
    if ms.is_none() {
        field.invalid(text, "must be a duration of at most a year, such as 10m");
    }
    ms.map(|ms| ms as i64)
}

/// The ConfigMap's text is YAML that maps each priority to a list of patterns.
pub fn priority_expander(object: At, into: &mut ClusterAutoscalerObjects) {
    let field = object.dig(&["data", "priorities"]);
    let mut priority = None;
    let lines = field.str().lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    into.priorities.clear();
    for line in lines.filter(|line| !line.is_empty()).take(limits::ENTRIES) {
        let unquoted = |text: &'_ str| text.trim().trim_matches(['"', '\'']).to_owned();
        let pattern = line.strip_prefix('-').and_then(|text| NamePattern::parse(&unquoted(text)));
        let heading = line.strip_suffix(':').and_then(|text| unquoted(text).parse().ok());
        match (heading, priority.zip(pattern)) {
            (Some(heading), _) => priority = Some(heading),
            (None, Some(entry)) => into.priorities.push(entry),
            (None, None) => field.report(Diagnostic::not_simulated(
                format!("The priority expander's line {line:?}"),
                "only lists of patterns with plain text, .*, ^ and $ are read",
            )),
        }
    }
}

pub fn is_scale_down_disabled(node: At) -> bool {
    metadata::annotation(node, SCALE_DOWN_DISABLED) == "true"
}

/// `owner` is a Pod or a template. Memory is no local storage, since it holds nothing that lasts.
pub fn scale_down_mark(owner: At) -> ScaleDownMark {
    let is_local = |volume: &At| {
        let scratch = volume.get("emptyDir");
        volume.get("hostPath").exists() || scratch.exists() && !is_in_memory(scratch)
    };
    let is_unsafe = |volume: At| match metadata::annotation(owner, SAFE_VOLUMES) {
        "" => true,
        safe => !safe.split(',').any(|name| name == volume.get("name").str()),
    };
    let local = owner.dig(&["spec", "volumes"]).items().filter(is_local);
    match metadata::annotation(owner, SAFE_TO_EVICT) {
        "true" => ScaleDownMark::SafeToEvict,
        "false" => ScaleDownMark::NotSafeToEvict,
        _ if local.clone().any(is_unsafe) => ScaleDownMark::LocalStorage,
        _ => ScaleDownMark::None,
    }
}

/// Any other medium is free text, so it is not read, and links leave it out.
fn is_in_memory(empty_dir: At) -> bool {
    empty_dir.tree().and_then(|tree| tree.str_at(&["medium"])) == Some("Memory")
        && empty_dir.get("medium").tree().is_some()
}
