//! How a Job takes the loss of a pod.

use super::At;
use crate::manifest::schema;
use crate::model::{Code, Diagnostic, ExitCodes, JobSpec, PodFailureRule};

pub fn spec(object: At, spec: At) -> JobSpec {
    let count = |field| spec.get(field).present().map(|count| count.count_or(0));
    let (per_index, replacement) =
        (count("backoffLimitPerIndex"), spec.get("podReplacementPolicy"));
    let has_policy = spec.get("podFailurePolicy").exists();
    if has_policy {
        if replacement.str() == "TerminatingOrFailed" {
            let message = schema::unsupported(&replacement.path(), replacement.str(), &["Failed"]);
            replacement.report(Diagnostic::error(Code::UnsupportedValue, message));
        }
        let restarts = spec.dig(&["template", "spec", "restartPolicy"]);
        if restarts.str() == "OnFailure" {
            let detail = "only \"Never\" is supported when podFailurePolicy is specified";
            restarts.invalid(restarts.str(), detail);
        }
    }
    let usual_limit = if per_index.is_some() { u32::MAX } else { JobSpec::default().backoff_limit };
    JobSpec {
        indexed: spec.get("completionMode").str() == "Indexed",
        completions: count("completions"),
        backoff_limit: count("backoffLimit").unwrap_or(usual_limit),
        backoff_limit_per_index: per_index,
        max_failed_indexes: count("maxFailedIndexes"),
        waits_for_failed: has_policy || replacement.str() == "Failed",
        failed: object.dig(&["status", "failed"]).count_or(0),
    }
}

pub fn failure_rules(spec: At) -> Vec<PodFailureRule> {
    let is_disruption = |condition: At| {
        condition.get("type").str() == "DisruptionTarget"
            && matches!(condition.get("status").str(), "" | "True")
    };
    let exit_codes = |codes: At| ExitCodes {
        container: codes.get("containerName").non_empty(),
        is_in: codes.get("operator").str() != "NotIn",
        values: codes.get("values").items().filter_map(At::integer).collect(),
    };
    let rule = |rule: At| PodFailureRule {
        action: rule.get("action").str().parse().unwrap_or_default(),
        on_disruption: rule.get("onPodConditions").items().any(is_disruption),
        on_exit_codes: rule.get("onExitCodes").present().map(exit_codes),
    };
    spec.dig(&["podFailurePolicy", "rules"]).items().map(rule).collect()
}
