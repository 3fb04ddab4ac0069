//! The arguments that describe a scenario.

use clap::Args;

use super::files::{Files, Page};
use crate::editing::{self, Edit};
use crate::kubectl;
use crate::lesson::Expectation;
use crate::model::{Code, Diagnostic};
use crate::simulation::{ClusterSource, Run, Scenario};
use crate::stored::{Document, StoredView};

#[derive(Args, Clone)]
pub struct ScenarioArguments {
    /// Manifests in YAML or JSON, a directory, a scenario file, a Markdown page, a link, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// Replaces the input's Nodes: default, h100-racks, h100-queues, mixed, one-zone, uneven-zones, kubeadm, eks, gke, eks-general, gke-general, or a recipe: ZONESxNODES or ZONESxRACKSxNODES, with -cpu after it for nodes without GPUs
    #[arg(long, value_name = "PRESET")]
    cluster: Option<String>,
    /// Decides ties and timing
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A command to run once the cluster is quiet, such as "drain gpu-a1". Can be repeated
    #[arg(long, value_name = "COMMAND")]
    then: Vec<String>,
    /// Which skewlab fence of a Markdown page to take, counted from 1
    #[arg(long, value_name = "N")]
    figure: Option<usize>,
}

impl ScenarioArguments {
    /// What could not be read is left in `files`.
    pub fn document(&self, files: &mut Files) -> Document {
        let mut document = files.read_all(&self.files, self.figure);
        self.adjust(&mut document.scenario, files);
        document
    }

    fn adjust(&self, scenario: &mut Scenario, files: &mut Files) {
        if let Some(name) = &self.cluster {
            scenario.cluster = ClusterSource::named(name);
            scenario.vacant.clear();
        }
        scenario.seed = self.seed.unwrap_or(scenario.seed);
        scenario.commands.extend(self.then.iter().map(|command| files.inline_into(command)));
    }

    pub fn is_one_file(&self) -> bool {
        let Self { files, cluster, seed, then, figure: _ } = self;
        files.len() == 1 && cluster.is_none() && seed.is_none() && then.is_empty()
    }
}

#[derive(Args)]
pub struct ExpectArguments {
    /// A result that must hold, such as "fewest running of app=web after losing any zone: at least 6". Can be repeated
    #[arg(long, value_name = "MEASURE: VALUE", value_parser = parse_expectation)]
    pub expect: Vec<String>,
}

impl ExpectArguments {
    pub fn add_to(&self, scenario: &mut Scenario) {
        scenario.expect.extend_from_slice(&self.expect);
    }
}

fn parse_expectation(statement: &str) -> Result<String, String> {
    Expectation::parse(statement).map(|_| statement.trim().into())
}

/// Those of the commands that run the scenario.
#[derive(Args)]
pub struct SimulationArguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// Gives the nodes the labels and resources that the pods need and no node has
    #[arg(long)]
    fit: bool,
}

impl SimulationArguments {
    /// The same flags, for another input.
    pub fn with_files(&self, files: &[String]) -> Self {
        let scenario = ScenarioArguments { files: files.into(), ..self.scenario.clone() };
        Self { scenario, fit: self.fit }
    }

    /// The Markdown pages, if the input has figures and no single one is asked for.
    pub fn pages(&self, files: &mut Files) -> Option<Vec<Page>> {
        self.scenario.figure.is_none().then(|| files.read_pages(&self.scenario.files))?
    }

    /// Runs one figure of those pages.
    pub fn run_figure(&self, mut scenario: Scenario, files: &mut Files) -> Run {
        self.scenario.adjust(&mut scenario, files);
        if self.fit { run_fitted(scenario) } else { kubectl::run(scenario) }
    }

    pub fn run(&self, files: &mut Files) -> Run {
        self.run_with_view(files).0
    }

    /// With what a scenario file or a link opens on.
    pub fn run_with_view(&self, files: &mut Files) -> (Run, StoredView) {
        let Document { scenario, view, .. } = self.scenario.document(files);
        let run = match std::mem::take(&mut files.errors) {
            errors if !errors.is_empty() => Run::refused(errors, kubectl::INTERPRETER),
            _ if self.fit => run_fitted(scenario),
            _ => kubectl::run(scenario),
        };
        (run, view)
    }
}

pub fn run_fitted(scenario: Scenario) -> Run {
    // The edit is refused if nothing is lacking, or for a fault that the run reports.
    let Ok(fitted) = editing::apply(scenario.clone(), &Edit::FitCluster) else {
        return kubectl::run(scenario);
    };
    let uses_pasted_nodes = scenario.cluster == ClusterSource::Unchosen;
    // The edit moves Nodes out of the manifests. Here they stay, so that lines keep their numbers.
    let mut run = kubectl::run(Scenario { manifests: scenario.manifests, ..fitted.scenario });
    let diagnostics = &mut run.input.diagnostics;
    if uses_pasted_nodes {
        diagnostics.withdraw(Code::NodesUnused);
    }
    diagnostics.add(Diagnostic::note(Code::Assumed, fitted.announcement));
    run
}
