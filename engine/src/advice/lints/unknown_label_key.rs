//! `unknown-label-key`: a key in `matchLabelKeys` that the pods lack, which Kubernetes ignores.

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    let labels = &subject.shape().labels;
    let key = rule.constraint.match_label_keys.iter().find(|key| !labels.has(key))?;
    let revision = subject.revision_key().filter(|_| key.contains("hash"));
    let meant =
        revision.or_else(|| words::nearest(key, labels.iter().map(|(own, _)| own.as_str())));
    let title = format!("matchLabelKeys names {key}, which the pods lack");
    let reason = format!(
        "A key that the pod does not have is ignored, so it narrows nothing. The pods have {labels}."
    );
    let concern = Concern::warning("unknown-label-key", title, reason)
        .on(subject, rule)
        .propose(revision.and_then(|_| remedy::count_by_revision(subject)));
    Some(Concern { hint: meant.map(|meant| format!("Did you mean {meant}?")), ..concern })
}
