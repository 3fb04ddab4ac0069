//! Which parts of an object its decoder has read. Nothing else of it can bear on a run.

use rustc_hash::FxHashMap;

use crate::manifest::{Entry, LEFT_OUT, Scalar, Tree, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// Only that it is there.
    Presence,
    Value,
}

/// By address, since made-up values share their spans.
#[derive(Default)]
pub struct Reads {
    uses: FxHashMap<*const Tree, Use>,
    stand_ins: FxHashMap<*const Tree, Tree>,
}

impl Reads {
    pub fn add(&mut self, tree: &Tree, new: Use) {
        self.uses.entry(tree).and_modify(|old| *old = new.max(*old)).or_insert(new);
    }

    pub fn add_stand_in(&mut self, tree: &Tree, stand_in: Tree) {
        self.stand_ins.insert(tree, stand_in);
    }

    /// `tree` without all that was not read, or `None` if that leaves nothing.
    pub fn part_of(&self, tree: &Tree) -> Option<Tree> {
        if let Some(stand_in) = self.stand_ins.get(&std::ptr::from_ref(tree)) {
            return Some(Tree { span: tree.span, ..stand_in.clone() });
        }
        let used = self.uses.get(&std::ptr::from_ref(tree));
        let entry = |entry: &Entry| {
            let tree = self.part_of(&entry.tree)?;
            Some(Entry { key: entry.key.clone(), key_span: entry.key_span, tree })
        };
        let value = match &tree.value {
            Value::Map(entries) => Value::Map(entries.iter().filter_map(entry).collect()),
            Value::List(items) => {
                Value::List(items.iter().filter_map(|item| self.part_of(item)).collect())
            }
            Value::Scalar(Scalar::Text, _) if used == Some(&Use::Presence) => {
                Value::Scalar(Scalar::Text, LEFT_OUT.into())
            }
            scalar => scalar.clone(),
        };
        let mut part = Tree { value, span: tree.span };
        if part.members().next().is_some() {
            return Some(part);
        }
        // Whether a list is empty may be all that was asked of it.
        if let Some(first) = tree.items().first().filter(|first| first.is_map()) {
            part.value = Value::List(vec![Tree::map([], first.span)]);
        }
        used.map(|_| part)
    }
}
