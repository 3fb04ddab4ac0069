//! Gives each whole object to its decoder, and keeps the result.

use rustc_hash::FxHashMap;

use super::Reader;
use crate::manifest::complete::Origin;
use crate::manifest::decode::{self, At};
use crate::manifest::template_hash;
use crate::model::{Code, Diagnostic, Kind, Provenance, Text};

impl Reader {
    pub(super) fn decode(&mut self, object: At, kind: &'static str, origin: Origin) {
        let objects = &mut self.reading.objects;
        let referenced = &mut objects.referenced;
        let mut slots = Slots { positions: &mut self.positions, object, kind };
        match kind {
            "PodGroup" => decode::pod_group(object, referenced),
            "Node" => slots.keep(&mut objects.nodes, decode::node(object), |node| {
                (Text::default(), node.name.clone())
            }),
            "Pod" => {
                slots.keep(&mut objects.pods, decode::pod(object, &mut self.shared).into(), |pod| {
                    (pod.namespace.clone(), pod.name.clone())
                })
            }
            "PodDisruptionBudget" => {
                slots.keep(&mut objects.budgets, decode::budget(object), |budget| {
                    (budget.namespace.clone(), budget.name.clone())
                })
            }
            "HorizontalPodAutoscaler" => referenced
                .replica_autoscalers
                .insert(decode::horizontal_pod_autoscaler(object).into()),
            "ScaledObject" => {
                referenced.replica_autoscalers.insert(decode::scaled_object(object).into())
            }
            "NodeGroup" => {
                objects.can_launch_nodes = true;
                decode::node_group(object, &mut referenced.cluster_autoscaler)
            }
            "ClusterAutoscaler" => {
                decode::cluster_autoscaler(object, &mut referenced.cluster_autoscaler)
            }
            "ConfigMap" => decode::priority_expander(object, &mut referenced.cluster_autoscaler),
            "NodePool" => decode::node_pool(object, objects),
            "InstanceType" => decode::instance_type(object, objects),
            "Service" => decode::service(object, referenced),
            "Namespace" => decode::namespace(object, referenced),
            "LimitRange" => decode::limit_range(object, referenced),
            "ResourceQuota" => decode::resource_quota(object, referenced),
            "RuntimeClass" => decode::runtime_class(object, referenced),
            "PriorityClass" => decode::priority_class(object, referenced),
            "Topology" => decode::kueue::topology(object, &mut referenced.kueue),
            "ResourceFlavor" => decode::kueue::resource_flavor(object, &mut referenced.kueue),
            "ClusterQueue" => decode::kueue::cluster_queue(object, &mut referenced.kueue),
            "LocalQueue" => decode::kueue::local_queue(object, &mut referenced.kueue),
            "WorkloadPriorityClass" => decode::kueue::priority_class(object, &mut referenced.kueue),
            "PersistentVolumeClaim" => decode::claim(object, referenced),
            "PersistentVolume" => decode::volume(object, referenced),
            "StorageClass" => decode::storage_class(object, referenced),
            "CSINode" => decode::csi_node(object, referenced),
            "KubeSchedulerConfiguration" => referenced.profiles = decode::profiles(object),
            _ => {
                let kind =
                    Kind::all().find(|known| known.name() == kind).unwrap_or(Kind::Deployment);
                let mut workload = decode::workload(object, kind);
                decode::kueue::queueing(object, &mut workload);
                workload.provenance = match origin {
                    Origin::Chart | Origin::Operator => Provenance::Settings,
                    _ if kind == Kind::Job && decode::hook::is_hook(object) => Provenance::Hook,
                    _ => Provenance::Manifest,
                };
                self.reading.check_annotations.extend(decode::check_annotations(object, &workload));
                if let Some(offset) = self.hash_offsets.pop_front() {
                    template_hash::add_offset(&mut workload, offset);
                }
                slots.keep(&mut objects.workloads, workload, |workload| {
                    (workload.namespace.clone(), workload.name.clone())
                });
            }
        }
    }
}

struct Slots<'s, 'a, 'd> {
    positions: &'s mut FxHashMap<(&'static str, Text, Text), usize>,
    object: At<'a, 'd>,
    kind: &'static str,
}

impl Slots<'_, '_, '_> {
    /// A later object replaces an earlier one of the same name, as `kubectl apply` would.
    fn keep<T>(&mut self, list: &mut Vec<T>, new: T, names: impl Fn(&T) -> (Text, Text)) {
        let (namespace, name) = names(&new);
        let position =
            *self.positions.entry((self.kind, namespace, name.clone())).or_insert(list.len());
        match list.get_mut(position) {
            Some(earlier) => {
                *earlier = new;
                let message = format!(
                    "{} {name} is given twice, and this one replaces the earlier.",
                    self.kind
                );
                self.object
                    .dig(&["metadata", "name"])
                    .report(Diagnostic::warning(Code::DuplicateObject, message));
            }
            None => list.push(new),
        }
    }
}
