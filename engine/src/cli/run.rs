//! `skewlab run`.

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use super::diagnostics::write_diagnostics;
use super::files::Files;
use super::scenario::SimulationArguments;
use crate::diagram::figure::{FigureDetail, FigureTheme};
use crate::model::keys;
use crate::report::{DiagramGrouping, ExportFormat, export};
use crate::report::{json, text};
use crate::simulation::{Replay, Run};
use crate::stored::{StageTab, StoredView};
use crate::view::FrameRequest;

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    scenario: SimulationArguments,
    /// [default: text, or svg with --animate]
    #[arg(long, value_enum)]
    format: Option<RunFormat>,
    /// Leaves out the steps, and the work of explaining them
    #[arg(long)]
    no_steps: bool,
    #[command(flatten)]
    drawing: FigureArguments,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum RunFormat {
    Text,
    Json,
    /// A Mermaid flowchart of a step, or a storyboard
    Mermaid,
    /// A picture, a flowchart or a storyboard
    Svg,
    /// A table of the distribution
    Markdown,
}

/// The first four default to what a scenario file or a link says.
#[derive(Args)]
#[command(next_help_heading = "Figures")]
struct FigureArguments {
    /// The step to draw: 0 is the start, and last is the outcome
    #[arg(long, value_name = "N|last", value_parser = parse_step)]
    step: Option<u32>,
    #[arg(long, value_enum)]
    view: Option<View>,
    /// Nests the nodes by region, zone, rack or any label key. Can be repeated, outermost first
    #[arg(long, value_name = "KEY")]
    group_by: Vec<String>,
    /// Sets pods apart: topology, revision or label=KEY
    #[arg(long, value_name = "BY", value_parser = parse_boxes)]
    boxes: Option<DiagramGrouping>,
    /// How the cluster view draws a node
    #[arg(long, value_enum, value_name = "LEVEL")]
    detail: Option<FigureDetail>,
    #[arg(long, value_enum)]
    theme: Option<FigureTheme>,
    /// Makes an SVG that plays the run with no script, from --step if that is not the last
    #[arg(long)]
    animate: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum View {
    /// Nodes with their pods
    Cluster,
    /// A flowchart
    Diagram,
    /// The key moments of the run
    Storyboard,
}

fn parse_step(text: &str) -> Result<u32, &'static str> {
    match text {
        "last" => Ok(StoredView::LAST_STEP),
        _ => text.parse().map_err(|_| "expected a number or last"),
    }
}

fn parse_boxes(text: &str) -> Result<DiagramGrouping, &'static str> {
    match (text, text.strip_prefix("label=")) {
        ("topology", _) => Ok(DiagramGrouping::Topology),
        ("revision", _) => Ok(DiagramGrouping::Revision),
        (_, Some(key)) if !key.is_empty() => Ok(DiagramGrouping::PodLabel(key.into())),
        _ => Err("expected topology, revision or label=KEY"),
    }
}

fn label_key(name: &str) -> String {
    let mut known = [keys::REGION, keys::ZONE, keys::RACK, keys::HOSTNAME].into_iter();
    known.find(|key| keys::level(key) == name).unwrap_or(name).into()
}

impl FigureArguments {
    /// `None` for the formats that are no figure.
    fn export_format(&self, format: RunFormat, stored: &StoredView) -> Option<ExportFormat> {
        let opens_on_diagram = stored.tab == StageTab::Diagram && !self.animate;
        let view =
            self.view.unwrap_or(if opens_on_diagram { View::Diagram } else { View::Cluster });
        let (theme, detail) = (self.theme.unwrap_or_default(), self.detail.unwrap_or_default());
        Some(match (format, view) {
            (RunFormat::Text | RunFormat::Json, _) => return None,
            (RunFormat::Markdown, _) => ExportFormat::Markdown,
            (RunFormat::Mermaid, View::Storyboard) => ExportFormat::StoryboardMermaid,
            (RunFormat::Mermaid, _) => ExportFormat::Mermaid,
            (_, View::Storyboard) => ExportFormat::Storyboard(theme),
            (_, View::Diagram) if theme == FigureTheme::System => ExportFormat::SystemSvg,
            (_, View::Diagram) => ExportFormat::Svg { dark: theme == FigureTheme::Dark },
            (_, View::Cluster) if self.animate => ExportFormat::Animation(theme, detail),
            (_, View::Cluster) => ExportFormat::Picture(theme, detail),
        })
    }

    /// The flags that were given and change nothing in this format.
    fn unused(&self, format: Option<ExportFormat>) -> impl Iterator<Item = &'static str> {
        let used: &[&str] = match format {
            Some(ExportFormat::Picture(..) | ExportFormat::Animation(..)) => {
                &["step", "view", "group-by", "boxes", "detail", "theme", "animate"]
            }
            Some(ExportFormat::Svg { .. } | ExportFormat::SystemSvg) => {
                &["step", "view", "group-by", "boxes", "theme"]
            }
            Some(ExportFormat::Mermaid) => &["step", "view", "group-by", "boxes"],
            Some(ExportFormat::Storyboard(_)) => &["view", "group-by", "boxes", "theme"],
            Some(ExportFormat::StoryboardMermaid) => &["view", "group-by"],
            Some(_) => &["step", "group-by"],
            None => &[],
        };
        let given = [
            ("step", self.step.is_some()),
            ("view", self.view.is_some()),
            ("group-by", !self.group_by.is_empty()),
            ("boxes", self.boxes.is_some()),
            ("detail", self.detail.is_some()),
            ("theme", self.theme.is_some()),
            ("animate", self.animate),
        ];
        given
            .into_iter()
            .filter(|(flag, is_given)| *is_given && !used.contains(flag))
            .map(|it| it.0)
    }

    fn draw(&self, run: &Run, stored: StoredView, format: ExportFormat) -> String {
        let grouping = self.boxes.clone().or_else(|| {
            let boxes = parse_boxes(stored.boxes.as_deref()?);
            boxes.inspect_err(|why| warn(&format!("the scenario's boxes are left out: {why}"))).ok()
        });
        let group_by = self.group_by.iter().map(|name| label_key(name)).collect();
        let request = FrameRequest {
            step: self.step.unwrap_or(stored.step),
            pod: stored.pod.filter(|_| self.step.is_none()),
            group_by: if self.group_by.is_empty() { stored.group_by } else { Some(group_by) },
            unfolded: stored.unfolded,
            pages: stored.pages,
            all_workloads: stored.all_workloads,
            ..FrameRequest::default()
        };
        export(run, &mut Replay::default(), &request, format, &grouping.unwrap_or_default())
    }
}

fn warn(message: &str) {
    _ = writeln!(io::stderr(), "warning: {message}");
}

pub fn execute(arguments: &RunArguments, out: &mut dyn Write) -> (u8, io::Result<()>) {
    let mut files = Files::default();
    let (run, view) = arguments.scenario.run_with_view(&mut files);
    // Freeing a large run piece by piece would only delay the exit.
    let run = std::mem::ManuallyDrop::new(run);
    (if run.is_whole() { 0 } else { 2 }, print(&run, view, arguments, &files, out))
}

fn print(
    run: &Run,
    view: StoredView,
    arguments: &RunArguments,
    files: &Files,
    out: &mut dyn Write,
) -> io::Result<()> {
    let RunArguments { drawing, no_steps, .. } = arguments;
    let format =
        arguments.format.unwrap_or(if drawing.animate { RunFormat::Svg } else { RunFormat::Text });
    let export_format = drawing.export_format(format, &view);
    for flag in drawing.unused(export_format) {
        warn(&format!("--{flag} has no effect with this --format and --view"));
    }
    match export_format {
        Some(format) => {
            _ = write_diagnostics(run, files, &mut anstream::stderr());
            let drawn = run.is_simulated().then(|| drawing.draw(run, view, format));
            out.write_all(drawn.unwrap_or_default().as_bytes())
        }
        None if format == RunFormat::Json => {
            json::write(run, !no_steps, &|line| files.place_of(line), &mut *out)?;
            writeln!(out)
        }
        None => {
            write_diagnostics(run, files, &mut anstream::stdout())?;
            text::write_simulation(run, !no_steps, out)
        }
    }
}
