//! An object as the API server would hand it out now, and the model of such a manifest once a
//! command has changed it. The change is read and validated as any manifest is.

use std::rc::Rc;

use serde_json::{Value, json};

use super::CommandError;
use super::output::{json::omit_empty, objects};
use crate::cluster::{Cluster, WorkloadId};
use crate::manifest::{self, Locator, Options};
use crate::model::karpenter::NodePool;
use crate::model::{
    Budget, Diagnostics, Kind, Node, Objects, Severity, Source, SpecLines, StableHash, Strategy,
    Template, TopologySpreadConstraint, Workload, WrittenWorkload, keys,
};

/// An object after a change, and the warnings that it did not have before.
pub struct Changed<T> {
    pub object: T,
    pub warnings: Vec<String>,
}

type Read<T> = Result<Changed<T>, CommandError>;

pub fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

/// A JSON pointer.
pub fn template_path(kind: Kind) -> &'static str {
    if kind == Kind::CronJob { "/spec/jobTemplate/spec/template" } else { "/spec/template" }
}

/// For the kinds that can roll.
pub fn strategy_field(kind: Kind) -> &'static str {
    if kind == Kind::Deployment { "strategy" } else { "updateStrategy" }
}

/// Init containers too.
pub fn containers_of(object: &mut Value, kind: Kind) -> impl Iterator<Item = &mut Value> {
    let spec = object.pointer_mut(template_path(kind)).and_then(|own| own.get_mut("spec"));
    let lists = spec.and_then(Value::as_object_mut).into_iter().flatten();
    let lists = lists.filter(|(name, _)| ["containers", "initContainers"].contains(&name.as_str()));
    lists.filter_map(|(_, list)| list.as_array_mut()).flatten().filter(|item| item.is_object())
}

/// What was written, with what other commands have changed since.
pub fn workload(workload: &Workload) -> Value {
    let Workload { kind, written, template, update, .. } = workload;
    let mut object = parsed(written.patched.as_ref().unwrap_or(&written.applied));
    let path = template_path(*kind);
    if let (Some(held), Some(own)) =
        (object.pointer_mut(path), parsed(&template.written.workload).pointer_mut(path))
    {
        *held = own.take();
    }
    for container in containers_of(&mut object, *kind) {
        let own = template.spec.containers.iter().find(|own| container["name"] == *own.name);
        if let Some(own) = own {
            container["image"] = own.image.as_str().into();
        }
    }
    if object["status"].is_null() {
        object = json!({"spec": object["spec"].take()});
    }
    let (group, version) = (kind.facts().group, kind.facts().version);
    object["apiVersion"] =
        if group.is_empty() { version.into() } else { format!("{group}/{version}").into() };
    object["kind"] = kind.api_kind().into();
    let cause = Some(template.written.change_cause.as_str()).filter(|cause| !cause.is_empty());
    object["metadata"] = json!({
        "name": workload.name.as_str(),
        "namespace": workload.namespace.as_str(),
        "labels": objects::labels(&workload.labels),
        "annotations": cause.map(|cause| json!({"kubernetes.io/change-cause": cause})),
    });
    omit_empty(&mut object["metadata"]);
    let spec = &mut object["spec"];
    if kind.can_scale() {
        spec["replicas"] = workload.replicas.into();
    }
    if update.paused || spec.get("paused").is_some() {
        spec["paused"] = update.paused.into();
    }
    // The defaults of the strategy are stored, so a patch meets them.
    if kind.can_roll() && update.strategy == Strategy::RollingUpdate {
        let rolling = match kind.has_ordinals() {
            true => json!({"partition": workload.partition()}),
            false => json!({
                "maxSurge": objects::int_or_percent(update.max_surge),
                "maxUnavailable": objects::int_or_percent(update.max_unavailable),
            }),
        };
        spec[strategy_field(*kind)] = json!({"type": "RollingUpdate", "rollingUpdate": rolling});
    }
    object
}

/// `after` is a change of `old`, which is the workload `id` or is about to replace it.
pub fn changed_workload(
    id: WorkloadId,
    old: &Workload,
    after: &Value,
    cluster: &Cluster,
) -> Read<Workload> {
    let before = workload(old);
    let Changed { object: new, warnings } =
        read(&before, after, cluster, |mut objects| objects.workloads.pop())?;
    if old.kind.has_groups() {
        let unchanged = read(&before, &before, cluster, |mut objects| objects.workloads.pop())?;
        let revisions = cluster.workloads[id].revisions.len();
        return Ok(Changed {
            object: changed_roles(old, &unchanged.object, new, revisions),
            warnings,
        });
    }
    let path = template_path(old.kind);
    let template = match before.pointer(path) == after.pointer(path) {
        true => old.template.clone(),
        false => {
            let mut template = Template {
                lines: Rc::new(lines_for(&new.template, &old.template)),
                restarts: old.template.restarts,
                fingerprint: fingerprint(id, old, &new.template, cluster),
                ..(*new.template).clone()
            };
            template.written.patched_from = Some(ancestor(&old.template));
            Rc::new(template)
        }
    };
    let object = Workload {
        template,
        written: WrittenWorkload { patched: Some(new.written.applied), ..old.written.clone() },
        has_replicas: old.has_replicas,
        other_templates: old.other_templates.clone(),
        revision_key: old.revision_key,
        provenance: old.provenance,
        has_quorum: old.has_quorum,
        stored: old.stored.clone(),
        span: old.span,
        ..new
    };
    Ok(Changed { object, warnings })
}

/// For the kinds with several templates. `unchanged` is `old` as it is read from its JSON.
fn changed_roles(
    old: &Workload,
    unchanged: &Workload,
    mut new: Workload,
    revisions: usize,
) -> Workload {
    let others = new.other_templates.iter_mut().map(|set| &mut set.template);
    for template in others.chain([&mut new.template]) {
        let own_in = |workload: &Workload| {
            let mut all = workload.templates().map(|(own, _)| own);
            all.find(|own| own.name == template.name).cloned()
        };
        let is_same = own_in(unchanged).is_some_and(|own| own.identity() == template.identity());
        *template = match own_in(old) {
            Some(held) if is_same => held,
            held => {
                let held = held.unwrap_or_else(|| old.template.clone());
                Rc::new(Template {
                    lines: Rc::new(lines_for(template, &held)),
                    fingerprint: held.fingerprint.and("patch").with(revisions as u64),
                    ..(**template).clone()
                })
            }
        };
    }
    // The object's annotations and status are not in its JSON.
    for role in new.groups.roles.iter_mut().filter(|role| role.exclusive_topology.is_none()) {
        role.exclusive_topology =
            old.role(&role.name).and_then(|own| own.exclusive_topology.clone());
    }
    new.groups.has_ended = old.groups.has_ended;
    Workload {
        written: WrittenWorkload { patched: Some(new.written.applied), ..old.written.clone() },
        has_replicas: old.has_replicas,
        stored: old.stored.clone(),
        span: old.span,
        ..new
    }
}

fn ancestor(template: &Template) -> StableHash {
    template.written.patched_from.unwrap_or(template.fingerprint)
}

/// That of an equal template which the workload has had, or else a new one. It is no hash of the
/// fields, since a shared link leaves some out and must give the same pod names.
fn fingerprint(id: WorkloadId, old: &Workload, new: &Template, cluster: &Cluster) -> StableHash {
    let without_images = |template: &Template| {
        let mut object = parsed(&template.written.workload);
        containers_of(&mut object, old.kind).for_each(|container| container["image"] = Value::Null);
        object.pointer_mut(template_path(old.kind)).map(Value::take)
    };
    let (live, wanted) = (&cluster.workloads[id], without_images(new));
    let earlier = live.revisions.iter().map(|own| &cluster.revisions[*own].revision.template);
    let mut known = [&old.template, &live.spec.template].into_iter().chain(earlier);
    known
        .find(|own| ancestor(own) == ancestor(&old.template) && without_images(own) == wanted)
        .map_or(old.template.fingerprint.and("patch").with(live.revisions.len() as u64), |own| {
            own.fingerprint
        })
}

/// A changed template is in no text, so its parts point at the nearest ones that are.
fn lines_for(new: &Template, old: &Template) -> SpecLines {
    let place = |constraint: &TopologySpreadConstraint| {
        let all = || old.spec.spread.iter().zip(&old.lines.constraints);
        let found = all().find(|(own, _)| *own == constraint);
        let found = found.or_else(|| all().find(|(own, _)| own.key == constraint.key));
        found.map_or(old.lines.spec, |(_, span)| *span)
    };
    SpecLines { constraints: new.spec.spread.iter().map(place).collect(), ..(*old.lines).clone() }
}

/// Without its status, which only its kubelet writes.
pub fn node(node: &Node) -> Value {
    let mut object = objects::node_manifest(node);
    omit_empty(&mut object);
    object
}

pub fn changed_node(old: &Node, after: &Value, cluster: &Cluster) -> Read<Node> {
    let Changed { object: new, warnings } =
        read(&node(old), after, cluster, |mut objects| objects.nodes.pop())?;
    let mut object = Node { labels: new.labels, taints: new.taints, ..old.clone() };
    // The node controller puts its own taints back.
    for taint in &old.taints {
        if taint.key.starts_with("node.kubernetes.io/")
            && taint.key != keys::OUT_OF_SERVICE
            && !object.has_taint(&taint.key, taint.effect)
        {
            object.taints.push(taint.clone());
        }
    }
    if new.unschedulable != old.unschedulable {
        object.set_cordon(new.unschedulable);
    }
    Ok(Changed { object, warnings })
}

pub fn budget(budget: &Budget) -> Value {
    let mut object = objects::budget_manifest(budget);
    omit_empty(&mut object);
    object
}

pub fn changed_budget(old: &Budget, after: &Value, cluster: &Cluster) -> Read<Budget> {
    let Changed { object, warnings } =
        read(&budget(old), after, cluster, |mut objects| objects.budgets.pop())?;
    Ok(Changed { object: Budget { span: old.span, ..object }, warnings })
}

pub fn node_pool(pool: &NodePool) -> Value {
    let (name, spec) = (pool.name.as_str(), parsed(&pool.written));
    json!({"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": name}, "spec": spec})
}

pub fn changed_node_pool(old: &NodePool, after: &Value, cluster: &Cluster) -> Read<NodePool> {
    let pick = |objects: Objects| objects.referenced.karpenter.pools.into_values().next();
    let Changed { object, warnings } = read(&node_pool(old), after, cluster, pick)?;
    let object = NodePool { span: old.span, limits_span: old.limits_span, ..(*object).clone() };
    Ok(Changed { object, warnings })
}

/// A fault that the object had before is not held against the change.
fn read<T>(
    before: &Value,
    after: &Value,
    cluster: &Cluster,
    pick: impl FnOnce(Objects) -> Option<T>,
) -> Read<T> {
    let refusal = |why: &str| {
        let kind = before["kind"].as_str().unwrap_or_default();
        CommandError::new(format!("The {kind} {} is invalid: {why}", before["metadata"]["name"]))
    };
    for path in ["/apiVersion", "/kind", "/metadata/name", "/metadata/namespace"] {
        if before.pointer(path) != after.pointer(path) {
            return Err(refusal(&format!("{}: field is immutable", path[1..].replace('/', "."))));
        }
    }
    let read = |object: &Value| {
        let (mut locator, mut found) = (Locator::default(), Diagnostics::default());
        let (text, source) = (object.to_string(), Source::Command(u16::MAX));
        let objects =
            manifest::read(text, source, Options::default(), &mut locator, &mut found).objects;
        manifest::check_references(&objects, &cluster.referenced, &mut found);
        (objects, found)
    };
    let ((_, known), (objects, found)) = (read(before), read(after));
    let fresh = found.iter().filter(|new| known.iter().all(|old| old.message != new.message));
    if let Some(error) = fresh.clone().find(|new| new.severity == Severity::Error) {
        return Err(refusal(&error.message));
    }
    let warnings = fresh.filter(|new| new.severity == Severity::Warning);
    Ok(Changed {
        warnings: warnings.map(|warning| format!("Warning: {}", warning.message)).collect(),
        object: pick(objects).ok_or_else(|| refusal("it can no longer be read"))?,
    })
}
