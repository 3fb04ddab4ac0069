//! Applies the pod's node selector and node affinity, and the profile's added affinity.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::model::{NodeTerm, Operator, Plugin, PodSpec, Profile, Text};
use crate::scheduler::framework::{
    Filter, NodeBatch, NodeInfo, PlanInput, PluginState, Reads, Score, scale_to_highest,
};
use crate::scheduler::rejection::{Reason, Rejection};

pub const NOT_NAMED: Reason = Reason {
    plugin: Plugin::NodeAffinity,
    message: "node(s) didn't satisfy plugin(s) [NodeAffinity]",
    preemption_might_help: false,
};

pub const UNSELECTED: Reason = Reason {
    plugin: Plugin::NodeAffinity,
    message: "node(s) didn't match Pod's node affinity/selector",
    preemption_might_help: false,
};

pub const UNSELECTED_BY_PROFILE: Reason = Reason {
    plugin: Plugin::NodeAffinity,
    message: "node(s) didn't match scheduler-enforced node affinity",
    preemption_might_help: false,
};

/// Mirrors `nodeaffinity.NodeAffinity.PreFilter`, `Filter` and `Score`.
#[derive(Clone)]
pub struct NodeAffinityPlugin {
    spec: Rc<PodSpec>,
    profile: Rc<Profile>,
    named: Option<BTreeSet<Text>>,
}

impl PluginState for NodeAffinityPlugin {
    fn new(input: &mut PlanInput) -> Self {
        let spec = input.class.spec.clone();
        Self { named: named_nodes(&spec), spec, profile: input.profile.clone() }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::NodeObject
    }
}

/// The only nodes worth filtering, if every required term names its nodes.
fn named_nodes(spec: &PodSpec) -> Option<BTreeSet<Text>> {
    let of_term = |term: &NodeTerm| {
        let lists = term.name.0.iter().filter(|field| field.operator == Operator::In);
        lists
            .map(|field| field.values.iter().cloned().collect::<BTreeSet<_>>())
            .reduce(|all, next| all.into_iter().filter(|name| next.contains(name)).collect())
    };
    let each: Option<Vec<_>> = spec.node_affinity.required.as_ref()?.iter().map(of_term).collect();
    Some(each?.into_iter().flatten().collect())
}

impl Filter for NodeAffinityPlugin {
    fn refusal(&self) -> Option<String> {
        self.named.as_ref()?.is_empty().then(|| "pod affinity terms conflict".into())
    }

    fn node_names(&self) -> Option<&BTreeSet<Text>> {
        self.named.as_ref()
    }

    fn required_labels(&self) -> Vec<(&Text, &Text)> {
        self.spec.node_selector.required_labels().collect()
    }

    fn filter(&self, NodeInfo { node, .. }: NodeInfo) -> Option<Rejection> {
        if !self.profile.added_affinity.allows(node) {
            return Some(Rejection::UnselectedByProfile);
        }
        (!self.spec.selects(node)).then_some(Rejection::Unselected)
    }

    fn short(&self, _: &Rejection) -> String {
        "not selected".into()
    }

    fn predicate(&self, why: &Rejection, _: NodeInfo) -> String {
        let text = match why {
            Rejection::NotNamed => "is outside the nodes that the pod's affinity names",
            Rejection::UnselectedByProfile => {
                "is ruled out by the scheduler profile's added affinity"
            }
            _ => "is ruled out by the pod's node selector or affinity",
        };
        text.into()
    }
}

impl Score for NodeAffinityPlugin {
    fn skips_score(&self) -> bool {
        self.spec.node_affinity.preferred.is_empty()
            && self.profile.added_affinity.preferred.is_empty()
    }

    /// The weights of the preferred terms that match.
    fn score(&self, nodes: &NodeBatch, scores: &mut Vec<i32>) {
        let (own, added) = (&self.spec.node_affinity, &self.profile.added_affinity);
        let sum = |node| (own.preference_for(node) + added.preference_for(node)) as i32;
        scores.extend(nodes.iter().map(|info| sum(info.node)));
    }

    fn normalizer(&self) -> Option<fn(&mut [i32])> {
        Some(scale_to_highest)
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster};

    fn affinity(when: &str, value: &str) -> String {
        let field = format!("{when}DuringSchedulingIgnoredDuringExecution");
        format!("affinity: {{nodeAffinity: {{{field}: {value}}}}}")
    }

    #[test]
    fn selectors_and_required_terms_must_match() {
        let mut cluster = TestCluster::new()
            .node("a", "disk: ssd, gpu: big", "")
            .node("b", "disk: hdd", "")
            .node("c", "", "");
        let required = |term| affinity("required", &format!("{{nodeSelectorTerms: [{{{term}}}]}}"));
        let cases = [
            (String::new(), [OK, OK, OK]),
            ("nodeSelector: {disk: ssd}".into(), [OK, "not selected", "not selected"]),
            (
                required("matchExpressions: [{key: disk, operator: Exists}]"),
                [OK, OK, "not selected"],
            ),
            (
                required("matchFields: [{key: metadata.name, operator: In, values: [c]}]"),
                ["not selected", "not selected", OK],
            ),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.verdicts(Plugin::NodeAffinity, &spec), expected, "{spec}");
        }
    }

    #[test]
    fn the_weights_of_preferred_terms_add_up() {
        let mut cluster = TestCluster::new()
            .node("a", "disk: ssd, gpu: big", "")
            .node("b", "disk: hdd", "")
            .node("c", "", "");
        let has = |key, weight| {
            let term = format!("{{matchExpressions: [{{key: {key}, operator: Exists}}]}}");
            format!("{{weight: {weight}, preference: {term}}}")
        };
        let preferred = |terms: &[String]| affinity("preferred", &format!("[{}]", terms.join(",")));
        let cases = [
            (String::new(), None),
            (preferred(&[has("disk", 10), has("gpu", 30)]), Some(vec![100, 25, 0])),
            (preferred(&[has("other", 10)]), Some(vec![0, 0, 0])),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.scores(Plugin::NodeAffinity, &spec), expected, "{spec}");
        }
    }
}
