//! Takes new pods through admission, and remembers whose were refused.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Context;
use crate::cluster::{Event, NodeId, PodClassId, Revision, RevisionId, WorkloadId};
use crate::controllers::admission::{self, QuotaUsage, Sibling};
use crate::controllers::kubelet;
use crate::model::{Code, Diagnostic, PodSpec, Span, Text, words};

#[derive(Clone, Default)]
pub struct AdmissionState {
    siblings: Rc<FxHashMap<(WorkloadId, Text), Sibling>>,
    quota: QuotaUsage,
    /// Why a workload's controller could not make a pod in its latest sync, as a sentence.
    pub refused: BTreeMap<WorkloadId, String>,
}

impl Context {
    /// Of the pods of one template, the first one offered that shows what admission does is kept.
    pub fn offer_sibling(&mut self, id: RevisionId, pod: &Rc<PodSpec>) {
        let revision = &self.cluster.revisions[id].revision;
        let key = (revision.workload, revision.template.name.clone());
        if !self.admission.siblings.contains_key(&key)
            && let Some(sibling) = Sibling::new(&self.cluster, id, pod)
        {
            Rc::make_mut(&mut self.admission.siblings).insert(key, sibling);
            self.classes.forget_admitted();
        }
    }

    /// For when the running pods of the input are in place.
    pub fn compare_quotas_with_status(&mut self) {
        self.admission.quota.compare_with_status(&self.cluster);
    }

    /// What admission makes of a template's spec.
    pub(super) fn mutate_replica(&mut self, revision: &Revision, spec: &mut PodSpec) {
        let (workload, template) =
            (self.cluster.workloads[revision.workload].spec.clone(), &revision.template);
        admission::mutate(&self.cluster.referenced, &workload.namespace, spec);
        let Some(sibling) =
            self.admission.siblings.get(&(revision.workload, template.name.clone()))
        else {
            self.tolerate_extended_resources(spec, template.lines.spec);
            return self.warn_of_missing_runtime_class(spec, template.lines.spec);
        };
        let given = sibling.give_to(spec);
        if !given.is_empty() {
            let note = format!(
                "New pods of {} get what admission gave its running pods: {}.",
                workload.name,
                words::list(given)
            );
            self.diagnostics
                .add(Diagnostic::note(Code::Assumed, note).at(spec_key(template.lines.spec)));
        }
    }

    /// What admission makes of a Pod's spec.
    pub fn mutate_pod(&mut self, namespace: &Text, spec: &mut PodSpec, span: Span) {
        admission::mutate(&self.cluster.referenced, namespace, spec);
        self.tolerate_extended_resources(spec, span);
        self.warn_of_missing_runtime_class(spec, span);
    }

    fn tolerate_extended_resources(&mut self, spec: &mut PodSpec, span: Span) {
        for key in admission::tolerate_extended_resources(&self.cluster, spec) {
            let note = format!(
                "Pods that request {key} get a toleration of its taint, as on EKS and GKE."
            );
            self.diagnostics.add(Diagnostic::note(Code::Assumed, note).at(spec_key(span)));
        }
    }

    fn warn_of_missing_runtime_class(&mut self, spec: &PodSpec, span: Span) {
        let name = &spec.runtime_class;
        if !name.is_empty() && !self.cluster.referenced.admission.runtime_classes.contains_key(name)
        {
            let message = format!(
                "runtimeClassName {name} is not in the input, so it is assumed to add no node selector, toleration or overhead. \
                 A cluster without it refuses the pods."
            );
            self.diagnostics
                .add(Diagnostic::warning(Code::MissingObject, message).at(spec_key(span)));
        }
    }

    /// Judges one more pod of the class, and counts it against quotas if it passes.
    pub fn validate_pod(&mut self, written: &PodSpec, class: PodClassId) -> Result<(), String> {
        let (cluster, class) = (&self.cluster, &self.cluster.classes[class].class);
        admission::validate(&cluster.referenced, &class.namespace, written, &class.spec)?;
        self.admission.quota.charge(cluster, class)
    }

    /// `node` is that of the template's `nodeName`. A pod that its kubelet would reject is not made.
    pub(super) fn admits_replica(
        &mut self,
        revision: &Revision,
        class: PodClassId,
        node: Option<NodeId>,
    ) -> bool {
        let spec = &self.cluster.classes[class].class.spec;
        let rejection = node.and_then(|node| kubelet::rejection(&self.cluster.nodes[node], spec));
        let name = self.cluster.workloads[revision.workload].spec.name.clone();
        let refusal = match (rejection, node) {
            (Some(reason), Some(node)) => Some(format!(
                "The kubelet of {} rejects new pods of {name}: {reason}. On a real cluster each one ends as Failed, and its controller makes another.",
                self.cluster.node_name(node)
            )),
            _ => (self.validate_pod(&revision.template.spec, class).err())
                .map(|error| format!("The API server refuses new pods of {name}: {error}")),
        };
        let is_admitted = refusal.is_none();
        self.admission.refused.extend(refusal.map(|refusal| (revision.workload, refusal)));
        is_admitted
    }

    /// Why the workload's controller could not make a pod when it last tried.
    pub fn refusal_of(&self, workload: WorkloadId) -> Option<&String> {
        self.admission.refused.get(&workload)
    }

    /// Real controllers retry a refused pod with a growing delay. Here they retry when it may pass.
    pub(super) fn review_refusals(&mut self, event: &Event) {
        if !self.admission.quota.is_counted() && self.admission.refused.is_empty() {
            return;
        }
        let may_free = match event {
            Event::PodChanged(_, status) => !status.is_active(),
            Event::NodeDown(..) | Event::NodeDeleted(_) | Event::NodeSet(..) => true,
            Event::ReferencedObjectsSet(_) => true,
            _ => false,
        };
        if may_free {
            self.admission.quota.forget();
            self.dirty.extend(self.admission.refused.keys());
        }
    }
}

/// The word `spec` that a pod's spec starts with.
pub fn spec_key(spec: Span) -> Span {
    Span { end: spec.end.min(spec.start + "spec".len() as u32), ..spec }
}
