//! Templates become revisions, and workloads are set or changed.

use std::rc::Rc;

use super::{Context, Notification};
use crate::cluster::{Event, Revision, RevisionId, WorkloadId};
use crate::manifest::limits;
use crate::model::{
    Code, Diagnostic, Kind, Labels, Operator, Requirement, Span, StableHash, Template, Text,
    Workload, keys,
};

pub(super) fn add_controller_labels(workload: &Workload, revision: &Revision, labels: &mut Labels) {
    match workload.kind {
        Kind::Deployment => labels.set(workload.revision_key, revision.hash.clone()),
        Kind::StatefulSet => labels.set(keys::REVISION_HASH, revision.name.clone()),
        Kind::DaemonSet => {
            labels.set(keys::REVISION_HASH, revision.hash.clone());
            labels.set(keys::TEMPLATE_GENERATION, "1");
        }
        Kind::Job | Kind::CronJob => {
            keys::JOB_NAMES.iter().for_each(|key| labels.set(*key, revision.name.clone()));
            keys::JOB_UIDS
                .iter()
                .for_each(|key| labels.set(*key, StableHash::of(&revision.name).letters(12)));
        }
        Kind::ReplicaSet | Kind::Pod => {}
    }
}

impl Context {
    pub fn add_workload(&mut self, workload: Workload) -> WorkloadId {
        let id = self.cluster.workloads.next_id();
        self.set_workload(id, workload);
        id
    }

    pub fn set_workload(&mut self, id: WorkloadId, workload: Workload) {
        if !workload.claim_templates.is_empty() {
            let note = "Each claim from volumeClaimTemplates is assumed to be a zonal disk: it ties its pod to the zone where the pod first runs.";
            self.diagnostics.add(
                Diagnostic::note(Code::ZonalClaims, note)
                    .at(Span { end: workload.span.start, ..workload.span }),
            );
        }
        self.emit(Event::WorkloadSet(id, Rc::new(workload)));
        self.dirty.insert(id);
    }

    /// Refuses the run before any pod is made if the workloads want too many.
    pub fn check_pod_limit(&mut self) {
        let wanted = self.cluster.workloads.iter().map(|(_, live)| match live.spec.kind {
            Kind::DaemonSet => self.cluster.node_order.len() as u64,
            _ => live.spec.replicas.into(),
        });
        if wanted.sum::<u64>() > limits::PODS as u64 {
            self.diagnostics.add(Diagnostic::past_limit("pods", limits::PODS));
        }
    }

    /// `hash` and `number` are known for a revision from a dump.
    pub fn add_revision(
        &mut self,
        id: WorkloadId,
        template: Rc<Template>,
        hash: Option<Text>,
        number: Option<u32>,
    ) -> RevisionId {
        let workload = &self.cluster.workloads[id].spec;
        let hash = hash.unwrap_or_else(|| template.identity().letters(10).into());
        let name = match workload.kind {
            Kind::ReplicaSet | Kind::Job => workload.name.clone(),
            Kind::CronJob => format!("{}-1", workload.name).into(),
            _ => format!("{}-{hash}", workload.name).into(),
        };
        let mut selector = workload.selector.clone();
        if workload.kind == Kind::Deployment {
            selector.require(Requirement::new(
                workload.revision_key,
                Operator::Equals,
                hash.clone(),
            ));
        }
        let (revision, number) = (
            self.cluster.revisions.next_id(),
            number.unwrap_or_else(|| self.next_revision_number(id)),
        );
        self.emit(Event::RevisionAdded(
            Rc::new(Revision { workload: id, name, hash, template, selector }),
            number,
        ));
        revision
    }

    fn next_revision_number(&self, workload: WorkloadId) -> u32 {
        let numbers = self.cluster.workloads[workload]
            .revisions
            .iter()
            .map(|id| self.cluster.revisions[*id].number);
        numbers.max().unwrap_or(0).saturating_add(1)
    }

    /// The revision of the workload's template, if it has one yet.
    pub fn revision_of_template(&self, workload: WorkloadId) -> Option<RevisionId> {
        let live = &self.cluster.workloads[workload];
        let identity = live.spec.template.identity();
        let is_same =
            |id: &RevisionId| self.cluster.revisions[*id].revision.template.identity() == identity;
        live.current.filter(is_same).or_else(|| live.revisions.iter().copied().rfind(is_same))
    }

    /// Makes the revision of the workload's template its current one. An old template reuses its revision.
    pub fn roll_to_template(&mut self, workload: WorkloadId) -> RevisionId {
        let template = self.cluster.workloads[workload].spec.template.clone();
        let revision = self
            .revision_of_template(workload)
            .unwrap_or_else(|| self.add_revision(workload, template, None, None));
        if self.cluster.workloads[workload].current != Some(revision) {
            let (own, next) =
                (self.cluster.revisions[revision].number, self.next_revision_number(workload));
            self.emit(Event::RolledTo(
                revision,
                if own.saturating_add(1) == next { own } else { next },
            ));
            self.notify(Notification::RolloutBegan(workload));
        }
        revision
    }
}
