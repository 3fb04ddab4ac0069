//! The JSON of `skewlab run`. Its fields are a promise: add to them, but never change one.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::cluster::{Cluster, JobKey, PodId, QueuedJob};
use crate::controllers::{Step, StepKind};
use crate::kubectl;
use crate::model::{Code, Diagnostic, Location, Node, Severity, Source};
use crate::scheduler::NodeResult;
use crate::simulation::{Ending, Replay, Run};
use crate::view::{WorkingPart, working};

/// Says which file a line of the joined manifests came from, and which line of it that is.
pub type FileOfLine<'a> = &'a dyn Fn(u32) -> (Option<&'a str>, u32);

#[derive(Serialize)]
struct JsonReport<'a, S, P> {
    diagnostics: Vec<JsonDiagnostic<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<S>,
    commands: Vec<JsonCommand<'a>>,
    pods: P,
    nodes: Vec<JsonNode<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    jobs: Vec<JsonJob<'a>>,
}

/// A job in one of Kueue's queues.
#[derive(Serialize)]
struct JsonJob<'a> {
    name: &'a str,
    namespace: &'a str,
    queue: &'a str,
    admitted: bool,
    cause: Option<&'static str>,
    reason: Option<&'a str>,
    message: Option<&'a str>,
}

#[derive(Serialize)]
pub struct JsonDiagnostic<'a> {
    severity: Severity,
    code: Code,
    message: &'a str,
    file: Option<&'a str>,
    line: Option<u32>,
    column: Option<u32>,
    path: Option<&'a str>,
    hint: Option<&'a str>,
    repair: Option<&'a str>,
    command: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonCommand<'a> {
    command: &'a str,
    outcome: &'static str,
    message: Option<&'a str>,
}

#[derive(Default, Serialize)]
struct JsonStep {
    kind: &'static str,
    seconds: f64,
    pod: Option<String>,
    node: Option<String>,
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<Vec<JsonVerdict>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pods: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    causes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    working: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    output: Vec<String>,
}

#[derive(Serialize)]
struct JsonVerdict {
    name: String,
    feasible: bool,
    reasons: Vec<String>,
    scores: BTreeMap<&'static str, i64>,
}

#[derive(Serialize)]
struct JsonPod<'a> {
    name: &'a str,
    namespace: &'a str,
    node: Option<&'a str>,
    terminating: bool,
    ready: bool,
}

#[derive(Serialize)]
struct JsonNode<'a> {
    name: &'a str,
    labels: BTreeMap<&'a str, &'a str>,
}

/// Serialises items as they are made, so that a long run is never in memory as JSON.
struct Streamed<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(&mut *self.0.borrow_mut())
    }
}

pub fn write(
    run: &Run,
    with_steps: bool,
    file_of: FileOfLine,
    out: impl std::io::Write,
) -> std::io::Result<()> {
    let (diagnostics, cluster, mut replay) = (run.diagnostics(), run.cluster(), Replay::default());
    let steps = (1..)
        .zip(run.steps())
        .filter(|_| run.is_simulated())
        .map(|(number, step)| json_step(run, &mut replay, number, step));
    let pods =
        cluster.present_pods().filter(|_| run.is_simulated()).map(|(id, _)| json_pod(cluster, id));
    let commands =
        run.commands.iter().zip(&run.scenario.commands).map(|(done, command)| match &done.ending {
            Ending::Done => JsonCommand { command, outcome: "done", message: None },
            Ending::Stuck(why) => JsonCommand { command, outcome: "stuck", message: Some(why) },
            Ending::Failed(why) => JsonCommand { command, outcome: "failed", message: Some(why) },
        });
    let nodes = cluster.live_nodes().filter(|_| run.is_simulated());
    let report = JsonReport {
        diagnostics: diagnostics
            .iter()
            .map(|diagnostic| json_diagnostic(diagnostic, file_of))
            .collect(),
        steps: with_steps.then_some(Streamed(RefCell::new(steps))),
        commands: commands.collect(),
        pods: Streamed(RefCell::new(pods)),
        nodes: nodes.map(|(_, live)| json_node(&live.node)).collect(),
        jobs: cluster.queued_jobs.iter().map(|(key, job)| json_job(cluster, *key, job)).collect(),
    };
    Ok(serde_json::to_writer(out, &report)?)
}

pub fn json_diagnostic<'a, 'f: 'a>(
    diagnostic: &'a Diagnostic<Location>,
    file_of: FileOfLine<'f>,
) -> JsonDiagnostic<'a> {
    let place = diagnostic
        .location
        .map(|at| if at.source == Source::Manifests { file_of(at.line) } else { (None, at.line) });
    JsonDiagnostic {
        severity: diagnostic.severity,
        code: diagnostic.code,
        message: &diagnostic.message,
        file: place.and_then(|(file, _)| file),
        line: place.map(|(_, line)| line),
        column: diagnostic.location.map(|at| at.column),
        path: diagnostic.path.as_deref(),
        hint: diagnostic.hint.as_deref(),
        repair: diagnostic.repair.as_deref(),
        command: diagnostic.command.as_deref(),
    }
}

fn json_step(run: &Run, replay: &mut Replay, number: u32, step: &Step) -> JsonStep {
    replay.seek(run, step.begin as usize);
    let Replay { cluster, scheduler, .. } = replay;
    let seconds = step.time as f64 / 1000.0;
    match &step.what {
        StepKind::Described(description) => JsonStep {
            kind: description.kind.into(),
            seconds,
            message: Some(format!("{}. {}", description.title, description.summary)),
            pods: description.pods.iter().map(|pod| cluster.pod_key(*pod)).collect(),
            causes: description.chain.clone(),
            working: working(cluster, description).iter().flat_map(WorkingPart::lines).collect(),
            output: kubectl::output::output_of_step(run, cluster, number, description),
            ..JsonStep::default()
        },
        StepKind::Scheduled { pod, node } => {
            let explanation = scheduler.explain_pod(cluster, *pod);
            let judged = explanation.verdicts.iter().map(|(node, verdict)| {
                let scores =
                    if let NodeResult::Feasible(scores) = verdict { &scores[..] } else { &[] };
                JsonVerdict {
                    name: cluster.node_name(*node).to_string(),
                    feasible: matches!(verdict, NodeResult::Feasible(_)),
                    reasons: verdict.reasons(),
                    scores: explanation
                        .scorers
                        .iter()
                        .zip(scores)
                        .map(|((plugin, _), score)| (plugin.name(), *score))
                        .collect(),
                }
            });
            JsonStep {
                kind: "schedule",
                seconds,
                pod: Some(cluster.pod_key(*pod)),
                node: node.map(|node| cluster.node_name(node).to_string()),
                nodes: Some(judged.collect()),
                message: explanation.failure.map(|failure| failure.message),
                ..JsonStep::default()
            }
        }
    }
}

fn json_pod(cluster: &Cluster, id: PodId) -> JsonPod<'_> {
    let status = &cluster.pods[id].status;
    JsonPod {
        name: cluster.pod_name(id),
        namespace: &cluster.class_of(id).namespace,
        node: status.node.map(|node| cluster.node_name(node).as_str()),
        terminating: status.terminating,
        ready: status.is_ready(),
    }
}

fn json_job<'a>(cluster: &'a Cluster, key: JobKey, job: &'a QueuedJob) -> JsonJob<'a> {
    JsonJob {
        name: &job.name,
        namespace: &cluster.workloads[key.workload].spec.namespace,
        queue: &job.local_queue,
        admitted: job.admission().is_some(),
        cause: job.wait().map(|wait| wait.cause.into()),
        reason: job.wait().map(|wait| wait.reason.as_str()),
        message: job.wait().and_then(|wait| wait.message.as_deref()),
    }
}

fn json_node(node: &Node) -> JsonNode<'_> {
    let labels = node.labels.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    JsonNode { name: &node.name, labels: labels.collect() }
}
