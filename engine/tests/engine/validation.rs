use serde_json::Value;

use crate::support::*;

/// The field that each error names, where the API server's own text does not start with it.
fn expected_paths(name: &str, error: &str) -> Vec<String> {
    let rule = "spec.template.spec.topologySpreadConstraints";
    match name {
        "max-skew-quoted" => vec![format!("{rule}[0].maxSkew")],
        "constraints-as-map" => vec![rule.into()],
        "bad-quantity" => vec!["spec.template.spec.containers[0].resources.requests".into()],
        "numeric-label" => vec!["spec.template.metadata.labels".into()],
        "no-workload-selector-or-labels" => {
            vec!["spec.selector".into(), "spec.template.metadata.labels".into()]
        }
        _ => match error.split_once("unknown field \"") {
            Some((_, path)) => vec![path.trim_end_matches('"').into()],
            None => vec![error.split(": ").nth(1).unwrap().into()],
        },
    }
}

#[test]
fn refuses_what_the_api_server_refuses_with_its_paths_and_words() {
    let cases = fixture("recordings/validation.jsonl");
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let (name, answer) =
            (case["name"].as_str().unwrap(), run(&format!("{:#}", case["object"]), &[]));
        let errors = answer.of_severity("error");
        let Some(real) = case["error"].as_str() else {
            assert!(errors.is_empty() && answer.simulated, "{name}: {errors:?}");
            continue;
        };
        let mut paths: Vec<_> =
            errors.iter().map(|error| error["path"].as_str().unwrap()).collect();
        paths.sort_unstable();
        assert_eq!(paths, expected_paths(name, real), "{name}");
        for error in errors {
            let message = error["message"].as_str().unwrap();
            // For these two the API server prints no path, and a Go structure.
            let words = if ["bad-quantity", "budget-both-limits"].contains(&name) {
                message.rsplit(": ").next().unwrap()
            } else {
                message
            };
            assert!(real.contains(words), "{name}:\n{message}\n{real}");
            assert!(error["line"].is_u64() && error["column"].is_u64(), "{name}");
        }
    }
    assert_eq!(cases.lines().count(), 65);
}

const SLOPPY: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web # Größe
spec:
  replicas: '3'
  selector: {matchLabels: {app: web}}
  topologySpreadConstraints:
  - maxskew: 1
    topologyKey: topology.kubernetes.io/zone
    labelSelector: {matchLabels: {app: web}}
    nodeTaintsPolicy: Honour
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web}]
";

#[test]
fn reports_all_errors_at_their_lines_and_simulates_the_repair() {
    let answer = run(SLOPPY, &[]);
    let found: Vec<_> = answer
        .of_severity("error")
        .iter()
        .map(|error| (error["line"].as_u64().unwrap(), error["column"].as_u64().unwrap()))
        .collect();
    assert_eq!(found, [(6, 3), (8, 3), (9, 5), (9, 5), (12, 5)]);
    let hints: Vec<_> =
        answer.of_severity("error").iter().filter_map(|error| error["hint"].as_str()).collect();
    assert!(
        hints.contains(&"Did you mean maxSkew?")
            && hints.contains(&"topologySpreadConstraints belongs under spec.template.spec.")
    );
    assert!(answer.simulated);
    assert_eq!(answer.zones(), [1, 1, 1]);
}

#[test]
fn an_error_without_a_plain_repair_stops_the_run() {
    let answer = run(&spread(3).replace("maxSkew: 1", "maxSkew: 0"), &[]);
    assert!(!answer.simulated && answer.list("pods").is_empty());
}

#[test]
fn a_template_whose_pods_are_refused_gets_a_warning_and_no_pods() {
    let answer = run(&spread(3).replace("maxSkew: 1,", "maxSkew: 1, matchLabelKeys: [app],"), &[]);
    assert_eq!(answer.with_code("pods-refused")["severity"], "warning");
    assert!(answer.simulated && answer.list("pods").is_empty());
}

#[test]
fn fields_with_no_bearing_raise_nothing() {
    let pod = "serviceAccountName: a, securityContext: {runAsUser: 1}, hostUsers: false, volumes: [{name: v, configMap: {name: c}}],";
    assert_eq!(
        run(&workload("Deployment", 2, "revisionHistoryLimit: 2,", pod), &[]).list("diagnostics"),
        [] as [Value; 0]
    );
}

#[test]
fn what_is_not_simulated_is_named() {
    let autoscaler = "---\napiVersion: autoscaling.k8s.io/v1\nkind: VerticalPodAutoscaler\nmetadata: {name: web}\n";
    let answer = run(
        &(workload(
            "Deployment",
            2,
            "",
            "schedulerName: volcano, runtimeClassName: kata, priorityClassName: gold,",
        ) + autoscaler),
        &[],
    );
    for name in ["volcano", "runtimeClassName", "gold", "VerticalPodAutoscaler"] {
        assert!(
            answer
                .of_severity("warning")
                .iter()
                .any(|found| found["message"].as_str().unwrap().contains(name)),
            "{name}"
        );
    }
    assert_eq!(answer.counts(), (2, 0));
}

#[test]
fn words_that_yaml_reads_as_truth_values_are_not_labels() {
    let answer = run(&workload("Deployment", 1, "", "nodeSelector: {spot: no},"), &[]);
    assert!(
        answer.with_code("wrong-type")["message"]
            .as_str()
            .unwrap()
            .contains("cannot unmarshal bool")
    );
}

#[test]
fn objects_without_a_separator_are_not_merged_in_silence() {
    let answer = run(&(spread(1) + &node("a1", "a").replace("---\n", "")), &[]);
    assert!(!answer.simulated && answer.says("two `kind` fields"));
}

#[test]
fn a_kind_that_no_cluster_has_is_an_error() {
    for kind in ["' Deployment '", "Ｄｅｐｌｏｙｍｅｎｔ", "Workload"] {
        let answer = run(&spread(4).replace("Deployment", kind), &[]);
        assert_eq!(answer.of_severity("error")[0]["path"], "kind", "{kind}");
        assert_eq!(answer.counts(), (4, 0), "{kind}");
    }
}
