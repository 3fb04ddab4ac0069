//! A place in an object, present or not, that can report what is wrong with it.

use std::cell::RefCell;
use std::fmt::Debug;

use super::reads::{Reads, Use};
use crate::manifest::{Tree, Value, limits};
use crate::model::{Code, Diagnostic, Diagnostics, Span, Text};

pub struct DecodeContext<'a> {
    root: &'a Tree,
    diagnostics: RefCell<&'a mut Diagnostics>,
    reads: Option<RefCell<Reads>>,
}

#[derive(Clone, Copy)]
pub struct At<'a, 'd> {
    document: &'d DecodeContext<'a>,
    /// The value itself or, if it is missing, the deepest one above it.
    nearest: &'a Tree,
    key_span: Span,
    /// The keys from `nearest` to a missing value. Errors are rare, so no other path is kept.
    missing: [Option<&'a str>; 4],
}

impl<'a> DecodeContext<'a> {
    pub fn new(root: &'a Tree, diagnostics: &'a mut Diagnostics, records_reads: bool) -> Self {
        let reads = records_reads.then(RefCell::default);
        Self { root, diagnostics: RefCell::new(diagnostics), reads }
    }

    /// The part of the object that has been read, if that is recorded.
    pub fn part_read(&self) -> Option<Tree> {
        let reads = self.reads.as_ref()?;
        _ = ["apiVersion", "kind"].map(|key| self.root().get(key).tree());
        reads.borrow().part_of(self.root)
    }

    pub fn root(&self) -> At<'a, '_> {
        At {
            document: self,
            nearest: self.root,
            key_span: self.root.nearest_span(&[]),
            missing: [None; 4],
        }
    }
}

impl<'a, 'd> At<'a, 'd> {
    fn child(self, nearest: &'a Tree, key_span: Span) -> Self {
        Self { nearest, key_span, ..self }
    }

    pub fn get(mut self, key: &'a str) -> Self {
        if let Some(entry) = self.unread().and_then(|tree| tree.entry(key)) {
            return self.child(&entry.tree, entry.key_span);
        }
        if let Some(free) = self.missing.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(key);
        }
        self
    }

    pub fn dig(self, path: &[&'a str]) -> Self {
        path.iter().fold(self, |at, key| at.get(key))
    }

    fn unread(self) -> Option<&'a Tree> {
        self.missing[0].is_none().then_some(self.nearest)
    }

    fn read(self, how: Use) -> Option<&'a Tree> {
        let tree = self.unread()?;
        if let Some(reads) = &self.document.reads {
            reads.borrow_mut().add(tree, how);
        }
        Some(tree)
    }

    /// What is found within a list or a map in this way does not count as read, so links leave it out.
    pub fn tree(self) -> Option<&'a Tree> {
        self.read(Use::Value)
    }

    /// Has links hold a map that means the same, in place of this one. Its spans are `NOWHERE`.
    pub fn share_as(self, stand_in: impl FnOnce() -> Tree) {
        if let Some((reads, tree)) = self.document.reads.as_ref().zip(self.unread()) {
            reads.borrow_mut().add_stand_in(tree, stand_in());
        }
    }

    pub fn exists(self) -> bool {
        self.read(Use::Presence).is_some()
    }

    pub fn present(self) -> Option<Self> {
        self.exists().then_some(self)
    }

    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        let items = self.unread().map_or(&[][..], Tree::items);
        items.iter().take(limits::ENTRIES).map(move |item| {
            let at = self.child(item, item.nearest_span(&[]));
            // An empty item, such as a node selector term, counts although it has no field to read.
            if item.is_blank() {
                at.read(Use::Value);
            }
            at
        })
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a Text, Self)> {
        self.unread().map_or(&[][..], Tree::entries).iter().map(move |entry| {
            let at = self.child(&entry.tree, entry.key_span);
            at.read(Use::Presence);
            (&entry.key, at)
        })
    }

    /// Empty when missing.
    pub fn str(self) -> &'a str {
        self.tree().and_then(Tree::as_str).unwrap_or_default()
    }

    pub fn text(self) -> Text {
        self.tree().and_then(Tree::as_text).cloned().unwrap_or_default()
    }

    pub fn non_empty(self) -> Option<Text> {
        Some(self.text()).filter(|text| !text.is_empty())
    }

    pub fn texts(self) -> Vec<Text> {
        self.items().map(Self::text).collect()
    }

    pub fn integer(self) -> Option<i64> {
        self.tree().and_then(Tree::as_integer)
    }

    pub fn is_true(self) -> bool {
        self.tree().and_then(Tree::as_bool) == Some(true)
    }

    /// An integer that may not be negative.
    pub fn count_or(self, default: u32) -> u32 {
        self.integer().map_or(default, |number| {
            u32::try_from(number).unwrap_or_else(|_| {
                self.invalid(number, "must be greater than or equal to 0");
                default
            })
        })
    }

    /// From its key to the end of its value.
    pub fn span(self) -> Span {
        Span {
            start: self.key_span.start.min(self.nearest.span.start),
            ..self.key_span.through(self.nearest.span)
        }
    }

    pub fn path(self) -> String {
        let mut path = String::new();
        route(self.document.root, self.nearest, &mut path);
        self.missing.iter().flatten().for_each(|key| path.extend([".", key]));
        path.trim_start_matches('.').into()
    }

    /// Points at the value if it is one word, and otherwise at its key or its parent's.
    pub fn report(self, diagnostic: Diagnostic) {
        let is_word = self.unread().is_some_and(|tree| tree.as_text().is_some());
        let path = diagnostic.path.clone().unwrap_or_else(|| self.path());
        let diagnostic =
            diagnostic.path(path).at(if is_word { self.span() } else { self.key_span });
        self.document.diagnostics.borrow_mut().add(diagnostic);
    }

    pub fn invalid(self, value: impl Debug, detail: &str) {
        self.report(invalid(self.path(), value, detail));
    }

    pub fn required(self, detail: &str) {
        self.report(required(self.path(), detail));
    }

    pub fn forbidden(self, detail: &str) {
        self.report(field_error(Code::Forbidden, self.path(), &format!("Forbidden: {detail}")));
    }

    pub fn duplicate(self, path: String, value: impl Debug) {
        self.report(field_error(
            Code::DuplicateValue,
            path,
            &format!("Duplicate value: {value:?}"),
        ));
    }

    /// Reports a bad name or label at `owner`'s path. The run does not depend on their syntax.
    pub fn check_syntax(self, owner: Self, text: &str, check: fn(&str) -> Result<(), String>) {
        if let Err(why) = check(text) {
            self.report(invalid(owner.path(), text, &why).repair("Simulated as written."));
        }
    }
}

fn field_error(code: Code, path: String, what: &str) -> Diagnostic {
    Diagnostic::error(code, format!("{path}: {what}")).path(path)
}

pub fn invalid(path: String, value: impl Debug, detail: &str) -> Diagnostic {
    field_error(Code::InvalidValue, path, &format!("Invalid value: {value:?}: {detail}"))
}

pub fn required(path: String, detail: &str) -> Diagnostic {
    let colon = if detail.is_empty() { "" } else { ": " };
    field_error(Code::RequiredValue, path, &format!("Required value{colon}{detail}"))
}

/// Appends the way from `tree` to `target`, if `target` is within it.
fn route(tree: &Tree, target: &Tree, path: &mut String) -> bool {
    let length = path.len();
    let mut through = |step: std::fmt::Arguments, inner: &Tree| {
        path.truncate(length);
        let _ = std::fmt::Write::write_fmt(path, step);
        route(inner, target, path)
    };
    match &tree.value {
        _ if std::ptr::eq(tree, target) => true,
        Value::List(items) => {
            items.iter().enumerate().any(|(index, item)| through(format_args!("[{index}]"), item))
        }
        Value::Map(entries) => {
            entries.iter().any(|entry| through(format_args!(".{}", entry.key), &entry.tree))
        }
        _ => false,
    }
}
