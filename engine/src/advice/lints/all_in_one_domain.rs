//! `all-in-one-domain`: one loss takes every pod of a workload, although the cluster has another such
//! domain. The narrowest such domain is named.

use super::prelude::*;
use crate::advice::resilience::outage;
use crate::cluster::NodeId;
use crate::model::Code;

pub fn check(context: &LintContext, _: &DisruptionChecks) -> Option<Finding> {
    let size = context.placed.len();
    if size < 2
        || size < context.size()
        || !context.workload.kind.can_scale()
        || context.has_groups()
    {
        return None;
    }
    let (key, lost, others) = outage::levels_of(context.class()).into_iter().find_map(|key| {
        let (name, _) = context.fullest(&key).filter(|(_, held)| *held == size)?;
        let mut others = outage::domains(context.cluster, &key);
        let lost = others.remove(others.iter().position(|domain| domain.name == *name)?);
        (!others.is_empty()).then_some((key, lost, others))
    })?;
    let (level, names) = (&lost.level, words::alternatives(others.iter().map(|own| &own.name)));
    let is_elsewhere = |node: &NodeId| {
        let value = context.labels_of(*node).get(&key);
        if key == keys::HOSTNAME {
            *node != lost.nodes[0]
        } else {
            value.is_some_and(|own| lost.name != *own)
        }
    };
    let (cause, lines) = match context.shared_key() {
        Some(shared) => (
            format!("Required pod affinity keeps them in one {}.", outage::level_name(shared)),
            context.lines.pod_affinity,
        ),
        None if !context.open.iter().any(is_elsewhere) => {
            let node = others[0].nodes[0];
            let why =
                context.objections(node).next()?.predicate(context.cluster, &context.plan, node);
            let name = context.cluster.node_name(node);
            (format!("They cannot use {names}: {name} {why}."), context.lines.node_choice)
        }
        None => (format!("Nothing makes them use {names} too."), None),
    };
    let title = format!("losing {} takes all {size} pods of {}", lost.name, context.name());
    let reason =
        format!("They share one {level}, so none is left until they are replaced. {cause}");
    let mut finding = Finding::warning(Code::AllInOneDomain, title, reason).at(lines).across(&key);
    if context.shared_key().is_none() {
        finding.candidates = candidates::spreading(context, &key);
        let selected = context.class().spec.node_selector.0.iter().filter(|_| lines.is_some());
        finding
            .candidates
            .extend(selected.filter_map(|own| candidates::unselect(context, &own.key)));
    }
    Some(finding.shown_by(vec![lost.loss_command()]).nodes(lost.nodes))
}
