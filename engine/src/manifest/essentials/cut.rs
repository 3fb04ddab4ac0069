//! Removes from an object's text the values that were not read, with their comments.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{LeftOut, Meaning};
use crate::manifest::in_text::{after_colon, entry_range, is_flow, line_start, value_range};
use crate::manifest::removal::{removal, with_removals};
use crate::manifest::splice::{Splice, flow};
use crate::manifest::{Entry, LEFT_OUT, Tree, syntax};
use crate::model::{Code, Diagnostic, Span};

pub struct Cut<'a> {
    text: &'a str,
    /// The values that were read and hold no others, or what stands in for them, by where they were written.
    leaves: FxHashMap<Range<usize>, &'a Tree>,
    /// The errors that a reader of the shared text should get too.
    errors: Vec<Span>,
    splices: Vec<Splice>,
}

/// An entry of a map or an item of a list.
#[derive(Clone, Copy)]
struct Member<'a> {
    entry: Option<&'a Entry>,
    tree: &'a Tree,
}

fn members(tree: &Tree) -> impl Iterator<Item = Member<'_>> {
    let entries = tree.entries().iter().map(|it| Member { entry: Some(it), tree: &it.tree });
    entries.chain(tree.items().iter().map(|tree| Member { entry: None, tree }))
}

impl<'a> Cut<'a> {
    pub fn new(text: &'a str, meaning: &'a Meaning) -> Self {
        let is_shown = |it: &&Diagnostic| {
            it.is_fatal() || [Code::UnknownField, Code::NotSimulated].contains(&it.code)
        };
        let errors = meaning.diagnostics.iter().filter(is_shown).filter_map(|it| it.location);
        let (leaves, splices) = Default::default();
        let mut cut = Self { text, leaves, errors: errors.collect(), splices };
        meaning.parts_read.iter().for_each(|part| cut.add_leaves(part));
        cut
    }

    fn add_leaves(&mut self, part: &'a Tree) {
        match part.members().all(|(_, inner)| inner.span == Span::NOWHERE) {
            true => _ = self.leaves.insert(part.span.range(), part),
            false => part.members().for_each(|(_, inner)| self.add_leaves(inner)),
        }
    }

    /// The text in `range`, which holds `object`, after the cuts.
    pub fn within(
        mut self,
        range: Range<usize>,
        object: &'a Tree,
        left_out: &mut LeftOut,
    ) -> String {
        for entry in
            object.entries().iter().filter(|_| object.has("kind") || object.has("metadata"))
        {
            if ["kind", "apiVersion"].iter().any(|key| entry.key.eq_ignore_ascii_case(key)) {
                self.add_leaves(&entry.tree);
            }
        }
        self.cut_members(object, left_out);
        for splice in &mut self.splices {
            let moved = |offset: usize| offset.clamp(range.start, range.end) - range.start;
            splice.range = moved(splice.range.start)..moved(splice.range.end);
        }
        let short = with_removals(&self.text[range], self.splices);
        without_commented_yaml(&short, left_out)
    }

    fn error_at(&self, member: Member) -> Option<Span> {
        let start = member.entry.map_or(member.tree.span, |entry| entry.key_span).start;
        self.errors.iter().filter(|error| error.start == start).max_by_key(|it| it.end).copied()
    }

    fn is_kept(&self, member: Member) -> bool {
        self.leaves.contains_key(&member.tree.span.range())
            || self.error_at(member).is_some()
            || members(member.tree).any(|inner| self.is_kept(inner))
    }

    fn cut_members(&mut self, tree: &Tree, left_out: &mut LeftOut) {
        let is_flow = is_flow(self.text, tree);
        // What an alias or a merge key brings is cut where its anchor is.
        for member in members(tree).filter(|member| member.tree.span.start >= tree.span.start) {
            if self.is_kept(member) {
                self.cut_within(member, left_out);
                continue;
            }
            member.entry.inspect(|entry| left_out.add_field(entry));
            let mut splice = removal(self.text, self.range(member, is_flow), is_flow);
            splice.range.start = self.with_comments_above(splice.range.start);
            self.splices.push(splice);
        }
    }

    fn cut_within(&mut self, member: Member, left_out: &mut LeftOut) {
        let Member { entry, tree } = member;
        let mut range = value_range(self.text, tree);
        let given = self.leaves.get(&tree.span.range()).filter(|leaf| !leaf.entries().is_empty());
        let stand_in = match tree.as_text() {
            _ if tree.is_blank() || self.text[range.start..].starts_with('*') => return,
            Some(_) if self.is_value_kept(member) => return,
            Some(_) => Tree::text(LEFT_OUT, tree.span),
            None if members(tree).any(|inner| self.is_kept(inner)) => {
                return self.cut_members(tree, left_out);
            }
            None if tree.is_map() => given.map_or(Tree::map([], tree.span), |&it| it.clone()),
            None => Tree::list(Vec::new(), tree.span),
        };
        tree.entries().iter().for_each(|entry| left_out.add_field(entry));
        let is_json = self.text[self.range(member, true).start..].starts_with('"');
        let mut text = if is_json { syntax::to_json(&stand_in) } else { flow(&stand_in) };
        if let Some(entry) = entry {
            range.start = after_colon(self.text, entry);
            text.insert(0, ' ');
        }
        self.splices.push(Splice { range, text });
    }

    fn is_value_kept(&self, member: Member) -> bool {
        let Member { tree, .. } = member;
        let is_read = self.leaves.get(&tree.span.range()).is_some_and(|leaf| {
            // The values of YAML within a block of text all have that block's span.
            let is_block = tree.as_str().is_some_and(|text| text.contains('\n'));
            leaf.value == tree.value || leaf.as_str() != Some(LEFT_OUT) && !is_block
        });
        is_read || self.error_at(member).is_some_and(|error| error.end >= tree.span.end)
    }

    fn range(&self, member: Member, is_flow: bool) -> Range<usize> {
        if let Some(entry) = member.entry {
            return entry_range(self.text, entry);
        }
        let range = value_range(self.text, member.tree);
        let dash = self.text[..range.start].trim_end().strip_suffix('-').filter(|_| !is_flow);
        dash.map_or(range.start, str::len)..range.end
    }

    fn with_comments_above(&self, mut start: usize) -> usize {
        while self.text[..start].ends_with('\n') {
            let above = line_start(self.text, start - 1);
            let is_cut = self.splices.last().is_some_and(|last| last.range.end > above);
            if is_cut || !self.text[above..start].trim_start().starts_with('#') {
                break;
            }
            start = above;
        }
        start
    }
}

/// Lines that were commented out say nothing of the parts that stay, and can hold anything.
fn without_commented_yaml(text: &str, left_out: &mut LeftOut) -> String {
    let is_comment = |line: &str| line.trim_start().starts_with('#');
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let mut kept = String::new();
    for block in lines.chunk_by(|one, other| is_comment(one) == is_comment(other)) {
        match block.iter().any(|line| is_comment(line) && is_commented_yaml(line)) {
            true => left_out.has_commented_yaml = true,
            false => kept.extend(block.iter().copied()),
        }
    }
    kept
}

/// `# key: value` or `# - key:`, unlike a sentence such as `# Note: this is why`.
fn is_commented_yaml(comment: &str) -> bool {
    let content = comment.trim_start_matches([' ', '#', '-']).trim_end();
    let is_field = content.split_once(':').is_some_and(|(key, value)| {
        let is_key = key.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
            && (key.starts_with(|c: char| c.is_ascii_lowercase()) || key.contains('_'));
        let is_value = value.is_empty()
            || value.strip_prefix(' ').is_some_and(|value| {
                !value.contains(' ') || value.starts_with(['"', '\'', '[', '{'])
            });
        is_key && is_value
    });
    is_field || content.contains("--from-literal")
}
