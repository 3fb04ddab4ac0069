//! Keeps a template's hash, and so its pods' names, when fields are left out of a shared text.
//!
//! The object then says what to add to the hash of each template that it holds. An edit to the
//! template still changes the sum.

use std::collections::VecDeque;
use std::rc::Rc;

use super::Tree;
use crate::model::{Text, Workload};

pub const KEY: &str = "skewlab/template-hash";

/// An annotation or, in a fragment, a key at the top.
pub fn path_in(object: &Tree) -> &'static [&'static str] {
    if object.has("kind") { &["metadata", "annotations", KEY] } else { &[KEY] }
}

pub fn as_text(offsets: &[u64]) -> Text {
    offsets.iter().map(|offset| format!("x{offset:016x}")).collect::<Vec<_>>().join(" ").into()
}

/// Removes the offsets from an object, and with them any map that held nothing else.
pub fn take_offsets(object: &mut Tree) -> VecDeque<u64> {
    let path = path_in(object);
    let Some(written) = object.str_at(path) else { return VecDeque::new() };
    let offset = |word: &str| u64::from_str_radix(word.strip_prefix('x')?, 16).ok();
    let offsets = written.split(' ').filter_map(offset).collect();
    for (depth, key) in path.iter().enumerate().rev() {
        let owner = object.reach(&path[..depth]);
        owner.remove(key);
        if !owner.is_blank() {
            break;
        }
    }
    offsets
}

pub fn add_offset(workload: &mut Workload, offset: u64) {
    let others = workload.other_templates.iter_mut().map(|set| &mut set.template);
    for template in others.chain([&mut workload.template]) {
        Rc::make_mut(template).fingerprint = template.fingerprint.plus(offset);
    }
}

pub fn write_offset(object: &mut Tree, offset: Option<u64>) {
    if let Some(offset) = offset {
        object.set_text(path_in(object), as_text(&[offset]));
    }
}
