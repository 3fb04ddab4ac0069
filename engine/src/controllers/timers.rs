//! What is due later. The clock jumps to a timer only if it still has something to do.

use std::collections::BTreeMap;

use super::ControlPlane;
use crate::cluster::{NodeId, PodId, WorkloadId};

/// Timers that are due together fire in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    PodStops,
    PodStarts,
    PodBecomesAvailable,
    NodeMissed,
    ZoneTaintsNext,
    TolerationEnds,
    OrphansCollected,
    JobRetries,
    DrainRetries,
}

/// Each timer holds the indexes of its subjects.
#[derive(Default)]
pub struct Timers(BTreeMap<(i64, Timer), Vec<u32>>);

impl ControlPlane {
    pub(super) fn after(&mut self, delay_ms: i64, timer: Timer, subject: u32) {
        self.timers
            .0
            .entry((self.cluster.now.saturating_add(delay_ms), timer))
            .or_default()
            .push(subject);
    }

    pub(super) fn fire_next_timer(&mut self) -> bool {
        let Some(((due, timer), subjects)) = self.timers.0.pop_first() else { return false };
        let pods = || subjects.iter().copied().map(PodId).collect::<Vec<_>>();
        let nodes = || subjects.iter().copied().map(NodeId).collect::<Vec<_>>();
        match timer {
            Timer::PodStops => self.stop_pods(due, pods()),
            Timer::PodStarts => self.start_pods(due, pods()),
            Timer::PodBecomesAvailable => self.make_available(due, pods()),
            Timer::NodeMissed => self.miss_nodes(due, nodes()),
            Timer::ZoneTaintsNext => {
                subjects.iter().for_each(|zone| self.taint_next_in_zone(due, *zone))
            }
            Timer::TolerationEnds => self.evict_for_taints(due, pods()),
            Timer::OrphansCollected => self.collect_orphans(due, nodes()),
            Timer::JobRetries => {
                subjects.iter().for_each(|job| self.retry_job(due, WorkloadId(*job)))
            }
            Timer::DrainRetries => self.retry_evictions(due),
        }
        true
    }
}
