//! The workloads whose pods have roles, and PodGroups.

mod job_set;
mod kubeflow;
mod leader_worker_set;
mod ray_cluster;
mod volcano;

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{At, metadata, workload, written};
use crate::manifest::limits;
use crate::model::{
    DEFAULT_SCHEDULER, Diagnostic, Kind, KindSpec, Labels, PodSet, ReferencedObjects, Role,
    Selector, Strategy, Template, Text, Workload,
};

pub use job_set::job_set;
pub use kubeflow::training_job;
pub use leader_worker_set::leader_worker_set;
pub use ray_cluster::ray_cluster;
pub use volcano::volcano_job;

/// A role as it is read, before it joins a workload.
struct ReadRole {
    role: Role,
    template: Template,
    count: u32,
}

impl ReadRole {
    fn new(role: Role, template: At, count: u32, kind: Kind) -> Self {
        if !template.get("spec").exists() {
            template.get("spec").required("");
        }
        let template = Template { name: role.name.clone(), ..workload::template(template, kind) };
        Self { role, template, count }
    }
}

/// The role with the most pods gives the main template. `list` is where the roles are written.
fn assemble(object: At, kind_spec: KindSpec, list: At, mut roles: Vec<ReadRole>) -> Workload {
    check_roles(list, &mut roles);
    let main = (0..roles.len()).max_by_key(|index| roles[*index].count);
    let (roles, mut sets): (Vec<_>, Vec<_>) = (roles.into_iter())
        .map(|own| (own.role, PodSet { count: own.count, template: Rc::new(own.template) }))
        .unzip();
    let main =
        main.map_or(PodSet { count: 0, template: Rc::default() }, |index| sets.remove(index));
    let (namespace, name) = metadata::namespaced_name(object);
    let mut workload = Workload::new(kind_spec, namespace, name, main.template);
    workload.replicas = main.count;
    workload.other_templates = sets;
    workload.groups.roles = roles;
    workload.update.strategy = Strategy::OnDelete;
    workload.span = object.span();
    workload.stored.owner = metadata::owner(object);
    let label = workload.kind.group_labels().map(|keys| (keys.workload, workload.name.clone()));
    workload.selector = Selector::of(&Labels::from_iter(label));
    written::keep(object, &mut workload);
    if workload.total_replicas() as usize > limits::PODS {
        list.report(Diagnostic::past_limit("pods", limits::PODS));
    }
    workload
}

fn check_roles(list: At, roles: &mut Vec<ReadRole>) {
    if roles.is_empty() {
        list.required("");
    }
    if roles.len() > limits::WORKLOADS_OF_A_RESOURCE {
        let limit = limits::WORKLOADS_OF_A_RESOURCE;
        list.report(Diagnostic::past_limit("pod templates of one resource", limit));
        roles.truncate(limit);
    }
    let mut names = BTreeSet::new();
    for own in roles.iter().filter(|own| !names.insert(&own.role.name)) {
        list.duplicate(list.path(), own.role.name.as_str());
    }
}

fn required_name(field: At) -> Text {
    if field.str().is_empty() {
        field.required("");
    }
    field.text()
}

/// Kueue decides when a workload in one of its queues runs, whatever the field says.
fn is_suspended(object: At, suspend: At) -> bool {
    suspend.is_true() && !object.dig(&["metadata", "labels", "kueue.x-k8s.io/queue-name"]).exists()
}

/// Whether one of these conditions holds.
fn has_condition(object: At, kinds: [&str; 2]) -> bool {
    let mut conditions = kinds.into_iter().filter_map(|kind| metadata::condition(object, kind));
    conditions.any(|condition| condition.get("status").str() == "True")
}

/// `owner` holds the field.
fn warn_of<'a>(owner: At<'a, '_>, field: &'a str, instead: &str) {
    let at = owner.get(field);
    if at.tree().is_some_and(|tree| !tree.is_blank()) {
        at.report(Diagnostic::not_simulated(at.path(), instead));
    }
}

pub fn pod_group(object: At, referenced: &mut ReferencedObjects) {
    let spec = object.get("spec");
    // Volcano writes these two into every PodGroup that it makes.
    if !metadata::is_stored(object) {
        warn_of(spec, "minResources", "only minMember holds the pods back");
        warn_of(spec, "minTaskMember", "only minMember holds the pods back");
    }
    for field in ["networkTopology", "subGroupPolicy"] {
        warn_of(spec, field, "the pods are not kept close together");
    }
    referenced
        .pod_groups
        .insert(metadata::namespaced_name(object), spec.get("minMember").count_or(1));
}

/// The PodGroup that a Pod or a template names. kube-scheduler ignores Volcano's annotation.
pub fn pod_group_name(owner: At) -> Text {
    let by_label = owner.dig(&["metadata", "labels", "scheduling.x-k8s.io/pod-group"]).non_empty();
    by_label.unwrap_or_else(|| match owner.dig(&["spec", "schedulerName"]).str() {
        "" | DEFAULT_SCHEDULER => Text::default(),
        _ => metadata::annotation(owner, "scheduling.k8s.io/group-name").into(),
    })
}
