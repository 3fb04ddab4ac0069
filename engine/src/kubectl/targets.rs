//! Finds the objects that a command names or selects.

use super::{CommandError, CommandLine, label_query};
use crate::cluster::{Cluster, NodeId, PodId, RevisionId, WorkloadId};
use crate::model::{Kind, Labels, Text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResourceType {
    Pods,
    Nodes,
    Workloads(Kind),
    Budgets,
    Events,
}

const MOST_OFFERED: usize = 8;

/// The objects of one resource that a command is about.
pub struct Targets<'a> {
    pub resource: ResourceType,
    names: Vec<&'a str>,
    line: &'a CommandLine,
    /// Naming nothing lists all for a query, and is an error for a change.
    pub defaults_to_all: bool,
}

struct NamedObject<'a, Id> {
    id: Id,
    namespace: Option<&'a Text>,
    name: &'a str,
    labels: &'a Labels,
}

/// Each resource with its singular and short name.
fn resources() -> impl Iterator<Item = (ResourceType, &'static str, &'static str)> + Clone {
    let workloads = Kind::all().filter_map(|kind| {
        let (singular, short) = kind.facts().kubectl_names?;
        Some((ResourceType::Workloads(kind), singular, short))
    });
    [(ResourceType::Pods, "pod", "po"), (ResourceType::Nodes, "node", "no")]
        .into_iter()
        .chain(workloads)
        .chain([
            (ResourceType::Budgets, "poddisruptionbudget", "pdb"),
            (ResourceType::Events, "event", "ev"),
        ])
}

fn resource_named(word: &str, line: &CommandLine) -> Result<ResourceType, CommandError> {
    let lower = word.to_ascii_lowercase();
    let bare = lower.split('.').next().unwrap_or_default();
    let found = resources().find(|(_, singular, short)| {
        bare == *short || bare.strip_suffix('s').unwrap_or(bare) == *singular
    });
    let names = resources().flat_map(|(_, singular, short)| [singular, short]);
    found.map(|(resource, ..)| resource).ok_or_else(|| {
        line.unknown(format!("The resource type {word:?} is not simulated."), word, names)
    })
}

impl<'a> Targets<'a> {
    /// Reads `TYPE NAME...` or `TYPE/NAME...`.
    pub fn parse(words: &[&'a str], line: &'a CommandLine) -> Result<Self, CommandError> {
        let first = words.first().ok_or_else(|| {
            CommandError::new("Name a resource, such as pods, nodes or deployment/NAME.")
        })?;
        let Some((kind, _)) = first.split_once('/') else {
            return Ok(Self {
                resource: resource_named(first, line)?,
                names: words[1..].to_vec(),
                line,
                defaults_to_all: false,
            });
        };
        let resource = resource_named(kind, line)?;
        let name_of = |word: &&'a str| match word.split_once('/') {
            Some((kind, name)) if resource_named(kind, line)? == resource => Ok(name),
            _ => Err(CommandError::new("Give one type of resource at a time, each as TYPE/NAME.")),
        };
        Ok(Self {
            resource,
            names: words.iter().map(name_of).collect::<Result<_, _>>()?,
            line,
            defaults_to_all: false,
        })
    }

    /// For the verbs that take only nodes.
    pub fn of_nodes(words: &[&'a str], line: &'a CommandLine, cluster: &Cluster) -> Self {
        let is_type = |word: &str| {
            ["node", "nodes", "no"].contains(&word) && cluster.node_named(word).is_none()
        };
        let names = words
            .iter()
            .filter(|word| !is_type(word))
            .map(|word| word.rsplit('/').next().unwrap_or_default());
        Self { resource: ResourceType::Nodes, names: names.collect(), line, defaults_to_all: false }
    }

    pub fn nodes(&self, cluster: &Cluster) -> Result<Vec<NodeId>, CommandError> {
        let all = cluster.live_nodes().map(|(id, live)| NamedObject {
            id,
            namespace: None,
            name: &live.node.name,
            labels: &live.node.labels,
        });
        self.choose("nodes", all.collect())
    }

    /// Pending pods come first among those offered for a placeholder.
    pub fn pods(&self, cluster: &Cluster) -> Result<Vec<PodId>, CommandError> {
        let mut all: Vec<_> = cluster.present_pods().collect();
        all.sort_by_key(|(_, pod)| !pod.status.awaits_node());
        let object = |(id, _)| {
            let class = cluster.class_of(id);
            NamedObject {
                id,
                namespace: Some(&class.namespace),
                name: cluster.pod_name(id),
                labels: &class.labels,
            }
        };
        self.choose("pods", all.into_iter().map(object).collect())
    }

    /// A workload is selected by its pods' labels, which its own usually repeat.
    pub fn workloads(&self, cluster: &Cluster) -> Result<Vec<WorkloadId>, CommandError> {
        let ResourceType::Workloads(kind) = self.resource else {
            return Err(CommandError::new(
                "This command takes a workload, such as deployment/NAME.",
            ));
        };
        let all = cluster.workloads.iter().filter(|(_, live)| live.spec.kind == kind).map(
            |(id, live)| NamedObject {
                id,
                namespace: Some(&live.spec.namespace),
                name: &live.spec.name,
                labels: &live.spec.template.labels,
            },
        );
        self.choose(&format!("{}s", kind.name().to_ascii_lowercase()), all.collect())
    }

    pub fn replica_sets(&self, cluster: &Cluster) -> Result<Vec<RevisionId>, CommandError> {
        let all = cluster.revisions.iter().filter_map(|(id, live)| {
            let (revision, owner) =
                (&live.revision, &cluster.workloads[live.revision.workload].spec);
            let object = NamedObject {
                id,
                namespace: Some(&owner.namespace),
                name: &revision.name,
                labels: &revision.template.labels,
            };
            (owner.kind.pod_owner() == "ReplicaSet").then_some(object)
        });
        self.choose("replicasets", all.collect())
    }

    pub fn budgets(&self, cluster: &Cluster) -> Result<Vec<usize>, CommandError> {
        let labels = &Labels::default();
        let all = cluster.budgets.iter().enumerate().map(|(id, budget)| NamedObject {
            id,
            namespace: Some(&budget.namespace),
            name: &budget.name,
            labels,
        });
        self.choose("poddisruptionbudgets", all.collect())
    }

    fn choose<Id: Copy + PartialEq>(
        &self,
        plural: &str,
        all: Vec<NamedObject<Id>>,
    ) -> Result<Vec<Id>, CommandError> {
        let namespace = self.line.namespace();
        let is_in_scope = |each: &&NamedObject<Id>| {
            each.namespace.zip(namespace.as_ref()).is_none_or(|(own, asked)| own == asked)
        };
        let (in_scope, elsewhere): (Vec<_>, Vec<_>) = all.iter().partition(is_in_scope);
        let selector = self.line.value("selector").map(label_query::parse).transpose()?;
        if !self.names.is_empty() {
            if selector.is_some() {
                return Err(CommandError::new(
                    "name cannot be provided when a selector is specified",
                ));
            }
            let mut ids = Vec::new();
            for name in &self.names {
                let found = in_scope
                    .iter()
                    .find(|each| each.name == *name)
                    .ok_or_else(|| self.not_found(plural, name, &in_scope, &elsewhere))?;
                ids.extend((!ids.contains(&found.id)).then_some(found.id));
            }
            return Ok(ids);
        }
        if selector.is_none() && !self.line.has("all") && !self.defaults_to_all {
            let suggestions: Vec<_> = in_scope
                .iter()
                .take(MOST_OFFERED)
                .map(|each| format!("{} {}", self.line.text, each.name))
                .collect();
            return Err(CommandError {
                message: format!("Name the {plural}, or select them with -l or --all."),
                suggestions,
            });
        }
        let chosen: Vec<_> = in_scope
            .iter()
            .filter(|each| selector.as_ref().is_none_or(|own| own.matches(each.labels)))
            .map(|each| each.id)
            .collect();
        if chosen.is_empty() && !self.defaults_to_all {
            return Err(CommandError::new(format!("No {plural} match.")));
        }
        Ok(chosen)
    }

    fn not_found<Id>(
        &self,
        plural: &str,
        name: &str,
        in_scope: &[&NamedObject<Id>],
        elsewhere: &[&NamedObject<Id>],
    ) -> CommandError {
        let offer = |each: &&NamedObject<Id>| match each
            .namespace
            .filter(|own| Some(*own) != self.line.namespace().as_ref())
        {
            Some(namespace) => self.line.replacing(name, &format!("{} -n {namespace}", each.name)),
            None => self.line.replacing(name, each.name),
        };
        if name.starts_with(['<', '$', '{'])
            || name.chars().all(|letter| letter.is_ascii_uppercase() || "_-".contains(letter))
        {
            let suggestions: Vec<_> =
                in_scope.iter().chain(elsewhere).take(MOST_OFFERED).map(offer).collect();
            return CommandError {
                message: format!("{name} is a placeholder. Choose one of the {plural}."),
                suggestions,
            };
        }
        let message = format!("Error from server (NotFound): {plural} {name:?} not found.");
        match elsewhere.iter().find(|each| each.name == name) {
            Some(found) => {
                let message = format!(
                    "{message} There is one in the namespace {}.",
                    found.namespace.map_or("", |own| own)
                );
                CommandError { message, suggestions: vec![offer(found)] }
            }
            None => self.line.unknown(message, name, in_scope.iter().map(|each| each.name)),
        }
    }
}
