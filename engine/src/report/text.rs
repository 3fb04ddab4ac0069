//! A run for a person at a terminal.

use std::io::{Result, Write};

use super::json::FileOfLine;
use crate::controllers::ActionKind;
use crate::kubectl;
use crate::model::{Diagnostic, Location, Source, words};
use crate::simulation::{Ending, Replay, Run};
use crate::view::{FrameRequest, Why, WorkingPart};
use crate::view::{frame, newest_pod};

/// A longer run shows only its commands and what got stuck.
const MOST_STEPS: u32 = 500;
const MOST_RESULTS: usize = 40;

/// The input must not act on the terminal, start a line of its own, or turn the text around.
pub fn printable(text: &str) -> String {
    let is_mark = |letter| matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let text = text.replace(|letter: char| letter.is_control() || is_mark(letter), "\u{fffd}");
    // A CI runner takes a line that starts with `::` as a command.
    if text.trim_start().starts_with("::") { text.replacen(':', "\u{fffd}", 1) } else { text }
}

pub fn say(out: &mut dyn Write, indent: usize, text: &str) -> Result<()> {
    writeln!(out, "{}", format!("{:indent$}{}", "", printable(text)).trim_end())
}

/// The whole run as plain text. The command shows diagnostics in its own way, with their source.
pub fn write(run: &Run, with_steps: bool, file_of: FileOfLine, out: &mut dyn Write) -> Result<()> {
    for diagnostic in run.diagnostics() {
        let Diagnostic { severity, code, message, location, .. } = &diagnostic;
        say(out, 0, &format!("{}[{code}]: {message}", severity.name()))?;
        location.map_or(Ok(()), |at| say(out, 2, &format!("at {}", place(at, file_of))))?;
        for (label, text) in diagnostic.details() {
            say(out, 2, &format!("{label}: {text}"))?;
        }
        writeln!(out)?;
    }
    write_simulation(run, with_steps, out)
}

/// The steps and the result, if there are any.
pub fn write_simulation(run: &Run, with_steps: bool, out: &mut dyn Write) -> Result<()> {
    if !run.is_simulated() {
        return Ok(());
    }
    if with_steps {
        write_steps(run, out)?;
    }
    write_result(run, out)
}

fn place(at: Location, file_of: FileOfLine) -> String {
    match (at.source, file_of(at.line)) {
        (Source::Manifests, (file, line)) => {
            format!("{}:{line}:{}", file.unwrap_or("input"), at.column)
        }
        (Source::Nodes, _) => format!("cluster:{}:{}", at.line, at.column),
        (Source::Command(index), _) => format!("command {}, line {}", index + 1, at.line),
    }
}

fn write_steps(run: &Run, out: &mut dyn Write) -> Result<()> {
    let mut replay = Replay::default();
    let is_long = run.last_step() > MOST_STEPS;
    for step in 1..=run.last_step() {
        let kind = crate::view::description_of(run, step).map(|description| description.kind);
        if is_long && !matches!(kind, Some(ActionKind::Command | ActionKind::Stuck)) {
            continue;
        }
        let shown = frame(
            run,
            &mut replay,
            &FrameRequest { step, group_by: Some(Vec::new()), ..FrameRequest::default() },
        );
        let Why { title, summary, chain, event, blockers, mut output, working, recorded, .. } =
            shown.why;
        let time = if step > run.placement_steps || run.cluster().fleet.is_used() {
            format!("[{}] ", words::duration(shown.time_ms))
        } else {
            String::new()
        };
        let hard = shown
            .constraints
            .iter()
            .filter(|constraint| !constraint.is_default && kind.is_none() && event.is_none());
        let spread: Vec<_> = hard
            .map(|constraint| format!("{} {}", constraint.level, constraint.distribution))
            .collect();
        let spread =
            if spread.is_empty() { String::new() } else { format!("  ({})", spread.join(", ")) };
        say(
            out,
            0,
            &format!(
                "{step:>3}. {time}{}{title}{spread}",
                if kind == Some(ActionKind::Command) { "$ " } else { "" }
            ),
        )?;
        let is_query =
            run.commands.iter().any(|command| command.is_query && command.first_step == step);
        if let Some(description) = crate::view::description_of(run, step).filter(|_| is_query) {
            output = kubectl::output::output_of_step(run, &replay.cluster, step, description);
            output.iter().try_for_each(|line| say(out, 5, line))?;
            continue;
        }
        let causes = chain
            .into_iter()
            .chain(blockers.into_iter().map(|blocker| blocker.text))
            .map(|cause| format!("- {cause}"));
        let rows = working.iter().flat_map(WorkingPart::lines);
        let event = event.map(|event| format!("FailedScheduling: {event}"));
        let recorded = recorded.map(|said| {
            format!(
                "The cluster {}: {}",
                if said.agrees { "agrees" } else { "DISAGREES" },
                said.message
            )
        });
        [summary]
            .into_iter()
            .chain(causes)
            .chain(rows)
            .chain(event)
            .chain(recorded)
            .chain(output)
            .try_for_each(|line| say(out, 5, &line))?;
    }
    if is_long {
        say(
            out,
            0,
            &format!(
                "Of {} steps, only commands are shown. --format json has them all.",
                run.last_step()
            ),
        )?;
    }
    if run.last_step() > 0 { writeln!(out) } else { Ok(()) }
}

fn write_result(run: &Run, out: &mut dyn Write) -> Result<()> {
    let Replay { cluster, mut scheduler, .. } = Replay::at_step(run, run.last_step());
    let mut workloads: Vec<_> = cluster.workloads.iter().collect();
    workloads.sort_by_key(|(_, live)| live.counts.unplaced == 0);
    for (id, live) in workloads.iter().take(MOST_RESULTS) {
        let (spec, counts) = (&live.spec, live.counts);
        let terminating = if counts.terminating > 0 {
            format!(", {} Terminating", counts.terminating)
        } else {
            String::new()
        };
        let placed = counts.active - counts.unplaced;
        say(
            out,
            0,
            &format!(
                "{} {}/{}: {placed} placed, {} Pending{terminating}",
                spec.kind.name(),
                spec.namespace,
                spec.name,
                counts.unplaced
            ),
        )?;
        for sentence in
            cluster.queued_jobs_of(*id).filter_map(|(_, job)| job.why_it_waits()).take(MOST_RESULTS)
        {
            say(out, 2, &format!("Not admitted: {sentence}"))?;
        }
        let Some(pod) = newest_pod(&cluster, *id) else { continue };
        for constraint in scheduler
            .plan(&cluster, cluster.pods[pod].status.class)
            .plugins
            .spread
            .constraints()
            .filter(|constraint| !constraint.domains.is_empty())
        {
            let mut counts: Vec<_> = constraint
                .domains
                .iter()
                .map(|domain| &constraint.domain_counts.topology.names[*domain as usize])
                .zip(constraint.counts())
                .collect();
            counts.sort();
            let listed: Vec<_> =
                counts.iter().take(8).map(|(name, count)| format!("{name} {count}")).collect();
            let more = if counts.len() > listed.len() {
                format!(" and {} more", counts.len() - listed.len())
            } else {
                String::new()
            };
            let kind = if constraint.spec.hard {
                format!("hard, maxSkew {}", constraint.spec.max_skew)
            } else {
                "soft".into()
            };
            let origin = if constraint.position.is_none() { ", default" } else { "" };
            say(
                out,
                2,
                &format!(
                    "{} ({kind}{origin}): skew {}: {}{more}",
                    constraint.level(),
                    constraint.skew(),
                    listed.join(", ")
                ),
            )?;
        }
    }
    if workloads.len() > MOST_RESULTS {
        say(
            out,
            0,
            &format!("and {}", words::count(workloads.len() - MOST_RESULTS, "more workload")),
        )?;
    }
    for (done, text) in run.commands.iter().zip(&run.scenario.commands) {
        run.upgrade_report(done).map_or(Ok(()), |report| say(out, 0, &report))?;
        if let Ending::Stuck(why) = &done.ending {
            say(out, 0, &format!("stuck: {}: {why}", crate::kubectl::first_line(text)))?;
        }
    }
    Ok(())
}
