//! Quotes a dump's own account of a fault, where the run does not find that fault.

use std::collections::BTreeSet;

use super::{Context, Controller, RunPhase};
use crate::cluster::{Cluster, LiveWorkload};
use crate::model::{Code, Diagnostic, Kind, Span};
use crate::scheduler::reported;

/// Each comparison weighs every node.
const MOST_COMPARISONS: usize = 200;

const HINT: &str = "The cause is not simulated, is not in the input, or has passed. \
    The run goes on as if it were not there.";

/// Compares the ReplicaFailure conditions with how the first placement ends.
#[derive(Clone)]
pub struct ReportedCauses;

impl Controller for ReportedCauses {
    fn conclude(&mut self, context: &mut Context) {
        if context.phase == RunPhase::Commands {
            return;
        }
        for (_, live) in context.cluster.workloads.iter() {
            if let Some(failure) = &live.spec.stored.replica_failure
                && !lacks_pods(&context.cluster, live)
            {
                let (kind, name, span) = (live.spec.kind.name(), &live.spec.name, live.spec.span);
                let message = format!(
                    "The cluster cannot make the pods of {kind} {name}, though this run does. \
                     Its ReplicaFailure condition says: {failure}"
                );
                let warning = Diagnostic::warning(Code::ReportedCause, message).hint(HINT);
                context.diagnostics.add(warning.at(Span { end: span.start, ..span }));
            }
        }
    }
}

fn lacks_pods(cluster: &Cluster, live: &LiveWorkload) -> bool {
    let mut sets = live.revisions.iter().map(|id| &cluster.revisions[*id]);
    match live.spec.kind {
        Kind::Deployment => sets.any(|set| set.counts.active < set.size),
        _ => live.counts.active < live.spec.total_replicas(),
    }
}

/// Compares the Unschedulable conditions with the input as it stands, before any pod is placed.
pub fn compare_pending_pods(context: &mut Context) {
    let (cluster, mut seen) = (&context.cluster, BTreeSet::new());
    for (id, pod) in cluster.pods.iter() {
        let Some(recorded) = &pod.facts.recorded_message else { continue };
        let is_queued = pod.status.awaits_node() && cluster.class_of(id).spec.gates.is_empty();
        if !is_queued
            || seen.len() == MOST_COMPARISONS
            || !seen.insert((pod.facts.workload, recorded))
        {
            continue;
        }
        let explanation = context.scheduler.explain_pod(cluster, id);
        if !reported::is_explained(recorded, &explanation) {
            let message = format!(
                "{} is Pending in the cluster for a cause that this run does not find. \
                 Its Unschedulable condition says: {}",
                pod.facts.name,
                reported::verdict(recorded)
            );
            let spec = pod.facts.lines.spec;
            let warning = Diagnostic::warning(Code::ReportedCause, message).hint(HINT);
            context.diagnostics.add(warning.at(Span { end: spec.start + 4, ..spec }));
        }
    }
}
