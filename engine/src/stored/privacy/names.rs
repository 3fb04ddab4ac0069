//! Gives nodes, namespaces and images neutral names, the same wherever they stand.

use std::collections::{BTreeMap, BTreeSet};

use crate::kubectl;
use crate::manifest::replace::{Word, replace_words};
use crate::model::{CheckAnnotations, keys};
use crate::simulation::{ClusterSource, Scenario};
use crate::stored::Document;

const NAMESPACE_LABEL: &str = "kubernetes.io/metadata.name";
const BUILT_IN_NAMESPACES: [&str; 2] = ["default", "kube-system"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Node,
    /// A hostname label that is not its node's name.
    Host,
    Namespace,
    Image,
}

struct NewNames(BTreeMap<Sort, BTreeMap<String, String>>);

pub fn replace_names(document: &mut Document) {
    let mut found = BTreeMap::<Sort, BTreeSet<String>>::new();
    for scenario in document.scenarios_mut() {
        edit_words(scenario, &mut |sort, name| {
            found.entry(sort?).or_default().insert(name.into());
            None
        });
    }
    let names = NewNames::new(found);
    for scenario in document.scenarios_mut() {
        edit_words(scenario, &mut |sort, name| names.of(sort, name));
        for pin in &mut scenario.pins {
            (pin.pod, pin.node) = (names.pod(&pin.pod), names.with_nodes(&pin.node));
        }
    }
    document.view.pod = document.view.pod.as_deref().map(|pod| names.pod(pod));
    // Either may name nodes, and both only say what is unfolded.
    document.view.unfolded.clear();
    document.view.pages.clear();
}

/// `new_name` is given each word, with its sort where it defines or plainly is such a name.
fn edit_words(
    scenario: &mut Scenario,
    new_name: &mut dyn FnMut(Option<Sort>, &str) -> Option<String>,
) {
    let mut new_word = |sort: Option<Sort>, text: &str| {
        // An image keeps its tag, so that its versions stay apart.
        let name_start = text.rfind('/').unwrap_or(0);
        let tag = text[name_start..].find([':', '@']).filter(|_| sort == Some(Sort::Image));
        let (name, tag) = text.split_at(tag.map_or(text.len(), |at| name_start + at));
        Some(new_name(sort, name)? + tag)
    };
    let mut in_manifests = |text: &str| {
        replace_words(text, &mut |word| {
            new_word(sort_of(&word), word.text).filter(|_| !word.is_key)
        })
    };
    scenario.manifests = in_manifests(&scenario.manifests).into();
    if let ClusterSource::Nodes(nodes) = &mut scenario.cluster {
        *nodes = in_manifests(nodes).into();
    }
    for command in &mut scenario.commands {
        let (head, manifests, end) = kubectl::split_at_manifests(command);
        *command = [head, &in_manifests(manifests), end].concat();
    }
    for command in &mut scenario.commands {
        let sets_image = command.contains("set image");
        *command = kubectl::replace_arguments(command, &mut |before, word| {
            let sort = match before.trim_end_matches([' ', '=']).rsplit(' ').next() {
                _ if before.replace(' ', "").ends_with(r#""image":""#) => Some(Sort::Image),
                Some("-n" | "--namespace") => Some(Sort::Namespace),
                Some(key) if sets_image && before.ends_with('=') && !key.starts_with('-') => {
                    Some(Sort::Image)
                }
                _ => None,
            };
            new_word(sort, word)
        });
    }
    if scenario.manifests.contains(CheckAnnotations::EXPECT) {
        scenario.manifests = in_expectations(&scenario.manifests, &mut new_word).into();
    }
    for statement in &mut scenario.expect {
        *statement = in_expectations(statement, &mut new_word);
    }
}

/// An expectation names a node in `pods in NODE: 2`.
fn in_expectations(
    text: &str,
    new_word: &mut dyn FnMut(Option<Sort>, &str) -> Option<String>,
) -> String {
    const MEASURE: &str = "pods in ";
    let mut pieces = text.split(MEASURE);
    let mut new = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_at(piece.find([' ', ':']).unwrap_or(0));
        new.extend([MEASURE, new_word(None, name).as_deref().unwrap_or(name), rest]);
    }
    new
}

fn sort_of(word: &Word) -> Option<Sort> {
    let is_own_name = word.path == ["metadata", "name"];
    match word.kind {
        _ if word.is_key => None,
        "Node" if is_own_name => Some(Sort::Node),
        "Node" if word.is_under(keys::HOSTNAME) => Some(Sort::Host),
        "Node" if word.path == ["status", "images", "names"] => Some(Sort::Image),
        "Namespace" if is_own_name => Some(Sort::Namespace),
        _ if word.is_under("image") => Some(Sort::Image),
        _ => ["namespace", "namespaces", NAMESPACE_LABEL]
            .iter()
            .any(|key| word.is_under(key))
            .then_some(Sort::Namespace),
    }
}

impl NewNames {
    /// Numbered in their old order, since ties between nodes go by name.
    fn new(mut found: BTreeMap<Sort, BTreeSet<String>>) -> Self {
        let nodes = found.get(&Sort::Node).cloned().unwrap_or_default();
        found.entry(Sort::Host).or_default().retain(|host| !nodes.contains(host));
        found
            .entry(Sort::Namespace)
            .or_default()
            .retain(|it| !BUILT_IN_NAMESPACES.contains(&&**it));
        let numbered = |(sort, names): (Sort, BTreeSet<String>)| {
            let (stem, width) = (
                ["node", "host", "namespace", "image"][sort as usize],
                names.len().to_string().len(),
            );
            let new = (1..).map(|number| format!("{stem}-{number:0width$}"));
            (sort, names.into_iter().filter(|name| !name.is_empty()).zip(new).collect())
        };
        Self(found.into_iter().map(numbered).collect())
    }

    fn get(&self, sort: Sort, name: &str) -> Option<&String> {
        self.0.get(&sort)?.get(name)
    }

    fn of(&self, sort: Option<Sort>, name: &str) -> Option<String> {
        match sort {
            Some(sort @ (Sort::Namespace | Sort::Image)) => self.get(sort, name).cloned(),
            _ => Some(self.with_nodes(name)).filter(|new| new != name),
        }
    }

    /// A node's name also ends those of its static pods, and follows `node/` in a command.
    fn with_nodes(&self, text: &str) -> String {
        let mut starts =
            [0].into_iter().chain(text.match_indices(['-', '/']).map(|(at, _)| at + 1));
        let replaced = starts.find_map(|at| {
            let new = self.get(Sort::Node, &text[at..]).or(self.get(Sort::Host, &text[at..]))?;
            Some([&text[..at], new].concat())
        });
        replaced.unwrap_or_else(|| text.into())
    }

    /// `namespace/name`, or a replica's pin name.
    fn pod(&self, id: &str) -> String {
        let (namespace, rest) = id.split_once('/').unwrap_or(("", id));
        let namespace = self.get(Sort::Namespace, namespace).map_or(namespace, String::as_str);
        format!("{namespace}/{}", self.with_nodes(rest))
    }
}
