//! What a real Kubernetes 1.34.3 did, as `tests/oracle` recorded it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use serde_json::{Value, json};
use skewlab::Simulation;

use crate::support::*;

fn as_list(objects: &[Value]) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()
}

/// No controller ran, so a Node or claim must be taken as it stands, as in a dump.
fn as_stored(object: &Value) -> Value {
    let mut stored = object.clone();
    if object["kind"] == "Node" || object["kind"] == "PersistentVolumeClaim" {
        stored["metadata"]["resourceVersion"] = json!("1");
    }
    stored
}

/// Plugins that score 0 are left out, since one that skips is not logged.
fn scores(by_plugin: &Value) -> BTreeMap<&str, i64> {
    let all = by_plugin
        .as_object()
        .unwrap()
        .iter()
        .map(|(plugin, score)| (plugin.as_str(), score.as_i64().unwrap()));
    all.filter(|(_, score)| *score != 0).collect()
}

fn check_decision(name: &str, state: &[Value], real: &Value) {
    let answer = run(&as_list(&[state, std::slice::from_ref(&real["pod"])].concat()), &[]);
    let ours =
        *answer.steps("schedule").first().unwrap_or_else(|| panic!("{name}: {}", answer.json));
    assert_eq!(ours["message"], real["message"], "{name}");
    if real["node"].is_null() {
        return assert!(ours["node"].is_null(), "{name}");
    }
    let feasible = ours["nodes"].as_array().unwrap().iter().filter(|node| node["feasible"] == true);
    let got: BTreeMap<_, _> =
        feasible.map(|node| (node["name"].as_str().unwrap(), scores(&node["scores"]))).collect();
    let mut want: BTreeMap<_, _> = real["scores"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(node, each)| (node.as_str(), scores(each)))
        .collect();
    want.entry(real["node"].as_str().unwrap()).or_default();
    assert_eq!(got, want, "{name}");
    let total = |node: &str| want[node].values().sum::<i64>();
    assert_eq!(
        Some(total(ours["node"].as_str().unwrap())),
        want.keys().map(|node| total(node)).max(),
        "{name}"
    );
}

fn gzipped_cases(recording: &str) -> Vec<Value> {
    let mut text = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(fixture_path(recording)).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each decision is checked from the state that the real scheduler had. Returns how many there are.
fn check_decisions(recording: &str) -> usize {
    let mut checked = 0;
    for case in gzipped_cases(recording) {
        let mut state: Vec<_> = case["objects"].as_array().unwrap().iter().map(as_stored).collect();
        for real in case["decisions"].as_array().unwrap() {
            check_decision(
                &format!("{} {}", case["name"], real["pod"]["metadata"]["name"]),
                &state,
                real,
            );
            checked += 1;
            if !real["node"].is_null() {
                let mut placed = real["pod"].clone();
                placed["spec"]["nodeName"] = real["node"].clone();
                state.push(placed);
            }
        }
    }
    checked
}

#[test]
fn every_decision_agrees_with_kube_scheduler() {
    assert_eq!(
        check_decisions("recordings/random.jsonl.gz")
            + check_decisions("recordings/cases.jsonl.gz"),
        4117
    );
}

#[test]
fn so_does_every_decision_with_profiles_priorities_and_volumes() {
    assert_eq!(check_decisions("recordings/varied.jsonl.gz"), 1697);
}

#[test]
fn every_preemption_takes_the_same_node_and_victims() {
    let cases = gzipped_cases("recordings/preemption.jsonl.gz");
    for case in &cases {
        let (name, before) = (&case["name"], case["objects"].as_array().unwrap());
        let answer = run(&as_list(&[before, std::slice::from_ref(&case["pod"])].concat()), &[]);
        let left = |name: &Value| answer.list("pods").iter().find(|pod| pod["name"] == *name);
        let pods = before.iter().filter(|object| object["kind"] == "Pod");
        let gone = pods.map(|pod| &pod["metadata"]["name"]).filter(|name| left(name).is_none());
        let victims: BTreeSet<_> = gone.map(|name| name.as_str()).collect();
        assert_eq!(json!(victims), case["victims"], "{name}");
        assert_eq!(left(&case["pod"]["metadata"]["name"]).unwrap()["node"], case["node"], "{name}");
        if !case["message"].is_null() {
            assert_eq!(answer.steps("schedule")[0]["message"], case["message"], "{name}");
        }
    }
    assert_eq!(cases.len(), 300);
}

fn ending(story: &Value, seed: u64) -> String {
    let objects = story["objects"].as_array().unwrap();
    let commands: Vec<_> = story["commands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|command| command.as_str().unwrap())
        .collect();
    let answer = simulate(Simulation::new(as_list(objects)).seed(seed), &commands);
    let mut by_domain = BTreeMap::<&str, usize>::new();
    for node in
        objects.iter().filter(|object| object["kind"] == "Node").map(|node| &node["metadata"])
    {
        let domain = node["labels"][story["by"].as_str().unwrap()].as_str().unwrap();
        *by_domain.entry(domain).or_default() +=
            answer.nodes().iter().filter(|name| node["name"] == **name).count();
    }
    let mut counts: Vec<_> = by_domain.into_values().collect();
    counts.sort_by(|one, other| other.cmp(one));
    let terminating = answer.list("pods").iter().filter(|pod| pod["terminating"] == true).count();
    let spread = counts.iter().map(usize::to_string).collect::<Vec<_>>().join("-");
    format!("{spread}, {} pending, {terminating} terminating", answer.counts().1)
}

#[test]
fn every_story_ends_as_on_kubernetes() {
    let text = fixture("recordings/stories.jsonl") + &fixture("recordings/more-stories.jsonl");
    for story in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let real: BTreeSet<_> = story["endings"].as_object().unwrap().keys().cloned().collect();
        let ours: BTreeSet<_> = (0..60).map(|seed| ending(&story, seed)).collect();
        let agrees = if story["certain"] == true { ours == real } else { ours.is_superset(&real) };
        assert!(agrees, "{}: Kubernetes {real:?}, ours {ours:?}", story["name"]);
    }
    assert_eq!(text.lines().count(), 28);
}

#[test]
fn so_does_every_story_of_jobs_and_quotas() {
    let text = fixture("recordings/admission-stories.jsonl");
    for story in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        for ours in (0..20).map(|seed| ending(&story, seed)) {
            assert!(story["endings"].get(&ours).is_some(), "{}: ours {ours}", story["name"]);
        }
    }
    assert_eq!(text.lines().count(), 13);
}

#[test]
fn where_the_node_controller_races_the_run_ends_in_one_of_the_real_ways() {
    let text = fixture("recordings/races.jsonl");
    for story in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        assert!(story["endings"].get(ending(&story, 1)).is_some(), "{}", story["name"]);
    }
    assert_eq!(text.lines().count(), 2);
}
