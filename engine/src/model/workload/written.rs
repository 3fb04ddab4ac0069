//! A workload as its manifest has it, for the commands that change any field of it.

use crate::model::{Labels, StableHash, Text};

/// Each text is compact JSON with the workload's spec, and is parsed only by such a command.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrittenWorkload {
    /// What was last applied.
    pub applied: Text,
    pub applied_labels: Labels,
    /// What patches have made of that since.
    pub patched: Option<Text>,
    /// `applied` is from a cluster, so it holds more than anyone applied.
    pub is_stored: bool,
}

/// A rollback brings these back with the template.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrittenTemplate {
    /// The JSON of the workload that the template came with.
    pub workload: Text,
    /// If a patch made it, the fingerprint of the applied template that it descends from.
    pub patched_from: Option<StableHash>,
    /// The annotation `kubernetes.io/change-cause`.
    pub change_cause: Text,
}
