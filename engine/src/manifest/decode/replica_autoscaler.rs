//! HorizontalPodAutoscalers and KEDA's ScaledObjects.

use std::ops::RangeInclusive;

use super::{At, metadata};
use crate::model::{
    Behavior, Diagnostic, IntOrPercent, KedaSettings, Metric, Owner, Quantity, ReplicaAutoscaler,
    ScalingPolicy, ScalingRules, SelectPolicy, keys,
};

const DEFAULT_CPU_PERCENT: u32 = 80;
const LARGEST: u32 = i32::MAX as u32;
const ONLY_LOAD: &str = "only the `load` command changes the replica count";

pub fn horizontal_pod_autoscaler(object: At) -> ReplicaAutoscaler {
    let spec = object.get("spec");
    let (min, max) = (within(spec.get("minReplicas"), 1..=LARGEST, 1), spec.get("maxReplicas"));
    let mut metrics: Vec<_> = spec.get("metrics").items().map(metric).collect();
    if metrics.is_empty() {
        let percent = spec.get("targetCPUUtilizationPercentage").count_or(DEFAULT_CPU_PERCENT);
        metrics.push(Metric::Utilization { resource: keys::CPU.into(), container: None, percent });
    }
    for field in [max, spec.dig(&["scaleTargetRef", "kind"])] {
        if !field.exists() {
            field.required("");
        }
    }
    ReplicaAutoscaler {
        metrics,
        behavior: spec.get("behavior").present().map(behavior),
        is_made_by_keda: metadata::owner(object).is_some_and(|owner| owner.kind == "ScaledObject"),
        ..common_fields(object, min, max, min)
    }
}

pub fn scaled_object(object: At) -> ReplicaAutoscaler {
    let spec = object.get("spec");
    let least = spec.get("minReplicaCount").count_or(0);
    let triggers = spec.get("triggers").items();
    // CPU and memory cannot be measured without a pod, so they could never wake the workload.
    let can_wake = triggers.clone().next().is_none() || !triggers.clone().all(is_of_resource);
    let annotation = |key| metadata::annotation(object, key);
    let is_on = |key| annotation(key).eq_ignore_ascii_case("true");
    let paused_replicas = annotation("autoscaling.keda.sh/paused-replicas").parse().ok();
    let config = spec.dig(&["advanced", "horizontalPodAutoscalerConfig", "behavior"]);
    let mut behavior = config.present().map(behavior);
    if is_on("autoscaling.keda.sh/paused-scale-out") {
        behavior.get_or_insert_default().up.select = SelectPolicy::Disabled;
    }
    let never_shrinks = is_on("autoscaling.keda.sh/paused-scale-in");
    if never_shrinks {
        behavior.get_or_insert_default().down.select = SelectPolicy::Disabled;
    }
    let keda = KedaSettings {
        scales_to_zero: can_wake
            && !never_shrinks
            && (least == 0 || spec.get("idleReplicaCount").integer() == Some(0)),
        polling_seconds: within(spec.get("pollingInterval"), 1..=LARGEST, 30),
        cooldown_seconds: spec.get("cooldownPeriod").count_or(300),
        is_paused: is_on("autoscaling.keda.sh/paused") || paused_replicas.is_some(),
        paused_replicas,
    };
    warn_of_keda_options(spec);
    ReplicaAutoscaler {
        metrics: triggers.map(trigger).collect(),
        behavior,
        keda: Some(keda),
        ..common_fields(object, least.max(1), spec.get("maxReplicaCount"), 100)
    }
}

fn common_fields<'a>(
    object: At<'a, '_>,
    min: u32,
    maximum: At<'a, '_>,
    default_max: u32,
) -> ReplicaAutoscaler {
    let ((namespace, name), target) =
        (metadata::namespaced_name(object), object.dig(&["spec", "scaleTargetRef"]));
    if target.get("name").str().is_empty() {
        target.get("name").required("");
    }
    let kind = match target.get("kind").str() {
        "" | "Rollout" => "Deployment",
        kind => kind,
    };
    let max = maximum.count_or(default_max);
    if max < min {
        maximum.invalid(max, &format!("must be greater than or equal to the minimum, {min}"));
    }
    ReplicaAutoscaler {
        namespace,
        name,
        labels: metadata::own_labels(object),
        target: Owner { kind: kind.into(), name: target.get("name").text() },
        min,
        max,
        metrics: Vec::new(),
        behavior: None,
        keda: None,
        is_made_by_keda: false,
        span: maximum.present().unwrap_or(target).span(),
    }
}

fn within(field: At, range: RangeInclusive<u32>, default: u32) -> u32 {
    let number = field.count_or(default);
    if number < *range.start() {
        field.invalid(number, &format!("must be greater than or equal to {}", range.start()));
    } else if number > *range.end() {
        field.invalid(number, &format!("must be less than or equal to {}", range.end()));
    }
    number
}

fn metric(entry: At) -> Metric {
    let source = entry.get(match entry.get("type").str() {
        "ContainerResource" => "containerResource",
        "External" => "external",
        "Object" => "object",
        "Pods" => "pods",
        _ => "resource",
    });
    let target = source.get("target");
    let amount = |key| Quantity::parse(target.get(key).str()).ok();
    match target.get("averageUtilization").present() {
        Some(percent) => Metric::Utilization {
            resource: source.get("name").text(),
            container: source.get("container").non_empty(),
            percent: percent.count_or(DEFAULT_CPU_PERCENT),
        },
        None => Metric::Amount(amount("averageValue").or_else(|| amount("value"))),
    }
}

fn is_of_resource(trigger: At) -> bool {
    [keys::CPU, keys::MEMORY].contains(&trigger.get("type").str())
}

/// The settings of other triggers hold addresses and queries, which links must not carry.
fn trigger(trigger: At) -> Metric {
    if !is_of_resource(trigger) {
        return Metric::Amount(None);
    }
    let settings = trigger.get("metadata");
    let value = settings.get("value").str();
    if ![trigger.get("metricType").str(), settings.get("type").str()].contains(&"Utilization") {
        return Metric::Amount(Quantity::parse(value).ok());
    }
    Metric::Utilization {
        resource: trigger.get("type").text(),
        container: settings.get("containerName").non_empty(),
        percent: value.parse().unwrap_or(DEFAULT_CPU_PERCENT),
    }
}

fn behavior(at: At) -> Behavior {
    let Behavior { up, down } = Behavior::default();
    Behavior { up: rules(at.get("scaleUp"), up), down: rules(at.get("scaleDown"), down) }
}

fn rules(at: At, default: ScalingRules) -> ScalingRules {
    if let Some(tolerance) = at.get("tolerance").present() {
        let instead = "it is 10%, as in a cluster without the HPAConfigurableTolerance gate";
        tolerance.report(Diagnostic::not_simulated("An autoscaler's tolerance", instead));
    }
    let policies: Vec<_> = at.get("policies").items().map(policy).collect();
    ScalingRules {
        window_seconds: within(
            at.get("stabilizationWindowSeconds"),
            0..=3600,
            default.window_seconds,
        ),
        select: match at.get("selectPolicy").str() {
            "Min" => SelectPolicy::Min,
            "Disabled" => SelectPolicy::Disabled,
            _ => SelectPolicy::Max,
        },
        policies: if policies.is_empty() { default.policies } else { policies },
    }
}

fn policy(at: At) -> ScalingPolicy {
    let value = within(at.get("value"), 1..=LARGEST, 0);
    ScalingPolicy {
        change: match at.get("type").str() {
            "Percent" => IntOrPercent::Percent(value),
            _ => IntOrPercent::Count(value),
        },
        period_seconds: within(at.get("periodSeconds"), 1..=1800, 0),
    }
}

fn warn_of_keda_options(spec: At) {
    let above_zero = |key| Some(spec.get(key)).filter(|field| field.integer() > Some(0));
    let cron =
        spec.get("triggers").items().map(|own| own.get("type")).find(|own| own.str() == "cron");
    let options = [
        (spec.get("fallback").present(), "fallback", "its triggers never fail"),
        (spec.dig(&["advanced", "scalingModifiers"]).present(), "scalingModifiers", ONLY_LOAD),
        (cron, "cron trigger", ONLY_LOAD),
        (above_zero("initialCooldownPeriod"), "initialCooldownPeriod", "only cooldownPeriod holds"),
        (above_zero("idleReplicaCount"), "idleReplicaCount above 0", "it is left out"),
    ];
    for (field, name, instead) in options {
        if let Some(field) = field {
            field.report(Diagnostic::not_simulated(format!("A ScaledObject's {name}"), instead));
        }
    }
}
