//! How a run leaves one workload, whichever domain got which pods.

use std::collections::BTreeMap;

use crate::advice::context::LintContext;
use crate::advice::disruption_checks;
use crate::model::{Text, keys};

/// More domains than this are told as a range.
const MOST_LISTED: usize = 8;

/// The pods in each domain that holds some or is open to them, fullest first.
#[derive(Clone, PartialEq)]
pub struct Distribution(Vec<u32>);

/// The key that a workload is judged by: the widest that it spreads over, or else the zone.
pub fn main_key(context: &LintContext) -> Text {
    let has_zones = Distribution::of(context, keys::ZONE).0.len() > 1;
    match context.constraints().any(|constraint| constraint.domains.len() > 1) {
        false if has_zones => keys::ZONE.into(),
        _ => disruption_checks::outage_key(context),
    }
}

impl Distribution {
    pub fn of(context: &LintContext, key: &str) -> Self {
        let seats = context.placed.iter().filter_map(|pod| context.cluster.pods[*pod].status.node);
        let open = context.open.iter().map(|node| (*node, 0));
        let mut counts = BTreeMap::<&str, u32>::default();
        for (node, pods) in open.chain(seats.map(|node| (node, 1))) {
            let value = match key {
                keys::HOSTNAME => Some(context.cluster.node_name(node)),
                _ => context.labels_of(node).get(key),
            };
            if let Some(value) = value {
                *counts.entry(value).or_default() += pods;
            }
        }
        let mut counts: Vec<_> = counts.into_values().collect();
        counts.sort();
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
            1..=MOST_LISTED => {
                out.write_str(&self.0.iter().map(u32::to_string).collect::<Vec<_>>().join("-"))
            }
            _ => write!(out, "{} to {} each", self.most() - self.skew(), self.most()),
        }
    }
}
