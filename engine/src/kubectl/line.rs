//! A command line split into words, flags, pipe stages and a here-document.

use super::flags::{Flag, truth};
use super::{CommandError, verbs};
use crate::model::{Text, words};

const LONGEST_LINE: usize = 1 << 18;

#[derive(Clone, Debug, Default)]
pub struct CommandLine {
    /// As typed, without any here-document.
    pub text: String,
    /// The verb and its arguments.
    pub words: Vec<String>,
    flags: Vec<(&'static str, String)>,
    /// The programs that the output is piped through.
    pub pipe: Vec<Vec<String>>,
    /// Starts with a line break, so that its lines are numbered as in the command.
    pub here_document: Option<String>,
}

/// The command without its comments, continuations and here-document.
pub fn first_line(text: &str) -> String {
    let (head, _) = split_here_document(text);
    let head = head.split_once("<<").map_or(&*head, |(before, _)| before);
    head.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(300).collect()
}

/// Gives a command its manifests as a here-document.
pub fn with_manifests(command: &str, manifests: &str) -> String {
    format!("{command} <<EOF\n{}\nEOF", manifests.trim_end())
}

fn split_here_document(text: &str) -> (String, Option<String>) {
    let (mut head, mut lines) = (String::new(), text.split_inclusive('\n'));
    while let Some(line) = lines.next() {
        let bare = line.trim();
        if bare.starts_with('#') {
            continue;
        }
        let Some((_, marker)) = bare.split_once("<<") else {
            head += &bare
                .strip_suffix('\\')
                .map_or(format!("{bare}\n"), |continued| format!("{continued} "));
            continue;
        };
        let marker = marker
            .trim_start_matches(['-', ' '])
            .split([' ', '|'])
            .next()
            .unwrap_or_default()
            .trim_matches(['\'', '"']);
        let body: String = lines.by_ref().collect();
        let body = body.trim_end();
        let body = body
            .strip_suffix(marker)
            .filter(|rest| rest.trim_end_matches(' ').ends_with('\n'))
            .unwrap_or(body);
        return (head + bare, Some(format!("\n{body}")));
    }
    (head.trim().into(), None)
}

/// Cuts at each `|` outside quotes, up to a comment.
fn stages(head: &str) -> Vec<&str> {
    let (mut stages, mut start, mut quote, mut previous) = (Vec::new(), 0, None, ' ');
    for (index, letter) in head.char_indices() {
        match (quote, letter) {
            _ if previous == '\\' && quote != Some('\'') => {}
            (None, '#') if previous.is_whitespace() => break,
            (None, '\'' | '"') => quote = Some(letter),
            (None, '|') => stages.push(&head[std::mem::replace(&mut start, index + 1)..index]),
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
        previous = letter;
    }
    stages.push(&head[start..]);
    stages
}

fn invalid(flag: &str, value: &str, wanted: &str) -> CommandError {
    CommandError::new(format!("invalid argument {value:?} for \"--{flag}\" flag: write {wanted}."))
}

impl CommandLine {
    pub fn parse(text: &str) -> Result<Self, CommandError> {
        let (head, here_document) = split_here_document(text);
        if head.len() > LONGEST_LINE {
            return Err(CommandError::new(format!(
                "A command is limited to {LONGEST_LINE} characters."
            )));
        }
        let split =
            |stage| shlex::split(stage).ok_or_else(|| CommandError::new("A quote is not closed."));
        let mut pipe = stages(&head).into_iter().map(split).collect::<Result<Vec<_>, _>>()?;
        if here_document.is_some()
            && pipe.len() > 1
            && pipe[0].first().is_some_and(|program| program == "cat")
        {
            pipe.remove(0);
        }
        let mut own = pipe.remove(0);
        if head.lines().count() > 1 || own.iter().any(|word| word == "&&" || word.ends_with(';')) {
            return Err(CommandError::new("Give one command at a time."));
        }
        own.truncate(own.iter().position(|word| word.starts_with("<<")).unwrap_or(own.len()));
        let mut line = Self { text: head, pipe, here_document, ..Self::default() };
        let mut words =
            own.into_iter().skip_while(|word| ["$", "kubectl", "k"].contains(&word.as_str()));
        while let Some(word) = words.next() {
            match word.strip_prefix('-').filter(|rest| !rest.is_empty()) {
                Some(flag) => {
                    let mut left = Some(flag);
                    while let Some(flag) = left {
                        left = line.take_flag(flag, &mut words)?;
                    }
                }
                None => line.words.push(word),
            }
        }
        Ok(line)
    }

    /// `flag` has lost its first dash. Returns the letters after a switch, as `owide` in `-Aowide`.
    fn take_flag<'a>(
        &mut self,
        flag: &'a str,
        rest: &mut impl Iterator<Item = String>,
    ) -> Result<Option<&'a str>, CommandError> {
        let (name, attached) = match flag.strip_prefix('-') {
            Some(long) => {
                long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)))
            }
            None => {
                let (letter, value) = flag.split_at(flag.chars().next().map_or(0, char::len_utf8));
                (
                    letter,
                    Some(value.strip_prefix('=').unwrap_or(value))
                        .filter(|value| !value.is_empty()),
                )
            }
        };
        let known = verbs::known_flags();
        let Some(&Flag { name: long, takes_value, .. }) =
            known.iter().find(|flag| flag.is_named(name))
        else {
            return Err(self.unknown(
                format!("The flag -{flag} is not known here."),
                name,
                known.iter().map(|flag| flag.name),
            ));
        };
        let is_bundle = !takes_value && !flag.starts_with('-') && !flag[1..].starts_with('=');
        let value = match attached.filter(|_| !is_bundle) {
            Some(value) if takes_value => value.to_owned(),
            Some(value) => {
                truth(value).ok_or_else(|| invalid(long, value, "true or false"))?.to_string()
            }
            None if takes_value => rest
                .next()
                .ok_or_else(|| CommandError::new(format!("flag needs an argument: --{long}")))?,
            None => "true".into(),
        };
        self.flags.push((long, value));
        Ok(attached.filter(|_| is_bundle))
    }

    pub fn flag_names(&self) -> impl Iterator<Item = &'static str> {
        self.flags.iter().map(|(name, _)| *name)
    }

    /// The verb, its words and its flags, in that order and without any pipe.
    pub fn spelled_out(&self, keeps: impl Fn(&str) -> bool) -> String {
        let flags = self.flags.iter().filter(|(name, _)| keeps(name));
        let flags = flags.map(|(name, value)| format!("--{name}={}", words::shell_word(value)));
        let words = self.words.iter().map(|word| words::shell_word(word));
        words.chain(flags).collect::<Vec<_>>().join(" ")
    }

    pub fn integer(&self, flag: &str) -> Result<Option<i64>, CommandError> {
        let parse = |text: &str| {
            text.parse::<i32>().map(i64::from).map_err(|_| invalid(flag, text, "a whole number"))
        };
        self.value(flag).map(parse).transpose()
    }

    /// `--grace-period`. A negative one leaves each pod its own.
    pub fn grace_seconds(&self) -> Result<Option<i64>, CommandError> {
        Ok(self.integer("grace-period")?.filter(|seconds| *seconds >= 0))
    }

    /// `--timeout`, where zero means none.
    pub fn timeout_ms(&self) -> Result<Option<i64>, CommandError> {
        let Some(text) = self.value("timeout").filter(|text| *text != "0") else { return Ok(None) };
        let wait = words::parse_duration(text);
        let wait = wait.ok_or_else(|| invalid("timeout", text, "a time such as 90s or 5m"))?;
        Ok((wait > 0).then_some(wait))
    }

    pub fn values(&self, flag: &str) -> impl Iterator<Item = &str> {
        self.flags.iter().filter(move |(name, _)| *name == flag).map(|(_, value)| value.as_str())
    }

    pub fn value(&self, flag: &str) -> Option<&str> {
        self.values(flag).last()
    }

    pub fn has(&self, flag: &str) -> bool {
        self.value(flag).is_some_and(|value| value != "false")
    }

    /// `None` for all namespaces.
    pub fn namespace(&self) -> Option<Text> {
        (!self.has("all-namespaces")).then(|| self.value("namespace").unwrap_or("default").into())
    }

    /// The same line with its last `old` changed.
    pub fn replacing(&self, old: &str, new: &str) -> String {
        let end = stages(&self.text)[0].len();
        self.text[..end].rfind(old).map_or(self.text.clone(), |at| {
            format!("{}{new}{}", &self.text[..at], &self.text[at + old.len()..])
        })
    }

    /// An error that names the nearest candidate for `word`, and offers the line with it.
    pub fn unknown<'a>(
        &self,
        message: String,
        word: &str,
        candidates: impl IntoIterator<Item = &'a str> + Clone,
    ) -> CommandError {
        let by_prefix = || {
            candidates
                .clone()
                .into_iter()
                .find(|name| word.len() > 1 && (name.starts_with(word) || word.starts_with(name)))
        };
        match words::nearest(word, candidates.clone()).or_else(by_prefix) {
            Some(meant) => CommandError {
                message: format!("{message} Did you mean {meant}?"),
                suggestions: vec![self.replacing(word, meant)],
            },
            None => CommandError::new(message),
        }
    }
}
