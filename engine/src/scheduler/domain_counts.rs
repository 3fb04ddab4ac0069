//! Pods per domain, kept up to date as pods come and go.

use std::rc::Rc;

use super::label_index::LabelIndex;
use super::topology::Topology;
use crate::cluster::{Cluster, ClusterChange, NodeId, PodClass, PodClassId, PodOnNode, Table};
use crate::model::{Labels, PodTerm, Selector, Text};

/// The pods that are counted.
#[derive(Clone, Debug)]
pub enum PodSet {
    /// For a spread constraint: live pods of one namespace. No selector, or an empty one, counts none.
    Selected { namespace: Text, selector: Option<Selector> },
    /// Pods that match all these terms of the incoming pod.
    Matching(Vec<PodTerm>),
    /// Pods that have this term themselves.
    Carrying(Rc<PodTerm>),
}

#[derive(Clone, Debug)]
pub struct DomainCounts {
    pub topology: Rc<Topology>,
    /// The nodes whose pods count.
    pub counted: Table<NodeId, bool>,
    pub counts: Vec<i32>,
    pub total: i32,
    set: PodSet,
    /// Only pods with this label can be in the set.
    label: Option<(Text, Text)>,
}

impl PodSet {
    fn weight(&self, cluster: &Cluster, class: &PodClass) -> i32 {
        match self {
            Self::Selected { selector, .. } if selector.as_ref().is_none_or(Selector::is_empty) => {
                0
            }
            Self::Selected { .. } => self.selects(class).into(),
            Self::Matching(terms) => {
                terms.iter().all(|term| incoming_term_matches(cluster, term, class)).into()
            }
            Self::Carrying(term) => {
                class.spec.pod_terms.iter().filter(|own| **own == **term).count() as i32
            }
        }
    }

    /// A label that all its pods have: of several, the one that the fewest classes have.
    fn rarest_label(&self, cluster: &Cluster, index: &mut LabelIndex) -> Option<(Text, Text)> {
        let selector = match self {
            Self::Selected { selector, .. } => selector,
            Self::Matching(terms) => &terms.first()?.selector,
            Self::Carrying(_) => return None,
        };
        let labels = selector.as_ref()?.required_labels();
        let (key, value) =
            labels.min_by_key(|(key, value)| index.classes_with(cluster, key, value).len())?;
        Some((key.clone(), value.clone()))
    }

    fn selects(&self, class: &PodClass) -> bool {
        matches!(self, Self::Selected { namespace, selector: Some(selector) }
            if *namespace == class.namespace && selector.matches(&class.labels))
    }
}

/// Whether a placed pod's term matches a pod.
pub fn term_matches(cluster: &Cluster, term: &PodTerm, class: &PodClass) -> bool {
    let by_label = |selector: &Selector| {
        selector.matches(&cluster.referenced.namespace_labels(&class.namespace))
    };
    term.selector.as_ref().is_some_and(|selector| selector.matches(&class.labels))
        && (term.namespaces.contains(&class.namespace)
            || term.namespace_selector.as_ref().is_some_and(by_label))
}

/// Upstream also tries an incoming pod's namespace selector on an empty set of labels.
pub fn incoming_term_matches(cluster: &Cluster, term: &PodTerm, class: &PodClass) -> bool {
    let takes_any_namespace = term
        .namespace_selector
        .as_ref()
        .is_some_and(|selector| selector.matches(&Labels::default()));
    match &term.selector {
        Some(selector) if takes_any_namespace => selector.matches(&class.labels),
        _ => term_matches(cluster, term, class),
    }
}

impl DomainCounts {
    pub fn new(
        cluster: &Cluster,
        set: PodSet,
        topology: Rc<Topology>,
        counted: Table<NodeId, bool>,
        index: &mut LabelIndex,
    ) -> Self {
        let (counts, label) = (vec![0; topology.names.len()], set.rarest_label(cluster, index));
        let mut new = Self { counts, topology, counted, total: 0, set, label };
        match new.label.as_ref().map(|(key, value)| index.classes_with(cluster, key, value)) {
            Some(classes) => classes.iter().for_each(|id| new.count_class(cluster, *id)),
            None => cluster.classes.iter().for_each(|(id, _)| new.count_class(cluster, id)),
        }
        new
    }

    /// Of the pods that have a term themselves, which are those of `classes`.
    pub fn of_carriers(
        cluster: &Cluster,
        term: Rc<PodTerm>,
        topology: Rc<Topology>,
        classes: &[PodClassId],
    ) -> Self {
        let (counts, counted) = (vec![0; topology.names.len()], topology.has_key.clone());
        let set = PodSet::Carrying(term);
        let mut new = Self { counts, topology, counted, total: 0, set, label: None };
        classes.iter().for_each(|id| new.count_class(cluster, *id));
        new
    }

    fn count_class(&mut self, cluster: &Cluster, id: PodClassId) {
        let live = &cluster.classes[id];
        let weight = if live.counts.present > 0 { self.weight(cluster, id) } else { 0 };
        if weight == 0 {
            return;
        }
        for presence in live.members.iter().filter_map(|pod| cluster.pods[*pod].status.presence()) {
            if presence.class == id && self.sees(presence) {
                self.add(presence.node, weight);
            }
        }
    }

    /// Takes in the pods that came and went, from the change `since` on. `touched` hears each node
    /// where a count changes.
    pub fn follow(
        &mut self,
        cluster: &Cluster,
        journal: &[ClusterChange],
        since: usize,
        index: &mut LabelIndex,
        mut touched: impl FnMut(NodeId),
    ) {
        // For a few changes, asking the selector costs less than asking the index.
        let label = self.label.as_ref().filter(|_| journal.len() - since > 4);
        let with_label = label.map(|(key, value)| index.changes_with(cluster, key, value, journal));
        let take_in = |at: usize| {
            if let ClusterChange::Pod(presence, sign) = journal[at]
                && self.adjust(cluster, presence, sign)
            {
                touched(presence.node);
            }
        };
        match with_label {
            Some(latest_first) => latest_first.take_while(|at| *at >= since).for_each(take_in),
            None => (since..journal.len()).for_each(take_in),
        }
    }

    #[inline(always)]
    pub fn at(&self, node: NodeId) -> i32 {
        self.counts[self.topology.domain_of[node] as usize]
    }

    /// Two nodes with equal keys have equal counts, and keep them until a pod comes to or leaves one.
    #[inline]
    pub fn class_key(&self, node: NodeId) -> i32 {
        let flags = i32::from(self.counted[node]) + 2 * i32::from(self.topology.has_key[node]);
        match self.topology.is_alone(node) {
            true => 8 * self.at(node) + 4 + flags,
            false => 8 * self.topology.domain_of[node] as i32 + flags,
        }
    }

    pub fn includes(&self, cluster: &Cluster, presence: PodOnNode) -> bool {
        self.sees(presence) && self.weight(cluster, presence.class) > 0
    }

    /// Returns whether a count changed.
    pub fn adjust(&mut self, cluster: &Cluster, presence: PodOnNode, sign: i32) -> bool {
        self.sees(presence) && self.add(presence.node, sign * self.weight(cluster, presence.class))
    }

    /// Upstream's preemption exempts neither terminating pods nor the empty selector.
    pub fn adjust_for_preemption(
        &mut self,
        cluster: &Cluster,
        presence: PodOnNode,
        sign: i32,
    ) -> bool {
        match self.set {
            PodSet::Selected { .. } if self.counted[presence.node] => {
                self.set.selects(&cluster.classes[presence.class].class)
                    && self.add(presence.node, sign)
            }
            _ => self.adjust(cluster, presence, sign),
        }
    }

    fn sees(&self, presence: PodOnNode) -> bool {
        self.counted[presence.node]
            && !(presence.terminating && matches!(self.set, PodSet::Selected { .. }))
    }

    fn add(&mut self, node: NodeId, change: i32) -> bool {
        self.counts[self.topology.domain_of[node] as usize] += change;
        self.total += change;
        change != 0
    }

    /// How many times a pod of this pod class counts.
    fn weight(&self, cluster: &Cluster, class: PodClassId) -> i32 {
        self.set.weight(cluster, &cluster.classes[class].class)
    }
}
