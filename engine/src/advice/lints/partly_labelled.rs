//! `partly-labelled`: nodes that the pods could otherwise use lack the `topologyKey`.

use super::prelude::*;
use crate::model::Gather;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    let bare: Vec<_> = subject.open.iter().copied().filter(|node| !rule.has_key(*node)).gather();
    bare.first()?;
    let (key, count) = (&rule.constraint.key, bare.len());
    let title = format!(
        "{} {} the label {key}",
        words::count(count, "node"),
        words::agree(count, "lacks", "lack")
    );
    let effect = match rule.constraint.hard {
        true => "The hard rule keeps every pod off",
        false => "The soft rule gives the lowest score to",
    };
    let reason =
        format!("{effect} {}, and does not count the pods there.", subject.node_names(&bare));
    let concern = Concern::warning("partly-labelled", title, reason)
        .hint("Label them, or keep them out on purpose with a node selector.");
    Some(concern.on(subject, rule).nodes(bare))
}
