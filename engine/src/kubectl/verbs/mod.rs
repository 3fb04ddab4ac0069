//! The table of verbs. To add a command, add a row and write its function.

mod apply;
mod apply_node;
mod cloud;
mod delete;
mod get;
mod label;
mod load;
mod nodes;
mod patch;
mod rollout;
mod set_resources;
mod taint;
mod upgrade;
mod workloads;

pub use nodes::drain_command;
pub use patch::parse_patch;

use super::flags::*;
use super::output::RunAtStep;
use super::suggest::{self, Completer};
use super::{CommandError, CommandLine};
use crate::cluster::Cluster;
use crate::controllers::{ActionKind, ControlPlane, StepDescription};
use crate::simulation::Update;

/// A row names every flag that its function reads, apart from `-n`. Any other is refused.
const VERBS: &[Verb] = &[
    Verb::reads("get", get::get).completes(get::complete_get).flags(&[
        SELECTOR,
        FIELD_SELECTOR,
        ALL_NAMESPACES,
        OUTPUT,
        valued("label-columns").short('L'),
        valued("sort-by"),
        switch("show-labels"),
        switch("no-headers"),
    ]),
    Verb::reads("events", get::events)
        .flags(&[ALL_NAMESPACES, OUTPUT, switch("no-headers")])
        .unlisted(),
    Verb::reads("describe", get::describe).completes(get::complete_describe).flags(&[
        SELECTOR,
        FIELD_SELECTOR,
        ALL_NAMESPACES,
    ]),
    Verb::updates("scale", workloads::scale).completes(workloads::complete_scale).flags(&[
        SELECTOR,
        ALL,
        valued("replicas"),
        valued("current-replicas"),
    ]),
    Verb::updates("load", load::load).completes(load::complete).flags(&[
        SELECTOR,
        ALL,
        valued("pods"),
    ]),
    Verb::updates("rollout restart", rollout::restart)
        .completes(rollout::complete)
        .flags(&[SELECTOR]),
    Verb::updates("rollout undo", rollout::undo)
        .completes(rollout::complete)
        .flags(&[SELECTOR, valued("to-revision")]),
    Verb::reads("rollout status", rollout::status).completes(rollout::complete).flags(&[
        SELECTOR,
        valued("timeout"),
        switch("watch").short('w'),
    ]),
    Verb::reads("rollout history", rollout::history)
        .completes(rollout::complete)
        .flags(&[SELECTOR]),
    Verb::updates("rollout pause", rollout::pause).completes(rollout::complete).flags(&[SELECTOR]),
    Verb::updates("rollout resume", rollout::resume)
        .completes(rollout::complete)
        .flags(&[SELECTOR]),
    Verb::updates("set image", workloads::set_image).completes(workloads::complete_set).flags(&[
        SELECTOR,
        ALL,
        switch("record"),
    ]),
    Verb::updates("set resources", set_resources::set_resources)
        .completes(set_resources::complete)
        .flags(&[
            SELECTOR,
            ALL,
            valued("containers").short('c'),
            valued("requests"),
            valued("limits"),
        ]),
    Verb::updates("patch", patch::patch)
        .completes(patch::complete)
        .flags(&[valued("patch").short('p'), valued("type")]),
    Verb::updates("cordon", nodes::cordon).completes(suggest::nodes).flags(&[SELECTOR, ALL]),
    Verb::updates("uncordon", nodes::uncordon).completes(suggest::nodes).flags(&[SELECTOR, ALL]),
    Verb::updates("drain", nodes::drain).completes(nodes::complete_drain).flags(&[
        SELECTOR,
        ALL,
        valued("pod-selector"),
        valued("timeout"),
        valued("grace-period"),
        switch("force"),
        switch("ignore-daemonsets"),
        switch("delete-emptydir-data"),
        switch("delete-local-data"),
        switch("disable-eviction"),
    ]),
    Verb::updates("taint", taint::taint).completes(taint::complete).flags(&[
        SELECTOR,
        ALL,
        switch("overwrite"),
    ]),
    Verb::updates("label", label::label).completes(suggest::pods_or_nodes).flags(&[
        SELECTOR,
        FIELD_SELECTOR,
        ALL,
        ALL_NAMESPACES,
        switch("overwrite"),
    ]),
    Verb::updates("delete", delete::delete).completes(suggest::pods_or_nodes).flags(&[
        SELECTOR,
        FIELD_SELECTOR,
        ALL,
        ALL_NAMESPACES,
        valued("grace-period"),
        switch("now"),
        switch("force"),
        // The next command starts once the cluster is quiet, whether kubectl or its user waits.
        switch("wait"),
    ]),
    Verb::updates("apply", apply::apply).flags(&[FILENAME]),
    Verb::updates("create", apply::create).flags(&[FILENAME]).unlisted(),
    Verb::updates("fail", nodes::fail).completes(suggest::nodes).flags(&[
        SELECTOR,
        ALL,
        switch("delete"),
    ]),
    Verb::updates("recover", nodes::recover).completes(suggest::nodes).flags(&[SELECTOR, ALL]),
    Verb::updates("upgrade", upgrade::upgrade).completes(suggest::nodes).flags(&[
        SELECTOR,
        ALL,
        valued("max-surge"),
        valued("max-unavailable"),
    ]),
    Verb::updates("deschedule", workloads::deschedule),
    Verb::updates("exhaust", cloud::exhaust)
        .completes(cloud::complete_offerings)
        .flags(&[ALL])
        .unlisted(),
    Verb::updates("restock", cloud::restock)
        .completes(cloud::complete_offerings)
        .flags(&[ALL])
        .unlisted(),
    Verb::updates("interrupt", cloud::interrupt)
        .completes(suggest::nodes)
        .flags(&[SELECTOR, ALL])
        .unlisted(),
    Verb::updates("sleep", cloud::sleep).unlisted(),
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

/// A flag may come before its verb, so every line is read with all of these. Those with a letter
/// are the commonest, and are offered first for a typo.
pub fn known_flags() -> Vec<Flag> {
    let own = VERBS.iter().flat_map(|verb| verb.flags);
    let mut flags: Vec<_> = [NAMESPACE].iter().chain(own).copied().collect();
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
    let (verb, rest) = split(&words).ok_or_else(|| unknown_verb(&words, line))?;
    let takes =
        |name: &str| name == NAMESPACE.name || verb.flags.iter().any(|flag| flag.name == name);
    let Some(other) = line.flag_names().find(|name| !takes(name)) else { return Ok((verb, rest)) };
    let own = verb.flags.iter().chain([&NAMESPACE]).map(|flag| format!("--{}", flag.name));
    let own = own.collect::<Vec<_>>().join(", ");
    // Without the flag a change could hit other objects, so only a query is offered again.
    let is_safe = matches!(verb.function, VerbFunction::Reads(_)) && line.pipe.is_empty();
    Err(CommandError {
        message: format!("{} does not take --{other} here. It takes {own}.", verb.name),
        suggestions: Vec::from_iter(is_safe.then(|| line.spelled_out(takes))),
    })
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

/// For a verb that takes no names.
fn no_words(words: &[&str]) -> Checked<()> {
    match words.first() {
        Some(word) => Err(CommandError::new(format!("Unexpected argument {word:?}."))),
        None => Ok(()),
    }
}

/// kubectl goes on after an object that it cannot change. Returns the changes and the errors, or
/// refuses the command if it would change nothing.
fn as_far_as_possible<T>(each: impl Iterator<Item = Checked<T>>) -> Checked<(Vec<T>, Vec<String>)> {
    let (mut changes, mut errors) = (Vec::new(), Vec::new());
    for result in each {
        match result {
            Ok(change) => changes.push(change),
            Err(error) => errors.push(error),
        }
    }
    if changes.is_empty() && !errors.is_empty() {
        return Err(errors.swap_remove(0));
    }
    Ok((changes, errors.into_iter().map(|error| error.message).collect()))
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
