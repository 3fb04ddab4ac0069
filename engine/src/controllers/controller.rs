//! What a controller implements.

use std::any::Any;
use std::rc::Rc;

use dyn_clone::DynClone;

use super::{Boot, Context, DueTimer, Removal};
use crate::cluster::{NodeId, PodId, WorkloadId};
use crate::model::{Kind, Node, Taint};

/// A controller keeps its state in its own fields. It must be `Clone`, since a fork copies it.
pub trait Controller: Any + DynClone {
    /// Whether `sync` is for workloads of this kind.
    fn manages(&self, _kind: Kind) -> bool {
        false
    }

    /// A workload of any kind has changed, and its own controller has yet to see that.
    fn before_sync(&mut self, _context: &mut Context, _id: WorkloadId) {}

    /// The workload, or one of its pods, has changed.
    fn sync(&mut self, _context: &mut Context, _id: WorkloadId) {}

    fn on_notification(&mut self, _context: &mut Context, _notification: &Notification) {}

    /// Moves the clock to `due.time` only if there is still something to do.
    fn on_timer(&mut self, _context: &mut Context, _due: DueTimer) {}

    /// The scheduler has nothing to do, and time is about to pass. Returns whether it did anything.
    fn on_idle(&mut self, _context: &mut Context) -> bool {
        false
    }

    /// No timer is left, so waiting changes nothing. Returns whether it did anything.
    fn on_quiet(&mut self, _context: &mut Context) -> bool {
        false
    }

    /// The first placement, or a command, is over.
    fn conclude(&mut self, _context: &mut Context) {}
}

dyn_clone::clone_trait_object!(Controller);

/// What a watch would report. Every controller hears it once the call that caused it has returned,
/// before the clock moves.
pub enum Notification {
    /// The input is in place, and step 0 is not over yet.
    Installed,
    /// Every pod of the start has been tried, so terminations and evictions may go ahead.
    FirstAttemptsEnded,
    PodBound(PodId, NodeId),
    /// It no longer waits for a disk that another node had.
    VolumesAttached(PodId),
    PodTerminating(PodId),
    /// Their kubelets have removed them, in the latest step.
    PodsStopped(Vec<PodId>),
    /// `old` is `None` for a new node.
    NodeSet {
        node: NodeId,
        old: Option<Rc<Node>>,
    },
    NodeDeleted(NodeId),
    /// It has an id, and has not registered yet.
    NodeLaunched {
        node: NodeId,
        boot: Boot,
        startup_taints: Vec<Taint>,
    },
    /// A launched node is Ready.
    NodeJoined(NodeId),
    NodeRemovalBegan(NodeId, Removal),
    /// Its removal is called off.
    NodeKept(NodeId),
    NodeFailed(NodeId),
    NodeRecovered(NodeId),
    /// The workload has a new current revision.
    RolloutBegan(WorkloadId),
}
