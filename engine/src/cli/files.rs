//! Reads the input files and links into one text, and remembers where each begins.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::kubectl::{CommandLine, first_line, with_manifests};
use crate::manifest::limits;
use crate::model::{Code, Diagnostic, Source};
use crate::simulation::Scenario;
use crate::stored::{self, Document, FileKind, link};

#[derive(Default)]
pub struct Files {
    starts: Vec<FileStart>,
    pub errors: Vec<Diagnostic>,
    /// A lesson among the files. Only `link` has a use for one, so it is an error too.
    pub lesson: Option<String>,
}

/// Where a file's manifests begin.
struct FileStart {
    /// `None` for standard input and links.
    path: Option<String>,
    own_line: u32,
    joined_line: u32,
}

impl FileStart {
    fn of(path: &str, own_line: u32) -> Self {
        Self { path: (path != "-").then(|| path.into()), own_line, joined_line: 1 }
    }
}

enum OpenedFile {
    Manifests(String),
    /// With the line of the file at which its manifests begin.
    Scenario(Box<Document>, Option<u32>),
}

fn read_text(path: &str) -> io::Result<String> {
    let source: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Cow::into_owned(encoding_rs::UTF_8.decode(&bytes).0))
}

impl Files {
    fn read(&mut self, path: &str) -> String {
        read_text(path).unwrap_or_else(|error| {
            self.errors
                .push(Diagnostic::error(Code::Unreadable, format!("Cannot read {path}: {error}.")));
            String::new()
        })
    }

    /// The one scenario file or link among `paths`, if any, with the manifests of them all.
    pub fn read_all(&mut self, paths: &[String]) -> Document {
        let (mut joined, mut stored) = (String::new(), None);
        for path in paths {
            let (text, mut start) = match self.open(path) {
                OpenedFile::Manifests(text) => (text, FileStart::of(path, 1)),
                OpenedFile::Scenario(document, first_line) => {
                    let text = document.scenario.manifests.to_string();
                    if stored.replace(*document).is_some() {
                        let message = "Give one link or scenario file at a time.";
                        self.errors.push(Diagnostic::error(Code::Unreadable, message));
                    }
                    (
                        text,
                        first_line.map_or(FileStart::of("-", 1), |line| FileStart::of(path, line)),
                    )
                }
            };
            if self.starts.is_empty() {
                joined = text;
            } else if joined.len() <= limits::INPUT_BYTES {
                joined += "\n---\n";
                start.joined_line = joined.lines().count() as u32 + 1;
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

    fn open(&mut self, path: &str) -> OpenedFile {
        let is_link = is_link(path);
        let text = if is_link { link::unpack(path) } else { Ok(self.read(path)) };
        let name = if is_link { "The link" } else { path };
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
                    return OpenedFile::Scenario(document.into(), first_line);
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

    pub fn place_of(&self, line: u32) -> (Option<&str>, u32) {
        match self.starts.iter().rfind(|start| start.joined_line <= line) {
            Some(FileStart { path, own_line, joined_line }) => {
                (path.as_deref(), line - joined_line + own_line)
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
