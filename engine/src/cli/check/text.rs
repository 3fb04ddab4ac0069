//! The text of `skewlab check`.

use std::io::{Result, Write};

use super::CheckReport;
use crate::advice::diff::{DiffLine, LineChange};
use crate::advice::resilience::survival::{SurvivalRow, SurvivalState, SurvivalTable};
use crate::advice::view::{Advice, Fix};
use crate::cli::diagnostics::DiagnosticPrinter;
use crate::cli::files::Files;
use crate::kubectl::output::table::aligned;
use crate::model::{Severity, words};
use crate::report::text::{printable, say};
use crate::simulation::Run;

const MOST_ROWS: usize = 12;

pub fn write(run: &Run, report: &CheckReport, files: &Files, out: &mut dyn Write) -> Result<()> {
    let (printer, coloured) =
        (DiagnosticPrinter { locator: &run.input.locator, files }, &mut anstream::stdout());
    printer.write_all(&report.diagnostics, coloured)?;
    for advice in &report.advice.items {
        let details = details(advice, files);
        printer.write(&advice.diagnostic, &advice.related, details, coloured)?;
    }
    write_survival(&report.survival, out)?;
    report.advice.left_out.iter().try_for_each(|sentence| say(out, 0, sentence))?;
    let count = |severity: Severity| {
        words::count(report.severities().filter(|each| *each == severity).count(), severity.name())
    };
    say(out, 0, &[Severity::Error, Severity::Warning, Severity::Note].map(count).join(", "))
}

/// What is shown under the quoted lines, each with its label.
fn details<'a>(advice: &'a Advice, files: &Files) -> Vec<(&'a str, Vec<String>)> {
    let mut details = vec![("why", vec![advice.reason.clone()])];
    if !advice.nodes.is_empty() {
        details.push(("nodes", vec![words::list(&advice.nodes)]));
    }
    details.extend(advice.diagnostic.details().map(|(label, text)| (label, vec![text.into()])));
    if !advice.commands.is_empty() {
        let options =
            advice.commands.iter().map(|command| format!(" --then {}", words::shell_word(command)));
        let seed = advice.seed.map(|seed| format!(" --seed {seed}"));
        let options: String = seed.into_iter().chain(options).collect();
        details.push(("see it", vec![format!("skewlab run FILE...{options}")]));
    }
    for fix in &advice.fixes {
        let mut lines = vec![fix.title.clone()];
        lines.extend(fix.gains.iter().map(|gain| format!("gain: {gain}")));
        lines.extend(fix.costs.iter().map(|cost| format!("cost: {cost}")));
        lines.extend(diff_lines(fix, files));
        lines.extend(fix.commands.iter().map(|command| format!("run: {command}")));
        details.push(("fix", lines));
    }
    details
}

/// Each stretch under a line that says where it begins.
pub fn diff_lines(fix: &Fix, files: &Files) -> Vec<String> {
    let mut lines = Vec::new();
    for stretch in fix.diff.split(|line| line.change == LineChange::Gap) {
        let Some(first) = stretch.first() else { continue };
        let (file, line) = files.origin(fix.source, first.number);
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
    if survival.is_of_several {
        rows[0].insert(1, "HIT HARDEST".into());
    }
    rows.extend(survival.rows.iter().take(MOST_ROWS).map(|row| cells(row, survival.is_of_several)));
    rows.iter_mut().flatten().for_each(|cell| *cell = printable(cell));
    aligned(&rows, 2).lines().try_for_each(|line| say(out, 2, line))?;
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

fn cells(row: &SurvivalRow, is_of_several: bool) -> Vec<String> {
    let word = |standing, broken: &str| match standing {
        SurvivalState::Absent => "-".into(),
        SurvivalState::Holds => "holds".into(),
        SurvivalState::Broken => broken.into(),
    };
    let verb = if row.is_drain { "drain" } else { "lose" };
    let mut cells = vec![format!("{verb} {} {}", row.level, row.name)];
    cells.extend(row.counts(is_of_several).into_iter().map(|cell| cell.text));
    cells.extend([
        word(row.budget, if row.is_drain { "BLOCKS" } else { "BROKEN" }),
        word(row.quorum, "LOST"),
        row.command.clone(),
    ]);
    cells
}
