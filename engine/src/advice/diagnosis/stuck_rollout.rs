//! A rollout that the run ends in the middle of.

use super::revision_changes::RevisionChanges;
use crate::advice::context::LintContext;
use crate::advice::finding::Finding;
use crate::advice::fixes::rollout;
use crate::cluster::Failure;
use crate::controllers::{ActionKind, Step, StepKind};
use crate::model::{Code, Strategy};
use crate::simulation::Run;

/// The cluster is quiet, so a rollout that still waits will wait for ever.
pub fn is_stuck(run: &Run, context: &LintContext) -> bool {
    let (cluster, id, update) = (context.cluster, context.id, context.workload.update);
    let reports_it = |step: &Step| {
        matches!(&step.what, StepKind::Described(own)
            if own.kind == ActionKind::Stuck && own.workload == Some(id))
    };
    // Once the old pods are gone, only the run can tell a rollout from a workload that never fitted.
    let was_reported = || run.steps()[run.placement_steps as usize..].iter().any(reports_it);
    context.workload.kind.can_roll()
        && !update.paused
        && update.strategy != Strategy::OnDelete
        && cluster.rollout_wait(id).is_some()
        && (cluster.is_rolling(id) || was_reported())
}

/// Adds what changed and the ways out to the first of the findings on its Pending pods, or makes one.
pub fn explain(context: &LintContext, pending: Vec<Finding>) -> Vec<Finding> {
    let (mut pending, changes) = (pending.into_iter(), RevisionChanges::of(context));
    let mut first = pending.next().unwrap_or_else(|| without_pending_pod(context));
    first.reason = format!("{}{}", changes.sentence, first.reason);
    let of_cause = std::mem::take(&mut first.candidates);
    // Going back is the best cure if the change itself keeps the pods off the nodes.
    let undo = |is_best| rollout::undo(context).filter(|_| is_best == changes.bear_on_placement);
    let (best, others) = (undo(true), undo(false));
    let mut of_cause = of_cause.into_iter();
    first = first.propose(best).propose(rollout::allow_unavailable(context));
    first = first.propose(of_cause.next()).propose(of_cause.next());
    first = first.propose(others).propose(rollout::recreate(context));
    first.candidates.extend(of_cause);
    [first].into_iter().chain(pending).collect()
}

fn without_pending_pod(context: &LintContext) -> Finding {
    let (cluster, live) = (context.cluster, &context.cluster.workloads[context.id]);
    let wait = cluster.rollout_wait(context.id).unwrap_or_default();
    let stalled = live.pods.iter().find_map(|pod| {
        let at = cluster.pods[*pod].status.presence()?;
        let (title, node) = (cluster.pods_heading(&[*pod]), &cluster.nodes[at.node]);
        match cluster.obstacle_to_start(*pod) {
            Some(obstacle) => Some(format!(" {title} cannot start, because {obstacle}.")),
            None => node.down.then(|| format!(" {title} is on {}, which is down.", node.node.name)),
        }
    });
    let cause = match &live.failure {
        Some(Failure::PodsRefused(refusal)) => format!(" {refusal}"),
        _ => stalled.unwrap_or_default(),
    };
    let title = format!("the rollout of {} is stuck", context.name());
    let reason = format!("It waits for ever, and nothing rolls it back: {wait}.{cause}");
    Finding::warning(Code::StuckRollout, title, reason).at(Some(context.first_line()))
}
