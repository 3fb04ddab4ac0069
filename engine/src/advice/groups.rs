//! What advice asks about a workload whose pods work in groups.

use std::collections::{BTreeMap, BTreeSet};

use super::context::LintContext;
use super::finding::Finding;
use crate::cluster::{LiveGroup, PodId};
use crate::model::{Code, PodTerm, Requirement, TermRole, Text, keys, words};
use crate::scheduler::{PendingCause, grouped};

impl<'a> LintContext<'a> {
    pub fn has_groups(&self) -> bool {
        !self.cluster.whole_groups(self.id).is_empty()
    }

    /// The groups all of whose pods have a node.
    pub fn placed_groups(&self) -> Vec<LiveGroup> {
        let has_node = |pod: &PodId| self.cluster.pods[*pod].status.node.is_some();
        let mut groups = self.cluster.whole_groups(self.id);
        groups.retain(|own| {
            self.cluster.active(&own.pods).filter(has_node).count() >= own.size as usize
        });
        groups
    }

    pub fn domains_of_group(&self, group: &LiveGroup, key: &str) -> BTreeSet<&'a Text> {
        let cluster = self.cluster;
        let nodes = cluster.active(&group.pods).filter_map(|pod| cluster.pods[pod].status.node);
        nodes.filter_map(|node| self.labels_of(node).get(key)).collect()
    }

    /// The value of a key in which the most placed groups have a pod, and how many they are.
    pub fn most_groups(&self, key: &str) -> Option<(&'a Text, usize)> {
        let mut counts = BTreeMap::new();
        for domain in self.placed_groups().iter().flat_map(|own| self.domains_of_group(own, key)) {
            *counts.entry(domain).or_default() += 1;
        }
        counts.into_iter().rev().max_by_key(|(_, count)| *count)
    }
}

/// Why the pod is Pending, if its gang or its exclusive topology is the cause.
pub fn pending_cause(context: &LintContext) -> Option<Finding> {
    let class = context.class();
    if context.cluster.gang_wait(class).is_some() {
        return Some(Finding::warning(Code::GangWaits, "the gang does not fit", summary(context)));
    }
    let key = context.workload.role_by_labels(&class.labels)?.exclusive_topology.as_ref()?;
    let leads = |term: &PodTerm| term.role == TermRole::RequiredAffinity && term.key == *key;
    match class.spec.node_selector.0.iter().rfind(|own| own.key == *key) {
        _ if class.spec.pod_terms.iter().any(leads) => of_leader(context, key),
        asked => of_follower(context, asked?),
    }
}

fn summary(context: &LintContext) -> String {
    PendingCause::new(context.cluster, &context.plan, &context.explanation).summary
}

/// Unless a spread constraint is all that keeps it out.
fn of_leader(context: &LintContext, key: &str) -> Option<Finding> {
    let (level, nodes) = (keys::level(key), &context.cluster.node_order);
    if nodes.iter().any(|node| context.objections(*node).next().is_none()) {
        return None;
    }
    let reason = format!(
        "With exclusive topology a leader needs a {level} that no other group has. {}",
        summary(context)
    );
    let title = format!("no {level} can take another group");
    Some(Finding::warning(Code::GroupDoesNotFit, title, reason))
}

/// `domain` is the node selector that its controller gave it.
fn of_follower(context: &LintContext, domain: &Requirement) -> Option<Finding> {
    let mut nodes = context.cluster.node_order.clone();
    nodes.retain(|node| domain.accepts(context.labels_of(*node).get(&domain.key)));
    let objections = nodes.iter().map(|node| Some((*node, context.objections(*node).next()?)));
    let objections = objections.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())?;
    let (level, name) = (keys::level(&domain.key), words::list(&domain.values));
    let reason = format!(
        "With exclusive topology a pod must follow its leader into {name}, where {}.",
        grouped(context.cluster, &context.plan, objections.into_iter()),
    );
    let hint = format!(
        "A leader takes a {level} without asking whether its group fits. Kueue's required topology does ask."
    );
    let title = format!("{name} has no room for the whole group");
    Some(Finding::warning(Code::GroupDoesNotFit, title, reason).hint(hint).nodes(nodes))
}
