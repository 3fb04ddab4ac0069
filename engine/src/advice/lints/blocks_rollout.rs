//! `blocks-rollout`: a hard constraint or a disk holds the surge pod back, and no old pod may go first.

use super::prelude::*;
use crate::cluster::NodeId;
use crate::model::{Code, Strategy, TermRole};

pub fn check(context: &LintContext, checks: &DisruptionChecks) -> Option<Finding> {
    by_constraint(context, checks).or_else(|| by_disk(context))
}

fn by_constraint(context: &LintContext, checks: &DisruptionChecks) -> Option<Finding> {
    let check = checks.of(Disruption::Rollout).filter(|check| check.stuck.is_some())?;
    let title = format!("a rollout of {} gets stuck", context.name());
    let finding = check.blamed(context, Code::BlocksRollout, title)?;
    Some(
        finding
            .hint("With maxUnavailable of at least 1, an old pod leaves first.")
            .propose(candidates::count_by_revision(context)),
    )
}

/// Scores and chance decide whether the new pod joins the old one, so no rollout is played.
fn by_disk(context: &LintContext) -> Option<Finding> {
    let (cluster, workload) = (context.cluster, context.workload);
    let old_pod_stays = context.can_surge()
        && workload.update.strategy == Strategy::RollingUpdate
        && !workload.update.max_surge.is_zero()
        && workload.update.max_unavailable.rounded_down(workload.replicas) == 0;
    let old_pod = &cluster.pods[*context.placed.first().filter(|_| old_pod_stays)?];
    let is_elsewhere = |node: &NodeId| {
        old_pod.status.node != Some(*node) && context.objections(*node).next().is_none()
    };
    let spec = &context.class().spec;
    let may_move = || {
        spec.pod_terms.iter().all(|term| term.role != TermRole::RequiredAffinity)
            && context.open.iter().any(is_elsewhere)
    };
    let mut common =
        cluster.claims_of(context.class()).filter(|(key, _)| spec.claims.contains(&key.1));
    let reason = common.find_map(|(key @ (_, name), live)| match () {
        _ if live.claim.modes.read_write_once_pod => Some(format!(
            "The claim {name} is ReadWriteOncePod, so the new pod is Pending while the old one runs."
        )),
        _ if cluster.attaches_once(key, live) && may_move() => Some(format!(
            "The claim {name} is a ReadWriteOnce disk, so a new pod on another node cannot start while the old one runs."
        )),
        _ => None,
    })?;
    let title = format!("a rollout of {} can get stuck", context.name());
    let finding = Finding::warning(Code::BlocksRollout, title, reason);
    let finding = finding.hint("With the Recreate strategy, the old pod leaves first.");
    Some(finding.shown_by(vec![format!("rollout restart {}", workload.target())]))
}
