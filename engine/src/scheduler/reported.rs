//! Compares a dumped cluster's own FailedScheduling message with ours.

use std::collections::BTreeMap;

use super::Explanation;

/// `ours` is `None` when the pod fits here. Only the count of nodes for each reason is compared,
/// since the rest of the wording differs between versions.
pub fn agrees(recorded: &str, ours: Option<&str>) -> bool {
    ours.is_some_and(|ours| histogram(recorded) == histogram(ours))
}

/// Whether the run finds each cause that the message gives. Where the pod fits here, it must find
/// each on as many nodes, so that only further nodes make the difference.
pub fn is_explained(recorded: &str, explanation: &Explanation) -> bool {
    let reasons: Vec<_> = explanation.verdicts.iter().flat_map(|(_, own)| own.reasons()).collect();
    let is_pending = explanation.failure.is_some();
    let is_found = |(reason, count): (&str, u64)| {
        let found = reasons.iter().filter(|own| cause(own) == reason).count() as u64;
        found >= if is_pending { 1 } else { count.max(1) }
    };
    explanation.verdicts.is_empty() || histogram(recorded).into_iter().all(is_found)
}

/// The message without its remarks on preemption.
pub fn verdict(message: &str) -> &str {
    message.split_inclusive(". ").next().unwrap_or_default().trim_end()
}

fn histogram(message: &str) -> BTreeMap<&str, u64> {
    let entries = message.split_once("available: ").map_or(message, |(_, rest)| rest);
    let mut counts = BTreeMap::default();
    // Old versions put a comma inside the reason for a taint.
    let entries = verdict(entries).trim_end_matches('.').split(", ");
    for entry in entries.filter(|entry| !entry.starts_with("that the pod didn't tolerate")) {
        let counted = entry
            .split_once(' ')
            .and_then(|(count, reason)| Some((count.parse::<u32>().ok()?, reason)));
        let (count, reason) = counted.unwrap_or((0, entry));
        *counts.entry(cause(reason)).or_default() += u64::from(count);
    }
    counts
}

/// One name for a reason whose wording differs between versions.
fn cause(reason: &str) -> &str {
    match reason {
        _ if reason.contains("taint") => "taint",
        _ if reason.contains("olume") && reason.contains("node affinity") => "volume",
        _ => reason,
    }
}

#[cfg(test)]
mod tests {
    use super::agrees;

    const OURS: &str = "0/3 nodes are available: 1 Insufficient cpu, 2 node(s) had untolerated taint(s). no new claims to deallocate, preemption: 0/3";

    #[test]
    fn older_wording_of_the_same_verdict_agrees() {
        let older = "0/3 nodes are available: 1 Insufficient cpu, 1 node(s) had untolerated taint {a.io/b: }, \
            1 node(s) had untolerated taint {c: d}. preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.";
        assert!(agrees(older, Some(OURS)));
    }

    #[test]
    fn another_verdict_disagrees() {
        assert!(!agrees("0/3 nodes are available: 3 Insufficient cpu.", Some(OURS)));
        assert!(!agrees(OURS, None));
    }
}
