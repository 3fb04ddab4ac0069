//! Why a drain or a rollout is stuck, as a chain of causes, each following from the next.

use super::{Context, EvictionRefusal};
use crate::cluster::{BudgetStatus, PodId};
use crate::model::{Budget, words};
use crate::scheduler::PendingCause;

/// The links of a chain that ends at a Pending pod among `pods`, if there is one.
pub(super) fn pending_chain(context: &mut Context, pods: &[PodId]) -> Option<Vec<String>> {
    let pod = pods.iter().copied().find(|pod| context.cluster.pods[*pod].status.awaits_node())?;
    let class = context.cluster.pods[pod].status.class;
    let mut chain = vec![format!("{} is Pending.", context.cluster.pods_heading(&[pod]))];
    let explanation = context.scheduler.explain_pod(&context.cluster, pod);
    if explanation.failure.is_some() {
        let cause = PendingCause::new(
            &context.cluster,
            context.scheduler.plan(&context.cluster, class),
            &explanation,
        );
        chain.push(cause.summary);
        chain.extend(cause.blockers.into_iter().take(1).map(|blocker| blocker.text));
    }
    Some(chain)
}

/// The last link of a chain that ends at a pod among `pods` that neither serves nor leaves.
pub(super) fn unready_chain(context: &Context, pods: &[PodId]) -> Option<Vec<String>> {
    let is_stalled = |pod: &PodId| {
        context.cluster.pods[*pod]
            .status
            .presence()
            .is_some_and(|at| at.terminating || !context.cluster.pods[*pod].status.is_ready())
    };
    let pod = pods.iter().copied().find(is_stalled)?;
    let status = context.cluster.pods[pod].status;
    let node = &context.cluster.nodes[status.node?];
    let state = if status.terminating { "stuck Terminating" } else { "not Ready" };
    let because = match node.is_running() {
        true => context
            .cluster
            .obstacle_to_start(pod)
            .map_or(String::new(), |why| format!(", because {why}")),
        false => {
            format!(", because its node, {}, is down, so no kubelet reports on it", node.node.name)
        }
    };
    Some(vec![format!("{} is {state}{because}.", context.cluster.pods_heading(&[pod]))])
}

/// Why the pod's eviction is refused, if it is.
pub(super) fn eviction_chain(context: &mut Context, pod: PodId) -> Option<Vec<String>> {
    let refusal = context.eviction_refusal(pod)?;
    let (because, deeper) = match &refusal {
        EvictionRefusal::OverBudget(budget, status) => (
            format!("the PodDisruptionBudget {} allows no disruption now", budget.name),
            budget_chain(context, budget, *status),
        ),
        EvictionRefusal::SeveralBudgets => {
            ("it has more than one PodDisruptionBudget".into(), Vec::new())
        }
    };
    let title = context.cluster.pod_title(pod);
    let first = format!("The eviction of {title} is refused, because {because}.");
    Some([first, refusal.cause()].into_iter().chain(deeper).collect())
}

/// Why a budget has no disruption to give.
fn budget_chain(context: &mut Context, budget: &Budget, status: BudgetStatus) -> Vec<String> {
    let classes = context.cluster.classes.iter();
    let covered = classes.filter(|(_, live)| live.is_under(budget));
    let pods: Vec<_> = covered.flat_map(|(_, live)| live.members.iter().copied()).collect();
    pending_chain(context, &pods).or_else(|| unready_chain(context, &pods)).unwrap_or_else(|| {
            vec![match status.expected {
                0 => "The budget expects no pods, since theirs have no controller with a replica count, so it allows no disruption.".into(),
                _ => format!("With {}, it allows no disruption even when all of {} are healthy.", budget.constraint(), words::count(status.healthy, "pod")),
            }]
        })
}
