//! `one-domain`: a constraint with one eligible domain has nothing to compare. It is a warning where the
//! pod's own node selection hides the others, and a note where the cluster has no more.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    if constraint.domains.len() != 1 || constraint.lacks_domains() || context.size() < 2 {
        return None;
    }
    let (level, only) = (constraint.level(), domain_names(constraint, &constraint.domains));
    let is_hidden = |node| {
        constraint.has_key(node)
            && !context.class().spec.selects(&context.cluster.nodes[node].node)
            && domain_of(constraint, node) != constraint.domains[0]
    };
    let is_narrowed = context.cluster.node_order.iter().copied().any(is_hidden);
    let cause = match is_narrowed {
        true => format!("The pod's node selector or affinity leaves only {only}"),
        false => format!("Only {only} is eligible in this cluster"),
    };
    let title = format!(
        "the {level} constraint of {} has one eligible domain, so it spreads nothing",
        context.name()
    );
    let reason = format!("{cause}. With one {level} the skew is always 0, and all pods go there.");
    let finding = Finding::warning(Code::OneDomain, title, reason)
        .harmful_if(is_narrowed)
        .on(context, constraint)
        .nodes(context.nodes_in(constraint, &constraint.domains));
    if is_narrowed {
        let unselect = candidates::unselect(context, &constraint.spec.key);
        return Some(finding.at(context.lines.node_choice).propose(unselect));
    }
    let fields =
        if constraint.spec.hard { "minDomains: 2" } else { "DoNotSchedule and minDomains: 2" };
    let hint = format!(
        "With {fields}, pods wait for a second {level}, which makes an autoscaler add one."
    );
    Some(finding.hint(hint).propose(candidates::ask_for_two_domains(constraint)))
}
