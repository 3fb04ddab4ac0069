//! Kueue's objects, and its labels and annotations on jobs and pods.

use super::{At, metadata, node, pod_spec, selector};
use crate::model::{
    Amounts, ClusterQueue, Code, Diagnostic, KUEUE_PRIORITY_LABEL, KUEUE_QUEUE_LABEL, Kind,
    KueueObjects, Quantity, ResourceFlavor, ResourceGroup, Resources, Text, Topology,
    TopologyRequest, Workload, keys, names,
};

const MOST_LEVELS: usize = 16;
const REQUIRED: &str = "kueue.x-k8s.io/podset-required-topology";
const PREFERRED: &str = "kueue.x-k8s.io/podset-preferred-topology";
const UNCONSTRAINED: &str = "kueue.x-k8s.io/podset-unconstrained-topology";

/// A field that is left out: its path, the values that change nothing, its name and the result.
type LeftOut = (&'static [&'static str], &'static [&'static str], &'static str, &'static str);

const OWN_QUOTA: &str = "the queue has only its nominal quota, and lends none";
const NO_PREEMPTION: &str = "no admitted job is evicted for a waiting one";
const FIRST_FLAVOR: &str = "the first flavor that fits is taken";
const NO_CHECKS: &str = "a job is admitted as soon as it has quota and room";
const USUAL_ORDER: &str = "jobs are tried by priority and age";
const NO_SLICES: &str = "only the topology of the whole pod set is kept";

#[rustfmt::skip]
const LEFT_OUT_OF_QUEUES: &[LeftOut] = &[
    (&["cohort"], &[""], "Borrowing in a cohort", OWN_QUOTA),
    (&["cohortName"], &[""], "Borrowing in a cohort", OWN_QUOTA),
    (&["preemption", "withinClusterQueue"], &["Never"], "Kueue's preemption", NO_PREEMPTION),
    (&["preemption", "reclaimWithinCohort"], &["Never"], "Kueue's preemption", NO_PREEMPTION),
    (&["preemption", "borrowWithinCohort", "policy"], &["Never"], "Kueue's preemption", NO_PREEMPTION),
    (&["flavorFungibility", "whenCanBorrow"], &["Borrow", "MayStopSearch"], "flavorFungibility", FIRST_FLAVOR),
    (&["flavorFungibility", "whenCanPreempt"], &["TryNextFlavor"], "flavorFungibility", FIRST_FLAVOR),
    (&["stopPolicy"], &["None"], "stopPolicy", "the queue goes on admitting jobs"),
    (&["admissionChecks"], &[], "admissionChecks", NO_CHECKS),
    (&["admissionChecksStrategy"], &[], "admissionChecksStrategy", NO_CHECKS),
    (&["concurrentAdmissionPolicy"], &[], "concurrentAdmissionPolicy", FIRST_FLAVOR),
    (&["fairSharing"], &[], "fairSharing", USUAL_ORDER),
    (&["admissionScope"], &[], "Fair sharing by admissionScope", USUAL_ORDER),
];

#[rustfmt::skip]
const LEFT_OUT_OF_TEMPLATES: &[LeftOut] = &[
    (&["kueue.x-k8s.io/podset-slice-required-topology"], &[], "podset-slice-required-topology", NO_SLICES),
    (&["kueue.x-k8s.io/podset-slice-required-topology-constraints"], &[], "podset-slice-required-topology-constraints", NO_SLICES),
    (&["kueue.x-k8s.io/podset-group-name"], &[], "podset-group-name", "each pod set is placed on its own, so a leader may be far from its workers"),
];

#[rustfmt::skip]
const LEFT_OUT_OF_JOBS: &[LeftOut] = &[
    (&["kueue.x-k8s.io/job-min-parallelism"], &[], "Partial admission (job-min-parallelism)", "the job waits until all its pods fit"),
    (&["kueue.x-k8s.io/elastic-job"], &["false"], "An elastic job", "a change of its size stops it and queues it again"),
];

fn warn_of_left_out(owner: At, fields: &[LeftOut]) {
    for (path, harmless, what, instead) in fields {
        let field = owner.dig(path);
        if field.exists() && (harmless.is_empty() || !harmless.contains(&field.str())) {
            field.report(Diagnostic::not_simulated(what, instead));
        }
    }
}

pub fn topology(object: At, into: &mut KueueObjects) {
    let (name, list) = (metadata::name(object), object.dig(&["spec", "levels"]));
    let mut levels: Vec<Text> = Vec::new();
    for level in list.items().map(|level| level.get("nodeLabel")) {
        level.check_syntax(level, level.str(), names::label_key);
        if levels.contains(&level.text()) {
            level.duplicate(level.path(), level.str());
        } else if levels.last().is_some_and(|above| above == keys::HOSTNAME) {
            let detail =
                "the kubernetes.io/hostname label can only be used at the lowest level of topology";
            level.invalid(level.str(), detail);
        }
        levels.push(level.text());
    }
    match levels.len() {
        0 => list.required("must have at least 1 item"),
        1..=MOST_LEVELS => {
            into.topologies.insert(name.clone(), Topology { name, levels }.into());
        }
        count => list.invalid(count, "must have at most 16 items"),
    }
}

pub fn resource_flavor(object: At, into: &mut KueueObjects) {
    let spec = object.get("spec");
    let flavor = ResourceFlavor {
        name: metadata::name(object),
        node_labels: metadata::labels(spec.get("nodeLabels")),
        node_taints: spec.get("nodeTaints").items().filter_map(node::taint).collect(),
        tolerations: spec.get("tolerations").items().map(pod_spec::toleration).collect(),
        topology_name: spec.get("topologyName").non_empty(),
    };
    into.flavors.insert(flavor.name.clone(), flavor.into());
}

pub fn cluster_queue(object: At, into: &mut KueueObjects) {
    let spec = object.get("spec");
    warn_of_left_out(spec, LEFT_OUT_OF_QUEUES);
    let queue = ClusterQueue {
        namespace_selector: selector::label_selector(spec.get("namespaceSelector")),
        is_strict_fifo: spec.get("queueingStrategy").str() == "StrictFIFO",
        resource_groups: spec.get("resourceGroups").items().map(resource_group).collect(),
    };
    into.cluster_queues.insert(metadata::name(object), queue);
}

fn resource_group(group: At) -> ResourceGroup {
    let covered = group.get("coveredResources").texts();
    let quotas = |flavor: At| {
        let resources = flavor.get("resources");
        let quotas: Amounts = resources.items().map(nominal_quota).collect();
        if let Some(name) = covered.iter().find(|name| !quotas.contains_key(*name)) {
            resources.required(&format!("must have a quota for the covered resource {name}"));
        }
        (flavor.get("name").text(), quotas)
    };
    let flavors: Vec<_> = group.get("flavors").items().map(quotas).collect();
    if flavors.is_empty() {
        group.get("flavors").required("must have at least 1 item");
    }
    ResourceGroup { covered, flavors }
}

fn nominal_quota(resource: At) -> (Text, i64) {
    let (name, field) = (resource.get("name").text(), resource.get("nominalQuota"));
    let quota = Quantity::parse(field.str().trim()).ok();
    if !field.exists() {
        field.required("");
    } else if quota.is_some_and(Quantity::is_negative) {
        field.invalid(field.str(), "must be greater than or equal to 0");
    }
    let amount = quota.map_or(0, |quota| Resources::amount(&name, quota));
    (name, amount)
}

pub fn local_queue(object: At, into: &mut KueueObjects) {
    let spec = object.get("spec");
    warn_of_left_out(spec, LEFT_OUT_OF_QUEUES);
    match spec.get("clusterQueue").non_empty() {
        Some(name) => drop(into.local_queues.insert(metadata::namespaced_name(object), name)),
        None => spec.get("clusterQueue").required(""),
    }
}

pub fn priority_class(object: At, into: &mut KueueObjects) {
    let value = object.get("value").integer().unwrap_or(0) as i32;
    into.priorities.insert(metadata::name(object), value);
}

/// `owner` is a Pod or a template.
pub fn topology_request(owner: At) -> Option<TopologyRequest> {
    let annotations = owner.dig(&["metadata", "annotations"]);
    warn_of_left_out(annotations, LEFT_OUT_OF_TEMPLATES);
    let [required, preferred, unconstrained] =
        [REQUIRED, PREFERRED, UNCONSTRAINED].map(|key| annotations.get(key).non_empty());
    let asked = [
        required.map(TopologyRequest::Required),
        preferred.map(TopologyRequest::Preferred),
        unconstrained.filter(|value| value == "true").map(|_| TopologyRequest::Unconstrained),
    ];
    let mut asked = asked.into_iter().flatten();
    let first = asked.next();
    if asked.next().is_some() {
        let message = format!(
            "{}: Invalid value: must not contain more than one topology annotation: [{REQUIRED:?}, {PREFERRED:?}, {UNCONSTRAINED:?}]",
            annotations.path()
        );
        annotations.report(Diagnostic::error(Code::InvalidValue, message));
    }
    first
}

/// For a workload whose labels and templates are read.
pub fn queueing(object: At, workload: &mut Workload) {
    let mut job = object;
    if workload.kind == Kind::CronJob {
        job = object.dig(&["spec", "jobTemplate"]);
        let label = |key| Some((key, job.dig(&["metadata", "labels", key]).non_empty()?));
        let labels = [KUEUE_QUEUE_LABEL, KUEUE_PRIORITY_LABEL].into_iter().filter_map(label);
        workload.queueing.job_labels = Some(labels.collect());
    }
    if workload.kueue_label(KUEUE_QUEUE_LABEL).is_none() {
        return;
    }
    let annotations = job.dig(&["metadata", "annotations"]);
    warn_of_left_out(annotations, LEFT_OUT_OF_JOBS);
    for field in [REQUIRED, PREFERRED].map(|key| annotations.get(key)) {
        if field.exists() {
            let message =
                "Kueue reads this annotation only on the pod template, so here it has no effect.";
            field.report(Diagnostic::warning(Code::KueueIgnores, message));
        }
    }
    let queueing = &mut workload.queueing;
    workload.replicas += std::mem::take(&mut queueing.suspended_replicas);
    queueing.created = metadata::timestamp(object.dig(&["metadata", "creationTimestamp"]));
    let switches = [&["spec", "suspend"][..], &["spec", "runPolicy", "suspend"]];
    queueing.waits_in_dump =
        metadata::is_stored(object) && switches.iter().any(|path| object.dig(path).is_true());
}
