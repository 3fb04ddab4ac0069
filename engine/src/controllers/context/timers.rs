//! What is due later. The clock jumps to a timer only if it still has something to do.

use std::collections::BTreeMap;

/// Tells one controller's timers apart. Timers that are due together fire in the order of the
/// list of controllers, and then of this number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timer(pub u8);

/// The subjects of each timer, by its time and its controller's place in the list.
#[derive(Clone, Default)]
pub struct Timers(BTreeMap<(i64, usize, Timer), Vec<u32>>);

/// One timer, with all the subjects for which it is due at the same time.
pub struct DueTimer {
    pub timer: Timer,
    pub time: i64,
    subjects: Vec<u32>,
}

impl Timers {
    pub fn add(&mut self, time: i64, controller: usize, timer: Timer, subject: u32) {
        self.0.entry((time, controller, timer)).or_default().push(subject);
    }

    /// The earliest, with the controller that set it.
    pub fn pop(&mut self) -> Option<(usize, DueTimer)> {
        let ((time, controller, timer), subjects) = self.0.pop_first()?;
        Some((controller, DueTimer { timer, time, subjects }))
    }
}

impl DueTimer {
    /// As ids: `due.subjects(PodId)`.
    pub fn subjects<I>(&self, id: impl Fn(u32) -> I) -> Vec<I> {
        self.subjects.iter().copied().map(id).collect()
    }
}
