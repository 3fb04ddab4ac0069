//! Compares a dumped cluster's own FailedScheduling message with ours.

use std::collections::BTreeMap;

/// `ours` is `None` when the pod fits here. Only the count of nodes for each reason is compared,
/// since the rest of the wording differs between versions.
pub fn agrees(recorded: &str, ours: Option<&str>) -> bool {
    ours.is_some_and(|ours| histogram(recorded) == histogram(ours))
}

fn histogram(message: &str) -> BTreeMap<&str, u64> {
    let entries = message.split_once("available: ").map_or(message, |(_, rest)| rest);
    let mut counts = BTreeMap::default();
    for entry in entries.split(". ").next().unwrap_or_default().trim_end_matches('.').split(", ") {
        let counted = entry
            .split_once(' ')
            .and_then(|(count, reason)| Some((count.parse::<u32>().ok()?, reason)));
        let (count, reason) = counted.unwrap_or((0, entry));
        let reason = match reason {
            _ if reason.contains("taint") => "taint",
            _ if reason.contains("olume") && reason.contains("node affinity") => "volume",
            _ => reason,
        };
        *counts.entry(reason).or_default() += u64::from(count);
    }
    counts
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
