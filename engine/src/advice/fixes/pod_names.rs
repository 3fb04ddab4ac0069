//! A changed template renames its pods, so the commands that name them have to follow.

use crate::cluster::{Cluster, PodId};
use crate::simulation::Run;

/// For each pod that a command of `run` names, its name there and that of its like in `rerun`.
pub fn renamed(run: &Run, rerun: &Run) -> Vec<(String, String)> {
    let (before, after) = (run.cluster(), rerun.cluster());
    let named: Vec<_> = run.scenario.commands.iter().flat_map(|line| words(line)).collect();
    let pods = before.pods.iter().filter(|(_, pod)| named.contains(&pod.facts.name.as_str()));
    let pairs = pods.filter_map(|(id, pod)| {
        Some((pod.facts.name.to_string(), after.pod_name(like(before, id, after)?).to_string()))
    });
    pairs.filter(|(old, new)| old != new).collect()
}

/// The pod at the same place in the revision that is as far from the newest.
fn like(before: &Cluster, pod: PodId, after: &Cluster) -> Option<PodId> {
    let facts = &before.pods[pod].facts;
    let (revision, workload) = (facts.revision?, facts.workload);
    let age = before.workloads[workload].revisions.iter().rev().position(|id| *id == revision)?;
    let place = before.revisions[revision].pods.iter().position(|id| *id == pod)?;
    let live = (workload < after.workloads.next_id()).then(|| &after.workloads[workload])?;
    // A run that a refused command cut short may lack the later revisions.
    let revision = live.revisions.iter().rev().nth(age).or(live.revisions.first())?;
    after.revisions[*revision].pods.get(place).copied()
}

/// The manifests that follow a command's first line are left alone.
pub fn replaced(command: &str, names: &[(String, String)]) -> String {
    let (line, rest) = command.split_at(command.find('\n').unwrap_or(command.len()));
    let pieces = line.split_inclusive(ends_name).flat_map(|piece| {
        let word = piece.trim_end_matches(ends_name);
        let new = names.iter().find(|(old, _)| old == word).map_or(word, |(_, new)| new);
        [new, &piece[word.len()..]]
    });
    pieces.chain([rest]).collect()
}

fn words(command: &str) -> impl Iterator<Item = &str> {
    command.lines().take(1).flat_map(|line| line.split(ends_name))
}

fn ends_name(letter: char) -> bool {
    !letter.is_ascii_alphanumeric() && letter != '-' && letter != '.'
}
