//! `apply` and `create`: new objects join the cluster, and known ones are changed.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::apply_node::{self, NodeChange};
use super::{Checked, no_words};
use crate::cluster::{Cluster, Event, WorkloadId};
use crate::controllers::{ActionKind, ControlPlane, StepDescription, install};
use crate::kubectl::{CommandError, CommandLine, live, merge};
use crate::manifest::{self, limits};
use crate::model::{Diagnostics, Kind, Node, Objects, Template, Text, Workload};
use crate::simulation::{CommandContext, Update};

/// The fields of a StatefulSet's spec that an update may not change.
const FIXED_IN_STATEFUL_SET: [&str; 3] =
    ["podManagementPolicy", "serviceName", "volumeClaimTemplates"];

struct Request {
    manifests: String,
    /// For the objects that name none.
    namespace: Option<Text>,
    may_update: bool,
}

pub fn apply(words: &[&str], line: &CommandLine, _: &Cluster) -> Checked<Update> {
    prepare(words, line, true)
}

pub fn create(words: &[&str], line: &CommandLine, _: &Cluster) -> Checked<Update> {
    prepare(words, line, false)
}

fn prepare(words: &[&str], line: &CommandLine, may_update: bool) -> Checked<Update> {
    let manifests = line.here_document.clone().ok_or_else(|| {
        CommandError::new("No file can be read from here. Put the manifest after the command: apply -f - <<EOF, its lines, then EOF.")
    })?;
    no_words(words)?;
    let namespace = line.value("namespace").filter(|name| !name.is_empty()).map(Text::from);
    Ok(Box::new(move |context| {
        read_and_apply(Request { manifests, namespace, may_update }, context)
    }))
}

fn read_and_apply(request: Request, context: CommandContext) -> Checked<StepDescription> {
    let CommandContext { plane, source, options, locator, diagnostics } = context;
    let Request { manifests, namespace, may_update } = request;
    let mut found = Diagnostics::default();
    let objects =
        manifest::read_in(namespace, manifests, source, options, locator, &mut found).objects;
    let written = apply_node::written(locator.text(source), &objects.nodes);
    let mut found = apply_node::without_capacity_warnings(found, &objects.nodes, plane.cluster());
    let fatal = found.iter().find(|diagnostic| diagnostic.is_fatal());
    let refusal = fatal.map(|diagnostic| CommandError::new(&diagnostic.message));
    let refusal =
        refusal.or_else(|| already_there(&objects, plane.cluster()).filter(|_| !may_update));
    let description =
        refusal.map_or_else(|| apply_objects(objects, written, plane, &mut found), Err);
    diagnostics.absorb(found);
    description
}

/// Why `create` is refused.
fn already_there(objects: &Objects, cluster: &Cluster) -> Option<CommandError> {
    let nodes = objects.nodes.iter().filter(|new| cluster.node_named(&new.name).is_some());
    let workloads = objects.workloads.iter().filter(|new| existing(cluster, new).is_some());
    let budgets =
        objects.budgets.iter().filter(|new| cluster.budgets.iter().any(|old| old.has_name_of(new)));
    let pods = objects.pods.iter();
    let pods =
        pods.filter(|new| cluster.pod_by_key(&format!("{}/{}", new.namespace, new.name)).is_some());
    let (kind, name) = nodes
        .map(|own| ("Node", &own.name))
        .chain(workloads.map(|own| (own.kind.name(), &own.name)))
        .chain(budgets.map(|own| ("PodDisruptionBudget", &own.name)))
        .chain(pods.map(|own| ("Pod", &own.name)))
        .next()?;
    let kind = kind.to_ascii_lowercase();
    Some(CommandError::new(format!(
        "Error from server (AlreadyExists): {kind}s {name:?} already exists"
    )))
}

fn existing(cluster: &Cluster, new: &Workload) -> Option<WorkloadId> {
    let is_same = |old: &Workload| {
        !old.is_deleted
            && old.kind == new.kind
            && old.namespace == new.namespace
            && old.name == new.name
    };
    cluster.workloads.iter().find(|(_, live)| is_same(&live.spec)).map(|(id, _)| id)
}

/// Refuses a change of an immutable field.
pub fn check_update(old: &Workload, new: &Workload) -> Checked<()> {
    let is_fixed = new.kind.facts().has_immutable_template;
    let field = match () {
        _ if is_fixed && old.template.identity() != new.template.identity() => "spec.template",
        _ if old.selector != new.selector && new.kind != Kind::ReplicationController => {
            "spec.selector"
        }
        _ => return Ok(()),
    };
    Err(immutable(new, field))
}

/// For a patch, where both sides have the same defaults.
pub fn check_patched_fields(workload: &Workload, before: &Value, after: &Value) -> Checked<()> {
    let differs = |name: &&str| before["spec"][name] != after["spec"][name];
    match FIXED_IN_STATEFUL_SET.into_iter().find(differs).filter(|_| workload.kind.has_ordinals()) {
        Some(name) => Err(immutable(workload, &format!("spec.{name}"))),
        None => Ok(()),
    }
}

fn immutable(workload: &Workload, field: &str) -> CommandError {
    let (kind, name) = (workload.kind.name(), &workload.name);
    CommandError::new(format!("The {kind} {name:?} is invalid: {field}: field is immutable"))
}

pub fn check_limits<'a>(
    workloads: impl Iterator<Item = &'a Workload>,
    nodes: &[Node],
    cluster: &Cluster,
) -> Checked<()> {
    let size = |id: WorkloadId| u64::from(cluster.workloads[id].spec.total_replicas());
    let mut pods: u64 = cluster.workloads.iter().map(|(id, _)| size(id)).sum();
    for new in workloads {
        pods += u64::from(new.total_replicas());
        pods -= existing(cluster, new).map_or(0, size);
    }
    let nodes = cluster.node_order.len()
        + nodes.iter().filter(|node| cluster.node_named(&node.name).is_none()).count();
    if pods > limits::PODS as u64 || nodes > limits::NODES {
        return Err(CommandError::new(format!(
            "The limits are {} pods and {} nodes, and this goes past them.",
            limits::PODS,
            limits::NODES
        )));
    }
    Ok(())
}

fn apply_objects(
    mut objects: Objects,
    written_nodes: BTreeMap<Text, Value>,
    plane: &mut ControlPlane,
    diagnostics: &mut Diagnostics,
) -> Result<StepDescription, CommandError> {
    check_limits(objects.workloads.iter(), &objects.nodes, plane.cluster())?;
    for new in &mut objects.workloads {
        if let Some(id) = existing(plane.cluster(), new) {
            *new = merged(id, new, plane.cluster())?;
            check_update(&plane.cluster().workloads[id].spec, new)?;
        }
    }
    let nodes = objects.nodes.iter().map(|new| NodeChange::of(new, &written_nodes, plane));
    let nodes = nodes.collect::<Checked<Vec<_>>>()?;
    let mut description = StepDescription::new(
        ActionKind::Command,
        "",
        "New objects join the cluster, and a changed pod template rolls out.",
    );
    let mut referenced = (*plane.cluster().referenced).clone();
    for new in objects.referenced.replica_autoscalers.iter() {
        let group = if new.keda.is_some() { "keda.sh" } else { "autoscaling" };
        let done = if referenced.replica_autoscalers.has(new) { "configured" } else { "created" };
        description.output.push(format!(
            "{}.{group}/{} {done}",
            new.kind().to_ascii_lowercase(),
            new.name
        ));
    }
    for (name, pool) in &objects.referenced.karpenter.pools {
        let done = match referenced.karpenter.pools.get(name) {
            Some(old) if old.written == pool.written => "unchanged",
            Some(_) => "configured",
            None => "created",
        };
        description.output.push(format!("nodepool.karpenter.sh/{name} {done}"));
    }
    referenced.absorb(std::mem::take(&mut objects.referenced));
    manifest::check_references(&objects, &referenced, diagnostics);
    if referenced != *plane.cluster().referenced {
        plane.change(|context| context.emit(Event::ReferencedObjectsSet(Rc::new(referenced))));
    }
    for node in nodes {
        description.output.push(node.make(plane));
    }
    for budget in objects.budgets {
        let is_known = plane
            .cluster()
            .budgets
            .iter()
            .any(|held| held.namespace == budget.namespace && held.name == budget.name);
        description.output.push(format!(
            "poddisruptionbudget.policy/{} {}",
            budget.name,
            if is_known { "configured" } else { "created" }
        ));
        plane.change(|context| context.emit(Event::BudgetSet(Rc::new(budget))));
    }
    let mut fresh = Vec::new();
    for new in objects.workloads {
        let (name, id) = (new.resource_name(), existing(plane.cluster(), &new));
        let done = match id {
            Some(id) => update_workload(plane, id, new),
            None => {
                fresh.push(new);
                "created"
            }
        };
        description.workload = description.workload.or(id.filter(|_| done == "configured"));
        description.output.push(format!("{name} {done}"));
    }
    let taken: rustc_hash::FxHashSet<_> =
        plane.cluster().present_pods().map(|(id, _)| plane.cluster().pod_key(id)).collect();
    objects.pods.retain(|pod| {
        let is_new = !taken.contains(&format!("{}/{}", pod.namespace, pod.name));
        description.output.push(format!(
            "pod/{} {}",
            pod.name,
            if is_new { "created" } else { "unchanged" }
        ));
        is_new
    });
    plane.change(|context| install(context, fresh, objects.pods));
    Ok(description)
}

/// What other commands have set stays, unless the new manifest or the last one names it.
fn merged(id: WorkloadId, new: &Workload, cluster: &Cluster) -> Checked<Workload> {
    let old = &cluster.workloads[id].spec;
    let (last, wanted) = (live::parsed(&old.written.applied), live::parsed(&new.written.applied));
    let (last, wanted) = (&last["spec"], &wanted["spec"]);
    let mut new = new.clone();
    new.template = Rc::new(Template { restarts: old.template.restarts, ..(*new.template).clone() });
    if !new.has_replicas && !old.has_replicas && new.kind.can_scale() {
        new.replicas = old.replicas;
    }
    if wanted["paused"].is_null() && (last["paused"].is_null() || old.written.is_stored) {
        new.update.paused = old.update.paused;
    }
    for (key, value) in old.labels.iter() {
        if !new.labels.has(key) && !old.written.applied_labels.has(key) {
            new.labels.set(key.clone(), value.clone());
        }
    }
    if old.written.patched.is_none() {
        return Ok(new);
    }
    let (mut object, mut spec) = (live::workload(&new), live::workload(old)["spec"].take());
    merge::three_way(&mut spec, last, wanted);
    // A strategy of another type would keep the stored defaults of this one.
    let strategy = live::strategy_field(new.kind);
    if wanted[strategy]["type"].as_str().is_some_and(|own| own != "RollingUpdate") {
        spec[strategy] = wanted[strategy].clone();
    }
    if new.update.paused {
        spec["paused"] = true.into();
    }
    object["spec"] = spec;
    Ok(live::changed_workload(id, &new, &object, cluster)?.object)
}

fn update_workload(plane: &mut ControlPlane, id: WorkloadId, new: Workload) -> &'static str {
    let old = plane.cluster().workloads[id].spec.clone();
    let pods_of = |own: &Workload| -> Vec<_> {
        own.templates().map(|(template, count)| (template.identity(), count)).collect()
    };
    let rollout_of =
        |own: &Workload| (own.update, own.partition(), own.progress_deadline_seconds());
    let is_same = pods_of(&new) == pods_of(&old)
        && new.groups == old.groups
        && rollout_of(&new) == rollout_of(&old)
        && (&new.labels, new.revision_history_limit) == (&old.labels, old.revision_history_limit);
    plane.change(|context| context.set_workload(id, new));
    if is_same { "unchanged" } else { "configured" }
}
