//! A `skewlab` fence of a Markdown page: manifests or a scenario file, and `#|` lines.
//!
//! `docs/tested-docs.md` describes it. Every span here is in the page.

mod markdown;
mod part;

pub use markdown::{Fence, fences};

use markdown::Line;
use part::Part;

use super::document::{FORMAT, MARKER};
use super::scenario_file::ScenarioFile;
use super::{Document, FileKind, ParsedFile, Read, StoredView};
use crate::manifest::{Entry, Scalar, Tree, Value};
use crate::model::{Code, Diagnostic, Location, Source, Span, words};

/// Keys that say how a figure is shown, and do not change its run.
const DISPLAY_KEYS: [&str; 9] =
    ["autoplay", "editable", "theme", "height", "title", "player", "working", "yaml", "detail"];
/// A figure has one seed, so the two mean the same.
const EXPECT_KEYS: [&str; 2] = ["expect", "expectThisSeed"];

pub struct FencedScenario<'a> {
    pub document: Document,
    pub results: Vec<StatedResult>,
    /// The keys of the scenario file, under the span of the fence's first line.
    keys: Tree,
    /// Empty if the text is not written line for line.
    manifest_lines: Vec<Line<'a>>,
    node_lines: Vec<Line<'a>>,
}

/// One `measure: value` under `expect`.
pub struct StatedResult {
    pub measure: String,
    pub value: String,
    pub span: Span,
}

impl StatedResult {
    fn text(&self) -> String {
        format!("{}: {}", self.measure, self.value)
    }
}

fn span_of(line: Line) -> Span {
    Span::new(Source::Manifests, line.offset..line.end())
}

impl<'a> Fence<'a> {
    /// Its first line.
    pub fn span(&self) -> Span {
        span_of(self.opening)
    }

    pub fn read(&self) -> Read<FencedScenario<'a>> {
        self.decode().map_err(|mut error| {
            error.location.get_or_insert(self.span());
            error
        })
    }

    fn decode(&self) -> Read<FencedScenario<'a>> {
        let (mut options, mut body) = <(Part, Part)>::default();
        for line in &self.lines {
            match line.text.strip_prefix("#|") {
                Some(rest) => options.push(line.cut_to(rest.strip_prefix(' ').unwrap_or(rest))),
                None => body.push(*line),
            }
        }
        let is_file = FileKind::of(&body.text) == Some(FileKind::Scenario);
        let mut entries = match is_file {
            true => body.entries()?,
            false => {
                vec![self.entry(MARKER, &FORMAT.to_string()), self.entry("manifests", &body.text)]
            }
        };
        for option in options.entries()? {
            entries.retain(|entry| !overrides(&option.key, &entry.key));
            entries.push(option);
        }
        let mut results = Vec::new();
        for entry in entries.extract_if(.., |entry| EXPECT_KEYS.contains(&entry.key.as_str())) {
            read_results(&entry.tree, &mut results)?;
        }
        entries.retain(|entry| !DISPLAY_KEYS.contains(&entry.key.as_str()));
        let lines_of = |key: &str| match entries.iter().find(|entry| entry.key == key) {
            Some(entry) if entry.key_span == self.span() => Some(body.lines.clone()),
            Some(entry) => options.lines_under(entry).or_else(|| body.lines_under(entry)),
            None => None,
        };
        let [manifest_lines, node_lines] =
            ["manifests", "nodes"].map(|key| lines_of(key).unwrap_or_default());
        let keys = Tree { value: Value::Map(entries.clone()), span: self.span() };
        let mut document = ScenarioFile::decode(&ParsedFile::new(keys.clone()))
            .map_err(|error| with_fence_keys(*error, &entries))?;
        // A fence's results are of the step that it shows, and a scenario's are of the end.
        if document.view.step == StoredView::LAST_STEP {
            document.scenario.expect = results.iter().map(StatedResult::text).collect();
        }
        Ok(FencedScenario { document, results, keys, manifest_lines, node_lines })
    }

    fn entry(&self, key: &str, text: &str) -> Entry {
        let tree = Tree { value: Value::Scalar(Scalar::Text, text.into()), span: self.span() };
        Entry { key: key.into(), key_span: self.span(), tree }
    }
}

fn overrides(option: &str, key: &str) -> bool {
    option == key || matches!((option, key), ("cluster", "nodes") | ("nodes", "cluster"))
}

/// An unknown key may be a misspelling of one that only fences have.
fn with_fence_keys(error: Diagnostic, entries: &[Entry]) -> Diagnostic {
    let is_unknown =
        |entry: &&Entry| error.code == Code::UnknownField && error.location == Some(entry.key_span);
    let known = EXPECT_KEYS.into_iter().chain(DISPLAY_KEYS);
    match entries.iter().find(is_unknown).and_then(|entry| words::nearest(&entry.key, known)) {
        Some(meant) => error.hint(format!("Did you mean {meant}?")),
        None => error,
    }
}

/// A map of results, a `measure: value` text, or a list of either.
fn read_results(tree: &Tree, results: &mut Vec<StatedResult>) -> Read<()> {
    let wrong = |span| {
        let message = "expect must hold results, as in \"expect: {pods per zone: 2-2-2}\".";
        Diagnostic::error(Code::InvalidValue, message).at(span)
    };
    match &tree.value {
        Value::Null => return Err(wrong(tree.span).into()),
        Value::List(items) => items.iter().try_for_each(|item| read_results(item, results))?,
        Value::Scalar(_, text) => {
            let (measure, value) = text.split_once(": ").ok_or_else(|| wrong(tree.span))?;
            results.push(StatedResult {
                measure: measure.into(),
                value: value.into(),
                span: tree.span,
            });
        }
        Value::Map(entries) => {
            for Entry { key, key_span, tree } in entries {
                let Value::Scalar(_, value) = &tree.value else {
                    return Err(wrong(*key_span).into());
                };
                let (measure, value) = (key.to_string(), value.to_string());
                results.push(StatedResult { measure, value, span: *key_span });
            }
        }
    }
    Ok(())
}

impl FencedScenario<'_> {
    /// Where in the page the cause of a diagnostic of the scenario's run is written.
    pub fn place_of(&self, diagnostic: &Diagnostic<Location>) -> Span {
        let key = |key| self.keys.nearest_span(&[key]);
        match diagnostic.location.map(|at| (at, at.source)) {
            Some((at, Source::Manifests)) => {
                span_in(&self.manifest_lines, at).unwrap_or(key("manifests"))
            }
            Some((at, Source::Nodes)) => span_in(&self.node_lines, at).unwrap_or(key("nodes")),
            Some((_, Source::Command(index))) => {
                let commands = self.keys.get("commands").map(Tree::items).unwrap_or_default();
                commands.get(index as usize).map_or(self.keys.span, |command| command.span)
            }
            None if diagnostic.code == Code::UnknownPreset => key("cluster"),
            None => self.keys.span,
        }
    }

    /// Where each line of the manifests begins in the page.
    pub fn manifest_offsets(&self) -> impl Iterator<Item = usize> {
        self.manifest_lines.iter().map(|line| line.offset)
    }
}

fn span_in(lines: &[Line], at: Location) -> Option<Span> {
    let offset = |line: u32, column: u32| {
        let Some(line) = lines.get(line as usize - 1) else {
            return lines.last().map(|last| last.end());
        };
        let letter = line.text.char_indices().nth(column as usize - 1);
        Some(letter.map_or(line.end(), |(within, _)| line.offset + within))
    };
    let (start, end) = (offset(at.line, at.column)?, offset(at.end_line, at.end_column)?);
    Some(Span::new(Source::Manifests, start..end))
}
