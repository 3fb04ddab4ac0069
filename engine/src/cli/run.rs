//! `skewlab run`.

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use super::files::Files;
use super::scenario::ScenarioArguments;
use crate::report::{DiagramGrouping, ExportFormat, export};
use crate::report::{json, text};
use crate::simulation::{Replay, Run};
use crate::view::FrameRequest;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Leaves out the steps, and the work of explaining them
    #[arg(long)]
    no_steps: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// The last step as a Mermaid flowchart
    Mermaid,
    /// The last step as a picture
    Svg,
}

pub fn execute(arguments: &Arguments, out: &mut dyn Write) -> (u8, io::Result<()>) {
    let mut files = Files::default();
    // Freeing a large run piece by piece would only delay the exit.
    let run = std::mem::ManuallyDrop::new(arguments.scenario.run(&mut files));
    (if run.is_whole() { 0 } else { 2 }, print(&run, arguments, &files, out))
}

fn print(run: &Run, arguments: &Arguments, files: &Files, out: &mut dyn Write) -> io::Result<()> {
    let file_of = &|line| files.place_of(line);
    let mut diagram = |format| {
        text::write_diagnostics(run, file_of, &mut io::stderr())?;
        let last = FrameRequest { step: run.last_step(), ..FrameRequest::default() };
        let drawn = run.is_simulated().then(|| {
            export(run, &mut Replay::default(), &last, format, &DiagramGrouping::Topology)
        });
        out.write_all(drawn.unwrap_or_default().as_bytes())
    };
    match arguments.format {
        Format::Mermaid => diagram(ExportFormat::Mermaid)?,
        Format::Svg => diagram(ExportFormat::Svg { dark: false })?,
        Format::Text => text::write(run, !arguments.no_steps, file_of, &mut *out)?,
        Format::Json => {
            json::write(run, !arguments.no_steps, file_of, &mut *out)?;
            writeln!(out)?;
        }
    }
    Ok(())
}
