//! Takes each object of a text through the stages: classify, conform, complete, decode.

mod keep;
mod wrap;

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::complete::{Filler, Origin, depends_on_others, fragments};
use super::decode::{self, DecodeContext};
use super::kinds::{Class, classify, impossible_kind};
use super::schema::{self, Struct, conform};
use super::syntax::ParsedObject;
use super::{Options, Reading, Rewrite, Tree, limits, template_hash};
use crate::model::{Code, Diagnostic, Diagnostics, Kind, Span, Text, keys, words};

#[derive(Default)]
pub struct Reader {
    pub reading: Reading,
    pub namespace: Option<Text>,
    options: Options,
    shared: decode::PodPools,
    /// Where each object is in its list, by kind, namespace and name.
    positions: FxHashMap<(&'static str, Text, Text), usize>,
    skipped: BTreeSet<String>,
    first_skipped: Option<Span>,
    /// The first Pod as written, to be multiplied if it stays alone.
    first_pod: Option<(Tree, Span)>,
    /// Resources that are read after all others, each with the text that it stands for.
    pub postponed: Vec<(Tree, Rewrite)>,
    /// For the workloads that the current object has yet to give.
    hash_offsets: VecDeque<u64>,
    /// Present if what the decoders read is recorded, with the workloads' names that are in use.
    recording: Option<Rc<BTreeSet<(&'static str, Text)>>>,
}

impl Reader {
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// For one object of a text. `names` are of the earlier workloads in the default namespace.
    pub fn recording(options: Options, names: Rc<BTreeSet<(&'static str, Text)>>) -> Self {
        Self { recording: Some(names), ..Self::new(Options { is_whole_input: false, ..options }) }
    }

    pub fn take(
        &mut self,
        ParsedObject { mut tree, document, in_list }: ParsedObject,
        diagnostics: &mut Diagnostics,
    ) {
        let objects = &self.reading.objects;
        for (count, limit, what) in [
            (objects.nodes.len(), limits::NODES, "nodes"),
            (objects.pods.len() + objects.workloads.len(), limits::PODS, "pods"),
        ] {
            if count > limit {
                return diagnostics.add(Diagnostic::past_limit(what, limit).at(document));
            }
        }
        if self.reading.documents.last() != Some(&document) {
            self.reading.documents.push(document);
        }
        let span = if in_list { tree.span } else { document };
        let kind = tree.str_at(&["kind"]).map(str::to_owned);
        let kind_span = tree.nearest_span(&["kind"]);
        self.hash_offsets = template_hash::take_offsets(&mut tree);
        let class = classify(&mut tree, diagnostics);
        let is_known = matches!(class, Class::Known { .. });
        let rewritten = match class {
            Class::Known { schema, repaired } => {
                let context = DecodeContext::new(&tree, diagnostics, false);
                if decode::hook::is_left_out(context.root(), schema.name) {
                    return;
                }
                if schema.name == "Pod" && self.reading.objects.pods.is_empty() && !in_list {
                    let mut pod = tree.clone();
                    template_hash::write_offset(&mut pod, self.hash_offsets.front().copied());
                    self.first_pod = Some((pod, span));
                }
                self.object(tree, schema, Origin::Object, repaired, diagnostics)
            }
            Class::ArgoRollout => return self.rollout(tree, diagnostics),
            Class::NotSimulated(instead) => {
                return diagnostics.add(
                    Diagnostic::not_simulated(kind.unwrap_or_default(), instead).at(kind_span),
                );
            }
            Class::Irrelevant => return self.skip(kind, kind_span),
            Class::Other if depends_on_others(&tree) => {
                let place = Rewrite { span, in_list, is_known, objects: Vec::new() };
                return self.postponed.push((tree, place));
            }
            Class::Other => {
                if let Some(message) = impossible_kind(&tree) {
                    let diagnostic =
                        Diagnostic::error(Code::UnknownKind, message).path("kind").at(kind_span);
                    diagnostics.add(if fragments(tree.clone()).is_empty() {
                        diagnostic
                    } else {
                        diagnostic.repair("Completed as a fragment.")
                    });
                }
                let found = fragments(tree);
                if found.is_empty() {
                    return self.skip(kind, kind_span);
                }
                self.fragments(found, diagnostics)
            }
        };
        if !rewritten.is_empty() {
            self.reading.rewrites.push(Rewrite { span, in_list, is_known, objects: rewritten });
        }
    }

    fn skip(&mut self, kind: Option<String>, span: Span) {
        if self.skipped.len() < limits::ENTRIES {
            self.skipped.insert(kind.unwrap_or_else(|| "a document with no kind".into()));
        }
        self.first_skipped.get_or_insert(span);
    }

    fn rollout(&mut self, mut object: Tree, diagnostics: &mut Diagnostics) {
        let span = object.nearest_span(&["kind"]);
        if object.dig(&["spec", "workloadRef"]).is_some() {
            return diagnostics.add(
                Diagnostic::not_simulated(
                    "A Rollout's workloadRef",
                    "only the workload that it names makes pods",
                )
                .at(span),
            );
        }
        let note = "This Argo Rollout is treated as a Deployment: its canary or blue-green steps are not simulated.";
        diagnostics.add(Diagnostic::note(Code::ArgoRollout, note).at(span));
        let own_fields =
            ["strategy", "analysis", "restartAt", "rollbackWindow", "progressDeadlineAbort"];
        object
            .reach(&["spec"])
            .entries_mut()
            .retain(|entry| !own_fields.contains(&entry.key.as_str()));
        let before = self.reading.objects.workloads.len();
        self.object(object, &schema::DEPLOYMENT, Origin::Object, false, diagnostics);
        self.reading.objects.workloads[before..]
            .iter_mut()
            .for_each(|workload| workload.revision_key = keys::ROLLOUT_HASH);
    }

    /// Returns the whole objects if they differ from what was written.
    fn object(
        &mut self,
        mut object: Tree,
        schema: &'static Struct,
        origin: Origin,
        changed: bool,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Tree> {
        let conformed = conform(&mut object, schema, diagnostics);
        let changed = changed || conformed.is_repaired;
        if let Some(namespace) = &self.namespace {
            super::namespace::assign(&mut object, namespace, diagnostics);
        }
        let mut filler = Filler { origin, diagnostics, changed };
        if schema.field("metadata").is_some() {
            let name = Filler::suggested_name(&object).unwrap_or_else(|| "unnamed".into());
            filler.name(&mut object, &name);
        }
        match schema.name {
            "Pod" => filler.pod(&mut object, &[]),
            "ReplicationController" => filler.pod(&mut object, &["spec", "template"]),
            "Job" => filler.job(&mut object, &["spec"]),
            "CronJob" => filler.job(&mut object, &["spec", "jobTemplate", "spec"]),
            name if Kind::all().any(|kind| kind.name() == name && kind.has_groups()) => {
                filler.roles(&mut object)
            }
            _ => {}
        }
        let mut whole = match schema.name {
            "Deployment" | "ReplicaSet" | "StatefulSet" => filler.workload(object, true),
            "DaemonSet" => filler.workload(object, false),
            _ => vec![object],
        };
        let changed = filler.changed;
        for object in &mut whole {
            let offset = self.hash_offsets.front().copied();
            let context = DecodeContext::new(object, diagnostics, self.recording.is_some());
            self.decode(context.root(), schema.name, origin);
            if origin == Origin::Object {
                decode::check_mounts(context.root(), schema.name);
            }
            self.reading.parts_read.extend(context.part_read());
            template_hash::write_offset(object, offset);
            conformed.put_back_unknown_fields(object);
        }
        if changed { whole } else { Vec::new() }
    }

    pub fn finish(mut self, diagnostics: &mut Diagnostics) -> Reading {
        self.read_postponed(diagnostics);
        for owner in self.reading.objects.pods.iter().filter_map(|pod| pod.owner.as_ref()) {
            // It has a bearing, and its pods get a warning.
            self.skipped.remove(owner.kind.as_str());
        }
        if let Some(span) = self.first_skipped.filter(|_| !self.skipped.is_empty()) {
            let note = format!(
                "Skipped, having no bearing on placement: {}.",
                words::list(self.skipped.iter())
            );
            diagnostics.add(Diagnostic::note(Code::Skipped, note).at(span));
        }
        self.multiply_lone_pod(diagnostics);
        self.give_lone_configuration_a_workload(diagnostics);
        self.reading
    }
}
