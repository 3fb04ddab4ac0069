use crate::model::{Effect, Node, PodSpec, Taint, keys};
use crate::scheduler::Rejection;

/// The toleration counts whether or not the node has the taint.
pub fn filter(spec: &PodSpec, node: &Node) -> Option<Rejection> {
    let is_tolerated =
        || Taint::new(keys::UNSCHEDULABLE, Effect::NoSchedule).is_tolerated_by(&spec.tolerations);
    (node.unschedulable && !is_tolerated()).then_some(Rejection::Cordoned)
}
