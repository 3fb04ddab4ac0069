//! Walks an object beside its schema, and moves or renames the fields that are out of place.

use std::collections::VecDeque;
use std::fmt::Write;

use super::{PLUGIN_CONFIG, SELECTOR, Struct, Type, arguments_of, coerce};
use crate::manifest::{Entry, Tree, Value, limits};
use crate::model::{Code, Diagnostic, Diagnostics, words};

/// Afterwards every field is known and has its type, or an error without a repair says why not.
pub fn conform(object: &mut Tree, schema: &'static Struct, diagnostics: &mut Diagnostics) -> bool {
    let mut walk = Walk { path: String::new(), diagnostics, repaired: false };
    for unknown_field in walk.object(object, schema) {
        walk.report(unknown_field.diagnostic.repair("Simulated without it."));
    }
    walk.repaired
}

struct Walk<'a> {
    path: String,
    diagnostics: &'a mut Diagnostics,
    repaired: bool,
}

/// An unknown field on its way up the tree, looking for the place where it belongs.
struct UnknownField {
    entry: Entry,
    diagnostic: Diagnostic,
}

impl Walk<'_> {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.repaired |= diagnostic.repair.is_some();
        self.diagnostics.add(diagnostic);
    }

    fn path_to(&self, key: &str) -> String {
        if self.path.is_empty() { key.into() } else { format!("{}.{key}", self.path) }
    }

    fn object(&mut self, tree: &mut Tree, schema: &'static Struct) -> Vec<UnknownField> {
        let mut unknown_fields = self.take_unknown(tree, schema);
        let plugin = tree.str_at(&["name"]).filter(|_| std::ptr::eq(schema, &PLUGIN_CONFIG));
        let arguments = plugin.and_then(arguments_of).map(Type::Object);
        for entry in tree.entries_mut() {
            if let Some(kind) =
                schema.field(&entry.key).or(arguments.filter(|_| entry.key == "args"))
            {
                unknown_fields.extend(self.field(entry, kind, schema));
            }
        }
        let mut homeless = Vec::new();
        for unknown_field in unknown_fields {
            homeless.extend(self.house(unknown_field, tree, schema));
        }
        homeless
    }

    /// Renames slips of the pen, and removes and returns the other unknown fields.
    fn take_unknown(&mut self, tree: &mut Tree, schema: &'static Struct) -> Vec<UnknownField> {
        let mut unknown_fields = Vec::new();
        if tree.entries().iter().all(|entry| schema.knows(&entry.key)) {
            return unknown_fields;
        }
        let unknown: Vec<_> =
            tree.entries_mut().extract_if(.., |entry| !schema.knows(&entry.key)).collect();
        for mut entry in unknown.into_iter().take(limits::ENTRIES) {
            let path = self.path_to(&entry.key);
            let diagnostic =
                Diagnostic::error(Code::UnknownField, format!("unknown field {path:?}"))
                    .path(path)
                    .at(entry.key_span);
            match words::nearest(&entry.key, schema.names()).filter(|meant| !tree.has(meant)) {
                Some(meant) => {
                    self.report(
                        diagnostic
                            .hint(format!("Did you mean {meant}?"))
                            .repair(format!("Read as {meant}.")),
                    );
                    entry.key = meant.into();
                    tree.put(entry);
                }
                None if std::ptr::eq(schema, &SELECTOR) && is_label(&entry) => {
                    self.report(
                        diagnostic
                            .hint("Labels go under matchLabels.")
                            .repair("Moved under matchLabels."),
                    );
                    tree.reach(&["matchLabels"]).put(entry);
                }
                None => unknown_fields.push(UnknownField { entry, diagnostic }),
            }
        }
        // An object's first key stands for it in messages.
        tree.entries_mut().sort_by_key(|entry| entry.key_span.start);
        unknown_fields
    }

    /// Puts an unknown field in this object or one within it, if one has such a field free.
    fn house(
        &mut self,
        UnknownField { mut entry, diagnostic }: UnknownField,
        tree: &mut Tree,
        schema: &'static Struct,
    ) -> Vec<UnknownField> {
        let Some(FieldLocation { route, owner, name, kind }) = home_of(&entry, tree, schema) else {
            return vec![UnknownField { entry, diagnostic }];
        };
        let location =
            if route.is_empty() { self.path.clone() } else { self.path_to(&route.join(".")) };
        let place =
            if location.is_empty() { "at the top".into() } else { format!("under {location}") };
        self.report(
            diagnostic.hint(format!("{name} belongs {place}.")).repair(format!("Moved {place}.")),
        );
        entry.key = name.into();
        let outer = std::mem::replace(&mut self.path, location);
        let unknown_fields = self.field(&mut entry, kind, owner);
        self.path = outer;
        tree.reach(&route).put(entry);
        unknown_fields
    }

    fn field(&mut self, entry: &mut Entry, kind: Type, owner: &Struct) -> Vec<UnknownField> {
        let length = self.path.len();
        if length > 0 {
            self.path.push('.');
        }
        self.path.push_str(&entry.key);
        let key_span = entry.key_span;
        let unknown_fields = self.value(&mut entry.tree, key_span, kind, owner);
        self.path.truncate(length);
        unknown_fields
    }

    fn value(
        &mut self,
        tree: &mut Tree,
        start: crate::model::Span,
        kind: Type,
        owner: &Struct,
    ) -> Vec<UnknownField> {
        let span = if tree.as_text().is_some() { start.through(tree.span) } else { start };
        if let Some(diagnostic) = coerce::to_type(tree, kind, &self.path, owner.name) {
            self.report(diagnostic.path(&self.path).at(span));
        }
        if tree.items().len().max(tree.entries().len()) > limits::ENTRIES {
            self.report(
                Diagnostic::past_limit("entries in one list or map", limits::ENTRIES)
                    .path(&self.path)
                    .at(span),
            );
            tree.value = Value::Null;
        }
        let mut unknown_fields = Vec::new();
        match (kind, &mut tree.value) {
            (Type::Object(schema), Value::Map(_)) => unknown_fields = self.object(tree, schema),
            (Type::List(element), Value::List(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    let length = self.path.len();
                    let _ = write!(self.path, "[{index}]");
                    unknown_fields.extend(self.value(
                        item,
                        item.nearest_span(&[]),
                        *element,
                        owner,
                    ));
                    self.path.truncate(length);
                }
            }
            (Type::TextMap | Type::QuantityMap, Value::Map(entries)) => {
                let element =
                    if matches!(kind, Type::TextMap) { Type::Text } else { Type::Quantity };
                for entry in entries {
                    self.value(&mut entry.tree, entry.key_span, element, owner);
                }
            }
            _ => {}
        }
        unknown_fields
    }
}

fn is_label(entry: &Entry) -> bool {
    entry.tree.as_text().is_some()
        && !super::CONSTRAINT.knows(&entry.key)
        && !super::DEPLOYMENT_SPEC.knows(&entry.key)
}

struct FieldLocation {
    route: Vec<&'static str>,
    owner: &'static Struct,
    name: &'static str,
    kind: Type,
}

/// The nearest free field that an unknown field was meant to be, looking through nested objects.
fn home_of(unknown_field: &Entry, tree: &Tree, schema: &'static Struct) -> Option<FieldLocation> {
    // Names this short, such as `name` and `key`, fit too many places to be sure of one.
    if unknown_field.key.len() < 6 || unknown_field.tree.is_null() {
        return None;
    }
    let mut places = VecDeque::from([(Vec::new(), schema)]);
    while let Some((route, owner)) = places.pop_front() {
        for (name, kind) in owner.fields.iter().copied() {
            let inner = [route.as_slice(), &[name]].concat();
            let is_slip = name.len() > 12
                && words::nearest(&unknown_field.key, [name]).is_some()
                && name.len().abs_diff(unknown_field.key.len()) < 3;
            if (unknown_field.key == name || is_slip) && tree.dig(&inner).is_none_or(Tree::is_blank)
            {
                return Some(FieldLocation { route, owner, name, kind });
            }
            if let Type::Object(nested) = kind {
                places.push_back((inner, nested));
            }
        }
    }
    None
}
