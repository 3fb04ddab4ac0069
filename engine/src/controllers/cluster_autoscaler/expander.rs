//! Chooses one of the groups that would help. Mirrors the `expander` package.

use super::groups::Group;
use super::scale_up::Expansion;
use crate::model::{ClusterAutoscalerObjects, Expander, StableHash};

pub struct Choice {
    /// An index into the expansions.
    pub winner: usize,
    /// The expander that left only the winner. `None` if there was no other, or chance chose.
    pub by: Option<Expander>,
}

/// There must be an expansion.
pub fn choose(
    expansions: &[Expansion],
    groups: &[Group],
    objects: &ClusterAutoscalerObjects,
    hash: StableHash,
) -> Choice {
    let mut left: Vec<_> = (0..expansions.len()).collect();
    let mut by = None;
    for &expander in objects.options().expanders.iter().take_while(|it| **it != Expander::Random) {
        // The lowest wins.
        let cost = |index: &usize| {
            let own = &expansions[*index];
            match expander {
                Expander::LeastWaste => own.unused_cpu + own.unused_memory,
                Expander::MostPods => -(own.pods.len() as f64),
                Expander::LeastNodes => f64::from(own.nodes),
                Expander::Priority => objects
                    .priority_of(groups[own.group].name())
                    .map_or(f64::MAX, |it| -(it as f64)),
                Expander::Random => 0.0,
            }
        };
        let (lowest, before) = (left.iter().map(cost).fold(f64::MAX, f64::min), left.len());
        left.retain(|index| cost(index) == lowest);
        if before > 1 && left.len() == 1 {
            by = Some(expander);
        }
    }
    Choice { winner: left[hash.below(left.len() as u64) as usize], by }
}
