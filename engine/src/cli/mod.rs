//! The `skewlab` command: the only part of the crate that does I/O.

mod files;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::export::view::FrameRequest;
use crate::export::{json, text};
use crate::playground::{DiagramGrouping, ExportFormat, export};
use crate::simulation::{ClusterSource, Replay, Run, Scenario};
use files::Files;

/// Shows where Kubernetes puts pods under topology spread constraints, and why.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Places the pods and explains each step. Exits 0 if it simulated, Pending pods or not, and 2 if it could not
    Run(RunArguments),
}

#[derive(Args)]
struct RunArguments {
    /// Manifests in YAML or JSON, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// Replaces the input's Nodes: default, h100-racks, mixed, one-zone, uneven-zones, kubeadm, eks, gke, or ZONESxRACKSxNODES
    #[arg(long, value_name = "PRESET")]
    cluster: Option<String>,
    /// Decides ties and timing
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A command to run once the cluster is quiet, such as "drain gpu-a1". Can be repeated
    #[arg(long, value_name = "COMMAND")]
    then: Vec<String>,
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

pub fn main() -> ExitCode {
    let Command::Run(arguments) = Cli::parse().command;
    let mut files = Files::default();
    let mut scenario = Scenario::new(files.read_all(&arguments.files));
    scenario.cluster = arguments.cluster.as_deref().map_or(scenario.cluster, ClusterSource::named);
    scenario.seed = arguments.seed.unwrap_or(scenario.seed);
    scenario.commands = arguments.then.iter().map(|command| files.inline_into(command)).collect();
    let run = match std::mem::take(&mut files.troubles) {
        troubles if troubles.is_empty() => Run::finished(scenario),
        troubles => Run::refused(troubles),
    };
    let status = match print(&run, &arguments, &files) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: cannot write the output: {error}");
            2
        }
        _ if run.is_whole() => 0,
        _ => 2,
    };
    // Freeing a large run piece by piece would only delay the exit.
    std::mem::forget(run);
    ExitCode::from(status)
}

fn print(run: &Run, arguments: &RunArguments, files: &Files) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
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
        Format::Text => text::write(run, !arguments.no_steps, file_of, &mut out)?,
        Format::Json => {
            json::write(run, !arguments.no_steps, file_of, &mut out)?;
            writeln!(out)?;
        }
    }
    out.flush()
}
