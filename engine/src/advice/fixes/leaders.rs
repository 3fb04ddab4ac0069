//! Changes that spread the groups of a LeaderWorkerSet over zones.

use super::CandidateFix;
use super::candidates::{changing_fields, list, map, number, of_object, text};
use crate::advice::context::LintContext;
use crate::manifest::Tree;
use crate::model::group_keys::lws;
use crate::model::{Kind, LEADER, Labels, RoleSet, Span, keys};

/// A constraint on leaders spreads groups only if workers follow their leader, so scattered groups
/// get exclusive topology too: over racks or, where a group needs more than a rack, over zones.
pub fn spreading(context: &LintContext, is_scattered: bool) -> Vec<CandidateFix> {
    let mut sets = context.workload.role_sets();
    let leaders = sets.find(|set| set.role.name == LEADER);
    let Some(leaders) = leaders.filter(|_| context.workload.kind == Kind::LeaderWorkerSet) else {
        return Vec::new();
    };
    let constraint = || constrain_leaders(context, leaders);
    if leaders.role.exclusive_topology.is_some() && !is_scattered {
        return Vec::from_iter(constraint());
    }
    let by_rack =
        exclusive(keys::RACK).map(|fix| constraint().into_iter().fold(fix, CandidateFix::and));
    by_rack.into_iter().chain(exclusive(keys::ZONE)).collect()
}

fn exclusive(key: &str) -> Option<CandidateFix> {
    changing_fields(
        format!("Give each group a {} of its own", keys::level(key)),
        "A leader takes a domain even if its workers do not fit there",
        vec![of_object(&["metadata", "annotations", lws::EXCLUSIVE_TOPOLOGY], Some(text(key)))],
    )
}

/// For leaders that have no constraint yet. Workers that share their template are held to one domain,
/// so the constraint never keeps them out.
fn constrain_leaders(context: &LintContext, leaders: RoleSet) -> Option<CandidateFix> {
    let own: Labels =
        [(lws::NAME, context.name().as_str()), (lws::WORKER_INDEX, "0")].into_iter().collect();
    let constraint = map(vec![
        ("maxSkew", number(1)),
        ("topologyKey", text(keys::ZONE)),
        ("whenUnsatisfiable", text("DoNotSchedule")),
        ("labelSelector", map(vec![("matchLabels", Tree::of_labels(&own, Span::default()))])),
    ]);
    let is_shared = leaders.template.lines.spec == context.workload.template.lines.spec;
    let template = if is_shared { "workerTemplate" } else { "leaderTemplate" };
    let path = ["spec", "leaderWorkerTemplate", template, "spec", "topologySpreadConstraints"];
    changing_fields(
        "Add a hard zone constraint on the leaders".into(),
        "A leader stays Pending when the emptiest zone has no room",
        vec![
            of_object(&path, Some(list(vec![constraint])))
                .filter(|_| leaders.template.spec.spread.is_empty()),
        ],
    )
}
