//! Finds a job's ClusterQueue with its flavors and topologies, or assumes one.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::AssumedTopologies;
use crate::cluster::{Cluster, JobKey, QueuedJob, Wait, WaitCause};
use crate::controllers::Context;
use crate::controllers::context::spec_key;
use crate::manifest::DUMP_COMMAND;
use crate::model::{
    Amounts, ClusterQueue, Code, Diagnostic, Effect, KueueObjects, ResourceFlavor, Text,
    Toleration, Topology, is_extended, keys, words,
};

pub const ASSUMED: &str = "assumed";

pub struct Queue {
    pub name: Text,
    pub is_strict_fifo: bool,
    pub groups: Vec<QuotaGroup>,
}

pub struct QuotaGroup {
    pub covered: Vec<Text>,
    pub offers: Vec<FlavorQuota>,
}

pub struct FlavorQuota {
    pub flavor: Rc<ResourceFlavor>,
    pub topology: Option<Rc<Topology>>,
    pub nominal: Amounts,
}

/// An object on the way to a job's ClusterQueue that the input lacks: its kind and name.
type Missing<'a> = (&'static str, &'a Text);

fn find<'a>(
    cluster: &'a Cluster,
    key: JobKey,
    job: &'a QueuedJob,
) -> Result<(&'a Text, &'a ClusterQueue), Missing<'a>> {
    let (objects, workload) = (&cluster.referenced.kueue, &cluster.workloads[key.workload].spec);
    let local = (workload.namespace.clone(), job.local_queue.clone());
    let name = objects.local_queues.get(&local).ok_or(("LocalQueue", &job.local_queue))?;
    objects.cluster_queues.get_key_value(name).ok_or(("ClusterQueue", name))
}

pub fn resolve(
    cluster: &Cluster,
    key: JobKey,
    job: &QueuedJob,
    topologies: &mut AssumedTopologies,
) -> Result<Queue, Box<Wait>> {
    let (objects, workload) = (&cluster.referenced.kueue, &cluster.workloads[key.workload].spec);
    let refusal =
        |reason: String, message| Box::new(Wait::new(WaitCause::Configuration, reason, message));
    let (name, queue) = match find(cluster, key, job) {
        Ok(found) => found,
        // An assumed queue would start a job that the real one holds back.
        Err((kind, name)) if workload.queueing.waits_in_dump => {
            let reason = format!("is suspended in the dump, which lacks its {kind} {name}");
            let message = format!("{kind} {name} doesn't exist");
            return Err(refusal(
                reason,
                Some(message).filter(|_| !objects.local_queues.is_empty()),
            ));
        }
        Err(_) => return Ok(assumed(cluster, job, topologies)),
    };
    let groups = quota_groups(objects, queue).map_err(|(kind, missing)| {
        let reason = format!("is in a queue that is inactive without the {kind} {missing}");
        refusal(reason, Some(format!("ClusterQueue {name} is inactive")))
    })?;
    let labels = cluster.referenced.namespace_labels(&workload.namespace);
    let reason = match &queue.namespace_selector {
        Some(selector) if selector.matches(&labels) => {
            return Ok(Queue { name: name.clone(), is_strict_fifo: queue.is_strict_fifo, groups });
        }
        Some(_) => format!("is in a namespace that the ClusterQueue {name} does not select"),
        None => format!("needs a namespaceSelector on the ClusterQueue {name}, such as {{}}"),
    };
    Err(refusal(reason, Some("workload namespace doesn't match ClusterQueue selector".into())))
}

fn quota_groups<'a>(
    objects: &'a KueueObjects,
    queue: &'a ClusterQueue,
) -> Result<Vec<QuotaGroup>, Missing<'a>> {
    let offer = |(name, nominal): &'a (Text, Amounts)| -> Result<_, Missing<'a>> {
        let flavor = objects.flavors.get(name).ok_or(("ResourceFlavor", name))?;
        let topology = (flavor.topology_name.as_ref())
            .map(|name| objects.topologies.get(name).cloned().ok_or(("Topology", name)))
            .transpose()?;
        Ok(FlavorQuota { flavor: flavor.clone(), topology, nominal: nominal.clone() })
    };
    let groups = queue.resource_groups.iter().map(|group| {
        let offers = group.flavors.iter().map(&offer).collect::<Result<_, _>>()?;
        Ok(QuotaGroup { covered: group.covered.clone(), offers })
    });
    groups.collect()
}

/// It has no limit, takes every node, and tolerates the taints of the devices that the job asks for.
pub fn assumed(cluster: &Cluster, job: &QueuedJob, topologies: &mut AssumedTopologies) -> Queue {
    let covered: BTreeSet<_> =
        job.pod_sets.iter().flat_map(|set| set.requests().into_keys()).collect();
    let tolerate = |name: &Text| Toleration::of_any_value(name, Effect::NoSchedule, None);
    let flavor = ResourceFlavor {
        name: ASSUMED.into(),
        tolerations: covered.iter().filter(|name| is_extended(name)).map(tolerate).collect(),
        ..ResourceFlavor::default()
    };
    let offer = FlavorQuota {
        flavor: flavor.into(),
        topology: topologies.of(cluster, job),
        nominal: covered.iter().map(|name| (name.clone(), i64::MAX)).collect(),
    };
    Queue {
        name: format!("{} ({ASSUMED})", job.local_queue).into(),
        is_strict_fifo: false,
        groups: vec![QuotaGroup { covered: covered.into_iter().collect(), offers: vec![offer] }],
    }
}

pub fn note_assumption(context: &mut Context, key: JobKey, job: &QueuedJob) {
    let cluster = &context.cluster;
    let Err((kind, name)) = find(cluster, key, job) else { return };
    let workload = &cluster.workloads[key.workload].spec;
    let placement = match context.assumed_topologies.of(cluster, job) {
        Some(topology) => {
            format!(
                "the topology {}",
                topology.levels.iter().map(|key| keys::level(key)).collect::<Vec<_>>().join(", ")
            )
        }
        None => "no topology".into(),
    };
    let lacks = format!("Kueue's {kind} {name} is not in the input");
    let assumed = format!("{lacks}, so one is assumed, with no limit on quota and {placement}.");
    let queues = cluster.referenced.kueue.local_queues.keys();
    let others: Vec<_> = queues.map(|(namespace, name)| format!("{namespace}/{name}")).collect();
    let diagnostic = if workload.queueing.waits_in_dump {
        let message = format!("{lacks}, so the suspended jobs in it stay as they are.");
        Diagnostic::warning(Code::MissingObject, message).command(DUMP_COMMAND)
    } else if kind == "LocalQueue" && !others.is_empty() {
        let hint = format!(
            "A cluster without it keeps the job waiting. The input has {}.",
            words::list(others)
        );
        Diagnostic::warning(Code::MissingObject, assumed).hint(hint)
    } else {
        Diagnostic::note(Code::Assumed, assumed)
    };
    context.diagnostics.add(diagnostic.at(spec_key(workload.template.lines.spec)));
}
