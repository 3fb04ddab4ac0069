//! Saved scenarios, in local storage and in the entries of the browser's history.
//!
//! A save has one writer, so tabs cannot overwrite each other. Its stored form is a scenario file
//! under the line `# ID TIME TITLE`, and its key is `skewlab-save-ID`.

use std::cmp::Reverse;

use crate::browser::local_storage;

const KEY_PREFIX: &str = "skewlab-save-";
const MOST_SAVES: usize = 20;
/// Browsers give an origin about five million characters.
const MOST_BYTES_IN_ALL: usize = 4 << 20;
pub const MOST_BYTES: usize = 2 << 20;

#[derive(Clone)]
pub struct Save {
    pub id: u64,
    /// Milliseconds since 1970.
    pub time: u64,
    pub title: String,
    pub text: String,
}

pub fn new_id() -> u64 {
    // Always 15 digits, so that a save takes the same room under any id.
    (1e14 + js_sys::Math::random() * 8e14) as u64
}

fn key(id: u64) -> String {
    format!("{KEY_PREFIX}{id}")
}

impl Save {
    pub fn now(id: u64, title: String, text: String) -> Self {
        Self { id, time: js_sys::Date::now() as u64, title, text }
    }

    pub fn read(stored: &str) -> Option<Self> {
        let (head, text) = stored.strip_prefix("# ")?.split_once('\n')?;
        let (id, rest) = head.split_once(' ')?;
        let (time, title) = rest.split_once(' ')?;
        let (id, time) = (id.parse().ok()?, time.parse().ok()?);
        Some(Self { id, time, title: title.into(), text: text.into() })
    }

    pub fn written(&self) -> String {
        format!("# {} {} {}\n{}", self.id, self.time, self.title, self.text)
    }

    /// False if storage is full or blocked.
    pub fn store(&self) -> bool {
        local_storage()
            .is_some_and(|storage| storage.set_item(&key(self.id), &self.written()).is_ok())
    }

    /// Drops the oldest saves that would put this one past the limits.
    pub fn make_room(&self) {
        let mut bytes = self.text.len();
        for (index, other) in all().iter().filter(|other| other.id != self.id).enumerate() {
            bytes += other.text.len();
            if index + 1 >= MOST_SAVES || bytes > MOST_BYTES_IN_ALL {
                remove(other.id);
            }
        }
    }
}

pub fn find(id: u64) -> Option<Save> {
    Save::read(&local_storage()?.get_item(&key(id)).ok()??)
}

pub fn remove(id: u64) {
    _ = local_storage().map(|storage| storage.remove_item(&key(id)));
}

/// Newest first.
pub fn all() -> Vec<Save> {
    let Some(storage) = local_storage() else { return Vec::new() };
    let at = |index| find(storage.key(index).ok()??.strip_prefix(KEY_PREFIX)?.parse().ok()?);
    let mut saves: Vec<Save> = (0..storage.length().unwrap_or(0)).filter_map(at).collect();
    saves.sort_by_key(|save| Reverse(save.time));
    saves
}
