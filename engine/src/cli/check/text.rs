//! The text of `skewlab check`.

use std::io::{Result, Write};

use super::problem::totals;
use super::{CheckReport, Problem, stand_in};
use crate::advice::diff::{DiffLine, LineChange};
use crate::advice::resilience::outage::SPOT_LEVEL;
use crate::advice::resilience::survival::{SurvivalRow, SurvivalState, SurvivalTable};
use crate::advice::resilience::view::{ResilienceSection, ScenarioChange};
use crate::advice::view::Fix;
use crate::cli::diagnostics::DiagnosticPrinter;
use crate::cli::files::Files;
use crate::kubectl::output::table::aligned;
use crate::lesson::view::{Verdict, VerdictState};
use crate::model::words;
use crate::report::text::{printable, say};
use crate::simulation::Run;

const MOST_ROWS: usize = 12;

pub fn write(run: &Run, report: &CheckReport, files: &Files, out: &mut dyn Write) -> Result<()> {
    let (printer, coloured) =
        (DiagnosticPrinter { locator: &run.input.locator, files }, &mut anstream::stdout());
    for problem in &report.problems {
        let related = problem.advice().map_or(&[][..], |advice| &advice.related);
        printer.write(&problem.diagnostic, related, details(problem, files), coloured)?;
    }
    for upgrade in run.commands.iter().filter_map(|command| run.upgrade_report(command)) {
        say(out, 0, &upgrade)?;
        writeln!(out)?;
    }
    write_changes(report, out)?;
    write_verdicts(&report.verdicts, out)?;
    write_survival(&report.survival, out)?;
    report.odds.iter().chain(&report.capacity).try_for_each(|each| write_section(each, out))?;
    report.left_out.iter().try_for_each(|sentence| say(out, 0, sentence))?;
    say(out, 0, &totals(report.problems.iter().map(Problem::severity)))
}

/// What is shown under the quoted lines, each with its label.
fn details<'a>(problem: &'a Problem, files: &Files) -> Vec<(&'a str, Vec<String>)> {
    let advice = problem.advice();
    let nodes = advice.map(|advice| &advice.nodes).filter(|nodes| !nodes.is_empty());
    let mut facts = vec![
        ("workload", problem.workload.clone()),
        ("template", problem.template.clone()),
        ("why", advice.map(|advice| advice.reason.clone())),
        ("nodes", nodes.map(words::list)),
        ("cluster", problem.rests_on_stand_in.then(|| stand_in::REMARK.into())),
    ];
    facts.extend(problem.diagnostic.details().map(|(label, text)| (label, Some(text.into()))));
    facts.extend([("see it", problem.replay()), ("link", problem.link.clone())]);
    let mut details: Vec<_> =
        facts.into_iter().filter_map(|(label, text)| Some((label, vec![text?]))).collect();
    for fix in advice.iter().flat_map(|advice| &advice.fixes) {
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

fn write_changes(report: &CheckReport, out: &mut dyn Write) -> Result<()> {
    let Some(changes) = &report.changes else { return Ok(()) };
    for (heading, lines) in changes.lists().into_iter().filter(|(_, lines)| !lines.is_empty()) {
        say(out, 0, &format!("{heading}:"))?;
        lines.iter().try_for_each(|line| say(out, 2, line))?;
        writeln!(out)?;
    }
    let unchanged = words::count(changes.unchanged, "finding");
    say(out, 0, &format!("Not shown: {unchanged} that the old input has too."))
}

fn write_verdicts(verdicts: &[Verdict], out: &mut dyn Write) -> Result<()> {
    if verdicts.is_empty() {
        return Ok(());
    }
    say(out, 0, "Expectations:")?;
    for verdict in verdicts {
        let state = match verdict.state {
            VerdictState::Holds => "holds",
            VerdictState::False => "FALSE",
            VerdictState::Invalid | VerdictState::Unfinished => "?",
        };
        say(out, 2, &format!("{state:5}  {} {}", verdict.statement, outcome(verdict)))?;
    }
    writeln!(out)
}

/// "(web: 6 after losing zone-a)".
pub fn outcome(verdict: &Verdict) -> String {
    let name = verdict.owner.as_ref().map(|name| format!("{name}: "));
    let found = if verdict.found.is_some() { &verdict.remark } else { "not checked" };
    format!("({}{found})", name.unwrap_or_default())
}

fn write_section(section: &ResilienceSection, out: &mut dyn Write) -> Result<()> {
    say(out, 0, &format!("{}.", section.headline))?;
    say(out, 2, &section.explanation)?;
    write_table(&section_rows(section), out)?;
    section.notes.iter().try_for_each(|note| say(out, 2, note))?;
    writeln!(out)
}

/// The head and the rows, or nothing if there is no row.
pub fn section_rows(section: &ResilienceSection) -> Vec<Vec<String>> {
    let head = [section.head.clone(), vec!["See it".into(), "Remark".into()]].concat();
    let rows = section.rows.iter().map(|row| {
        let replay = match &row.replay {
            Some(ScenarioChange::Seed(seed)) => format!("--seed {seed}"),
            Some(ScenarioChange::Command(line)) => format!("--then {}", words::shell_word(line)),
            None => String::new(),
        };
        let cells = row.cells.iter().map(|cell| cell.text.clone());
        [row.name.clone()].into_iter().chain(cells).chain([replay, row.remark.clone()]).collect()
    });
    (!section.rows.is_empty()).then_some(head).into_iter().chain(rows).collect()
}

/// The head and the rows, or nothing if there is no pod to lose.
pub fn survival_rows(survival: &SurvivalTable) -> Vec<Vec<String>> {
    if survival.rows.first().is_none_or(|row| row.before == 0) {
        return Vec::new();
    }
    let head = ["EVENT", "AT ONCE", "AFTER", "PENDING", "BUDGET", "QUORUM", "COMMAND"];
    let mut rows = vec![head.map(String::from).to_vec()];
    if survival.is_of_several {
        rows[0].insert(1, "HIT HARDEST".into());
    }
    rows.extend(survival.rows.iter().map(|row| cells(row, survival.is_of_several)));
    rows
}

fn write_table(rows: &[Vec<String>], out: &mut dyn Write) -> Result<()> {
    let safe = |row: &Vec<String>| row.iter().map(|cell| printable(cell)).collect();
    aligned(&rows.iter().map(safe).collect::<Vec<_>>(), 2)
        .lines()
        .try_for_each(|line| say(out, 2, line))
}

fn write_survival(survival: &SurvivalTable, out: &mut dyn Write) -> Result<()> {
    let Some(first) = survival.rows.first().filter(|row| row.before > 0) else {
        return survival.left_out.iter().try_for_each(|sentence| say(out, 0, sentence));
    };
    say(out, 0, &format!("Survival of {}, worst first:", words::count(first.before, "Ready pod")))?;
    let rows = survival_rows(survival);
    write_table(&rows[..rows.len().min(MOST_ROWS + 1)], out)?;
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
    let level = if row.level == SPOT_LEVEL { String::new() } else { format!("{} ", row.level) };
    let mut cells = vec![format!("{verb} {level}{}", row.name)];
    cells.extend(row.counts(is_of_several).into_iter().map(|cell| cell.text));
    cells.extend([
        word(row.budget, if row.is_drain { "BLOCKS" } else { "BROKEN" }),
        word(row.quorum, "LOST"),
        row.command.clone(),
    ]);
    cells
}
