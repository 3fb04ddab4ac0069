use skewlab::playground::ClusterSource;
use skewlab::playground::sharing::Content;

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
        assert_eq!(shared.note.as_deref(), Some("1 Secret was left out."), "{manifests}");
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
    assert_eq!(shared.note.as_deref(), Some("3 Secrets were left out."));
    let command = &open_file(&shared.file).unwrap().scenario.commands[0];
    assert_eq!(*command, format!("apply -f - <<END\n{EXAMPLE}---\n\nEND"));

    let lesson =
        format!("lesson: 1\nscenario:\n  manifests: |\n    {}", SECRET.replace('\n', "\n    "));
    let file = share(Content::Lesson(lesson)).unwrap().file;
    assert!(file.starts_with("lesson: 1\n") && !file.contains("hunter2"), "{file}");
}

#[test]
fn a_secret_that_cannot_be_read_stops_the_sharing() {
    let broken = document(&format!("{SECRET} oops: [\n"));
    assert!(share(Content::Scenario(broken.into())).unwrap_err().contains("cannot be left out"));
}

#[test]
fn what_may_be_private_is_named() {
    let commented: String = SECRET.lines().map(|line| format!("# {line}\n")).collect();
    for (manifests, caution) in [
        (EXAMPLE, None),
        ("env:\n- name: A\n  valueFrom: {secretKeyRef: {name: db}}\nannotations: {}", None),
        ("certificateRefs:\n- kind: Secret\n  name: tls\nmetadata: {name: gateway}", None),
        ("env:\n- name: A\n  value: b", Some("env values")),
        (
            r#"{"annotations": {"a": "b"}, "env": [{"value": "c"}]}"#,
            Some("env values and annotations"),
        ),
        (&commented, Some("a Secret's data in a comment or within another object")),
    ] {
        let shared = shared(&document(manifests));
        let named = shared.caution.as_deref().and_then(|text| text.split(", which").next());
        assert_eq!(named, caution.map(|what| format!("This holds {what}")).as_deref());
        assert_eq!(open_file(&shared.file), Ok(document(manifests)));
    }
}
