//! The sentence and the working of each scale-up, and of each refusal.

use std::collections::{BTreeMap, BTreeSet};

use super::estimator::EqualPods;
use super::groups::Group;
use super::scale_up::{CountsByDomain, Expansion, Limit, Obstacle, ScaleUp, Scan};
use crate::cluster::{Autoscaler, Cluster, PodId};
use crate::controllers::{
    ActionKind, DomainSeen, DomainsSeen, InvolvedObject, KubernetesEvent, StepDescription,
};
use crate::model::{Expander, keys, words};

const TABLE: &str = "What each group would do";
const HEAD: &[&str] = &["Node group", "Result"];
const REFUSAL: &str = "The Cluster Autoscaler adds no node";

impl Limit {
    /// What follows the group's name in a sentence.
    fn predicate(self, group: &Group) -> String {
        match self {
            Self::MaxSize => format!("is at its maxSize of {}", group.spec.max_size),
            Self::MaxNodesTotal => "cannot grow, since the cluster is at maxNodesTotal".into(),
            Self::UnhealthyCluster => {
                "cannot grow, since over 45% of the cluster's nodes are not Ready".into()
            }
            Self::UnhealthyGroup => "cannot grow, since over 45% of its nodes are not Ready".into(),
            Self::Backoff => "is in a zone that has failed".into(),
        }
    }

    /// In the autoscaler's words.
    fn reason(self) -> &'static str {
        match self {
            Self::MaxSize => "max node group size reached",
            Self::MaxNodesTotal => "max total nodes in cluster reached",
            Self::UnhealthyCluster | Self::UnhealthyGroup => "not ready for scale-up",
            Self::Backoff => "in backoff after failed scale-up",
        }
    }
}

impl Obstacle {
    /// Without a full stop.
    pub fn sentence(&self, group: &Group) -> String {
        let name = group.name();
        match (self.limit, &self.objection) {
            (_, Some(objection)) => format!("A new node of {name} {}", objection.predicate),
            (Some(limit), None) => format!("The group {name} {}", limit.predicate(group)),
            (None, None) => format!("A new node of {name} would take the pod"),
        }
    }

    fn row(&self, group: &Group) -> Vec<String> {
        let result = match (self.limit, &self.objection) {
            (_, Some(objection)) => format!("A new node {}", objection.predicate),
            (Some(limit), None) => format!("It {}", limit.predicate(group)),
            (None, None) => "It would take no pod".into(),
        };
        vec![group.name().to_string(), result]
    }

    fn reasons(&self) -> Vec<String> {
        match (self.limit, &self.objection) {
            (Some(limit), _) => vec![limit.reason().into()],
            (None, objection) => objection.iter().flat_map(|own| own.reasons.clone()).collect(),
        }
    }
}

pub fn launch(scan: &mut Scan, scale_up: &ScaleUp) -> StepDescription {
    let (cluster, winner) = (scan.cluster, &scale_up.expansions[scale_up.choice.winner]);
    let increases =
        || scale_up.increases.iter().map(|(group, added)| (&scan.groups[*group], added));
    let title = format!(
        "The Cluster Autoscaler adds {} to {}",
        words::count(increases().map(|(_, added)| added).sum::<u32>(), "node"),
        words::list(increases().map(|(group, _)| group.name())),
    );
    let resizes = increases().map(|(group, added)| {
        let (name, size, most) = (group.name(), group.size(), group.spec.max_size);
        format!("{{{name} {size}->{} (max: {most})}}", size + added)
    });
    let message = format!("pod triggered scale-up: [{}]", resizes.collect::<Vec<_>>().join(" "));
    let summary = format!(
        "{} would fit {} of {}. {}",
        words::count(winner.pods.len(), "Pending pod"),
        words::count(winner.nodes, "new node"),
        scan.groups[winner.group].name(),
        how_it_chose(scale_up),
    );
    let mut description = StepDescription {
        records: events(&winner.pods, "TriggeredScaleUp", &message),
        ..StepDescription::new(ActionKind::Launch, title, summary).about(winner.pods.clone())
    };
    description = remarks(scan, winner).into_iter().fold(description, StepDescription::sentence);
    let class = cluster.pods[winner.pods[0]].status.class;
    let mut rows: Vec<_> = scale_up.expansions.iter().map(|own| row(scan, scale_up, own)).collect();
    rows[..=scale_up.choice.winner].rotate_right(1);
    for index in 0..scan.groups.len() {
        if scale_up.expansions.iter().all(|own| own.group != index) {
            rows.push(scan.obstacle(index, class).row(&scan.groups[index]));
        }
    }
    with_domains(description, scan, winner.pods[0], winner.domains.as_ref())
        .table(TABLE, HEAD, rows)
}

fn how_it_chose(ScaleUp { expansions, choice, .. }: &ScaleUp) -> String {
    let merit = match choice.by {
        _ if expansions.len() == 1 => return "No other group would help.".into(),
        Some(Expander::LeastWaste) => "leaves the least room unused",
        Some(Expander::MostPods) => "helps the most pods",
        Some(Expander::LeastNodes) => "needs the fewest nodes",
        Some(Expander::Priority) => "has the highest priority",
        Some(Expander::Random) | None => "is drawn by chance among the best",
    };
    format!("Of {} groups that would help, this one {merit}.", expansions.len())
}

/// What is likely to surprise.
fn remarks(scan: &Scan, winner: &Expansion) -> Vec<String> {
    let spread = &scan.cluster.class_of(winner.pods[0]).spec.spread;
    let mut remarks = Vec::new();
    if scan.provided_for > 0 {
        let pods = words::count(scan.provided_for, "other Pending pod");
        remarks.push(format!("{pods} will fit nodes that exist or are on their way."));
    }
    if winner.similar.len() > 1 {
        let names = words::list(winner.similar.iter().map(|group| scan.groups[*group].name()));
        remarks.push(format!("{names} are similar, so each new node goes to the smallest."));
    }
    if spread.iter().any(|constraint| !constraint.hard) {
        remarks.push("It runs only the filters, so it ignores ScheduleAnyway constraints.".into());
    }
    if let Some(CountsByDomain { key, counts }) = &winner.domains {
        let values = scan.templates.iter().filter_map(|template| template.node.labels.get(key));
        let mut empty: BTreeSet<_> = values.collect();
        empty.retain(|value| {
            counts.iter().all(|(name, _)| name != *value)
                && scan.cluster.live_nodes().all(|(_, it)| it.node.labels.get(key) != Some(value))
        });
        if !empty.is_empty() {
            let (level, names) = (keys::level(key), words::list(empty));
            remarks
                .push(format!("A {level} without nodes is no domain, so it leaves out {names}."));
        }
    }
    remarks
}

fn row(scan: &Scan, scale_up: &ScaleUp, own: &Expansion) -> Vec<String> {
    let is_chosen = own.group == scale_up.expansions[scale_up.choice.winner].group;
    let result = format!(
        "{}{} for {}, with {:.0}% of CPU and {:.0}% of memory unused",
        if is_chosen { "Chosen: " } else { "" },
        words::count(own.nodes, "node"),
        words::count(own.pods.len(), "pod"),
        own.unused_cpu * 100.0,
        own.unused_memory * 100.0,
    );
    vec![scan.groups[own.group].name().to_string(), result]
}

fn with_domains(
    description: StepDescription,
    scan: &Scan,
    pod: PodId,
    domains: Option<&CountsByDomain>,
) -> StepDescription {
    let Some(CountsByDomain { key, counts }) = domains else { return description };
    let seen = counts.iter().map(|(name, count)| {
        let all = scan.groups.iter().zip(&scan.templates);
        let within = all.filter(|(_, template)| template.node.labels.get(key) == Some(name));
        let note = match words::list(within.map(|(group, _)| group.name())) {
            names if names.is_empty() => "no node group".into(),
            names => names,
        };
        DomainSeen { name: name.clone(), count: *count, note }
    });
    let by = Autoscaler::ClusterAutoscaler;
    description.domains(DomainsSeen { by, pod, key: key.clone(), domains: seen.collect() })
}

/// One step for the pods of a workload that are refused for the same reasons.
pub fn refusals(scan: &mut Scan) -> Vec<StepDescription> {
    let mut steps = BTreeMap::<_, StepDescription>::new();
    for EqualPods { class, pods } in scan.unhelped.clone() {
        let obstacles: Vec<_> = (0..scan.groups.len()).map(|at| scan.obstacle(at, class)).collect();
        let summary = refusal_summary(&scan.groups, &obstacles);
        let workload = scan.cluster.classes[class].class.workload;
        let step = steps.entry((workload, summary.clone())).or_insert_with(|| {
            let domains = scan.domains(class);
            let rows = scan.groups.iter().zip(&obstacles).map(|(group, own)| own.row(group));
            let description =
                StepDescription::new(ActionKind::Refuse, REFUSAL, summary).of(workload);
            with_domains(description, scan, pods[0], domains.as_ref()).table(TABLE, HEAD, rows)
        });
        step.records.extend(events(&pods, "NotTriggerScaleUp", &refusal_message(&obstacles)));
        step.pods.extend(pods);
    }
    steps.into_values().collect()
}

/// It names a group that only a limit stops, if there is one, since the limit is what one can change.
fn refusal_summary(groups: &[Group], obstacles: &[Obstacle]) -> String {
    let nearest = groups.iter().zip(obstacles).min_by_key(|(_, own)| own.objection.is_some());
    let first = nearest.map(|(group, obstacle)| obstacle.sentence(group)).unwrap_or_default();
    match groups.len() {
        1 => format!("{first}."),
        _ => format!("{first}, and no other group would help."),
    }
}

fn refusal_message(obstacles: &[Obstacle]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    obstacles.iter().flat_map(Obstacle::reasons).for_each(|it| *counts.entry(it).or_default() += 1);
    let entries: Vec<_> = counts.iter().map(|(why, count)| format!("{count} {why}")).collect();
    format!("pod didn't trigger scale-up: {}", entries.join(", "))
}

pub fn expendable(cluster: &Cluster, set: EqualPods) -> StepDescription {
    let cutoff = cluster.referenced.cluster_autoscaler.options().expendable_pods_priority_cutoff;
    let class = &cluster.classes[set.class].class;
    let summary = format!(
        "Pods of priority {} are below the cutoff of {cutoff}, so they are expendable and get no new node.",
        class.priority
    );
    StepDescription::new(ActionKind::Refuse, REFUSAL, summary).of(class.workload).about(set.pods)
}

fn events(pods: &[PodId], reason: &'static str, message: &str) -> Vec<KubernetesEvent> {
    let event =
        |pod: &PodId| KubernetesEvent::normal(reason, InvolvedObject::Pod(*pod), message.into());
    pods.iter().map(event).collect()
}
