//! `budget-never-allows`: a budget that allows no eviction even when every pod is healthy.

use super::prelude::*;

pub fn check(subject: &Subject, _: &Drills) -> Option<Concern> {
    let cluster = subject.cluster;
    let unborn = (subject.size() - subject.placed.len() - subject.pending.len()) as u32;
    cluster.budgets_of(*subject.placed.first()?).find_map(|budget| {
        let status = cluster.budget_status(budget);
        let is_counted_by_pods =
            matches!(budget.min_available, Some(crate::model::Portion::Count(_)));
        let most = status.expected + if is_counted_by_pods { unborn } else { 0 };
        let reason = match most {
            0 => format!(
                "With {}, it needs pods whose controller has a replica count, and these have none.",
                budget.rule()
            ),
            _ => format!(
                "With {}, it needs {} healthy, and there are {} in all.",
                budget.rule(),
                status.needed,
                words::count(most, "pod")
            ),
        };
        let title = format!("the budget {} can never allow an eviction", budget.name);
        let concern = Concern::warning(
            "budget-never-allows",
            title,
            reason + " A drain of any of their nodes never ends.",
        );
        (status.needed >= most)
            .then(|| concern.at(Some(budget.span)).shown_by(subject.drain_of_fullest()))
    })
}
