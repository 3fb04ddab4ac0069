//! Takes Secrets, or only their values, out of a text that otherwise stays whole.

use crate::manifest::essentials::LeftOut;
use crate::manifest::in_text::{after_colon, entry_range, indentation, value_range};
use crate::manifest::splice::{Splice, spliced};
use crate::manifest::{LEFT_OUT, Tree, syntax};
use crate::model::{Code, Diagnostic, Diagnostics, Source};
use crate::stored::{Read, values_of};

const DATA_KEYS: [&str; 2] = ["data", "stringData"];
/// kubectl keeps a copy of the whole object in it.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

fn is_secret(object: &Tree) -> bool {
    object.str_at(&["kind"]) == Some("Secret")
}

pub fn without_secrets(text: &str, left_out: &mut LeftOut) -> Read<String> {
    let text = without_literals(text, left_out);
    if !text.contains("Secret") {
        return Ok(text);
    }
    let diagnostics = &mut Diagnostics::default();
    let tidy = syntax::tidy(&text, Source::Manifests, diagnostics);
    let (mut cuts, mut is_merged) = (Vec::new(), false);
    syntax::read(&tidy, Source::Manifests, diagnostics, &mut |object, _| {
        if is_secret(&object.tree) {
            let document = tidy[object.document.range()].trim_end();
            let start = object.document.start as usize;
            // Several JSON objects can share a document.
            let range = match object.in_list || document.trim_start().starts_with('{') {
                true => value_range(&tidy, &object.tree),
                false => start..start + document.len(),
            };
            is_merged |= object.tree.has("spec");
            cuts.push(Splice { range, text: if object.in_list { "null" } else { "" }.into() });
        }
    });
    count_secrets(left_out, cuts.len());
    let kept = if cuts.is_empty() { text } else { spliced(&tidy, cuts) };
    let is_broken = || syntax::read_as_written(&kept, &mut drop).is_fatal();
    if diagnostics.is_fatal() && (is_merged || holds_secret_data(&kept)) {
        let message = "A Secret is in text with an error, so it cannot be left out.";
        let hint = "Remove it, or fix the error. Objects need a line with --- between them.";
        return Err(Diagnostic::error(Code::Secret, message).hint(hint).into());
    }
    if !diagnostics.is_fatal() && is_broken() {
        let message =
            "Another object uses an anchor that is in a Secret, so it cannot be left out.";
        let hint = "Move the anchor, or share only what bears on the run.";
        return Err(Diagnostic::error(Code::Secret, message).hint(hint).into());
    }
    Ok(kept)
}

fn count_secrets(left_out: &mut LeftOut, count: usize) {
    if count > 0 {
        *left_out.objects.entry("Secret".into()).or_default() += count;
    }
}

/// Cuts the values off `kubectl create secret`, which pastes often bring along.
pub fn without_literals(text: &str, left_out: &mut LeftOut) -> String {
    let commands = text.matches("create secret").count();
    if commands == 0 {
        return text.into();
    }
    let line = |line: &str| {
        let flags = ["--from-literal", "--docker-password"].iter().filter_map(|it| line.find(it));
        line[..flags.min().unwrap_or(line.len())].to_owned()
    };
    let kept = text.split('\n').map(line).collect::<Vec<_>>().join("\n");
    count_secrets(left_out, if kept.len() < text.len() { commands } else { 0 });
    kept
}

/// Secrets keep their names and keys. The text may be half typed.
pub fn without_values(text: &str) -> String {
    let text = without_literals(text, &mut LeftOut::default());
    if !text.contains("Secret") {
        return text;
    }
    let mut splices = Vec::new();
    let diagnostics = syntax::read_as_written(&text, &mut |object| {
        let secret = Some(&object.tree).filter(|tree| is_secret(tree));
        let data = DATA_KEYS.iter().filter_map(|key| secret?.get(key)).flat_map(Tree::entries);
        let copy = secret.and_then(|it| it.dig(&["metadata", "annotations"])?.entry(LAST_APPLIED));
        for entry in
            data.chain(copy).filter(|it| !it.tree.is_blank() && it.tree.as_str() != Some(LEFT_OUT))
        {
            let range = after_colon(&text, entry)..entry_range(&text, entry).end;
            splices.push(Splice { range, text: format!(" {LEFT_OUT:?}") });
        }
    });
    let kept = spliced(&text, splices);
    let is_sound = diagnostics.iter().all(|it| !it.is_fatal() && it.code != Code::DuplicateKey);
    if is_sound { kept } else { without_data_lines(&kept) }
}

/// For text that cannot be read: empties `data` in each document that has a Secret.
fn without_data_lines(text: &str) -> String {
    let mut kept = String::new();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for document in lines.split_inclusive(|line| line.starts_with("---")) {
        let has_secret = holds_secret_data(&document.concat());
        let mut data_margin = None;
        for line in document {
            let is_data = |key: &&str| values_of(line, key).next().is_some();
            if data_margin.is_some_and(|margin| {
                indentation(line) > margin || line.starts_with('\t') || line.trim().is_empty()
            }) {
                continue;
            }
            data_margin = None;
            match DATA_KEYS.into_iter().find(is_data).filter(|_| has_secret) {
                Some(key) => {
                    let colon = line.find(key).and_then(|at| Some(at + line[at..].find(':')?));
                    kept.extend([&line[..colon.unwrap_or(0)], ": {}\n"]);
                    data_margin = Some(indentation(line));
                }
                None => kept += line,
            }
        }
    }
    kept
}

fn holds_secret_data(text: &str) -> bool {
    let is_secret = |kind: &str| {
        let rest = kind.strip_prefix("SecretList").or_else(|| kind.strip_prefix("Secret"));
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    let has_data = |key: &&str| values_of(text, key).any(|value| !value.starts_with("{}"));
    values_of(text, "kind").any(is_secret) && DATA_KEYS.iter().any(has_data)
}
