//! Two texts compared line by line.

use serde::{Deserialize, Serialize};

/// More changed lines than this are shown as all removed and all added, since comparing costs their square.
const MOST_COMPARED: usize = 4000;
const MOST_SHOWN: usize = 400;
const LONGEST_LINE: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub change: LineChange,
    /// Counts from 1: in the new text for an added line, and otherwise in the old.
    pub number: u32,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LineChange {
    Same,
    Removed,
    Added,
    /// Stands for lines that are not shown. Its text is empty unless some of them changed.
    Gap,
}

/// The changed lines, with `context` lines around each. Empty if the texts have the same lines.
pub fn diff(old: &str, new: &str, context: usize) -> Vec<DiffLine> {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let same = |pair: &(&&str, &&str)| pair.0 == pair.1;
    let head = old.iter().zip(&new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let (was, is) = (head..old.len() - tail, head..new.len() - tail);
    let mut builder = DiffBuilder::new(&old, context);
    if was.len() + is.len() > MOST_COMPARED {
        builder.replace(was, is.start, &new[is]);
        return builder.finish();
    }
    let (mut removed, mut added) = (head..head, head..head);
    let steps = diff::slice(&old[was], &new[is]);
    for step in steps.into_iter().chain([diff::Result::Both(&"", &"")]) {
        match step {
            diff::Result::Left(_) => removed.end += 1,
            diff::Result::Right(_) => added.end += 1,
            diff::Result::Both(..) => {
                if !removed.is_empty() || !added.is_empty() {
                    builder.replace(removed.clone(), added.start, &new[added.clone()]);
                }
                removed = removed.end + 1..removed.end + 1;
                added = added.end + 1..added.end + 1;
            }
        }
    }
    builder.finish()
}

/// Lays out changes, given from first to last, among the old text's lines.
pub struct DiffBuilder<'a> {
    old: &'a [&'a str],
    context: usize,
    /// The index of the first old line that is still to be passed.
    position: usize,
    lines: Vec<DiffLine>,
    unshown: usize,
}

impl<'a> DiffBuilder<'a> {
    pub fn new(old: &'a [&'a str], context: usize) -> Self {
        Self { old, context, position: 0, lines: Vec::new(), unshown: 0 }
    }

    /// `first_new` is the index that the first added line has in the new text.
    pub fn replace(&mut self, removed: std::ops::Range<usize>, first_new: usize, added: &[&str]) {
        self.trail(removed.start);
        let lead = removed.start.saturating_sub(self.context).max(self.position);
        if lead > self.position && !self.lines.is_empty() {
            self.push(LineChange::Gap, 0, "");
        }
        self.position = lead;
        self.pass(LineChange::Same, removed.start);
        self.pass(LineChange::Removed, removed.end);
        (first_new..)
            .zip(added)
            .for_each(|(index, text)| self.push(LineChange::Added, index, text));
    }

    pub fn finish(mut self) -> Vec<DiffLine> {
        self.trail(self.old.len());
        if self.unshown > 0 {
            let text = crate::model::words::count(self.unshown, "more changed line");
            self.lines.push(DiffLine { change: LineChange::Gap, number: 0, text });
        }
        self.lines
    }

    /// The context after the last change.
    fn trail(&mut self, limit: usize) {
        if !self.lines.is_empty() {
            self.pass(LineChange::Same, limit.min(self.position.saturating_add(self.context)));
        }
    }

    fn pass(&mut self, change: LineChange, end: usize) {
        (self.position..end).for_each(|index| self.push(change, index, self.old[index]));
        self.position = self.position.max(end);
    }

    fn push(&mut self, change: LineChange, index: usize, text: &str) {
        if self.lines.len() >= MOST_SHOWN {
            self.unshown += usize::from(matches!(change, LineChange::Added | LineChange::Removed));
            return;
        }
        let text = match text.char_indices().nth(LONGEST_LINE) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.into(),
        };
        self.lines.push(DiffLine { change, number: index as u32 + 1, text });
    }
}
