//! HorizontalPodAutoscalers as `get` shows them. A ScaledObject appears as the one that KEDA makes.

use serde_json::{Value, json};

use super::objects::labels;
use super::table::or_none;
use crate::cluster::{Cluster, LiveWorkload};
use crate::model::{Metric, Quantity, ReplicaAutoscaler};

pub const HEAD: &str = "NAME,REFERENCE,TARGETS,MINPODS,MAXPODS,REPLICAS,AGE";

/// Of a workload that has an autoscaler, without the age.
pub fn cells(
    cluster: &Cluster,
    live: &LiveWorkload,
    autoscaler: &ReplicaAutoscaler,
) -> Vec<String> {
    let targets: Vec<_> = autoscaler.metrics.iter().map(|own| target(cluster, live, own)).collect();
    vec![
        autoscaler.hpa_name(),
        format!("{}/{}", autoscaler.target.kind, autoscaler.target.name),
        or_none(targets.join(", ")),
        autoscaler.min.to_string(),
        autoscaler.max.to_string(),
        live.spec.replicas.to_string(),
    ]
}

/// The Ready pods share the load, so a metric stands at target × load ÷ pods.
fn target(cluster: &Cluster, live: &LiveWorkload, metric: &Metric) -> String {
    let is_measured = |pod| metric.missing_request(&cluster.class_of(pod).spec).is_none();
    let load = live.load.filter(|_| live.pods.last().copied().is_some_and(is_measured));
    let now = |target: i64| {
        target.checked_mul(load?.millis())?.checked_div(1000 * i64::from(live.counts.ready))
    };
    let or_unknown = |value: Option<String>| value.unwrap_or("<unknown>".into());
    match metric {
        Metric::Utilization { resource, percent, .. } => {
            let now = now((*percent).into()).map(|now| format!("{now}%"));
            format!("{resource}: {}/{percent}%", or_unknown(now))
        }
        Metric::Amount(Some(amount)) => {
            let now = now(amount.millis()).map(|now| Quantity::from_millis(now).to_string());
            format!("{}/{amount}", or_unknown(now))
        }
        Metric::Amount(None) => "<unknown>".into(),
    }
}

pub fn object(live: &LiveWorkload, autoscaler: &ReplicaAutoscaler) -> Value {
    let target = &autoscaler.target;
    json!({
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {
            "name": autoscaler.hpa_name(),
            "namespace": autoscaler.namespace.as_str(),
            "labels": labels(&autoscaler.labels),
        },
        "spec": {
            "scaleTargetRef": {"kind": target.kind.as_str(), "name": target.name.as_str()},
            "minReplicas": autoscaler.min,
            "maxReplicas": autoscaler.max,
        },
        "status": {"currentReplicas": live.counts.active, "desiredReplicas": live.spec.replicas},
    })
}
