//! Makes pod classes, and gives equal pods the same one.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Context;
use crate::cluster::{Event, PodClass, PodClassId, Revision, RevisionId, WorkloadId};
use crate::model::{Labels, PodSpec, Pool, Selector, Text};

#[derive(Clone, Default)]
pub struct ClassRegistry {
    /// An IndexMap keeps the hashes when it grows.
    ids: IndexMap<ClassKey, PodClassId, FxBuildHasher>,
    pub specs: Pool<PodSpec>,
    /// A class of each revision, for as long as admission would give its next pod the same spec.
    admitted: FxHashMap<RevisionId, PodClassId>,
    lowest_priority: Option<i32>,
}

#[derive(Clone, PartialEq, Eq)]
struct ClassKey(Rc<PodClass>);

/// Every spec is from the pool, so equal ones have one address.
impl Hash for ClassKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self(class) = self;
        (class.workload, &class.labels, &class.own_claims, Rc::as_ptr(&class.spec)).hash(state);
    }
}

impl ClassRegistry {
    /// Admission reads no pod, claim, clock or replica count. Any other event may bear on it.
    pub fn note(&mut self, event: &Event) {
        use Event::*;
        if !matches!(
            event,
            PodClassAdded(_)
                | PodCreated(..)
                | PodChanged(..)
                | ClaimSet(_)
                | Clock(_)
                | RevisionResized(..)
                | Nominated(..)
                | Preempted(_)
        ) {
            self.forget_admitted();
        }
    }

    pub fn forget_admitted(&mut self) {
        self.admitted.clear();
    }
}

impl Context {
    /// Fills in what the API server gives every pod, and returns the pod class that results.
    pub fn admit(
        &mut self,
        workload: WorkloadId,
        labels: Labels,
        mut spec: PodSpec,
        own_claims: Vec<Text>,
        owner_selector: Option<Selector>,
    ) -> PodClassId {
        let namespace = self.cluster.workloads[workload].spec.namespace.clone();
        spec.admit(&namespace, &labels);
        let class =
            self.cluster.referenced.priority_class(&spec.priority_class).unwrap_or_default();
        spec.never_preempts |= class.never_preempts;
        let priority = spec.priority.unwrap_or(class.value);
        let spec = self.classes.specs.share(spec);
        self.intern(PodClass {
            workload,
            namespace,
            labels,
            spec,
            own_claims,
            priority,
            owner_selector,
        })
    }

    /// Its spec must be from `specs`.
    pub(super) fn intern(&mut self, class: PodClass) -> PodClassId {
        let (id, class) = (self.cluster.classes.next_id(), Rc::new(class));
        let held = *self.classes.ids.entry(ClassKey(class.clone())).or_insert(id);
        if held != id {
            return held;
        }
        if !self.has_priority_below(class.priority) {
            self.classes.lowest_priority = Some(class.priority);
        }
        self.emit(Event::PodClassAdded(class));
        id
    }

    /// The pod class of a revision's pods, with the labels and claims that are one pod's own.
    pub fn class_of_revision(
        &mut self,
        id: RevisionId,
        own_claims: Vec<Text>,
        add_labels: &dyn Fn(&mut Labels),
    ) -> PodClassId {
        let revision = self.cluster.revisions[id].revision.clone();
        let mut labels = self.labels_of(&revision);
        add_labels(&mut labels);
        let earlier = self.classes.admitted.get(&id).map(|id| &self.cluster.classes[*id].class);
        let has_same_spec = |earlier: &&Rc<PodClass>| {
            let mut keys = revision.template.spec.label_keys().chain(earlier.spec.label_keys());
            keys.all(|key| earlier.labels.get(key) == labels.get(key))
        };
        let Some(earlier) = earlier.filter(has_same_spec) else {
            let spec = (*revision.template.spec).clone();
            let class = self.admit_replica(&revision, labels, spec, own_claims);
            self.classes.admitted.insert(id, class);
            return class;
        };
        let workload = &self.cluster.workloads[revision.workload].spec;
        self.intern(PodClass {
            owner_selector: workload.owner_selector(&revision.selector, &labels),
            namespace: earlier.namespace.clone(),
            spec: earlier.spec.clone(),
            labels,
            own_claims,
            ..**earlier
        })
    }

    /// The same for a pod whose spec is its own too.
    pub fn class_with_own_spec(
        &mut self,
        id: RevisionId,
        customise: &dyn Fn(&mut Labels, &mut PodSpec),
    ) -> PodClassId {
        let revision = self.cluster.revisions[id].revision.clone();
        let (mut labels, mut spec) = (self.labels_of(&revision), (*revision.template.spec).clone());
        customise(&mut labels, &mut spec);
        self.admit_replica(&revision, labels, spec, Vec::new())
    }

    fn labels_of(&self, revision: &Revision) -> Labels {
        let mut labels = revision.template.labels.clone();
        let workload = &self.cluster.workloads[revision.workload].spec;
        if workload.kind.can_roll() {
            labels.set(Text::new_static(workload.revision_key), revision.hash.clone());
        }
        labels
    }

    fn admit_replica(
        &mut self,
        revision: &Revision,
        labels: Labels,
        mut spec: PodSpec,
        own_claims: Vec<Text>,
    ) -> PodClassId {
        let workload = &self.cluster.workloads[revision.workload].spec;
        let selector = workload.owner_selector(&revision.selector, &labels);
        self.mutate_replica(revision, &mut spec);
        self.gate_for_kueue(revision.workload, &mut spec);
        self.admit(revision.workload, labels, spec, own_claims, selector)
    }

    /// Whether any pod so far has had a lower priority.
    pub fn has_priority_below(&self, priority: i32) -> bool {
        self.classes.lowest_priority.is_some_and(|lowest| lowest < priority)
    }
}

#[cfg(test)]
mod tests {
    use crate::cluster::{Event, WorkloadId};
    use crate::controllers::testing::{TestCluster, read, workload};

    #[test]
    fn each_pod_has_its_own_labels_merged_into_its_selectors() {
        let rule = "topologyKey: zone, labelSelector: {matchLabels: {app: web}}";
        let keys = "[apps.kubernetes.io/pod-index]";
        let spread = format!(
            "topologySpreadConstraints: [{{maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, {rule}, \
             matchLabelKeys: {keys}}}],"
        );
        let term = format!(
            "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: \
             [{{{rule}, matchLabelKeys: {keys}}}]}}}},"
        );
        for fields in [spread, term] {
            let test = TestCluster::new("ab", &workload("StatefulSet", "replicas: 3,", &fields));
            let classes = test.cluster().classes.iter().map(|(_, live)| &live.class);
            let selects_itself = classes.map(|class| {
                let of_terms = class.spec.pod_terms.iter().map(|own| &own.selector);
                let mut all = class.spec.spread.iter().map(|own| &own.selector).chain(of_terms);
                all.all(|selector| selector.as_ref().unwrap().matches(&class.labels))
            });
            assert_eq!(Vec::from_iter(selects_itself), [true; 3], "{fields}");
        }
    }

    #[test]
    fn a_replacement_passes_admission_as_it_is_by_then() {
        let limits = "{apiVersion: v1, kind: LimitRange, metadata: {name: l}, \
                      spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}}";
        let test = TestCluster::new("ab", &workload("StatefulSet", "replicas: 3,", ""));
        let test = test.then(|plane| {
            plane.change(|context| {
                context.emit(Event::ReferencedObjectsSet(read(limits).referenced.into()));
                context.remove_pod(context.cluster.workloads[WorkloadId(0)].pods[1]);
            })
        });
        let cluster = test.cluster();
        let cpus = cluster.pods.iter().map(|(pod, _)| cluster.class_of(pod).spec.requests.real.cpu);
        assert_eq!(Vec::from_iter(cpus), [0, 0, 0, 1000]);
    }
}
