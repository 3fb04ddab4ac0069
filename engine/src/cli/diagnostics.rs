//! Diagnostics as a compiler prints them, with the source and carets.

use std::io::{Result, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::excerpt::Excerpt;
use super::files::Files;
use crate::manifest::Locator;
use crate::model::{Diagnostic, Location, Severity};
use crate::report::text::printable;
use crate::simulation::Run;

/// It always writes colours. Give it a stream of `anstream`, which keeps them only for a terminal.
pub struct DiagnosticPrinter<'a> {
    pub locator: &'a Locator,
    pub files: &'a Files,
}

impl DiagnosticPrinter<'_> {
    pub fn write_all(
        &self,
        diagnostics: &[Diagnostic<Location>],
        out: &mut dyn Write,
    ) -> Result<()> {
        diagnostics.iter().try_for_each(|each| {
            self.write(
                each,
                &[],
                each.details().map(|(label, text)| (label, vec![text.into()])),
                out,
            )
        })
    }

    /// `related` are further places to quote, and `details` are labelled lines to show below.
    pub fn write<'d>(
        &self,
        diagnostic: &Diagnostic<Location>,
        related: &[Location],
        details: impl IntoIterator<Item = (&'d str, Vec<String>)>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = level.clone().primary_title(printable(&diagnostic.message));
        let (mut groups, mut group) =
            (Vec::new(), Group::with_title(title.id(diagnostic.code.name())));
        let own = diagnostic.location.iter().map(|at| (at, AnnotationKind::Primary));
        for (at, kind) in own.chain(related.iter().map(|at| (at, AnnotationKind::Context))) {
            let (file, line) = self.files.origin(at.source, at.line);
            let (file, line) = (printable(&file), line as usize);
            let origin = Origin::path(file.clone()).line(line).char_column(at.column as usize);
            let Some(Excerpt { text, mark, starts_late }) = Excerpt::at(*at, self.locator) else {
                group = group.element(origin);
                continue;
            };
            let snippet =
                Snippet::source(text).line_start(line).fold(false).annotation(kind.span(mark));
            if starts_late {
                // A snippet with a path counts the column itself, which needs the line from its start.
                groups.push(group.element(origin));
                group = Group::with_level(level.clone()).element(snippet);
            } else {
                group = group.element(snippet.path(file));
            }
        }
        let details = details.into_iter().map(|(label, lines)| {
            let lines: Vec<_> = lines.iter().map(|line| printable(line)).collect();
            Level::NOTE.with_name(label).message(lines.join("\n"))
        });
        groups.push(group.elements(details));
        writeln!(out, "{}\n", Renderer::styled().render(&groups))
    }
}

/// Prints those of the input and of the run.
pub fn write_diagnostics(run: &Run, files: &Files, out: &mut dyn Write) -> Result<()> {
    DiagnosticPrinter { locator: &run.input.locator, files }.write_all(&run.diagnostics(), out)
}
