//! DoNotSchedule: count + incoming − minimum must not exceed maxSkew.

use super::{PodTopologySpread, SpreadConstraint};
use crate::cluster::NodeId;
use crate::model::{Plugin, keys};
use crate::scheduler::framework::{Filter, NodeInfo};
use crate::scheduler::rejection::{Reason, Rejection};

pub const SKEW: Reason = Reason {
    plugin: Plugin::PodTopologySpread,
    message: "node(s) didn't match pod topology spread constraints",
    preemption_might_help: true,
};

pub const MISSING_LABEL: Reason = Reason {
    plugin: Plugin::PodTopologySpread,
    message: "node(s) didn't match pod topology spread constraints (missing required label)",
    preemption_might_help: false,
};

impl Filter for PodTopologySpread {
    fn skips_filter(&self) -> bool {
        self.hard.is_empty()
    }

    /// The first constraint to fail decides.
    #[inline]
    fn filter(&self, NodeInfo { id: node, .. }: NodeInfo) -> Option<Rejection> {
        self.hard.iter().enumerate().find_map(|(index, constraint)| {
            match constraint.has_key(node) {
                false => Some(Rejection::MissingLabel(index)),
                true => (!constraint.has_room(node)).then_some(Rejection::Skew(index)),
            }
        })
    }

    fn short(&self, why: &Rejection) -> String {
        let level = self.broken_by(why).level();
        match why {
            Rejection::MissingLabel(_) => format!("no {level} label"),
            _ => format!("{level} skew"),
        }
    }

    fn predicate(&self, why: &Rejection, node: NodeInfo) -> String {
        let constraint = self.broken_by(why);
        if let Rejection::MissingLabel(_) = why {
            return format!("has no label {}", constraint.spec.key);
        }
        let (level, most) = (constraint.level(), constraint.spec.max_skew);
        let place = if constraint.spec.key == keys::HOSTNAME {
            String::new()
        } else {
            format!(" in {}", constraint.domain_name(node.id))
        };
        format!(
            "would take the {level} skew{place} to {}, above maxSkew {most}",
            constraint.skew_with_pod(constraint.domain_counts.at(node.id))
        )
    }
}

impl PodTopologySpread {
    fn broken_by(&self, why: &Rejection) -> &SpreadConstraint {
        match why {
            Rejection::Skew(index) | Rejection::MissingLabel(index) => &self.hard[*index],
            _ => unreachable!("a plugin is asked only about its own rejections"),
        }
    }
}

impl SpreadConstraint {
    #[inline(always)]
    pub fn skew_with_pod(&self, count: i32) -> i32 {
        count + self.incoming - self.minimum
    }

    #[inline(always)]
    pub fn has_room(&self, node: NodeId) -> bool {
        self.skew_with_pod(self.domain_counts.at(node)) <= self.spec.max_skew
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
            .filter(|domain| self.domain_counts.counts[*domain as usize] == self.minimum)
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster, zone_spread};

    #[test]
    fn a_pod_may_not_take_the_skew_above_max_skew() {
        let mut cluster =
            TestCluster::two_zones().pod("a1", "web", "").pod("a1", "web", "").pod("b1", "web", "");
        let constraint = |app, fields| zone_spread("DoNotSchedule", app, fields);
        let cases = [
            (constraint("web", "maxSkew: 1"), ["zone skew", "zone skew", OK, "no zone label"]),
            (constraint("web", "maxSkew: 2"), [OK, OK, OK, "no zone label"]),
            (
                constraint("web", "maxSkew: 1, minDomains: 3"),
                ["zone skew", "zone skew", "zone skew", "no zone label"],
            ),
            (constraint("db", "maxSkew: 1"), [OK, OK, OK, "no zone label"]),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.verdicts(Plugin::PodTopologySpread, &spec), expected, "{spec}");
        }
    }
}
