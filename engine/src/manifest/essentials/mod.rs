//! Cuts a text down to what bears on a run.
//!
//! There is no list of fields. Each object is read, and what its decoder did not ask for goes.

mod cut;
mod left_out;

use std::collections::BTreeSet;
use std::rc::Rc;

pub use left_out::LeftOut;

use super::complete::{Related, dumped_namespaces};
use super::in_text::{line_before, line_end, value_range};
use super::reader::Reader;
use super::rewrite::{dedented, join_documents};
use super::splice::{splice, spliced};
use super::syntax::{self, ParsedObject};
use super::{Options, Tree, template_hash};
use crate::model::{Diagnostic, Diagnostics, Source, Text};
use cut::Cut;

/// `text` with only what bears on a run, as it was written. The error is one that keeps a part of
/// it from being read.
pub fn essentials(
    text: &str,
    options: Options,
    left_out: &mut LeftOut,
) -> Result<String, Box<Diagnostic>> {
    let mut diagnostics = Diagnostics::default();
    let tidy = syntax::tidy(text, Source::Manifests, &mut diagnostics);
    let mut shortener = Shortener {
        options,
        names: Rc::default(),
        postponed: Vec::new(),
        dumped: BTreeSet::new(),
        left_out,
    };
    let mut documents = Vec::new();
    syntax::read(&tidy, Source::Manifests, &mut diagnostics, &mut |object, _| {
        documents.extend(shortener.shorten(&tidy, object));
    });
    documents.extend(shortener.write_postponed());
    if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.is_fatal()) {
        return Err(error.clone().into());
    }
    left_out.has_other_text |= syntax::has_other_text(&tidy);
    let short = join_documents(documents).replace("\r\n", "\n");
    let content = |text: &str| text.replace("---", "").split_whitespace().collect::<String>();
    Ok(if content(&short) == content(text) { text.into() } else { short })
}

struct Shortener<'a> {
    options: Options,
    /// Of the workloads so far in the default namespace, which a fragment's name must avoid.
    names: Rc<BTreeSet<(&'static str, Text)>>,
    /// The resources whose pods depend on the rest of the text, and what they need to know of it.
    postponed: Vec<Tree>,
    dumped: BTreeSet<Text>,
    left_out: &'a mut LeftOut,
}

/// All that one object gives to a run.
struct Meaning {
    parts_read: Vec<Tree>,
    diagnostics: Diagnostics,
    /// Of each workload's template.
    hashes: Vec<u64>,
    /// Of its workloads in the default namespace.
    names: Vec<(&'static str, Text)>,
    /// The name that `generateName` gave, which depends on its place in the text.
    generated_name: Option<Text>,
    is_postponed: bool,
    dumped: BTreeSet<Text>,
}

impl Shortener<'_> {
    fn shorten(&mut self, text: &str, object: ParsedObject) -> Vec<String> {
        let meaning = self.meaning_of(object.clone());
        if meaning.is_postponed {
            self.postponed.push(object.tree);
            return Vec::new();
        }
        if meaning.parts_read.is_empty() && meaning.diagnostics.iter().next().is_none() {
            self.left_out.add_object(&object.tree);
            return Vec::new();
        }
        let in_place = self.cut_in_place(text, &object, &meaning);
        let documents = in_place.map_or_else(|| self.write_anew(&meaning), |text| vec![text]);
        Rc::make_mut(&mut self.names).extend(meaning.names);
        self.dumped.extend(meaning.dumped);
        documents
    }

    /// Each becomes the workloads that it stands for, which need nothing else.
    fn write_postponed(mut self) -> Vec<String> {
        let resources = std::mem::take(&mut self.postponed);
        let related = Related::new(resources.iter(), std::mem::take(&mut self.dumped));
        let mut documents = Vec::new();
        for resource in &resources {
            let meaning = self.record(false, |reader, diagnostics| {
                reader.fragments(related.fragments(resource), diagnostics);
            });
            if meaning.parts_read.is_empty() {
                self.left_out.add_object(resource);
            }
            documents.extend(self.write_anew(&meaning));
            Rc::make_mut(&mut self.names).extend(meaning.names);
        }
        documents
    }

    fn meaning_of(&self, object: ParsedObject) -> Meaning {
        let is_unnamed = object.tree.dig(&["metadata", "generateName"]).is_some()
            && object.tree.dig(&["metadata", "name"]).is_none();
        self.record(is_unnamed, |reader, diagnostics| reader.take(object, diagnostics))
    }

    fn record(
        &self,
        is_unnamed: bool,
        read: impl FnOnce(&mut Reader, &mut Diagnostics),
    ) -> Meaning {
        let mut reader = Reader::recording(self.options, self.names.clone());
        let mut diagnostics = Diagnostics::default();
        read(&mut reader, &mut diagnostics);
        let is_postponed = !std::mem::take(&mut reader.postponed).is_empty();
        let parts_read = std::mem::take(&mut reader.reading.parts_read);
        let objects = reader.finish(&mut Diagnostics::default()).objects;
        let workloads = objects.workloads.iter();
        let mut own_names = (workloads.clone().map(|workload| &workload.name))
            .chain(objects.pods.iter().map(|pod| &pod.name))
            .chain(objects.nodes.iter().map(|node| &node.name));
        Meaning {
            parts_read,
            diagnostics,
            is_postponed,
            dumped: dumped_namespaces(&objects),
            generated_name: own_names.next().filter(|_| is_unnamed).cloned(),
            hashes: workloads.clone().map(|it| it.template.fingerprint.bits()).collect(),
            names: (workloads.filter(|workload| workload.namespace == "default"))
                .map(|workload| (workload.kind.name(), workload.name.clone()))
                .collect(),
        }
    }

    /// `None` if the cut text would mean something else, as when an anchor goes, or hold too much.
    fn cut_in_place(
        &mut self,
        text: &str,
        object: &ParsedObject,
        meaning: &Meaning,
    ) -> Option<String> {
        let mut range = object.document.range();
        let mut margin = 0;
        // Several objects in braces can share a document.
        if object.in_list || text[range.clone()].trim_start().starts_with('{') {
            range = value_range(text, &object.tree);
            if !text[range.clone()].starts_with('{') {
                margin = line_before(text, range.start).len();
                range.end = line_end(text, range.end);
            }
        }
        let cut = Cut::new(text, meaning).within(range, &object.tree, self.left_out);
        let short = dedented(&(" ".repeat(margin) + &cut));

        let reread = parse(&short)?;
        let new = self.meaning_of(reread.clone());
        let json = |meaning: &Meaning| -> Vec<_> {
            meaning.parts_read.iter().map(syntax::to_json).collect()
        };
        let again = Cut::new(&short, &new).within(0..short.len(), &reread.tree, self.left_out);
        if json(&new) != json(meaning) || again != short {
            return None;
        }
        with_identity(short, &meaning.generated_name, &meaning.hashes, &new.hashes)
    }

    /// Writes out what was read, without the author's layout.
    fn write_anew(&self, meaning: &Meaning) -> Vec<String> {
        let document = |(index, part): (usize, &Tree)| {
            let text = syntax::to_yaml(part);
            let hashes = self.meaning_of(parse(&text)?).hashes;
            let wanted = meaning.hashes.get(index..).unwrap_or_default();
            with_identity(text, &meaning.generated_name, wanted, &hashes)
        };
        meaning.parts_read.iter().enumerate().filter_map(document).collect()
    }
}

fn parse(text: &str) -> Option<ParsedObject> {
    let tree = syntax::document(text).ok()?;
    Some(ParsedObject { document: tree.span, tree, in_list: false })
}

/// Adds what the pods' names depend on, beyond the fields that are left.
fn with_identity(
    mut text: String,
    name: &Option<Text>,
    wanted_hashes: &[u64],
    hashes: &[u64],
) -> Option<String> {
    let offsets: Vec<_> =
        wanted_hashes.iter().zip(hashes).map(|(wanted, own)| wanted.wrapping_sub(*own)).collect();
    let mut set = |path: fn(&Tree) -> &'static [&'static str], value: Text| {
        let tree = parse(&text)?.tree;
        let path: Vec<Text> = path(&tree).iter().map(|key| (*key).into()).collect();
        let splice = splice(&text, &tree, &path, Some(&Tree::text(value, tree.span)))?;
        text = spliced(&text, vec![splice]);
        Some(())
    };
    if let Some(name) = name {
        set(|_| &["metadata", "name"], name.clone())?;
    }
    if offsets.iter().any(|offset| *offset != 0) {
        set(template_hash::path_in, template_hash::as_text(&offsets))?;
    }
    Some(text)
}
