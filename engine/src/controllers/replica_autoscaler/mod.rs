//! HorizontalPodAutoscalers and KEDA make a workload's replicas follow its load.

mod recommendation;
mod start;

pub use start::start_within_bounds;

use std::collections::BTreeMap;

use super::{ActionKind, Context, Controller, DueTimer, StepDescription, Timer};
use crate::cluster::{Cluster, WorkloadId};
use crate::model::{Quantity, ReplicaAutoscaler, Workload, words};
use recommendation::{Decision, History, SYNC_MS, destination, recommend};

const SYNC: Timer = Timer(0);
const KEDA_WAKES: Timer = Timer(1);
const KEDA_COOLS_DOWN: Timer = Timer(2);

/// Mirrors `HorizontalController.reconcileAutoscaler`, and KEDA's scaling to and from zero. A timer
/// runs only while a count has yet to change, so that the cluster gets quiet.
#[derive(Clone, Default)]
pub struct ReplicaAutoscalerController {
    /// The workloads that have a load, or a count that has yet to change.
    watched: BTreeMap<WorkloadId, Watch>,
    /// Only a command changes a load, an autoscaler or, apart from this controller, a count.
    has_seen_command: bool,
}

#[derive(Clone, Default)]
struct Watch {
    history: History,
    is_syncing: bool,
    awaits_keda: bool,
}

impl Controller for ReplicaAutoscalerController {
    fn on_idle(&mut self, context: &mut Context) -> bool {
        let referenced = context.cluster.referenced.clone();
        let autoscalers = &referenced.replica_autoscalers;
        if !autoscalers.is_empty() && !std::mem::replace(&mut self.has_seen_command, true) {
            start::warn_of_idle_autoscalers(context);
            for (id, live) in context.cluster.workloads.iter() {
                if autoscalers.of(&live.spec).is_some() {
                    self.watched.entry(id).or_default();
                }
            }
        }
        self.watched.retain(|&id, watch| {
            if let Some(autoscaler) = autoscalers.of(&context.cluster.workloads[id].spec) {
                watch.set_timers(context, id, autoscaler);
            }
            watch.is_syncing || watch.awaits_keda || context.cluster.workloads[id].load.is_some()
        });
        false
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        let referenced = context.cluster.referenced.clone();
        for id in due.subjects(WorkloadId) {
            let spec = &context.cluster.workloads[id].spec;
            let Some(autoscaler) = referenced.replica_autoscalers.of(spec) else { continue };
            let watch = self.watched.entry(id).or_default();
            let change = match due.timer {
                SYNC => watch.sync(context, id, autoscaler, due.time),
                _ => {
                    watch.awaits_keda = false;
                    watch.history = History::default();
                    Some(by_keda(spec, autoscaler, due.timer))
                }
            };
            if let Some((replicas, description)) = change {
                context.set_clock(due.time);
                let old = &context.cluster.workloads[id].spec;
                context.set_workload(id, Workload { replicas, ..(**old).clone() });
                context.check_pod_limit();
                context.record_step(description.of(id));
            }
        }
    }

    fn conclude(&mut self, _: &mut Context) {
        self.has_seen_command = false;
    }
}

impl Watch {
    fn set_timers(
        &mut self,
        context: &mut Context,
        id: WorkloadId,
        autoscaler: &ReplicaAutoscaler,
    ) {
        let (now, live) = (context.cluster.now, &context.cluster.workloads[id]);
        let (current, load) = (live.spec.replicas, live.load);
        if !self.is_syncing && has_work(&context.cluster, id, autoscaler) {
            let first = next_multiple(now, SYNC_MS);
            self.history.resume(first, current);
            self.is_syncing = true;
            context.after(first - now, SYNC, id.0);
        }
        let Some(keda) = autoscaler.keda.filter(|keda| !keda.is_paused && !self.awaits_keda) else {
            return;
        };
        let (timer, seconds) = match load.map(|load| load > Quantity::default()) {
            Some(true) if current == 0 && keda.scales_to_zero => (KEDA_WAKES, 0),
            Some(false) if current > 0 && keda.scales_to_zero => {
                (KEDA_COOLS_DOWN, keda.cooldown_seconds)
            }
            _ => return,
        };
        // The cooldown runs from the last poll that found a trigger active.
        let poll_ms = i64::from(keda.polling_seconds) * 1000;
        let last_poll = next_multiple(now, poll_ms) - poll_ms;
        let due = next_multiple(last_poll + (i64::from(seconds) * 1000 - 1).max(0), poll_ms);
        self.awaits_keda = true;
        context.after(due - now, timer, id.0);
    }

    /// Returns the new count, if it changes.
    fn sync(
        &mut self,
        context: &mut Context,
        id: WorkloadId,
        autoscaler: &ReplicaAutoscaler,
        time: i64,
    ) -> Option<(u32, StepDescription)> {
        self.is_syncing = has_work(&context.cluster, id, autoscaler);
        if !self.is_syncing {
            return None;
        }
        context.after(time + SYNC_MS - context.cluster.now, SYNC, id.0);
        let live = &context.cluster.workloads[id];
        let (current, bounded) = (live.spec.replicas, autoscaler.bounded(live.spec.replicas));
        if bounded != current {
            let summary = match autoscaler.is_paused() {
                true => "Its ScaledObject is paused at this count.".into(),
                false => format!(
                    "It keeps the count from {} to {}, whatever the load.",
                    autoscaler.min, autoscaler.max
                ),
            };
            return Some(scaling("The HPA", &live.spec, bounded, summary));
        }
        let recommended = recommend(&context.cluster, id, autoscaler);
        let decision = self.history.decide(autoscaler, time, current, recommended);
        (decision.bounded != current).then(|| by_load(&live.spec, autoscaler, &decision))
    }
}

/// Whether the HPA would change the count, given time.
fn has_work(cluster: &Cluster, id: WorkloadId, autoscaler: &ReplicaAutoscaler) -> bool {
    let current = cluster.workloads[id].spec.replicas;
    let follows_load = current > 0 && !autoscaler.is_paused();
    autoscaler.bounded(current) != current
        || follows_load
            && destination(autoscaler, current, recommend(cluster, id, autoscaler)) != current
}

/// The first that is above `time`.
fn next_multiple(time: i64, period: i64) -> i64 {
    (time.div_euclid(period) + 1) * period
}

fn scaling(who: &str, workload: &Workload, to: u32, summary: String) -> (u32, StepDescription) {
    let title = format!("{who} scales {} from {} to {to}", workload.name, workload.replicas);
    (to, StepDescription::new(ActionKind::Autoscale, title, summary))
}

fn by_keda(
    workload: &Workload,
    autoscaler: &ReplicaAutoscaler,
    timer: Timer,
) -> (u32, StepDescription) {
    let (to, summary) = match timer {
        KEDA_WAKES => {
            (autoscaler.min, "There is load, so a trigger is active. The HPA takes over from here.")
        }
        _ => (0, "No trigger has been active for the whole cooldownPeriod."),
    };
    scaling("KEDA", workload, to, summary.into())
}

fn by_load(
    workload: &Workload,
    autoscaler: &ReplicaAutoscaler,
    decision: &Decision,
) -> (u32, StepDescription) {
    let &Decision { recommended, stabilized, window_seconds, rate_limited, bounded } = decision;
    let limit = match () {
        _ if bounded < rate_limited => {
            format!(", but {} is {}", autoscaler.max_field(), autoscaler.max)
        }
        _ if bounded > rate_limited => format!(", but the minimum is {}", autoscaler.min),
        _ if rate_limited != stabilized => ", but the HPA limits how fast the count changes".into(),
        _ if bounded < workload.replicas && window_seconds > 0 => {
            format!(", and has needed at most {stabilized} for {window_seconds} s")
        }
        _ => String::new(),
    };
    let summary = format!(
        "The load needs {}{limit}. The HPA does not look at zones or at free room.",
        words::count(recommended, "pod")
    );
    let rules = [
        ("What the load needs".into(), recommended),
        (format!("Stabilized over {window_seconds} s"), stabilized),
        ("Limited in its rate of change".into(), rate_limited),
        (format!("Within the bounds, {} to {}", autoscaler.min, autoscaler.max), bounded),
    ];
    let rows = rules.map(|(rule, count)| vec![rule, count.to_string()]);
    let (to, description) = scaling("The HPA", workload, bounded, summary);
    (to, description.table("How the HPA chose the count", &["Rule", "Replicas"], rows))
}
