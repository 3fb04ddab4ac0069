//! Builds the picture of one step.

use super::constraints::leading;
use super::decision::Decision;
use super::features::features;
use super::group_moves::group_moves;
use super::grouping::{self, default_keys};
use super::outline::opening_pod;
use super::picture::Picture;
use super::{outcome, queues, status, why};
use crate::cluster::{Cluster, PodClassId, PodId, WorkloadId};
use crate::controllers::{StepDescription, StepKind};
use crate::simulation::{Replay, Run};
use crate::view::{Frame, FrameRequest, Why};

pub fn frame(run: &Run, replay: &mut Replay, request: &FrameRequest) -> Frame {
    let step = request.step.min(run.last_step());
    let is_outcome = request.step > run.last_step();
    let chosen =
        request.workload.map(WorkloadId).filter(|id| *id < run.cluster().workloads.next_id());
    let ending_of = chosen.or_else(|| main_workload(run));
    let outcome = outcome::outcome(run, ending_of);
    let moves = (request.by_group && request.pod.is_none()).then(|| group_moves(run));
    let group_move = moves.into_iter().flatten().find(|own| *own.steps.end() == request.step);
    let is_of_pod = !is_outcome && group_move.is_none();
    let of_step = is_of_pod.then(|| Decision::of_step(run, replay, step)).flatten();
    replay.seek(run, run.events_through(step));
    let asked = request.pod.as_deref().and_then(|key| replay.cluster.pod_by_key(key));
    let of_step = of_step.filter(|decision| asked.is_none() || asked == decision.pod);
    let earlier_why = asked
        .filter(|_| of_step.is_none())
        .and_then(|pod| why_placed_earlier(run, replay, pod, step, request.all_rows));
    let cluster = &replay.cluster;
    let group_by = request.group_by.clone().unwrap_or_else(|| default_keys(run, request.plain));
    let of_group = group_move.map(|own| own.description(cluster, &group_by));
    let description = of_group.as_ref().or(description_of(run, step)).filter(|_| !is_outcome);
    let decision = of_step.or_else(|| match asked {
        Some(pod) => Some(Decision::supposed(cluster, pod, cluster.pods[pod].status.awaits_node())),
        None if is_outcome => match outcome::pending_pod(cluster, ending_of) {
            Some(pod) => Some(Decision::supposed(cluster, pod, true)),
            None => one_more_pod(cluster, ending_of?),
        },
        None => {
            one_more_pod(cluster, chosen.or_else(|| workload_of_step(run, cluster, description))?)
        }
    });
    let why = match (&decision, asked, earlier_why) {
        (_, _, Some(why)) => why,
        (_, None, _) if is_outcome => {
            outcome::explanation(run, &outcome, ending_of, decision.as_ref(), request.all_rows)
        }
        (Some(decision), ..) if decision.pod.is_some() => {
            why::of_decision(run, decision, request.all_rows)
        }
        (_, Some(pod), _) => why::of_unscheduled(run, cluster, pod),
        _ => description.map_or_else(
            || why::of_start(cluster),
            |description| why::of_description(run, cluster, step, description),
        ),
    };
    let in_focus =
        asked.or(decision.as_ref().and_then(|decision| decision.pod)).map(|pod| vec![pod]);
    // The step may be about another workload than the one whose counts the user chose.
    let decision = match chosen.filter(|_| asked.is_none()) {
        Some(chosen) if decision.as_ref().is_none_or(|it| it.plan.class.workload != chosen) => {
            one_more_pod(cluster, chosen)
        }
        _ => decision,
    };
    let shown_alone = opening_pod(run)
        .filter(|_| !request.all_workloads)
        .map(|pod| chosen.unwrap_or(run.cluster().pods[pod].facts.workload));
    let picture = Picture::new(
        run,
        cluster,
        step,
        decision.as_ref(),
        in_focus.as_ref().or(description.map(|description| &description.pods)),
        shown_alone,
    );
    let (pending, waiting) = picture.tray();
    let features = features(run, request.plain);
    Frame {
        step,
        time_ms: cluster.now as u64,
        is_outcome,
        outcome,
        features,
        queues: queues::queues(cluster),
        gpus: (features.gpus && features.groups).then(|| picture.gpus.summary()),
        workload: decision
            .as_ref()
            .map(|decision| decision.plan.class.workload)
            .or(chosen)
            .or(of_group.as_ref().and_then(|description| description.workload))
            .or(ending_of.filter(|id| {
                cluster.is_queued(*id) || run.cluster().workloads[*id].spec.kind.has_groups()
            }))
            .map(|id| id.0),
        incoming: decision
            .as_ref()
            .and_then(|decision| decision.pod)
            .map(|pod| cluster.pod_key(pod)),
        leading_constraint: leading(picture.constraints.iter().map(|table| table.constraint))
            .map_or(0, |(index, _)| index as u32),
        root: grouping::root(&picture, &group_by, &run.scenario.vacant, request),
        heat_range: picture.heat_range(),
        group_by,
        waiting,
        pending,
        constraints: picture.constraints.iter().map(|table| table.constraint(run, false)).collect(),
        caption: decision.as_ref().map(Decision::caption).unwrap_or_default(),
        why,
        workloads: status::workloads(cluster, step < run.placement_steps, |workload| {
            picture.is_folded(workload)
        }),
        budgets: status::budgets(cluster),
    }
}

pub fn description_of(run: &Run, step: u32) -> Option<&StepDescription> {
    match &run.step(step)?.what {
        StepKind::Described(description) => Some(description),
        StepKind::Scheduled { .. } => None,
    }
}

/// Leaves the replay at `step`.
fn why_placed_earlier(
    run: &Run,
    replay: &mut Replay,
    pod: PodId,
    step: u32,
    all_rows: bool,
) -> Option<Why> {
    let status = replay.cluster.pods[pod].status;
    let decision = Decision::of_step(run, replay, status.node.map_or(0, |_| status.decided_at));
    replay.seek(run, run.events_through(step));
    Some(Why {
        earlier_step: Some(status.decided_at),
        ..why::of_decision(run, &decision?, all_rows)
    })
}

/// What the scheduler would make of another pod like the workload's sample.
fn one_more_pod(cluster: &Cluster, workload: WorkloadId) -> Option<Decision> {
    let pod = sample_pod(cluster, workload)?;
    // Default constraints decide nothing where Kueue chooses the nodes.
    let class = cluster.class_of(pod);
    let is_kueues = cluster.is_held_by_kueue(pod) || cluster.is_placed_by_kueue(class);
    (!is_kueues || !class.spec.spread.is_empty()).then(|| Decision::supposed(cluster, pod, false))
}

/// The pod whose counts stand for the workload's. Default constraints would count only a part of one
/// group, so in groups it is a pod with constraints, and if possible one that they count.
pub fn sample_pod(cluster: &Cluster, workload: WorkloadId) -> Option<PodId> {
    let live = (workload < cluster.workloads.next_id()).then(|| &cluster.workloads[workload])?;
    if cluster.whole_groups(workload).is_empty() {
        return newest_pod(cluster, workload);
    }
    let constrained =
        live.pods.iter().filter(|pod| !cluster.class_of(**pod).spec.spread.is_empty());
    constrained.copied().max_by_key(|pod| cluster.class_of(*pod).counts_itself())
}

/// The workload whose constraints annotate a step that places no pod.
fn workload_of_step(
    run: &Run,
    cluster: &Cluster,
    description: Option<&StepDescription>,
) -> Option<WorkloadId> {
    let of_pod = |pod: &PodId| cluster.pods[*pod].facts.workload;
    let is_telling =
        |workload: &WorkloadId| !cluster.workloads[*workload].spec.kind.is_one_per_node();
    let described = description.and_then(|description| {
        description.workload.or_else(|| description.pods.iter().map(of_pod).find(is_telling))
    });
    described.or_else(|| main_workload(run))
}

/// Of the current revision, if that has any.
pub fn newest_pod(cluster: &Cluster, workload: WorkloadId) -> Option<PodId> {
    let live = &cluster.workloads[workload];
    live.current
        .and_then(|current| cluster.revisions[current].pods.last())
        .or(live.pods.last())
        .copied()
}

/// The workload that a run is mostly about: a dump's Pending one, or the first with constraints.
pub fn main_workload(run: &Run) -> Option<WorkloadId> {
    let cluster = run.cluster();
    let class = |workload: WorkloadId| {
        newest_pod(cluster, workload).map(|pod| cluster.pods[pod].status.class)
    };
    let has_constraints = |class: PodClassId| !cluster.classes[class].class.spec.spread.is_empty();
    let mut with_pods =
        cluster.workloads.iter().map(|(id, _)| id).filter(|id| class(*id).is_some());
    let opening = opening_pod(run).map(|pod| cluster.pods[pod].facts.workload);
    opening
        .or_else(|| with_pods.clone().find(|id| class(*id).is_some_and(has_constraints)))
        .or_else(|| with_pods.next())
}
