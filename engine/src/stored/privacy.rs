//! Readies a scenario or lesson for other people: Secrets go, and what may be private is named.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::scenario_file::ScenarioFile;
use super::{Document, ParsedFile, Read, link, values_of, yaml};
use crate::manifest::{syntax, without_skipped};
use crate::model::{Code, Diagnostic, Diagnostics, Source, words};

/// A scenario or lesson as it leaves the user's hands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub file: String,
    /// The file as a link's fragment, unless it is too long for one.
    pub fragment: Option<String>,
    /// Says what was left out.
    pub note: Option<String>,
    /// Names what is in it and may be private.
    pub caution: Option<String>,
}

/// A link that would be too long goes without the skipped documents. The file keeps them.
pub fn share_scenario(document: &Document) -> Read<Shared> {
    let mut shared = share(&ScenarioFile::new(document), None)?;
    if shared.fragment.is_none()
        && let Some(shortened) = without_skipped(&document.scenario.manifests)
    {
        let mut shorter = document.clone();
        shorter.scenario.manifests = shortened.text.into();
        shared.fragment = share(&ScenarioFile::new(&shorter), None)?.fragment;
        if shared.fragment.is_some() {
            let note = format!("The link leaves out {}.", shortened.left_out);
            shared.note = Some(shared.note.map_or(note.clone(), |first| format!("{first} {note}")));
        }
    }
    Ok(shared)
}

pub fn share_lesson(text: &str) -> Read<Shared> {
    share(ParsedFile::parse(text)?.tree(), Some(text))
}

/// `written` is kept for its comments, unless a Secret has to go.
fn share(file: &impl Serialize, written: Option<&str>) -> Read<Shared> {
    let mut scan = PrivacyScan::default();
    let cleaned =
        yaml::write_edited(file, &mut |text| *text = scan.cleaned(text.replace("\r\n", "\n")));
    if scan.unreadable_secret {
        let message = "A Secret is in text with an error, so it cannot be left out.";
        return Err(Diagnostic::error(Code::Secret, message)
            .hint("Remove it or fix the error.")
            .into());
    }
    let file = match written.filter(|_| scan.secrets == 0) {
        Some(text) => text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
        None => cleaned,
    };
    let PrivacyScan { secrets, private, .. } = scan;
    let were = words::agree(secrets, "was", "were");
    Ok(Shared {
        fragment: link::pack(&file),
        file,
        note: (secrets > 0)
            .then(|| format!("{} {were} left out.", words::count(secrets, "Secret"))),
        caution: (!private.is_empty()).then(|| {
            let held = words::list(private);
            format!("This holds {held}, which may be private. Whoever gets it can read them.")
        }),
    })
}

#[derive(Default)]
struct PrivacyScan {
    secrets: usize,
    unreadable_secret: bool,
    private: Vec<&'static str>,
}

impl PrivacyScan {
    fn cleaned(&mut self, mut text: String) -> String {
        if text.contains("create secret") {
            text = self.without_literals(&text);
        }
        if text.contains("Secret") {
            text = self.without_secrets(text);
        }
        self.notice_private(&text);
        text
    }

    /// Cuts the values off `kubectl create secret`, which pastes often bring along.
    fn without_literals(&mut self, text: &str) -> String {
        let lines: Vec<_> =
            text.split('\n').filter_map(|line| line.split("--from-literal").next()).collect();
        let kept = lines.join("\n");
        if kept.len() < text.len() {
            self.secrets += text.matches("create secret").count();
        }
        kept
    }

    fn without_secrets(&mut self, text: String) -> String {
        let diagnostics = &mut Diagnostics::default();
        let tidy = syntax::tidy(text.clone(), Source::Manifests, diagnostics);
        let within = here_document(&tidy);
        let (body, base) = (&tidy[within.clone()], within.start);
        let mut cuts: Vec<(Range<usize>, &str)> = Vec::new();
        syntax::read(body, Source::Manifests, diagnostics, &mut |object, _| {
            if object.tree.str_at(&["kind"]) != Some("Secret") {
                return;
            }
            // Several JSON objects can share a document.
            let is_json = body[object.document.range()].trim_start().starts_with('{');
            let span = if object.in_list || is_json { object.tree.span } else { object.document };
            let cut = base + span.start as usize..base + span.end as usize;
            cuts.push((cut, if object.in_list { "null" } else { "" }));
        });
        self.secrets += cuts.len();
        let (mut kept, mut from) = (String::new(), 0);
        for (cut, filler) in &cuts {
            let end = cut.start + tidy.get(cut.clone()).unwrap_or_default().trim_end().len();
            kept += tidy.get(from..cut.start).unwrap_or_default();
            kept += filler;
            from = from.max(end);
        }
        let kept = if cuts.is_empty() { text } else { kept + &tidy[from..] };
        self.unreadable_secret |= diagnostics.is_fatal() && holds_secret_data(&kept);
        kept
    }

    fn notice_private(&mut self, text: &str) {
        let has_values = has_key(text, "env") && has_key(text, "value");
        let signs = [
            ("env values", has_values || text.contains("set env ")),
            ("annotations", has_key(text, "annotations")),
            ("a Secret's data in a comment or within another object", holds_secret_data(text)),
        ];
        for (what, is_held) in signs {
            if is_held && !self.private.contains(&what) {
                self.private.push(what);
            }
        }
    }
}

/// The manifests of a command such as `apply -f - <<END`, or else the whole text.
fn here_document(text: &str) -> Range<usize> {
    let between = || {
        let (head, _) = text.split_once('\n')?;
        let (rest, marker) = text.trim_end().rsplit_once('\n')?;
        let closes = head.split_once("<<")?.1.contains(marker.trim());
        (closes && rest.len() > head.len()).then(|| head.len() + 1..rest.len() + 1)
    };
    between().unwrap_or(0..text.len())
}

fn has_key(text: &str, key: &str) -> bool {
    values_of(text, key).any(|value| !value.starts_with("{}") && !value.starts_with("[]"))
}

fn holds_secret_data(text: &str) -> bool {
    let is_secret = |kind: &str| {
        let rest = kind.strip_prefix("SecretList").or_else(|| kind.strip_prefix("Secret"));
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    values_of(text, "kind").any(is_secret) && (has_key(text, "data") || has_key(text, "stringData"))
}
