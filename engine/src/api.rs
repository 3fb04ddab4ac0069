//! The public API: describe a simulation, run it, and read the report.

use std::collections::BTreeMap;
use std::io;

use crate::kubectl;
use crate::model::{Diagnostic, Location, Severity, Source};
use crate::report;
use crate::simulation::{ClusterSource, Run, Scenario};

/// Manifests, a cluster and commands to simulate.
///
/// ```
/// let fragment = "
/// - maxSkew: 1
///   topologyKey: topology.kubernetes.io/zone
///   whenUnsatisfiable: DoNotSchedule
///   labelSelector: {matchLabels: {app: web}}
/// ";
/// let report = skewlab::Simulation::new(fragment).then("scale deploy/web --replicas=9").run();
/// assert!(report.text().contains("zone-a 3, zone-b 3, zone-c 3"));
/// assert_eq!(report.pods().iter().filter(|pod| pod.ready).count(), 9);
/// assert!(report.diagnostics().iter().all(|each| each.severity == skewlab::Severity::Note));
/// ```
#[derive(Clone, Debug)]
pub struct Simulation(Scenario);

/// How a simulation went.
pub struct Report(Run);

/// What the reader or the run has to say about the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportedDiagnostic {
    pub severity: Severity,
    /// Such as `unknown-field`. A code never changes, and later releases add more.
    pub code: &'static str,
    pub message: String,
    /// In the manifests, counted from 1. Absent if it is about a command or the cluster.
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// The API server's field path.
    pub path: Option<String>,
    /// What to do about it.
    pub hint: Option<String>,
    /// What was simulated instead, where the intent was plain.
    pub repair: Option<String>,
}

/// A pod at the end of the run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportedPod {
    pub name: String,
    pub namespace: String,
    /// The name of the workload that it belongs to.
    pub workload: String,
    pub labels: BTreeMap<String, String>,
    /// Absent while it is Pending.
    pub node: Option<String>,
    pub ready: bool,
    pub terminating: bool,
}

impl Simulation {
    /// Takes YAML or JSON. Nodes in it are the cluster; without any, the default preset is.
    pub fn new(manifests: impl Into<String>) -> Self {
        Self(Scenario::new(manifests))
    }

    /// Uses a preset, or a recipe such as `3x2x4`, in place of any Nodes in the manifests.
    pub fn cluster(mut self, preset: &str) -> Self {
        self.0.cluster = ClusterSource::named(preset);
        self
    }

    /// Decides ties and timing. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Adds a command in kubectl's words, to run once the cluster is quiet.
    pub fn then(mut self, command: impl Into<String>) -> Self {
        self.0.commands.push(command.into());
        self
    }

    /// Never panics: bad input gives a report with errors.
    pub fn run(self) -> Report {
        Report(kubectl::run(self.0))
    }
}

impl Report {
    /// False where `skewlab run` exits 2.
    pub fn simulated(&self) -> bool {
        self.0.is_whole()
    }

    /// Gravest first, then in the order of the text.
    pub fn diagnostics(&self) -> Vec<ReportedDiagnostic> {
        self.0.diagnostics().into_iter().map(reported).collect()
    }

    /// The pods that exist at the end. There are none if the input could not be simulated.
    pub fn pods(&self) -> Vec<ReportedPod> {
        let cluster = self.0.cluster();
        let present = cluster.present_pods().filter(|_| self.0.is_simulated());
        let pods = present.map(|(id, pod)| ReportedPod {
            name: pod.facts.name.to_string(),
            namespace: cluster.class_of(id).namespace.to_string(),
            workload: cluster.workloads[pod.facts.workload].spec.name.to_string(),
            labels: cluster.class_of(id).labels.to_pairs().into_iter().collect(),
            node: pod.status.node.map(|node| cluster.node_name(node).to_string()),
            ready: pod.status.is_ready(),
            terminating: pod.status.terminating,
        });
        pods.collect()
    }

    /// As `skewlab run --format json` prints it.
    pub fn json(&self) -> String {
        written(|out| report::json::write(&self.0, true, &|line| (None, line), out))
    }

    /// The steps and the result as `skewlab run` prints them, after the diagnostics in a short form,
    /// without source lines or colour. The wording is for people, and may change.
    pub fn text(&self) -> String {
        written(|out| report::text::write(&self.0, true, &|line| (None, line), out))
    }
}

fn reported(diagnostic: Diagnostic<Location>) -> ReportedDiagnostic {
    let Diagnostic { severity, code, message, hint, repair, path, location, .. } = diagnostic;
    let at = location.filter(|at| at.source == Source::Manifests);
    let (line, column) = at.map(|at| (at.line, at.column)).unzip();
    ReportedDiagnostic { severity, code: code.name(), message, line, column, path, hint, repair }
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into()
}
