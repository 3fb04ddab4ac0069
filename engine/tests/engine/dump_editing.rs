//! A dump, shown and edited a workload at a time.

use serde_json::{Value, json};
use skewlab::playground::dump::{ObjectName, ObjectYaml, ReadWorkload, WriteObject};
use skewlab::playground::{Diagnostic, Location, Session};

use crate::support::*;

/// The fixture, with what a cluster adds to its Deployment, which is item 3.
fn list() -> Value {
    let mut list: Value = serde_json::from_str(&fixture("pastes/cluster-dump.json")).unwrap();
    list["items"][3]["metadata"]["uid"] = json!("1");
    list["items"][3]["metadata"]["managedFields"] = json!([{"manager": "helm"}]);
    list["items"][3]["status"] = json!({"replicas": 4, "note": "two\nlines\n", "z": null});
    list
}

fn name(kind: &str, name: &str) -> ObjectName {
    ObjectName { kind: kind.into(), namespace: "default".into(), name: name.into() }
}

fn read(text: &str, workload: ObjectName) -> Option<ObjectYaml> {
    Session::default().ask(ReadWorkload { manifests: text.into(), workload, typed: None }).unwrap()
}

fn try_edit(
    text: &str,
    kind: &str,
    from: &str,
    to: &str,
) -> Result<String, Box<Diagnostic<Location>>> {
    let ObjectYaml { object, yaml, .. } = read(text, name(kind, "cart")).unwrap();
    assert!(yaml.contains(from), "{yaml}");
    let request = WriteObject { manifests: text.into(), object, yaml: yaml.replace(from, to) };
    Ok(Session::default().ask(request).unwrap()?.apply(text))
}

fn edit(text: &str, kind: &str, from: &str, to: &str) -> String {
    try_edit(text, kind, from, to).unwrap()
}

#[test]
fn an_edit_changes_one_object_and_keeps_what_was_hidden_in_every_form() {
    let forms: [fn(&Value) -> String; 5] = [
        |list| format!("{list:#}"),
        |list| format!("\u{feff}{list:#}").replace('\n', "\r\n"),
        |list| list.to_string(),
        |list| serde_yaml::to_string(list).unwrap(),
        |list| {
            let items = list["items"].as_array().unwrap().iter();
            items.map(|item| format!("---\n{}", serde_yaml::to_string(item).unwrap())).collect()
        },
    ];
    let mut expected = list();
    expected["items"][3]["spec"]["replicas"] = json!(6);
    for form in forms {
        let text = form(&list());
        let yaml = read(&text, name("Deployment", "cart")).unwrap().yaml;
        assert!(["status", "managedFields", "uid"].iter().all(|key| !yaml.contains(key)), "{yaml}");
        let edited = edit(&text, "Deployment", "replicas: 4", "replicas: 6");
        let lines = |text: &str| {
            let text = text.replace('\'', "\"");
            let mut lines: Vec<_> = text.split(['\n', ',', '{', '}']).map(str::to_owned).collect();
            lines.sort();
            lines
        };
        assert_eq!(lines(&edited), lines(&form(&expected)), "{edited}");
        let from_replica_set = text.find("ReplicaSet").unwrap();
        assert!(edited.ends_with(&text[from_replica_set..]));
        assert_eq!(run(&edited, &[]).counts(), (6, 0));
    }
}

#[test]
fn a_changed_template_rolls_out_until_it_is_changed_back() {
    let mut without_sets = list();
    without_sets["items"].as_array_mut().unwrap().remove(4);
    let mut stateful = without_sets.clone();
    stateful["items"][3]["kind"] = json!("StatefulSet");
    stateful["items"][3]["status"]["updateRevision"] = json!("cart-6c9f");
    for (index, pod) in stateful["items"].as_array_mut().unwrap()[4..].iter_mut().enumerate() {
        pod["metadata"] = json!({
            "name": format!("cart-{index}"),
            "labels": {"app": "cart", "controller-revision-hash": "cart-6c9f"},
            "ownerReferences": [{"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "cart", "uid": "1", "controller": true}],
        });
    }
    for (kind, list) in
        [("Deployment", list()), ("Deployment", without_sets), ("StatefulSet", stateful)]
    {
        let edited = edit(&list.to_string(), kind, "maxSkew: 1", "maxSkew: 2");
        let answer = run(&edited, &[]);
        assert_eq!(answer.counts(), (4, 0));
        assert!(answer.nodes().contains(&"n2"), "{kind}: {:?}", answer.nodes());
        let back = run(&edit(&edited, kind, "maxSkew: 2", "maxSkew: 1"), &[]);
        assert!(back.list("steps").is_empty(), "{kind}");
    }
}

#[test]
fn pods_of_an_unknown_owner_are_shown_by_the_pending_one() {
    let mut list = list();
    list["items"][7]["spec"]["nodeName"] = Value::Null;
    let pending = list["items"][7]["metadata"]["name"].as_str().unwrap().to_owned();
    list["items"].as_array_mut().unwrap().drain(3..5);
    let text = list.to_string();
    let workload = Lab::new(&text).last().workloads.remove(0);
    let shown = read(&text, name(&workload.kind, &workload.name)).unwrap();
    assert_eq!(shown.object, name("Pod", &pending));
}

#[test]
fn broken_yaml_and_a_new_name_are_refused_at_their_line() {
    let text = list().to_string();
    for (from, to, line) in
        [("replicas: 4", "replicas: a: b", 6), ("\n  name: cart", "\n  name: x", 4)]
    {
        let error = try_edit(&text, "Deployment", from, to).unwrap_err();
        assert_eq!(error.location.unwrap().line, line, "{error:?}");
    }
}

#[test]
fn a_problem_in_the_whole_text_has_its_line_in_the_yaml() {
    let text = edit(&format!("{:#}", list()), "Deployment", "maxSkew: 1", "maxSkew: 0");
    let location = Lab::new(&text).outline.diagnostics[0].location.unwrap();
    let shown = read(&text, name("Deployment", "cart")).unwrap();
    let line = shown.places.in_yaml(location).unwrap().line as usize;
    assert!(shown.yaml.lines().nth(line - 1).unwrap().ends_with("maxSkew: 0"));
}

#[test]
fn manifests_that_are_not_from_a_cluster_are_shown_whole() {
    let text = spread(3);
    let workload = Lab::new(&text).last().workloads.remove(0);
    assert_eq!(read(&text, name(&workload.kind, &workload.name)), None);
}
