//! Undo and redo over whole scenarios.

use std::collections::VecDeque;

use skewlab::playground::{ClusterSource, Scenario, Source};

/// Keystrokes closer together than this are undone as one.
const TYPING_PAUSE_MS: f64 = 1000.0;
const MOST_ENTRIES: usize = 500;
/// Each entry is a full copy, and a dump can be very large.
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
    past: VecDeque<Scenario>,
    future: Vec<Scenario>,
    last: Option<(Change, f64)>,
}

impl History {
    pub fn record(&mut self, before: Scenario, change: Change, now_ms: f64) {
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
            self.past.push_back(before);
            self.forget_oldest();
        }
    }

    pub fn undo(&mut self, current: &mut Scenario) {
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(std::mem::replace(current, earlier));
            self.last = None;
        }
    }

    pub fn redo(&mut self, current: &mut Scenario) {
        if let Some(later) = self.future.pop() {
            self.past.push_back(std::mem::replace(current, later));
            self.last = None;
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    fn forget_oldest(&mut self) {
        while self.past.len() > MOST_ENTRIES
            || (self.past.len() > 1 && self.past.iter().map(text_bytes).sum::<usize>() > MOST_BYTES)
        {
            self.past.pop_front();
        }
    }
}

fn text_bytes(scenario: &Scenario) -> usize {
    let nodes = match &scenario.cluster {
        ClusterSource::Nodes(text) => text.len(),
        _ => 0,
    };
    scenario.manifests.len() + nodes
}
