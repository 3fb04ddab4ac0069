//! Inputs at a usual size and at ten times it: preemption, autoscalers and Kueue.

use serde_json::{Value, json};

use crate::inputs::{ZONE, node, spread};

pub struct GrowingCase {
    pub name: &'static str,
    /// What the usual size holds.
    pub holds: &'static str,
    /// Takes 1 or 10.
    pub objects: fn(usize) -> Vec<Value>,
    pub commands: fn(usize) -> Vec<String>,
}

pub const GROWING_CASES: [GrowingCase; 4] = [
    GrowingCase {
        name: "preemption",
        holds: "200 full nodes, 400 pods that preempt",
        objects: placeholders,
        commands: |times| vec![scale_web(400 * times)],
    },
    GrowingCase {
        name: "Karpenter",
        holds: "1,000 pods from no nodes, then half",
        objects: node_pool,
        commands: |times| vec![scale_web(500 * times)],
    },
    GrowingCase {
        name: "Cluster Autoscaler",
        holds: "1,000 pods from no nodes, then a quarter",
        objects: node_groups,
        commands: |times| vec![scale_web(250 * times)],
    },
    GrowingCase {
        name: "Kueue",
        holds: "240 nodes, 120 jobs for one rack each",
        objects: queued_jobs,
        commands: |_| Vec::new(),
    },
];

fn scale_web(replicas: usize) -> String {
    format!("scale deploy/web --replicas={replicas}")
}

fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn deployment(name: &str, replicas: usize, cpus: u32, priority: i32) -> Value {
    let labels = json!({"app": name});
    let selector = json!({"matchLabels": labels});
    let mut pod = spread(&selector);
    pod["containers"][0]["resources"]["requests"]["cpu"] = cpus.into();
    pod["priorityClassName"] = format!("priority-{priority}").into();
    let template = json!({"metadata": {"labels": labels}, "spec": pod});
    let spec = json!({"replicas": replicas, "selector": selector, "template": template});
    object("apps/v1", "Deployment", name, spec)
}

fn priority_class(value: i32) -> Value {
    let metadata = json!({"name": format!("priority-{value}")});
    json!({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": metadata, "value": value})
}

fn placeholders(times: usize) -> Vec<Value> {
    let workloads = [deployment("spare", 800 * times, 16, 0), deployment("web", 0, 16, 100)];
    (0..200 * times).map(node).chain([0, 100].map(priority_class)).chain(workloads).collect()
}

fn node_pool(times: usize) -> Vec<Value> {
    let requirements = json!([
        {"key": "karpenter.sh/capacity-type", "operator": "In", "values": ["on-demand"]},
        {"key": "karpenter.k8s.aws/instance-cpu", "operator": "Lt", "values": ["17"]},
    ]);
    let spec = json!({"template": {"spec": {"requirements": requirements}}});
    let pool = object("karpenter.sh/v1", "NodePool", "default", spec);
    vec![pool, priority_class(0), deployment("web", 1000 * times, 1, 0)]
}

fn node_groups(times: usize) -> Vec<Value> {
    let group = |zone: usize| {
        let template = json!({
            "metadata": {"labels": {ZONE: format!("zone-{zone}")}},
            "status": {"allocatable": {"cpu": "16", "memory": "64Gi", "pods": "110"}},
        });
        let spec = json!({"maxSize": 1000, "template": template});
        object("skewlab/v1", "NodeGroup", &format!("group-{zone}"), spec)
    };
    let balanced = json!({"balanceSimilarNodeGroups": true});
    let autoscaler = object("skewlab/v1", "ClusterAutoscaler", "default", balanced);
    let rest = [autoscaler, priority_class(0), deployment("web", 1000 * times, 1, 0)];
    (0..3).map(group).chain(rest).collect()
}

/// They run on the assumed queue, and some are left waiting.
fn queued_jobs(times: usize) -> Vec<Value> {
    let job = |index: usize| {
        let annotations =
            json!({"kueue.x-k8s.io/podset-required-topology": "topology.kubernetes.io/rack"});
        let containers =
            json!([{"name": "main", "image": "train", "resources": {"requests": {"cpu": "32"}}}]);
        let pod = json!({"restartPolicy": "Never", "containers": containers});
        let template = json!({"metadata": {"annotations": annotations}, "spec": pod});
        let spec = json!({"parallelism": 1 + index % 8, "template": template});
        let mut job = object("batch/v1", "Job", &format!("train-{index}"), spec);
        job["metadata"]["labels"] = json!({"kueue.x-k8s.io/queue-name": "gpus"});
        job
    };
    (0..240 * times).map(node).chain((0..120 * times).map(job)).collect()
}
