//! `apply`: new objects join the cluster, and known ones are changed.

use std::rc::Rc;

use super::Checked;
use crate::cluster::{Cluster, Event, WorkloadId};
use crate::controllers::{ActionKind, ControlPlane, StepDescription, install};
use crate::kubectl::{CommandError, CommandLine};
use crate::manifest::{self, limits};
use crate::model::{Diagnostics, Node, Objects, Template, Workload};
use crate::simulation::{CommandContext, Update};

pub fn apply(_: &[&str], line: &CommandLine, _: &Cluster) -> Checked<Update> {
    let manifests = line.here_document.clone().ok_or_else(|| {
        CommandError::new("No file can be read from here. Put the manifest after the command: apply -f - <<EOF, its lines, then EOF.")
    })?;
    Ok(Box::new(|context| read_and_apply(manifests, context)))
}

fn read_and_apply(manifests: String, context: CommandContext) -> Checked<StepDescription> {
    let CommandContext { plane, source, options, locator, diagnostics } = context;
    let mut found = Diagnostics::default();
    let objects = manifest::read(manifests, source, options, locator, &mut found).objects;
    let fatal = found.iter().find(|diagnostic| diagnostic.is_fatal());
    let refusal = fatal.map(|diagnostic| CommandError::new(&diagnostic.message));
    let description = refusal.map_or_else(|| apply_objects(objects, plane, &mut found), Err);
    diagnostics.absorb(found);
    description
}

fn existing(cluster: &Cluster, new: &Workload) -> Option<WorkloadId> {
    let is_same = |old: &Workload| {
        old.kind == new.kind && old.namespace == new.namespace && old.name == new.name
    };
    cluster.workloads.iter().find(|(_, live)| is_same(&live.spec)).map(|(id, _)| id)
}

fn check(objects: &Objects, cluster: &Cluster) -> Result<(), CommandError> {
    let mut pods: u64 =
        cluster.workloads.iter().map(|(_, live)| u64::from(live.spec.total_replicas())).sum();
    for new in &objects.workloads {
        pods += u64::from(new.total_replicas());
        let Some(old) = existing(cluster, new).map(|id| &cluster.workloads[id].spec) else {
            continue;
        };
        pods -= u64::from(old.total_replicas());
        let is_fixed = new.kind.facts().has_immutable_template;
        if old.selector != new.selector
            || is_fixed && old.template.identity() != new.template.identity()
        {
            let field = if is_fixed { "spec.template" } else { "spec.selector" };
            return Err(CommandError::new(format!(
                "The {} {:?} is invalid: {field}: field is immutable",
                new.kind.name(),
                new.name
            )));
        }
    }
    let nodes = cluster.node_order.len()
        + objects.nodes.iter().filter(|node| cluster.node_named(&node.name).is_none()).count();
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
    plane: &mut ControlPlane,
    diagnostics: &mut Diagnostics,
) -> Result<StepDescription, CommandError> {
    check(&objects, plane.cluster())?;
    let mut description = StepDescription::new(
        ActionKind::Command,
        "",
        "New objects join the cluster, and a changed pod template rolls out.",
    );
    let mut referenced = (*plane.cluster().referenced).clone();
    referenced.absorb(std::mem::take(&mut objects.referenced));
    manifest::check_references(&objects, &referenced, diagnostics);
    if referenced != *plane.cluster().referenced {
        plane.change(|context| context.emit(Event::ReferencedObjectsSet(Rc::new(referenced))));
    }
    for node in objects.nodes {
        description.output.push(apply_node(plane, node));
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

/// Applying a Node sets what was written, and leaves what Kubernetes itself keeps on it.
fn apply_node(plane: &mut ControlPlane, mut new: Node) -> String {
    let name = new.name.clone();
    let Some(id) = plane.cluster().node_named(&name) else {
        let id = plane.cluster().nodes.next_id();
        plane.change(|context| context.set_node(id, new));
        return format!("node/{name} created");
    };
    let old = plane.cluster().nodes[id].node.clone();
    old.taints
        .iter()
        .filter(|taint| taint.key.starts_with("node.kubernetes.io/"))
        .for_each(|taint| new.add_taint(taint.clone()));
    let new = Node {
        labels: new.labels,
        taints: new.taints,
        unschedulable: new.unschedulable || old.unschedulable,
        ..(*old).clone()
    };
    let done = if new == *old { "unchanged" } else { "configured" };
    plane.change(|context| context.set_node(id, new));
    format!("node/{name} {done}")
}

fn update_workload(plane: &mut ControlPlane, id: WorkloadId, mut new: Workload) -> &'static str {
    let old = plane.cluster().workloads[id].spec.clone();
    new.template = Rc::new(Template { restarts: old.template.restarts, ..(*new.template).clone() });
    if !new.has_replicas && !old.has_replicas && new.kind.can_scale() {
        new.replicas = old.replicas;
    }
    let pods_of = |own: &Workload| -> Vec<_> {
        own.templates().map(|(template, count)| (template.identity(), count)).collect()
    };
    let rollout_of =
        |own: &Workload| (own.update, own.partition(), own.progress_deadline_seconds());
    let is_same = pods_of(&new) == pods_of(&old) && rollout_of(&new) == rollout_of(&old);
    plane.change(|context| context.set_workload(id, new));
    if is_same { "unchanged" } else { "configured" }
}
