//! `max-replicas`: grows an autoscaled workload to its maximum, and counts the replicas that can run.

use std::rc::Rc;

use crate::advice::context::LintContext;
use crate::advice::diagnosis::pending_cause;
use crate::advice::finding::Finding;
use crate::cluster::{Cluster, Event, Failure, WorkloadId};
use crate::model::{Code, ReplicaAutoscaler, words};
use crate::simulation::{Fork, Run};

/// Of a larger maximum, only this many replicas are tried.
const MOST_REPLICAS: u32 = 20_000;

pub struct GrowthTrial {
    workload: WorkloadId,
    autoscaler: Rc<ReplicaAutoscaler>,
    tried: u32,
    command: String,
    playing: Option<Fork>,
    /// Present once it has been played.
    pub result: Option<(Growth, Finding)>,
}

/// How far a workload can grow.
pub struct Growth {
    pub command: String,
    pub running: u32,
    pub max: u32,
}

impl GrowthTrial {
    /// `None` if nothing scales the workload.
    pub fn new(context: &LintContext) -> Option<Self> {
        let (cluster, target) = (context.cluster, context.workload.target());
        let autoscaler = cluster.referenced.replica_autoscalers.of(context.workload)?.clone();
        let tried = autoscaler.max.min(MOST_REPLICAS.max(context.workload.replicas));
        // Under a load the autoscaler would undo a scale, and it ignores a load within its tolerance.
        let command = match cluster.workloads[context.id].load {
            Some(_) if cluster.unmeasured_resource(context.id).is_none() => {
                format!("load {target} --pods={}", 2 * tried)
            }
            _ => format!("scale {target} --replicas={tried}"),
        };
        let trial =
            Self { workload: context.id, autoscaler, tried, command, playing: None, result: None };
        (!trial.autoscaler.is_paused()).then_some(trial)
    }

    /// Does the next thing and returns its cost in node visits, or `None` once it has been played.
    pub fn tick(&mut self, run: &Run) -> Option<usize> {
        if self.result.is_some() {
            return None;
        }
        if self.playing.as_mut().is_some_and(Fork::tick) {
            return Some(Fork::cost_of_tick(run.cluster()));
        }
        match self.playing.take() {
            Some(fork) => self.result = Some(self.conclude(run, &fork)),
            None => self.playing.insert(Fork::of(run)).begin(&self.command),
        }
        Some(Fork::cost_of_copy(run.cluster()))
    }

    fn conclude(&self, run: &Run, fork: &Fork) -> (Growth, Finding) {
        let (cluster, max, field) =
            (fork.cluster(), self.autoscaler.max, self.autoscaler.max_field());
        let (live, running) = (&cluster.workloads[self.workload], running(cluster, self.workload));
        let name = &live.spec.name;
        let mut finding = if running >= max {
            let title = format!("{name} can run its {field} of {max}");
            Finding::note(Code::MaxReplicas, title, how_it_fits(run, fork))
        } else if running >= live.spec.replicas {
            let title = format!("{name} was tried with only {running} of its {field} of {max}");
            let reason = match &fork.stuck {
                Some(refusal) => refusal.clone(),
                None if running < self.tried => "Its autoscaler does not raise the count.".into(),
                None => "More are past the bound on work.".into(),
            };
            Finding::warning(Code::IncompleteCheck, title, reason)
        } else {
            let mut finding = obstacle(cluster, self.workload);
            finding.diagnostic.code = Code::MaxReplicas;
            let replicas = words::count(running, "replica");
            finding.introduce(&format!("only {replicas} of {name} can run, and {field} is {max}"));
            finding
        };
        // The fork may have nodes that the run lacks.
        finding.nodes.retain(|node| *node < run.cluster().nodes.next_id());
        let finding = finding.at(Some(self.autoscaler.span)).shown_by(vec![self.command.clone()]);
        (Growth { command: self.command.clone(), running, max }, finding)
    }
}

/// The replicas whose pods have a node and can start there. A replica may be a group of pods.
fn running(cluster: &Cluster, workload: WorkloadId) -> u32 {
    let live = &cluster.workloads[workload];
    let started = cluster.active(&live.pods).filter(|pod| {
        cluster.pods[*pod].status.node.is_some() && cluster.multi_attach(*pod).is_none()
    });
    let pods_each = cluster.wanted_pods(workload).checked_div(live.spec.replicas).unwrap_or(1);
    (started.count() as u32 / pods_each.max(1)).min(live.spec.replicas)
}

fn how_it_fits(run: &Run, fork: &Fork) -> String {
    let victims =
        fork.events().after(0).filter(|event| matches!(event, Event::Preempted(_))).count();
    let added = fork.cluster().node_order.len().saturating_sub(run.cluster().node_order.len());
    let needs = [
        (victims > 0).then(|| format!("preempting {}", words::count(victims, "pod"))),
        (added > 0).then(|| format!("adding {}", words::count(added, "node"))),
    ];
    let by = words::list(needs.into_iter().flatten());
    let by = if by.is_empty() { by } else { format!(" by {by},") };
    format!("They all get a node,{by} while the other workloads keep their sizes.")
}

/// What keeps the next replica from running.
fn obstacle(cluster: &Cluster, workload: WorkloadId) -> Finding {
    let live = &cluster.workloads[workload];
    if let Some(context) = LintContext::new(cluster, workload).filter(|own| !own.pending.is_empty())
    {
        return pending_cause(&context);
    }
    let unstarted = cluster.active(&live.pods).find_map(|pod| cluster.obstacle_to_start(pod));
    let (title, reason) = match (&live.failure, unstarted) {
        (Some(Failure::PodsRefused(sentence)), _) => ("new pods are refused", sentence.to_string()),
        (_, Some(why)) => ("a pod cannot start", format!("It does not run, because {why}.")),
        _ => ("no more pods are made", "Its controller waits for an earlier pod.".into()),
    };
    Finding::warning(Code::MaxReplicas, title, reason)
}
