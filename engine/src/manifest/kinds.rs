//! Tells what kind of object a document is.

use super::Tree;
use super::schema::{self, Struct};
use crate::model::{Code, Diagnostic, Diagnostics, words};

/// The kinds that are simulated, with their API versions.
static KNOWN: &[(&str, &Struct)] = &[
    ("v1", &schema::POD),
    ("v1", &schema::NODE),
    ("skewlab/v1", &schema::NODE_GROUP),
    ("skewlab/v1", &schema::CLUSTER_AUTOSCALER),
    ("apps/v1", &schema::DEPLOYMENT),
    ("apps/v1", &schema::REPLICA_SET),
    ("v1", &schema::REPLICATION_CONTROLLER),
    ("apps/v1", &schema::STATEFUL_SET),
    ("apps/v1", &schema::DAEMON_SET),
    ("batch/v1", &schema::JOB),
    ("batch/v1", &schema::CRON_JOB),
    ("policy/v1", &schema::BUDGET),
    ("autoscaling/v2", &schema::HPA),
    ("autoscaling/v1", &schema::HPA_V1),
    ("keda.sh/v1alpha1", &schema::SCALED_OBJECT),
    ("karpenter.sh/v1", &schema::NODE_POOL),
    ("skewlab/v1", &schema::INSTANCE_TYPE),
    ("v1", &schema::SERVICE),
    ("v1", &schema::NAMESPACE),
    ("v1", &schema::LIMIT_RANGE),
    ("v1", &schema::QUOTA),
    ("node.k8s.io/v1", &schema::RUNTIME_CLASS),
    ("scheduling.k8s.io/v1", &schema::PRIORITY_CLASS),
    ("kueue.x-k8s.io/v1beta2", &schema::TOPOLOGY),
    ("kueue.x-k8s.io/v1beta2", &schema::RESOURCE_FLAVOR),
    ("kueue.x-k8s.io/v1beta2", &schema::CLUSTER_QUEUE),
    ("kueue.x-k8s.io/v1beta2", &schema::LOCAL_QUEUE),
    ("kueue.x-k8s.io/v1beta2", &schema::WORKLOAD_PRIORITY_CLASS),
    ("kueue.x-k8s.io/v1beta1", &schema::TOPOLOGY),
    ("kueue.x-k8s.io/v1beta1", &schema::RESOURCE_FLAVOR),
    ("kueue.x-k8s.io/v1beta1", &schema::CLUSTER_QUEUE),
    ("kueue.x-k8s.io/v1beta1", &schema::LOCAL_QUEUE),
    ("kueue.x-k8s.io/v1beta1", &schema::WORKLOAD_PRIORITY_CLASS),
    ("kueue.x-k8s.io/v1alpha1", &schema::TOPOLOGY),
    ("v1", &schema::CLAIM),
    ("v1", &schema::PERSISTENT_VOLUME),
    ("storage.k8s.io/v1", &schema::STORAGE_CLASS),
    ("storage.k8s.io/v1", &schema::CSI_NODE),
    ("kubescheduler.config.k8s.io/v1", &schema::SCHEDULER_CONFIG),
];

/// The name of the one ConfigMap that is read.
const PRIORITY_EXPANDER: &str = "cluster-autoscaler-priority-expander";

/// Kinds that hold other programs' text, where constraints describe no pod.
const OPAQUE: [&str; 7] = [
    "ConfigMap",
    "Secret",
    "CustomResourceDefinition",
    "ControllerRevision",
    "ClusterPolicy",
    "Policy",
    "Event",
];

pub enum Class {
    /// `repaired` is set when its kind or version had to be corrected.
    Known {
        schema: &'static Struct,
        repaired: bool,
    },
    ArgoRollout,
    /// It bears on placement; the text says what happens without it.
    NotSimulated(&'static str),
    Irrelevant,
    /// A fragment, a chart's values or an operator's resource.
    Other,
}

pub fn classify(object: &mut Tree, diagnostics: &mut Diagnostics) -> Class {
    let miscased = ["kind", "apiVersion"].map(|name| fix_case(object, name, diagnostics));
    let Some(kind) = object.get("kind").and_then(Tree::as_text).cloned() else {
        return Class::Other;
    };
    let version = object.get("apiVersion").and_then(Tree::as_text).cloned().unwrap_or_default();
    if let Some((_, schema)) =
        KNOWN.iter().find(|(known, schema)| *known == version && schema.name == kind)
    {
        return Class::Known { schema, repaired: miscased.contains(&true) };
    }
    if let Some(schema) = schema::of_group_kind(&version, &kind) {
        return Class::Known { schema, repaired: miscased.contains(&true) };
    }
    if kind == "Rollout" && version.starts_with("argoproj.io/") {
        return Class::ArgoRollout;
    }
    if let Some(instead) = consequence_of_leaving_out(&kind) {
        return Class::NotSimulated(instead);
    }
    if let Some(class) = other_kind_of_kueue(&kind, &version) {
        return class;
    }
    if kind == "EC2NodeClass" && object.dig(&["spec", "kubelet"]).is_some() {
        return Class::NotSimulated("its kubelet settings change no instance type's room for pods");
    }
    if changes_objects(&kind, &version, object) {
        return Class::NotSimulated(
            "it can change pods, which are placed without its changes unless running pods show them",
        );
    }
    if kind == "ConfigMap" && object.str_at(&["metadata", "name"]) == Some(PRIORITY_EXPANDER) {
        return Class::Known { schema: &schema::PRIORITY_EXPANDER, repaired: false };
    }
    if OPAQUE.contains(&kind.as_str()) {
        return Class::Irrelevant;
    }
    let group = |version: &str| {
        version.split_once('/').map(|(group, _)| group.to_owned()).unwrap_or_default()
    };
    let meant =
        words::nearest(kind.trim(), KNOWN.iter().map(|(_, schema)| schema.name)).filter(|meant| {
            meant.len().abs_diff(kind.trim().len()) < 2
                && (meant.len() > 6 || meant.eq_ignore_ascii_case(kind.trim()))
        });
    let is_ours = |known: &str| !group(&version).contains('.') || group(&version) == group(known);
    let Some((right, schema)) =
        KNOWN.iter().find(|(known, schema)| Some(schema.name) == meant && is_ours(known))
    else {
        return Class::Other;
    };
    let (field, message) = match version.as_str() {
        "" => ("apiVersion", "apiVersion not set".to_owned()),
        _ => (
            if schema.name == kind { "apiVersion" } else { "kind" },
            format!("no matches for kind {kind:?} in version {version:?}"),
        ),
    };
    let mut diagnostic =
        Diagnostic::error(Code::UnknownKind, message).path(field).at(object.nearest_span(&[field]));
    if schema.name == kind && version.contains("beta") {
        diagnostic = diagnostic.hint(format!(
            "A chart may choose an old version when `helm template` cannot ask a cluster. \
             Then add --api-versions {right}/{kind} --kube-version 1.34."
        ));
    }
    diagnostics.add(diagnostic.repair(format!("Read as {} in {right}.", schema.name)));
    object.set_text(&["apiVersion"], *right);
    object.set_text(&["kind"], schema.name);
    Class::Known { schema, repaired: true }
}

/// Why no cluster could take an object of `Class::Other`, whatever operators it has.
pub fn impossible_kind(object: &Tree) -> Option<String> {
    let version = object.str_at(&["apiVersion"])?;
    let Some(kind) = object.str_at(&["kind"]) else { return Some("kind not set".into()) };
    let is_closed_group = version.starts_with("apps/") || version.starts_with("batch/");
    (is_closed_group || !kind.bytes().all(|c| c.is_ascii_alphanumeric()))
        .then(|| format!("no matches for kind {kind:?} in version {version:?}"))
}

fn fix_case(object: &mut Tree, name: &str, diagnostics: &mut Diagnostics) -> bool {
    if object.has(name) || !object.has("metadata") {
        return false;
    }
    let Some(entry) = object
        .entries_mut()
        .iter_mut()
        .find(|entry| entry.key.eq_ignore_ascii_case(name) && entry.key != name)
    else {
        return false;
    };
    let diagnostic =
        Diagnostic::error(Code::UnknownField, format!("unknown field {:?}", entry.key))
            .path(entry.key.as_str());
    diagnostics.add(
        diagnostic
            .at(entry.key_span)
            .hint(format!("Did you mean {name}?"))
            .repair(format!("Read as {name}.")),
    );
    entry.key = name.into();
    true
}

fn other_kind_of_kueue(kind: &str, version: &str) -> Option<Class> {
    version.contains("kueue.x-k8s.io/").then_some(())?;
    Some(Class::NotSimulated(match kind {
        // Its job and that job's pods show all that it holds.
        "Workload" => return Some(Class::Irrelevant),
        "Cohort" => "each of Kueue's queues has only its nominal quota, and borrows none",
        "AdmissionCheck"
        | "ProvisioningRequestConfig"
        | "MultiKueueConfig"
        | "MultiKueueCluster" => {
            "Kueue admits a job to this cluster as soon as it has quota and room"
        }
        "Configuration" => {
            "Kueue runs with its default feature gates, and without waitForPodsReady, fair sharing or resource transformations"
        }
        _ => return None,
    }))
}

/// Whether it is a webhook or a policy that changes objects as they are made, or makes others.
fn changes_objects(kind: &str, version: &str, object: &Tree) -> bool {
    let rules = object.dig(&["spec", "rules"]).map_or(&[][..], Tree::items);
    match kind {
        "ClusterPolicy" | "Policy" => {
            rules.iter().any(|rule| rule.has("mutate") || rule.has("generate"))
        }
        "ClusterAdmissionPolicy" | "AdmissionPolicy" => {
            object.dig(&["spec", "mutating"]).and_then(Tree::as_bool) == Some(true)
        }
        "GeneratingPolicy" | "PodDefault" | "PodPreset" | "SidecarSet" | "WorkloadSpread" => true,
        _ => kind.contains("Mutating") || version.starts_with("mutations.gatekeeper.sh/"),
    }
}

fn consequence_of_leaving_out(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "ScaledObject" | "ScaledJob" => "this autoscaler changes no replica count",
        "VerticalPodAutoscaler" => "this autoscaler changes no request",
        "NodePool" | "Provisioner" => {
            "only a NodePool of karpenter.sh/v1 adds nodes for Pending pods"
        }
        "NodeOverlay" => "it changes no instance type's price or capacity",
        "MachineAutoscaler" | "ClusterAutoscaler" => {
            "this autoscaler adds no node for Pending pods"
        }
        "ComputeClass" => "it adds no node, and gives its pods no toleration or request",
        "ResourceClaim" | "ResourceClaimTemplate" | "ResourceSlice" => "devices rule out no node",
        "CSIStorageCapacity" => "storage capacity rules out no node",
        "PodGroup" => "its pods are placed one at a time",
        "DeschedulerPolicy" => {
            "the `deschedule` command runs the topology spread strategy with its defaults"
        }
        _ => return None,
    })
}
