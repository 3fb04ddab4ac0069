//! The node labels and resources that pods ask for and no node has.

use std::collections::BTreeSet;

use crate::model::{
    Code, Diagnostic, Node, Objects, PodSpec, Span, SpecLines, Text, amount_text, is_extended,
    keys, words,
};

/// Stands above each node of a cluster that was fitted, before the list of what it was given.
pub const FITTED_COMMENT: &str = "# Fitted to the manifests with ";

#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    /// A key to spread over.
    Key(Text),
    /// A label that a node selector or required affinity asks for, with the values that would do.
    Label(Text, Vec<Text>),
    Resource(Text, i64),
}

/// Each need once, with the first place that has it.
pub fn unmet(objects: &Objects) -> Vec<(Need, Span)> {
    let templates = objects
        .workloads
        .iter()
        .filter(|workload| !workload.kind.is_one_per_node())
        .flat_map(|workload| workload.templates())
        .filter(|(_, count)| *count > 0)
        .map(|(template, _)| (&template.spec, &template.lines));
    let pods =
        objects.pods.iter().filter(|pod| pod.node.is_none()).map(|pod| (&pod.spec, &pod.lines));
    let (mut seen, mut found) = (BTreeSet::default(), Vec::<(Need, Span)>::new());
    for (spec, lines) in
        templates.chain(pods).filter(|(spec, _)| seen.insert(std::rc::Rc::as_ptr(spec)))
    {
        let defaults = objects
            .referenced
            .profile(&spec.scheduler)
            .and_then(|profile| profile.default_constraints.as_ref());
        let default_keys = defaults
            .into_iter()
            .flatten()
            .filter(|_| spec.spread.is_empty())
            .map(|constraint| (Need::Key(constraint.key.clone()), lines.spec));
        for (need, span) in needs_of(spec, lines, &objects.nodes).into_iter().chain(default_keys) {
            if found.len() < 50
                && found.iter().all(|(known, _)| *known != need)
                && !objects.nodes.iter().any(|node| need.is_met_by(node))
            {
                found.push((need, span));
            }
        }
    }
    for set in objects.workloads.iter().flat_map(|workload| workload.role_sets()) {
        let need = set.role.exclusive_topology.clone().map(Need::Key).filter(|need| {
            found.iter().all(|(known, _)| known != need)
                && !objects.nodes.iter().any(|node| need.is_met_by(node))
        });
        found.extend(need.map(|need| (need, set.template.lines.spec)));
    }
    found
}

fn needs_of(spec: &PodSpec, lines: &SpecLines, nodes: &[Node]) -> Vec<(Need, Span)> {
    let at = |span: Option<Span>| span.unwrap_or(lines.spec);
    let spread = spec
        .spread
        .iter()
        .zip(&lines.constraints)
        .map(|(constraint, span)| (Need::Key(constraint.key.clone()), *span));
    let terms = spec.pod_terms.iter();
    let mut needs: Vec<_> = spread
        .chain(terms.map(|term| (Need::Key(term.key.clone()), at(lines.pod_affinity))))
        .collect();
    let level = spec.topology_request.as_ref().and_then(|request| request.level());
    needs.extend(level.map(|key| (Need::Key(key.clone()), lines.spec)));
    if !nodes.iter().any(|node| spec.selects(node)) {
        let first_term =
            spec.node_affinity.required.iter().flatten().take(1).flat_map(|term| &term.labels.0);
        for requirement in spec.node_selector.0.iter().chain(first_term) {
            if !nodes.iter().any(|node| requirement.accepts(node.labels.get(&requirement.key))) {
                let values = Some(requirement.examples()).filter(|values| !values.is_empty());
                needs.extend(values.map(|values| {
                    (Need::Label(requirement.key.clone(), values), at(lines.node_choice))
                }));
            }
        }
    }
    let special =
        spec.requests.real.iter().filter(|(name, _)| *name != keys::CPU && *name != keys::MEMORY);
    needs.extend(
        special.map(|(name, amount)| (Need::Resource(name.into(), amount), at(lines.resources))),
    );
    needs
}

impl Need {
    fn is_met_by(&self, node: &Node) -> bool {
        match self {
            Self::Key(key) => node.labels.has(key),
            Self::Label(key, values) => {
                node.labels.get(key).is_some_and(|own| values.contains(own))
            }
            Self::Resource(name, _) => node.allocatable.get(name) > 0,
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Key(name) | Self::Resource(name, _) => name.to_string(),
            Self::Label(key, values) => format!("{key}={}", values.join(" or ")),
        }
    }

    /// Its key, and the one on the nodes that was probably meant.
    pub fn correction<'a>(&'a self, nodes: &'a [Node]) -> Option<(&'a str, &'a str)> {
        let (key, known): (_, BTreeSet<_>) = match self {
            Self::Resource(name, _) => {
                let names = nodes.iter().flat_map(|node| node.allocatable.iter());
                (name, names.map(|(name, _)| name).filter(|name| is_extended(name)).collect())
            }
            Self::Key(key) | Self::Label(key, _) => {
                let labels = nodes.iter().flat_map(|node| node.labels.iter());
                (key, labels.map(|(key, _)| key.as_str()).collect())
            }
        };
        let is_known = known.contains(key.as_str());
        near(key, known).filter(|_| !is_known).map(|meant| (key.as_str(), meant))
    }

    pub fn warning(&self, nodes: &[Node]) -> Diagnostic {
        let message = match self {
            Self::Resource(name, amount) => {
                format!(
                    "The pods ask for {} of {name}, and no node has any.",
                    amount_text(name, *amount)
                )
            }
            Self::Key(_) | Self::Label(..) => format!("No node has the label {}.", self.name()),
        };
        let values: BTreeSet<_> = match self {
            Self::Label(key, _) => nodes.iter().filter_map(|node| node.labels.get(key)).collect(),
            _ => BTreeSet::new(),
        };
        let hint = match values.is_empty() {
            true => self.correction(nodes).map(|(_, meant)| format!("Did you mean {meant}?")),
            false => Some(format!("The nodes have {}.", words::list(values))),
        };
        Diagnostic { hint, ..Diagnostic::warning(Code::MissingOnNodes, message) }
    }
}

/// A slip of the pen, or the same last word under another prefix.
pub fn near<'a>(wanted: &str, known: BTreeSet<&'a str>) -> Option<&'a str> {
    let last_word = |name: &str| name.rsplit('/').next().unwrap_or_default().to_owned();
    let by_word = known
        .iter()
        .copied()
        .find(|name| words::nearest(&last_word(wanted), [last_word(name).as_str()]).is_some());
    by_word.or_else(|| {
        words::nearest(wanted, known.iter().copied())
            .filter(|name| strsim::osa_distance(wanted, name) <= 2)
    })
}
