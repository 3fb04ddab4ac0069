//! GPUs, the groups of pods on them, and the jobs that wait for them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GpuCell {
    /// With a `PodView::id` and a `WorkloadView::id`.
    Used {
        pod: String,
        workload: u32,
    },
    Free,
    /// Free, but of no use to the job that waits.
    Stranded,
}

/// The pods in one place of a group that works as a whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodGroupView {
    /// "llm-0", or "train 2/3" if only some of its pods are here.
    pub label: String,
    /// A `WorkloadView::id`.
    pub workload: u32,
    pub is_whole: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GpuSummary {
    /// "GPUs: 24 used, 24 free".
    pub totals: String,
    /// "8 of them stranded for train".
    pub stranded: Option<String>,
}

/// A LocalQueue in which jobs wait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueueView {
    pub name: String,
    /// In the order in which they are tried.
    pub jobs: Vec<WaitingJobView>,
    /// Jobs left out for room.
    pub more: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitingJobView {
    pub name: String,
    /// A `WorkloadView::id`.
    pub workload: u32,
    /// "3 × 8 GPUs", "5 pods".
    pub size: String,
    /// A sentence, once it has been tried.
    pub reason: Option<String>,
}
