//! `topologySpreadConstraints`, on a pod and among the scheduler's defaults.

use super::at::invalid;
use super::{At, selector};
use crate::manifest::Finding;
use crate::model::{Gather, Labels, SpreadConstraint, Text, names};

fn read(rule: At) -> SpreadConstraint {
    SpreadConstraint {
        max_skew: rule.get("maxSkew").integer().unwrap_or(0) as i32,
        key: rule.get("topologyKey").text(),
        hard: rule.get("whenUnsatisfiable").str() != "ScheduleAnyway",
        selector: selector::label_selector(rule.get("labelSelector")),
        match_label_keys: label_keys(rule, "matchLabelKeys"),
        min_domains: rule.get("minDomains").integer().unwrap_or(1) as i32,
        honors_affinity: rule.get("nodeAffinityPolicy").str() != "Ignore",
        honors_taints: rule.get("nodeTaintsPolicy").str() == "Honor",
    }
}

/// `matchLabelKeys` or `mismatchLabelKeys`.
pub fn label_keys<'a>(rule: At<'a, '_>, field: &'a str) -> Vec<Text> {
    let keys = rule.get(field);
    keys.items().for_each(|key| key.check_syntax(key, key.str(), names::label_key));
    if keys.items().next().is_some() && !rule.get("labelSelector").exists() {
        keys.forbidden("must not be specified when labelSelector is not set");
    }
    keys.texts()
}

fn report_repeat(rule: At, own: &SpreadConstraint, others: &[SpreadConstraint]) {
    if others.iter().any(|other| other.key == own.key && other.hard == own.hard) {
        let pair = format!("{{{}, {}}}", own.key, rule.get("whenUnsatisfiable").str());
        rule.duplicate(format!("{}.{{topologyKey, whenUnsatisfiable}}", rule.path()), pair);
    }
}

pub fn constraints(list: At) -> Vec<SpreadConstraint> {
    let all: Vec<_> = list.items().map(read).gather();
    for (index, (rule, own)) in list.items().zip(&all).enumerate() {
        if rule.get("maxSkew").exists() && own.max_skew <= 0 {
            rule.get("maxSkew").invalid(own.max_skew, "must be greater than zero");
        }
        if own.key.is_empty() {
            rule.get("topologyKey").required("can not be empty");
        }
        report_repeat(rule, own, &all[index + 1..]);
        if let Some(field) = rule.get("minDomains").present() {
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
                rule.get("labelSelector").path()
            );
            let hint = "The constraint counts nothing, so it spreads nothing. Add a labelSelector with the pods' own labels.";
            rule.get("labelSelector").report(Finding::warning("no-selector", message).hint(hint));
        }
    }
    all
}

/// The API server's error for each constraint that names a key twice once `labels` are merged in.
pub fn clashes<'a, 'd>(
    list: At<'a, 'd>,
    all: &[SpreadConstraint],
    labels: &Labels,
) -> Vec<(At<'a, 'd>, Finding)> {
    let clash = |(rule, own): (At<'a, 'd>, &SpreadConstraint)| {
        let index = own.clash(labels)?;
        let detail = "exists in both matchLabelKeys and labelSelector";
        let finding =
            invalid(format!("{}[{index}]", rule.path()), &own.match_label_keys[index], detail);
        Some((rule.get("matchLabelKeys"), finding.hint("Name the key in only one of them.")))
    };
    list.items().zip(all).filter_map(clash).gather()
}

/// `None` stands for the system's defaults.
pub fn default_constraints(arguments: At) -> Option<Vec<SpreadConstraint>> {
    let (list, kind) = (arguments.get("defaultConstraints"), arguments.get("defaultingType"));
    let all: Vec<_> = list.items().map(read).gather();
    for (index, (rule, own)) in list.items().zip(&all).enumerate() {
        if own.max_skew <= 0 {
            rule.get("maxSkew").invalid(own.max_skew, "not in valid range (0, inf)");
        }
        let key = rule.get("topologyKey");
        match key.str() {
            "" => key.required("can not be empty"),
            text => key.check_syntax(key, text, names::label_key),
        }
        if rule.get("whenUnsatisfiable").str().is_empty() {
            rule.get("whenUnsatisfiable").required("can not be empty");
        }
        if let Some(field) = rule.get("labelSelector").present() {
            field.forbidden("constraint must not define a selector, as they deduced for each pod");
        }
        report_repeat(rule, own, &all[..index]);
    }
    if kind.str() != "List" && !all.is_empty() {
        let finding = invalid(kind.path(), "System", "when .defaultConstraints are not empty");
        kind.report(
            finding
                .hint("Add defaultingType: List.")
                .repair("Simulated with defaultingType: List."),
        );
    }
    (kind.str() == "List" || !all.is_empty()).then_some(all)
}
