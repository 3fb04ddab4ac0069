//! Builds small clusters from scraps of YAML, for the tests of plugins.

use std::rc::Rc;

use super::{Explanation, Plan, Scheduler};
use crate::cluster::{
    ClaimState, Cluster, Event, LiveClaim, NodeId, PodClass, PodClassId, PodFacts, PodOrigin,
    Status, WorkloadId,
};
use crate::manifest::{self, Locator, Options};
use crate::model::{Diagnostics, Objects, Plugin, Source, StableHash};

/// The verdict for a node that a plugin does not reject.
pub const OK: &str = "ok";

/// Results are listed in the order of the nodes' names. The pod to place has the label `app: web`.
pub struct TestCluster {
    pub cluster: Cluster,
    /// It hears of every change, so its plans are kept from one question to the next.
    pub scheduler: Scheduler,
}

fn read(yaml: String) -> Objects {
    let (mut locator, mut diagnostics) = (Locator::default(), Diagnostics::default());
    let reading = manifest::read(
        yaml.clone(),
        Source::Manifests,
        Options::default(),
        &mut locator,
        &mut diagnostics,
    );
    assert!(!diagnostics.is_fatal(), "{yaml}\n{diagnostics:?}");
    reading.objects
}

/// The fields of a pod spec whose one container has these fields.
pub fn container(fields: &str) -> String {
    format!("containers: [{{name: c, image: c, {fields}}}]")
}

pub fn requests(amounts: &str) -> String {
    container(&format!("resources: {{requests: {{{amounts}}}}}"))
}

pub fn claim(name: &str) -> String {
    format!("volumes: [{{name: v, persistentVolumeClaim: {{claimName: {name}}}}}]")
}

/// A constraint over the label `zone` that counts the pods of an app.
pub fn zone_spread(action: &str, app: &str, fields: &str) -> String {
    format!(
        "topologySpreadConstraints: [{{topologyKey: zone, whenUnsatisfiable: {action}, \
         labelSelector: {{matchLabels: {{app: {app}}}}}, {fields}}}]"
    )
}

impl TestCluster {
    pub fn new() -> Self {
        let mut new = Self { cluster: Cluster::default(), scheduler: Scheduler::default() };
        let owner = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {\
            selector: {matchLabels: {a: b}}, \
            template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: c}]}}}}";
        let owner = read(owner.into()).workloads.remove(0);
        new.apply(Event::WorkloadSet(WorkloadId(0), owner.into()));
        new
    }

    /// The nodes a1 and a2 in one zone, b1 in another, and one that has no zone.
    pub fn two_zones() -> Self {
        Self::new()
            .node("a1", "zone: a", "")
            .node("a2", "zone: a", "")
            .node("b1", "zone: b", "")
            .node("none", "", "")
    }

    pub fn apply(&mut self, event: Event) {
        self.cluster.apply(&event, &mut |change| self.scheduler.notice(change));
    }

    /// Adds or replaces a node. Unless `fields` has a status, it has 4 CPUs and 4Gi of memory.
    pub fn node(mut self, name: &str, labels: &str, fields: &str) -> Self {
        let room = "status: {allocatable: {cpu: '4', memory: 4Gi, pods: '110'}},";
        let room = if fields.contains("status:") { "" } else { room };
        let labels = format!("{{kubernetes.io/hostname: {name}, {labels}}}");
        let metadata = format!("metadata: {{name: {name}, labels: {labels}}}");
        let mut objects =
            read(format!("{{apiVersion: v1, kind: Node, {metadata}, {room} {fields}}}"));
        let id = self.cluster.node_named(name).unwrap_or(self.cluster.nodes.next_id());
        self.apply(Event::NodeSet(id, objects.nodes.remove(0).into()));
        self
    }

    /// Adds a volume, a claim, a scheduler configuration or another object that pods refer to.
    pub fn object(mut self, yaml: &str) -> Self {
        let mut referenced = (*self.cluster.referenced).clone();
        referenced.absorb(read(yaml.into()).referenced);
        self.apply(Event::ReferencedObjectsSet(referenced.into()));
        for (key, live) in self.cluster.storage.claims.clone() {
            if let Some(volume) = self.cluster.volume_to_bind(&key, &live) {
                let live = LiveClaim { state: ClaimState::Bound(volume), ..live };
                self.apply(Event::ClaimSet(Box::new((key, Some(live)))));
            }
        }
        self
    }

    /// Puts a pod with the label `app` on a node.
    pub fn pod(mut self, node: &str, app: &str, spec: &str) -> Self {
        let (class, node) = (self.class(app, spec), self.cluster.node_named(node).unwrap());
        self.place(class, node);
        self
    }

    pub fn class(&mut self, app: &str, spec: &str) -> PodClassId {
        let containers =
            if spec.contains("containers:") { String::new() } else { container("") + "," };
        let metadata = format!("metadata: {{name: p, labels: {{app: {app}}}}}");
        let yaml =
            format!("{{apiVersion: v1, kind: Pod, {metadata}, spec: {{{containers} {spec}}}}}");
        let pod = read(yaml).pods.remove(0);
        let mut spec = (*pod.spec).clone();
        spec.admit(&pod.namespace, &pod.labels);
        let id = self.cluster.classes.next_id();
        self.apply(Event::PodClassAdded(Rc::new(PodClass {
            workload: WorkloadId(0),
            namespace: pod.namespace.clone(),
            labels: (*pod.labels).clone(),
            priority: spec.priority.unwrap_or(0),
            spec: spec.into(),
            own_claims: Vec::new(),
            owner_selector: None,
        })));
        id
    }

    pub fn place(&mut self, class: PodClassId, node: NodeId) {
        let facts = PodFacts {
            name: "p".into(),
            workload: WorkloadId(0),
            revision: None,
            number: 1,
            hash: StableHash::default(),
            lines: Rc::default(),
            created: 0,
            deletion_cost: 0,
            restarts: 0,
            recorded_message: None,
            container_fault: None,
            is_stored: false,
            origin: PodOrigin::Input,
        };
        let status = Status { node: Some(node), ..Status::new(class) };
        self.apply(Event::PodCreated(facts.into(), status));
    }

    pub fn explain(&mut self, spec: &str) -> (Plan, Explanation) {
        let class = self.class("web", spec);
        Scheduler::explain_once(&self.cluster, class)
    }

    /// For each node, `OK` or the plugin's short words for its rejection.
    pub fn verdicts(&mut self, plugin: Plugin, spec: &str) -> Vec<String> {
        let (plan, _) = self.explain(spec);
        let verdicts = self.cluster.live_nodes().map(|(id, live)| {
            let mut rejections = plan.rejections(id, &live.node, &live.load);
            let own = rejections.find(|why| why.plugin() == plugin);
            own.map_or(OK.into(), |why| why.short(&plan))
        });
        verdicts.collect()
    }

    /// The plugin's score for each feasible node, or `None` if it skips the pod.
    pub fn scores(&mut self, plugin: Plugin, spec: &str) -> Option<Vec<i64>> {
        let (_, explanation) = self.explain(spec);
        let column = explanation.scorers.iter().position(|(scorer, _)| *scorer == plugin)?;
        let weight = explanation.scorers[column].1;
        Some(explanation.feasible().map(|(_, scores)| scores[column] / weight).collect())
    }
}
