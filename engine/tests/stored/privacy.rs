//! What is shared as written, and what is saved.

use skewlab::playground::ClusterSource;
use skewlab::playground::sharing::{Content, SECRETS_LEFT_OUT, Save};

use crate::support::*;

const SECRET: &str =
    "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  key: |\n    hunter2\n";
const SECRET_JSON: &str = r#"{"apiVersion": "v1", "kind": "Secret", "data": {"key": "hunter2"}}"#;
const POD_JSON: &str = r#"{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"},
    "spec": {"containers": [{"name": "web", "image": "web"}]}}"#;

fn item(object: &str) -> String {
    format!("- {}\n", object.trim_end().replace('\n', "\n  "))
}

fn placement(manifests: &str) -> serde_json::Value {
    let report = skewlab::Simulation::new(manifests).run();
    assert!(report.simulated(), "{}\n{manifests}", report.text());
    serde_json::from_str::<serde_json::Value>(&report.json()).unwrap()["pods"].take()
}

#[test]
fn a_secret_is_left_out_and_the_rest_runs_as_before() {
    for manifests in [
        format!("{EXAMPLE}---\n# The password is hunter2.\n{SECRET}"),
        format!("{SECRET}---\n{EXAMPLE}").replace('\n', "\r\n"),
        format!(
            "Apply this first:\n\n```yaml\n{SECRET}```\n\nAnd then this:\n\n```yaml\n{EXAMPLE}```\n"
        ),
        format!("apiVersion: v1\nitems:\n{}{}kind: List\n", item(SECRET), item(EXAMPLE)),
        format!("apiVersion: v1\nitems:\n{}{}kind: List\n", item(EXAMPLE), item(SECRET)),
        format!(r#"{{"apiVersion": "v1", "items": [{SECRET_JSON}, {POD_JSON}], "kind": "List"}}"#),
        format!("[{POD_JSON}, {SECRET_JSON}]"),
        format!("{SECRET_JSON}\n{POD_JSON}"),
        format!("kind: SecretList\napiVersion: v1\nitems:\n- data: {{a: hunter2}}\n---\n{EXAMPLE}"),
        format!("$ kubectl create secret generic db --from-literal=key=hunter2\n{EXAMPLE}"),
    ] {
        let shared = shared(&document(&manifests));
        let kept = open_link(&shared.fragment.unwrap()).unwrap().scenario.manifests;
        assert!(!kept.contains("hunter2") && !shared.file.contains("hunter2"), "{kept}");
        assert_eq!(shared.note.as_deref(), Some("Left out: 1 Secret."), "{manifests}");
        assert_eq!(placement(&kept), placement(&manifests), "{kept}");
    }
}

#[test]
fn secrets_go_from_every_text() {
    let mut document = document(EXAMPLE);
    document.pinned = Some(crate::support::document(SECRET).scenario);
    document.scenario.cluster = ClusterSource::Nodes(SECRET.into());
    document.scenario.commands = vec![format!("apply -f - <<END\n{EXAMPLE}---\n{SECRET}END")];
    let shared = shared(&document);
    assert!(!shared.file.contains("hunter2"), "{}", shared.file);
    assert_eq!(shared.note.as_deref(), Some("Left out: 3 of kind Secret."));
    let command = &open_file(&shared.file).unwrap().scenario.commands[0];
    assert_eq!(*command, format!("apply -f - <<END\n{EXAMPLE}---\n\nEND"));

    let lesson =
        format!("lesson: 1\nscenario:\n  manifests: |\n    {}", SECRET.replace('\n', "\n    "));
    let file = share(Content::Lesson(lesson)).unwrap().file;
    assert!(file.starts_with("lesson: 1\n") && !file.contains("hunter2"), "{file}");
}

#[test]
fn a_secret_that_cannot_be_cut_out_stops_the_sharing() {
    let anchored = SECRET.replace("{name: db}", "&names {name: db}");
    let user = "apiVersion: v1\nkind: Namespace\nmetadata: *names\n";
    for manifests in [
        format!("{SECRET} oops: [\n"),
        format!("{EXAMPLE}{SECRET}"),
        format!("{SECRET}{EXAMPLE}"),
        format!("kind: List\nitems:\n{}{}", item(&anchored), item(user)),
    ] {
        let refusal = share(Content::Scenario(document(&manifests).into())).unwrap_err();
        assert!(refusal.contains("cannot be left out"), "{refusal}");
    }
}

#[test]
fn a_save_lacks_only_the_values_of_secrets_and_says_so() {
    let map = "kind: ConfigMap\ndata: {colour: blue}\n";
    let applied = "kind: Secret\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: hunter2\n";
    for secret in [
        format!("---\n{SECRET}"),
        format!("---\n{SECRET_JSON}\n"),
        format!("---\n{applied}"),
        format!("---\nkind: List\nitems:\n{}", item(SECRET)),
        format!("---\n{SECRET} oops: [\n"),
        format!("---\n{SECRET}{SECRET}"),
        SECRET.into(),
        "$ kubectl create secret generic db --from-literal=key=hunter2\n".into(),
    ] {
        let mut document = document(&format!("{map}---\n{EXAMPLE}{secret}"));
        document.scenario.commands = vec![format!("apply -f - <<EOF\n{SECRET}EOF")];
        let text = ask(Save(document)).unwrap().text;
        assert!(text.starts_with(SECRETS_LEFT_OUT) && !text.contains("hunter2"), "{text}");
        let manifests = open_file(&text).unwrap().scenario.manifests;
        assert!(manifests.starts_with(&format!("{map}---\n{EXAMPLE}")), "{manifests}");
    }
    let text = ask(Save(document(SECRET))).unwrap().text;
    assert!(text.contains("{name: db}") && text.contains("key: \"left-out\""), "{text}");
}

#[test]
fn saves_of_one_workload_have_different_titles() {
    let mut drained = document(EXAMPLE);
    drained.scenario.commands = vec!["kubectl drain gpu-a1".into()];
    drained.scenario.cluster = ClusterSource::named("3x1x2");
    let title = |document| ask(Save(document)).unwrap().title;
    assert_eq!(title(document(EXAMPLE)), "inference, 6 replicas, zone maxSkew 1");
    assert_eq!(title(drained), "inference, 6 replicas, zone maxSkew 1, 3x1x2, then drain");
}
