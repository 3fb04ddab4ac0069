//! Takes each object of a text through the stages: classify, conform, complete, decode.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::complete::{
    Filler, Fragment, Fragments, Origin, Related, depends_on_others, dumped_namespaces, fragments,
};
use super::decode::{self, At, DecodeContext};
use super::kinds::{Class, classify, impossible_kind};
use super::schema::{self, Struct, conform};
use super::syntax::ParsedObject;
use super::{Options, Reading, Rewrite, Tree, limits, template_hash};
use crate::model::{
    Code, DEFAULT_SCHEDULER, Diagnostic, Diagnostics, Kind, Provenance, Span, Text, keys, names,
    words,
};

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

    fn read_postponed(&mut self, diagnostics: &mut Diagnostics) {
        let postponed = std::mem::take(&mut self.postponed);
        if postponed.is_empty() {
            return;
        }
        self.hash_offsets.clear();
        let dumped = dumped_namespaces(&self.reading.objects);
        let related = Related::new(postponed.iter().map(|(tree, _)| tree), dumped);
        for (resource, place) in &postponed {
            let objects = self.fragments(related.fragments(resource), diagnostics);
            if !objects.is_empty() || !place.in_list {
                self.reading.rewrites.push(Rewrite { objects, ..place.clone() });
            }
        }
        self.reading.rewrites.sort_by_key(|rewrite| rewrite.span);
    }

    pub fn fragments(&mut self, all: Fragments, diagnostics: &mut Diagnostics) -> Vec<Tree> {
        diagnostics.extend(all.remarks);
        let (mut objects, mut autoscalers) = (Vec::new(), Vec::new());
        for mut fragment in all.found {
            // A count that the user chose for the fragment holds.
            let scaled = fragment.autoscaler.take().filter(|_| self.options.replicas.is_none());
            for workload in self.fragment(fragment, diagnostics) {
                autoscalers.extend(scaled.as_ref().and_then(|own| own.object_for(&workload)));
                objects.push(workload);
            }
        }
        // They come last, since the workloads' template hashes are listed by position.
        for mut object in autoscalers {
            if let Class::Known { schema, .. } = classify(&mut object, diagnostics) {
                objects.extend(self.object(object, schema, Origin::Chart, true, diagnostics));
            }
        }
        objects
    }

    fn fragment(
        &mut self,
        Fragment { mut object, origin, form, name, .. }: Fragment,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Tree> {
        let is_stateful_set = object
            .str_at(&["kind"])
            .map_or(self.options.as_stateful_set, |kind| kind == "StatefulSet");
        let (kind, schema) = match is_stateful_set {
            true => ("StatefulSet", &schema::STATEFUL_SET),
            false => ("Deployment", &schema::DEPLOYMENT),
        };
        let span = object.nearest_span(&["spec", "template", "spec", "topologySpreadConstraints"]);
        if object.str_at(&["metadata", "name"]).is_none() {
            let base =
                name.as_deref().and_then(names::slug).or_else(|| Filler::suggested_name(&object));
            object.set_text(
                &["metadata", "name"],
                self.free_name(kind, &base.unwrap_or_else(|| "app".into())),
            );
        }
        if let Some(replicas) = self.options.replicas {
            object.set(&["spec", "replicas"], Tree::plain(replicas, span));
        }
        if is_stateful_set {
            object.reach(&["spec"]).remove("strategy");
        }
        object.set_text(&["apiVersion"], "apps/v1");
        object.set_text(&["kind"], kind);
        let name = object.str_at(&["metadata", "name"]).unwrap_or_default();
        let note = format!("Read as {form}, and put in the pod template of a {kind} named {name}.");
        diagnostics.add(Diagnostic::note(Code::Assumed, note).at(span));
        let whole = self.object(object, schema, origin, true, diagnostics);
        let replicas = self.reading.objects.workloads.last().map(|workload| workload.replicas);
        self.reading.fragment_replicas = self.reading.fragment_replicas.or(replicas);
        whole
    }

    fn free_name(&self, kind: &'static str, base: &str) -> String {
        let is_free = |name: &String| {
            ["", "-a"].iter().all(|twin| {
                let name = Text::from(format!("{name}{twin}"));
                !self.positions.contains_key(&(kind, "default".into(), name.clone()))
                    && self.recording.as_ref().is_none_or(|names| !names.contains(&(kind, name)))
            })
        };
        std::iter::once(base.to_owned())
            .chain((2..).map(|number| format!("{base}-{number}")))
            .find(is_free)
            .unwrap_or_default()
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

    fn decode(&mut self, object: At, kind: &'static str, origin: Origin) {
        let objects = &mut self.reading.objects;
        let referenced = &mut objects.referenced;
        let mut slots = Slots { positions: &mut self.positions, object, kind };
        match kind {
            "PodGroup" => decode::pod_group(object, referenced),
            "Node" => slots.keep(&mut objects.nodes, decode::node(object), |node| {
                (Text::default(), node.name.clone())
            }),
            "Pod" => {
                slots.keep(&mut objects.pods, decode::pod(object, &mut self.shared).into(), |pod| {
                    (pod.namespace.clone(), pod.name.clone())
                })
            }
            "PodDisruptionBudget" => {
                slots.keep(&mut objects.budgets, decode::budget(object), |budget| {
                    (budget.namespace.clone(), budget.name.clone())
                })
            }
            "HorizontalPodAutoscaler" => referenced
                .replica_autoscalers
                .insert(decode::horizontal_pod_autoscaler(object).into()),
            "ScaledObject" => {
                referenced.replica_autoscalers.insert(decode::scaled_object(object).into())
            }
            "NodeGroup" => {
                objects.can_launch_nodes = true;
                decode::node_group(object, &mut referenced.cluster_autoscaler)
            }
            "ClusterAutoscaler" => {
                decode::cluster_autoscaler(object, &mut referenced.cluster_autoscaler)
            }
            "ConfigMap" => decode::priority_expander(object, &mut referenced.cluster_autoscaler),
            "NodePool" => decode::node_pool(object, objects),
            "InstanceType" => decode::instance_type(object, objects),
            "Service" => decode::service(object, referenced),
            "Namespace" => decode::namespace(object, referenced),
            "LimitRange" => decode::limit_range(object, referenced),
            "ResourceQuota" => decode::resource_quota(object, referenced),
            "RuntimeClass" => decode::runtime_class(object, referenced),
            "PriorityClass" => decode::priority_class(object, referenced),
            "Topology" => decode::kueue::topology(object, &mut referenced.kueue),
            "ResourceFlavor" => decode::kueue::resource_flavor(object, &mut referenced.kueue),
            "ClusterQueue" => decode::kueue::cluster_queue(object, &mut referenced.kueue),
            "LocalQueue" => decode::kueue::local_queue(object, &mut referenced.kueue),
            "WorkloadPriorityClass" => decode::kueue::priority_class(object, &mut referenced.kueue),
            "PersistentVolumeClaim" => decode::claim(object, referenced),
            "PersistentVolume" => decode::volume(object, referenced),
            "StorageClass" => decode::storage_class(object, referenced),
            "CSINode" => decode::csi_node(object, referenced),
            "KubeSchedulerConfiguration" => referenced.profiles = decode::profiles(object),
            _ => {
                let kind =
                    Kind::all().find(|known| known.name() == kind).unwrap_or(Kind::Deployment);
                let mut workload = decode::workload(object, kind);
                decode::kueue::queueing(object, &mut workload);
                workload.provenance = match origin {
                    Origin::Chart | Origin::Operator => Provenance::Settings,
                    _ if kind == Kind::Job && decode::hook::is_hook(object) => Provenance::Hook,
                    _ => Provenance::Manifest,
                };
                self.reading.check_annotations.extend(decode::check_annotations(object, &workload));
                if let Some(offset) = self.hash_offsets.pop_front() {
                    template_hash::add_offset(&mut workload, offset);
                }
                slots.keep(&mut objects.workloads, workload, |workload| {
                    (workload.namespace.clone(), workload.name.clone())
                });
            }
        }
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

    fn multiply_lone_pod(&mut self, diagnostics: &mut Diagnostics) {
        let objects = &mut self.reading.objects;
        self.reading.lone_pod = objects.workloads.is_empty()
            && matches!(&objects.pods[..], [pod] if pod.node.is_none())
            && self.first_pod.is_some();
        let Some((mut pod, span)) = self
            .first_pod
            .take()
            .filter(|_| self.reading.lone_pod && self.options.replicas.is_some())
        else {
            return;
        };
        objects.pods.clear();
        self.hash_offsets = template_hash::take_offsets(&mut pod);
        let mut object = Tree::map([], pod.span);
        for field in ["name", "namespace"] {
            if let Some(entry) = pod.reach(&["metadata"]).remove(field) {
                object.reach(&["metadata"]).put(entry);
            }
        }
        pod.entries_mut().retain(|entry| entry.key == "metadata" || entry.key == "spec");
        pod.reach(&["spec"]).remove("restartPolicy");
        object.set(&["spec", "template"], pod);
        let objects = self.fragment(
            Fragment {
                object,
                origin: Origin::Fragment,
                form: "one of many equal pods".into(),
                name: None,
                autoscaler: None,
            },
            diagnostics,
        );
        self.reading.rewrites.retain(|rewrite| rewrite.span != span);
        self.reading.rewrites.push(Rewrite { span, in_list: false, is_known: false, objects });
    }

    fn give_lone_configuration_a_workload(&mut self, diagnostics: &mut Diagnostics) {
        let objects = &self.reading.objects;
        let is_alone =
            self.options.is_whole_input && objects.pods.is_empty() && objects.workloads.is_empty();
        let (scheduler, what) = match objects.referenced.profiles.first() {
            Some(profile) => (profile.name.clone(), "a scheduler configuration"),
            None if objects.nodes.is_empty() && !objects.referenced.karpenter.pools.is_empty() => {
                (DEFAULT_SCHEDULER.into(), "a NodePool")
            }
            None => return,
        };
        let Some(last) = self.reading.documents.last().filter(|_| is_alone) else { return };
        let mut object = Tree::map([], Span { end: last.start, ..*last });
        object.set_text(&["spec", "template", "spec", "schedulerName"], scheduler);
        let form = format!("{what} alone; pods with no constraints of their own were made up");
        self.reading.additions = self.fragment(
            Fragment { object, origin: Origin::Fragment, form, name: None, autoscaler: None },
            diagnostics,
        );
    }
}

struct Slots<'s, 'a, 'd> {
    positions: &'s mut FxHashMap<(&'static str, Text, Text), usize>,
    object: At<'a, 'd>,
    kind: &'static str,
}

impl Slots<'_, '_, '_> {
    /// A later object replaces an earlier one of the same name, as `kubectl apply` would.
    fn keep<T>(&mut self, list: &mut Vec<T>, new: T, names: impl Fn(&T) -> (Text, Text)) {
        let (namespace, name) = names(&new);
        let position =
            *self.positions.entry((self.kind, namespace, name.clone())).or_insert(list.len());
        match list.get_mut(position) {
            Some(earlier) => {
                *earlier = new;
                let message = format!(
                    "{} {name} is given twice, and this one replaces the earlier.",
                    self.kind
                );
                self.object
                    .dig(&["metadata", "name"])
                    .report(Diagnostic::warning(Code::DuplicateObject, message));
            }
            None => list.push(new),
        }
    }
}
