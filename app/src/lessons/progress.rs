//! How far the learner has come. Each lesson has keys of its own, so that tabs cannot undo each other.

use std::collections::BTreeMap;

use super::quiz;
use crate::browser::local_storage;

fn read(name: &str, what: &str) -> Option<String> {
    local_storage()?.get_item(&format!("skewlab.lesson.{name}.{what}")).ok()?
}

/// With storage full or blocked, lessons work and are not remembered.
fn write(name: &str, what: &str, value: &str) {
    if let Some(storage) = local_storage() {
        _ = storage.set_item(&format!("skewlab.lesson.{name}.{what}"), value);
    }
}

pub fn is_done(name: &str) -> bool {
    read(name, "done").is_some()
}

/// The index of the page to go on from.
pub fn page(name: &str) -> usize {
    read(name, "page").and_then(|page| page.parse().ok()).unwrap_or(0)
}

pub fn reach(name: &str, page: usize) {
    write(name, "page", &page.to_string());
}

pub fn finish(name: &str) {
    write(if quiz::seed(name).is_some() { quiz::NAME } else { name }, "done", "yes");
    reach(name, 0);
}

/// The choice made on each page of a quiz, by their indices.
pub fn answers(title: &str) -> BTreeMap<usize, u32> {
    let pair = |pair: &str| {
        let (page, choice) = pair.split_once(':')?;
        Some((page.parse().ok()?, choice.parse().ok()?))
    };
    read(title, "answers").unwrap_or_default().split(' ').filter_map(pair).collect()
}

/// By title, since a quiz that came in a link has no name.
pub fn keep_answers(title: &str, answers: &BTreeMap<usize, u32>) {
    let pairs: Vec<_> = answers.iter().map(|(page, choice)| format!("{page}:{choice}")).collect();
    write(title, "answers", &pairs.join(" "));
}
