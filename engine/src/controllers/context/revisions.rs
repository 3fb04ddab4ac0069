//! Templates become revisions, and workloads are set or changed.

use std::rc::Rc;

use super::{Context, Notification};
use crate::cluster::{Event, Revision, RevisionId, WorkloadId};
use crate::manifest::limits;
use crate::model::{Diagnostic, Operator, Requirement, Template, Text, Workload};

impl Context {
    pub fn add_workload(&mut self, workload: Workload) -> WorkloadId {
        let id = self.cluster.workloads.next_id();
        self.set_workload(id, workload);
        id
    }

    pub fn set_workload(&mut self, id: WorkloadId, workload: Workload) {
        self.emit(Event::WorkloadSet(id, Rc::new(workload)));
        self.dirty.insert(id);
        self.gangs.wake();
    }

    /// Refuses the run before any pod is made if the workloads want too many.
    pub fn check_pod_limit(&mut self) {
        let wanted =
            self.cluster.workloads.iter().map(|(_, live)| match live.spec.kind.is_one_per_node() {
                true => self.cluster.node_order.len() as u64,
                false => live.spec.total_replicas().into(),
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
        let stem = match template.name.as_str() {
            "" => workload.name.clone(),
            own => format!("{}-{own}", workload.name).into(),
        };
        let is_own_object = workload.kind.facts().revision_kind.is_some();
        let name = match (workload.kind.can_roll(), is_own_object) {
            (true, _) => format!("{stem}-{hash}").into(),
            (false, true) => format!("{stem}-1").into(),
            (false, false) => stem,
        };
        let mut selector = workload.selector.clone();
        if is_own_object && workload.kind.can_roll() {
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

    /// The revision of one of the workload's templates, which is made if there is none yet.
    pub fn ensure_revision(&mut self, workload: WorkloadId, template: Rc<Template>) -> RevisionId {
        self.cluster
            .revision_of(workload, &template)
            .unwrap_or_else(|| self.add_revision(workload, template, None, None))
    }

    /// Makes the revision of the workload's main template its current one. An old template reuses its revision.
    pub fn roll_to_template(&mut self, workload: WorkloadId) -> RevisionId {
        let template = self.cluster.workloads[workload].spec.template.clone();
        let revision = self.ensure_revision(workload, template);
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
