//! A quiz on the course, as the text of a lesson file. A seed chooses each question's numbers, and
//! the engine finds the answer by running it.

use std::collections::BTreeSet;

use serde_json::json;

use super::expectation::Expectation;
use super::trial;
use crate::model::{StableHash, keys};
use crate::simulation::{ClusterSource, Scenario};

const CHOICES: usize = 4;
const CPU: &str = "requests: {cpu: 4, memory: 16Gi}";
const HONOR: &str = "nodeTaintsPolicy: Honor";

/// In the order of the course. Each has one answer, whichever way the scheduler breaks ties.
const QUESTIONS: [fn(StableHash) -> Question; 8] = [
    fullest_zone,
    uneven_zones,
    hard_or_soft,
    control_plane,
    rollout,
    zone_failure,
    budget,
    rack_failure,
];

struct Question {
    title: &'static str,
    text: String,
    cluster: String,
    manifests: String,
    command: Option<&'static str>,
    /// The measure that gives the answer.
    measure: &'static str,
    /// What common mistakes lead to. The right answer may be among them.
    tempting: Vec<u32>,
    reason: &'static str,
}

pub fn quiz(seed: u32) -> Result<String, String> {
    let mut text = format!("lesson: 1\ntitle: Quiz {seed}\nquiz: true\npages:\n");
    for (number, question) in (0..).zip(QUESTIONS) {
        let chance = StableHash::of("quiz").with(seed.into()).with(number);
        text += &format!("- {}\n", page(question(chance), chance)?);
    }
    Ok(text)
}

fn page(question: Question, chance: StableHash) -> Result<serde_json::Value, String> {
    let commands = Vec::from_iter(question.command.map(String::from));
    let scenario = Scenario {
        cluster: ClusterSource::named(&question.cluster),
        commands: commands.clone(),
        ..Scenario::new(&question.manifests)
    };
    let run = trial::run(&scenario, scenario.seed)?;
    let found = Expectation::new(question.measure, "?", true)?.check(&run, run.last_step()).found;
    let answer: u32 = found.parse().map_err(|_| format!("{} has no answer.", question.title))?;
    let choices = choices(answer, &question.tempting, chance);
    Ok(json!({
        "title": question.title,
        "text": question.text,
        "scenario": {
            "cluster": question.cluster,
            "manifests": question.manifests,
            "commands": commands,
        },
        "choices": Vec::from_iter(choices.iter().map(u32::to_string)),
        "answer": choices.range(..=answer).count(),
        "result": format!("The answer is {answer}. {}", question.reason),
        "expect": { question.measure: found },
    }))
}

/// In rising order, so that the place of the answer says nothing.
fn choices(answer: u32, tempting: &[u32], chance: StableHash) -> BTreeSet<u32> {
    let lowest = answer.saturating_sub(pick(chance, "lowest choice", &[0, 1, 2, 3]));
    let mut others = tempting.iter().copied().chain(lowest..);
    let mut choices = BTreeSet::from([answer]);
    while choices.len() < CHOICES {
        choices.extend(others.next());
    }
    choices
}

fn pick<T: Copy>(chance: StableHash, what: &str, options: &[T]) -> T {
    options[chance.and(what).below(options.len() as u64) as usize]
}

/// A Deployment with one hard constraint, which may have one more field.
fn deployment(replicas: u32, key: &str, max_skew: u32, field: &str, resources: &str) -> String {
    let field = if field.is_empty() { String::new() } else { format!("\n        {field}") };
    format!(
        "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: {replicas}
  selector:
    matchLabels: {{app: web}}
  template:
    metadata:
      labels: {{app: web}}
    spec:
      topologySpreadConstraints:
      - topologyKey: {key}
        maxSkew: {max_skew}
        whenUnsatisfiable: DoNotSchedule{field}
        labelSelector:
          matchLabels: {{app: web}}
      containers:
      - name: web
        image: web:1.0
        resources:
          {resources}
"
    )
}

fn taints_policy(chance: StableHash) -> (&'static str, &'static str) {
    pick(chance, "policy", &[(HONOR, "`nodeTaintsPolicy: Honor`"), ("", "no `nodeTaintsPolicy`")])
}

fn fullest_zone(chance: StableHash) -> Question {
    let (zones, replicas) = (pick(chance, "zones", &[2, 3]), pick(chance, "pods", &[5, 7, 11]));
    Question {
        title: "The fullest zone",
        text: format!(
            "{replicas} replicas have a hard zone constraint with `maxSkew: 1`. There are \
            {zones} zones. How many pods does the fullest zone get?"
        ),
        cluster: format!("{zones}x1x1"),
        manifests: deployment(replicas, keys::ZONE, 1, "", CPU),
        command: None,
        measure: "most per zone",
        tempting: vec![replicas / zones],
        reason: "All the pods run, and no zone has more than one pod above the global minimum.",
    }
}

fn uneven_zones(chance: StableHash) -> Question {
    let (replicas, max_skew) = pick(chance, "pods", &[(6, 1), (8, 1), (6, 2), (8, 2), (9, 3)]);
    Question {
        title: "Zones of different sizes",
        text: format!(
            "zone-a has four nodes and zone-b has one. {replicas} replicas have a hard zone \
            constraint with `maxSkew: {max_skew}`. How many pods does zone-a get?"
        ),
        cluster: "uneven-zones".into(),
        manifests: deployment(replicas, keys::ZONE, max_skew, "", CPU),
        command: None,
        measure: "pods in zone-a",
        tempting: vec![replicas / 2],
        reason: "The scheduler prefers empty nodes, so zone-a gets as many pods as `maxSkew` allows.",
    }
}

fn hard_or_soft(chance: StableHash) -> Question {
    let (replicas, max_skew) = (pick(chance, "pods", &[7, 8, 9]), pick(chance, "skew", &[1, 2]));
    let action = pick(chance, "action", &["DoNotSchedule", "DoNotSchedule", "ScheduleAnyway"]);
    let manifests = deployment(replicas, keys::ZONE, max_skew, "", "limits: {nvidia.com/gpu: 4}");
    Question {
        title: "A zone runs out of room",
        text: format!(
            "zone-a has room for eight pods, and zone-b for two. {replicas} replicas have a zone \
            constraint with `maxSkew: {max_skew}` and `{action}`. How many stay Pending?"
        ),
        cluster: "uneven-zones".into(),
        manifests: manifests.replace("DoNotSchedule", action),
        command: None,
        measure: "pending",
        tempting: vec![0, replicas - 4 - max_skew],
        reason: "zone-b stops at two pods. `DoNotSchedule` then limits zone-a to two plus \
            `maxSkew`. `ScheduleAnyway` sets no limit.",
    }
}

fn control_plane(chance: StableHash) -> Question {
    let (replicas, max_skew) = (pick(chance, "pods", &[7, 8, 9]), pick(chance, "skew", &[1, 2]));
    let (field, policy) = taints_policy(chance);
    Question {
        title: "A tainted node",
        text: format!(
            "There are three workers and a tainted control-plane node. {replicas} replicas have a \
            hard host constraint with `maxSkew: {max_skew}` and {policy}. How many stay Pending?"
        ),
        cluster: "kubeadm".into(),
        manifests: deployment(replicas, keys::HOSTNAME, max_skew, field, CPU),
        command: None,
        measure: "pending",
        tempting: vec![0, replicas - 3 * max_skew],
        reason: "By default the tainted node is a domain with 0 pods, so each worker stops at \
            `maxSkew`. With `Honor`, only the workers are compared.",
    }
}

fn rollout(chance: StableHash) -> Question {
    let (zones, each) = (pick(chance, "zones", &[2, 3]), pick(chance, "pods", &[1, 2, 3]));
    let replicas = zones * each;
    Question {
        title: "After a rollout",
        text: format!(
            "{replicas} replicas in {zones} zones have a hard zone constraint with `maxSkew: 1` \
            and `matchLabelKeys: [pod-template-hash]`. A rollout replaces them all. What is the \
            most pods that one zone can have when it ends?"
        ),
        cluster: format!("{zones}x1x1"),
        manifests: deployment(replicas, keys::ZONE, 1, "matchLabelKeys: [pod-template-hash]", CPU),
        command: Some("kubectl rollout restart deployment/web"),
        measure: "most per zone",
        tempting: vec![each + 1],
        reason: "The constraint counts only the new revision's pods, so they end even.",
    }
}

fn zone_failure(chance: StableHash) -> Question {
    let replicas = pick(chance, "pods", &[6, 9, 12]);
    let (field, policy) = taints_policy(chance);
    Question {
        title: "A zone fails",
        text: format!(
            "{replicas} replicas in three zones have a hard zone constraint with `maxSkew: 1` and \
            {policy}. zone-c fails and stays down. How many pods are running ten minutes later?"
        ),
        cluster: "3x1x1".into(),
        manifests: deployment(replicas, keys::ZONE, 1, field, CPU),
        command: Some("fail nodes -l topology.kubernetes.io/zone=zone-c"),
        measure: "running",
        tempting: vec![replicas, replicas / 3 * 2],
        reason: "By default the failed zone is a domain with 0 pods, so the replacements stay \
            Pending. With `Honor` it is left out, and they run.",
    }
}

fn budget(chance: StableHash) -> Question {
    let replicas = pick(chance, "pods", &[6, 9, 12]);
    let (event, command) = pick(
        chance,
        "event",
        &[
            ("is drained", "kubectl drain -l topology.kubernetes.io/zone=zone-c"),
            ("fails", "fail nodes -l topology.kubernetes.io/zone=zone-c"),
        ],
    );
    let available = replicas - 1;
    let budget = format!(
        "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata:\n  name: web\nspec:\n  \
        minAvailable: {available}\n  selector:\n    matchLabels: {{app: web}}\n"
    );
    Question {
        title: "With a PodDisruptionBudget",
        text: format!(
            "{replicas} replicas are spread evenly over three zones. A PodDisruptionBudget has \
            `minAvailable: {available}`. zone-c {event}. How many pods are running at the worst \
            moment?"
        ),
        cluster: "3x1x1".into(),
        manifests: deployment(replicas, keys::ZONE, 1, HONOR, CPU) + &budget,
        command: Some(command),
        measure: "fewest running",
        tempting: vec![available, replicas / 3 * 2],
        reason: "A drain evicts pods only as the budget allows. A failure stops every pod in the \
            zone at once.",
    }
}

fn rack_failure(chance: StableHash) -> Question {
    let (zones, each) = (pick(chance, "zones", &[2, 3]), pick(chance, "pods", &[1, 2]));
    let (racks, replicas) = (zones * 2, zones * 2 * each);
    Question {
        title: "A rack fails",
        text: format!(
            "{replicas} replicas have a hard rack constraint with `maxSkew: 1`. There are {racks} \
            racks in {zones} zones. rack-a1 fails. How many pods keep running?"
        ),
        cluster: format!("{zones}x2x1"),
        manifests: deployment(replicas, keys::RACK, 1, "", "limits: {nvidia.com/gpu: 2}"),
        command: Some("fail nodes -l topology.kubernetes.io/rack=rack-a1"),
        measure: "fewest running",
        tempting: vec![replicas - 2 * each],
        reason: "Each rack is a domain with an equal share of the pods, and one share is lost.",
    }
}
