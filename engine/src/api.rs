//! The public API: describe a simulation, run it, and read the report.

use std::io;

use crate::kubectl;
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
/// ```
#[derive(Clone, Debug)]
pub struct Simulation(Scenario);

/// How a simulation went.
pub struct Report(Run);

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

fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into()
}
