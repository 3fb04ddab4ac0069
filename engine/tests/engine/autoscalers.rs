//! What the real Karpenter and Cluster Autoscaler did with each story in
//! `tests/recordings/autoscalers.jsonl`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use skewlab::Simulation;

use crate::support::*;

const SEEDS: u64 = 20;
const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";

#[derive(Deserialize)]
struct Story {
    name: String,
    objects: Vec<Value>,
    commands: Vec<String>,
    /// How many real runs had each.
    endings: BTreeMap<String, usize>,
}

/// Each zone's nodes by instance type, and its live pods, with the zones sorted and unnamed:
/// "1 small: 2 | 2 small: 3, 4 pending".
pub fn ending(answer: &Answer) -> String {
    let mut zones = BTreeMap::<_, (BTreeMap<String, usize>, usize)>::new();
    let placed = answer.nodes();
    for node in answer.list("nodes") {
        let label = |key| node["labels"][key].as_str().unwrap_or_default();
        let (kinds, pods) = zones.entry(label(ZONE)).or_default();
        let spot = if label(CAPACITY_TYPE) == "spot" { " spot" } else { "" };
        *kinds.entry([label(INSTANCE_TYPE), spot].concat()).or_default() += 1;
        *pods += placed.iter().filter(|name| node["name"] == **name).count();
    }
    let parts = zones.values().map(|(kinds, pods)| {
        let kinds: Vec<_> = kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        format!("{}: {pods}", kinds.join(" + "))
    });
    let mut parts: Vec<_> = parts.collect();
    parts.sort();
    let nodes = if parts.is_empty() { "no nodes".into() } else { parts.join(" | ") };
    format!("{nodes}, {} pending", answer.counts().1)
}

/// If every real run ended alike, so must every seed. Otherwise the commonest ending must be real.
fn fault(story: &Story) -> Option<String> {
    let manifests = json!({"apiVersion": "v1", "kind": "List", "items": story.objects}).to_string();
    let commands: Vec<_> = story.commands.iter().map(String::as_str).collect();
    let mut ours = BTreeMap::<_, usize>::new();
    for seed in 0..SEEDS {
        let answer = simulate(Simulation::new(&manifests).seed(seed), &commands);
        *ours.entry(ending(&answer)).or_default() += 1;
    }
    let commonest = ours.iter().max_by_key(|(_, count)| **count)?.0;
    let agrees = match story.endings.len() {
        1 => ours.keys().eq(story.endings.keys()),
        _ => story.endings.contains_key(commonest),
    };
    (!agrees).then(|| format!("{}: really {:?}, here {ours:?}", story.name, story.endings))
}

#[test]
fn every_story_ends_as_under_the_real_autoscalers() {
    let recording = fixture("recordings/autoscalers.jsonl");
    let stories = recording.lines().map(|line| serde_json::from_str::<Story>(line).unwrap());
    let stories: Vec<_> = stories.collect();
    assert_eq!(stories.len(), 22);
    let faults: Vec<_> = stories.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
