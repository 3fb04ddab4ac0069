//! Keeps a pod near some pods and away from others.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::cluster::{Cluster, NodeId, PodClass, PodClassId};
use crate::model::{Plugin, PodTerm, Selector, TermRole};
use crate::scheduler::domain_counts::{DomainCounts, PodSet, incoming_term_matches, term_matches};
use crate::scheduler::framework::{
    Filter, NodeBatch, NodeInfo, PlanInput, PluginState, Reads, Score, SharedIndexes,
};
use crate::scheduler::rejection::{Reason, Rejection};

const AFFINITY: Reason = Reason {
    plugin: Plugin::InterPodAffinity,
    message: "node(s) didn't match pod affinity rules",
    preemption_might_help: false,
};

pub const ANTI_AFFINITY: Reason = Reason {
    plugin: Plugin::InterPodAffinity,
    message: "node(s) didn't match pod anti-affinity rules",
    preemption_might_help: true,
};

const OTHERS_ANTI_AFFINITY: Reason = Reason {
    plugin: Plugin::InterPodAffinity,
    message: "node(s) didn't satisfy existing pods anti-affinity rules",
    preemption_might_help: true,
};

/// The distinct terms of all pods, since a placed pod's terms bear on later ones.
#[derive(Clone, Default)]
pub struct TermIndex {
    /// Each with the classes that have it.
    terms: IndexMap<Rc<PodTerm>, Vec<PodClassId>, FxBuildHasher>,
    classes_seen: u32,
}

impl TermIndex {
    fn selectors(&self) -> impl Iterator<Item = &Selector> {
        self.terms.keys().filter_map(|term| term.selector.as_ref())
    }

    pub fn catch_up(&mut self, cluster: &Cluster) {
        let known = cluster.classes.next_id().0;
        for id in (std::mem::replace(&mut self.classes_seen, known)..known).map(PodClassId) {
            for term in &cluster.classes[id].class.spec.pod_terms {
                match self.terms.get_mut(term) {
                    Some(classes) if classes.last() == Some(&id) => {}
                    Some(classes) => classes.push(id),
                    None => drop(self.terms.insert(Rc::new(term.clone()), vec![id])),
                }
            }
        }
    }
}

/// Mirrors `interpodaffinity.InterPodAffinity.PreFilter`, `Filter`, `PreScore` and `Score`.
#[derive(Clone, Default)]
pub struct InterPodAffinity {
    /// One for each required term, each counting the pods that match all of them.
    wanted: Vec<DomainCounts>,
    matches_itself: bool,
    avoided: Vec<DomainCounts>,
    /// Pods whose required anti-affinity matches this one.
    avoiding: Vec<DomainCounts>,
    credits: Vec<(DomainCounts, i64)>,
    /// `None` when the terms of other pods earn no credit.
    hard_weight: Option<i64>,
    terms_seen: usize,
}

/// A node without the key is near no pod.
#[inline(always)]
fn near(counts: &DomainCounts, node: NodeId) -> i32 {
    if counts.counted[node] { counts.at(node) } else { 0 }
}

impl PluginState for InterPodAffinity {
    fn new(input: &mut PlanInput) -> Self {
        let (cluster, class, profile) = (input.cluster, input.class, input.profile);
        let SharedIndexes { topologies, labels, .. } = input.indexes;
        let terms = &class.spec.pod_terms;
        let required: Vec<_> =
            terms.iter().filter(|term| term.role == TermRole::RequiredAffinity).cloned().collect();
        let mut plugin = Self {
            matches_itself: required.iter().all(|term| incoming_term_matches(cluster, term, class)),
            ..Self::default()
        };
        for term in terms {
            let matched = if term.role == TermRole::RequiredAffinity {
                required.clone()
            } else {
                vec![term.clone()]
            };
            let (set, topology) =
                (PodSet::Matching(matched), topologies.of_key(cluster, &term.key));
            let counted = topology.has_key.clone();
            let counts = DomainCounts::new(cluster, set, topology, counted, labels);
            match term.role {
                TermRole::RequiredAffinity => plugin.wanted.push(counts),
                TermRole::RequiredAntiAffinity => plugin.avoided.push(counts),
                TermRole::Preferred(weight) => plugin.credits.push((counts, weight)),
            }
        }
        let skips_scoring =
            profile.ignores_preferred_terms_of_existing_pods && plugin.credits.is_empty();
        plugin.hard_weight = (!skips_scoring).then_some(profile.hard_pod_affinity_weight);
        plugin
    }

    fn reads(&mut self) -> Reads<'_> {
        let credits = self.credits.iter_mut().map(|(counts, _)| counts);
        let required = self.wanted.iter_mut().chain(&mut self.avoided).chain(&mut self.avoiding);
        Reads::Counts(required.chain(credits).collect())
    }

    /// Starts counting the pods whose terms, new to the index, match this one.
    fn pre_filter(&mut self, input: &mut PlanInput) {
        let (cluster, class) = (input.cluster, input.class);
        let SharedIndexes { terms: index, topologies, .. } = input.indexes;
        let new = &index.terms[std::mem::replace(&mut self.terms_seen, index.terms.len())..];
        for (term, classes) in new.iter().filter(|(term, _)| term_matches(cluster, term, class)) {
            let mut carriers = || {
                let topology = topologies.of_key(cluster, &term.key);
                DomainCounts::of_carriers(cluster, term.clone(), topology, classes)
            };
            match (term.role, self.hard_weight) {
                (TermRole::RequiredAntiAffinity, _) => self.avoiding.push(carriers()),
                (TermRole::RequiredAffinity, Some(weight @ 1..))
                | (TermRole::Preferred(weight), Some(_)) => {
                    self.credits.push((carriers(), weight));
                }
                _ => {}
            }
        }
    }

    fn suits(&self, sibling: &PodClass, input: &PlanInput) -> bool {
        let (own, other) = (&input.class.labels, &sibling.labels);
        input
            .indexes
            .terms
            .selectors()
            .all(|selector| selector.matches(own) == selector.matches(other))
    }
}

impl Filter for InterPodAffinity {
    fn skips_filter(&self) -> bool {
        self.wanted.is_empty() && self.avoided.is_empty() && self.avoiding.is_empty()
    }

    #[inline]
    fn filter(&self, NodeInfo { id: node, .. }: NodeInfo) -> Option<Rejection> {
        // The first pod of a group that wants its own kind may go wherever the keys are.
        let is_first = || self.matches_itself && self.wanted.iter().all(|counts| counts.total == 0);
        if !self
            .wanted
            .iter()
            .all(|counts| counts.counted[node] && (counts.at(node) > 0 || is_first()))
        {
            return Some(Rejection::Other(&AFFINITY));
        }
        if self.avoided.iter().any(|counts| near(counts, node) > 0) {
            return Some(Rejection::AntiAffinity);
        }
        self.avoiding
            .iter()
            .any(|counts| near(counts, node) > 0)
            .then_some(Rejection::Other(&OTHERS_ANTI_AFFINITY))
    }

    fn short(&self, why: &Rejection) -> String {
        let text =
            if *why == Rejection::Other(&AFFINITY) { "pod affinity" } else { "anti-affinity" };
        text.into()
    }

    fn predicate(&self, why: &Rejection, _: NodeInfo) -> String {
        let text = match why {
            Rejection::Other(reason) if **reason == AFFINITY => {
                "is too far from the pods that this pod must join"
            }
            Rejection::AntiAffinity => "is too near a pod that this pod must avoid",
            _ => "is too near a pod whose anti-affinity keeps this one away",
        };
        text.into()
    }
}

impl Score for InterPodAffinity {
    fn skips_score(&self) -> bool {
        !self.credits.iter().any(|(counts, _)| counts.total > 0)
    }

    /// 100 × (raw − lowest) ÷ (highest − lowest)
    fn score(&self, nodes: &NodeBatch, scores: &mut Vec<i32>) {
        let mut sums = vec![0.0; nodes.ids.len()];
        for (counts, weight) in &self.credits {
            for (sum, node) in sums.iter_mut().zip(nodes.ids) {
                *sum += *weight as f64 * f64::from(near(counts, *node));
            }
        }
        let (lowest, highest) = sums
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), sum| (low.min(*sum), high.max(*sum)));
        let range = (highest - lowest).max(1.0);
        scores.extend(sums.iter().map(|sum| (100.0 * ((sum - lowest) / range)) as i32));
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster};

    fn term(app: &str) -> String {
        format!("{{topologyKey: zone, labelSelector: {{matchLabels: {{app: {app}}}}}}}")
    }

    fn affinity(side: &str, when: &str, term: &str) -> String {
        format!("affinity: {{{side}: {{{when}DuringSchedulingIgnoredDuringExecution: [{term}]}}}}")
    }

    fn required(side: &str, app: &str) -> String {
        affinity(side, "required", &term(app))
    }

    fn preferred(side: &str, app: &str) -> String {
        affinity(side, "preferred", &format!("{{weight: 5, podAffinityTerm: {}}}", term(app)))
    }

    #[test]
    fn required_terms_hold_for_whole_domains() {
        let mut cluster = TestCluster::two_zones().pod("a1", "db", "");
        let cases = [
            (required("podAffinity", "db"), [OK, OK, "pod affinity", "pod affinity"]),
            (required("podAffinity", "web"), [OK, OK, OK, "pod affinity"]),
            (required("podAffinity", "other"), ["pod affinity"; 4]),
            (required("podAntiAffinity", "db"), ["anti-affinity", "anti-affinity", OK, OK]),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.verdicts(Plugin::InterPodAffinity, &spec), expected, "{spec}");
        }
    }

    #[test]
    fn a_placed_pods_anti_affinity_keeps_later_pods_away() {
        let mut cluster =
            TestCluster::two_zones().pod("b1", "db", &required("podAntiAffinity", "web"));
        assert_eq!(cluster.verdicts(Plugin::InterPodAffinity, ""), [OK, OK, "anti-affinity", OK]);
    }

    #[test]
    fn preferred_terms_score_by_the_pods_nearby() {
        let mut cluster =
            TestCluster::two_zones().pod("a1", "db", "").pod("a2", "db", "").pod("b1", "db", "");
        let cases = [
            (preferred("podAffinity", "db"), Some(vec![100, 100, 50, 0])),
            (preferred("podAntiAffinity", "db"), Some(vec![0, 0, 50, 100])),
            (preferred("podAffinity", "other"), None),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.scores(Plugin::InterPodAffinity, &spec), expected, "{spec}");
        }
    }
}
