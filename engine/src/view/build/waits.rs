//! The long waits of a run, each named after what ends it.

use super::frame::description_of;
use crate::controllers::{ActionKind, StepDescription};
use crate::simulation::{Replay, Run};
use crate::view::{Wait, WaitKind};

pub fn waits(run: &Run) -> Vec<Wait> {
    let mut replay = Replay::default();
    let time_of = |step| run.step(step).map_or(0, |step| step.time as u64);
    let is_command = |step| run.commands.iter().any(|command| command.first_step == step);
    (0..run.last_step())
        .filter(|&step| time_of(step + 1) > time_of(step) + Wait::THRESHOLD_MS)
        .filter(|&step| !is_command(step + 1))
        .map(|step| Wait {
            after_step: step,
            from_ms: time_of(step),
            to_ms: time_of(step + 1),
            kind: kind_of(run, &mut replay, step),
        })
        .collect()
}

fn kind_of(run: &Run, replay: &mut Replay, after_step: u32) -> WaitKind {
    let Some(StepDescription { kind, records, output, pods, workload, .. }) =
        description_of(run, after_step + 1)
    else {
        return WaitKind::Other;
    };
    match kind {
        ActionKind::Node if records.iter().any(|event| event.reason == "NodeNotReady") => {
            WaitKind::NoHeartbeat
        }
        ActionKind::Remove => WaitKind::BeforeRemoval,
        ActionKind::Node => {
            replay.seek(run, run.events_through(after_step));
            let has_arrivals = !replay.cluster.fleet.arriving.is_empty();
            if has_arrivals { WaitKind::NodeStarting } else { WaitKind::Other }
        }
        // kubectl prints the evictions that it asks for, and not those of a taint.
        ActionKind::Evict if output.is_empty() => WaitKind::Toleration,
        ActionKind::Evict => WaitKind::DrainRetrying,
        ActionKind::Autoscale => WaitKind::ReplicaAutoscaler,
        ActionKind::Ready => WaitKind::PodStarting,
        ActionKind::Stuck if workload.is_some() => WaitKind::ProgressDeadline,
        ActionKind::Stop => {
            // Where no kubelet runs, it is the garbage collector that removes a pod.
            replay.seek(run, run.events_through(after_step));
            let cluster = &replay.cluster;
            let node = pods.first().and_then(|pod| cluster.pods[*pod].status.node);
            let has_kubelet = node.is_some_and(|node| cluster.nodes[node].is_running());
            if has_kubelet { WaitKind::PodStopping } else { WaitKind::Other }
        }
        _ => WaitKind::Other,
    }
}
