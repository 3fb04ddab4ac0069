use rustc_hash::FxHashSet;

use crate::cluster::{Cluster, NodeId, PodClass};
use crate::model::{PodTerm, Profile, Selector, TermRole};
use crate::scheduler::Rejection;
use crate::scheduler::cycle::Scratch;
use crate::scheduler::tally::{DomainCounts, PodSet, incoming_term_matches, term_matches};
use crate::scheduler::topology::Topologies;

/// The distinct terms of all pods, since a placed pod's terms bear on later ones.
#[derive(Default)]
pub struct TermIndex {
    terms: Vec<PodTerm>,
    known: FxHashSet<PodTerm>,
    classes_seen: usize,
}

impl TermIndex {
    pub fn selectors(&self) -> impl Iterator<Item = &Selector> {
        self.terms.iter().filter_map(|term| term.selector.as_ref())
    }

    pub fn catch_up(&mut self, cluster: &Cluster) {
        while self.classes_seen < cluster.classes.len() {
            let class =
                &cluster.classes[crate::cluster::PodClassId(self.classes_seen as u32)].class;
            self.terms.extend(
                class
                    .spec
                    .pod_terms
                    .iter()
                    .filter(|term| self.known.insert((*term).clone()))
                    .cloned(),
            );
            self.classes_seen += 1;
        }
    }
}

#[derive(Default)]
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

fn tally(
    cluster: &Cluster,
    set: PodSet,
    term: &PodTerm,
    topologies: &mut Topologies,
) -> DomainCounts {
    let topology = topologies.of_key(cluster, &term.key);
    let counted = topology.has_key.clone();
    DomainCounts::new(cluster, set, topology, counted)
}

/// A node without the key is near no pod.
#[inline(always)]
fn near(tally: &DomainCounts, node: NodeId) -> i32 {
    if tally.counted[node] { tally.at(node) } else { 0 }
}

impl InterPodAffinity {
    pub fn new(
        cluster: &Cluster,
        class: &PodClass,
        profile: &Profile,
        topologies: &mut Topologies,
    ) -> Self {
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
            let tally = tally(cluster, PodSet::Matching(matched), term, topologies);
            match term.role {
                TermRole::RequiredAffinity => plugin.wanted.push(tally),
                TermRole::RequiredAntiAffinity => plugin.avoided.push(tally),
                TermRole::Preferred(weight) => plugin.credits.push((tally, weight)),
            }
        }
        let skips_scoring =
            profile.ignores_preferred_terms_of_existing_pods && plugin.credits.is_empty();
        plugin.hard_weight = (!skips_scoring).then_some(profile.hard_pod_affinity_weight);
        plugin
    }

    /// Starts counting the pods whose terms, new to the index, match this one.
    pub fn add_terms_of_others(
        &mut self,
        cluster: &Cluster,
        class: &PodClass,
        index: &TermIndex,
        topologies: &mut Topologies,
    ) {
        let new = &index.terms[std::mem::replace(&mut self.terms_seen, index.terms.len())..];
        for term in new.iter().filter(|term| term_matches(cluster, term, class)) {
            let mut carriers = || tally(cluster, PodSet::Carrying(term.clone()), term, topologies);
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

    pub fn tallies(&mut self) -> impl Iterator<Item = &mut DomainCounts> {
        let credits = self.credits.iter_mut().map(|(tally, _)| tally);
        self.wanted.iter_mut().chain(&mut self.avoided).chain(&mut self.avoiding).chain(credits)
    }

    pub fn can_reject(&self) -> bool {
        !(self.wanted.is_empty() && self.avoided.is_empty() && self.avoiding.is_empty())
    }

    #[inline]
    pub fn filter(&self, node: NodeId) -> Option<Rejection> {
        // The first pod of a group that wants its own kind may go wherever the keys are.
        let is_first = || self.matches_itself && self.wanted.iter().all(|tally| tally.total == 0);
        if !self
            .wanted
            .iter()
            .all(|tally| tally.counted[node] && (tally.at(node) > 0 || is_first()))
        {
            return Some(Rejection::Affinity);
        }
        if self.avoided.iter().any(|tally| near(tally, node) > 0) {
            return Some(Rejection::AntiAffinity);
        }
        self.avoiding
            .iter()
            .any(|tally| near(tally, node) > 0)
            .then_some(Rejection::OthersAntiAffinity)
    }

    pub fn has_credits(&self) -> bool {
        self.credits.iter().any(|(tally, _)| tally.total > 0)
    }

    /// 100 × (raw − lowest) ÷ (highest − lowest)
    pub fn score(
        &self,
        nodes: &[NodeId],
        column: &mut Vec<i32>,
        Scratch { sums, .. }: &mut Scratch,
    ) {
        sums.clear();
        sums.resize(nodes.len(), 0.0);
        for (tally, weight) in &self.credits {
            for (sum, node) in sums.iter_mut().zip(nodes) {
                *sum += *weight as f64 * f64::from(near(tally, *node));
            }
        }
        let (lowest, highest) = sums
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), sum| (low.min(*sum), high.max(*sum)));
        let range = (highest - lowest).max(1.0);
        column.extend(sums.iter().map(|sum| (100.0 * ((sum - lowest) / range)) as i32));
    }
}
