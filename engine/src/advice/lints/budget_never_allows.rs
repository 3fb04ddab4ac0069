//! `budget-never-allows`: a budget that allows no eviction even when every pod is healthy.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, _: &DisruptionChecks) -> Option<Finding> {
    let cluster = context.cluster;
    let unborn = (context.size() - context.placed.len() - context.pending.len()) as u32;
    // A surge pod is there only until its rollout ends.
    let (present, wanted) =
        (cluster.workloads[context.id].counts.present, cluster.wanted_pods(context.id));
    let surplus = present.saturating_sub(wanted);
    cluster.budgets_of(*context.placed.first()?).find_map(|budget| {
        let status = cluster.budget_status(budget);
        let is_counted_by_pods =
            matches!(budget.min_available, Some(crate::model::IntOrPercent::Count(_)));
        let most = match is_counted_by_pods {
            true => (status.expected + unborn).saturating_sub(surplus),
            false => status.expected,
        };
        let reason = match most {
            0 => format!(
                "With {}, it needs pods whose controller has a replica count, and these have none.",
                budget.constraint()
            ),
            _ => format!(
                "With {}, it needs {} healthy, and there are {} in all.",
                budget.constraint(),
                status.needed,
                words::count(most, "pod")
            ),
        };
        let title = format!("the budget {} can never allow an eviction", budget.name);
        let finding = Finding::warning(
            Code::BudgetNeverAllows,
            title,
            reason + " A drain of any of their nodes never ends.",
        );
        (status.needed >= most)
            .then(|| finding.at(Some(budget.span)).shown_by(context.drain_of_fullest()))
    })
}
