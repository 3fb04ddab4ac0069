//! Finds the pods of a group's workload in a dump, whatever Jobs or StatefulSets stand between.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::cluster::{Cluster, RevisionId, WorkloadId};
use crate::controllers::Context;
use crate::controllers::context::spec_key;
use crate::manifest::DUMP_COMMAND;
use crate::model::group_keys::GroupLabels;
use crate::model::{Code, Diagnostic, Kind, Labels, Pod, Text, Workload};

/// The key of a label that names a workload, a namespace, and the workload's name.
type OwnerName = (&'static str, Text, Text);

fn name_of(workload: &Workload) -> Option<OwnerName> {
    let key = workload.kind.group_labels()?.workload;
    Some((key, workload.namespace.clone(), workload.name.clone()))
}

fn names_in<'a>(namespace: &'a Text, labels: &'a Labels) -> impl Iterator<Item = OwnerName> + 'a {
    let keys = Kind::all().filter_map(Kind::group_labels).map(|own| own.workload);
    keys.filter_map(|key| Some((key, namespace.clone(), labels.get(key)?.clone())))
}

/// Without the StatefulSets and Jobs that a LeaderWorkerSet or a JobSet among them has made.
pub fn without_children(mut workloads: Vec<Workload>) -> Vec<Workload> {
    let parents: BTreeSet<_> = workloads.iter().filter_map(name_of).collect();
    workloads.retain(|own| {
        !matches!(own.kind, Kind::StatefulSet | Kind::Job)
            || own.stored.owner.is_none()
            || !names_in(&own.namespace, &own.template.labels).any(|name| parents.contains(&name))
    });
    workloads
}

#[derive(Default)]
pub struct GroupOwners(FxHashMap<OwnerName, WorkloadId>);

impl GroupOwners {
    pub fn new(cluster: &Cluster) -> Self {
        let all = cluster.workloads.iter();
        Self(all.filter_map(|(id, live)| Some((name_of(&live.spec)?, id))).collect())
    }

    /// Warns if the pod's labels name a workload that the input lacks.
    pub fn warn_if_missing(&self, context: &mut Context, pod: &Pod) {
        let Some(name) = names_in(&pod.namespace, &pod.labels).next() else { return };
        if !self.0.contains_key(&name) {
            let (key, _, name) = name;
            let message = format!(
                "The workload of the pods with {key}={name} is not in the input, so they do not restart or count as groups."
            );
            let warning = Diagnostic::warning(Code::MissingObject, message);
            context.diagnostics.add(warning.command(DUMP_COMMAND).at(spec_key(pod.lines.spec)));
        }
    }

    /// The pod is taken to have its role's current template.
    pub fn owner_of(&self, context: &mut Context, pod: &Pod) -> Option<(WorkloadId, RevisionId)> {
        if self.0.is_empty() || pod.owner.is_none() {
            return None;
        }
        let id = *names_in(&pod.namespace, &pod.labels).find_map(|name| self.0.get(&name))?;
        let workload = context.cluster.workloads[id].spec.clone();
        let role = workload.role_by_labels(&pod.labels)?;
        let template = workload.role_sets().find(|set| set.role.name == role.name)?.template;
        let GroupLabels { replica, .. } = workload.kind.group_labels()?;
        // KubeRay labels a replica's hosts only behind a feature gate. Without it they stand alone.
        if workload.kind == Kind::RayCluster
            && role.size.is_some()
            && replica.is_some_and(|key| !pod.labels.has(key))
        {
            let mut changed = (*workload).clone();
            let roles = changed.groups.roles.iter_mut();
            roles.filter(|own| own.name == role.name).for_each(|own| own.size = None);
            context.set_workload(id, changed);
        }
        let revision = context.cluster.revision_of(id, template).unwrap_or_else(|| {
            let hash = pod.labels.get(workload.revision_key).cloned();
            context.add_revision(id, template.clone(), hash, Some(1))
        });
        Some((id, revision))
    }
}
