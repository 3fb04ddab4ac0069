use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Counts, NodeId, PodId, RevisionId, WorkloadId};
use crate::model::{Labels, Quantity, Selector, Template, Text, Workload};

#[derive(Clone, Debug, PartialEq)]
pub struct LiveWorkload {
    pub spec: Rc<Workload>,
    /// Oldest first.
    pub revisions: Vec<RevisionId>,
    /// The revision of its main template's latest rollout.
    pub current: Option<RevisionId>,
    /// Every pod that it ever had.
    pub pods: Vec<PodId>,
    /// So many of the first `pods` are gone.
    pub(super) long_gone: usize,
    pub counts: Counts,
    pub past_deadline: bool,
    pub failure: Option<Failure>,
    /// Its work, counted in pods at their autoscaler's target, once a command has set it.
    pub load: Option<Quantity>,
}

impl LiveWorkload {
    /// Its pods from the oldest that still exists.
    pub fn recent_pods(&self) -> &[PodId] {
        &self.pods[self.long_gone..]
    }
}

/// Why a workload lacks pods, other than that they are Pending. Each holds a sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    PodsRefused(Text),
    JobFailed(Text),
}

/// One template of a workload. For a Deployment it is a ReplicaSet.
#[derive(Debug, PartialEq)]
pub struct Revision {
    pub workload: WorkloadId,
    pub name: Text,
    pub hash: Text,
    pub template: Rc<Template>,
    pub selector: Selector,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LiveRevision {
    pub revision: Rc<Revision>,
    /// Rises again when a rollout returns to it.
    pub number: u32,
    /// A ReplicaSet's `spec.replicas`.
    pub size: u32,
    /// Its object is deleted. It comes back if the same template rolls out again.
    pub is_pruned: bool,
    pub pods: Vec<PodId>,
    pub counts: Counts,
}

impl super::Cluster {
    /// A DaemonSet, or a group of bare pods, wants as many as it has.
    pub fn wanted_pods(&self, workload: WorkloadId) -> u32 {
        let live = &self.workloads[workload];
        if live.spec.kind.is_one_per_node() && !live.spec.update.max_surge.is_zero() {
            let present = live.pods.iter().filter(|pod| !self.pods[**pod].status.gone);
            present.filter_map(|pod| self.daemon_node(*pod)).collect::<BTreeSet<_>>().len() as u32
        } else if live.spec.kind.is_one_per_node() || live.spec.kind.is_bare() {
            live.counts.active + live.counts.terminating
        } else {
            live.spec.total_replicas()
        }
    }

    /// The resource whose missing request leaves the workload's autoscaler with no metric at all.
    pub fn unmeasured_resource(&self, workload: WorkloadId) -> Option<&Text> {
        let live = &self.workloads[workload];
        let metrics = &self.referenced.replica_autoscalers.of(&live.spec)?.metrics;
        let spec = &self.class_of(*live.pods.last()?).spec;
        metrics
            .iter()
            .map(|metric| metric.missing_request(spec))
            .reduce(|all, next| next.and(all))?
    }

    /// The node that a daemon pod is on or is meant for.
    pub fn daemon_node(&self, pod: PodId) -> Option<NodeId> {
        self.pods[pod].status.node.or_else(|| {
            let term = self.class_of(pod).spec.node_affinity.required.as_ref()?.first()?;
            self.node_named(term.name.0.first()?.values.first()?)
        })
    }

    /// Whether it is a DaemonSet's pod or a static one, which no drain moves.
    pub fn is_tied_to_node(&self, pod: PodId) -> bool {
        let owner = self.workloads[self.pods[pod].facts.workload].spec.controller_kind();
        matches!(owner, Some("DaemonSet" | "Node"))
    }

    /// The revisions that a rollback can return to, and the current one, by rising number.
    pub fn history(&self, workload: WorkloadId) -> Vec<RevisionId> {
        let mut kept = self.workloads[workload].revisions.clone();
        kept.retain(|id| !self.revisions[*id].is_pruned);
        kept.sort_by_key(|id| self.revisions[*id].number);
        kept
    }

    /// Whether the pod's controller would no longer select it with these labels.
    pub fn would_disown(&self, pod: PodId, labels: &Labels) -> bool {
        let revision = self.pods[pod].facts.revision.map(|id| &self.revisions[id].revision);
        revision.is_some_and(|own| {
            own.selector.matches(&self.class_of(pod).labels) && !own.selector.matches(labels)
        })
    }

    /// The revision of one of the workload's templates, if it has one yet.
    pub fn revision_of(&self, workload: WorkloadId, template: &Template) -> Option<RevisionId> {
        let live = &self.workloads[workload];
        let is_same = |id: &RevisionId| {
            let own = &self.revisions[*id].revision.template;
            std::ptr::eq(&**own, template)
                || own.name == template.name && own.identity() == template.identity()
        };
        live.current.filter(is_same).or_else(|| live.revisions.iter().copied().rfind(is_same))
    }

    /// Active pods of the current revision of each template.
    pub fn updated(&self, workload: WorkloadId) -> u32 {
        let live = &self.workloads[workload];
        let others = live
            .spec
            .other_templates
            .iter()
            .filter_map(|set| self.revision_of(workload, &set.template));
        live.current.into_iter().chain(others).map(|id| self.revisions[id].counts.active).sum()
    }

    /// Whether its workload has since rolled on to another template.
    pub fn is_outdated(&self, id: RevisionId) -> bool {
        let own = &self.revisions[id].revision;
        let current = self.workloads[own.workload].current;
        current.is_some_and(|current| self.revisions[current].revision.hash != own.hash)
    }

    /// Whether pods of an older revision are still to be replaced.
    pub fn is_rolling(&self, workload: WorkloadId) -> bool {
        let live = &self.workloads[workload];
        live.spec.kind.replaces_pods() && live.counts.active > self.updated(workload)
    }

    /// What a rollout is waiting for, in kubectl's words, or `None` once it is complete.
    pub fn rollout_wait(&self, workload: WorkloadId) -> Option<String> {
        let live = &self.workloads[workload];
        let (spec, counts, updated) = (&live.spec, live.counts, self.updated(workload));
        let wanted = self.wanted_pods(workload);
        let held_back = spec.partition().min(wanted);
        match () {
            _ if updated < wanted - held_back => Some(format!(
                "{updated} out of {} new replicas have been updated",
                wanted - held_back
            )),
            _ if counts.active > updated + held_back => {
                Some(format!("{} old replicas are pending termination", counts.active - updated))
            }
            _ if counts.available < wanted => {
                Some(format!("{} of {wanted} updated replicas are available", counts.available))
            }
            _ => None,
        }
    }
}
