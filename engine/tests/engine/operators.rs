//! Operators' resources, and unknown kinds that hold a pod template.

use skewlab::playground::Edit;

use crate::charts::linked;
use crate::support::*;

const WHOLE_NODE: &str = "{limits: {nvidia.com/gpu: 8}}";

fn resource(version: &str, kind: &str, metadata: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: {version}\nkind: {kind}\nmetadata: {{{metadata}}}\nspec: {{{spec}}}\n"
    )
}

fn zones_of(labels: &str) -> String {
    format!("topologySpreadConstraints: [{}]", HARD_ZONE.replace("app: web", labels))
}

/// Also checks that the text raises no error, and that its completed form and its link run alike.
fn placed(text: &str) -> Answer {
    let answer = run(text, &[]);
    assert_eq!(answer.of_severity("error"), [] as [&serde_json::Value; 0], "{text}");
    let completed = run(&Lab::new(text).edit(Edit::Complete).scenario.manifests, &[]);
    assert_eq!(completed.of_severity("error"), [] as [&serde_json::Value; 0], "{text}");
    assert_eq!(completed.counts(), answer.counts(), "{text}");
    assert_eq!(run(&linked(text), &[]).list("pods"), answer.list("pods"), "{text}");
    answer
}

fn names(answer: &Answer) -> Vec<&str> {
    let mut names: Vec<_> =
        answer.list("pods").iter().filter_map(|pod| pod["name"].as_str()).collect();
    names.sort_unstable();
    names
}

fn postgres(metadata: &str, spec: &str) -> String {
    resource("postgresql.cnpg.io/v1", "Cluster", metadata, spec)
}

#[test]
fn cloud_native_pg_has_an_affinity_of_its_own() {
    let required = format!("podAntiAffinityType: required, topologyKey: {ZONE}");
    for (affinity, counts) in [
        (String::new(), (4, 0)),
        (required.clone(), (3, 1)),
        (format!("{required}, enablePodAntiAffinity: false"), (4, 0)),
        (format!("podAntiAffinityType: required, nodeSelector: {{{ZONE}: zone-a}}"), (2, 1)),
    ] {
        let answer =
            placed(&postgres("name: db", &format!("instances: 4, affinity: {{{affinity}}}")));
        assert_eq!((answer.counts(), names(&answer)[0]), (counts, "db-1"), "{affinity}");
    }
}

#[test]
fn a_selector_for_labels_that_the_operator_does_not_add_counts_nothing() {
    let with = |labels| {
        let constraints = zones_of(labels).replace("maxSkew: 1", "maxSkew: 1, minDomains: 4");
        placed(&postgres("name: db", &format!("instances: 4, {constraints}"))).counts()
    };
    assert_eq!(with("cnpg.io/cluster: db"), (3, 1));
    assert_eq!(with("cnpg.io/instanceRole: replica"), (3, 1));
    assert_eq!(with("cnpg.io/cluster: other"), (4, 0));
    assert_eq!(with("app: db"), (4, 0));
}

#[test]
fn a_node_pool_runs_alone_or_with_the_settings_of_its_kafka() {
    let pool = |name: &str, spec: &str| {
        let metadata = format!("name: {name}, labels: {{strimzi.io/cluster: events}}");
        resource("kafka.strimzi.io/v1beta2", "KafkaNodePool", &metadata, spec)
    };
    let template = format!("template: {{pod: {{{}}}}}", zones_of("strimzi.io/broker-role: 'true'"));
    let alone = placed(&pool("brokers", &format!("replicas: 3, roles: [broker], {template}")));
    assert_eq!((alone.zones(), names(&alone)[0]), ([1, 1, 1], "events-brokers-0"));
    assert!(!alone.says("assumed to label"));

    let spec = format!("kafka: {{replicas: 9, resources: {WHOLE_NODE}}}");
    let kafka = resource("kafka.strimzi.io/v1beta2", "Kafka", "name: events", &spec);
    let pools = pool("large", "replicas: 7") + &pool("small", "replicas: 2, resources: {}");
    assert_eq!(placed(&kafka).counts(), (6, 3));
    assert_eq!(placed(&format!("{kafka}{pools}")).counts(), (8, 1));
    assert_eq!(placed(&format!("{pools}{kafka}")).counts(), (8, 1));
}

#[test]
fn prometheus_spreads_each_shard_or_all_together() {
    for (scope, counts) in [("OnShard", (6, 0)), ("OnResource", (3, 3))] {
        let constraints = zones_of("app.kubernetes.io/name: prometheus").replace(
            "maxSkew: 1",
            &format!("maxSkew: 1, minDomains: 4, additionalLabelSelectors: {scope}"),
        );
        let spec = format!("shards: 3, replicas: 2, {constraints}");
        let answer =
            placed(&resource("monitoring.coreos.com/v1", "Prometheus", "name: k8s", &spec));
        assert_eq!((answer.counts(), names(&answer)[5]), (counts, "prometheus-k8s-shard-2-1"));
    }
    let endless = resource("monitoring.coreos.com/v1", "Prometheus", "name: a", "shards: 99999999");
    assert!(run(&endless, &[]).says("The limit is 100 workloads"));
}

#[test]
fn each_node_set_of_elasticsearch_has_its_count_and_keeps_its_disks() {
    let container = format!("{{name: elasticsearch, resources: {WHOLE_NODE}}}");
    let spec = format!(
        "nodeSets: [{{name: hot, count: 7, podTemplate: {{spec: {{containers: [{container}]}}}}}}, {{name: master, count: 3}}]"
    );
    let text = resource("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "name: logs", &spec);
    assert_eq!(placed(&text).counts(), (9, 1));
    let masters = text.replace("count: 7", "count: 0").replace("count: 3", "count: 6");
    assert_eq!(run(&masters, &[&format!("drain -l {ZONE}=zone-a")]).counts(), (4, 2));
}

#[test]
fn an_inference_service_has_a_workload_for_each_component() {
    let spec = format!(
        "predictor: {{minReplicas: 8, model: {{resources: {WHOLE_NODE}}}, workerSpec: {{size: 2}}}},
  transformer: {{containers: [{{name: kserve-container, image: a}}]}}"
    );
    let answer =
        placed(&resource("serving.kserve.io/v1beta1", "InferenceService", "name: chat", &spec));
    assert_eq!(answer.counts(), (7, 2));
    assert!(answer.says("workerSpec is not simulated"));
}

#[test]
fn istios_overlays_patch_the_deployment() {
    let constraint = HARD_ZONE
        .replace("app: web", "app: istiod")
        .replace("maxSkew: 1", "maxSkew: 1, minDomains: 4");
    let spec = "spec.template.spec";
    for (path, value, counts) in [
        (format!("{spec}.topologySpreadConstraints"), format!("[{constraint}]"), (3, 4)),
        (format!("{spec}.topologySpreadConstraints[-1]"), constraint, (3, 4)),
        (format!("{spec}.containers.[name:discovery].resources"), WHOLE_NODE.into(), (6, 1)),
        (format!("{spec}.nodeSelector.topology\\.kubernetes\\.io/zone"), "zone-x".into(), (0, 7)),
        (format!("{spec}.tolerations.[key:a].value"), "b".into(), (7, 0)),
    ] {
        let components = format!(
            "components: {{egressGateways: [{{name: out, enabled: false}}],
  pilot: {{k8s: {{replicaCount: 7, overlays: [{{kind: Deployment, patches: [{{path: '{path}', value: {value}}}]}}]}}}}}}"
        );
        let answer =
            placed(&resource("install.istio.io/v1alpha1", "IstioOperator", "", &components));
        assert_eq!(answer.counts(), counts, "{path}");
        assert_eq!(answer.says("is not simulated"), path.contains("tolerations"), "{path}");
    }
}

#[test]
fn an_unknown_kind_runs_its_pod_template_unless_it_is_a_template_itself() {
    let template = format!(
        "template: {{spec: {{containers: [{{name: a, image: a, resources: {WHOLE_NODE}}}]}}}}"
    );
    let fleet = placed(&resource(
        "example.com/v1",
        "Fleet",
        "name: a",
        &format!("replicas: 7, {template}"),
    ));
    assert!(fleet.counts() == (6, 1) && fleet.says("does not know the kind Fleet"));
    assert_eq!(
        placed(&resource("example.com/v1", "Notebook", "name: a", &template)).counts(),
        (1, 0)
    );
    let blueprint = resource("example.com/v1", "FleetTemplate", "name: a", &template);
    assert_eq!(run(&(spread(3) + &blueprint), &[]).counts(), (3, 0));
}

#[test]
fn a_resource_in_a_dump_does_not_double_its_pods() {
    let cluster = postgres("name: db, uid: a", "instances: 3");
    let owner = "ownerReferences: [{kind: Cluster, name: db, controller: true}]";
    let pod = resource(
        "v1",
        "Pod",
        &format!("name: db-1, {owner}"),
        "nodeName: gpu-a1, containers: [{name: a, image: a}]",
    );
    assert_eq!(run(&cluster, &[]).counts(), (3, 0));
    let dump = cluster + &pod;
    assert_eq!(names(&run(&dump, &[])), ["db-1"]);
    assert_eq!(names(&run(&linked(&dump), &[])), ["db-1"]);
}
