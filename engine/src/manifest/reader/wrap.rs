//! Makes workloads of what is not one: a fragment, a lone Pod, a lone configuration.

use super::Reader;
use crate::manifest::complete::{Filler, Fragment, Fragments, Origin, Related, dumped_namespaces};
use crate::manifest::kinds::{Class, classify};
use crate::manifest::{Rewrite, Tree, schema, template_hash};
use crate::model::{Code, DEFAULT_SCHEDULER, Diagnostic, Diagnostics, Span, Text, names};

impl Reader {
    pub(super) fn read_postponed(&mut self, diagnostics: &mut Diagnostics) {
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

    pub(super) fn multiply_lone_pod(&mut self, diagnostics: &mut Diagnostics) {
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

    pub(super) fn give_lone_configuration_a_workload(&mut self, diagnostics: &mut Diagnostics) {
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
