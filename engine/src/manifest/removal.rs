//! Takes entries and items out of a text, and leaves the rest as it was written.

use std::ops::Range;

use super::in_text::{line_before, line_end, line_start};
use super::splice::{Splice, spliced};

/// These stand where a neighbour has to close up. YAML and JSON allow neither.
const PULL_NEXT_UP: char = '\u{0}';
const DROP_LAST_COMMA: char = '\u{1}';

/// `member` is an entry or an item, with its dash. Its comma goes too, and a comment after it.
pub fn removal(text: &str, member: Range<usize>, is_flow: bool) -> Splice {
    let Range { start, mut end } = member;
    let after_comma = text[end..].trim_start().strip_prefix(',').filter(|_| is_flow);
    end = after_comma.map_or(end, |rest| text.len() - rest.len());
    let rest = text[end..line_end(text, end)].trim_start();
    let owns_lines =
        line_before(text, start).trim().is_empty() && (rest.is_empty() || rest.starts_with('#'));
    let next_line = text[end..].find('\n').map_or(text.len(), |index| end + index + 1);
    let (range, mark) = match (owns_lines, is_flow) {
        (true, _) => (line_start(text, start)..next_line, None),
        (false, true) => (start..line_end(text, end) - rest.len(), None),
        (false, false) => (start..line_end(text, end), Some(PULL_NEXT_UP)),
    };
    let was_last = is_flow && after_comma.is_none();
    Splice { range, text: mark.or(was_last.then_some(DROP_LAST_COMMA)).into_iter().collect() }
}

/// Makes splices among which are removals.
pub fn with_removals(text: &str, splices: Vec<Splice>) -> String {
    let mut new = String::new();
    let mut pulls_up = false;
    for piece in spliced(text, splices).split_inclusive([PULL_NEXT_UP, DROP_LAST_COMMA]) {
        let piece = if pulls_up { piece.trim_start() } else { piece };
        new += piece.trim_end_matches([PULL_NEXT_UP, DROP_LAST_COMMA]);
        pulls_up = piece.ends_with(PULL_NEXT_UP);
        if piece.ends_with(DROP_LAST_COMMA)
            && let Some(comma) = new.trim_end().strip_suffix(',').map(str::len)
        {
            let end = if new[comma..].contains('\n') { comma + 1 } else { new.len() };
            new.replace_range(comma..end, "");
        }
    }
    new
}
