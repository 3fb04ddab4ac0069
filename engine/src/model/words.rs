//! Small pieces of English that messages share.

use std::fmt::Display;

/// "1 pod", "3 pods".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// "a", "a and b", "a, b, c and 4 more".
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, "and")
}

/// "a or b".
pub fn alternatives<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, "or")
}

fn joined<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    const MOST: usize = 4;
    let mut items = items.into_iter();
    let mut words: Vec<_> = items.by_ref().take(MOST).map(|item| item.to_string()).collect();
    let rest = items.count();
    if rest > 0 {
        words[MOST - 1] = format!("{} more", rest + 1);
    }
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        _ => words.concat(),
    }
}

/// The first form for one thing and the second for any other number.
pub fn agree<'a>(number: usize, one: &'a str, many: &'a str) -> &'a str {
    if number == 1 { one } else { many }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_ascii_lowercase().replace(['-', '_'], "");
    // No name is longer, and the distance costs the product of the lengths.
    let word = Some(plain(word)).filter(|word| word.len() < 320)?;
    let distance = |candidate| (strsim::osa_distance(&word, &plain(candidate)), candidate);
    let (edits, best) = candidates.into_iter().map(distance).min_by_key(|(edits, _)| *edits)?;
    (edits <= (word.len() / 3).min(4)).then_some(best)
}

/// As kubectl prints ages: "45s", "5m50s", "3h".
pub fn duration(ms: u64) -> String {
    match ms / 1000 {
        seconds @ ..120 => format!("{seconds}s"),
        seconds @ ..600 if seconds % 60 != 0 => format!("{}m{}s", seconds / 60, seconds % 60),
        seconds @ ..10_800 => format!("{}m", seconds / 60),
        seconds @ ..172_800 => format!("{}h", seconds / 3600),
        seconds => format!("{}d", seconds / 86_400),
    }
}

/// The milliseconds of a time as Go writes it: "90s", "1h30m". It is cut to about 30 years, so that
/// the clock cannot overflow.
pub fn parse_duration(text: &str) -> Option<i64> {
    let has_go_units = text.chars().all(|letter| "0123456789.hmsun".contains(letter));
    let time = humantime::parse_duration(text).ok().filter(|_| has_go_units)?;
    Some(time.as_nanos().div_ceil(1_000_000).min(1 << 40) as i64)
}

/// "1", "2.5".
pub fn seconds(ms: u32) -> String {
    format!("{}.{:03}", ms / 1000, ms % 1000).trim_end_matches('0').trim_end_matches('.').into()
}

/// The words that name an object in a command.
pub fn in_namespace(name: &str, namespace: &str) -> String {
    if namespace == "default" {
        shell_word(name)
    } else {
        format!("{} -n {}", shell_word(name), shell_word(namespace))
    }
}

/// Quoted only if a shell would otherwise split it or act on it.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./=,:".contains(&byte));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or_default().into() }
}
