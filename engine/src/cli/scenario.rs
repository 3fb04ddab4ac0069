//! The arguments that describe a scenario.

use clap::Args;

use super::files::Files;
use crate::simulation::{ClusterSource, Run, Scenario};

#[derive(Args)]
pub struct ScenarioArguments {
    /// Manifests in YAML or JSON, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// Replaces the input's Nodes: default, h100-racks, mixed, one-zone, uneven-zones, kubeadm, eks, gke, or ZONESxRACKSxNODES
    #[arg(long, value_name = "PRESET")]
    cluster: Option<String>,
    /// Decides ties and timing
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A command to run once the cluster is quiet, such as "drain gpu-a1". Can be repeated
    #[arg(long, value_name = "COMMAND")]
    then: Vec<String>,
}

impl ScenarioArguments {
    /// What could not be read is left in `files`.
    pub fn scenario(&self, files: &mut Files) -> Scenario {
        let mut scenario = Scenario::new(files.read_all(&self.files));
        scenario.cluster = self.cluster.as_deref().map_or(scenario.cluster, ClusterSource::named);
        scenario.seed = self.seed.unwrap_or(scenario.seed);
        scenario.commands.extend(self.then.iter().map(|command| files.inline_into(command)));
        scenario
    }

    pub fn run(&self, files: &mut Files) -> Run {
        let scenario = self.scenario(files);
        match std::mem::take(&mut files.troubles) {
            troubles if troubles.is_empty() => Run::finished(scenario),
            troubles => Run::refused(troubles),
        }
    }
}
