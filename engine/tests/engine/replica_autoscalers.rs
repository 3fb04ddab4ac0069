//! HorizontalPodAutoscalers and KEDA.

use crate::support::*;

/// A Deployment that names no count, and whose container requests CPU.
fn web() -> String {
    let requests = "resources: {requests: {cpu: 100m}}, image:";
    workload("Deployment", 1, "", "").replace("replicas: 1,", "").replace("image:", requests)
}

fn hpa(spec: &str) -> String {
    format!(
        "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {{name: web}}\n\
         spec: {{scaleTargetRef: {{kind: Deployment, name: web}}, {spec}}}\n"
    )
}

fn keda(spec: &str) -> String {
    format!(
        "---\napiVersion: keda.sh/v1alpha1\nkind: ScaledObject\nmetadata: {{name: web}}\n\
         spec: {{scaleTargetRef: {{name: web}}, triggers: [{{type: kafka}}], {spec}}}\n"
    )
}

/// Each change of the last command: the seconds since the command, and the new count.
fn changes(manifests: &str, loads: &[&str]) -> Vec<(u32, u32)> {
    let commands: Vec<_> =
        loads.iter().map(|load| format!("load deploy/web --pods={load}")).collect();
    let answer = run(manifests, &commands.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(answer.of_severity("error").is_empty(), "{}", answer.json["diagnostics"]);
    let start = answer.steps("command").last().unwrap()["seconds"].as_f64().unwrap();
    let change = |step: &&serde_json::Value| {
        let title = step["message"].as_str()?.split('.').next()?;
        let seconds = Some(step["seconds"].as_f64()? - start).filter(|seconds| *seconds > 0.0)?;
        Some((seconds.ceil() as u32, title.rsplit(' ').next()?.parse().ok()?))
    };
    answer.steps("autoscale").iter().filter_map(change).collect()
}

/// The same, with the seconds since the change before, which for the first is 0.
fn pace(changes: &[(u32, u32)]) -> Vec<(u32, u32)> {
    let before = changes.first().into_iter().chain(changes);
    changes.iter().zip(before).map(|(own, before)| (own.0 - before.0, own.1)).collect()
}

#[test]
fn a_workload_starts_within_its_bounds() {
    let bounds = hpa("minReplicas: 3, maxReplicas: 6");
    for (written, count) in [(1, 3), (5, 5), (9, 6), (0, 0)] {
        let answer = run(&(workload("Deployment", written, "", "") + &bounds), &[]);
        assert_eq!(
            (answer.counts(), answer.says("starts with")),
            ((count, 0), count != written as usize)
        );
    }
    let unwritten = run(&(web() + &bounds), &[]);
    assert_eq!((unwritten.counts(), unwritten.list("diagnostics").len()), ((3, 0), 0));
    assert_eq!(run(&(web() + &keda("minReplicaCount: 2")), &[]).counts(), (2, 0));
    let older = bounds.replace("autoscaling/v2", "autoscaling/v1");
    assert_eq!(run(&(web() + &older), &[]).counts(), (3, 0));
}

#[test]
fn the_count_doubles_every_15_seconds_and_falls_after_five_minutes() {
    let manifests = web() + &hpa("maxReplicas: 20");
    let up = changes(&manifests, &["50"]);
    assert_eq!(pace(&up), [(0, 4), (15, 8), (15, 16), (15, 20)]);
    assert!(up[0].0 <= 15);
    assert!(matches!(changes(&manifests, &["8", "2.5"])[..], [(286..=300, 3)]));
    assert!(changes(&manifests, &["10", "10.9"]).is_empty());
}

#[test]
fn a_behavior_sets_the_pace() {
    let with = |behavior: &str| web() + &hpa(&format!("maxReplicas: 20, behavior: {{{behavior}}}"));
    assert_eq!(pace(&changes(&with("scaleDown: {}"), &["12"])), [(0, 5), (15, 10), (15, 12)]);
    let slow = "policies: [{type: Pods, value: 2, periodSeconds: 60}, {type: Percent, value: 50, periodSeconds: 60}]";
    let down = |more| {
        let behavior = format!("scaleDown: {{stabilizationWindowSeconds: 0, {slow}, {more}}}");
        changes(&with(&behavior).replacen("spec: {", "spec: {replicas: 7,", 1), &["1"])
    };
    assert_eq!(pace(&down("")), [(0, 3), (60, 1)]);
    assert_eq!(pace(&down("selectPolicy: Min")), [(0, 5), (60, 3), (60, 1)]);
    assert!(down("selectPolicy: Disabled").is_empty());
    let patient = with("scaleUp: {stabilizationWindowSeconds: 120}");
    assert!(matches!(changes(&patient, &["3"])[..], [(106..=120, 3)]));
}

#[test]
fn keda_scales_to_zero_after_its_cooldown_and_wakes_at_a_poll() {
    let manifests = web() + &keda("cooldownPeriod: 60");
    assert!(matches!(changes(&manifests, &["6", "0"])[..], [(31..=60, 0)]));
    assert!(matches!(changes(&manifests, &["0", "6"])[..], [(..=30, 1), (_, 4), (_, 6)]));
    assert!(matches!(changes(&(web() + &keda("minReplicaCount: 2")), &["4", "0"])[..], [(_, 2)]));
    let idle = web() + &keda("minReplicaCount: 2, idleReplicaCount: 0");
    assert!(matches!(changes(&idle, &["0", "1"])[..], [(_, 2)]));
    let pause = "annotations: {autoscaling.keda.sh/paused-replicas: '5'}, name:";
    let paused = web() + &keda("").replacen("name:", pause, 1);
    assert_eq!(run(&paused, &["load deploy/web --pods=9"]).counts(), (5, 0));
}

#[test]
fn a_count_that_a_command_sets_holds_only_within_the_bounds() {
    let manifests = web() + &hpa("minReplicas: 3, maxReplicas: 6");
    for (asked, count) in [(1, 3), (5, 5), (9, 6), (0, 0)] {
        let command = format!("scale deploy/web --replicas={asked}");
        assert_eq!(run(&manifests, &[&command]).counts(), (count, 0), "{asked}");
    }
    let apply = format!("apply -f - <<EOF\n{}EOF", hpa("minReplicas: 4, maxReplicas: 6"));
    let applied = run(&web(), &[&apply]);
    assert_eq!(applied.counts(), (4, 0));
    assert!(applied.output().contains("horizontalpodautoscaler.autoscaling/web created"));
}

#[test]
fn utilization_cannot_be_measured_without_a_request() {
    let manifests = workload("Deployment", 2, "", "") + &hpa("maxReplicas: 6");
    let answer = run(&manifests, &["load deploy/web --pods=6", "get hpa"]);
    assert_eq!(answer.counts(), (2, 0));
    assert!(answer.steps("command")[0]["message"].as_str().unwrap().contains("no cpu request"));
    assert!(answer.output().contains("cpu: <unknown>/80%"));
}

#[test]
fn kubectl_shows_the_metric_and_the_bounds() {
    let output =
        run(&(web() + &hpa("maxReplicas: 4")), &["load deploy/web --pods=6", "get hpa"]).output();
    let row: Vec<_> = output.lines().last().unwrap().split_whitespace().take(7).collect();
    assert_eq!(row, ["web", "Deployment/web", "cpu:", "120%/80%", "1", "4", "4"]);
    assert!(
        run(&(web() + &keda("")), &["get hpa keda-hpa-web"]).output().contains("Deployment/web")
    );
}

#[test]
fn values_with_autoscaling_make_an_autoscaler() {
    for switch in ["autoscaling", "keda"] {
        let values = format!(
            "{switch}: {{enabled: true, minReplicas: 2, maxReplicas: 5}}\n\
             resources: {{requests: {{cpu: 1}}}}\ntopologySpreadConstraints: [{HARD_ZONE}]\n"
        );
        assert_eq!(run(&values, &[]).counts(), (2, 0));
        assert_eq!(run(&values, &["load deploy/web --pods=9"]).counts(), (5, 0), "{switch}");
    }
}

#[test]
fn bad_autoscalers_and_loads_are_refused() {
    let policy = "maxReplicas: 2, behavior: {scaleUp: {policies: [{type: Pods, value: 0, periodSeconds: 5}]}}";
    for spec in [
        "minReplicas: 2",
        "minReplicas: 0, maxReplicas: 2",
        "minReplicas: 3, maxReplicas: 2",
        policy,
    ] {
        assert!(!run(&(web() + &hpa(spec)), &[]).simulated, "{spec}");
    }
    let manifests = web() + &hpa("maxReplicas: 2000000000");
    for flag in ["", "--pods=-1", "--pods=many", "--pods=999999999999999999999999"] {
        run(&manifests, &[&format!("load deploy/web {flag}")]).with_code("bad-command");
    }
    assert!(run(&web(), &["load deploy/web --pods=2"]).says("No HorizontalPodAutoscaler"));
}

#[test]
fn what_scales_nothing_or_is_not_simulated_is_named() {
    let plain = hpa("maxReplicas: 2");
    for (autoscaler, words) in [
        (plain.replace("name: web}, ", "name: api}, "), "Deployment api, which the input lacks"),
        (plain.replace("kind: Deployment", "kind: Cache"), "scales a Cache is not simulated"),
        (plain.clone() + &keda(""), "A second autoscaler"),
        (hpa("maxReplicas: 2, behavior: {scaleUp: {tolerance: 0.05}}"), "tolerance"),
        (keda("fallback: {replicas: 3}"), "fallback"),
        (keda("advanced: {scalingModifiers: {formula: a}}"), "scalingModifiers"),
        (keda("").replace("kafka", "cron"), "cron trigger"),
    ] {
        assert!(run(&(web() + &autoscaler), &[]).says(words), "{words}");
    }
}
