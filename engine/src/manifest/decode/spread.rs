//! `topologySpreadConstraints`, on a pod and among the scheduler's defaults.

use super::at::invalid;
use super::{At, selector};
use crate::model::{Code, Diagnostic, Labels, Text, TopologySpreadConstraint, names};

fn read(constraint: At) -> TopologySpreadConstraint {
    TopologySpreadConstraint {
        max_skew: constraint.get("maxSkew").integer().unwrap_or(0) as i32,
        key: constraint.get("topologyKey").text(),
        hard: constraint.get("whenUnsatisfiable").str() != "ScheduleAnyway",
        selector: selector::label_selector(constraint.get("labelSelector")),
        match_label_keys: label_keys(constraint, "matchLabelKeys"),
        min_domains: constraint.get("minDomains").integer().unwrap_or(1) as i32,
        honors_affinity: constraint.get("nodeAffinityPolicy").str() != "Ignore",
        honors_taints: constraint.get("nodeTaintsPolicy").str() == "Honor",
    }
}

/// `matchLabelKeys` or `mismatchLabelKeys`.
pub fn label_keys<'a>(constraint: At<'a, '_>, field: &'a str) -> Vec<Text> {
    let keys = constraint.get(field);
    keys.items().for_each(|key| key.check_syntax(key, key.str(), names::label_key));
    if keys.items().next().is_some() && !constraint.get("labelSelector").exists() {
        keys.forbidden("must not be specified when labelSelector is not set");
    }
    keys.texts()
}

fn report_repeat(
    constraint: At,
    own: &TopologySpreadConstraint,
    others: &[TopologySpreadConstraint],
) {
    if others.iter().any(|other| other.key == own.key && other.hard == own.hard) {
        let pair = format!("{{{}, {}}}", own.key, constraint.get("whenUnsatisfiable").str());
        constraint
            .duplicate(format!("{}.{{topologyKey, whenUnsatisfiable}}", constraint.path()), pair);
    }
}

pub fn constraints(list: At) -> Vec<TopologySpreadConstraint> {
    let all: Vec<_> = list.items().map(read).collect();
    for (index, (constraint, own)) in list.items().zip(&all).enumerate() {
        if constraint.get("maxSkew").exists() && own.max_skew <= 0 {
            constraint.get("maxSkew").invalid(own.max_skew, "must be greater than zero");
        }
        if own.key.is_empty() {
            constraint.get("topologyKey").required("can not be empty");
        }
        report_repeat(constraint, own, &all[index + 1..]);
        if let Some(field) = constraint.get("minDomains").present() {
            if own.min_domains <= 0 {
                field.invalid(own.min_domains, "must be greater than zero");
            }
            if !own.hard {
                let detail = "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ScheduleAnyway";
                field.report(
                    invalid(field.path(), own.min_domains, detail).repair("Simulated without it."),
                );
            }
        }
        if own.selector.is_none() {
            let message = format!(
                "{}: a null labelSelector results in matching no pod",
                constraint.get("labelSelector").path()
            );
            let hint = "The constraint counts nothing, so it spreads nothing. Add a labelSelector with the pods' own labels.";
            constraint
                .get("labelSelector")
                .report(Diagnostic::warning(Code::NoSelector, message).hint(hint));
        }
    }
    all
}

/// The API server's error for each constraint that names a key twice once `labels` are merged in.
pub fn clashes<'a, 'd>(
    list: At<'a, 'd>,
    all: &[TopologySpreadConstraint],
    labels: &Labels,
) -> Vec<(At<'a, 'd>, Diagnostic)> {
    let clash = |(constraint, own): (At<'a, 'd>, &TopologySpreadConstraint)| {
        let index = own.clash(labels)?;
        let detail = "exists in both matchLabelKeys and labelSelector";
        let diagnostic = invalid(
            format!("{}[{index}]", constraint.path()),
            &own.match_label_keys[index],
            detail,
        );
        Some((
            constraint.get("matchLabelKeys"),
            diagnostic.hint("Name the key in only one of them."),
        ))
    };
    list.items().zip(all).filter_map(clash).collect()
}

/// `None` stands for the system's defaults.
pub fn default_constraints(arguments: At) -> Option<Vec<TopologySpreadConstraint>> {
    let (list, kind) = (arguments.get("defaultConstraints"), arguments.get("defaultingType"));
    let all: Vec<_> = list.items().map(read).collect();
    for (index, (constraint, own)) in list.items().zip(&all).enumerate() {
        if own.max_skew <= 0 {
            constraint.get("maxSkew").invalid(own.max_skew, "not in valid range (0, inf)");
        }
        let key = constraint.get("topologyKey");
        match key.str() {
            "" => key.required("can not be empty"),
            text => key.check_syntax(key, text, names::label_key),
        }
        if constraint.get("whenUnsatisfiable").str().is_empty() {
            constraint.get("whenUnsatisfiable").required("can not be empty");
        }
        if let Some(field) = constraint.get("labelSelector").present() {
            field.forbidden("constraint must not define a selector, as they deduced for each pod");
        }
        report_repeat(constraint, own, &all[..index]);
    }
    if kind.str() != "List" && !all.is_empty() {
        let diagnostic = invalid(kind.path(), "System", "when .defaultConstraints are not empty");
        kind.report(
            diagnostic
                .hint("Add defaultingType: List.")
                .repair("Simulated with defaultingType: List."),
        );
    }
    (kind.str() == "List" || !all.is_empty()).then_some(all)
}
