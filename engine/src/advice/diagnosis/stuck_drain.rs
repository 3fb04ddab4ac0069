//! A drain among the commands that gave up, and whose node still has the workload's pods.

use crate::advice::context::LintContext;
use crate::advice::finding::Finding;
use crate::cluster::{Cluster, PodId};
use crate::controllers::{ActionKind, StepDescription, StepKind};
use crate::model::{Code, words};
use crate::simulation::{Ending, Run};

pub fn diagnose(run: &Run, context: &LintContext) -> Option<Finding> {
    let cluster = context.cluster;
    context.cluster.workloads[context.id].pods.iter().find(|pod| stays(cluster, **pod))?;
    let stuck = run.commands.iter().filter(|command| matches!(command.ending, Ending::Stuck(_)));
    stuck.flat_map(|command| command.first_step..=command.last_step).find_map(|number| {
        let StepKind::Described(step) = &run.step(number)?.what else { return None };
        let is_own = |pod: &PodId| cluster.pods[*pod].facts.workload == context.id;
        let pod = blockers(cluster, step).into_iter().find(is_own)?;
        Some(Finding { step: Some(number), ..finding(context, step, pod)? })
    })
}

fn stays(cluster: &Cluster, pod: PodId) -> bool {
    let presence = cluster.pods[pod].status.presence();
    presence.is_some_and(|at| cluster.nodes[at.node].node.unschedulable)
}

/// The pods that a budget or a dead kubelet holds there. Without any, kubectl refused the whole node,
/// and the first pod that it would not evict stands for all.
fn blockers(cluster: &Cluster, step: &StepDescription) -> Vec<PodId> {
    if step.kind != ActionKind::Stuck || step.workload.is_some() {
        return Vec::new();
    }
    let left = step.pods.iter().copied().filter(|pod| stays(cluster, *pod));
    let is_held = |pod: &PodId| {
        !cluster.is_tied_to_node(*pod)
            && (cluster.pods[*pod].status.terminating || refusal(cluster, *pod).is_some())
    };
    let held: Vec<_> = left.clone().filter(is_held).collect();
    let first = left.min_by_key(|pod| cluster.is_tied_to_node(*pod));
    if held.is_empty() { Vec::from_iter(first) } else { held }
}

fn refusal(cluster: &Cluster, pod: PodId) -> Option<String> {
    let mut budgets = cluster.budgets_of(pod);
    let budget = budgets.next().filter(|_| !cluster.pods[pod].status.terminating)?;
    let status = cluster.budget_status(budget);
    match budgets.next() {
        Some(_) => Some("it has more than one PodDisruptionBudget".into()),
        None => (status.allowed == 0).then(|| {
            let needed = words::count(status.needed, "healthy pod");
            format!("the budget {} needs {needed} and has {}", budget.name, status.healthy)
        }),
    }
}

fn finding(context: &LintContext, step: &StepDescription, pod: PodId) -> Option<Finding> {
    let cluster = context.cluster;
    let (node, refusal) = (cluster.pods[pod].status.node?, refusal(cluster, pod));
    let title = format!("the drain of {} is stuck at {}", cluster.node_name(node), context.name());
    let budget = cluster.budgets_of(pod).next().filter(|_| refusal.is_some());
    let reason = match refusal {
        Some(why) => format!("{} cannot be evicted, because {why}.", cluster.pods_heading(&[pod])),
        None => step.chain.join(" "),
    };
    let finding = Finding::warning(Code::StuckDrain, title, reason).nodes(vec![node]);
    Some(finding.at(Some(budget.map_or(context.first_line(), |budget| budget.span))))
}
