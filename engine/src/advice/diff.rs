//! Two texts compared line by line.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, ChangeTag, DiffOp};

use crate::model::words;

/// More changed lines than this are shown as all removed and all added, since comparing costs their square.
const MOST_COMPARED: usize = 4000;
const MOST_SHOWN: usize = 400;
const LONGEST_LINE: usize = 300;
/// The characters that are kept before the first change in a line that is cut.
const LEAD: usize = 100;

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

/// The indexes of old lines, and the lines that stand in their place.
pub type Hunk = (Range<usize>, Vec<String>);

/// The changed lines, with `context` lines around each. Empty if the texts have the same lines.
pub fn diff(old: &str, new: &str, context: usize) -> Vec<DiffLine> {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let (removed, added) = changed_middle(&old, &new);
    let operations = if removed.len() + added.len() > MOST_COMPARED {
        operations([(removed, added)], old.len())
    } else {
        similar::capture_diff_slices(Algorithm::Myers, &old, &new)
    };
    shown(&old, &new, operations, context)
}

/// The same for changes that are already known, in order. It compares nothing, so it is quick on any text.
pub fn diff_of_hunks(old: &str, hunks: &[Hunk], context: usize) -> Vec<DiffLine> {
    let old: Vec<_> = old.lines().collect();
    let (mut new, mut changes, mut position) = (Vec::new(), Vec::new(), 0);
    for (removed, added) in hunks {
        new.extend(&old[position..removed.start]);
        changes.push((removed.clone(), new.len()..new.len() + added.len()));
        new.extend(added.iter().map(String::as_str));
        position = removed.end;
    }
    new.extend(&old[position..]);
    shown(&old, &new, operations(changes, old.len()), context)
}

/// What is left of each without the lines that both begin and end with.
pub fn changed_middle(old: &[&str], new: &[&str]) -> (Range<usize>, Range<usize>) {
    let same = |pair: &(&&str, &&str)| pair.0 == pair.1;
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    (head..old.len() - tail, head..new.len() - tail)
}

/// Each change is a range of old lines and the range of new lines that replaces it.
fn operations(
    changes: impl IntoIterator<Item = (Range<usize>, Range<usize>)>,
    old_length: usize,
) -> Vec<DiffOp> {
    let (mut operations, mut old_index, mut new_index) = (Vec::new(), 0, 0);
    for (removed, added) in changes {
        operations.push(DiffOp::Equal { old_index, new_index, len: removed.start - old_index });
        operations.push(DiffOp::Replace {
            old_index: removed.start,
            old_len: removed.len(),
            new_index: added.start,
            new_len: added.len(),
        });
        (old_index, new_index) = (removed.end, added.end);
    }
    operations.push(DiffOp::Equal { old_index, new_index, len: old_length - old_index });
    operations
}

fn shown(old: &[&str], new: &[&str], operations: Vec<DiffOp>, context: usize) -> Vec<DiffLine> {
    let groups = similar::group_diff_ops(operations, context);
    let mut all = groups.iter().enumerate().flat_map(|(position, group)| {
        let changes = group.iter().flat_map(|operation| {
            operation.iter_changes(old, new).map(|line| (line, operation.as_tag_tuple()))
        });
        let lines = changes.map(|(line, (_, removed, added))| {
            let counterpart = match (line.old_index(), line.new_index()) {
                (Some(index), None) => new[added].get(index - removed.start),
                (None, Some(index)) => old[removed].get(index - added.start),
                _ => None,
            };
            let change = match line.tag() {
                ChangeTag::Equal => LineChange::Same,
                ChangeTag::Delete => LineChange::Removed,
                ChangeTag::Insert => LineChange::Added,
            };
            (change, line.old_index().or(line.new_index()).unwrap_or(0), line.value(), counterpart)
        });
        (position > 0).then_some((LineChange::Gap, 0, "", None)).into_iter().chain(lines)
    });
    let line = |(change, index, text, counterpart): (LineChange, usize, &str, Option<&&str>)| {
        let text = cut(text, counterpart.unwrap_or(&""));
        DiffLine { change, number: index as u32 + 1, text }
    };
    let mut lines: Vec<_> = all.by_ref().take(MOST_SHOWN).map(line).collect();
    let unshown = all
        .filter(|(change, ..)| matches!(change, LineChange::Added | LineChange::Removed))
        .count();
    if unshown > 0 {
        let text = words::count(unshown, "more changed line");
        lines.push(DiffLine { change: LineChange::Gap, number: 0, text });
    }
    lines
}

/// A long line is cut to the part where it first differs from the line that it is compared with.
fn cut(line: &str, counterpart: &str) -> String {
    let same =
        line.chars().zip(counterpart.chars()).take_while(|(own, other)| own == other).count();
    let skipped = if same + LEAD > LONGEST_LINE { same - LEAD } else { 0 };
    let mut rest = line.chars().skip(skipped);
    let kept: String = rest.by_ref().take(LONGEST_LINE).collect();
    let mark = |is_cut| if is_cut { "…" } else { "" };
    [mark(skipped > 0), &kept, mark(rest.next().is_some())].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn brief(lines: &[DiffLine]) -> String {
        let word = |line: &DiffLine| match line.change {
            LineChange::Same => line.text.clone(),
            LineChange::Removed => format!("-{}@{}", line.text, line.number),
            LineChange::Added => format!("+{}@{}", line.text, line.number),
            LineChange::Gap => format!("[{}]", line.text),
        };
        lines.iter().map(word).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn known_hunks_and_a_comparison_give_the_same_lines() {
        let (old, new) = ("a\nb\nc\nd\ne\nf", "x\ny\nb\nc\nd\ne");
        let hunks = [(0..1, vec!["x".into(), "y".into()]), (5..6, Vec::new())];
        assert_eq!(brief(&diff(old, new, 1)), "-a@1 +x@1 +y@2 b [] e -f@6");
        assert_eq!(diff_of_hunks(old, &hunks, 1), diff(old, new, 1));
        assert_eq!(diff(old, old, 1), []);
    }

    #[test]
    fn a_long_line_is_shown_where_it_changes() {
        let line = |value| format!("{}maxSkew: {value}{}", "é".repeat(5000), "z".repeat(5000));
        let lines = diff(&line(3), &line(1), 1);
        assert_eq!(lines.len(), 2);
        for (line, value) in lines.iter().zip([3, 1]) {
            assert!(line.text.contains(&format!("émaxSkew: {value}z")), "{}", line.text);
            assert_eq!(line.text.chars().count(), LONGEST_LINE + 2);
        }
    }

    #[test]
    fn large_texts_with_nothing_in_common_are_cut_short() {
        let text = |word| (0..100_000).map(|line| format!("{word}{line}\n")).collect::<String>();
        let lines = diff(&text("a"), &text("b"), 2);
        assert_eq!(brief(&lines[MOST_SHOWN - 1..]), "-a399@400 [199600 more changed lines]");
    }
}
