//! A command as text to change, whether or not it can be run.

use super::{CommandLine, verbs};

/// The line itself, its here-document's manifests, and the line that ends them.
pub fn split_at_manifests(command: &str) -> (&str, &str, &str) {
    let opening = command.find("<<").and_then(|at| Some((at, at + command[at..].find('\n')? + 1)));
    let Some((marker, start)) = opening else { return (command, "", "") };
    let (head, rest) = command.split_at(start);
    let last_line = rest.trim_end().rfind('\n').map_or(0, |at| at + 1);
    let is_closed = head[marker..].contains(rest[last_line..].trim());
    let (manifests, end) = rest.split_at(if is_closed { last_line } else { rest.len() });
    (head, manifests, end)
}

/// Whether its verb and flags are among those that can be run.
pub fn is_known(command: &str) -> bool {
    CommandLine::parse(command).is_ok_and(|line| verbs::find(&line).is_ok())
}

/// `replace` is given all that stands before each word of the line, and the word.
pub fn replace_arguments(
    command: &str,
    replace: &mut dyn FnMut(&str, &str) -> Option<String>,
) -> String {
    let (head, manifests, end) = split_at_manifests(command);
    let parts = |letter: char| letter.is_whitespace() || "=,()'\"!".contains(letter);
    let (mut new, mut at) = (String::new(), 0);
    for piece in head.split_inclusive(parts) {
        let word = piece.trim_end_matches(parts);
        let replaced = (!word.is_empty()).then(|| replace(&head[..at], word)).flatten();
        new.extend([replaced.as_deref().unwrap_or(word), &piece[word.len()..]]);
        at += piece.len();
    }
    new + manifests + end
}
