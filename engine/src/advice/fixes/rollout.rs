//! The changes that can get a rollout past a pod that has no place.

use super::candidates::{CandidateFix, changing_fields, map, number, of_workload, running, text};
use super::live_patch;
use crate::advice::context::LintContext;
use crate::model::Strategy;

/// Whether a new pod has to be Ready before any old one may go.
pub fn keeps_old_pods(context: &LintContext) -> bool {
    let (workload, update) = (context.workload, context.workload.update);
    update.strategy == Strategy::RollingUpdate
        && !update.max_surge.is_zero()
        && update.max_unavailable.rounded_down(workload.replicas) == 0
}

/// What to change in the strategy, if it leaves anything to change.
pub fn hint(context: &LintContext) -> Option<&'static str> {
    match keeps_old_pods(context) {
        true => Some("With maxUnavailable of at least 1, an old pod leaves first."),
        false => {
            recreate(context).and(Some("With the Recreate strategy, the old pods leave first."))
        }
    }
}

pub fn allow_unavailable(context: &LintContext) -> Option<CandidateFix> {
    let kind = context.workload.kind;
    let set = |key, count| {
        of_workload(
            &[crate::kubectl::strategy_field(kind), "rollingUpdate", key],
            Some(number(count)),
        )
    };
    // A DaemonSet may not have both.
    let (title, surge) = match kind.is_one_per_node() {
        true => ("Set maxUnavailable: 1 and maxSurge: 0", set("maxSurge", 0)),
        false => ("Set maxUnavailable: 1", None),
    };
    let caveat = match context.size() {
        1 => "No pod runs for a time during each rollout",
        _ => "One pod fewer runs during each rollout",
    };
    changing_fields(title.into(), caveat, vec![set("maxUnavailable", 1), surge])
        .filter(|_| keeps_old_pods(context))
}

pub fn recreate(context: &LintContext) -> Option<CandidateFix> {
    let applies = context.can_surge() && context.workload.update.strategy != Strategy::Recreate;
    let field = of_workload(&["strategy"], Some(map(vec![("type", text("Recreate"))])));
    changing_fields(
        "Use the Recreate strategy".into(),
        "No pod runs for a time during each rollout",
        vec![field.filter(|_| applies)],
    )
}

pub fn undo(context: &LintContext) -> Option<CandidateFix> {
    let (cluster, pending) = (context.cluster, context.pending.iter().copied());
    let undo = format!("rollout undo {}", context.workload.target());
    let deletion = live_patch::deletion_of_pending(cluster, context.id, pending);
    running(
        "Go back with rollout undo".into(),
        "The new revision is not rolled out",
        [undo].into_iter().chain(deletion).collect(),
    )
    .filter(|_| cluster.history(context.id).len() > 1)
}
