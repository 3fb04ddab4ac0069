//! A problem at a file and a line, as the formats for pipelines show it.

use std::path::Path;

use super::problem::Problem;
use super::{stand_in, templates};
use crate::cli::files::Files;
use crate::model::{Code, Location, Severity, Source};
use crate::report::text::printable;

/// Every text is printable, and on one line.
pub struct Annotation {
    pub severity: Severity,
    pub code: Code,
    pub title: String,
    pub workload: Option<String>,
    /// Why, what to do, and where it comes from.
    pub sentences: Vec<String>,
    /// The command line that shows it.
    pub replay: Option<String>,
    pub link: Option<String>,
    pub place: Option<FilePlace>,
}

pub struct FilePlace {
    /// With `/` between its parts, and relative if it is under the working directory.
    pub path: String,
    /// Absent in a template, whose lines are not those that it renders.
    pub lines: Option<Lines>,
}

#[derive(Clone, Copy)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Annotation {
    pub fn all(problems: &[Problem], files: &Files) -> Vec<Self> {
        problems.iter().map(|problem| Self::new(problem, files)).collect()
    }

    fn new(problem: &Problem, files: &Files) -> Self {
        let (diagnostic, advice) = (&problem.diagnostic, problem.advice());
        let mut sentences = Vec::from_iter(advice.map(|advice| advice.reason.clone()));
        sentences.extend(diagnostic.details().map(|(label, text)| match label {
            "run" => format!("Run: {text}"),
            _ => text.into(),
        }));
        for fix in advice.iter().flat_map(|advice| &advice.fixes) {
            let gains = fix.gains.iter().map(|gain| format!(" Gain: {gain}."));
            let costs = fix.costs.iter().map(|cost| format!(" Cost: {cost}."));
            sentences.push(format!("Fix: {}.{}", fix.title, String::from_iter(gains.chain(costs))));
            sentences.extend(fix.commands.iter().map(|command| format!("Run: {command}")));
        }
        sentences.extend(problem.rests_on_stand_in.then(|| stand_in::REMARK.into()));
        if let Some((template, at)) = problem.template.as_ref().zip(diagnostic.location) {
            let (file, line) = files.origin(at.source, at.line);
            sentences.push(format!("Rendered from {template}, as line {line} of {file}."));
        }
        Self {
            severity: diagnostic.severity,
            code: diagnostic.code,
            title: printable(&diagnostic.message),
            workload: problem.workload.as_deref().map(printable),
            sentences: sentences.iter().map(|sentence| printable(sentence)).collect(),
            replay: problem.replay().as_deref().map(printable),
            link: problem.link.as_deref().map(printable),
            place: FilePlace::of(problem, files),
        }
    }

    /// All of it as plain text, with a line for each part.
    pub fn text(&self) -> String {
        let heading = match &self.workload {
            Some(workload) => format!("{workload}: {}", self.title),
            None => self.title.clone(),
        };
        let mut lines = vec![heading];
        lines.extend_from_slice(&self.sentences);
        lines.extend(self.replay.as_ref().map(|replay| format!("See it: {replay}")));
        lines.extend(self.link.as_ref().map(|link| format!("Replay: {link}")));
        lines.join("\n")
    }
}

impl FilePlace {
    /// A template that is found on disk comes before the file that it was rendered to. A problem
    /// that is in no file is put on the first one.
    fn of(problem: &Problem, files: &Files) -> Option<Self> {
        let whole = |path: &Path| Self { path: relative(path), lines: None };
        let template = problem.template.as_deref();
        let written = problem.diagnostic.location.and_then(|at| Self::at(at, files));
        (template.and_then(templates::file_of).map(|path| whole(&path)))
            .or(written)
            .or_else(|| template.or(files.first_path()).map(|path| whole(path.as_ref())))
    }

    fn at(at: Location, files: &Files) -> Option<Self> {
        // The end is exclusive, so one at the start of a line does not take that line in.
        let end_line = at.line.max(at.end_line - u32::from(at.end_column == 1));
        let ((path, first), (_, last)) = (files.place_of(at.line), files.place_of(end_line));
        let path = path.filter(|_| at.source == Source::Manifests)?;
        Some(Self {
            path: relative(path.as_ref()),
            lines: Some(Lines { first, last: last.max(first) }),
        })
    }
}

fn relative(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(&here).or(path.strip_prefix(".")).unwrap_or(path);
    printable(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Writes as `%XX` each byte that is neither a letter, a digit nor one of `kept`.
pub fn percent_encoded(text: &str, kept: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || kept.as_bytes().contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(encode).collect()
}
