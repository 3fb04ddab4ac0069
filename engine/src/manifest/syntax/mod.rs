//! Text to trees, one object at a time, and back.

mod frame;
mod json;
mod prose;
mod split;
mod tidy;
mod write_json;
mod write_yaml;
mod yaml;

pub use tidy::tidy;
pub use write_json::{to_indented_json, to_json};
pub use write_yaml::to_yaml;

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::shape::name_by_shape;
use super::{DUMP_COMMAND, Entry, Tree, Value, limits};
use crate::model::{Code, Diagnostic, Diagnostics, Source, Span, Text};
use split::{Region, RegionKind};

pub const RENDER_ADVICE: &str = "Render it with `helm template` and paste the output.";

/// A whole document, or one item of a List.
#[derive(Clone)]
pub struct ParsedObject {
    pub tree: Tree,
    /// The document's text, comments included.
    pub document: Span,
    pub in_list: bool,
}

/// What the parsers share while they read one document.
struct Receiver<'a> {
    document: Span,
    diagnostics: &'a mut Diagnostics,
    aliased_values: &'a mut usize,
    take: &'a mut dyn FnMut(ParsedObject, &mut Diagnostics),
    handed_items: bool,
    /// The kind and apiVersion of items that have none.
    item_type: Option<(Text, Text)>,
}

/// Hands each object of a tidy text to `take`, so that only one is in memory at a time.
pub fn read(
    text: &str,
    source: Source,
    diagnostics: &mut Diagnostics,
    take: &mut dyn FnMut(ParsedObject, &mut Diagnostics),
) {
    let mut aliased_values = 0;
    for Region { kind, range } in split::regions(text) {
        let document = Span::new(source, range.clone());
        let body = &text[range];
        let first_line = Span {
            end: document.start + body.lines().next().map_or(0, str::len) as u32,
            ..document
        };
        match kind {
            RegionKind::Prose => diagnostics.add(prose().at(first_line)),
            RegionKind::Printout => diagnostics.add(printout().at(first_line)),
            RegionKind::Excerpt => diagnostics.add(excerpt().at(first_line)),
            RegionKind::Terraform => diagnostics.add(terraform().at(first_line)),
            RegionKind::Manifest => {
                let aliased_values = &mut aliased_values;
                let mut receiver = Receiver {
                    document,
                    diagnostics,
                    aliased_values,
                    take,
                    handed_items: false,
                    item_type: None,
                };
                if let Err(error) = parse(body, &mut receiver) {
                    diagnostics.add(*error);
                }
            }
        }
    }
}

/// Hands over the objects that can be read without tidying, so that spans point into `text` itself.
pub fn read_as_written(text: &str, take: &mut dyn FnMut(ParsedObject)) -> Diagnostics {
    // Blank lines of the same length stand in for a byte order mark.
    let unmarked = text.strip_prefix('\u{feff}').map(|rest| format!("\n\n\n{rest}"));
    let text = unmarked.as_deref().unwrap_or(text);
    let mut diagnostics = Diagnostics::default();
    read(text, Source::Manifests, &mut diagnostics, &mut |object, _| take(object));
    diagnostics
}

/// Where the documents of a tidy text are.
pub fn document_ranges(text: &str) -> impl Iterator<Item = Range<usize>> + use<> {
    let regions = split::regions(text).into_iter();
    regions.filter(|region| region.kind == RegionKind::Manifest).map(|region| region.range)
}

/// Whether prose, prompts or fences stand between the documents.
pub fn has_other_text(text: &str) -> bool {
    let mut from = 0;
    let mut gaps = (document_ranges(text).chain(std::iter::once(text.len()..text.len())))
        .map(|range| &text[std::mem::replace(&mut from, range.end)..range.start]);
    let is_yaml = |line: &str| line.is_empty() || line.starts_with('#') || line.starts_with("---");
    gaps.any(|gap| !gap.lines().map(str::trim).all(is_yaml))
}

/// Reads a text that is exactly one document, without looking for prompts or prose in it.
pub fn document(text: &str) -> Parsed<Tree> {
    let (mut diagnostics, mut objects) = (Diagnostics::default(), Vec::new());
    let whole = Span::new(Source::Manifests, 0..text.len());
    let mut receiver = Receiver {
        document: whole,
        diagnostics: &mut diagnostics,
        aliased_values: &mut 0,
        take: &mut |object, _| objects.push(object),
        handed_items: false,
        item_type: None,
    };
    parse(text, &mut receiver)?;
    if let Some(repeat) = diagnostics.iter().next() {
        let diagnostic = Diagnostic::error(repeat.code, "This key is written twice.");
        return Err(diagnostic.at(repeat.location.unwrap_or(whole)).into());
    }
    match objects.pop() {
        Some(object) if objects.is_empty() && !object.in_list => Ok(object.tree),
        Some(object) => Err(Diagnostic::error(Code::Syntax, "The file must be one YAML document.")
            .hint("Indent the manifests, with their --- lines, under \"manifests: |\".")
            .at(object.tree.span)
            .into()),
        None => Err(Diagnostic::error(Code::Syntax, "The file is empty.").into()),
    }
}

/// Reads a text that is exactly one JSON value, and leaves a List whole.
pub fn from_json(text: &str) -> Option<Tree> {
    parse_and_discard(Span::new(Source::Manifests, 0..text.len()), |receiver| {
        json::whole(text, receiver)
    })
}

/// Parses with a receiver that keeps nothing.
fn parse_and_discard<T>(document: Span, parse: impl FnOnce(&mut Receiver) -> T) -> T {
    parse(&mut Receiver {
        document,
        diagnostics: &mut Diagnostics::default(),
        aliased_values: &mut 0,
        take: &mut |_, _| {},
        handed_items: false,
        item_type: None,
    })
}

type Parsed<T> = Result<T, Box<Diagnostic>>;

/// As kubectl does, takes as JSON what is JSON and all else as YAML.
fn parse(body: &str, receiver: &mut Receiver) -> Parsed<()> {
    let opening = body.trim_start();
    if !opening.starts_with(['{', '[']) {
        return yaml::parse(body, receiver)
            .map_err(|error| blame_template(body, receiver.document, error));
    }
    // Objects are handed over as they are read, so the choice of a parser cannot be taken back.
    let could_be_yaml = body.len() <= limits::FLOW_YAML_BYTES;
    let meant_as_json =
        opening.trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']).starts_with('"');
    let document = receiver.document;
    if could_be_yaml && !json::is_valid(body) {
        return yaml::parse(body, receiver).map_err(|error| {
            let as_json = || parse_and_discard(document, |trial| json::parse(body, trial)).err();
            let json_error = meant_as_json.then(as_json).flatten();
            json_error.unwrap_or_else(|| blame_template(body, document, error))
        });
    }
    json::parse(body, receiver).map_err(|error| {
        if could_be_yaml || meant_as_json || error.code != Code::Syntax {
            return error;
        }
        let limit = Diagnostic::past_limit("MB of YAML in braces", limits::FLOW_YAML_BYTES >> 20);
        blame_template(body, document, limit.at(document).into())
    })
}

fn blame_template(body: &str, document: Span, error: Box<Diagnostic>) -> Box<Diagnostic> {
    let is_action = |index: &usize| {
        let inside = body[index + 2..].trim_start_matches(['-', ' ']);
        let starts_unquoted = body[..*index].ends_with([' ', '\n']) || *index == 0;
        let line = body[..*index].rsplit('\n').next().unwrap_or_default();
        starts_unquoted
            && !line.contains(['#', '"', '\''])
            && inside.starts_with(|c: char| c.is_alphabetic() || ".$/".contains(c))
    };
    let is_before_error = |index: &usize| {
        error.location.is_none_or(|span| *index <= (span.end - document.start) as usize + 2)
    };
    match body
        .match_indices("{{")
        .map(|(index, _)| index)
        .take(100)
        .filter(is_before_error)
        .find(is_action)
    {
        Some(index) => {
            let start = document.start as usize + index;
            let message = format!("This is an unrendered Helm template. {RENDER_ADVICE}");
            let diagnostic = Diagnostic::error(Code::HelmTemplate, message)
                .command("helm template RELEASE ./CHART");
            diagnostic.at(Span::new(document.source, start..start + 2)).into()
        }
        None => error,
    }
}

fn prose() -> Diagnostic {
    Diagnostic::warning(
        Code::Prose,
        "Prose or a diagram came along with the YAML, and was skipped.",
    )
}

fn excerpt() -> Diagnostic {
    let message =
        "This looks like an excerpt, since the text also has a whole workload. It was skipped.";
    Diagnostic::warning(Code::Prose, message).hint("To read it too, put a line with --- above it.")
}

fn terraform() -> Diagnostic {
    Diagnostic::error(Code::Syntax, "This is Terraform, and Skewlab reads only YAML and JSON.")
        .hint("Apply it to a cluster, and paste the objects that it makes.")
        .command("kubectl get deployments,statefulsets -o yaml")
}

fn printout() -> Diagnostic {
    let message = "This is kubectl's table or describe output, which leaves out what placement \
        depends on. Dump the cluster as JSON and open that file.";
    Diagnostic::warning(Code::Printout, message).command(DUMP_COMMAND)
}

impl Receiver<'_> {
    fn span(&self, start: usize, end: usize) -> Span {
        let base = self.document.start as usize;
        Span::new(self.document.source, base + start..base + end)
    }

    /// Takes an item of a top-level list at once if it says what it is; otherwise gives it back.
    fn offer_item(&mut self, mut item: Tree) -> Option<Tree> {
        self.name_item(&mut item);
        if !item.has("kind") {
            return Some(item);
        }
        self.handed_items = true;
        self.hand_over(item, true);
        None
    }

    /// Notes what a typed list such as a NodeList holds, from its fields so far.
    fn learn_item_type(&mut self, fields: &[Entry]) {
        let field = |key| {
            fields.iter().find(|entry| entry.key == key).and_then(|entry| entry.tree.as_str())
        };
        let kind = field("kind")
            .and_then(|kind| kind.strip_suffix("List"))
            .filter(|kind| !kind.is_empty());
        self.item_type =
            kind.zip(field("apiVersion")).map(|(kind, version)| (kind.into(), version.into()));
    }

    fn name_item(&self, item: &mut Tree) {
        if let Some((kind, version)) =
            self.item_type.clone().filter(|_| item.is_map() && !item.has("kind"))
        {
            item.set_text(&["apiVersion"], version);
            item.set_text(&["kind"], kind);
        }
        name_by_shape(item);
    }

    /// Whether a top-level key opens a List's items. kubectl prints `kind` only after them.
    fn opens_items(&mut self, key: &str, earlier: &[Entry]) -> bool {
        if key != "items" {
            return false;
        }
        self.learn_item_type(earlier);
        let kind =
            earlier.iter().find(|entry| entry.key == "kind").and_then(|entry| entry.tree.as_str());
        kind.is_none_or(|kind| kind.ends_with("List"))
    }

    fn finish(&mut self, mut tree: Tree) {
        let is_list = tree.str_at(&["kind"]).is_some_and(|kind| kind.ends_with("List"));
        if std::mem::take(&mut self.handed_items) || is_list {
            self.learn_item_type(tree.entries());
            if let Value::List(items) =
                tree.remove("items").map_or(tree.value, |entry| entry.tree.value)
            {
                for mut item in items.into_iter().filter(|item| !item.is_null()) {
                    self.name_item(&mut item);
                    self.hand_over(item, true);
                }
            }
        } else if !tree.is_null() {
            name_by_shape(&mut tree);
            self.hand_over(tree, false);
        }
        self.item_type = None;
    }

    fn hand_over(&mut self, tree: Tree, in_list: bool) {
        (self.take)(ParsedObject { tree, document: self.document, in_list }, self.diagnostics);
    }

    /// Keeps the last of entries with one key, as kubectl does.
    fn drop_repeats(&mut self, entries: &mut Vec<Entry>) {
        const FEW: usize = 16;
        let repeats =
            |index: usize| entries[..index].iter().any(|earlier| earlier.key == entries[index].key);
        if entries.len() <= FEW && !(0..entries.len()).any(repeats) {
            return;
        }
        let mut later = rustc_hash::FxHashMap::default();
        let mut dropped = FxHashSet::default();
        for (index, entry) in entries.iter().enumerate() {
            if let Some(earlier) = later.insert(&entry.key, index) {
                dropped.insert(earlier);
                self.diagnostics.add(repeated(&entry.key).at(entry.key_span));
            }
        }
        let mut indexes = 0..;
        entries.retain(|_| indexes.next().is_some_and(|index| !dropped.contains(&index)));
    }
}

fn repeated(key: &str) -> Diagnostic {
    if key == "kind" {
        return Diagnostic::error(Code::DuplicateKey, "One document has two `kind` fields.")
            .hint("Put a line with --- between objects.");
    }
    Diagnostic::warning(
        Code::DuplicateKey,
        format!("{key:?} is written twice here, and only the last counts."),
    )
}

fn too_deep(span: Span) -> Box<Diagnostic> {
    Diagnostic::past_limit("levels of nesting", limits::DEPTH).at(span).into()
}

fn too_large(span: Span) -> Box<Diagnostic> {
    Diagnostic::past_limit("values in one object, aliases expanded", limits::VALUES).at(span).into()
}
