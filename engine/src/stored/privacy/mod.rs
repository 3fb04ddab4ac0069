//! Readies a scenario or a lesson for other people, and a scenario for the browser's storage.

mod names;
mod secrets;

use serde::{Deserialize, Serialize};

use super::{Document, ParsedFile, Read, link, yaml};
use crate::kubectl;
use crate::manifest::essentials::{LeftOut, essentials};
use crate::manifest::{LEFT_OUT, Options};
use crate::model::{Code, Diagnostic};
use crate::simulation::{ClusterSource, Scenario, options_of};

/// The first line of a save that lacks some.
pub const SECRETS_LEFT_OUT: &str = "# The values of Secrets were left out.\n";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShareOptions {
    /// Keeps everything but Secrets, and not only what bears on the run.
    pub as_written: bool,
    /// Of nodes, namespaces and images. It does not apply to a lesson, whose prose has them too.
    pub replaces_names: bool,
}

/// A scenario or lesson as it leaves the user's hands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub file: String,
    /// The file as a link's fragment, unless it is too long for one.
    pub fragment: Option<String>,
    /// Says what was left out.
    pub note: Option<String>,
}

pub fn share_scenario(document: &Document, options: ShareOptions) -> Read<Shared> {
    let (mut filter, mut document) = (Filter::new(options), document.clone());
    for scenario in document.scenarios_mut() {
        filter.scenario(scenario)?;
    }
    if options.replaces_names {
        names::replace_names(&mut document);
    }
    Ok(filter.finish(document.write()))
}

/// The lesson's own text is kept for its comments, unless something has to go.
pub fn share_lesson(text: &str, options: ShareOptions) -> Read<Shared> {
    let mut filter = Filter::new(options);
    let (mut error, mut is_changed) = (None, false);
    let file = yaml::write_edited(ParsedFile::parse(text)?.tree(), &mut |key, old| {
        let new = match key {
            "manifests" | "nodes" => filter.manifests(old, Options::default()),
            "commands" => filter.command(old, Options::default()),
            _ => secrets::without_secrets(old, &mut filter.left_out),
        };
        match new {
            Ok(new) => is_changed |= std::mem::replace(old, new) != *old,
            Err(new) => error = Some(new),
        }
    });
    let as_written = || text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    error.map_or_else(|| Ok(filter.finish(if is_changed { file } else { as_written() })), Err)
}

/// With only what bears on its run.
pub fn essential_scenario(mut scenario: Scenario) -> Read<Scenario> {
    Filter::new(ShareOptions::default()).scenario(&mut scenario).map(|()| scenario)
}

/// The same for one text of manifests.
pub fn essential_manifests(text: &str, options: Options) -> Read<String> {
    Filter::new(ShareOptions::default()).manifests(text, options)
}

/// The text of a save. Other sites may share the storage, as on a GitHub project page.
pub fn save_text(document: &Document) -> String {
    let mut saved = document.clone();
    for scenario in saved.scenarios_mut() {
        scenario.manifests = secrets::without_values(&scenario.manifests).into();
        if let ClusterSource::Nodes(nodes) = &mut scenario.cluster {
            *nodes = secrets::without_values(nodes).into();
        }
        for command in &mut scenario.commands {
            let (head, manifests, end) = kubectl::split_at_manifests(command);
            *command = [head, manifests, end].map(secrets::without_values).concat();
        }
    }
    format!("{}{}", if saved == *document { "" } else { SECRETS_LEFT_OUT }, saved.write())
}

struct Filter {
    as_written: bool,
    left_out: LeftOut,
    patch_texts: kubectl::PatchTexts,
}

impl Filter {
    fn new(options: ShareOptions) -> Self {
        Self {
            as_written: options.as_written,
            left_out: LeftOut::default(),
            patch_texts: Default::default(),
        }
    }

    fn scenario(&mut self, scenario: &mut Scenario) -> Read<()> {
        let options = options_of(scenario);
        scenario.manifests = self.manifests(&scenario.manifests, options)?.into();
        if let ClusterSource::Nodes(nodes) = &mut scenario.cluster {
            *nodes = self.manifests(nodes, Options::default())?.into();
        }
        for command in &mut scenario.commands {
            *command = self.command(command, options)?;
        }
        Ok(())
    }

    fn manifests(&mut self, text: &str, options: Options) -> Read<String> {
        let plain = |text: &str| text.replace("\r\n", "\n");
        if self.as_written {
            return secrets::without_secrets(&plain(text), &mut self.left_out);
        }
        essentials(text, options, &mut self.left_out).map(|text| plain(&text)).map_err(|cause| {
            let message = format!(
                "The text has an error, so what is private in it cannot be told from the rest. {}",
                cause.message
            );
            let hint = cause.hint.map_or(String::new(), |hint| hint + " ");
            Diagnostic::error(Code::Secret, message)
                .hint(hint + "Fix the error, or share it as written.")
                .into()
        })
    }

    fn command(&mut self, command: &str, options: Options) -> Read<String> {
        if !self.as_written && !kubectl::is_known(command) {
            // It still takes its step and its time, and the flag keeps it refused.
            let words =
                command.split_whitespace().take_while(|word| word.chars().all(char::is_alphabetic));
            let short = format!("{} --{LEFT_OUT}", words.take(2).collect::<Vec<_>>().join(" "));
            self.left_out.has_refused_commands |= short != command;
            return Ok(short);
        }
        if !self.as_written
            && let Some(short) = self.patch_texts.without_private(command)
        {
            self.left_out.has_patch_text |= !self.patch_texts.is_empty();
            return Ok(short);
        }
        let (head, manifests, end) = kubectl::split_at_manifests(command);
        let head = secrets::without_literals(head, &mut self.left_out);
        // A here-document is read after a line break, and generated names depend on their offsets.
        let manifests = self.manifests(&format!("\n{manifests}"), options)?;
        Ok([&head, manifests.strip_prefix('\n').unwrap_or(&manifests), end].concat())
    }

    fn finish(self, file: String) -> Shared {
        Shared { fragment: link::pack(&file), file, note: self.left_out.sentence() }
    }
}
