//! Where each operator's resource keeps what its pods are made from.

use super::adjust::{self, Adjustment};

/// One set of pods that a kind of resource asks for.
///
/// A path has dots between its keys. It starts at the part or, after a `/`, at the resource. In names
/// and labels, `{name}` is the resource's name, `{part}` the part's own, `{shard}` the shard's number
/// and `{cluster}` the Kafka cluster of a node pool.
pub struct Part {
    pub group: &'static str,
    pub kind: &'static str,
    /// The part, or a list of such parts.
    pub at: &'static str,
    pub name: &'static str,
    /// The `podManagementPolicy` of pods with fixed names. Without one they are a Deployment's.
    pub pod_management: Option<&'static str>,
    /// The first that is written counts.
    pub counts: &'static [&'static str],
    pub default_count: Option<u32>,
    /// How many workloads there are, each with the count.
    pub shards: Option<&'static str>,
    /// The maps that hold fields of a pod's spec. A later one wins.
    pub pod_specs: &'static [&'static str],
    /// The name of the main container.
    pub container: &'static str,
    /// The main container's. The first that is written counts.
    pub resources: &'static [&'static str],
    /// For each resource that has neither a request nor a limit.
    pub default_requests: &'static [(&'static str, &'static str)],
    /// The maps of labels that the user adds to the pods.
    pub given_labels: &'static [&'static str],
    /// The labels that the operator adds.
    pub labels: &'static [(&'static str, &'static str)],
    /// Fields that bear on placement and are not read.
    pub not_simulated: &'static [&'static str],
    /// What a row cannot say.
    pub adjustments: &'static [Adjustment],
}

/// What a row does not mention.
const USUAL: Part = Part {
    group: "",
    kind: "",
    at: "/spec",
    name: "{name}",
    pod_management: None,
    counts: &["replicas"],
    default_count: Some(1),
    shards: None,
    pod_specs: &[""],
    container: "main",
    resources: &["resources"],
    default_requests: &[],
    given_labels: &[],
    labels: &[],
    not_simulated: &[],
    adjustments: &[],
};

pub const STRIMZI_GROUP: &str = "kafka.strimzi.io";
pub const SHARD_LABEL: &str = "operator.prometheus.io/shard";

const STRIMZI: Part = Part {
    group: STRIMZI_GROUP,
    kind: "Kafka",
    pod_specs: &["template.pod"],
    given_labels: &["/metadata.labels", "template.pod.metadata.labels"],
    ..USUAL
};

const STRIMZI_NODES: Part = Part {
    pod_management: Some("Parallel"),
    default_count: None,
    container: "kafka",
    adjustments: &[adjust::strimzi_storage, adjust::strimzi_rack, adjust::strimzi_roles],
    ..STRIMZI
};

/// The labels of a Strimzi component, whose cluster is `$cluster`.
macro_rules! strimzi_labels {
    ($cluster:literal, $component:literal $(, $more:expr)*) => {
        &[
            ("strimzi.io/cluster", $cluster),
            ("strimzi.io/kind", "Kafka"),
            ("strimzi.io/name", concat!($cluster, "-", $component)),
            ("strimzi.io/component-type", $component),
            ("app.kubernetes.io/name", $component),
            ("app.kubernetes.io/instance", $cluster),
            $($more),*
        ]
    };
}

/// One component of an InferenceService.
macro_rules! kserve {
    ($component:literal) => {
        Part {
            group: "serving.kserve.io",
            kind: "InferenceService",
            at: concat!("/spec.", $component),
            name: concat!("{name}-", $component),
            counts: &["minReplicas"],
            container: "kserve-container",
            resources: &[
                "model.resources",
                "huggingface.resources",
                "sklearn.resources",
                "xgboost.resources",
                "tensorflow.resources",
                "pytorch.resources",
                "triton.resources",
                "onnx.resources",
                "lightgbm.resources",
                "paddle.resources",
                "pmml.resources",
            ],
            default_requests: &[("cpu", "1"), ("memory", "2Gi")],
            given_labels: &["/metadata.labels", "labels"],
            labels: &[
                ("serving.kserve.io/inferenceservice", "{name}"),
                ("component", $component),
                ("app", concat!("isvc.{name}-", $component)),
            ],
            not_simulated: &["workerSpec"],
            ..USUAL
        }
    };
}

const ISTIO: Part = Part {
    group: "install.istio.io",
    kind: "IstioOperator",
    name: "{part}",
    counts: &["k8s.hpaSpec.minReplicas", "k8s.replicaCount"],
    pod_specs: &["k8s"],
    container: "istio-proxy",
    resources: &["k8s.resources"],
    default_requests: &[("cpu", "100m"), ("memory", "128Mi")],
    adjustments: &[adjust::istio_gateway_labels, adjust::istio_overlays],
    ..USUAL
};

pub static PARTS: &[Part] = &[
    Part {
        group: "postgresql.cnpg.io",
        kind: "Cluster",
        pod_management: Some("OrderedReady"),
        counts: &["instances"],
        container: "postgres",
        given_labels: &["inheritedMetadata.labels"],
        labels: &[
            ("cnpg.io/cluster", "{name}"),
            ("cnpg.io/podRole", "instance"),
            ("app.kubernetes.io/name", "postgresql"),
            ("app.kubernetes.io/instance", "{name}"),
        ],
        adjustments: &[adjust::postgres_affinity, adjust::postgres_storage],
        ..USUAL
    },
    Part {
        at: "/spec.kafka",
        name: "{name}-kafka",
        labels: strimzi_labels!("{name}", "kafka"),
        ..STRIMZI_NODES
    },
    Part {
        kind: "KafkaNodePool",
        name: "{cluster}-{name}",
        labels: strimzi_labels!("{cluster}", "kafka", ("strimzi.io/pool-name", "{name}")),
        ..STRIMZI_NODES
    },
    Part {
        at: "/spec.zookeeper",
        name: "{name}-zookeeper",
        container: "zookeeper",
        labels: strimzi_labels!("{name}", "zookeeper"),
        ..STRIMZI_NODES
    },
    Part {
        at: "/spec.entityOperator",
        name: "{name}-entity-operator",
        resources: &["topicOperator.resources", "userOperator.resources"],
        labels: strimzi_labels!("{name}", "entity-operator"),
        ..STRIMZI
    },
    Part {
        at: "/spec.cruiseControl",
        name: "{name}-cruise-control",
        labels: strimzi_labels!("{name}", "cruise-control"),
        ..STRIMZI
    },
    Part {
        at: "/spec.kafkaExporter",
        name: "{name}-kafka-exporter",
        labels: strimzi_labels!("{name}", "kafka-exporter"),
        ..STRIMZI
    },
    Part {
        group: "monitoring.coreos.com",
        kind: "Prometheus",
        name: "prometheus-{name}",
        pod_management: Some("Parallel"),
        shards: Some("shards"),
        container: "prometheus",
        given_labels: &["podMetadata.labels"],
        labels: &[
            ("app.kubernetes.io/name", "prometheus"),
            ("app.kubernetes.io/instance", "{name}"),
            ("prometheus", "{name}"),
            ("operator.prometheus.io/name", "{name}"),
            (SHARD_LABEL, "{shard}"),
        ],
        adjustments: &[adjust::prometheus_selectors, adjust::prometheus_storage],
        ..USUAL
    },
    Part {
        group: "elasticsearch.k8s.elastic.co",
        kind: "Elasticsearch",
        at: "/spec.nodeSets",
        name: "{name}-es-{part}",
        pod_management: Some("Parallel"),
        counts: &["count"],
        default_count: None,
        pod_specs: &["podTemplate.spec"],
        container: "elasticsearch",
        resources: &[],
        default_requests: &[("memory", "2Gi")],
        given_labels: &["podTemplate.metadata.labels"],
        labels: &[
            ("common.k8s.elastic.co/type", "elasticsearch"),
            ("elasticsearch.k8s.elastic.co/cluster-name", "{name}"),
            ("elasticsearch.k8s.elastic.co/statefulset-name", "{name}-es-{part}"),
        ],
        adjustments: &[
            adjust::elasticsearch_affinity,
            adjust::elasticsearch_storage,
            adjust::elasticsearch_quorum,
        ],
        ..USUAL
    },
    kserve!("predictor"),
    kserve!("transformer"),
    kserve!("explainer"),
    Part {
        at: "/spec.components.pilot",
        name: "istiod",
        counts: &[
            "k8s.hpaSpec.minReplicas",
            "k8s.replicaCount",
            "/spec.values.pilot.autoscaleMin",
            "/spec.values.pilot.replicaCount",
        ],
        pod_specs: &["/spec.values.pilot", "k8s"],
        container: "discovery",
        resources: &["k8s.resources", "/spec.values.pilot.resources"],
        default_requests: &[("cpu", "500m"), ("memory", "2Gi")],
        given_labels: &["/spec.values.pilot.podLabels"],
        labels: &[("app", "istiod"), ("istio", "pilot")],
        adjustments: &[adjust::istio_overlays],
        ..ISTIO
    },
    Part {
        at: "/spec.components.ingressGateways",
        labels: &[("app", "istio-ingressgateway"), ("istio", "ingressgateway")],
        ..ISTIO
    },
    Part {
        at: "/spec.components.egressGateways",
        labels: &[("app", "istio-egressgateway"), ("istio", "egressgateway")],
        ..ISTIO
    },
];
