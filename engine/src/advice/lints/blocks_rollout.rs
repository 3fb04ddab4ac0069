//! `blocks-rollout`: a new pod finds no place or cannot start, and no further old pod may go first.

use super::prelude::*;
use crate::advice::disruption_checks::{DisruptionCheck, Frequency};
use crate::advice::fixes::rollout;
use crate::cluster::NodeId;
use crate::model::Code;

pub fn check(context: &LintContext, checks: &DisruptionChecks) -> Option<Finding> {
    let stuck = checks.of(Disruption::Rollout).filter(|check| check.stuck.is_some());
    let title = format!("a rollout of {} {}", context.name(), how_often(stuck));
    let warning = |reason| Finding::warning(Code::BlocksRollout, title.clone(), reason);
    let mut finding = match (by_disk(context), stuck) {
        (Some(reason), Some(check)) => check.replayed(warning(reason)),
        (Some(reason), None) => {
            warning(reason).shown_by(vec![format!("rollout restart {}", context.workload.target())])
        }
        (None, check) => check?
            .explained(context, Code::BlocksRollout, title.clone())
            .or_else(|| Some(check?.replayed(warning(check?.stuck.clone()?))))?,
    };
    finding.untried_hint = rollout::hint(context);
    let by_revision =
        candidates::count_by_revision(context).filter(|_| finding.constraint.is_some());
    let blamed = context.constraints().find(|own| own.position == finding.constraint);
    Some(
        finding
            .propose(by_revision)
            .propose(rollout::allow_unavailable(context))
            .propose(blamed.and_then(candidates::soften))
            .propose(rollout::recreate(context)),
    )
}

fn how_often(check: Option<&DisruptionCheck>) -> String {
    match check.map(|check| check.frequency) {
        None | Some(Some(Frequency { stuck: 0, .. })) => "can get stuck".into(),
        Some(Some(Frequency { stuck, seeds })) if stuck < seeds => {
            format!("gets stuck on {stuck} of {seeds} seeds")
        }
        Some(_) => "gets stuck".into(),
    }
}

/// Scores decide whether the new pod joins the old one, so this holds even if every trial finished.
fn by_disk(context: &LintContext) -> Option<String> {
    let (cluster, class) = (context.cluster, context.class());
    let old_pod_stays = context.can_surge() && rollout::keeps_old_pods(context);
    let old_pod = &cluster.pods[*context.placed.first().filter(|_| old_pod_stays)?];
    let mut common = cluster.claims_of(class).filter(|(key, _)| class.spec.claims.contains(&key.1));
    if let Some(((_, name), _)) = common.find(|(_, live)| live.claim.modes.read_write_once_pod) {
        return Some(format!(
            "The claim {name} is ReadWriteOncePod, so the new pod is Pending while the old one runs."
        ));
    }
    let is_elsewhere = |node: &NodeId| {
        old_pod.status.node != Some(*node) && context.objections(*node).next().is_none()
    };
    let name = context.common_disks().next()?;
    context.open.iter().any(is_elsewhere).then(|| {
        format!(
            "The claim {name} is a ReadWriteOnce disk, so a new pod on another node cannot start while the old one runs."
        )
    })
}
