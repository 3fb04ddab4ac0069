use std::path::PathBuf;

use serde_json::Value;
use skewlab::Simulation;
use skewlab::playground::*;

pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const RACK: &str = "topology.kubernetes.io/rack";
pub const HARD_ZONE: &str = "{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}";
pub const SOFT_HOST: &str = "{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}";

pub fn fixture_path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../tests").join(name)
}

pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(fixture_path(name)).unwrap()
}

/// `spec` and `pod` are further fields in flow style, each ending in a comma.
pub fn workload(kind: &str, replicas: u32, spec: &str, pod: &str) -> String {
    let replicas =
        if kind == "DaemonSet" { String::new() } else { format!("replicas: {replicas},") };
    format!(
        "---
apiVersion: apps/v1
kind: {kind}
metadata: {{name: web}}
spec: {{{replicas} {spec} selector: {{matchLabels: {{app: web}}}},
  template: {{metadata: {{labels: {{app: web}}}}, spec: {{{pod} containers: [{{name: web, image: 'web:1'}}]}}}}}}
"
    )
}

/// Hard over zones and soft over hosts.
pub fn spread(replicas: u32) -> String {
    workload(
        "Deployment",
        replicas,
        "",
        &format!("topologySpreadConstraints: [{HARD_ZONE}, {SOFT_HOST}],"),
    )
}

pub fn budget(name: &str, limit: &str) -> String {
    format!(
        "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {{name: {name}}}\nspec: {{{limit}, selector: {{matchLabels: {{app: web}}}}}}\n"
    )
}

pub fn node(name: &str, zone: &str) -> String {
    let labels = serde_json::json!({"kubernetes.io/hostname": name, ZONE: zone});
    format!(
        "---\napiVersion: v1\nkind: Node\nmetadata: {{name: {name}, labels: {labels}}}\nstatus: {{allocatable: {{cpu: 8, memory: 32Gi, pods: 110}}}}\n"
    )
}

pub struct Answer {
    pub json: Value,
    pub simulated: bool,
}

pub fn simulate(simulation: Simulation, commands: &[&str]) -> Answer {
    let report = commands.iter().fold(simulation, |all, command| all.then(*command)).run();
    Answer { json: serde_json::from_str(&report.json()).unwrap(), simulated: report.simulated() }
}

pub fn run(manifests: &str, commands: &[&str]) -> Answer {
    simulate(Simulation::new(manifests), commands)
}

impl Answer {
    pub fn list(&self, field: &str) -> &[Value] {
        self.json[field].as_array().unwrap()
    }

    pub fn of_severity(&self, severity: &str) -> Vec<&Value> {
        self.list("diagnostics").iter().filter(|found| found["severity"] == severity).collect()
    }

    pub fn with_code(&self, code: &str) -> &Value {
        let found = self.list("diagnostics").iter().find(|found| found["code"] == code);
        found.unwrap_or_else(|| panic!("no {code} in {:#}", self.json["diagnostics"]))
    }

    pub fn says(&self, words: &str) -> bool {
        self.list("diagnostics")
            .iter()
            .any(|found| found["message"].as_str().unwrap().contains(words))
    }

    /// The nodes of the live pods, sorted.
    pub fn nodes(&self) -> Vec<&str> {
        let live = self.list("pods").iter().filter(|pod| pod["terminating"] == false);
        let mut nodes: Vec<_> = live.filter_map(|pod| pod["node"].as_str()).collect();
        nodes.sort_unstable();
        nodes
    }

    /// Placed and Pending.
    pub fn counts(&self) -> (usize, usize) {
        (self.nodes().len(), self.list("pods").iter().filter(|pod| pod["node"].is_null()).count())
    }

    /// Pods in each zone of the default cluster.
    pub fn zones(&self) -> [usize; 3] {
        ["gpu-a", "gpu-b", "gpu-c"]
            .map(|zone| self.nodes().iter().filter(|node| node.starts_with(zone)).count())
    }

    pub fn steps(&self, kind: &str) -> Vec<&Value> {
        self.list("steps").iter().filter(|step| step["kind"] == kind).collect()
    }

    /// What kubectl printed, from all steps.
    pub fn output(&self) -> String {
        let lines =
            self.list("steps").iter().filter_map(|step| step["output"].as_array()).flatten();
        lines.map(|line| format!("{}\n", line.as_str().unwrap())).collect()
    }
}

/// The engine as the page drives it.
pub struct Lab {
    pub session: Session,
    pub scenario: Scenario,
    pub outline: Outline,
}

impl Lab {
    pub fn new(manifests: &str) -> Self {
        Self::of(Scenario::new(manifests))
    }

    pub fn of(scenario: Scenario) -> Self {
        let mut session = Session::default();
        let mut progress = session.ask(Load(scenario.clone())).unwrap();
        while let RunProgress::Running { .. } = progress {
            progress = session.ask(Advance).unwrap();
        }
        let RunProgress::Finished(outline) = progress else { unreachable!() };
        Self { session, scenario, outline: *outline }
    }

    pub fn with(self, change: impl FnOnce(&mut Scenario)) -> Self {
        let mut scenario = self.scenario;
        change(&mut scenario);
        Self::of(scenario)
    }

    pub fn try_edit(&mut self, edit: Edit) -> Result<Self, String> {
        let edited = self.session.ask(EditScenario { scenario: self.scenario.clone(), edit });
        edited.map(|edited| Self::of(edited.scenario)).map_err(|Refusal(reason)| reason)
    }

    pub fn edit(mut self, edit: Edit) -> Self {
        self.try_edit(edit).unwrap()
    }

    pub fn ask(&mut self, request: FrameRequest) -> Frame {
        let frame = self.session.ask(GetFrame(request));
        frame.unwrap_or_else(|refusal| panic!("{refusal:?}: {:?}", self.outline.diagnostics))
    }

    pub fn frame(&mut self, step: u32) -> Frame {
        self.ask(FrameRequest { step, ..FrameRequest::default() })
    }

    pub fn last_step(&mut self) -> Frame {
        self.frame(self.outline.timeline.as_ref().unwrap().steps)
    }

    /// The outcome.
    pub fn last(&mut self) -> Frame {
        self.frame(u32::MAX)
    }

    pub fn export(&mut self, format: ExportFormat, grouping: DiagramGrouping) -> String {
        let frame = FrameRequest { step: u32::MAX, ..FrameRequest::default() };
        self.session.ask(Export { frame, format, grouping }).unwrap()
    }

    pub fn prompt(&mut self, line: &str) -> PromptReply {
        self.session.ask(Prompt { step: u32::MAX, line: line.into() }).unwrap()
    }

    pub fn node(&mut self, name: &str) -> NodeDetails {
        let mut nodes = self.session.ask(InspectNodes(vec![name.into()])).unwrap();
        nodes.pop().unwrap_or_else(|| panic!("no node {name}"))
    }
}

pub fn nodes_of(group: &Group) -> Vec<&NodeView> {
    group.nodes.iter().chain(group.groups.iter().flat_map(nodes_of)).collect()
}
