//! `skewlab link`.

use std::io::{self, Write};

use super::diagnostics::write_diagnostics;
use super::files::Files;
use super::scenario::ScenarioArguments;
use crate::kubectl;
use crate::model::{Code, Diagnostic};
use crate::report::text::printable;
use crate::simulation::Run;
use crate::stored::privacy::{self, Shared};
use crate::stored::{self, link};

#[derive(clap::Args)]
pub struct LinkArguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// Where the playground is served
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    base: String,
}

pub fn execute(arguments: &LinkArguments, out: &mut dyn Write) -> (u8, io::Result<()>) {
    let mut files = Files::default();
    let (fragment, Shared { note, caution, .. }) = match share(&arguments.scenario, &mut files) {
        Ok(shared) => shared,
        Err(run) => return (2, write_diagnostics(&run, &files, &mut anstream::stderr())),
    };
    note.inspect(|note| eprintln!("note: {}", printable(note)));
    caution.inspect(|caution| eprintln!("warning: {}", printable(caution)));
    let base = arguments.base.split('#').next().unwrap_or_default();
    (0, writeln!(out, "{base}#{fragment}"))
}

/// The error is a run whose diagnostics say why there is no link.
fn share(arguments: &ScenarioArguments, files: &mut Files) -> Result<(String, Shared), Box<Run>> {
    let refuse = |diagnostic| Box::new(Run::refused(vec![diagnostic], kubectl::INTERPRETER));
    let document = arguments.document(files);
    let shared = match files.lesson.as_deref().filter(|_| arguments.is_one_file()) {
        Some(lesson) => privacy::share_lesson(lesson).map_err(|diagnostic| {
            refuse(Diagnostic::error(diagnostic.code, stored::describe(&diagnostic, lesson)))
        })?,
        None if !files.errors.is_empty() => {
            return Err(Run::refused(files.errors.clone(), kubectl::INTERPRETER).into());
        }
        None => {
            let started = kubectl::start_run(document.scenario.clone());
            if !started.is_simulated() {
                return Err(started.into());
            }
            privacy::share_scenario(&document).map_err(|diagnostic| refuse(*diagnostic))?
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
