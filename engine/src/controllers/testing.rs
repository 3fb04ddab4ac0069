//! Small clusters for the controllers' tests.

use super::{ActionKind, Context, ControlPlane, StepKind, Timing};
use crate::cluster::{Cluster, NodeId, WorkloadId};
use crate::manifest::{self, Locator, Options};
use crate::model::{Diagnostics, Objects, Source};

/// A workload named web, whose pods run the image v1. `fields` and `pod_fields` end in a comma.
pub fn workload(kind: &str, fields: &str, pod_fields: &str) -> String {
    let group = if kind == "Job" { "batch" } else { "apps" };
    format!(
        "---\n{{apiVersion: {group}/v1, kind: {kind}, metadata: {{name: web}}, spec: {{{fields} \
         selector: {{matchLabels: {{app: web}}}}, template: {{metadata: {{labels: {{app: web}}}}, \
         spec: {{{pod_fields} containers: [{{name: main, image: 'web:v1'}}]}}}}}}}}\n"
    )
}

pub fn budget(min_available: u32) -> String {
    format!(
        "---\n{{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: web}}, \
         spec: {{minAvailable: {min_available}, selector: {{matchLabels: {{app: web}}}}}}}}\n"
    )
}

pub fn read(text: &str) -> Objects {
    let (mut locator, mut found) = (Locator::default(), Diagnostics::default());
    let reading = manifest::read(
        text.to_owned(),
        Source::Manifests,
        Options::default(),
        &mut locator,
        &mut found,
    );
    assert!(!found.is_fatal(), "{text}");
    reading.objects
}

/// Every pod takes one second to start, and one to stop.
pub struct TestCluster(ControlPlane);

impl TestCluster {
    /// With a node for each letter of `zones`: "aab" is n0 and n1 in zone a, and n2 in zone b.
    pub fn new(zones: &str, manifests: &str) -> Self {
        Self::with_objects(zones, read(manifests))
    }

    pub fn with_objects(zones: &str, objects: Objects) -> Self {
        let node = |(index, zone)| {
            format!(
                "---\n{{apiVersion: v1, kind: Node, metadata: {{name: n{index}, labels: \
             {{kubernetes.io/hostname: n{index}, topology.kubernetes.io/zone: {zone}}}}}, \
             status: {{allocatable: {{cpu: 4, memory: 4Gi, pods: 20}}}}}}\n"
            )
        };
        let nodes = read(&zones.chars().enumerate().map(node).collect::<String>()).nodes;
        let timing = Timing { start_min_ms: 1000, start_max_ms: 1000, stop_ms: 1000 };
        let mut plane = ControlPlane::new(1, timing, Default::default());
        plane.open(Objects { nodes, ..objects });
        while plane.tick() {}
        plane.conclude();
        Self(plane)
    }

    /// Acts on a fork, and runs that until it is quiet.
    pub fn then(&self, act: impl FnOnce(&mut ControlPlane)) -> Self {
        let mut plane = self.0.fork();
        // Stands for the command, so that `steps` counts time from here.
        plane.change(|context| context.push_step(0, StepKind::Described(Box::default())));
        act(&mut plane);
        while plane.tick() {}
        plane.conclude();
        Self(plane)
    }

    pub fn on_nodes(&self, nodes: &[u32], act: impl Fn(&mut Context, NodeId)) -> Self {
        self.then(|plane| {
            for node in nodes {
                plane.change(|context| act(context, NodeId(*node)));
            }
        })
    }

    /// Replaces the first workload.
    pub fn apply(&self, manifest: &str) -> Self {
        let new = read(manifest).workloads.remove(0);
        self.then(|plane| plane.change(|context| context.set_workload(WorkloadId(0), new)))
    }

    pub fn cluster(&self) -> &Cluster {
        self.0.cluster()
    }

    /// The steps of one kind, each as "seconds since the last action: title".
    pub fn steps(&self, kind: ActionKind) -> Vec<String> {
        let steps = self.0.steps();
        let line = |step: &super::Step| match &step.what {
            StepKind::Described(own) if own.kind == kind => {
                Some(format!("{}: {}", (step.time - steps[0].time) / 1000, own.title))
            }
            _ => None,
        };
        steps.iter().filter_map(line).collect()
    }

    /// How many pods each node holds.
    pub fn pods_by_node(&self) -> Vec<usize> {
        self.cluster().live_nodes().map(|(_, node)| node.pods.len()).collect()
    }
}
