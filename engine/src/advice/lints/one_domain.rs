//! `one-domain`: a rule with one eligible domain has nothing to compare. It is a warning where the
//! pod's own node selection hides the others, and a note where the cluster has no more.

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    if rule.domains.len() != 1 || rule.lacks_domains() || subject.size() < 2 {
        return None;
    }
    let (level, only) = (rule.level(), domain_names(rule, &rule.domains));
    let is_hidden = |node| {
        rule.has_key(node)
            && !subject.shape().spec.selects(&subject.cluster.nodes[node].node)
            && domain_of(rule, node) != rule.domains[0]
    };
    let is_narrowed = subject.cluster.node_order.iter().copied().any(is_hidden);
    let cause = match is_narrowed {
        true => format!("The pod's node selector or affinity leaves only {only}"),
        false => format!("Only {only} is eligible in this cluster"),
    };
    let title = format!("the {level} rule has one eligible domain, so it spreads nothing");
    let reason = format!("{cause}. With one {level} the skew is always 0, and all pods go there.");
    let has_host_rule = subject.rules().any(|other| other.constraint.key == keys::HOSTNAME);
    let concern = Concern::warning("one-domain", title, reason)
        .harmful_if(is_narrowed)
        .on(subject, rule)
        .at(subject.lines.node_choice.filter(|_| is_narrowed))
        .nodes(subject.nodes_in(rule, &rule.domains))
        .propose(remedy::unselect(subject, &rule.constraint.key))
        .propose(remedy::spread_over(rule, keys::HOSTNAME).filter(|_| !has_host_rule));
    Some(concern)
}
