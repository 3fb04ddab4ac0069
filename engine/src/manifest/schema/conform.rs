//! Walks an object beside its schema, and moves or renames the fields that are out of place.

use std::fmt::Write;

use super::placement::{FieldLocation, home_of, is_about_scheduling};
use super::{PLUGIN_CONFIG, SELECTOR, Struct, Type, arguments_of, coerce};
use crate::manifest::{Entry, Tree, Value, limits};
use crate::model::{Code, Diagnostic, Diagnostics, Span, words};

/// Afterwards every field is known and has its type, or an error without a repair says why not.
pub fn conform(
    object: &mut Tree,
    schema: &'static Struct,
    diagnostics: &mut Diagnostics,
) -> Conformed {
    let mut walk = Walk { path: String::new(), diagnostics, repaired: false };
    let mut unknown_fields = Vec::new();
    for UnknownField { entry, owner, diagnostic } in walk.object(object, schema) {
        walk.report(match is_about_scheduling(&entry) {
            true => {
                diagnostic.hint("It bears on placement, so check its spelling and its indentation.")
            }
            false => diagnostic.repair("Simulated without it."),
        });
        unknown_fields.push((owner, entry));
    }
    Conformed { is_repaired: walk.repaired, unknown_fields }
}

pub struct Conformed {
    pub is_repaired: bool,
    /// Those that were removed, each with the span of the map that held it.
    unknown_fields: Vec<(Span, Entry)>,
}

impl Conformed {
    /// So that writing the object out drops nothing.
    pub fn put_back_unknown_fields(&self, object: &mut Tree) {
        for (owner, entry) in &self.unknown_fields {
            // The maps that were made up around it can have its span, and come first.
            let mut left = 0;
            let is_owner = |tree: &Tree| tree.is_map() && tree.span == *owner;
            object.each_mut(&mut |tree| left += i32::from(is_owner(tree)));
            object.each_mut(&mut |tree| {
                left -= i32::from(is_owner(tree));
                if left == 0 && is_owner(tree) {
                    tree.put(entry.clone());
                }
            });
        }
    }
}

struct Walk<'a> {
    path: String,
    diagnostics: &'a mut Diagnostics,
    repaired: bool,
}

/// An unknown field on its way up the tree, looking for the place where it belongs.
struct UnknownField {
    entry: Entry,
    owner: Span,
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
            // `matchLabels` beside `labelSelector` is in the wrong place, and no slip for `matchLabelKeys`.
            let is_misplaced = home_of(&entry, tree, schema).is_some_and(|it| it.name == entry.key);
            let meant = words::nearest(&entry.key, schema.names());
            match meant.filter(|meant| !tree.has(meant) && !is_misplaced) {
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
                None => unknown_fields.push(UnknownField { entry, owner: tree.span, diagnostic }),
            }
        }
        // An object's first key stands for it in messages.
        tree.entries_mut().sort_by_key(|entry| entry.key_span.start);
        unknown_fields
    }

    /// Puts an unknown field in this object or one within it, if one has such a field free.
    fn house(
        &mut self,
        unknown_field: UnknownField,
        tree: &mut Tree,
        schema: &'static Struct,
    ) -> Vec<UnknownField> {
        let Some(FieldLocation { route, owner, name, kind }) =
            home_of(&unknown_field.entry, tree, schema)
        else {
            return vec![unknown_field];
        };
        let UnknownField { mut entry, owner: old_owner, diagnostic } = unknown_field;
        let location =
            if route.is_empty() { self.path.clone() } else { self.path_to(&route.join(".")) };
        let place =
            if location.is_empty() { "at the top".into() } else { format!("under {location}") };
        let (hint, repair) = match route.is_empty() && old_owner == tree.span {
            true => (format!("Did you mean {name}?"), format!("Read as {name}.")),
            false => (format!("{name} belongs {place}."), format!("Moved {place}.")),
        };
        self.report(diagnostic.hint(hint).repair(repair));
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
        start: Span,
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
                // `kubectl apply` drops a key whose value is null.
                entries.retain(|entry| !entry.tree.is_null());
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
