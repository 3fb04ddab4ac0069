//! A step in the formats that people take elsewhere.

use serde::{Deserialize, Serialize};

use crate::cluster::{Cluster, PodId};
use crate::diagram::figure::{self, BoxName, FigureDetail, FigureTheme, Snapshot};
use crate::diagram::{self, mermaid::mermaid, svg::svg};
use crate::editing;
use crate::manifest::{self, Options};
use crate::model::Source;
use crate::report::markdown;
use crate::simulation::{Replay, Run, options_of};
use crate::stored::privacy;
use crate::view::{FrameRequest, animated_steps, frame, key_moments};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExportFormat {
    /// The flowchart.
    Svg {
        dark: bool,
    },
    /// The flowchart in the reader's colour scheme.
    SystemSvg,
    Mermaid,
    /// The cluster view, as SVG.
    Picture(FigureTheme, FigureDetail),
    /// The picture from the requested step on, or from the start if that is the outcome.
    Animation(FigureTheme, FigureDetail),
    /// The key moments of the whole run, as SVG.
    Storyboard(FigureTheme),
    StoryboardMermaid,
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
    let name = |cluster: &Cluster, pod| match grouping {
        DiagramGrouping::PodLabel(key) => label_name(cluster, pod, key),
        _ => revision_name(cluster, pod),
    };
    let box_name: BoxName = (*grouping != DiagramGrouping::Topology).then_some(&name);
    // A figure leaves out the racks and GPUs that decide nothing.
    let plain = FrameRequest { plain: true, ..request.clone() };
    let flowchart = |replay: &mut Replay| {
        let (frame, cluster) = (frame(run, replay, &plain), &replay.cluster);
        match box_name {
            None => diagram::by_topology(&frame),
            Some(name) => diagram::by_pods(&frame, cluster, &|pod| name(cluster, pod)),
        }
    };
    let snapshot = |replay: &mut Replay, step, box_name: BoxName| {
        let request = FrameRequest { step, pod: None, by_group: true, ..plain.clone() };
        Snapshot::new(frame(run, replay, &request), &replay.cluster, box_name)
    };
    let moments = |replay: &mut Replay| -> Vec<_> {
        // Without a colour for each revision, a rollout would end as it began.
        let has_rollout = run.cluster().revisions.iter().any(|(_, revision)| revision.number > 1);
        let box_name = box_name.or(has_rollout.then_some(&revision_name));
        let of_moment = |(step, caption): (u32, Option<&str>)| {
            let mut snapshot = snapshot(replay, step, box_name);
            if let Some(caption) = caption {
                snapshot.frame.why.title = caption.into();
            }
            snapshot
        };
        key_moments(run).into_iter().map(of_moment).collect()
    };
    match format {
        ExportFormat::Svg { dark } => svg(&flowchart(replay), dark),
        ExportFormat::SystemSvg => {
            let chart = flowchart(replay);
            figure::by_colour_scheme(&svg(&chart, false), &svg(&chart, true))
        }
        ExportFormat::Mermaid => mermaid(&flowchart(replay)),
        ExportFormat::Picture(theme, detail) => {
            let snapshot = Snapshot::new(frame(run, replay, &plain), &replay.cluster, box_name);
            figure::picture(&snapshot, theme, detail)
        }
        ExportFormat::Animation(theme, detail) => {
            let steps = animated_steps(run, request.step).into_iter();
            let snapshots: Vec<_> = steps.map(|step| snapshot(replay, step, box_name)).collect();
            figure::animation(&snapshots, theme, detail)
        }
        ExportFormat::Storyboard(theme) => figure::storyboard_svg(&moments(replay), theme),
        ExportFormat::StoryboardMermaid => figure::storyboard_mermaid(&moments(replay)),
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

fn label_name(cluster: &Cluster, pod: PodId, key: &str) -> String {
    let value = cluster.class_of(pod).labels.get(key);
    value.map_or(format!("no {key} label"), |value| format!("{key}={value}"))
}
