//! A step in the formats that people take elsewhere.

use serde::{Deserialize, Serialize};

use crate::cluster::{Cluster, PodId};
use crate::diagram::{self, mermaid::mermaid, svg::svg};
use crate::editing;
use crate::manifest::{self, Options};
use crate::model::Source;
use crate::report::markdown;
use crate::simulation::{Replay, Run, options_of};
use crate::stored::privacy;
use crate::view::FrameRequest;
use crate::view::frame;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExportFormat {
    Svg {
        dark: bool,
    },
    Mermaid,
    /// A table of the distribution.
    Markdown,
    NodesYaml,
    /// The manifests, completed and repaired.
    ManifestsYaml,
}

/// What the diagram's subgraphs are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum DiagramGrouping {
    /// The frame's groups of nodes.
    #[default]
    Topology,
    Revision,
    PodLabel(String),
}

pub fn export(
    run: &Run,
    replay: &mut Replay,
    request: &FrameRequest,
    format: ExportFormat,
    grouping: &DiagramGrouping,
) -> String {
    let mut flowchart = || {
        let (frame, cluster) = (frame(run, replay, request), &replay.cluster);
        match grouping {
            DiagramGrouping::Topology => diagram::by_topology(&frame),
            DiagramGrouping::Revision => {
                diagram::by_pods(&frame, cluster, &|pod| revision_name(cluster, pod))
            }
            DiagramGrouping::PodLabel(key) => diagram::by_pods(&frame, cluster, &|pod| {
                cluster
                    .class_of(pod)
                    .labels
                    .get(key)
                    .map_or(format!("no {key} label"), |value| format!("{key}={value}"))
            }),
        }
    };
    match format {
        ExportFormat::Svg { dark } => svg(&flowchart(), dark),
        ExportFormat::Mermaid => mermaid(&flowchart()),
        ExportFormat::Markdown => markdown::distribution(&frame(run, replay, request)),
        ExportFormat::NodesYaml => essential_text(&editing::nodes_yaml(run), Options::default()),
        ExportFormat::ManifestsYaml => {
            let options = Options { is_whole_input: true, ..options_of(&run.scenario) };
            essential_text(run.input.locator.text(Source::Manifests), options)
        }
    }
}

/// Whole objects, with only what bears on the run.
fn essential_text(manifests: &str, options: Options) -> String {
    // The run has read this text, so there is no error.
    let essential = privacy::essential_manifests(manifests, options).unwrap_or_default();
    let (locator, diagnostics) = &mut Default::default();
    let reading = manifest::read(essential, Source::Manifests, options, locator, diagnostics);
    reading.completed(locator.text(Source::Manifests))
}

fn revision_name(cluster: &Cluster, pod: PodId) -> String {
    let facts = &cluster.pods[pod].facts;
    let workload = &cluster.workloads[facts.workload].spec.name;
    facts.revision.map_or(workload.to_string(), |revision| {
        format!("{workload}, revision {}", cluster.revisions[revision].number)
    })
}
