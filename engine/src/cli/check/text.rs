//! Advice as a compiler prints it.

use std::io::{Result, Write};

use super::CheckReport;
use crate::advice::diff::{DiffLine, LineChange};
use crate::advice::resilience::survival::{SurvivalRow, SurvivalState, SurvivalTable};
use crate::advice::view::{Advice, Fix};
use crate::cli::files::Files;
use crate::kubectl::output::table::aligned;
use crate::model::{Location, Severity, Source, words};
use crate::report::text::{place, say, write_diagnostic};
use crate::simulation::Run;

const MOST_QUOTED_LINES: u32 = 8;
const LONGEST_QUOTED_LINE: usize = 160;
const MOST_ROWS: usize = 12;

pub fn write(run: &Run, report: &CheckReport, files: &Files, out: &mut dyn Write) -> Result<()> {
    for diagnostic in &report.diagnostics {
        write_diagnostic(diagnostic.clone(), &|line| files.place_of(line), out)?;
    }
    for advice in &report.advice.items {
        write_advice(run, advice, files, out)?;
    }
    write_survival(&report.survival, out)?;
    report.advice.left_out.iter().try_for_each(|sentence| say(out, 0, sentence))?;
    let count = |severity: Severity| {
        words::count(report.severities().filter(|each| *each == severity).count(), severity.name())
    };
    say(out, 0, &[Severity::Error, Severity::Warning, Severity::Note].map(count).join(", "))
}

fn write_advice(run: &Run, advice: &Advice, files: &Files, out: &mut dyn Write) -> Result<()> {
    say(out, 0, &format!("{}[{}]: {}", advice.severity.name(), advice.code, advice.title))?;
    for at in &advice.lines {
        say(out, 2, &format!("at {}", place(*at, &|line| files.place_of(line))))?;
        quoted(run, *at, files).iter().try_for_each(|line| say(out, 2, line))?;
    }
    say(out, 2, &format!("why: {}", advice.reason))?;
    let options =
        advice.commands.iter().map(|command| format!("--then {}", words::shell_word(command)));
    let details = [
        ("nodes:", words::list(&advice.nodes)),
        ("hint:", advice.hint.clone().unwrap_or_default()),
        ("see it: skewlab run FILE...", options.collect::<Vec<_>>().join(" ")),
    ];
    for (label, text) in details.iter().filter(|(_, text)| !text.is_empty()) {
        say(out, 2, &format!("{label} {text}"))?;
    }
    for fix in &advice.fixes {
        say(out, 2, &format!("fix: {}", fix.title))?;
        fix.gains.iter().try_for_each(|gain| say(out, 4, &format!("gain: {gain}")))?;
        fix.costs.iter().try_for_each(|cost| say(out, 4, &format!("cost: {cost}")))?;
        diff_lines(fix, files).iter().try_for_each(|line| say(out, 4, line))?;
    }
    writeln!(out)
}

/// The file that a line of a source is in, and its number there.
fn origin(source: Source, line: u32, files: &Files) -> (String, u32) {
    match (source, files.place_of(line)) {
        (Source::Manifests, (file, line)) => (file.unwrap_or("input").into(), line),
        (Source::Nodes, _) => ("cluster".into(), line),
        (Source::Command(index), _) => (format!("command {}", index + 1), line),
    }
}

fn quoted(run: &Run, at: Location, files: &Files) -> Vec<String> {
    let lines = (1..).zip(run.input.locator.text(at.source).lines()).skip(at.line as usize - 1);
    let shown = lines.take((at.end_line - at.line + 1).min(MOST_QUOTED_LINES) as usize);
    let numbered = |(line, text): (u32, &str)| {
        let text: String = text.chars().take(LONGEST_QUOTED_LINE).collect();
        format!("{:>4} | {text}", origin(at.source, line, files).1)
    };
    shown.map(numbered).collect()
}

/// Each stretch under a line that says where it begins.
pub fn diff_lines(fix: &Fix, files: &Files) -> Vec<String> {
    let mut lines = Vec::new();
    for stretch in fix.diff.split(|line| line.change == LineChange::Gap) {
        let Some(first) = stretch.first() else { continue };
        let (file, line) = origin(fix.source, first.number, files);
        lines.push(format!("@@ {file}:{line}"));
        lines.extend(stretch.iter().map(|DiffLine { change, text, .. }| match change {
            LineChange::Added => format!("+{text}"),
            LineChange::Removed => format!("-{text}"),
            _ => format!(" {text}"),
        }));
    }
    let rest =
        fix.diff.last().filter(|line| line.change == LineChange::Gap && !line.text.is_empty());
    lines.extend(rest.map(|line| format!("@@ and {}", line.text)));
    lines
}

fn write_survival(survival: &SurvivalTable, out: &mut dyn Write) -> Result<()> {
    let Some(first) = survival.rows.first().filter(|row| row.before > 0) else {
        return survival.left_out.iter().try_for_each(|sentence| say(out, 0, sentence));
    };
    say(out, 0, &format!("Survival of {}, worst first:", words::count(first.before, "Ready pod")))?;
    let head = ["EVENT", "AT ONCE", "AFTER", "PENDING", "BUDGET", "QUORUM", "COMMAND"];
    let mut rows = vec![head.map(String::from).to_vec()];
    rows.extend(survival.rows.iter().take(MOST_ROWS).map(cells));
    say(out, 2, aligned(&rows, 2).trim_end())?;
    if let Some(rest) = survival.rows.len().checked_sub(MOST_ROWS).filter(|rest| *rest > 0) {
        say(
            out,
            2,
            &format!(
                "and {}, none worse. --format json has them all.",
                words::count(rest, "more row")
            ),
        )?;
    }
    survival.left_out.iter().try_for_each(|sentence| say(out, 2, sentence))?;
    writeln!(out)
}

fn cells(row: &SurvivalRow) -> Vec<String> {
    let word = |standing, broken: &str| match standing {
        SurvivalState::Absent => "-".into(),
        SurvivalState::Holds => "holds".into(),
        SurvivalState::Broken => broken.into(),
    };
    vec![
        format!("{} {} {}", if row.is_drain { "drain" } else { "lose" }, row.level, row.name),
        row.at_once.to_string(),
        row.after.to_string(),
        row.pending.to_string(),
        word(row.budget, if row.is_drain { "BLOCKS" } else { "BROKEN" }),
        word(row.quorum, "LOST"),
        row.command.clone(),
    ]
}
