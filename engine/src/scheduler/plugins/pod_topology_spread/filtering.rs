//! DoNotSchedule: count + incoming − minimum must not pass maxSkew.

use super::{PodTopologySpread, SpreadConstraint};
use crate::cluster::NodeId;
use crate::scheduler::Rejection;

impl PodTopologySpread {
    pub fn find_minimums(&mut self) {
        for constraint in &mut self.hard {
            constraint.minimum = constraint.minimum_of(constraint.counts());
        }
    }

    /// The first constraint to fail decides.
    pub fn filter(&self, node: NodeId) -> Option<Rejection> {
        self.hard.iter().enumerate().find_map(|(index, constraint)| {
            match constraint.has_key(node) {
                false => Some(Rejection::MissingLabel(index)),
                true => (!constraint.has_room(node)).then_some(Rejection::Skew(index)),
            }
        })
    }
}

impl SpreadConstraint {
    #[inline(always)]
    pub fn skew_with_pod(&self, count: i32) -> i32 {
        count + self.incoming - self.minimum
    }

    #[inline(always)]
    pub fn has_room(&self, node: NodeId) -> bool {
        self.skew_with_pod(self.tally.at(node)) <= self.spec.max_skew
    }

    pub fn lacks_domains(&self) -> bool {
        self.spec.hard && (self.domains.len() as i32) < self.spec.min_domains
    }

    pub fn minimum_of(&self, counts: impl Iterator<Item = i32>) -> i32 {
        if self.lacks_domains() { 0 } else { counts.min().unwrap_or(0) }
    }

    /// The largest count less the minimum.
    pub fn skew(&self) -> i32 {
        self.counts().max().unwrap_or(0) - self.minimum_of(self.counts())
    }

    pub fn lowest_domains(&self) -> impl Iterator<Item = u32> {
        self.domains
            .iter()
            .copied()
            .filter(|domain| self.tally.counts[*domain as usize] == self.minimum)
    }
}
