//! Makes a zone or a pool autoscaled, and keeps its NodeGroups in step with its nodes.

use indexmap::IndexMap;

use super::layout::{Layout, PLACE_KEYS, is_in, items_name, whereabouts};
use super::node_manifests::NodeText;
use super::{EditResult, GroupSizes, Item, SizeBound};
use crate::manifest::{Tree, limits};
use crate::model::{Labels, NODE_GROUP_LABEL, Span, Text, keys, names, words};
use crate::simulation::{Place, Replay, Run};

const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
const KARPENTER_POOL: &str = "karpenter.sh/nodepool";
const LEAST_MAX_SIZE: usize = 5;
const TEMPLATE: &[&str] = &["spec", "template"];

/// Of each group in a place, at the start of the run.
pub fn inspect_groups(run: &Run, place: &Place) -> Vec<GroupSizes> {
    let cluster = Replay::at_step(run, 0).cluster;
    let groups = cluster.referenced.cluster_autoscaler.groups.values();
    let within = groups.filter(|group| is_in(place, &group.template.labels));
    within.map(|group| GroupSizes { min: group.min_size, max: group.max_size }).collect()
}

/// A NodeGroup's template, with the label that its members have.
fn template_of(group: &NodeText) -> NodeText {
    let tree = group.tree().dig(TEMPLATE).cloned();
    let mut template = NodeText::of(tree.unwrap_or_else(|| Tree::map([], Span::default())));
    template.relabel(&template.labels().with(NODE_GROUP_LABEL, group.name()));
    template
}

fn set_template(group: &mut NodeText, mut template: NodeText) {
    let tree = template.edit();
    tree.reach(&["metadata", "labels"]).remove(NODE_GROUP_LABEL);
    tree.entries_mut().retain(|entry| !entry.tree.is_blank());
    group.edit().set(TEMPLATE, tree.clone());
}

fn leave_group(node: &mut NodeText) {
    node.edit().reach(&["metadata", "labels"]).remove(NODE_GROUP_LABEL);
}

fn is_member(node: &NodeText, group: &NodeText) -> bool {
    node.labels().get(NODE_GROUP_LABEL).is_some_and(|name| name == group.name())
}

/// Nodes are of one group if they are in the same place and are the same kind of machine.
fn likeness(node: &NodeText) -> (Labels, Vec<Option<String>>) {
    let labels = node.labels();
    let amounts = [keys::CPU, keys::GPU].map(|name| node.allocatable(name));
    let taints = own_taints(node).into_iter().map(|it| it.str_at(&["key"]).map(str::to_owned));
    let kind =
        [labels.get(INSTANCE_TYPE), labels.get(keys::GPU_PRODUCT)].into_iter().chain(amounts);
    let kind = kind.map(|text| text.map(ToString::to_string)).chain(taints);
    (whereabouts(&labels, None), kind.collect())
}

/// Without those that tell of one node's state.
fn own_taints(node: &NodeText) -> Vec<Tree> {
    let all = node.tree().dig(&["spec", "taints"]).map_or(&[][..], Tree::items).iter();
    let is_state = |key: &str| key.starts_with("node.kubernetes.io/");
    all.filter(|taint| !taint.str_at(&["key"]).is_some_and(is_state)).cloned().collect()
}

/// `models` are alike, and at least one. `size` of them are its members.
fn new_group(name: &str, models: &[&NodeText], size: usize) -> NodeText {
    let (span, all) = (Span::default(), models.iter().map(|it| it.labels()).collect::<Vec<_>>());
    let is_shared = |(key, value): &(&Text, &Text)| {
        *key != keys::HOSTNAME && all.iter().all(|labels| labels.get(key) == Some(*value))
    };
    let shared = all[0].iter().filter(is_shared).map(|(key, value)| (key.clone(), value.clone()));
    let mut template = Tree::map([], span);
    template.set(&["metadata", "labels"], Tree::of_labels(&shared.collect(), span));
    let taints = own_taints(models[0]);
    if !taints.is_empty() {
        template.set(&["spec", "taints"], Tree::list(taints, span));
    }
    let room = |list| models[0].tree().dig(&["status", list]);
    if let Some(room) = room("allocatable").or(room("capacity")) {
        template.set(&["status", "allocatable"], room.clone());
    }
    let mut group = Tree::map([], span);
    group.set_text(&["apiVersion"], "skewlab/v1");
    group.set_text(&["kind"], "NodeGroup");
    group.set_text(&["metadata", "name"], name);
    group.set(&["spec", "minSize"], Tree::plain(size.min(1), span));
    group.set(&["spec", "maxSize"], Tree::plain(LEAST_MAX_SIZE.max(2 * size), span));
    let mut group = NodeText::of(group);
    set_template(&mut group, NodeText::of(template));
    group
}

impl Layout {
    pub fn template_labels(&self) -> impl Iterator<Item = Labels> {
        self.node_manifests.groups.iter().map(|group| template_of(group).labels())
    }

    pub fn set_autoscaled(&mut self, place: &Place, is_on: bool) -> EditResult {
        let name = items_name(&[Item::Group(place.clone())]);
        if !is_on {
            self.require_groups(place)?;
            self.remove_groups(place);
            return Ok(format!("{name} is no longer autoscaled."));
        }
        let mut kinds = IndexMap::<_, Vec<usize>>::new();
        let within = self.nodes_in(place);
        for &index in &within {
            let node = &self.node_manifests.nodes[index];
            let is_taken = node.labels().has(KARPENTER_POOL)
                || self.node_manifests.groups.iter().any(|group| is_member(node, group));
            if !is_taken {
                kinds.entry(likeness(node)).or_default().push(index);
            }
        }
        if self.node_manifests.groups.len() + kinds.len().max(1) > limits::NODE_GROUPS {
            return Err(format!("A cluster is limited to {} node groups.", limits::NODE_GROUPS));
        }
        if within.is_empty() {
            let model = self.node_like_others(place)?;
            let group = new_group(&self.free_group_name(&model.labels()), &[&model], 0);
            self.node_manifests.groups.push(group);
        } else if kinds.is_empty() {
            return Err(format!("The nodes of {name} already belong to an autoscaler."));
        }
        let count = kinds.len().max(1);
        kinds.into_values().for_each(|members| self.add_group(&members));
        Ok(format!("{name} is autoscaled, as {}.", words::count(count, "node group")))
    }

    fn add_group(&mut self, members: &[usize]) {
        let models: Vec<_> =
            members.iter().map(|index| &self.node_manifests.nodes[*index]).collect();
        let name = self.free_group_name(&models[0].labels());
        let group = new_group(&name, &models, members.len());
        self.node_manifests.groups.push(group);
        for index in members {
            let node = &mut self.node_manifests.nodes[*index];
            node.relabel(&node.labels().with(NODE_GROUP_LABEL, &name));
        }
    }

    /// "group-a1" in rack-a1.
    fn free_group_name(&self, labels: &Labels) -> String {
        let place = PLACE_KEYS.iter().rev().find_map(|key| labels.get(key));
        let tail = place.and_then(|name| names::slug(name.rsplit('-').next()?));
        let tail: String = tail.unwrap_or_default().chars().take(20).collect();
        let numbered = (2..).map(|number| format!("group{number}-{tail}"));
        let all = std::iter::once(format!("group-{tail}")).chain(numbered);
        let mut all = all.map(|name| name.trim_end_matches(['-', '.']).to_owned());
        let groups = &self.node_manifests.groups;
        all.find(|name| groups.iter().all(|group| group.name() != name)).unwrap_or_default()
    }

    pub fn has_groups(&self, place: &Place) -> bool {
        self.template_labels().any(|labels| is_in(place, &labels))
    }

    fn require_groups(&self, place: &Place) -> EditResult<()> {
        match self.has_groups(place) {
            true => Ok(()),
            false => Err("These NodeGroups are among the manifests. Change them there.".into()),
        }
    }

    pub fn remove_groups(&mut self, place: &Place) {
        let is_within = |group: &mut NodeText| is_in(place, &template_of(group).labels());
        for group in self.node_manifests.groups.extract_if(.., is_within) {
            let nodes = self.node_manifests.nodes.iter_mut();
            nodes.filter(|node| is_member(node, &group)).for_each(leave_group);
            self.vacant.push(whereabouts(&template_of(&group).labels(), None));
        }
    }

    /// The other bound gives way.
    pub fn set_group_size(&mut self, place: &Place, bound: SizeBound, text: &str) -> EditResult {
        self.require_groups(place)?;
        let size = text.parse::<usize>().ok().filter(|size| *size <= limits::NODES);
        let size =
            size.ok_or_else(|| format!("Write a whole number from 0 to {}.", limits::NODES))?;
        let groups = self.node_manifests.groups.iter_mut();
        for group in groups.filter(|group| is_in(place, &template_of(group).labels())) {
            let spec = group.edit().reach(&["spec"]);
            let old = |key| spec.get(key).and_then(Tree::as_integer).unwrap_or(0).max(0) as usize;
            let (min, max) = match bound {
                SizeBound::Min => (size, size.max(old("maxSize"))),
                SizeBound::Max => (size.min(old("minSize")), size),
            };
            spec.set(&["minSize"], Tree::plain(min, spec.span));
            spec.set(&["maxSize"], Tree::plain(max, spec.span));
        }
        let which = if bound == SizeBound::Min { "minSize" } else { "maxSize" };
        Ok(format!("Set {which} to {size} in {}.", items_name(&[Item::Group(place.clone())])))
    }

    pub fn relabel_groups(&mut self, place: &Place, change: impl Fn(&mut Labels)) {
        for group in &mut self.node_manifests.groups {
            let mut template = template_of(group);
            let mut labels = template.labels();
            if is_in(place, &labels) {
                change(&mut labels);
                template.relabel(&labels);
                set_template(group, template);
            }
        }
    }

    /// A node that has been put in another place than its group is no longer part of it.
    pub fn leave_distant_group(&mut self, index: usize) {
        let node = &mut self.node_manifests.nodes[index];
        let group = self.node_manifests.groups.iter().find(|group| is_member(node, group));
        let home = group.map(|group| whereabouts(&template_of(group).labels(), None));
        let labels = node.labels();
        if home.is_some_and(|home| home.iter().any(|(key, value)| labels.get(key) != Some(value))) {
            leave_group(node);
        }
    }

    /// A change to all the members of a group is also one to the nodes that it will add.
    pub fn change_templates(
        &mut self,
        changed: &[String],
        change: impl Fn(&mut NodeText) -> EditResult,
    ) -> EditResult<()> {
        for group in &mut self.node_manifests.groups {
            let mut members = self.node_manifests.nodes.iter().filter(|it| is_member(it, group));
            if members.clone().next().is_some()
                && members.all(|node| changed.iter().any(|name| name == node.name()))
            {
                let mut template = template_of(group);
                change(&mut template)?;
                set_template(group, template);
            }
        }
        Ok(())
    }
}
