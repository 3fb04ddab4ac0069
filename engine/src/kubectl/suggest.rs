//! Completes a partly typed command.

use std::collections::BTreeSet;

use super::verbs;
use crate::cluster::Cluster;
use crate::model::words::in_namespace;
use crate::model::{Kind, keys};

const MOST: usize = 12;

/// Given the words after a verb, returns those that may come next.
pub type Completer = fn(&[&str], &Cluster) -> Vec<String>;

/// Whole lines that go on from `line`.
pub fn suggest(line: &str, cluster: &Cluster) -> Vec<String> {
    let (before, partial) = line.split_at(line.rfind(' ').map_or(0, |space| space + 1));
    let words: Vec<_> =
        before.split_whitespace().skip_while(|word| ["$", "kubectl", "k"].contains(word)).collect();
    let matching = next_words(&words, cluster).into_iter().filter(|word| {
        word.starts_with(partial) && word != partial && !words.contains(&word.as_str())
    });
    matching.take(MOST).map(|word| format!("{before}{word}")).collect()
}

fn next_words(words: &[&str], cluster: &Cluster) -> Vec<String> {
    match words {
        [] if cluster.referenced.karpenter.pools.is_empty() => fixed(&verbs::first_words()),
        [] => [fixed(&verbs::first_words()), fixed(&["exhaust", "restock", "interrupt", "sleep"])]
            .concat(),
        [_, kind, .., "-l"] if kind.starts_with("po") => pod_labels(cluster),
        [.., "-l"] => topology_labels(cluster),
        [.., "-o"] => fixed(&["wide", "json", "yaml", "name"]),
        [.., "-L"] => fixed(&[keys::ZONE, keys::RACK, keys::GPU_PRODUCT]),
        [first, others @ ..] => match verbs::split(words) {
            Some((verb, rest)) => (verb.completer)(&rest, cluster),
            None if others.is_empty() => fixed(&verbs::family(first)),
            None => Vec::new(),
        },
    }
}

fn pod_labels(cluster: &Cluster) -> Vec<String> {
    let labels = cluster.workloads.iter().flat_map(|(_, live)| live.spec.template.labels.iter());
    let sorted: BTreeSet<_> = labels.map(|(key, value)| format!("{key}={value}")).collect();
    sorted.into_iter().collect()
}

fn topology_labels(cluster: &Cluster) -> Vec<String> {
    let labels_with = |key| {
        let values = cluster.live_nodes().filter_map(|(_, live)| live.node.labels.get(key));
        values.map(|value| format!("{key}={value}")).collect::<BTreeSet<_>>()
    };
    [keys::ZONE, keys::RACK, keys::REGION].into_iter().flat_map(labels_with).collect()
}

pub fn fixed(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

pub fn node_names(cluster: &Cluster) -> Vec<String> {
    cluster.live_nodes().map(|(_, live)| live.node.name.to_string()).collect()
}

pub fn pods(cluster: &Cluster) -> Vec<String> {
    let pods = cluster.present_pods();
    pods.map(|(id, pod)| in_namespace(&pod.facts.name, &cluster.class_of(id).namespace)).collect()
}

pub fn workloads(can: fn(Kind) -> bool, cluster: &Cluster) -> Vec<String> {
    let able =
        cluster.workloads.iter().filter(|(_, live)| can(live.spec.kind) && !live.spec.is_deleted);
    able.map(|(_, live)| live.spec.target()).collect()
}

/// For a verb that takes only nodes.
pub fn nodes(_: &[&str], cluster: &Cluster) -> Vec<String> {
    [node_names(cluster), fixed(&["-l"])].concat()
}

/// For a verb that takes `pod` or `node`, and then names.
pub fn pods_or_nodes(words: &[&str], cluster: &Cluster) -> Vec<String> {
    match words {
        [] => fixed(&["pod", "node"]),
        ["pod" | "pods" | "po", ..] => pods(cluster),
        _ => nodes(words, cluster),
    }
}
