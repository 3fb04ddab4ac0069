//! The JSON of `skewlab check`. Its fields are a promise: add to them, but never change one.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{CheckReport, text};
use crate::advice::resilience::survival::{SurvivalRow, SurvivalState, WorkloadSurvival};
use crate::advice::view::{Advice, Fix};
use crate::cli::files::Files;
use crate::model::{Diagnostic, Location};
use crate::report::json::json_diagnostic;

pub fn write(report: &CheckReport, files: &Files, out: &mut dyn Write) -> io::Result<()> {
    let CheckReport { diagnostics, advice, survival } = report;
    let of_input = diagnostics.iter().map(|diagnostic| entry(diagnostic, None, files));
    let of_advice = advice.items.iter().map(|item| entry(&item.diagnostic, Some(item), files));
    let report = json!({
        "diagnostics": of_input.chain(of_advice).collect::<Vec<_>>(),
        "survival": survival.rows.iter().map(row).collect::<Vec<_>>(),
        "leftOut": advice.left_out.iter().chain(&survival.left_out).collect::<Vec<_>>(),
    });
    writeln!(out, "{report}")
}

/// A diagnostic as `run` prints it, and the fields that advice adds.
pub fn entry(diagnostic: &Diagnostic<Location>, advice: Option<&Advice>, files: &Files) -> Value {
    let mut entry = json!(json_diagnostic(diagnostic, &|line| files.place_of(line)));
    if let Some(advice) = advice {
        entry["message"] = format!("{}. {}", diagnostic.message, advice.reason).into();
    }
    let names = |pick: fn(&Advice) -> &Vec<String>| json!(advice.map_or(&Vec::new(), pick));
    entry["nodes"] = names(|advice| &advice.nodes);
    entry["pending"] = names(|advice| &advice.pending);
    entry["shownBy"] = names(|advice| &advice.commands);
    entry["seed"] = json!(advice.and_then(|advice| advice.seed));
    entry["fixes"] =
        advice.iter().flat_map(|advice| &advice.fixes).map(|each| fix(each, files)).collect();
    entry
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
    json!({"name": name, "before": before, "atOnce": at_once, "after": after, "pending": pending})
}
