//! Completes a partly typed command.

use std::collections::BTreeSet;

use super::resolve::{ROLLOUT_VERBS, VERBS};
use crate::cluster::Cluster;
use crate::model::words::in_namespace;
use crate::model::{Kind, keys};

const MOST: usize = 12;

/// Whole lines that go on from `line`.
pub fn suggest(line: &str, cluster: &Cluster) -> Vec<String> {
    let (before, partial) = line.split_at(line.rfind(' ').map_or(0, |space| space + 1));
    let words: Vec<_> =
        before.split_whitespace().skip_while(|word| ["$", "kubectl", "k"].contains(word)).collect();
    let matching = next_words(&words, cluster).filter(|word| {
        word.starts_with(partial) && word != partial && !words.contains(&word.as_str())
    });
    matching.take(MOST).map(|word| format!("{before}{word}")).collect()
}

fn next_words<'a>(words: &[&str], cluster: &'a Cluster) -> Box<dyn Iterator<Item = String> + 'a> {
    let fixed = |words: &'a [&'a str]| words.iter().map(|word| (*word).to_owned());
    let nodes = || cluster.live_nodes().map(|(_, live)| live.node.name.to_string());
    let pods = || {
        cluster
            .present_pods()
            .map(|(id, pod)| in_namespace(&pod.facts.name, &cluster.class_of(id).namespace))
    };
    let workloads = |can: fn(Kind) -> bool| {
        let able = cluster.workloads.iter().filter(move |(_, live)| can(live.spec.kind));
        able.map(|(_, live)| live.spec.target())
    };
    match words {
        [] => Box::new(fixed(&VERBS)),
        [_, kind, .., "-l"] if kind.starts_with("po") => {
            let labels =
                cluster.workloads.iter().flat_map(|(_, live)| live.spec.template.labels.iter());
            Box::new(
                labels
                    .map(|(key, value)| format!("{key}={value}"))
                    .collect::<BTreeSet<_>>()
                    .into_iter(),
            )
        }
        [.., "-l"] => {
            let places = [keys::ZONE, keys::RACK, keys::REGION].into_iter().flat_map(|key| {
                let values = cluster.live_nodes().filter_map(|(_, live)| live.node.labels.get(key));
                values.map(|value| format!("{key}={value}")).collect::<BTreeSet<_>>()
            });
            Box::new(places)
        }
        [.., "-o"] => Box::new(fixed(&["wide", "json", "yaml", "name"])),
        [.., "-L"] => Box::new(fixed(&[keys::ZONE, keys::RACK, keys::GPU_PRODUCT])),
        ["get"] => Box::new(fixed(&[
            "pods",
            "nodes",
            "pdb",
            "events",
            "deployments",
            "replicasets",
            "statefulsets",
        ])),
        ["get", "nodes", ..] => Box::new(fixed(&["-L", "--show-labels"])),
        ["get", ..] => {
            Box::new(fixed(&["-o", "-l", "-A", "--sort-by=.spec.nodeName", "--show-labels"]))
        }
        ["describe"] => Box::new(fixed(&["pod"])),
        ["delete" | "label"] => Box::new(fixed(&["pod", "node"])),
        ["taint"] => Box::new(fixed(&["node"])),
        ["rollout"] => Box::new(fixed(&ROLLOUT_VERBS)),
        ["set"] => Box::new(fixed(&["image"])),
        ["scale"] => Box::new(workloads(Kind::can_scale)),
        ["scale", ..] => Box::new(fixed(&["--replicas="])),
        ["rollout", _] | ["set", "image"] => Box::new(workloads(Kind::can_roll)),
        ["set", "image", target, ..] => {
            let named = cluster
                .workloads
                .iter()
                .find(|(_, live)| target.rsplit('/').next() == Some(&live.spec.name));
            Box::new(
                named
                    .into_iter()
                    .flat_map(|(_, live)| &live.spec.template.spec.containers)
                    .map(|each| format!("{}={}", each.name, each.image)),
            )
        }
        ["describe" | "delete" | "label", "pod" | "pods" | "po", ..] => Box::new(pods()),
        ["taint", _, _] => {
            Box::new(fixed(&["maintenance=true:NoSchedule", "maintenance=true:NoExecute"]))
        }
        ["drain", _, ..] => Box::new(
            fixed(&["--ignore-daemonsets", "--delete-emptydir-data", "--force"]).chain(nodes()),
        ),
        ["cordon" | "uncordon" | "drain" | "fail" | "recover", ..]
        | ["delete" | "label" | "taint", _, ..] => Box::new(nodes().chain(fixed(&["-l"]))),
        _ => Box::new(std::iter::empty()),
    }
}
