//! Finds the object that stands for a workload.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::hidden;
use crate::manifest::Tree;
use crate::manifest::syntax::{self, ParsedObject};
use crate::model::{Kind, Span};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectName {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl ObjectName {
    pub(super) fn of(object: &Tree) -> Self {
        let text = |path: &[&str]| object.str_at(path).filter(|text| !text.is_empty());
        Self {
            kind: text(&["kind"]).unwrap_or_default().into(),
            namespace: text(&["metadata", "namespace"]).unwrap_or("default").into(),
            name: text(&["metadata", "name"]).unwrap_or_default().into(),
        }
    }
}

impl fmt::Display for ObjectName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}/{}", self.kind, self.namespace, self.name)
    }
}

pub struct Found {
    pub parsed: ParsedObject,
    /// Whether a ReplicaSet in the text holds the template that its pods were made from.
    pub has_replica_set: bool,
}

impl Found {
    /// Its document, if that is YAML with nothing to hide. It is edited as written, comments and all.
    pub fn own_document(&self, text: &str) -> Option<Span> {
        let ParsedObject { tree, document, in_list } = &self.parsed;
        let is_block = !in_list && !text[tree.span.range()].starts_with('{');
        let is_plain =
            is_block && !hidden::is_in(tree) && !text[..document.range().start].ends_with('-');
        // A ReplicaSet or the status has to tell that the pods are of an older template.
        (is_plain && (self.has_replica_set || !self.rolls_out())).then_some(*document)
    }

    pub fn rolls_out(&self) -> bool {
        kind_of(&self.parsed.tree).is_some_and(Kind::can_roll)
    }
}

/// How well an object stands for a workload, from worst to best.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Likeness {
    PodOfGroup,
    PendingPodOfGroup,
    Itself,
}

/// `None` also for a text with no pod or workload from a cluster.
pub fn find(text: &str, workload: &ObjectName) -> Option<Found> {
    let (mut best, mut is_dump, mut has_replica_set) = (None, false, false);
    syntax::read_as_written(text, &mut |parsed| {
        let Some(kind) = kind_of(&parsed.tree) else { return };
        is_dump |= is_from_cluster(&parsed.tree);
        let own = ObjectName::of(&parsed.tree);
        if own.namespace != workload.namespace {
            return;
        }
        has_replica_set |=
            kind == Kind::ReplicaSet && owners(&parsed.tree).any(|name| name == workload.name);
        let is_kind = workload.kind == own.kind || workload.kind == kind.name();
        let likeness = match () {
            _ if !is_kind => return,
            _ if own.name == workload.name => Likeness::Itself,
            _ if kind != Kind::Pod || !is_in_group(&parsed.tree, &workload.name) => return,
            _ if parsed.tree.dig(&["spec", "nodeName"]).is_none() => Likeness::PendingPodOfGroup,
            _ => Likeness::PodOfGroup,
        };
        // Of two objects with one name, the later is simulated.
        if likeness == Likeness::Itself || best.as_ref().is_none_or(|(best, _)| likeness > *best) {
            best = Some((likeness, parsed));
        }
    });
    best.filter(|_| is_dump).map(|(_, parsed)| Found { parsed, has_replica_set })
}

fn kind_of(object: &Tree) -> Option<Kind> {
    match object.str_at(&["kind"])? {
        "Rollout" => Some(Kind::Deployment),
        "Pod" => Some(Kind::Pod),
        "Job" if object.str_at(&["apiVersion"])?.contains("volcano") => Some(Kind::VolcanoJob),
        name => Kind::all().find(|kind| kind.name() == name),
    }
}

/// A `status.phase` alone does not count, since people write that by hand.
fn is_from_cluster(object: &Tree) -> bool {
    let marks = ["uid", "resourceVersion", "creationTimestamp", "ownerReferences"];
    marks.iter().any(|mark| object.dig(&["metadata", mark]).is_some())
}

fn owners(object: &Tree) -> impl Iterator<Item = &str> {
    let references = object.dig(&["metadata", "ownerReferences"]).map_or(&[][..], Tree::items);
    references.iter().filter_map(|owner| owner.str_at(&["name"]))
}

/// Pods with no known owner are a workload that has the name of their owner or their app.
fn is_in_group(pod: &Tree, group: &str) -> bool {
    let label = |key| pod.str_at(&["metadata", "labels", key]);
    owners(pod).next().or(label("app")).or(label("app.kubernetes.io/name")) == Some(group)
}
