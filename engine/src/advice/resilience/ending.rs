//! How a run leaves one workload, whichever domain got which pods.

use crate::advice::drills;
use crate::advice::subject::Subject;
use crate::model::{Gather, Order, OrderedMap, Text, keys};

/// More domains than this are told as a range.
const MOST_LISTED: usize = 8;

/// The pods in each domain that holds some or is open to them, fullest first.
#[derive(Clone, PartialEq)]
pub struct Distribution(Vec<u32>);

/// The key that a workload is judged by: the widest that it spreads over, or else the zone.
pub fn main_key(subject: &Subject) -> Text {
    let has_zones = Distribution::of(subject, keys::ZONE).0.len() > 1;
    match subject.rules().any(|rule| rule.domains.len() > 1) {
        false if has_zones => keys::ZONE.into(),
        _ => drills::outage_key(subject),
    }
}

impl Distribution {
    pub fn of(subject: &Subject, key: &str) -> Self {
        let seats = subject.placed.iter().filter_map(|pod| subject.cluster.pods[*pod].status.node);
        let open = subject.open.iter().map(|node| (*node, 0));
        let mut counts = OrderedMap::<&str, u32>::default();
        for (node, pods) in open.chain(seats.map(|node| (node, 1))) {
            let value = match key {
                keys::HOSTNAME => Some(subject.cluster.node_name(node)),
                _ => subject.labels_of(node).get(key),
            };
            if let Some(value) = value {
                *counts.get_or_default(value) += pods;
            }
        }
        let mut counts: Vec<_> = counts.into_values().gather();
        counts.order();
        counts.reverse();
        Self(counts)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn most(&self) -> u32 {
        self.0.first().copied().unwrap_or(0)
    }

    pub fn skew(&self) -> u32 {
        self.most() - self.0.last().copied().unwrap_or(0)
    }

    pub fn domains_used(&self) -> usize {
        self.0.iter().filter(|pods| **pods > 0).count()
    }

    /// Whether a domain has no pod although there are enough for each.
    pub fn has_gap(&self) -> bool {
        self.0.contains(&0) && self.0.iter().sum::<u32>() as usize >= self.0.len()
    }
}

/// "2-1-0", or "0 to 3 each".
impl std::fmt::Display for Distribution {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.0.len() {
            0 => out.write_str("none"),
            1..=MOST_LISTED => out.write_str(&self.0.iter().map(u32::to_string).gather().join("-")),
            _ => write!(out, "{} to {} each", self.most() - self.skew(), self.most()),
        }
    }
}
