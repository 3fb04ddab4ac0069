//! Removes the frame that a terminal program such as k9s or bat draws around a text.

use super::prose::has_manifest_key;

/// No one copies more than this from a screen.
const MOST_BYTES: usize = 1 << 20;
const SIDES: [char; 3] = ['│', '┃', '║'];

/// `None` if no framed line is part of a manifest. Lines and columns stay where they were.
pub fn unframed(text: &str) -> Option<String> {
    if text.len() > MOST_BYTES
        || !text.lines().filter_map(inside).any(|(_, it)| has_manifest_key(it))
    {
        return None;
    }
    let plain = |line: &str| match inside(line) {
        Some((margin, content)) => format!("{}{content}\n", " ".repeat(margin)),
        None if is_border(line) => "\n".into(),
        None => format!("{line}\n"),
    };
    Some(text.lines().map(plain).collect())
}

/// The width of a line's left side, with any line number, and what follows up to its right side.
fn inside(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
    let content = match rest.trim_end().strip_prefix(SIDES) {
        Some(content) => content.strip_suffix(SIDES).unwrap_or(content),
        // A row of a Markdown table has further bars.
        None => {
            rest.trim_end().strip_prefix('|')?.strip_suffix('|').filter(|it| !it.contains('|'))?
        }
    };
    Some((line.len() - rest.len() + 1, content.trim_end()))
}

fn is_border(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(|c| ('─'..='╿').contains(&c)) || line.starts_with("+--")
}
