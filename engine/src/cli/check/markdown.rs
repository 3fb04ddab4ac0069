//! A summary for a pull request. Users' text is escaped, or stands in a code span.

use std::io::{Result, Write};

use super::annotation::{Annotation, percent_encoded};
use super::problem::totals;
use super::report::CheckReport;
use super::text;
use crate::lesson::view::VerdictState;
use crate::model::{Severity, words};
use crate::report::markdown::escaped;
use crate::report::text::printable;
use crate::report::{DiagramGrouping, ExportFormat, export};
use crate::simulation::{Replay, Run};
use crate::stored::StoredView;
use crate::view::FrameRequest;

// A comment on GitHub holds 65,536 characters.
const MOST_BYTES_OF_FINDINGS: usize = 40_000;
const MOST_BYTES_OF_FIGURE: usize = 10_000;
const MOST_ROWS: usize = 12;

/// The gravest first. Notes are folded away.
pub fn write_findings(annotations: &[Annotation], out: &mut dyn Write) -> Result<()> {
    writeln!(out, "## Skewlab: {}\n", totals(annotations.iter().map(|each| each.severity)))?;
    let mut sorted: Vec<_> = annotations.iter().collect();
    sorted.sort_by_key(|annotation| annotation.severity);
    let (mut grave, mut notes, mut shown) = (String::new(), String::new(), 0);
    for annotation in sorted {
        let room = MOST_BYTES_OF_FINDINGS - grave.len() - notes.len();
        let mut forms = [true, false].into_iter().map(|has_link| finding(annotation, has_link));
        let Some(text) = forms.find(|text| text.len() <= room) else { break };
        *(if annotation.severity == Severity::Note { &mut notes } else { &mut grave }) += &text;
        shown += 1;
    }
    write!(out, "{grave}")?;
    if !notes.is_empty() {
        writeln!(out, "<details><summary>Notes</summary>\n\n{notes}</details>\n")?;
    }
    write_rest(annotations.len() - shown, "finding", out)
}

fn finding(annotation: &Annotation, has_link: bool) -> String {
    let severity = words::capitalised(annotation.severity.name());
    let mut facts = vec![code(annotation.code.name())];
    facts.extend(annotation.workload.as_deref().map(code));
    facts.extend(annotation.place.as_ref().map(|place| match place.lines {
        Some(lines) => code(&format!("{}:{}", place.path, lines.first)),
        None => code(&place.path),
    }));
    if let Some(link) = annotation.link.as_ref().filter(|_| has_link) {
        facts.push(format!("[Replay it]({})", percent_encoded(link, "-._~:/?#@&+,;=%")));
    }
    let mut text =
        format!("### {severity}: {}\n\n{}\n\n", escaped(&annotation.title), facts.join(" · "));
    text.extend(annotation.sentences.iter().map(|it| format!("- {}\n", escaped(it.trim_start()))));
    text.extend(annotation.replay.iter().map(|replay| format!("- See it: {}\n", code(replay))));
    text.trim_end().to_owned() + "\n\n"
}

/// All but the findings.
pub fn write_results(run: &Run, report: &CheckReport, out: &mut dyn Write) -> Result<()> {
    if !run.is_whole() {
        return Ok(());
    }
    let upgrades = run.commands.iter().filter_map(|command| run.upgrade_report(command));
    write_list("Upgrades", Vec::from_iter(upgrades).iter().map(|line| escaped(line)), out)?;
    for (heading, lines) in report.changes.iter().flat_map(|changes| changes.lists()) {
        write_list(heading, lines.iter().map(|line| escaped(line)), out)?;
    }
    let verdicts = report.verdicts.iter().map(|verdict| {
        let mark = if verdict.state == VerdictState::Holds { 'x' } else { ' ' };
        format!("[{mark}] {} {}", code(&verdict.statement), escaped(&text::outcome(verdict)))
    });
    write_list("Expectations", verdicts, out)?;
    write_figure(run, out)?;
    for section in report.odds.iter().chain(&report.capacity) {
        writeln!(out, "### {}\n\n{}\n", escaped(&section.headline), escaped(&section.explanation))?;
        write_table(&text::section_rows(section), out)?;
    }
    let survival = text::survival_rows(&report.survival);
    if !survival.is_empty() {
        writeln!(out, "<details><summary>Survival of Ready pods, worst first</summary>\n")?;
        write_table(&survival, out)?;
        writeln!(out, "</details>\n")?;
    }
    report.left_out.iter().try_for_each(|sentence| writeln!(out, "{}\n", escaped(sentence)))
}

/// The placement that the run ends with.
fn write_figure(run: &Run, out: &mut dyn Write) -> Result<()> {
    let request = FrameRequest { step: StoredView::LAST_STEP, ..FrameRequest::default() };
    let draw =
        |format| export(run, &mut Replay::default(), &request, format, &DiagramGrouping::Topology);
    let chart = draw(ExportFormat::Mermaid);
    let figure = match chart.len() <= MOST_BYTES_OF_FIGURE {
        true => format!("```mermaid\n{}\n```\n", chart.trim_end()),
        false => draw(ExportFormat::Markdown),
    };
    writeln!(out, "### Placement\n\n{figure}")
}

fn write_list(
    heading: &str,
    items: impl ExactSizeIterator<Item = String>,
    out: &mut dyn Write,
) -> Result<()> {
    let count = items.len();
    if count == 0 {
        return Ok(());
    }
    let lines: String = items.take(MOST_ROWS).map(|item| format!("- {item}\n")).collect();
    writeln!(out, "### {heading}\n\n{lines}")?;
    write_rest(count.saturating_sub(MOST_ROWS), "line", out)
}

/// The first row is the head.
fn write_table(rows: &[Vec<String>], out: &mut dyn Write) -> Result<()> {
    let Some((head, body)) = rows.split_first() else { return Ok(()) };
    let line = |row: &Vec<String>| {
        format!("| {} |\n", Vec::from_iter(row.iter().map(|cell| escaped(cell))).join(" | "))
    };
    let lines: String = body.iter().take(MOST_ROWS).map(line).collect();
    writeln!(out, "{}|{}\n{lines}", line(head), " --- |".repeat(head.len()))?;
    write_rest(body.len().saturating_sub(MOST_ROWS), "row", out)
}

fn write_rest(count: usize, noun: &str, out: &mut dyn Write) -> Result<()> {
    if count == 0 {
        return Ok(());
    }
    let rest = words::count(count, &format!("more {noun}"));
    writeln!(out, "And {rest}. `--format json` has them all.\n")
}

/// Nothing in a code span is markup, and only a run of as many backticks ends it.
fn code(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}
