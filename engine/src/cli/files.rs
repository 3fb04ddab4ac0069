//! Reads the input files and links into one text, and remembers where each begins.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::directory;
use crate::kubectl::{CommandLine, first_line, with_manifests};
use crate::manifest::limits;
use crate::model::{Code, Diagnostic, Source, words};
use crate::simulation::Scenario;
use crate::stored::fence::{Fence, fences};
use crate::stored::{self, Document, FileKind, link};

#[derive(Default)]
pub struct Files {
    starts: Vec<FileStart>,
    pub errors: Vec<Diagnostic>,
    /// A lesson among the files. Only `link` has a use for one, so it is an error too.
    pub lesson: Option<String>,
    /// Texts that were read in search of figures. Standard input can be read only once.
    read_early: HashMap<String, String>,
}

/// A Markdown file.
pub struct Page {
    pub path: String,
    pub text: String,
}

/// Where a file's manifests begin.
struct FileStart {
    /// `None` for standard input and links.
    path: Option<String>,
    /// The file's own number for each line of the manifests. Further lines follow the last.
    own_lines: Vec<u32>,
    joined_line: u32,
}

impl FileStart {
    fn of(path: &str, own_lines: Vec<u32>) -> Self {
        Self { path: (path != "-").then(|| path.into()), own_lines, joined_line: 1 }
    }
}

enum OpenedFile {
    Manifests(String),
    /// With the lines of the file that its manifests are on, if they stand line for line.
    Scenario(Box<Document>, Vec<u32>),
}

fn read_text(path: &str) -> io::Result<String> {
    let source: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Cow::into_owned(encoding_rs::UTF_8.decode(&bytes).0))
}

impl Files {
    /// For diagnostics whose lines are those of one whole file.
    pub fn named(path: &str) -> Self {
        Self { starts: vec![FileStart::of(path, vec![1])], ..Self::default() }
    }

    /// `None` unless one of the files has a figure.
    pub fn read_pages(&mut self, paths: &[String]) -> Option<Vec<Page>> {
        // If there is no page, `read_all` meets the same errors again.
        let (paths, errors) = &expanded(paths);
        for path in paths.iter().filter(|path| !is_link(path) && may_be_page(path)) {
            if !self.read_early.contains_key(path) {
                let text = self.read(path);
                self.read_early.insert(path.clone(), text);
            }
        }
        if self.read_early.iter().all(|(path, text)| figures(path, text).is_empty()) {
            return None;
        }
        self.errors.extend_from_slice(errors);
        let mut pages = Vec::new();
        for path in paths {
            match self.read_early.get(path) {
                Some(text) if text.len() > limits::INPUT_BYTES => self
                    .errors
                    .push(Diagnostic::past_limit("MB of input", limits::INPUT_BYTES >> 20)),
                Some(text) if is_markdown(path) || !figures(path, text).is_empty() => {
                    pages.push(Page { path: path.clone(), text: text.clone() });
                }
                _ => self.errors.push(
                    Diagnostic::error(Code::Unreadable, format!("{path} is not a Markdown page."))
                        .hint("Check pages and manifests in separate commands."),
                ),
            }
        }
        Some(pages)
    }

    fn read(&mut self, path: &str) -> String {
        if let Some(text) = self.read_early.remove(path) {
            return text;
        }
        read_text(path).unwrap_or_else(|error| {
            self.errors
                .push(Diagnostic::error(Code::Unreadable, format!("Cannot read {path}: {error}.")));
            String::new()
        })
    }

    /// The one scenario file or link among `paths`, if any, with the manifests of them all.
    pub fn read_all(&mut self, paths: &[String], figure: Option<usize>) -> Document {
        let (paths, errors) = expanded(paths);
        self.errors.extend(errors);
        let (mut joined, mut stored) = (String::new(), None);
        // Where the last file begins, as an offset and as a line.
        let (mut offset, mut line) = (0, 1);
        for path in &paths {
            let (text, mut start) = match self.open(path, figure) {
                OpenedFile::Manifests(text) => (text, FileStart::of(path, vec![1])),
                OpenedFile::Scenario(document, lines) => {
                    let text = document.scenario.manifests.to_string();
                    if stored.replace(*document).is_some() {
                        let message = "Give one link or scenario file at a time.";
                        self.errors.push(Diagnostic::error(Code::Unreadable, message));
                    }
                    match lines.is_empty() {
                        true => (text, FileStart::of("-", vec![1])),
                        false => (text, FileStart::of(path, lines)),
                    }
                }
            };
            if self.starts.is_empty() {
                joined = text;
            } else if joined.len() <= limits::INPUT_BYTES {
                joined += "\n---\n";
                line += joined[offset..].lines().count() as u32;
                (offset, start.joined_line) = (joined.len(), line);
                joined += &text;
            } else {
                continue;
            }
            self.starts.push(start);
        }
        if self.errors.is_empty()
            && stored.is_none()
            && joined.lines().all(|line| line.trim().is_empty() || line == "---")
        {
            self.errors.push(Diagnostic::error(Code::NoPods, "The input is empty."));
        }
        let mut document = stored.unwrap_or_else(|| Document::new(Scenario::new("")));
        document.scenario.manifests = joined.into();
        document
    }

    fn open(&mut self, path: &str, figure: Option<usize>) -> OpenedFile {
        let is_link = is_link(path);
        let text = if is_link { link::unpack(path) } else { Ok(self.read(path)) };
        let name = if is_link { "The link" } else { path };
        if let Ok(page) = &text {
            let fences = if is_link { Vec::new() } else { figures(path, page) };
            if !fences.is_empty() || figure.is_some() && is_markdown(path) {
                return open_figure(name, page, &fences, figure).unwrap_or_else(|error| {
                    self.errors.push(*error);
                    OpenedFile::Manifests(String::new())
                });
            }
        }
        let error = match text.map(|text| (FileKind::of(&text), text)) {
            Err(diagnostic) => *diagnostic,
            Ok((None, text)) if !is_link => return OpenedFile::Manifests(text),
            Ok((Some(FileKind::Lesson), text)) => {
                self.lesson = Some(text);
                Diagnostic::error(Code::Unreadable, format!("{name} is a lesson, not a scenario."))
                    .hint(
                        "Open it in the page. `skewlab link`, given it alone, prints a link to it.",
                    )
            }
            Ok((_, text)) => match Document::read(&text) {
                Ok(document) => {
                    let first_line = (!is_link).then(|| manifests_line(&text)).flatten();
                    return OpenedFile::Scenario(document.into(), Vec::from_iter(first_line));
                }
                Err(diagnostic) => {
                    let reason = stored::describe(&diagnostic, &text);
                    Diagnostic::error(diagnostic.code, format!("{name} cannot be opened. {reason}"))
                }
            },
        };
        self.errors.push(error);
        OpenedFile::Manifests(String::new())
    }

    /// Puts the files that `apply -f` names into the command, so that the scenario holds them.
    pub fn inline_into(&mut self, command: &str) -> String {
        let Some(line) = CommandLine::parse(command)
            .ok()
            .filter(|line| line.here_document.is_none() && line.has("filename"))
        else {
            return command.into();
        };
        let texts: Vec<_> = line.values("filename").map(|path| self.read(path)).collect();
        with_manifests(&first_line(command), &texts.join("\n---\n"))
    }

    pub fn first_path(&self) -> Option<&str> {
        self.starts.iter().find_map(|start| start.path.as_deref())
    }

    pub fn place_of(&self, line: u32) -> (Option<&str>, u32) {
        match self.starts.iter().rfind(|start| start.joined_line <= line) {
            Some(FileStart { path, own_lines, joined_line }) => {
                let index = (line - joined_line).min(own_lines.len() as u32 - 1);
                (path.as_deref(), own_lines[index as usize] + line - joined_line - index)
            }
            None => (None, line),
        }
    }

    /// The name to show for the text that a line of a source is in, and its number there.
    pub fn origin(&self, source: Source, line: u32) -> (String, u32) {
        match (source, self.place_of(line)) {
            (Source::Manifests, (file, line)) => (file.unwrap_or("input").into(), line),
            (Source::Nodes, _) => ("cluster".into(), line),
            (Source::Command(index), _) => (format!("command {}", index + 1), line),
        }
    }
}

/// With each directory replaced by its files, and the errors of reading them.
fn expanded(paths: &[String]) -> (Vec<String>, Vec<Diagnostic>) {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        match Path::new(path).is_dir().then(|| directory::files_in(path)) {
            None => files.push(path.clone()),
            Some(Ok(found)) => files.extend(found),
            Some(Err(error)) => errors.push(*error),
        }
    }
    (files, errors)
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let own = Path::new(path).extension().unwrap_or_default();
    extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}

pub fn is_manifest(path: &str) -> bool {
    has_extension(path, &["yaml", "yml", "json"])
}

pub fn is_markdown(path: &str) -> bool {
    has_extension(path, &["md", "mdx", "markdown", "qmd"])
}

/// A ConfigMap may hold a page, and is still a manifest.
fn may_be_page(path: &str) -> bool {
    !is_manifest(path)
}

fn figures<'a>(path: &str, text: &'a str) -> Vec<Fence<'a>> {
    if may_be_page(path) { fences(text) } else { Vec::new() }
}

fn open_figure(
    name: &str,
    page: &str,
    fences: &[Fence],
    figure: Option<usize>,
) -> stored::Read<OpenedFile> {
    let number = figure.or((fences.len() == 1).then_some(1));
    let fence = number.and_then(|number| fences.get(number.checked_sub(1)?)).ok_or_else(|| {
        let message = format!("{name} has {}.", words::count(fences.len(), "figure"));
        Diagnostic::error(Code::Unreadable, message)
            .hint("Choose a skewlab fence with --figure N, counted from 1.")
    })?;
    let fenced = fence.read().map_err(|error| {
        let reason = stored::describe(&error, page);
        Diagnostic::error(error.code, format!("{name} cannot be opened. {reason}"))
    })?;
    let breaks: Vec<_> = page.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_at = |offset| breaks.partition_point(|end| *end < offset) as u32 + 1;
    let lines = fenced.manifest_offsets().map(line_at).collect();
    Ok(OpenedFile::Scenario(fenced.document.into(), lines))
}

fn is_link(path: &str) -> bool {
    (path.contains("://") || path.contains('#')) && !Path::new(path).exists()
}

/// Where a scenario file's manifests begin, if they stand line for line under a `|`.
fn manifests_line(text: &str) -> Option<u32> {
    let is_key = |line: &str| {
        line.strip_prefix("manifests:").is_some_and(|rest| rest.trim_start().starts_with('|'))
    };
    text.lines().position(is_key).map(|index| index as u32 + 2)
}
