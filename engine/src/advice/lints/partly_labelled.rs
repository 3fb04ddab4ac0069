//! `partly-labelled`: nodes that the pods could otherwise use lack the `topologyKey`.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    let bare: Vec<_> =
        context.open.iter().copied().filter(|node| !constraint.has_key(*node)).collect();
    bare.first()?;
    let (key, count) = (&constraint.spec.key, bare.len());
    let title = format!(
        "{} {} the label {key}",
        words::count(count, "node"),
        words::agree(count, "lacks", "lack")
    );
    let effect = match constraint.spec.hard {
        true => "The hard constraint keeps every pod off",
        false => "The soft constraint gives the lowest score to",
    };
    let reason =
        format!("{effect} {}, and does not count the pods there.", context.node_names(&bare));
    let finding = Finding::warning(Code::PartlyLabelled, title, reason)
        .hint("Label them, or keep them out on purpose with a node selector.");
    Some(finding.on(context, constraint).nodes(bare))
}
