//! The table of verbs. To add a command, add a row and write its function.

mod apply;
mod delete;
mod get;
mod label;
mod nodes;
mod rollout;
mod taint;
mod workloads;

use super::flags::{COMMON_FLAGS, Flag, switch, valued};
use super::output::RunAtStep;
use super::suggest::{self, Completer};
use super::{CommandError, CommandLine};
use crate::cluster::Cluster;
use crate::controllers::{ActionKind, ControlPlane, StepDescription};
use crate::simulation::Update;

const VERBS: &[Verb] = &[
    Verb::reads("get", get::get).completes(get::complete_get).flags(&[
        valued("output").short('o'),
        valued("label-columns").short('L'),
        switch("watch").short('w'),
        valued("sort-by"),
        valued("field-selector"),
        switch("show-labels"),
        switch("no-headers"),
    ]),
    Verb::reads("events", get::events).unlisted(),
    Verb::reads("describe", get::describe).completes(get::complete_describe),
    Verb::updates("scale", workloads::scale)
        .completes(workloads::complete_scale)
        .flags(&[valued("replicas")]),
    Verb::updates("rollout restart", rollout::restart).completes(rollout::complete),
    Verb::updates("rollout undo", rollout::undo)
        .completes(rollout::complete)
        .flags(&[valued("to-revision")]),
    Verb::reads("rollout status", rollout::status)
        .completes(rollout::complete)
        .flags(&[valued("timeout")]),
    Verb::updates("rollout pause", rollout::pause).completes(rollout::complete),
    Verb::updates("rollout resume", rollout::resume).completes(rollout::complete),
    Verb::updates("set image", workloads::set_image)
        .completes(workloads::complete_set)
        .flags(&[switch("record")]),
    Verb::updates("cordon", nodes::cordon).completes(suggest::nodes),
    Verb::updates("uncordon", nodes::uncordon).completes(suggest::nodes),
    Verb::updates("drain", nodes::drain).completes(nodes::complete_drain).flags(&[
        valued("timeout"),
        valued("grace-period"),
        switch("force"),
        switch("ignore-daemonsets"),
        switch("delete-emptydir-data"),
        switch("delete-local-data"),
        switch("disable-eviction"),
    ]),
    Verb::updates("taint", taint::taint).completes(taint::complete).flags(&[switch("overwrite")]),
    Verb::updates("label", label::label)
        .completes(suggest::pods_or_nodes)
        .flags(&[switch("overwrite")]),
    Verb::updates("delete", delete::delete).completes(suggest::pods_or_nodes).flags(&[
        valued("grace-period"),
        switch("force"),
        switch("wait"),
    ]),
    Verb::updates("apply", apply::apply)
        .flags(&[valued("filename").short('f'), switch("server-side")]),
    Verb::updates("create", apply::apply).flags(&[valued("filename").short('f')]).unlisted(),
    Verb::updates("fail", nodes::fail).completes(suggest::nodes),
    Verb::updates("recover", nodes::recover).completes(suggest::nodes),
    Verb::updates("deschedule", workloads::deschedule),
];

pub struct Verb {
    /// One word, or two for a member of a family such as `rollout`.
    name: &'static str,
    flags: &'static [Flag],
    pub function: VerbFunction,
    pub completer: Completer,
    /// Whether messages and suggestions name it.
    is_listed: bool,
}

/// Each is given the words after the verb. It checks them and finds the objects, and returns
/// the rest of its work as a closure, so that a line can be checked without being run.
pub enum VerbFunction {
    Reads(fn(&[&str], &CommandLine, &Cluster) -> Checked<Printer>),
    Updates(fn(&[&str], &CommandLine, &Cluster) -> Checked<Update>),
}

type Checked<T> = Result<T, CommandError>;
type Printer = Box<dyn FnOnce(RunAtStep, &CommandLine) -> Checked<String>>;

impl Verb {
    const fn new(name: &'static str, function: VerbFunction) -> Self {
        Self { name, function, flags: &[], completer: |_, _| Vec::new(), is_listed: true }
    }

    const fn reads(
        name: &'static str,
        read: fn(&[&str], &CommandLine, &Cluster) -> Checked<Printer>,
    ) -> Self {
        Self::new(name, VerbFunction::Reads(read))
    }

    const fn updates(
        name: &'static str,
        update: fn(&[&str], &CommandLine, &Cluster) -> Checked<Update>,
    ) -> Self {
        Self::new(name, VerbFunction::Updates(update))
    }

    const fn flags(self, flags: &'static [Flag]) -> Self {
        Self { flags, ..self }
    }

    const fn completes(self, completer: Completer) -> Self {
        Self { completer, ..self }
    }

    const fn unlisted(self) -> Self {
        Self { is_listed: false, ..self }
    }
}

/// A flag may come before its verb, so every line is read with all of these, and a verb ignores
/// the flags of others. Those with a letter are the commonest, and are offered first for a typo.
pub fn known_flags() -> Vec<Flag> {
    let own = VERBS.iter().flat_map(|verb| verb.flags);
    let mut flags: Vec<_> = COMMON_FLAGS.iter().chain(own).copied().collect();
    flags.sort_by_key(|flag| flag.letter.is_none());
    flags
}

/// The word that each command begins with.
pub fn first_words() -> Vec<&'static str> {
    let listed = VERBS.iter().filter(|verb| verb.is_listed);
    let mut words: Vec<_> = listed.filter_map(|verb| verb.name.split(' ').next()).collect();
    words.dedup();
    words
}

/// The second words of a family of verbs.
pub fn family(first_word: &str) -> Vec<&'static str> {
    VERBS.iter().filter_map(|verb| verb.name.strip_prefix(first_word)?.strip_prefix(' ')).collect()
}

/// The verb that `words` begin with, and the words after it.
pub fn split<'a>(words: &[&'a str]) -> Option<(&'static Verb, Vec<&'a str>)> {
    VERBS.iter().find_map(|verb| {
        let (name, rest) = words.split_at_checked(verb.name.split(' ').count())?;
        verb.name.split(' ').eq(name.iter().copied()).then(|| (verb, rest.to_vec()))
    })
}

pub fn find(line: &CommandLine) -> Checked<(&'static Verb, Vec<&str>)> {
    let words: Vec<_> = line.words.iter().map(String::as_str).collect();
    split(&words).ok_or_else(|| unknown_verb(&words, line))
}

fn unknown_verb(words: &[&str], line: &CommandLine) -> CommandError {
    let all = format!("The commands are {}.", first_words().join(", "));
    let Some(&first) = words.first() else { return CommandError::new(all) };
    let members = family(first);
    if !members.is_empty() {
        let message = format!("{first} takes one of {}.", members.join(", "));
        return line.unknown(message, words.get(1).unwrap_or(&""), members);
    }
    let mut error = line.unknown(format!("unknown command {first:?}."), first, first_words());
    if error.suggestions.is_empty() {
        error.message = format!("{} {all}", error.message);
    }
    error
}

/// The result of a verb whose change cannot fail once its line has been checked.
fn update(change: impl FnOnce(&mut ControlPlane) -> StepDescription + 'static) -> Checked<Update> {
    Ok(Box::new(|context| Ok(change(context.plane))))
}

fn description(summary: impl Into<String>, output: Vec<String>) -> StepDescription {
    StepDescription { output, ..StepDescription::new(ActionKind::Command, "", summary) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_is_written_the_same_way_in_every_row() {
        let flags = known_flags();
        for flag in &flags {
            let is_alike = |other: &&Flag| {
                other.name == flag.name || other.letter.is_some() && other.letter == flag.letter
            };
            for other in flags.iter().filter(is_alike) {
                assert_eq!(
                    (other.name, other.letter, other.takes_value),
                    (flag.name, flag.letter, flag.takes_value)
                );
            }
        }
    }

    #[test]
    fn no_row_is_hidden_by_an_earlier_one() {
        for verb in VERBS {
            let words: Vec<_> = verb.name.split(' ').collect();
            assert_eq!(split(&words).map(|(found, _)| found.name), Some(verb.name));
        }
    }
}
