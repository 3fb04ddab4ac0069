//! Writes out the manifests as they were simulated: whole, repaired and without their wrapping.

use std::ops::Range;

use super::in_text::{comments, indentation, line_before};
use super::repair::repaired;
use super::schema::{self, Struct, Type};
use super::splice::{Splice, spliced};
use super::{Reading, Rewrite, Tree, syntax};
use crate::model::{Code, Span};

impl Reading {
    /// `text` is what was read. Only the lines that need it change, and what is not YAML goes.
    pub fn completed(&self, text: &str) -> String {
        let written = self.documents.iter().map(|document| self.document(text, *document));
        if self.additions.is_empty() && !syntax::has_other_text(text) {
            let splice = |(at, text): (&Span, String)| Splice { range: at.range(), text };
            return spliced(text, self.documents.iter().zip(written).map(splice).collect());
        }
        let written = written.map(|body| dedented(&body));
        join_documents(written.chain(self.additions.iter().map(object_text)))
    }

    fn document(&self, text: &str, document: Span) -> String {
        let within = |rewrite: &&Rewrite| document.range().contains(&(rewrite.span.start as usize));
        let mut body = text[document.range()].to_owned();
        let mut rewrites = self.rewrites.iter().rev().filter(within).peekable();
        // The reader has only the last of two values with one key, so the other would be lost.
        let has_repeats = || {
            let diagnostics = syntax::read_as_written(&body, &mut drop);
            diagnostics.iter().any(|diagnostic| diagnostic.code == Code::DuplicateKey)
        };
        if rewrites.peek().is_none() || has_repeats() {
            return body;
        }
        for rewrite in rewrites {
            if !rewrite.in_list {
                return rewrite.is_known.then(|| repaired(&body)).flatten().unwrap_or_else(|| {
                    comments_of(&body) + &join_documents(rewrite.objects.iter().map(object_text))
                });
            }
            let Range { start, end } = rewrite.span.range();
            let base = document.start as usize;
            body.replace_range(start - base..end - base, &list_item(text, rewrite));
        }
        body
    }
}

fn list_item(text: &str, rewrite: &Rewrite) -> String {
    let (lead, old) = (line_before(text, rewrite.span.start as usize), &text[rewrite.span.range()]);
    let is_block = lead.trim() == "-";
    let margin = " ".repeat(if is_block { lead.len() } else { 0 });
    if let Some(item) = rewrite.is_known.then(|| repaired(&(margin + old))).flatten() {
        return item.trim_start().into();
    }
    // JSON is valid in a YAML list too, at any indentation.
    let items: Vec<_> = rewrite.objects.iter().map(syntax::to_json).collect();
    let remarks: String = comments(old).map(|comment| format!(" {comment}")).collect();
    match is_block {
        true => items.join(&format!("\n{lead}")) + &remarks,
        false => items.join(", "),
    }
}

pub fn join_documents(documents: impl IntoIterator<Item = String>) -> String {
    let ended = documents
        .into_iter()
        .map(|body| format!("{}\n", body.trim_start_matches(['\r', '\n']).trim_end()));
    ended.collect::<Vec<_>>().join("---\n")
}

/// A rewritten document has new lines, so its comments move to the top.
pub fn comments_of(body: &str) -> String {
    comments(body)
        .filter(|it| *it != "#..")
        .map(|comment| format!("{}\n", comment.trim()))
        .collect()
}

pub fn dedented(body: &str) -> String {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let common = body.lines().filter(is_content).map(indentation).min().unwrap_or(0);
    body.split_inclusive('\n').map(|line| &line[indentation(line).min(common)..]).collect()
}

fn object_text(object: &Tree) -> String {
    let mut object = object.clone();
    let schema = if object.str_at(&["kind"]) == Some("StatefulSet") {
        &schema::STATEFUL_SET
    } else {
        &schema::DEPLOYMENT
    };
    order_top_levels(&mut object, schema);
    syntax::to_yaml(&object)
}

/// Puts filled-in fields where readers expect them. A pod's spec keeps the author's order.
fn order_top_levels(tree: &mut Tree, schema: &Struct) {
    if !tree.is_map() || std::ptr::eq(schema, &schema::POD_SPEC) {
        return;
    }
    let order: Vec<_> = ["apiVersion", "kind"].into_iter().chain(schema.names()).collect();
    tree.entries_mut().sort_by_key(|entry| {
        order.iter().position(|name| *name == entry.key).unwrap_or(order.len())
    });
    for entry in tree.entries_mut() {
        if let Some(Type::Object(inner)) = schema.field(&entry.key) {
            order_top_levels(&mut entry.tree, inner);
        }
    }
}
