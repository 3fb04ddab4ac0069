//! Changes to whole lines of one of a scenario's texts.

use super::candidates::{FieldBase, FieldChange};
use crate::advice::context::LintContext;
use crate::advice::diff::{DiffLine, Hunk, changed_middle, diff_of_hunks};
use crate::cluster::{PodOrigin, WorkloadId};
use crate::kubectl::{first_line, with_manifests};
use crate::manifest::splice::{Splice, splice};
use crate::manifest::{Tree, syntax};
use crate::model::{Diagnostics, Source, Span, SpecLines};
use crate::simulation::{ClusterSource, Run, Scenario};

const CONTEXT_LINES: usize = 2;

pub struct TextEdit {
    pub source: Source,
    /// In the order of the text.
    hunks: Vec<Hunk>,
}

impl TextEdit {
    /// `None` if the text has no place for the change.
    pub fn of_fields(run: &Run, workload: WorkloadId, fields: &[FieldChange]) -> Option<Self> {
        Self::new(run, field_splices(run, workload, fields)?)
    }

    pub fn adding_nodes(run: &Run, nodes: &[Tree]) -> Option<Self> {
        Self::new(run, node_splices(run, nodes))
    }

    pub fn replacing(run: &Run, span: Span, text: String) -> Option<Self> {
        Self::new(run, (span.source, vec![Splice { range: span.range(), text }]))
    }

    fn new(run: &Run, (source, splices): (Source, Vec<Splice>)) -> Option<Self> {
        let hunks = hunks(run.input.locator.text(source), splices);
        (!hunks.is_empty()).then_some(Self { source, hunks })
    }

    pub fn diff(&self, run: &Run) -> Vec<DiffLine> {
        diff_of_hunks(run.input.locator.text(self.source), &self.hunks, CONTEXT_LINES)
    }

    /// `scenario` is the one that `run` was made from. Its other lines stay as they were typed.
    pub fn apply(&self, run: &Run, scenario: &mut Scenario) {
        let read = run.input.locator.text(self.source);
        match self.source {
            Source::Manifests => {
                let has_same_lines = scenario.manifests.lines().count() == read.lines().count();
                let text = if has_same_lines { &scenario.manifests } else { read };
                scenario.manifests = self.applied_to(text).into();
            }
            Source::Nodes => scenario.cluster = ClusterSource::Nodes(self.applied_to(read).into()),
            Source::Command(index) => {
                if let Some(command) = scenario.commands.get_mut(index as usize) {
                    // A here-document is read with an empty line in place of the command's own.
                    let patched = self.applied_to(read);
                    *command = with_manifests(
                        &first_line(command),
                        patched.strip_prefix('\n').unwrap_or(&patched),
                    );
                }
            }
        }
    }

    fn applied_to(&self, text: &str) -> String {
        let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let (mut old, mut position, mut new) = (text.split_inclusive('\n'), 0, String::new());
        for (removed, added) in &self.hunks {
            new.extend(old.by_ref().take(removed.start - position));
            old.by_ref().take(removed.len()).for_each(drop);
            position = removed.end;
            if !new.is_empty() && !new.ends_with('\n') {
                new += ending;
            }
            new.extend(added.iter().flat_map(|line| [line, ending]));
        }
        new.extend(old);
        new
    }
}

/// The specs that make the workload's pods: its template or, without one, each pod that had to wait.
fn sites(run: &Run, workload: WorkloadId) -> Vec<&SpecLines> {
    let cluster = run.cluster();
    let live = &cluster.workloads[workload];
    if live.spec.kind.has_groups() {
        return Vec::from_iter(LintContext::new(cluster, workload).map(|context| context.lines));
    }
    if !live.spec.kind.is_bare() {
        return vec![&live.spec.template.lines];
    }
    let pods = live.pods.iter().map(|pod| &cluster.pods[*pod]);
    let waiting =
        pods.filter(|pod| pod.facts.origin == PodOrigin::Input && pod.status.attempts > 0);
    waiting.map(|pod| &*pod.facts.lines).collect()
}

fn field_splices(
    run: &Run,
    workload: WorkloadId,
    fields: &[FieldChange],
) -> Option<(Source, Vec<Splice>)> {
    let mut sites = sites(run, workload);
    let source = sites.first()?.spec.source;
    sites.retain(|site| site.spec.source == source);
    let (text, mut splices) = (run.input.locator.text(source), Vec::new());
    syntax::read(text, source, &mut Diagnostics::default(), &mut |piece, _| {
        let is_here =
            |site: &&&SpecLines| piece.document.range().contains(&(site.spec.start as usize));
        for site in sites.iter().filter(is_here) {
            for field in fields {
                let map = match field.base {
                    FieldBase::Constraint(position) => {
                        site.constraints.get(position).and_then(|span| {
                            find(&piece.tree, &|map| is_constraint_at(map, *span).then_some(map))
                        })
                    }
                    FieldBase::Object => {
                        find(&piece.tree, &|map| spec_within(map, site)).and(Some(&piece.tree))
                    }
                    FieldBase::PodSpec => find(&piece.tree, &|map| spec_within(map, site)),
                    FieldBase::WorkloadSpec => find(&piece.tree, &|map| {
                        spec_within(map.get("template")?, site).and(Some(map))
                    }),
                };
                splices.extend(
                    map.and_then(|map| splice(text, map, &field.path, field.value.as_ref())),
                );
            }
        }
    });
    Some((source, splices))
}

fn find<'a>(tree: &'a Tree, pick: &dyn Fn(&'a Tree) -> Option<&'a Tree>) -> Option<&'a Tree> {
    let mut inner = tree.entries().iter().map(|entry| &entry.tree).chain(tree.items());
    pick(tree).or_else(|| inner.find_map(|inner| find(inner, pick)))
}

/// An alias's span starts at the first key of its anchor, which is where it has to be changed.
fn is_constraint_at(map: &Tree, span: Span) -> bool {
    let first_key = map.nearest_span(&[]).start;
    (first_key == span.start || map.span.start == span.start) && map.has("topologyKey")
}

/// A fragment has no `spec`, so there it is the map that holds the constraints.
fn spec_within<'a>(map: &'a Tree, site: &SpecLines) -> Option<&'a Tree> {
    let named = map.entry("spec").filter(|entry| entry.key_span.start == site.spec.start);
    named.map(|entry| &entry.tree).or_else(|| {
        let first = map.get("topologySpreadConstraints")?.items().first()?;
        is_constraint_at(first, *site.constraints.first()?).then_some(map)
    })
}

fn node_splices(run: &Run, nodes: &[Tree]) -> (Source, Vec<Splice>) {
    let is_pasted = run.input.has_pasted_nodes && run.scenario.cluster == ClusterSource::Unchosen;
    let source = if is_pasted { Source::Manifests } else { Source::Nodes };
    let text = run.input.locator.text(source);
    let is_json = text.trim_start().trim_start_matches('{').trim_start().starts_with('"');
    let document = |node: &Tree| match is_json && !text.contains("\n---") {
        true => format!("\n{}", syntax::to_json(node)),
        false => format!("\n---\n{}", syntax::to_yaml(node).trim_end()),
    };
    let end = text.trim_end().len();
    (source, vec![Splice { range: end..end, text: nodes.iter().map(document).collect() }])
}

/// Widens splices to whole lines, joins those that share one, and drops the lines that stay the same.
fn hunks(text: &str, mut splices: Vec<Splice>) -> Vec<Hunk> {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    splices.dedup();
    let line_end = |offset: usize| text[offset..].find('\n').map_or(text.len(), |end| offset + end);
    let (mut hunks, mut counted, mut line) = (Vec::new(), 0, 0);
    let mut splices = splices.into_iter().peekable();
    while let Some(Splice { range, text: first }) = splices.next() {
        let start = text[..range.start].rfind('\n').map_or(0, |end| end + 1);
        let (mut new, mut end) = (text[start..range.start].to_owned() + &first, range.end);
        while let Some(next) = splices.next_if(|next| next.range.start <= line_end(end)) {
            new += &text[end..next.range.start.max(end)];
            new += &next.text;
            end = end.max(next.range.end);
        }
        new += &text[end..line_end(end)];
        line += text[counted..start].matches('\n').count();
        counted = start;
        let (old, new) = (lines_of(&text[start..line_end(end)]), lines_of(&new));
        if old != new {
            let (removed, added) = changed_middle(&old, &new);
            let added = new[added].iter().map(|line| (*line).to_owned());
            hunks.push((line + removed.start..line + removed.end, added.collect()));
        }
    }
    hunks
}

fn lines_of(text: &str) -> Vec<&str> {
    text.split('\n').map(|line| line.trim_end_matches('\r')).collect()
}
