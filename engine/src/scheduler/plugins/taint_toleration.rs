use crate::model::{Effect, Node, PodSpec};
use crate::scheduler::Rejection;

pub fn filter(spec: &PodSpec, node: &Node) -> Option<Rejection> {
    node.barring_taint(&spec.tolerations).map(|_| Rejection::Tainted)
}

/// The raw score, where less is better.
pub fn disliked(spec: &PodSpec, node: &Node) -> i32 {
    let soft = node.taints.iter().filter(|taint| taint.effect == Effect::PreferNoSchedule);
    soft.filter(|taint| !taint.is_tolerated_by(&spec.tolerations)).count() as i32
}
