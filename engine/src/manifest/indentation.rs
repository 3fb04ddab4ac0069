//! Finds the line whose indentation broke a document. The parser often stumbles far below it.

use std::ops::Range;

use super::in_text::{indentation, line_end, line_start};
use super::reader::Reader;
use super::{Options, syntax};
use crate::model::{Code, Diagnostic, Diagnostics, Severity, Source, Span, words};

/// Of text to parse again, for one error.
const MOST_BYTES: usize = 2 << 20;
const MOST_ERRORS: usize = 3;
const SHIFTS: [isize; 8] = [2, -2, 1, -1, 4, -4, 3, -3];

/// Each line moved right or left. `None` if one has too few spaces.
pub fn shifted(lines: &str, shift: isize) -> Option<String> {
    let line = |line: &str| match line.trim().is_empty() {
        true => Some(line.to_owned()),
        false => {
            let own = indentation(line);
            Some(" ".repeat(own.checked_add_signed(shift)?) + &line[own..])
        }
    };
    lines.split_inclusive('\n').map(line).collect()
}

/// Points each syntax error at its cause, if moving one line would cure it.
pub fn find_causes(text: &str, source: Source, diagnostics: &mut Diagnostics) {
    let is_own = |error: &&mut Diagnostic| {
        error.code == Code::Syntax && error.location.is_some_and(|span| span.source == source)
    };
    for error in diagnostics.iter_mut().filter(is_own).take(MOST_ERRORS) {
        let at = error.location.map_or(0, |span| span.start as usize);
        let Some(range) = syntax::document_ranges(text).find(|it| it.contains(&at)) else {
            continue;
        };
        let (document, at) = (&text[range.clone()], at - range.start);
        if let Some((line, cure)) = tab_near(document, at).or_else(|| misaligned_line(document, at))
        {
            let start = range.start + line.start + indentation(&document[line.clone()]);
            let stumbled = document[line_start(document, at)..line_end(document, at)].trim();
            let elsewhere = (!line.contains(&at) && !cure.contains(&format!("{stumbled:.40}")))
                .then(|| format!(" As it stands, the line with `{stumbled:.40}` fits no block."));
            error.location = Some(Span::new(source, start..range.start + line.end));
            error.hint = Some(cure + &elsewhere.unwrap_or_default());
        }
    }
}

fn content_lines(document: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = [0].into_iter().chain(document.match_indices('\n').map(|(index, _)| index + 1));
    let lines = starts.map(|start| start..line_end(document, start));
    lines.filter(|line| !matches!(document[line.clone()].trim().chars().next(), None | Some('#')))
}

/// The parser may blame the line before a tab.
fn tab_near(document: &str, at: usize) -> Option<(Range<usize>, String)> {
    let has_tab =
        |line: &Range<usize>| document[line.clone()].trim_start_matches(' ').starts_with('\t');
    let line = content_lines(document).filter(|line| line.end >= at).take(2).find(has_tab)?;
    Some((line, "This line is indented with a tab. Indent with spaces.".into()))
}

fn misaligned_line(document: &str, at: usize) -> Option<(Range<usize>, String)> {
    if document.len() > MOST_BYTES || document.trim_start().starts_with(['{', '[']) {
        return None;
    }
    let mut lines: Vec<_> = content_lines(document).collect();
    let through = lines.partition_point(|line| line.start <= at);
    let next = lines.get(through).cloned();
    lines.truncate(through);
    // The line itself and its neighbours, then each that began a block around them.
    let (own, mut least) = (lines.pop(), usize::MAX);
    let opens_block = |line: &Range<usize>| {
        let margin = indentation(&document[line.clone()]);
        least = least.min(margin);
        margin == least
    };
    let suspects = own.into_iter().chain(next).chain(lines.into_iter().rev().filter(opens_block));
    let trials = suspects.flat_map(|line| SHIFTS.map(|shift| (line.clone(), shift)));
    let cures = trials.take(MOST_BYTES / document.len()).filter_map(|(line, shift)| {
        let moved = shifted(&document[line.clone()], shift)?;
        let cured = [&document[..line.start], &moved, &document[line.end..]].concat();
        // Of two lines that disagree, the one off the usual grid of two spaces is wrong.
        let odd_lines = cured.lines().filter(|line| indentation(line) % 2 == 1).count();
        Some(((faults_of(&cured)?, odd_lines), line, shift))
    });
    let mut cures: Vec<_> = cures.collect();
    cures.sort_by_key(|(faults, ..)| *faults);
    let way = |shift: isize| {
        let direction = if shift > 0 { "right" } else { "left" };
        format!("{} to the {direction}", words::count(shift.abs(), "space"))
    };
    let ((faults, _), line, shift) = cures.first()?;
    let rival = cures.iter().find(|((own, _), other, _)| own == faults && other != line);
    let rival = rival.map_or(String::new(), |(_, line, shift)| {
        format!(", or the line with `{:.40}` {}", document[line.clone()].trim(), way(*shift))
    });
    Some((line.clone(), format!("Move this line {}{rival}.", way(*shift))))
}

/// How many errors and warnings a document has, or `None` if it is not valid YAML.
fn faults_of(document: &str) -> Option<usize> {
    let (mut reader, mut diagnostics) = (Reader::new(Options::default()), Diagnostics::default());
    syntax::read(document, Source::Manifests, &mut diagnostics, &mut |object, diagnostics| {
        reader.take(object, diagnostics)
    });
    let is_valid = diagnostics.iter().all(|diagnostic| diagnostic.code != Code::Syntax);
    is_valid.then(|| diagnostics.iter().filter(|it| it.severity != Severity::Note).count())
}
