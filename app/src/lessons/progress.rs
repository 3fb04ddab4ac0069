//! How far the learner has come. Each lesson has keys of its own, so that tabs cannot undo each other.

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
    write(name, "done", "yes");
    reach(name, 0);
}
