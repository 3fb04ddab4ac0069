//! Node manifests as trees to change. Those left alone keep their text.

use std::collections::BTreeSet;

use super::EditResult;
use crate::manifest::Tree;
use crate::manifest::rewrite::{comments_of, dedented, join_documents};
use crate::manifest::syntax::{self, ParsedObject};
use crate::model::{Diagnostics, Labels, Source, Span, Text};
use crate::simulation::{ClusterSource, Scenario};

#[derive(Default)]
pub struct NodeManifests {
    pub nodes: Vec<NodeText>,
    /// NodeGroups.
    pub groups: Vec<NodeText>,
    /// Documents of any other kind.
    others: Vec<String>,
    /// The text that they are from has an error.
    is_incomplete: bool,
}

#[derive(Clone)]
pub struct NodeText {
    tree: Tree,
    comments: String,
    /// `None` once the tree has changed.
    written: Option<String>,
}

/// A document, with the places of its objects and whether each is a Node.
type DocumentOutline = (Span, Vec<(Span, bool)>);

impl NodeText {
    fn new(text: &str, ParsedObject { mut tree, document, in_list }: ParsedObject) -> Self {
        let written = Some(&text[document.range()])
            .filter(|_| !in_list && !text[tree.span.start as usize..].starts_with('{'))
            .map(dedented);
        if let Some(metadata) = tree.get_mut("metadata") {
            metadata.remove("managedFields");
        }
        Self { tree, comments: written.as_deref().map(comments_of).unwrap_or_default(), written }
    }

    pub fn of(tree: Tree) -> Self {
        Self { tree, comments: String::new(), written: None }
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn edit(&mut self) -> &mut Tree {
        self.written = None;
        &mut self.tree
    }

    pub fn add_comment(&mut self, comment: &str) {
        self.written = None;
        self.comments += &format!("{comment}\n");
    }

    pub fn name(&self) -> &str {
        self.tree.str_at(&["metadata", "name"]).unwrap_or_default()
    }

    pub fn labels(&self) -> Labels {
        self.tree.dig(&["metadata", "labels"]).map(Tree::to_labels).unwrap_or_default()
    }

    /// Labels that stay keep their order.
    pub fn relabel(&mut self, labels: &Labels) {
        if self.labels() != *labels {
            let map = self.edit().reach(&["metadata", "labels"]);
            map.entries_mut().retain(|entry| labels.has(&entry.key));
            labels.iter().for_each(|(key, value)| map.set_text(&[key], value.clone()));
        }
    }

    /// Without what identifies the original in its cluster.
    pub fn copy(&self) -> Self {
        let mut tree = self.tree.clone();
        tree.reach(&["metadata"])
            .entries_mut()
            .retain(|entry| entry.key == "name" || entry.key == "labels");
        Self::of(tree)
    }

    pub fn allocatable(&self, resource: &str) -> Option<&Text> {
        self.tree
            .dig(&["status", "allocatable"])
            .or(self.tree.dig(&["status", "capacity"]))?
            .get(resource)?
            .as_text()
    }

    /// Sets both allocatable and capacity, where the node has both.
    pub fn set_allocatable(&mut self, resource: &str, amount: Option<&str>) {
        let status = self.edit().reach(&["status"]);
        let has_capacity = status.has("capacity");
        let lists = [
            ("allocatable", status.has("allocatable") || !has_capacity),
            ("capacity", has_capacity),
        ];
        for (list, _) in lists.into_iter().filter(|(_, applies)| *applies) {
            match amount {
                Some(amount) => status.set_text(&[list, resource], amount),
                None => drop(status.reach(&[list]).remove(resource)),
            }
        }
    }

    fn write(&self) -> String {
        self.written.clone().unwrap_or_else(|| {
            let mut tree = self.tree.clone();
            tree.entries_mut().retain(|entry| !entry.tree.is_blank());
            tree.entries_mut().sort_by_key(|entry| {
                ["apiVersion", "kind", "metadata", "spec"]
                    .iter()
                    .position(|key| *key == entry.key)
                    .unwrap_or(4)
            });
            self.comments.clone() + &syntax::to_yaml(&tree)
        })
    }
}

fn is_node(object: &ParsedObject) -> bool {
    object.tree.str_at(&["kind"]) == Some("Node")
}

impl NodeManifests {
    pub fn read(text: &str) -> EditResult<Self> {
        let (mut node_manifests, mut diagnostics) = (Self::default(), Diagnostics::default());
        let text = &syntax::tidy(text, Source::Nodes, &mut diagnostics);
        syntax::read(
            text,
            Source::Nodes,
            &mut diagnostics,
            &mut |object, _| match is_node(&object) {
                true => node_manifests.nodes.push(NodeText::new(text, object)),
                false if object.tree.str_at(&["kind"]) == Some("NodeGroup") => {
                    node_manifests.groups.push(NodeText::new(text, object))
                }
                false if object.in_list => {
                    node_manifests.others.push(syntax::to_yaml(&object.tree))
                }
                false => node_manifests.others.push(text[object.document.range()].into()),
            },
        );
        if diagnostics.is_fatal() {
            Err("Fix the error in the Nodes tab first.".into())
        } else {
            Ok(node_manifests)
        }
    }

    /// The Nodes among tidy manifests, and the documents that they were in.
    pub fn of_pasted(text: &str) -> (Self, Vec<DocumentOutline>) {
        let (mut node_manifests, mut documents) = (Self::default(), Vec::<DocumentOutline>::new());
        let mut diagnostics = Diagnostics::default();
        syntax::read(text, Source::Manifests, &mut diagnostics, &mut |parsed, _| {
            let object = (parsed.tree.span, is_node(&parsed));
            match documents.last_mut().filter(|(document, _)| *document == parsed.document) {
                Some((_, objects)) => objects.push(object),
                None => documents.push((parsed.document, vec![object])),
            }
            node_manifests.nodes.extend(object.1.then(|| NodeText::new(text, parsed)));
        });
        node_manifests.is_incomplete = diagnostics.is_fatal();
        documents.retain(|(_, objects)| objects.iter().any(|(_, is_node)| *is_node));
        (node_manifests, documents)
    }

    /// Of two nodes with one name, the newer stays.
    fn joined(mut self, newer: Self) -> Self {
        let names: BTreeSet<_> = newer.nodes.iter().map(NodeText::name).collect();
        self.nodes.retain(|node| !names.contains(node.name()));
        self.nodes.extend(newer.nodes);
        self
    }

    pub fn write(&self) -> String {
        let edited = self.nodes.iter().chain(&self.groups).map(NodeText::write);
        join_documents(edited.chain(self.others.iter().cloned()))
    }

    pub fn position(&self, name: &str) -> EditResult<usize> {
        self.nodes.iter().position(|node| node.name() == name).ok_or_else(|| {
            format!("{name} is not in the starting cluster. A node that a command adds is changed in that command.")
        })
    }
}

/// Makes the Nodes among the manifests the cluster, and returns how many they are. When `joining`,
/// Nodes of the user's own stay.
pub fn adopt(scenario: &mut Scenario, joining: bool) -> EditResult<usize> {
    if !scenario.manifests.contains("Node") {
        return Ok(0);
    }
    let text = syntax::tidy(&scenario.manifests, Source::Manifests, &mut Diagnostics::default())
        .into_owned();
    let (mut node_manifests, documents) = NodeManifests::of_pasted(&text);
    if node_manifests.is_incomplete && !node_manifests.nodes.is_empty() {
        return Err("Fix the error in the manifests first: their Nodes cannot all be read.".into());
    }
    if node_manifests.nodes.is_empty() {
        return Ok(0);
    }
    let (mut rest, mut position) = (String::new(), 0);
    for cut in documents.iter().flat_map(|document| cuts(&text, document)) {
        rest += &text[position..cut.start.max(position)];
        position = cut.end.max(position);
    }
    rest += &text[position..];
    let rest = rest.trim_end();
    scenario.manifests =
        format!("{}\n", rest.strip_suffix("---").unwrap_or(rest).trim_end()).into();
    let count = node_manifests.nodes.len();
    match &scenario.cluster {
        ClusterSource::Nodes(own) if joining => {
            node_manifests = NodeManifests::read(own)?.joined(node_manifests)
        }
        _ => scenario.vacant.clear(),
    }
    scenario.cluster = ClusterSource::Nodes(node_manifests.write().into());
    scenario.pins.retain(|pin| node_manifests.position(&pin.node).is_ok());
    Ok(count)
}

/// Cutting from one item's start to the next's leaves a valid list, in JSON and in YAML.
fn cuts(text: &str, (document, objects): &DocumentOutline) -> Vec<std::ops::Range<usize>> {
    let Some(last_kept) = objects.iter().rposition(|(_, is_node)| !is_node) else {
        let after = &text[document.end as usize..];
        let separator = after
            .split_inclusive('\n')
            .next()
            .filter(|line| line.trim() == "---")
            .map_or(0, str::len);
        return std::iter::once(document.start as usize..document.end as usize + separator)
            .collect();
    };
    let leading = objects[..=last_kept]
        .windows(2)
        .filter(|pair| pair[0].1)
        .map(|pair| pair[0].0.start..pair[1].0.start);
    let trailing = objects[last_kept].0.end..objects[objects.len() - 1].0.end;
    leading.chain([trailing]).map(|cut| cut.start as usize..cut.end as usize).collect()
}
