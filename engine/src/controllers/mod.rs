//! The control plane around the scheduler, on a virtual clock. Each controller is a struct in its
//! own file, and works on a shared `Context`.

mod admission;
mod adoption;
mod applied_nodes;
mod attach_detach;
mod causes;
mod cloud_node;
pub mod cluster_autoscaler;
mod context;
mod control_plane;
mod controller;
mod daemon_set;
mod deployment;
mod descheduler;
mod drain;
mod gang;
mod groups;
mod job;
mod karpenter;
mod kubelet;
mod kueue;
mod node_cycle;
mod node_launch;
mod node_lifecycle;
mod node_removal;
mod pod_gc;
mod pool_upgrade;
mod preemption;
mod queue;
mod refusal_report;
mod replica_autoscaler;
mod replica_set;
mod reported_causes;
mod revision_history;
mod rollout_progress;
mod stateful_set;
mod step;
mod taint_eviction;
#[cfg(test)]
mod testing;

pub use adoption::install;
pub use applied_nodes::AppliedNodes;
pub use cloud_node::CloudNodeController;
pub use context::{Boot, Context, Deadline, NewNode, Removal};
pub use control_plane::ControlPlane;
pub use descheduler::Descheduler;
pub use drain::{DrainController, DrainFlags};
pub use karpenter::{Karpenter, PendingTrap, kept_nodes, pending_trap};
pub use kubelet::Timing;
pub use kueue::waiting_step;
pub use pool_upgrade::{PoolUpgradeController, UpgradeSettings};
pub use step::*;

use context::{DueTimer, EvictionRefusal, RunPhase, Timer};
use controller::{Controller, Notification};

/// Controllers hear notifications in this order, and timers that are due together fire in it.
fn all_controllers(timing: Timing) -> Vec<Box<dyn Controller>> {
    vec![
        Box::new(deployment::DeploymentController::default()),
        Box::new(replica_set::ReplicaSetController),
        Box::new(stateful_set::StatefulSetController::default()),
        Box::new(daemon_set::DaemonSetController::default()),
        Box::new(attach_detach::AttachDetachController::default()),
        Box::new(kubelet::Kubelet::new(timing)),
        Box::new(node_lifecycle::NodeLifecycleController::default()),
        Box::new(node_launch::NodeLauncher::default()),
        Box::new(node_removal::NodeRemover::default()),
        Box::new(Karpenter::default()),
        Box::new(taint_eviction::TaintEvictionController::default()),
        Box::new(pod_gc::PodGcController),
        Box::new(job::JobController::default()),
        Box::new(replica_autoscaler::ReplicaAutoscalerController::default()),
        Box::new(kueue::Kueue::default()),
        Box::new(groups::LeaderWorkerSetController::default()),
        Box::new(groups::JobSetController::default()),
        Box::new(groups::ReplicaSpecController::default()),
        Box::new(groups::ExclusiveTopology),
        Box::new(gang::GangScheduler),
        Box::new(DrainController::default()),
        Box::new(PoolUpgradeController::default()),
        Box::new(rollout_progress::RolloutProgress::default()),
        Box::new(refusal_report::RefusalReport::default()),
        Box::new(Descheduler),
        Box::new(reported_causes::ReportedCauses),
        Box::new(CloudNodeController::default()),
        Box::new(revision_history::RevisionHistory),
        Box::new(AppliedNodes::default()),
        Box::new(cluster_autoscaler::ClusterAutoscaler::default()),
    ]
}
