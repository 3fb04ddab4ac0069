//! The controllers of workloads whose pods work in groups, and what they share.

mod adoption;
mod exclusive_topology;
mod identity;
mod job_set;
mod leader_worker_set;
mod losses;
mod members;
mod replica_specs;

pub use adoption::{GroupOwners, without_children};
pub use exclusive_topology::ExclusiveTopology;
pub use job_set::JobSetController;
pub use leader_worker_set::LeaderWorkerSetController;
pub use replica_specs::ReplicaSpecController;
