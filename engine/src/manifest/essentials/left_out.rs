//! An account of what was cut from some texts.

use std::collections::{BTreeMap, BTreeSet};

use crate::manifest::{Entry, Tree, template_hash};
use crate::model::{Text, words};

const MOST_NAMED: usize = 20;

#[derive(Default)]
pub struct LeftOut {
    /// How many of each kind.
    pub objects: BTreeMap<String, usize>,
    fields: BTreeSet<Text>,
    pub has_other_text: bool,
    pub has_commented_yaml: bool,
    pub has_refused_commands: bool,
    pub has_patch_text: bool,
}

impl LeftOut {
    pub(super) fn add_object(&mut self, object: &Tree) {
        let kind = object.str_at(&["kind"]).unwrap_or("other document");
        *self.objects.entry(kind.into()).or_default() += 1;
    }

    pub(super) fn add_field(&mut self, entry: &Entry) {
        // It is written anew.
        let is_hash = |entry: &Entry| entry.key == template_hash::KEY;
        if !is_hash(entry) && !matches!(entry.tree.entries(), [only] if is_hash(only)) {
            self.fields.insert(entry.key.clone());
        }
    }

    /// "Left out: 1 Secret; the fields args and env."
    pub fn sentence(&self) -> Option<String> {
        let count = |(kind, count): (&String, &usize)| match count {
            1 => format!("1 {kind}"),
            _ => format!("{count} of kind {kind}"),
        };
        let named = |all: Vec<String>| match all.len() {
            ..=MOST_NAMED => all.join(", "),
            length => format!("{} and {} more", all[..MOST_NAMED].join(", "), length - MOST_NAMED),
        };
        let fields = named(self.fields.iter().map(ToString::to_string).collect());
        let noun = words::agree(self.fields.len(), "field", "fields");
        let parts = [
            (!self.objects.is_empty(), named(self.objects.iter().map(count).collect())),
            (!self.fields.is_empty(), format!("the {noun} {fields}")),
            (self.has_commented_yaml, "YAML in comments".into()),
            (self.has_other_text, "text that is not YAML".into()),
            (self.has_refused_commands, "the arguments of unknown commands".into()),
            (self.has_patch_text, "text in patches that does not bear on the run".into()),
        ];
        let parts: Vec<_> = parts.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        (!parts.is_empty()).then(|| format!("Left out: {}.", parts.join("; ")))
    }
}
