//! An HPA's arithmetic: from the load to the next replica count.

use crate::cluster::{Cluster, WorkloadId};
use crate::model::{
    Behavior, Quantity, ReplicaAutoscaler, ScalingPolicy, ScalingRules, SelectPolicy,
};

pub const SYNC_MS: i64 = 15_000;
/// Without a `behavior`.
const DOWNSCALE_WINDOW_SECONDS: u32 = 300;
/// No window or period is longer.
const MEMORY_MS: i64 = 3_600_000;

/// The count that the load asks for. Mirrors `ReplicaCalculator.GetResourceReplicas`.
pub fn recommend(cluster: &Cluster, id: WorkloadId, autoscaler: &ReplicaAutoscaler) -> u32 {
    let live = &cluster.workloads[id];
    let (current, ready) =
        (live.spec.replicas, live.counts.ready / live.spec.pods_per_replica().max(1));
    let (Some(load), Some(pod)) = (live.load.filter(|_| ready > 0), live.pods.last()) else {
        return current;
    };
    let (metrics, spec) = (&autoscaler.metrics, &cluster.class_of(*pod).spec);
    // While a metric cannot be measured, the others may raise the count but not lower it.
    match metrics.iter().filter(|metric| metric.missing_request(spec).is_some()).count() {
        0 => for_load(load, ready, current),
        broken if broken < metrics.len() => for_load(load, ready, current).max(current),
        _ => current,
    }
}

/// ceil(load), unless the pods are within 10% of their target. Before a scale-up, the pods that are
/// not Ready count as idle.
fn for_load(load: Quantity, ready: u32, current: u32) -> u32 {
    let is_above = |pods: u32| load.millis() > 1100 * i64::from(pods);
    let is_below = load.millis() < 900 * i64::from(ready.min(current));
    match is_above(current.max(ready)) || is_below {
        true => u32::try_from(load.units()).unwrap_or(u32::MAX),
        false => current,
    }
}

/// Where the count ends if the recommendation stays.
pub fn destination(autoscaler: &ReplicaAutoscaler, current: u32, recommended: u32) -> u32 {
    let bounded = recommended.min(autoscaler.max).max(autoscaler.min);
    let rules = |behavior: &Behavior| match bounded > current {
        true => behavior.up.select,
        false => behavior.down.select,
    };
    match autoscaler.behavior.as_ref().map(rules) {
        Some(SelectPolicy::Disabled) => current,
        _ => bounded,
    }
}

/// What an HPA remembers of one workload.
#[derive(Clone, Default)]
pub struct History {
    /// Each with the last time that it was made, oldest first.
    recommendations: Vec<(i64, u32)>,
    /// Each with the pods that it added, or below 0 removed.
    changes: Vec<(i64, i64)>,
}

/// One sync's result, after each of the rules in turn.
pub struct Decision {
    pub recommended: u32,
    pub stabilized: u32,
    pub window_seconds: u32,
    pub rate_limited: u32,
    pub bounded: u32,
}

impl History {
    /// The syncs before `first` were not played, since each recommended what the last one did.
    pub fn resume(&mut self, first: i64, current: u32) {
        let last = self.recommendations.pop().map_or(current, |(_, count)| count);
        self.recommendations.push((first - SYNC_MS, last));
    }

    /// Mirrors `normalizeDesiredReplicas` and `normalizeDesiredReplicasWithBehaviors`.
    pub fn decide(
        &mut self,
        autoscaler: &ReplicaAutoscaler,
        now: i64,
        current: u32,
        recommended: u32,
    ) -> Decision {
        self.recommendations.pop_if(|(_, last)| *last == recommended);
        self.recommendations.push((now, recommended));
        self.recommendations.retain(|(time, _)| now - time < MEMORY_MS);
        self.changes.retain(|(time, _)| now - time < MEMORY_MS);
        let recent = |seconds: u32| {
            let all = self.recommendations.iter();
            let within = all.filter(move |(time, _)| now - time < i64::from(seconds) * 1000);
            within.map(|(_, count)| *count)
        };
        let highest = |seconds| recent(seconds).fold(recommended, u32::max);
        let (stabilized, window_seconds, rate_limited) = match &autoscaler.behavior {
            None => {
                let stabilized = highest(DOWNSCALE_WINDOW_SECONDS);
                let limit = current.saturating_mul(2).max(4);
                (stabilized, DOWNSCALE_WINDOW_SECONDS, stabilized.min(limit))
            }
            Some(Behavior { up, down }) => {
                let lowest = recent(up.window_seconds).fold(recommended, u32::min);
                let stabilized = current.clamp(lowest, highest(down.window_seconds));
                let (rules, sign) = if stabilized > current { (up, 1) } else { (down, -1) };
                let allowed = self.largest_change(rules, sign, now, current);
                let change = stabilized.abs_diff(current).min(allowed);
                let limited = if sign > 0 { current + change } else { current - change };
                (stabilized, rules.window_seconds, limited)
            }
        };
        let bounded = rate_limited.min(autoscaler.max).max(autoscaler.min);
        if bounded != current {
            self.changes.push((now, i64::from(bounded) - i64::from(current)));
        }
        Decision { recommended, stabilized, window_seconds, rate_limited, bounded }
    }

    /// How many pods may come, for a `sign` of 1, or go, for -1. A policy measures from the count at
    /// the start of its period.
    fn largest_change(&self, rules: &ScalingRules, sign: i64, now: i64, current: u32) -> u32 {
        let allowed = |&ScalingPolicy { change, period_seconds }: &ScalingPolicy| {
            let all = self.changes.iter();
            let within = all.filter(|(time, _)| now - time < i64::from(period_seconds) * 1000);
            let so_far: i64 = within.map(|(_, pods)| pods).sum();
            let at_start = u32::try_from(i64::from(current) - so_far).unwrap_or(0);
            let whole = i64::from(change.rounded_up(at_start));
            u32::try_from(whole - sign * so_far).unwrap_or(0)
        };
        let each = rules.policies.iter().map(allowed);
        match rules.select {
            SelectPolicy::Max => each.max().unwrap_or(0),
            SelectPolicy::Min => each.min().unwrap_or(0),
            SelectPolicy::Disabled => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_follows_the_load_outside_the_tolerance() {
        let cases = [
            ("11", 10, 10, 10),
            ("11.1", 10, 10, 12),
            ("9", 10, 10, 10),
            ("8.5", 10, 10, 9),
            ("0", 10, 10, 0),
            ("9", 8, 12, 12),
            ("14", 8, 12, 14),
            ("4", 8, 12, 4),
        ];
        for (load, ready, current, expected) in cases {
            assert_eq!(
                for_load(Quantity::parse(load).unwrap(), ready, current),
                expected,
                "{load}"
            );
        }
    }
}
