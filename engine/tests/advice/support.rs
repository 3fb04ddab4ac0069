use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;
use skewlab::playground::advice::{Advice, AdviceList, ApplyFix, Fix, GetAdvice};
use skewlab::playground::{Advance, ClusterSource, Load, RunProgress, Scenario, Session, Severity};

pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const RACK: &str = "topology.kubernetes.io/rack";
pub const HOST: &str = "kubernetes.io/hostname";
pub const OWN: &str = "labelSelector: {matchLabels: {app: web}}";

pub fn case(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../tests/cases/{name}.yaml", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

/// `more` is further fields in flow style.
pub fn hard(key: &str, more: &str) -> String {
    format!("{{maxSkew: 1, topologyKey: {key}, whenUnsatisfiable: DoNotSchedule, {OWN}, {more}}}")
}

pub fn soft(key: &str) -> String {
    hard(key, "").replace("DoNotSchedule", "ScheduleAnyway")
}

/// Named web. `pod` is further fields of the pod's spec, each ending in a comma.
pub fn workload(kind: &str, replicas: u32, rules: &[String], pod: &str) -> String {
    format!(
        "---
apiVersion: apps/v1
kind: {kind}
metadata: {{name: web}}
spec:
  replicas: {replicas}
  selector: {{matchLabels: {{app: web}}}}
  template:
    metadata: {{labels: {{app: web}}}}
    spec: {{{pod} topologySpreadConstraints: [{}], containers: [{{name: main, image: main, resources: {{requests: {{cpu: 1}}}}}}]}}
",
        rules.join(", ")
    )
}

pub fn web(replicas: u32, rules: &[String]) -> String {
    workload("Deployment", replicas, rules, "")
}

/// A StatefulSet of three that says that it has a quorum.
pub fn members(rules: &[String]) -> String {
    workload("StatefulSet", 3, rules, "")
        .replace("{name: web}", "{name: web, annotations: {skewlab/quorum: 'true'}}")
}

pub fn reported(name: &str) -> String {
    let path = format!("{}/../tests/reported/advice/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

pub fn hpa(min: u32, max: u32) -> String {
    format!(
        "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {{name: web}}\n\
         spec: {{scaleTargetRef: {{kind: Deployment, name: web}}, minReplicas: {min}, maxReplicas: {max}}}\n"
    )
}

pub fn budget(name: &str, limit: &str) -> String {
    format!(
        "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {{name: {name}}}\nspec: {{{limit}, selector: {{matchLabels: {{app: web}}}}}}\n"
    )
}

/// `labels` ends in a comma, and `spec` is the fields of the node's spec.
pub fn node(name: &str, labels: &str, spec: &str, cpus: u32) -> String {
    format!(
        "---\napiVersion: v1\nkind: Node\nmetadata: {{name: {name}, labels: {{{labels} {HOST}: {name}}}}}\nspec: {{{spec}}}\nstatus: {{allocatable: {{cpu: {cpus}, memory: 32Gi, pods: 110}}}}\n"
    )
}

/// "a1 a2 b1": each node is in the zone of its first letter.
pub fn nodes(names: &str) -> String {
    names
        .split(' ')
        .map(|name| node(name, &format!("{ZONE}: zone-{},", &name[..1]), "", 8))
        .collect()
}

pub fn running(name: &str, namespace: &str, labels: &str, node: &str, cpus: u32) -> String {
    format!(
        "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, namespace: {namespace}, labels: {{{labels}}}}}\nspec: {{nodeName: {node}, containers: [{{name: main, image: main, resources: {{requests: {{cpu: {cpus}}}}}}}]}}\n"
    )
}

pub fn skewlab(arguments: &[&str], input: &str) -> (i32, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_skewlab"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that refuses its flags exits before it reads.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

pub fn json(command: &str, arguments: &[&str], input: &str) -> Value {
    let (_, text) = skewlab(&[&[command, "-", "--format", "json"], arguments].concat(), input);
    serde_json::from_str(&text).unwrap()
}

/// The nodes of the live pods whose names start so, sorted, with "Pending" for those without.
pub fn placement(scenario: &Scenario, prefix: &str) -> Vec<String> {
    let nodes = match &scenario.cluster {
        ClusterSource::Unchosen => String::new(),
        chosen => chosen.yaml().unwrap(),
    };
    let simulation =
        skewlab::Simulation::new(format!("{}\n---\n{nodes}", scenario.manifests.as_str()))
            .seed(scenario.seed);
    let report = scenario.commands.iter().fold(simulation, |all, command| all.then(command)).run();
    assert!(report.simulated(), "{}", report.text());
    let report: Value = serde_json::from_str(&report.json()).unwrap();
    let pods = report["pods"].as_array().unwrap().iter();
    let live = pods.filter(|pod| {
        pod["terminating"] == false && pod["name"].as_str().unwrap().starts_with(prefix)
    });
    let mut nodes: Vec<_> =
        live.map(|pod| pod["node"].as_str().unwrap_or("Pending").to_owned()).collect();
    nodes.sort();
    nodes
}

/// A scenario with its advice, as the page has them.
pub struct Advised {
    pub session: Session,
    pub scenario: Scenario,
    pub list: AdviceList,
    pub slices: usize,
}

pub fn advise(manifests: &str, commands: &[&str]) -> Advised {
    let commands = commands.iter().map(|command| (*command).into()).collect();
    Advised::new(Scenario { commands, ..Scenario::new(manifests) })
}

impl Advised {
    pub fn new(scenario: Scenario) -> Self {
        let mut session = Session::default();
        let mut progress = session.ask(Load(scenario.clone())).unwrap();
        while let RunProgress::Running { .. } = progress {
            progress = session.ask(Advance).unwrap();
        }
        let RunProgress::Finished(outline) = progress else { unreachable!() };
        assert!(outline.timeline.is_some(), "{:#?}", outline.diagnostics);
        let mut advised = Self { session, scenario, list: AdviceList::default(), slices: 0 };
        while !advised.list.is_whole {
            advised.slices += 1;
            if let Some(list) = advised.session.ask(GetAdvice).unwrap() {
                advised.list = list;
            }
        }
        advised
    }

    pub fn codes(&self) -> Vec<&str> {
        self.list.items.iter().map(|item| item.diagnostic.code.name()).collect()
    }

    pub fn warnings(&self) -> Vec<&str> {
        let all = self.list.items.iter().map(|item| &item.diagnostic);
        all.filter(|own| own.severity != Severity::Note).map(|own| own.code.name()).collect()
    }

    pub fn item(&self, code: &str) -> Advice {
        let found = self.list.items.iter().find(|item| item.diagnostic.code.name() == code);
        found.unwrap_or_else(|| panic!("no {code} in {:#?}", self.list)).clone()
    }

    /// The fix whose title holds these words.
    pub fn fix(&self, words: &str) -> Fix {
        let found = self
            .list
            .items
            .iter()
            .flat_map(|item| &item.fixes)
            .find(|fix| fix.title.contains(words));
        found.unwrap_or_else(|| panic!("no fix with {words} in {:#?}", self.list)).clone()
    }

    pub fn apply(&mut self, words: &str) -> Scenario {
        let fix = self.fix(words).id;
        self.session.ask(ApplyFix { scenario: self.scenario.clone(), fix }).unwrap()
    }
}
