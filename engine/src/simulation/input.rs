//! Reads a scenario's texts into the objects that a run starts from.

use std::collections::{BTreeMap, BTreeSet};

use super::needs::{self, Need};
use super::{AssumedKind, ClusterSource, Scenario};
use crate::manifest::{self, DUMP_COMMAND, Locator, Options, Reading, limits};
use crate::model::{Code, Diagnostic, Diagnostics, Objects, Source, words};

/// From this many nodes on, the real scheduler scores only a sample.
const SAMPLED_FROM: usize = 100;

pub struct Input {
    /// Its objects are those of the whole scenario, the cluster's nodes included.
    pub reading: Reading,
    pub has_pasted_nodes: bool,
    /// No cluster is chosen or pasted, and an autoscaler launches the nodes.
    pub starts_empty: bool,
    pub unmet: Vec<Need>,
    /// The keys among those that look misspelt, each with the key that was probably meant.
    pub corrections: BTreeMap<String, String>,
    pub locator: Locator,
    pub diagnostics: Diagnostics,
}

impl Input {
    /// Takes the manifests out of the scenario. The locator holds them from then on.
    pub fn read(scenario: &mut Scenario) -> Self {
        let (mut locator, mut diagnostics) = Default::default();
        let options = Options { is_whole_input: true, ..options_of(scenario) };
        let reading = manifest::read(
            std::mem::take(&mut scenario.manifests),
            Source::Manifests,
            options,
            &mut locator,
            &mut diagnostics,
        );
        let mut input = Self {
            has_pasted_nodes: !reading.objects.nodes.is_empty(),
            starts_empty: false,
            reading,
            unmet: Vec::new(),
            corrections: BTreeMap::new(),
            locator,
            diagnostics,
        };
        input.require_something();
        input.choose_nodes(&scenario.cluster);
        if scenario.commands.len() > limits::COMMANDS {
            input.diagnostics.add(Diagnostic::past_limit("commands", limits::COMMANDS));
        }
        if !input.diagnostics.is_fatal() {
            input.review(scenario);
        }
        input
    }

    fn require_something(&mut self) {
        let Objects { nodes, pods, workloads, .. } = &self.reading.objects;
        if !pods.is_empty() || !workloads.is_empty() || self.diagnostics.is_fatal() {
            return;
        }
        let hint =
            "Paste a Deployment, a StatefulSet, Pods, or just the topologySpreadConstraints.";
        let is_blank = self.locator.text(Source::Manifests).trim().is_empty();
        let was_understood = !nodes.is_empty()
            || self.diagnostics.iter().all(|diagnostic| {
                ![Code::Prose, Code::Printout, Code::Skipped].contains(&diagnostic.code)
            });
        self.diagnostics.add(match is_blank || was_understood {
            true => Diagnostic::note(Code::NoPods, "There are no pods to place.").hint(hint),
            false => {
                Diagnostic::error(Code::NoPods, "Nothing here describes pods to place.").hint(hint)
            }
        });
    }

    fn choose_nodes(&mut self, source: &ClusterSource) {
        let needs_no_stand_in = self.has_pasted_nodes || self.reading.objects.can_launch_nodes;
        if needs_no_stand_in && *source == ClusterSource::Unchosen {
            self.starts_empty = !self.has_pasted_nodes;
            return;
        }
        if self.has_pasted_nodes {
            self.diagnostics.add(Diagnostic::note(
                Code::NodesUnused,
                "The Nodes among the manifests are not used, because another cluster is chosen.",
            ));
        }
        let yaml = source.yaml().unwrap_or_else(|diagnostic| {
            self.diagnostics.add(*diagnostic);
            String::new()
        });
        if let Some(added) = yaml.lines().find_map(|line| line.strip_prefix(needs::FITTED_COMMENT))
        {
            let note =
                format!("The cluster was fitted to the manifests: its nodes were given {added}");
            self.diagnostics.add(Diagnostic::note(Code::Fitted, note));
        }
        let cluster = manifest::read(
            yaml,
            Source::Nodes,
            Options::default(),
            &mut self.locator,
            &mut self.diagnostics,
        )
        .objects;
        if !cluster.pods.is_empty() || !cluster.workloads.is_empty() {
            self.diagnostics.add(Diagnostic::warning(Code::NodesOnly, "Only Nodes are read from the cluster's text. Move its pods and workloads to the manifests."));
        }
        self.reading.objects.nodes = cluster.nodes;
        let autoscaler = &mut self.reading.objects.referenced.cluster_autoscaler;
        autoscaler.absorb(cluster.referenced.cluster_autoscaler);
        self.reading.objects.referenced.karpenter.absorb(cluster.referenced.karpenter);
        // A queue of the manifests replaces the cluster's of the same name.
        let queues = &mut self.reading.objects.referenced.kueue;
        let own = std::mem::replace(queues, cluster.referenced.kueue);
        queues.absorb(own);
        self.reading.objects.can_launch_nodes |= cluster.can_launch_nodes;
    }

    fn review(&mut self, scenario: &Scenario) {
        let (objects, diagnostics) = (&self.reading.objects, &mut self.diagnostics);
        manifest::check_references(objects, &objects.referenced, diagnostics);
        if objects.nodes.len() > limits::NODES {
            diagnostics.add(Diagnostic::past_limit("nodes", limits::NODES));
        }
        // An autoscaler may bring what no node has, and says why if it does not.
        let is_fixed = !objects.nodes.is_empty() && !objects.can_launch_nodes;
        for (need, span) in needs::unmet(objects).into_iter().filter(|_| is_fixed) {
            diagnostics.add(need.warning(&objects.nodes).at(span));
            let correction = need.correction(&objects.nodes);
            self.corrections.extend(correction.map(|(key, meant)| (key.into(), meant.into())));
            self.unmet.push(need);
        }
        let known: BTreeSet<_> = objects.nodes.iter().map(|node| node.name.as_str()).collect();
        let absent: BTreeSet<_> = objects
            .pods
            .iter()
            .filter_map(|pod| pod.node.as_deref())
            .filter(|name| !known.contains(name))
            .collect();
        if !absent.is_empty() {
            let message = format!(
                "Pods run on {}, which the cluster lacks, so they count for nothing. Add the Nodes.",
                words::list(absent)
            );
            diagnostics
                .add(Diagnostic::warning(Code::MissingObject, message).command(DUMP_COMMAND));
        }
        for pin in scenario.pins.iter().filter(|pin| !known.contains(pin.node.as_str())) {
            diagnostics.add(Diagnostic::warning(
                Code::MissingObject,
                format!(
                    "A pod is pinned to {}, which the cluster lacks, so it is scheduled instead.",
                    pin.node
                ),
            ));
        }
        if objects.nodes.iter().any(|node| node.is_live)
            && objects.pods.iter().all(|pod| pod.node.is_none())
        {
            let message = "These Nodes come without their pods, so they look emptier than they are. Dump the pods too.";
            diagnostics
                .add(Diagnostic::warning(Code::NodesWithoutPods, message).command(DUMP_COMMAND));
        }
        if objects.nodes.len() > SAMPLED_FROM {
            let message = "Every node is scored, as with percentageOfNodesToScore: 100. Above 100 nodes the default scheduler scores only a \
                sample, so it may choose a lesser node, though never one that a filter rejects.";
            diagnostics.add(Diagnostic::note(Code::AllNodesScored, message));
        }
    }
}

pub fn options_of(scenario: &Scenario) -> Options {
    let as_stateful_set = scenario.assume.kind == AssumedKind::StatefulSet;
    Options { as_stateful_set, replicas: scenario.assume.replicas, is_whole_input: false }
}
