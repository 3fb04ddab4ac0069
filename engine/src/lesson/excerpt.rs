//! Finds and changes a manifest's lines by quoting them, without regard to their indentation.

use std::ops::Range;

/// What to do wherever an excerpt is found.
#[derive(Clone, Copy)]
pub enum ExcerptEdit<'a> {
    Replace(&'a str),
    Above(&'a str),
    Below(&'a str),
    Remove,
}

/// The text changed at each place that has the excerpt. `None` if there is no such place, or if the
/// text grows past `most_bytes`.
pub fn change(text: &str, excerpt: &str, change: ExcerptEdit, most_bytes: usize) -> Option<String> {
    let (mut changed, mut done) = (String::new(), 0);
    while let Some(found) = find(text, excerpt, done) {
        let (start, end) = (line_start(text, found.start), block_end(text, &found));
        let break_line = format!("\n{}", " ".repeat(found.start - start));
        let indented = |new: &str| {
            let fits = new.lines().count().saturating_mul(break_line.len()) <= most_bytes;
            fits.then(|| new.trim_end().replace('\n', &break_line))
        };
        let (gone, new) = match change {
            ExcerptEdit::Replace(new) => (found.clone(), indented(new)?),
            ExcerptEdit::Above(new) => (found.clone(), indented(new)? + &break_line + &text[found]),
            ExcerptEdit::Below(new) => (end..end, format!("{break_line}{}", indented(new)?)),
            ExcerptEdit::Remove => (start.max(done)..text.len().min(end + 1), String::new()),
        };
        changed += &text[done..gone.start];
        changed += &new;
        done = gone.end;
        if changed.len() + text.len() - done > most_bytes {
            return None;
        }
    }
    (done > 0).then(|| changed + &text[done..])
}

/// The first and last line, counted from 1, of the excerpt and of all that is nested under it.
pub fn lines(text: &str, excerpt: &str) -> Option<(u32, u32)> {
    let found = find(text, excerpt, 0)?;
    let line_at = |offset: usize| text[..offset].matches('\n').count() as u32 + 1;
    Some((line_at(found.start), line_at(block_end(text, &found))))
}

fn find(text: &str, excerpt: &str, from: usize) -> Option<Range<usize>> {
    let mut wanted = excerpt.trim().lines().map(str::trim);
    let first = wanted.next()?;
    text[from..].match_indices(first).find_map(|(offset, _)| {
        let mut rest = &text[from + offset + first.len()..];
        for line in wanted.clone() {
            rest = rest.strip_prefix('\n')?.trim_start_matches(' ').strip_prefix(line)?;
        }
        Some(from + offset..text.len() - rest.len())
    })
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// Where the last line that belongs to the excerpt ends.
fn block_end(text: &str, found: &Range<usize>) -> usize {
    let column = found.start - line_start(text, found.start);
    let mut lines = text[found.end..].split('\n');
    let mut end = found.end + lines.next().map_or(0, str::len);
    // YAML lets a list stand level with its key.
    let owns_list = text[..end].ends_with(':') && !text[found.start..].starts_with("- ");
    for line in lines {
        let content = line.trim_start_matches(' ');
        let indent = line.len() - content.len();
        let is_item = owns_list && indent == column && content.starts_with("- ");
        if indent <= column && !is_item {
            break;
        }
        end += 1 + line.len();
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str =
        "spec:\n  rules:\n  - key: a\n    skew: 1\n  - key: b\n    skew: 1\n  end: é\n";

    #[test]
    fn lines_take_in_what_is_nested() {
        let cases = [("rules", (2, 6)), ("- key: b", (5, 6)), ("key: a", (3, 3)), ("é", (7, 7))];
        for (excerpt, expected) in cases {
            assert_eq!(lines(TEXT, excerpt), Some(expected), "{excerpt}");
        }
        assert_eq!(lines(TEXT, "absent"), None);
        assert_eq!(lines(TEXT, " \n"), None);
    }

    #[test]
    fn new_lines_take_the_indentation_of_the_excerpt() {
        let cases = [
            ("skew: 1", ExcerptEdit::Replace("skew: 2"), TEXT.replace('1', "2")),
            ("b\nskew: 1", ExcerptEdit::Replace("c"), TEXT.replace("b\n    skew: 1", "c")),
            (
                "skew",
                ExcerptEdit::Below("x:\n  y: 1\n"),
                TEXT.replace("1\n", "1\n    x:\n      y: 1\n"),
            ),
            ("rules:", ExcerptEdit::Below("x: 1"), TEXT.replace("  end", "  x: 1\n  end")),
            ("end", ExcerptEdit::Above("x: 1"), TEXT.replace("  end", "  x: 1\n  end")),
            ("- key: a", ExcerptEdit::Remove, TEXT.replace("  - key: a\n    skew: 1\n", "")),
        ];
        for (excerpt, how, expected) in cases {
            assert_eq!(change(TEXT, excerpt, how, 1000), Some(expected), "{excerpt}");
        }
    }

    #[test]
    fn a_change_cannot_grow_without_end() {
        assert_eq!(change(TEXT, "e", ExcerptEdit::Replace(&"e".repeat(500)), 1000), None);
    }
}
