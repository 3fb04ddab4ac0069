//! `load`, which gives an autoscaled workload work to do.

use super::workloads::workloads_that;
use super::{Checked, description, update};
use crate::cluster::{Cluster, Event, WorkloadId};
use crate::kubectl::suggest::fixed;
use crate::kubectl::targets::Targets;
use crate::kubectl::{CommandError, CommandLine};
use crate::manifest::limits;
use crate::model::{Kind, Quantity};
use crate::simulation::Update;

pub fn load(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let workloads =
        workloads_that(Kind::can_scale, "autoscaled", Targets::parse(words, line)?, cluster)?;
    let written = line.value("pods").unwrap_or_default();
    let is_number = written.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let load = Quantity::parse(written).ok().filter(|_| is_number).ok_or_else(|| {
        CommandError::new(
            "Give the load as --pods=N: as much work as N pods do at the autoscaler's target.",
        )
    })?;
    let mut step = description(
        format!("The load is now as much work as {written} pods do at the autoscaler's target."),
        Vec::new(),
    );
    let mut wanted = 0;
    for &id in &workloads {
        let workload = &cluster.workloads[id].spec;
        let autoscaler = cluster.referenced.replica_autoscalers.of(workload).ok_or_else(|| {
            CommandError::new(format!(
                "No HorizontalPodAutoscaler or ScaledObject scales {}, so its load changes nothing. Use scale.",
                workload.name
            ))
        })?;
        wanted += load.units().min(autoscaler.max.into());
        step.output.push(format!("{} loaded", workload.resource_name()));
        step.summary.extend(obstacle(cluster, id));
    }
    if wanted > limits::PODS as i64 {
        let message = format!("The limit is {} pods, and this goes past it.", limits::PODS);
        return Err(CommandError::new(message));
    }
    update(move |plane| {
        for &id in &workloads {
            plane.change(|context| context.emit(Event::LoadSet(id, load.millis())));
        }
        step.of(workloads[0])
    })
}

/// A sentence on why the count will not follow.
fn obstacle(cluster: &Cluster, id: WorkloadId) -> Option<String> {
    let live = &cluster.workloads[id];
    let autoscaler = cluster.referenced.replica_autoscalers.of(&live.spec)?;
    let reason = match () {
        _ if autoscaler.is_paused() => "its ScaledObject is paused".into(),
        _ if live.spec.replicas == 0 && autoscaler.keda.is_none() => "it has 0 replicas".into(),
        _ if live.spec.replicas > 0 && live.counts.ready == 0 => "none of its pods is Ready".into(),
        _ => format!("a container has no {} request", cluster.unmeasured_resource(id)?),
    };
    Some(format!(" {} cannot follow it, because {reason}.", live.spec.name))
}

pub fn complete(words: &[&str], cluster: &Cluster) -> Vec<String> {
    if !words.is_empty() {
        return fixed(&["--pods="]);
    }
    let all = cluster.workloads.iter().map(|(_, live)| &live.spec);
    let scaled = all.filter(|own| cluster.referenced.replica_autoscalers.of(own).is_some());
    scaled.map(|own| own.target()).collect()
}
