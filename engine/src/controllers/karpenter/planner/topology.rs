//! Karpenter's own counts of pods by domain. Unlike the scheduler's, they include the domains that
//! have no node yet. Mirrors `Topology` and `TopologyGroup`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::hosts::Host;
use super::market::Market;
use super::shape::required_terms;
use crate::cluster::{Cluster, NodeStage, PodClass};
use crate::model::{
    Labels, PodSpec, PodTerm, Selector, Taint, TermRole, Text, Toleration,
    TopologySpreadConstraint, keys,
};
use crate::scheduler::term_matches;

pub type GroupId = usize;

/// Which pods are counted, on which nodes, by which label.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Census {
    pub key: Text,
    pods: Counted,
    /// A node must match one of them. `None` ignores node affinity.
    pub terms: Option<Vec<Selector>>,
    /// `None` ignores taints.
    tolerations: Option<Vec<Toleration>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Counted {
    Selected {
        namespace: Text,
        selector: Option<Selector>,
    },
    Matching(PodTerm),
    /// The pods that have this term of required anti-affinity.
    Carrying(PodTerm),
}

pub struct Group {
    pub census: Census,
    pub domains: BTreeMap<Text, Domain>,
    total: i32,
}

#[derive(Clone, Copy, Default)]
pub struct Domain {
    pub pods: i32,
    pub nodes: i32,
    pub is_offered: bool,
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub group: GroupId,
    pub kind: RuleKind,
    /// The pod is one of those that the group counts.
    pub counts_itself: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuleKind {
    Spread { max_skew: i32, min_domains: i32 },
    Affinity,
    AntiAffinity,
}

#[derive(Default)]
pub struct Topology {
    pub groups: Vec<Group>,
    ids: FxHashMap<Census, GroupId>,
    /// Every term of required anti-affinity that some pod has.
    pub repelling: Vec<PodTerm>,
}

impl Census {
    fn of_constraint(
        constraint: &TopologySpreadConstraint,
        namespace: &Text,
        spec: &PodSpec,
    ) -> Self {
        let (namespace, selector) = (namespace.clone(), constraint.selector.clone());
        Self {
            key: constraint.key.clone(),
            pods: Counted::Selected { namespace, selector },
            terms: constraint.honors_affinity.then(|| required_terms(spec)),
            tolerations: constraint.honors_taints.then(|| spec.tolerations.clone()),
        }
    }

    fn of_term(term: &PodTerm, pods: fn(PodTerm) -> Counted) -> Self {
        Self { key: term.key.clone(), pods: pods(term.clone()), terms: None, tolerations: None }
    }

    pub fn counts(&self, cluster: &Cluster, class: &PodClass) -> bool {
        match &self.pods {
            Counted::Selected { namespace, selector } => {
                *namespace == class.namespace
                    && selector.as_ref().is_some_and(|own| own.matches(&class.labels))
            }
            Counted::Matching(term) => term_matches(cluster, term, class),
            Counted::Carrying(term) => class.spec.pod_terms.contains(term),
        }
    }

    pub fn tolerates(&self, taints: &[Taint]) -> bool {
        let all = |own: &Vec<Toleration>| taints.iter().all(|taint| taint.is_tolerated_by(own));
        self.tolerations.as_ref().is_none_or(all)
    }

    /// The domain of a node that counts.
    pub fn domain_of<'l>(&self, labels: &'l Labels, taints: &[Taint]) -> Option<&'l Text> {
        let is_selected =
            self.terms.as_ref().is_none_or(|terms| terms.iter().any(|term| term.matches(labels)));
        labels.get(&self.key).filter(|_| is_selected && self.tolerates(taints))
    }

    /// Whether a pod keeps others out of every domain that its node may yet turn out to be in.
    pub fn repels(&self) -> bool {
        matches!(&self.pods, Counted::Matching(term) | Counted::Carrying(term) if is_anti_affinity(term))
    }

    pub fn is_by_host(&self) -> bool {
        self.key == keys::HOSTNAME
    }
}

fn is_anti_affinity(term: &PodTerm) -> bool {
    matches!(term.role, TermRole::RequiredAntiAffinity | TermRole::Preferred(..0))
}

/// What the groups are counted from.
#[derive(Clone, Copy)]
pub struct Sources<'s, 'a> {
    pub cluster: &'a Cluster,
    pub market: &'s Market<'a>,
    pub hosts: &'s [Host<'a>],
}

impl Topology {
    /// `spec` is the class's, perhaps relaxed. The preferences that it still has are rules too.
    pub fn rules(&mut self, class: &PodClass, spec: &PodSpec, sources: Sources) -> Vec<Rule> {
        let spread = spec.spread.iter().map(|own| {
            let kind = RuleKind::Spread { max_skew: own.max_skew, min_domains: own.min_domains };
            (Census::of_constraint(own, &class.namespace, spec), kind)
        });
        let terms = spec.pod_terms.iter().map(|term| {
            let kind =
                if is_anti_affinity(term) { RuleKind::AntiAffinity } else { RuleKind::Affinity };
            (Census::of_term(term, Counted::Matching), kind)
        });
        let of_others =
            self.repelling.iter().filter(|term| term_matches(sources.cluster, term, class));
        let of_others = of_others
            .map(|term| (Census::of_term(term, Counted::Carrying), RuleKind::AntiAffinity));
        let all: Vec<_> = terms.chain(of_others).chain(spread).collect();
        let rule = |(census, kind): (Census, RuleKind)| Rule {
            counts_itself: census.counts(sources.cluster, class),
            group: self.group(census, sources),
            kind,
        };
        all.into_iter().map(rule).collect()
    }

    fn group(&mut self, census: Census, sources: Sources) -> GroupId {
        *self.ids.entry(census).or_insert_with_key(|census| {
            self.groups.push(Group::count(census.clone(), sources));
            self.groups.len() - 1
        })
    }
}

impl Group {
    /// A node that is being removed is no domain, and its pods are planned anew.
    fn count(census: Census, Sources { cluster, market, hosts }: Sources) -> Self {
        let (mut domains, mut total) = (BTreeMap::<Text, Domain>::new(), 0);
        if !census.is_by_host() {
            for name in offered_domains(&census, cluster, market) {
                domains.entry(name).or_default().is_offered = true;
            }
            for name in
                hosts.iter().filter_map(|own| census.domain_of(&own.node.labels, &own.taints))
            {
                domains.entry(name.clone()).or_default().nodes += 1;
            }
        }
        let classes = cluster.classes.iter().filter(|(_, live)| live.counts.active > 0);
        for (class, live) in classes.filter(|(_, live)| census.counts(cluster, &live.class)) {
            let statuses = cluster.active(&live.members).map(|pod| cluster.pods[pod].status);
            let nodes = statuses.filter(|own| own.class == class).filter_map(|own| own.node);
            let nodes = nodes.map(|node| &cluster.nodes[node]);
            for live in nodes.filter(|live| live.exists && live.stage != NodeStage::Leaving) {
                if let Some(name) = census.domain_of(&live.node.labels, &live.node.taints) {
                    domains.entry(name.clone()).or_default().pods += 1;
                    total += 1;
                }
            }
        }
        Self { census, domains, total }
    }
}

/// Every value that a pool allows and some machine has, whether or not the pod could use that
/// machine; and every value that a pool lists. Mirrors `buildDomainGroups`.
fn offered_domains(census: &Census, cluster: &Cluster, market: &Market) -> Vec<Text> {
    let offerings = cluster.referenced.karpenter.offerings();
    let mut sold: Vec<_> = offerings.filter_map(|own| own.labels.get(&census.key)).collect();
    sold.sort();
    sold.dedup();
    let mut names = Vec::new();
    for template in market.templates.iter().filter(|own| census.tolerates(&own.pool.taints)) {
        let allowed = sold.iter().filter(|value| template.requirements.allows(&census.key, value));
        names.extend(allowed.map(|value| (*value).clone()));
        names.extend(template.requirements.listed(&census.key).unwrap_or_default());
    }
    names
}

/// The counts as one plan changes them. The groups themselves are shared by many plans.
pub struct Tally<'p> {
    pub groups: &'p [Group],
    changes: FxHashMap<(GroupId, Text), Domain>,
    totals: FxHashMap<GroupId, i32>,
}

impl<'p> Tally<'p> {
    pub fn new(groups: &'p [Group]) -> Self {
        Self { groups, changes: FxHashMap::default(), totals: FxHashMap::default() }
    }

    pub fn add_pods(&mut self, group: GroupId, name: &Text, pods: i32) {
        self.changes.entry((group, name.clone())).or_default().pods += pods;
        *self.totals.entry(group).or_default() += pods;
    }

    pub fn remove_node(&mut self, group: GroupId, name: &Text) {
        self.changes.entry((group, name.clone())).or_default().nodes -= 1;
    }

    pub fn domain(&self, group: GroupId, name: &Text) -> Domain {
        let held = self.groups[group].domains.get(name).copied().unwrap_or_default();
        let change = self.changes.get(&(group, name.clone())).copied().unwrap_or_default();
        Domain { pods: held.pods + change.pods, nodes: held.nodes + change.nodes, ..held }
    }

    /// Not for hosts, of which there is always one more.
    pub fn domains(&self, group: GroupId) -> impl Iterator<Item = (&'p Text, Domain)> {
        let groups = self.groups;
        let all = groups[group].domains.keys().map(move |name| (name, self.domain(group, name)));
        all.filter(|(_, own)| own.is_offered || own.nodes > 0 || own.pods > 0)
    }

    /// How many counted pods a domain may have for the rule to let one more pod in. `required` is
    /// what that pod requires of a node.
    pub fn allowed_counts(&self, rule: &Rule, required: &Selector) -> RangeInclusive<i32> {
        let group = &self.groups[rule.group];
        let counts = || {
            let on_key = required.0.iter().filter(|own| own.key == group.census.key);
            let allows = move |name: &Text| on_key.clone().all(|own| own.accepts(Some(name)));
            self.domains(rule.group).filter(move |(name, _)| allows(name)).map(|(_, own)| own.pods)
        };
        match rule.kind {
            RuleKind::AntiAffinity => 0..=0,
            RuleKind::Affinity => {
                let has_match = match group.census.is_by_host() {
                    true => group.total + self.totals.get(&rule.group).unwrap_or(&0) > 0,
                    false => counts().any(|pods| pods > 0),
                };
                i32::from(has_match || !rule.counts_itself)..=i32::MAX
            }
            RuleKind::Spread { max_skew, min_domains } => {
                let is_zero = group.census.is_by_host() || (counts().count() as i32) < min_domains;
                let minimum = if is_zero { 0 } else { counts().min().unwrap_or(0) };
                0..=minimum.saturating_add(max_skew) - i32::from(rule.counts_itself)
            }
        }
    }
}
