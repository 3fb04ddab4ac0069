//! Undo and redo over whole scenarios.

use std::collections::VecDeque;

use super::{ClusterSource, Scenario, SharedText, Source};

/// Keystrokes closer together than this are undone as one.
const TYPING_PAUSE_MS: f64 = 1000.0;
const MOST_ENTRIES: usize = 500;
/// Of texts that only the history holds.
const MOST_BYTES: usize = 128 << 20;

/// How a change is undone.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Alone,
    /// With the keystrokes just before it in the same text.
    Typing(Source),
    /// With the change that caused it.
    Consequence,
}

#[derive(Default)]
pub struct History {
    past: VecDeque<HistoryEntry>,
    future: Vec<HistoryEntry>,
    last: Option<(Change, f64)>,
}

struct HistoryEntry {
    scenario: Scenario,
    /// What was pinned for comparison, if the change replaced that too.
    pinned: Option<Option<Scenario>>,
}

impl HistoryEntry {
    /// Puts the entry in place, and returns what was there.
    fn exchange(self, scenario: &mut Scenario, pinned: &mut Option<Scenario>) -> Self {
        Self {
            scenario: std::mem::replace(scenario, self.scenario),
            pinned: self.pinned.map(|own| std::mem::replace(pinned, own)),
        }
    }
}

impl History {
    pub fn record(&mut self, before: Scenario, after: &Scenario, change: Change, now_ms: f64) {
        let joins_last = match change {
            Change::Alone => false,
            Change::Typing(_) => {
                self.last.is_some_and(|(last, at)| last == change && now_ms - at < TYPING_PAUSE_MS)
            }
            Change::Consequence => !self.past.is_empty(),
        };
        self.last = Some((change, now_ms));
        self.future.clear();
        if !joins_last {
            self.past.push_back(HistoryEntry { scenario: before, pinned: None });
            self.forget_oldest(after);
        }
    }

    /// Makes the last change also one of the pinned scenario, which was `before`.
    pub fn record_pinned(&mut self, before: Option<Scenario>) {
        if let Some(last) = self.past.back_mut() {
            last.pinned = Some(before);
        }
    }

    pub fn undo(&mut self, current: &mut Scenario, pinned: &mut Option<Scenario>) {
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(earlier.exchange(current, pinned));
            self.last = None;
        }
    }

    pub fn redo(&mut self, current: &mut Scenario, pinned: &mut Option<Scenario>) {
        if let Some(later) = self.future.pop() {
            self.past.push_back(later.exchange(current, pinned));
            self.last = None;
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The last change can always be undone.
    fn forget_oldest(&mut self, current: &Scenario) {
        let (mut later, mut bytes, mut kept) = (current, 0, 0);
        for entry in self.past.iter().rev().take(MOST_ENTRIES).map(|entry| &entry.scenario) {
            bytes += bytes_apart(entry, later);
            if kept > 0 && bytes > MOST_BYTES {
                break;
            }
            (later, kept) = (entry, kept + 1);
        }
        self.past.drain(..self.past.len() - kept);
    }
}

/// The size of the texts that `scenario` does not share with `other`.
fn bytes_apart(scenario: &Scenario, other: &Scenario) -> usize {
    let apart = |text: &SharedText, other| if text.is_shared_with(other) { 0 } else { text.len() };
    let nodes = match (&scenario.cluster, &other.cluster) {
        (ClusterSource::Nodes(text), ClusterSource::Nodes(other)) => apart(text, other),
        (ClusterSource::Nodes(text), _) => text.len(),
        _ => 0,
    };
    apart(&scenario.manifests, &other.manifests) + nodes
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of the changes from each scenario to the next can be undone.
    fn undoable(scenarios: &[Scenario]) -> usize {
        let mut history = History::default();
        for pair in scenarios.windows(2) {
            history.record(pair[0].clone(), &pair[1], Change::Alone, 0.0);
        }
        history.past.len()
    }

    #[test]
    fn a_dump_counts_once_however_many_entries_share_it() {
        let dump = Scenario::new(" ".repeat(MOST_BYTES + 1));
        let mut scenarios: Vec<_> = (0..5).map(|seed| Scenario { seed, ..dump.clone() }).collect();
        assert_eq!(undoable(&scenarios), 4);
        scenarios.push(Scenario::new("small"));
        assert_eq!(undoable(&scenarios), 1);
    }
}
