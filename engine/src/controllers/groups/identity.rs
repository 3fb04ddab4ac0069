//! The name and the labels that each controller gives a pod.

use super::members::Part;
use crate::cluster::Cluster;
use crate::controllers::context::generated_name;
use crate::model::group_keys::{job_set, lws, ray, volcano};
use crate::model::{HEAD, Kind, Labels, StableHash, Text, Workload, keys};

pub struct Identity {
    pub name: String,
    pub labels: Labels,
}

/// Of the pod with this index in its part.
pub fn of(cluster: &Cluster, part: &Part, index: u32) -> Identity {
    let (workload, role) = (part.workload, part.set.role);
    let revision = &cluster.revisions[part.revision].revision;
    let serial = cluster.workloads[revision.workload].pods.len() as u32 + 1;
    let group = workload.group_name(&workload.group_key(&role.name, part.replica));
    let group_hash = StableHash::of(&workload.namespace).and(&group).letters(12);
    let mut labels = place_labels(part, index);
    let name = match workload.kind {
        Kind::LeaderWorkerSet => {
            let name = if index == 0 { group.to_string() } else { format!("{group}-{index}") };
            labels.set(lws::GROUP_KEY, group_hash);
            labels.set(lws::REVISION, revision.hash.clone());
            labels.set(keys::POD_NAME, &name);
            labels.set(keys::POD_INDEX, if index == 0 { part.replica } else { index }.to_string());
            name
        }
        Kind::JobSet => {
            let class = cluster.referenced.priority_class(&revision.template.spec.priority_class);
            labels.set(job_set::PRIORITY, class.unwrap_or_default().value.to_string());
            labels.set(job_set::JOB_KEY, group_hash);
            label_job(part, &group, &mut labels);
            match part.is_indexed() {
                true => generated_name(&format!("{group}-{index}"), serial),
                false => generated_name(&group, serial),
            }
        }
        Kind::RayCluster => generated_name(&label_ray_node(part, &mut labels), serial),
        kind => {
            if kind == Kind::VolcanoJob {
                labels.set(volcano::NAMESPACE, workload.namespace.clone());
            }
            format!("{group}-{}-{index}", role.name)
        }
    };
    Identity { name, labels }
}

/// Whether a pod's name is taken until the pod before it is gone.
pub fn has_fixed_names(workload: &Workload) -> bool {
    !matches!(workload.kind, Kind::JobSet | Kind::RayCluster)
}

fn place_labels(part: &Part, index: u32) -> Labels {
    let Some(keys) = part.workload.kind.group_labels() else { return Labels::default() };
    let number = |number: u32| Text::from(number.to_string());
    let all = [
        (Some(keys.workload), part.workload.name.clone()),
        (keys.role, part.set.role.name.clone()),
        (keys.replica.filter(|_| part.set.role.size.is_some()), number(part.replica)),
        (Some(keys.index).filter(|_| part.is_indexed()), number(index)),
    ];
    all.into_iter().filter_map(|(key, value)| Some((key?, value))).collect()
}

fn label_job(part: &Part, job: &Text, labels: &mut Labels) {
    let earlier: u32 = part.earlier_sets().map(|set| set.replicas()).sum();
    labels.set(job_set::GLOBAL_INDEX, (earlier + part.replica).to_string());
    labels.set(job_set::REPLICAS, part.set.replicas().to_string());
    labels.set(job_set::RESTARTS, part.restarts.to_string());
    let uid = StableHash::of(job).with(part.restarts.into()).letters(12);
    keys::JOB_NAMES.iter().for_each(|key| labels.set(*key, job.clone()));
    keys::JOB_UIDS.iter().for_each(|key| labels.set(*key, &uid));
}

/// Returns the start of the pod's name.
fn label_ray_node(part: &Part, labels: &mut Labels) -> String {
    let (cluster, role) = (&part.workload.name, part.set.role);
    labels.set(ray::IS_NODE, "yes");
    if role.name == HEAD {
        labels.set(ray::NODE_TYPE, HEAD);
        labels.set(ray::GROUP, "headgroup");
        return format!("{cluster}-head");
    }
    labels.set(ray::NODE_TYPE, "worker");
    if role.size.is_some() {
        labels.set(ray::REPLICA_NAME, generated_name(&role.name, part.replica));
    }
    format!("{cluster}-{}-worker", role.name)
}
