//! `unknown-label-key`: a key in `matchLabelKeys` that the pods lack, which Kubernetes ignores.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    let labels = &context.class().labels;
    let key = constraint.spec.match_label_keys.iter().find(|key| !labels.has(key))?;
    let revision = context.revision_key().filter(|_| key.contains("hash"));
    let meant =
        revision.or_else(|| words::nearest(key, labels.iter().map(|(own, _)| own.as_str())));
    let title = format!("matchLabelKeys names {key}, which the pods lack");
    let reason = format!(
        "A key that the pod does not have is ignored, so it narrows nothing. The pods have {labels}."
    );
    let mut finding = Finding::warning(Code::UnknownLabelKey, title, reason)
        .on(context, constraint)
        .propose(revision.and_then(|_| candidates::count_by_revision(context)));
    finding.diagnostic.hint = meant.map(|meant| format!("Did you mean {meant}?"));
    Some(finding)
}
