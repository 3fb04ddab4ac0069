//! The few filters that articles pipe kubectl through.

use serde_json::Value;

use super::json::{at_path, indented, raw};
use super::{QueryOutput, inline};

/// With any stage that is not known, the output is kubectl's alone.
pub fn through(text: String, stages: &[Vec<String>]) -> QueryOutput {
    let mut filtered = text.clone();
    for stage in stages {
        let words: Vec<_> = stage.iter().map(String::as_str).collect();
        match filter(&filtered, &words) {
            Some(lines) => filtered = lines.into_iter().map(|line| line + "\n").collect(),
            None => {
                return QueryOutput {
                    text,
                    note: Some(format!(
                        "Only the kubectl part was run, because `{}` is not simulated.",
                        inline(&words.join(" "))
                    )),
                };
            }
        }
    }
    QueryOutput { text: filtered, note: None }
}

fn filter(text: &str, words: &[&str]) -> Option<Vec<String>> {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    match words {
        ["sort"] => lines.sort(),
        ["uniq"] => lines.dedup(),
        ["uniq", "-c"] => {
            lines = lines
                .chunk_by(String::eq)
                .map(|same| format!("{:>7} {}", same.len(), same[0]))
                .collect()
        }
        ["wc", "-l"] => lines = vec![lines.len().to_string()],
        ["grep", arguments @ ..] => lines = grep(lines, arguments)?,
        ["jq", "-r", program] => {
            lines = jq(text, program)?.iter().map(|value| inline(&raw(value))).collect()
        }
        ["jq", program] => {
            lines = jq(text, program)?.iter().map(|value| indented(value, "  ")).collect()
        }
        _ => return None,
    }
    Some(lines)
}

/// Only plain words are searched for.
fn grep(lines: Vec<String>, arguments: &[&str]) -> Option<Vec<String>> {
    let (mut after, mut ignores_case, mut inverts, mut pattern) = (0, false, false, None);
    let mut arguments = arguments.iter().copied();
    while let Some(argument) = arguments.next() {
        match argument {
            "-i" => ignores_case = true,
            "-v" => inverts = true,
            "-A" => after = arguments.next()?.parse().ok()?,
            _ if argument.starts_with("-A") => after = argument[2..].parse().ok()?,
            _ if argument.starts_with('-')
                || pattern.is_some()
                || argument.contains(['\\', '*', '[', '^', '$']) =>
            {
                return None;
            }
            _ => pattern = Some(argument),
        }
    }
    let fold = |text: &str| if ignores_case { text.to_ascii_lowercase() } else { text.to_owned() };
    let (pattern, mut kept, mut last_match, mut last_kept) =
        (fold(pattern?), Vec::new(), None, None);
    for (index, line) in lines.into_iter().enumerate() {
        if fold(&line).contains(&pattern) != inverts {
            last_match = Some(index);
        }
        if last_match.is_some_and(|found| index - found <= after) {
            kept.extend(
                last_kept.filter(|last| after > 0 && last + 1 < index).map(|_| "--".to_owned()),
            );
            kept.push(line);
            last_kept = Some(index);
        }
    }
    Some(kept)
}

/// Only paths, `[]` and `|`.
fn jq(text: &str, program: &str) -> Option<Vec<Value>> {
    let mut values = vec![serde_json::from_str(text).ok()?];
    for stage in program.split('|').map(str::trim) {
        if !stage.starts_with('.') || stage.contains([' ', '(', ',', '{', '?']) {
            return None;
        }
        for (index, path) in stage.split("[]").enumerate() {
            if index > 0 {
                let mut items = Vec::new();
                for list in values {
                    let Value::Array(own) = list else { return None };
                    items.extend(own);
                }
                values = items;
            }
            values = values.iter().map(|value| at_path(value, path).clone()).collect();
        }
    }
    Some(values)
}
