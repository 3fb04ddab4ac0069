//! `skewlab run`.

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use super::diagnostics::write_diagnostics;
use super::files::Files;
use super::scenario::SimulationArguments;
use crate::report::{DiagramGrouping, ExportFormat, export};
use crate::report::{json, text};
use crate::simulation::{Replay, Run};
use crate::view::FrameRequest;

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    scenario: SimulationArguments,
    #[arg(long, value_enum, default_value = "text")]
    format: RunFormat,
    /// Leaves out the steps, and the work of explaining them
    #[arg(long)]
    no_steps: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum RunFormat {
    Text,
    Json,
    /// The outcome as a Mermaid flowchart
    Mermaid,
    /// The outcome as a picture
    Svg,
}

pub fn execute(arguments: &RunArguments, out: &mut dyn Write) -> (u8, io::Result<()>) {
    let mut files = Files::default();
    // Freeing a large run piece by piece would only delay the exit.
    let run = std::mem::ManuallyDrop::new(arguments.scenario.run(&mut files));
    (if run.is_whole() { 0 } else { 2 }, print(&run, arguments, &files, out))
}

fn print(
    run: &Run,
    arguments: &RunArguments,
    files: &Files,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut diagram = |format| {
        _ = write_diagnostics(run, files, &mut anstream::stderr());
        let outcome = FrameRequest { step: u32::MAX, ..FrameRequest::default() };
        let drawn = run.is_simulated().then(|| {
            export(run, &mut Replay::default(), &outcome, format, &DiagramGrouping::Topology)
        });
        out.write_all(drawn.unwrap_or_default().as_bytes())
    };
    match arguments.format {
        RunFormat::Mermaid => diagram(ExportFormat::Mermaid)?,
        RunFormat::Svg => diagram(ExportFormat::Svg { dark: false })?,
        RunFormat::Text => {
            write_diagnostics(run, files, &mut anstream::stdout())?;
            text::write_simulation(run, !arguments.no_steps, out)?;
        }
        RunFormat::Json => {
            json::write(run, !arguments.no_steps, &|line| files.place_of(line), &mut *out)?;
            writeln!(out)?;
        }
    }
    Ok(())
}
