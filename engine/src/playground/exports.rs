//! A step in the formats that people take elsewhere.

use super::{DiagramGrouping, ExportFormat, FrameRequest};
use crate::cluster::{Cluster, PodId};
use crate::editing;
use crate::export::diagram::{self, mermaid::mermaid, svg::svg};
use crate::export::frame::frame;
use crate::export::markdown;
use crate::model::Source;
use crate::simulation::{Replay, Run};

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
                    .shape_of(pod)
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
        ExportFormat::NodesYaml => editing::nodes_yaml(run),
        ExportFormat::ManifestsYaml => {
            run.input.reading.completed(run.input.locator.text(Source::Manifests))
        }
    }
}

fn revision_name(cluster: &Cluster, pod: PodId) -> String {
    let facts = &cluster.pods[pod].facts;
    let workload = &cluster.workloads[facts.workload].spec.name;
    facts.revision.map_or(workload.to_string(), |revision| {
        format!("{workload}, revision {}", cluster.revisions[revision].number)
    })
}
