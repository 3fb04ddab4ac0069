//! The `skewlab` command: the only part of the crate that does I/O.

mod check;
mod diagnostics;
mod directory;
mod excerpt;
mod files;
mod link;
mod run;
mod scenario;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    Run(run::RunArguments),
    /// Prints diagnoses, lints, tried fixes, expectations and the survival table. Exits 1 on an error or a warning
    Check(check::CheckArguments),
    /// Prints a URL that opens the scenario in the playground
    Link(link::LinkArguments),
}

pub fn main() -> ExitCode {
    let out = &mut BufWriter::new(io::stdout().lock());
    let (status, written) = match Cli::parse().command {
        Command::Run(arguments) => run::execute(&arguments, out),
        Command::Check(arguments) => check::execute(&arguments, out),
        Command::Link(arguments) => link::execute(&arguments, out),
    };
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            _ = writeln!(io::stderr(), "error: cannot write the output: {error}");
            ExitCode::from(2)
        }
        _ => ExitCode::from(status),
    }
}
