//! Reads `{{ }}` in a chart's values, which the chart renders before Kubernetes sees them.
//!
//! An action first becomes a placeholder that YAML accepts anywhere. Where it names another value,
//! that value replaces it. In pods' labels and their selectors any word will do, as long as it is the
//! same everywhere. Elsewhere the result is unknown, so the setting is left out with a warning.

use super::{POD_LABELS, POD_SPEC};
use crate::manifest::{Scalar, Tree, Value};
use crate::model::{Code, Diagnostic, Span, Text, names};

/// Stands on both sides of a placeholder's name. It is a character for private use.
const MARK: char = '\u{e000}';
const CONTROL_WORDS: [&str; 6] = ["if", "else", "end", "range", "with", "define"];

/// The text with a placeholder for each action.
fn masked(text: &str) -> String {
    let (mut done, mut rest) = (String::new(), text);
    while let Some((before, opened)) = rest.split_once("{{")
        && let Some((action, after)) = opened.split_once("}}")
    {
        done += &format!("{before}{MARK}{}{MARK}", name_of(action));
        rest = after;
    }
    done + rest
}

/// The path, with its first dot, of a value that is printed as it is. Otherwise a word for the action.
fn name_of(action: &str) -> String {
    let mut stages = action.trim_matches(['-', ' ']).split('|').map(str::trim);
    let first = stages.next().unwrap_or_default().trim_start_matches('$');
    let is_path = first.starts_with(".Values.")
        && first.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c));
    if is_path && stages.all(|stage| ["quote", "toString", "int"].contains(&stage)) {
        return first.into();
    }
    names::slug(first.split('"').nth(1).unwrap_or(first)).unwrap_or_else(|| "value".into())
}

/// A block of YAML with placeholders for its actions. `None` if it has conditions or loops.
pub fn masked_block(text: &str) -> Option<String> {
    let mut actions = text.split("{{").skip(1).map(|action| action.trim_start_matches(['-', ' ']));
    let is_control = |action: &str| {
        CONTROL_WORDS.contains(&action.split([' ', '}', '-']).next().unwrap_or_default())
    };
    if actions.any(is_control) {
        return None;
    }
    let (mut block, mut labels_indent) = (String::new(), None);
    for line in masked(text).lines() {
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        // `{{- include "labels" . | nindent 6 }}` adds labels, wherever its own line begins.
        if let Some(outer) = labels_indent.filter(|_| is_one_placeholder(content)) {
            let indent = if indent > outer { indent } else { outer + 2 };
            block += &format!("{}{content}: 'true'\n", " ".repeat(indent));
            continue;
        }
        labels_indent = match content {
            "matchLabels:" => Some(indent),
            _ => labels_indent.filter(|outer| indent > *outer),
        };
        block += line;
        block.push('\n');
    }
    Some(block)
}

fn is_one_placeholder(text: &str) -> bool {
    text.starts_with(MARK) && text.ends_with(MARK) && text.matches(MARK).count() == 2
}

pub fn is_template(text: &str) -> bool {
    text.contains(MARK) || text.contains("{{") && text.contains("}}")
}

fn has_template(tree: &Tree) -> bool {
    tree.as_str().is_some_and(is_template)
        || tree
            .members()
            .any(|(key, inner)| key.is_some_and(|key| is_template(key)) || has_template(inner))
}

/// Leaves no template in a workload that was gathered from `values`.
pub fn render(workload: &mut Tree, values: &Tree, remarks: &mut Vec<Diagnostic>) {
    if !has_template(workload) {
        return;
    }
    let mut renderer = Renderer { values, remarks };
    workload.each_mut(&mut |tree| renderer.look_up(tree));
    renderer.name_all(workload.reach(&["metadata"]));
    if workload.dig(&POD_LABELS).is_some() {
        renderer.name_labels(workload.reach(&POD_LABELS));
    }
    workload.each_mut(&mut |tree| renderer.name_what_is_free(tree));
    renderer.leave_out_unknown(workload.reach(&POD_SPEC));
    let counts = workload.reach(&["spec"]).entries_mut();
    counts.retain(|entry| entry.key != "replicas" || !has_template(&entry.tree));
}

struct Renderer<'a> {
    values: &'a Tree,
    remarks: &'a mut Vec<Diagnostic>,
}

impl Renderer<'_> {
    fn look_up(&self, tree: &mut Tree) {
        let Some(text) = tree.as_str().filter(|text| is_template(text)).map(masked) else { return };
        let value_of = |name: &str| {
            let path: Vec<_> = name.strip_prefix(".Values.")?.split('.').collect();
            let is_word = |word: &&str| word.len() < 256 && !is_template(word);
            self.values.str_at(&path).filter(is_word)
        };
        let filled = replaced(&text, |name| {
            value_of(name).map_or_else(|| format!("{MARK}{name}{MARK}"), str::to_owned)
        });
        tree.value = Value::plain(&filled);
    }

    /// Where one word does as well as another.
    fn name_what_is_free(&mut self, tree: &mut Tree) {
        let Value::Map(entries) = &mut tree.value else { return };
        for entry in entries {
            match entry.key.as_str() {
                "labelSelector" if entry.tree.is_map() => {
                    if let Some(labels) = entry.tree.get_mut("matchLabels") {
                        self.name_labels(labels);
                    }
                    self.name_all(&mut entry.tree);
                }
                "name" | "image" | "env" | "envFrom" | "command" | "args" | "namespaces" => {
                    self.name_all(&mut entry.tree)
                }
                _ => {}
            }
        }
    }

    /// A template in place of the map stands for one label.
    fn name_labels(&mut self, labels: &mut Tree) {
        if let Some(text) = labels.as_text().filter(|text| is_template(text)).cloned() {
            *labels = Tree::map([(text.as_str(), Tree::text("true", labels.span))], labels.span);
        }
        self.name_all(labels);
    }

    fn name_all(&mut self, tree: &mut Tree) {
        tree.each_mut(&mut |part| match &mut part.value {
            Value::Scalar(Scalar::Text, text) => self.name(text, part.span),
            Value::Map(entries) => {
                entries.iter_mut().for_each(|entry| self.name(&mut entry.key, entry.key_span))
            }
            _ => {}
        });
    }

    fn name(&mut self, text: &mut Text, span: Span) {
        if is_template(text) {
            *text = replaced(&masked(text), |name| names::slug(name).unwrap_or_default()).into();
            let note = "The chart fills in each {{ }}, so here a placeholder stands for it.";
            self.remarks.push(Diagnostic::note(Code::Assumed, note).at(span));
        }
    }

    /// Drops each setting of a pod, or each entry of one that is a list, that still has a template.
    fn leave_out_unknown(&mut self, spec: &mut Tree) {
        spec.entries_mut().retain_mut(|entry| {
            let key = entry.key.as_str();
            match &mut entry.tree.value {
                Value::List(items) if key.ends_with("ontainers") => {
                    items.iter_mut().for_each(|container| self.leave_out_unknown(container))
                }
                Value::List(items) => items.retain(|item| self.is_known(key, item)),
                _ => return self.is_known(key, &entry.tree),
            }
            true
        });
    }

    fn is_known(&mut self, key: &str, setting: &Tree) -> bool {
        let is_known = !has_template(setting);
        if !is_known {
            let warning = Diagnostic::not_simulated(
                format!("A template in {key}"),
                "only the chart can render it, so the pods are placed without that setting",
            );
            self.remarks.push(warning.command("helm template RELEASE ./CHART").at(setting.span));
        }
        is_known
    }
}

fn replaced(masked: &str, text_for: impl Fn(&str) -> String) -> String {
    let parts = masked.split(MARK).enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { text_for(part) } else { part.into() }).collect()
}
