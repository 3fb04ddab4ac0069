//! `skewlab link`.

use std::io::{self, Write};

use super::diagnostics::write_diagnostics;
use super::files::Files;
use super::scenario::{ExpectArguments, ScenarioArguments};
use crate::kubectl;
use crate::lesson;
use crate::model::{Code, Diagnostic};
use crate::report::text::printable;
use crate::simulation::Run;
use crate::stored::privacy::{self, ShareOptions, Shared};
use crate::stored::{self, link};

#[derive(clap::Args)]
pub struct LinkArguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    #[command(flatten)]
    expect: ExpectArguments,
    /// Where the playground is served
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    base: String,
    /// Keeps everything but Secrets. Otherwise the link holds only what bears on the run
    #[arg(long)]
    as_written: bool,
    /// Gives nodes, namespaces and images neutral names. Ties may then fall differently
    #[arg(long)]
    replace_names: bool,
}

pub fn execute(arguments: &LinkArguments, out: &mut dyn Write) -> (u8, io::Result<()>) {
    let mut files = Files::default();
    let (fragment, Shared { note, .. }) = match share(arguments, &mut files) {
        Ok(shared) => shared,
        Err(run) => return (2, write_diagnostics(&run, &files, &mut anstream::stderr())),
    };
    if let Some(note) = note {
        // The link matters more than its note, and standard error may be closed.
        _ = writeln!(io::stderr(), "note: {}", printable(&note));
    }
    (0, writeln!(out, "{}", address(&arguments.base, &fragment)))
}

pub fn address(base: &str, fragment: &str) -> String {
    format!("{}#{fragment}", base.split('#').next().unwrap_or_default())
}

/// The error is a run whose diagnostics say why there is no link.
fn share(link: &LinkArguments, files: &mut Files) -> Result<(String, Shared), Box<Run>> {
    let refuse = |diagnostic| Box::new(Run::refused(vec![diagnostic], kubectl::INTERPRETER));
    let arguments = &link.scenario;
    let options = ShareOptions { as_written: link.as_written, replaces_names: link.replace_names };
    let mut document = arguments.document(files);
    link.expect.add_to(&mut document.scenario);
    let is_alone = arguments.is_one_file() && link.expect.expect.is_empty();
    let shared = match files.lesson.as_deref().filter(|_| is_alone) {
        Some(text) => lesson::share(text, options).map_err(|diagnostic| {
            refuse(Diagnostic::error(diagnostic.code, stored::describe(&diagnostic, text)))
        })?,
        None if !files.errors.is_empty() => {
            return Err(Run::refused(files.errors.clone(), kubectl::INTERPRETER).into());
        }
        None => {
            let started = kubectl::start_run(document.scenario.clone());
            if !started.is_simulated() {
                return Err(started.into());
            }
            privacy::share_scenario(&document, options).map_err(|diagnostic| refuse(*diagnostic))?
        }
    };
    let fragment = shared.fragment.clone().ok_or_else(|| {
        let message = format!(
            "This is too long for a link, which holds {} characters and unpacks to {} MB at most.",
            link::MOST_CHARACTERS,
            link::MOST_BYTES >> 20
        );
        let hint = "Send the files themselves: they open when dropped on the page.";
        refuse(Diagnostic::error(Code::Limit, message).hint(hint))
    })?;
    Ok((fragment, shared))
}
