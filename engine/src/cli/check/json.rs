//! The JSON of `skewlab check`. Its fields are a promise: add to them, but never change one.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{CheckReport, Problem, text};
use crate::advice::resilience::survival::{SurvivalRow, SurvivalState, WorkloadSurvival};
use crate::advice::resilience::view::ResilienceSection;
use crate::advice::view::{Advice, Fix};
use crate::cli::files::Files;
use crate::lesson::view::Verdict;
use crate::report::json::json_diagnostic;

pub fn write(report: &CheckReport, files: &Files, out: &mut dyn Write) -> io::Result<()> {
    let CheckReport { problems, left_out, verdicts, survival, odds, capacity, changes } = report;
    let report = json!({
        "diagnostics": problems.iter().map(|problem| entry(problem, files)).collect::<Vec<_>>(),
        "expectations": verdicts.iter().map(expectation).collect::<Vec<_>>(),
        "survival": survival.rows.iter().map(row).collect::<Vec<_>>(),
        "odds": odds.iter().map(section).collect::<Vec<_>>(),
        "capacity": capacity.iter().map(section).collect::<Vec<_>>(),
        "changes": changes,
        "leftOut": left_out.iter().chain(&survival.left_out).collect::<Vec<_>>(),
    });
    writeln!(out, "{report}")
}

/// A diagnostic as `run` prints it, and the fields that `check` adds.
pub fn entry(problem: &Problem, files: &Files) -> Value {
    let (diagnostic, advice) = (&problem.diagnostic, problem.advice());
    let mut entry = json!(json_diagnostic(diagnostic, &|line| files.place_of(line)));
    if let Some(advice) = advice {
        entry["message"] = format!("{}. {}", diagnostic.message, advice.reason).into();
    }
    let names = |pick: fn(&Advice) -> &Vec<String>| json!(advice.map_or(&Vec::new(), pick));
    entry["nodes"] = names(|advice| &advice.nodes);
    entry["pending"] = names(|advice| &advice.pending);
    entry["shownBy"] = json!(problem.commands());
    entry["seed"] = json!(problem.seed());
    entry["workload"] = json!(problem.workload);
    entry["template"] = json!(problem.template);
    entry["standIn"] = json!(problem.rests_on_stand_in);
    entry["link"] = json!(problem.link);
    entry["fixes"] =
        advice.iter().flat_map(|advice| &advice.fixes).map(|each| fix(each, files)).collect();
    entry
}

fn expectation(Verdict { statement, state, found, domain, command, .. }: &Verdict) -> Value {
    json!({"expect": statement, "state": state, "found": found, "domain": domain, "command": command})
}

fn section(section: &ResilienceSection) -> Value {
    let ResilienceSection { headline, explanation, notes, .. } = section;
    let table = text::section_rows(section);
    json!({"headline": headline, "explanation": explanation, "table": table, "notes": notes})
}

fn fix(fix: &Fix, files: &Files) -> Value {
    let diff = text::diff_lines(fix, files).join("\n");
    json!({"title": fix.title, "gains": fix.gains, "costs": fix.costs, "diff": diff, "commands": fix.commands})
}

fn row(row: &SurvivalRow) -> Value {
    let holds =
        |standing| (standing != SurvivalState::Absent).then_some(standing == SurvivalState::Holds);
    json!({
        "event": if row.is_drain { "drain" } else { "loss" },
        "level": row.level,
        "name": row.name,
        "command": row.command,
        "before": row.before,
        "atOnce": row.at_once,
        "after": row.after,
        "pending": row.pending,
        "budgetHolds": holds(row.budget),
        "quorumHolds": holds(row.quorum),
        "remark": Some(&row.remark).filter(|remark| !remark.is_empty()),
        "workloads": row.workloads.iter().map(part_of_row).collect::<Vec<_>>(),
    })
}

fn part_of_row(own: &WorkloadSurvival) -> Value {
    let WorkloadSurvival { name, before, at_once, after, pending, .. } = own;
    let mut part = json!({"name": name, "before": before, "atOnce": at_once, "after": after, "pending": pending});
    if let Some(groups) = own.groups {
        part["groups"] =
            json!({"before": groups.before, "atOnce": groups.at_once, "after": groups.after});
    }
    part
}
