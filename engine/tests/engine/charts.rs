//! Helm's values and output.

use skewlab::playground::sharing::{Content, Document, OpenLink, Share, ShareOptions};
use skewlab::playground::{Edit, Scenario, Session};

use crate::support::*;

const ZONES: &str = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}]";

fn is_clean(answer: &Answer) -> bool {
    answer.of_severity("error").is_empty() && answer.of_severity("warning").is_empty()
}

fn completed(text: &str) -> String {
    Lab::new(text).edit(Edit::Complete).scenario.manifests.to_string()
}

/// The manifests that a link to this text holds.
pub fn linked(text: &str) -> String {
    let (mut session, document) = (Session::default(), Document::new(Scenario::new(text)));
    let shared = session.ask(Share(Content::Scenario(document.into()), ShareOptions::default()));
    let Ok(Content::Scenario(opened)) = session.ask(OpenLink(shared.unwrap().fragment.unwrap()))
    else {
        panic!("the link holds a scenario");
    };
    opened.scenario.manifests.to_string()
}

/// Also checks that a link gives the same pods.
fn run(text: &str, commands: &[&str]) -> Answer {
    let (answer, link) = (crate::support::run(text, commands), linked(text));
    assert_eq!(crate::support::run(&link, commands).list("pods"), answer.list("pods"), "{link}");
    answer
}

#[test]
fn a_template_in_a_selector_is_a_placeholder() {
    let selectors = [
        "{matchLabels: {release: '{{ .Release.Name }}'}}",
        "{matchLabels: {'{{ .Values.key }}': 'a-{{ include \"name\" . }}'}}",
        "{matchLabels: '{{ include \"labels\" . }}'}",
        "{matchExpressions: [{key: app, operator: In, values: ['{{ .Chart.Name }}']}]}",
    ];
    for selector in selectors {
        let constraint = HARD_ZONE.replace("{matchLabels: {app: web}}", selector);
        let answer = run(&format!("edge:\n  topologySpreadConstraints: [{constraint}]"), &[]);
        assert_eq!(answer.zones(), [2, 2, 2], "{selector}");
        assert!(is_clean(&answer) && answer.says("placeholder"), "{selector}");
    }
}

#[test]
fn a_block_of_text_is_read_with_its_templates() {
    let labels = [
        "\n          app: {{ template \"store.name\" . }}\n          release: \"{{ .Release.Name }}\"",
        "\n          {{- include \"store.labels\" . | nindent 6 }}\n          part: server",
        "\n    {{- include \"store.labels\" . | nindent 6 }}",
        " {{- include \"store.labels\" . | nindent 6 }}",
    ];
    for labels in labels {
        let values = format!(
            "server:
  replicas: 5
  affinity: |
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: {ZONE}
        labelSelector:
         matchLabels:{labels}
"
        );
        let answer = run(&values, &[]);
        assert_eq!((answer.counts(), is_clean(&answer)), ((3, 2), true), "{values}");
    }
    let selector = run(&format!("server:\n  nodeSelector: |\n    {ZONE}: zone-b\n"), &[]);
    assert_eq!(selector.zones(), [0, 6, 0]);
}

#[test]
fn a_template_takes_the_value_that_it_names() {
    let values = format!(
        "global: {{zone: zone-c, pods: 2}}
api:
  replicas: '{{{{ .Values.global.pods }}}}'
  nodeSelector: {{{ZONE}: '{{{{ .Values.global.zone }}}}'}}"
    );
    let answer = run(&values, &[]);
    assert_eq!((answer.zones(), is_clean(&answer)), ([0, 0, 2], true));
}

#[test]
fn a_setting_that_only_the_chart_can_render_is_left_out_with_a_warning() {
    let settings = [
        "nodeSelector: {pool: '{{ include \"pool\" . }}'}",
        "topologySpreadConstraints: '{{ toYaml .Values.spread }}'",
        "topologySpreadConstraints: |\n    {{- if .Values.ha }}\n    - topologyKey: a\n    {{- end }}",
    ];
    for setting in settings {
        let answer = run(&format!("api:\n  replicas: 3\n  {setting}\n"), &[]);
        let warning = answer.with_code("not-simulated");
        assert_eq!(answer.counts(), (3, 0), "{setting}");
        assert_eq!(warning["command"], "helm template RELEASE ./CHART");
    }
}

#[test]
fn a_part_that_is_not_enabled_makes_no_pods() {
    let off = format!("cache:\n  enabled: false\n  primary:\n    {ZONES}\n");
    let answer = run(&format!("{off}api:\n  enabled: true\n  replicas: 3\n  {ZONES}"), &[]);
    assert_eq!(answer.counts(), (3, 0));
    let alone = run(&off, &[]);
    assert!(alone.simulated && alone.says("cache has enabled: false") && !alone.says("no bearing"));
}

#[test]
fn an_autoscaler_that_is_on_gives_the_count() {
    for (autoscaler, count) in [
        ("autoscaling: {enabled: true, minReplicas: 4}", 4),
        ("keda: {enabled: true, minReplicas: 0, maxReplicas: 4}", 1),
        ("autoscaling: {enabled: false, minReplicas: 4}", 1),
        ("autoscaling: {hpa: {enabled: true, minReplicas: 2}}", 2),
        ("autoscaling: {hpa: {enabled: true, minReplicas: ''}}", 1),
    ] {
        let answer = run(&format!("replicaCount: 1\n{autoscaler}\n{ZONES}"), &[]);
        assert_eq!(answer.counts(), (count, 0), "{autoscaler}");
    }
}

#[test]
fn a_note_stands_once() {
    let answer = run(&format!("api:\n  {ZONES}\nworker:\n  {ZONES}"), &[]);
    let notes = answer.of_severity("note");
    let repeats = notes.iter().filter(|note| note.to_string().contains("no labelSelector"));
    assert_eq!((repeats.count(), answer.counts()), (1, (12, 0)));
}

#[test]
fn a_gpu_beside_no_containers_goes_to_the_assumed_container() {
    let resources = "resources: {limits: {nvidia.com/gpu: 8}}";
    for text in [
        format!("replicas: 8\n{resources}"),
        format!("replicas: 8\n{resources}\ntopologySpreadConstraints: [{SOFT_HOST}]"),
        format!("replicaCount: 8\n{resources}"),
    ] {
        assert_eq!(run(&text, &[]).counts(), (6, 2), "{text}");
        assert_eq!(run(&completed(&text), &[]).counts(), (6, 2), "{text}");
    }
}

fn hook(kind: &str, events: &str) -> String {
    let pod = "{restartPolicy: Never, containers: [{name: a, image: a}]}";
    let (version, spec) = match kind {
        "Pod" => ("v1", pod.to_owned()),
        _ => ("batch/v1", format!("{{template: {{spec: {pod}}}}}")),
    };
    format!(
        "---\napiVersion: {version}\nkind: {kind}\nmetadata: {{name: hook, annotations: {{helm.sh/hook: '{events}'}}}}\nspec: {spec}\n"
    )
}

#[test]
fn only_a_job_that_an_install_waits_for_is_placed() {
    for (kind, events, pods) in [
        ("Pod", "test", 0),
        ("Pod", "test-success", 0),
        ("Job", "pre-delete,post-delete", 0),
        ("Job", "pre-install, pre-delete", 1),
        ("Job", "post-upgrade", 1),
    ] {
        let answer = run(&(spread(3) + &hook(kind, events)), &[]);
        assert_eq!((answer.counts().0 - 3, answer.says("hook")), (pods, pods == 0), "{events}");
    }
}

#[test]
fn an_old_api_version_gets_a_hint_for_helm() {
    let old = budget("web", "minAvailable: 1").replace("policy/v1", "policy/v1beta1");
    let answer = run(&(spread(3) + &old), &[]);
    let hint = answer.with_code("unknown-kind")["hint"].as_str().unwrap();
    assert!(hint.contains("--api-versions policy/v1/PodDisruptionBudget"), "{hint}");
}

#[cfg(feature = "cli")]
fn check(text: &str) -> serde_json::Value {
    let (_, json) =
        crate::command_line::invoke(&["check", "-", "--format", "json"], text.as_bytes());
    serde_json::from_str(&json).unwrap()
}

#[cfg(feature = "cli")]
#[test]
fn what_values_leave_out_raises_no_lint() {
    let values = format!("replicaCount: 3\n{ZONES}");
    for code in ["no-budget", "no-match-label-keys"] {
        assert!(check(&completed(&values)).to_string().contains(code), "{code}");
        assert!(!check(&values).to_string().contains(code), "{code}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn an_install_hook_is_no_part_of_survival() {
    let report = check(&(spread(6) + &hook("Job", "pre-install")));
    let rows = report["survival"].as_array().unwrap();
    assert!(!rows.is_empty() && rows.iter().all(|row| row["before"] == 6), "{rows:?}");
}

#[cfg(feature = "cli")]
#[test]
fn a_lint_stands_once_for_a_workload() {
    let constraints = format!("topologySpreadConstraints: [{HARD_ZONE}, {SOFT_HOST}],")
        .replace("maxSkew: 1", "maxSkew: 1, matchLabelKeys: [tenant]");
    let report = check(&workload("Deployment", 6, "", &constraints));
    assert_eq!(report.to_string().matches("unknown-label-key").count(), 1);
}
