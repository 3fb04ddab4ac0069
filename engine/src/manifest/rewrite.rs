//! Writes out the manifests as they were simulated: whole, repaired and without their wrapping.

use super::schema::{self, Struct, Type};
use super::{Reading, Rewrite, Tree, syntax};
use crate::model::Span;

impl Reading {
    /// `text` is what was read. Documents that needed nothing keep their own lines.
    pub fn completed(&self, text: &str) -> String {
        let written = self.documents.iter().map(|document| self.document(text, *document));
        join_documents(written.chain(self.additions.iter().map(object_text)))
    }

    fn document(&self, text: &str, document: Span) -> String {
        let within = |rewrite: &&Rewrite| document.range().contains(&(rewrite.span.start as usize));
        let mut body = text[document.range()].to_owned();
        for rewrite in self.rewrites.iter().rev().filter(within) {
            if !rewrite.in_list {
                return comments_of(&body)
                    + &join_documents(rewrite.objects.iter().map(object_text));
            }
            // JSON is valid in a YAML list too, at any indentation.
            let items: Vec<_> = rewrite.objects.iter().map(syntax::to_json).collect();
            let lead = text[..rewrite.span.start as usize].rsplit('\n').next().unwrap_or_default();
            let item =
                items.join(&if lead.trim() == "-" { format!("\n{lead}") } else { ", ".into() });
            body.replace_range(
                (rewrite.span.start - document.start) as usize
                    ..(rewrite.span.end - document.start) as usize,
                &item,
            );
        }
        dedented(&body)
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
    let comment = |line: &str| {
        let start = if line.trim_start().starts_with('#') {
            line.find('#')
        } else {
            line.find(" # ").filter(|_| !line.contains(['"', '\'']))
        };
        start.map(|start| line[start..].trim().to_owned()).filter(|comment| comment != "#..")
    };
    body.lines().filter_map(comment).map(|comment| comment + "\n").collect()
}

pub fn dedented(body: &str) -> String {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let margin = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let common = body.lines().filter(is_content).map(margin).min().unwrap_or(0);
    body.split_inclusive('\n').map(|line| &line[margin(line).min(common)..]).collect()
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
