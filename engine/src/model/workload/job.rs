//! What only a Job has: its indexes, and how it takes the loss of a pod.

use crate::model::Text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JobSpec {
    /// Its pods carry their completion index.
    pub indexed: bool,
    pub completions: Option<u32>,
    pub backoff_limit: u32,
    pub backoff_limit_per_index: Option<u32>,
    pub max_failed_indexes: Option<u32>,
    /// `podReplacementPolicy: Failed`, under which a terminating pod keeps its place.
    pub waits_for_failed: bool,
    /// Its `status.failed`.
    pub failed: u32,
}

impl Default for JobSpec {
    fn default() -> Self {
        Self {
            indexed: false,
            completions: None,
            backoff_limit: 6,
            backoff_limit_per_index: None,
            max_failed_indexes: None,
            waits_for_failed: false,
            failed: 0,
        }
    }
}

/// One rule of a `podFailurePolicy`.
#[derive(Clone, Debug, PartialEq)]
pub struct PodFailureRule {
    pub action: PodFailureAction,
    /// It asks for the condition DisruptionTarget, the only one that a lost pod has here.
    pub on_disruption: bool,
    pub on_exit_codes: Option<ExitCodes>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString)]
pub enum PodFailureAction {
    #[default]
    Count,
    Ignore,
    FailIndex,
    FailJob,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExitCodes {
    /// `None` for any container.
    pub container: Option<Text>,
    /// The operator is `In`, and not `NotIn`.
    pub is_in: bool,
    pub values: Vec<i64>,
}
