//! Well-typed trees to the model, with the API server's validation on the way.

mod admission;
mod affinity;
mod at;
mod check_annotations;
mod containers;
mod delays;
pub mod hook;
mod job;
mod metadata;
mod mounts;
mod node;
mod pod;
mod pod_faults;
mod pod_spec;
mod profile;
mod reads;
mod referenced;
mod replica_autoscaler;
mod selector;
mod spread;
mod volume;
mod workload;
mod written;

pub use admission::{limit_range, resource_quota, runtime_class};
pub use at::{At, DecodeContext, invalid, required};
pub use check_annotations::check_annotations;
pub use delays::pre_stop_seconds;
pub use mounts::check_mounts;
pub use node::node;
pub use pod::{PodPools, pod};
pub use profile::profiles;
pub use referenced::*;
pub use replica_autoscaler::{horizontal_pod_autoscaler, scaled_object};
pub use volume::{claim, csi_node, storage_class, volume};
pub use workload::workload;
