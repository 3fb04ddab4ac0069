//! Finds the objects that a command names or selects.

use std::borrow::Cow;
use std::rc::Rc;

use super::field_query::FieldQuery;
use super::output::objects::phase_name;
use super::{CommandError, CommandLine, label_query};
use crate::cluster::{Cluster, NodeId, PodId, RevisionId, WorkloadId};
use crate::model::karpenter::NodePool;
use crate::model::{Kind, Labels, Text, keys, words};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResourceType {
    Pods,
    Nodes,
    Workloads(Kind),
    Budgets,
    ReplicaAutoscalers,
    NodePools,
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
    labels: Cow<'a, Labels>,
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
            (ResourceType::ReplicaAutoscalers, "horizontalpodautoscaler", "hpa"),
            (ResourceType::NodePools, "nodepool", "nodepool"),
            (ResourceType::Events, "event", "ev"),
        ])
}

fn resource_named(word: &str, line: &CommandLine) -> Result<ResourceType, CommandError> {
    let lower = word.to_ascii_lowercase();
    if lower.ends_with(Kind::VolcanoJob.facts().group) {
        return Ok(ResourceType::Workloads(Kind::VolcanoJob));
    }
    let bare = lower.split('.').next().unwrap_or_default();
    let found = resources().find(|(_, singular, short)| {
        bare == *short || bare.strip_suffix('s').unwrap_or(bare) == *singular
    });
    let names = resources().flat_map(|(_, singular, short)| [singular, short]);
    found.map(|(resource, ..)| resource).ok_or_else(|| {
        line.unknown(format!("The resource type {word:?} is not simulated."), word, names)
    })
}

/// A Deployment gives a ReplicaSet the labels of its pods.
pub fn replica_set_labels(cluster: &Cluster, id: RevisionId) -> Labels {
    let revision = &cluster.revisions[id].revision;
    let owner = &cluster.workloads[revision.workload].spec;
    match owner.kind.can_roll() {
        true => revision.template.labels.clone().with(owner.revision_key, revision.hash.clone()),
        false => owner.labels.clone(),
    }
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
            labels: Cow::Borrowed(&live.node.labels),
        });
        let cordon = |id, _: &str| cluster.nodes[id].node.unschedulable.to_string();
        let chosen = self.choose_by("nodes", all.collect(), &["spec.unschedulable"], cordon);
        chosen.map_err(|error| self.as_label_value(cluster).unwrap_or(error))
    }

    /// The error for `fail zone-a`, which names a label's value and not a node.
    fn as_label_value(&self, cluster: &Cluster) -> Option<CommandError> {
        let [name] = self.names[..] else { return None };
        let labels = cluster.live_nodes().flat_map(|(_, live)| live.node.labels.iter());
        let keys = labels.filter(|(_, value)| *value == name).map(|(key, _)| key.as_str());
        let key = keys.min_by_key(|key| ![keys::ZONE, keys::RACK, keys::REGION].contains(key))?;
        let selector = format!("-l {}", words::shell_word(&format!("{key}={name}")));
        cluster.node_named(name).is_none().then(|| CommandError {
            message: format!(
                "Error from server (NotFound): nodes {name:?} not found. For the nodes with that label, write {selector}."
            ),
            suggestions: vec![self.line.replacing(name, &selector)],
        })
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
                labels: Cow::Borrowed(&class.labels),
            }
        };
        let fields = ["spec.nodeName", "spec.schedulerName", "spec.hostNetwork", "status.phase"];
        let value_of = |id: PodId, field: &str| {
            let (status, spec) = (cluster.pods[id].status, &cluster.class_of(id).spec);
            match field {
                "spec.nodeName" => status.node.map_or("", |node| cluster.node_name(node)).into(),
                "spec.schedulerName" => spec.scheduler.to_string(),
                "spec.hostNetwork" => spec.host_network.to_string(),
                _ => phase_name(status.phase).into(),
            }
        };
        self.choose_by("pods", all.into_iter().map(object).collect(), &fields, value_of)
    }

    pub fn workloads(&self, cluster: &Cluster) -> Result<Vec<WorkloadId>, CommandError> {
        let ResourceType::Workloads(kind) = self.resource else {
            return Err(CommandError::new(
                "This command takes a workload, such as deployment/NAME.",
            ));
        };
        let all = cluster
            .workloads
            .iter()
            .filter(|(_, live)| live.spec.kind == kind && !live.spec.is_deleted)
            .map(|(id, live)| NamedObject {
                id,
                namespace: Some(&live.spec.namespace),
                name: &live.spec.name,
                labels: Cow::Borrowed(&live.spec.labels),
            });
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
                labels: Cow::Owned(replica_set_labels(cluster, id)),
            };
            (owner.kind.pod_owner() == "ReplicaSet" && !live.is_pruned).then_some(object)
        });
        self.choose("replicasets", all.collect())
    }

    pub fn budgets(&self, cluster: &Cluster) -> Result<Vec<usize>, CommandError> {
        let all = cluster.budgets.iter().enumerate().map(|(id, budget)| NamedObject {
            id,
            namespace: Some(&budget.namespace),
            name: &budget.name,
            labels: Cow::Borrowed(&budget.labels),
        });
        self.choose("poddisruptionbudgets", all.collect())
    }

    /// Each by the workload that it scales.
    pub fn replica_autoscalers(&self, cluster: &Cluster) -> Result<Vec<WorkloadId>, CommandError> {
        let scaled = cluster.workloads.iter().filter_map(|(id, live)| {
            let autoscaler = cluster.referenced.replica_autoscalers.of(&live.spec)?;
            Some((id, autoscaler, autoscaler.hpa_name()))
        });
        let scaled: Vec<_> = scaled.collect();
        let all = scaled.iter().map(|(id, autoscaler, name)| NamedObject {
            id: *id,
            namespace: Some(&autoscaler.namespace),
            name,
            labels: Cow::Borrowed(&autoscaler.labels),
        });
        self.choose("horizontalpodautoscalers", all.collect())
    }

    pub fn node_pools(&self, cluster: &Cluster) -> Result<Vec<Rc<NodePool>>, CommandError> {
        let pools: Vec<_> = cluster.referenced.karpenter.pools.values().collect();
        let all = pools.iter().enumerate().map(|(id, pool)| NamedObject {
            id,
            namespace: None,
            name: &pool.name,
            labels: Cow::default(),
        });
        Ok(self
            .choose("nodepools", all.collect())?
            .into_iter()
            .map(|id| pools[id].clone())
            .collect())
    }

    fn choose<Id: Copy + PartialEq>(
        &self,
        plural: &str,
        all: Vec<NamedObject<Id>>,
    ) -> Result<Vec<Id>, CommandError> {
        self.choose_by(plural, all, &[], |_, _| String::new())
    }

    /// `fields` are those that `--field-selector` can name, beside the name and the namespace.
    fn choose_by<Id: Copy + PartialEq>(
        &self,
        plural: &str,
        all: Vec<NamedObject<Id>>,
        fields: &[&str],
        value_of: impl Fn(Id, &str) -> String,
    ) -> Result<Vec<Id>, CommandError> {
        let namespace = self.line.namespace();
        let is_in_scope = |each: &&NamedObject<Id>| {
            each.namespace.zip(namespace.as_ref()).is_none_or(|(own, asked)| own == asked)
        };
        let (in_scope, elsewhere): (Vec<_>, Vec<_>) = all.iter().partition(is_in_scope);
        let selector = self.line.value("selector").map(label_query::parse).transpose()?;
        let query = FieldQuery::of(
            self.line,
            &[&["metadata.name", "metadata.namespace"], fields].concat(),
        )?;
        let selects = selector.as_ref().is_some_and(|own| !own.is_empty()) || !query.is_empty();
        if selects && self.line.has("all") {
            return Err(CommandError::new("cannot set --all and a selector at the same time"));
        }
        if !self.names.is_empty() {
            if selects || self.line.has("all") {
                return Err(CommandError::new(
                    "name cannot be provided when a selector is specified",
                ));
            }
            if namespace.is_none() && self.resource != ResourceType::Nodes {
                return Err(CommandError::new(
                    "a resource cannot be retrieved by name across all namespaces",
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
        if !selects && !self.line.has("all") && !self.defaults_to_all {
            let suggestions: Vec<_> = in_scope
                .iter()
                .take(MOST_OFFERED)
                .map(|each| format!("{} {}", self.line.text, each.name))
                .collect();
            return Err(CommandError {
                message: format!("Name the {plural}, or select them with -l."),
                suggestions,
            });
        }
        let chosen: Vec<_> = in_scope
            .iter()
            .filter(|each| selector.as_ref().is_none_or(|own| own.matches(&each.labels)))
            .filter(|each| {
                query.matches(|field| match field {
                    "metadata.name" => each.name.into(),
                    "metadata.namespace" => each.namespace.map_or("", |own| own).into(),
                    _ => value_of(each.id, field),
                })
            })
            .map(|each| each.id)
            .collect();
        if chosen.is_empty() && !self.defaults_to_all {
            let is_workload = matches!(self.resource, ResourceType::Workloads(_));
            let hint = match is_workload && selector.is_some() {
                true => " -l reads their own metadata.labels, not those of their pods.",
                false => "",
            };
            return Err(CommandError::new(format!("No {plural} match.{hint}")));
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
