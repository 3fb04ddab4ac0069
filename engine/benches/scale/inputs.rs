//! The inputs of the benchmark, at any number of nodes and pods.

use serde_json::{Value, json};

pub const ZONE: &str = "topology.kubernetes.io/zone";
const HOST: &str = "kubernetes.io/hostname";

#[derive(Clone, Copy)]
pub struct Size {
    pub nodes: usize,
    pub pods: usize,
}

pub struct Case {
    pub name: &'static str,
    /// The objects besides the Nodes.
    pub objects: fn(Size) -> Box<dyn Iterator<Item = Value>>,
    pub commands: &'static [&'static str],
}

pub const CASES: [Case; 10] = [
    Case { name: "one Deployment", objects: one_deployment, commands: &[] },
    Case {
        name: "500 Deployments",
        objects: |size| workloads("Deployment", 500, size, spread),
        commands: &[],
    },
    Case {
        name: "500 StatefulSets",
        objects: |size| workloads("StatefulSet", 500, size, spread),
        commands: &[],
    },
    Case {
        name: "host anti-affinity",
        objects: |size| workloads("Deployment", 50, size, one_a_host),
        commands: &[],
    },
    Case { name: "rollout", objects: one_deployment, commands: &["rollout restart deploy/app-0"] },
    Case {
        name: "zone outage",
        objects: one_deployment,
        commands: &["fail -l topology.kubernetes.io/zone=zone-0"],
    },
    Case {
        name: "zone drain",
        objects: one_deployment,
        commands: &["drain -l topology.kubernetes.io/zone=zone-0"],
    },
    Case {
        name: "500 preemptions",
        objects: |size| crowded(size, 1, "system-cluster-critical"),
        commands: &["scale deploy/app-0 --replicas=500"],
    },
    Case {
        name: "no possible victim",
        objects: |size| crowded(size, 100, ""),
        commands: &["scale deploy -l big --replicas=100", "rollout restart ds/agent"],
    },
    Case { name: "dump", objects: dump, commands: &[] },
];

impl Case {
    pub fn items(&self, size: Size) -> impl Iterator<Item = Value> {
        (0..size.nodes).map(node).chain((self.objects)(size))
    }
}

fn node_name(index: usize) -> String {
    format!("node-{index:04}")
}

pub fn node(index: usize) -> Value {
    let (name, zone) = (node_name(index), index % 3);
    let labels = json!({
        HOST: name,
        ZONE: format!("zone-{zone}"),
        "topology.kubernetes.io/rack": format!("rack-{zone}-{}", index / 48),
    });
    json!({
        "apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels},
        "status": {"allocatable": {"cpu": "64", "memory": "256Gi", "pods": "110"}},
    })
}

fn containers() -> Value {
    json!([{"name": "web", "image": "web:1", "resources": {"requests": {"cpu": "1", "memory": "1Gi"}}}])
}

pub fn spread(selector: &Value) -> Value {
    let rule = |key, action| json!({"maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": action, "labelSelector": selector});
    let rules = [rule(ZONE, "DoNotSchedule"), rule(HOST, "ScheduleAnyway")];
    json!({"containers": containers(), "topologySpreadConstraints": rules})
}

fn one_a_host(selector: &Value) -> Value {
    let terms = json!([{"topologyKey": HOST, "labelSelector": selector}]);
    let mut spec = spread(selector);
    spec["affinity"] =
        json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}});
    spec
}

fn workloads(
    kind: &'static str,
    count: usize,
    size: Size,
    pod: fn(&Value) -> Value,
) -> Box<dyn Iterator<Item = Value>> {
    Box::new((0..count).map(move |index| {
        let name = format!("app-{index}");
        let selector = json!({"matchLabels": {"app": name}});
        let template = json!({"metadata": {"labels": {"app": name}}, "spec": pod(&selector)});
        json!({
            "apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name, "uid": name},
            "spec": {"replicas": size.pods / count, "selector": selector, "template": template},
        })
    }))
}

fn one_deployment(size: Size) -> Box<dyn Iterator<Item = Value>> {
    workloads("Deployment", 1, size, spread)
}

/// Full nodes, each with an agent of low priority that asks for nothing, and `count` Deployments
/// of a priority class that have no pods yet.
fn crowded(size: Size, count: usize, class: &'static str) -> Box<dyn Iterator<Item = Value>> {
    let workload = |kind, name: &str, replicas: Option<usize>, class, millicores: usize| {
        let (labels, requests) = (json!({"app": name}), json!({"cpu": format!("{millicores}m")}));
        let containers =
            json!([{"name": "web", "image": "web:1", "resources": {"requests": requests}}]);
        let pod = json!({"priorityClassName": class, "containers": containers});
        let template = json!({"metadata": {"labels": labels}, "spec": pod});
        let mut object = json!({
            "apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name},
            "spec": {"selector": {"matchLabels": labels}, "template": template},
        });
        match replicas {
            Some(replicas) => object["spec"]["replicas"] = replicas.into(),
            None => {
                object["spec"]["updateStrategy"] =
                    json!({"rollingUpdate": {"maxUnavailable": "10%"}})
            }
        }
        object
    };
    let others = [
        json!({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "low"}, "value": -10}),
        workload("DaemonSet", "agent", None, "low", 0),
        workload("Deployment", "filler", Some(size.pods), "", 64_000 * size.nodes / size.pods),
    ];
    Box::new(others.into_iter().chain((0..count).map(move |index| {
        let mut big = workload("Deployment", &format!("app-{index}"), Some(0), class, 8000);
        big["metadata"]["labels"] = json!({"big": "true"});
        big
    })))
}

/// 500 Deployments with their ReplicaSets and running pods.
fn dump(size: Size) -> Box<dyn Iterator<Item = Value>> {
    const COUNT: usize = 500;
    let owner = |kind, name: &str| json!([{"apiVersion": "apps/v1", "kind": kind, "name": name, "uid": name, "controller": true}]);
    let deployments = workloads("Deployment", COUNT, size, spread).enumerate();
    Box::new(deployments.flat_map(move |(index, deployment)| {
        let name = format!("app-{index}-5d8f7b6c9");
        let mut set = deployment.clone();
        set["kind"] = "ReplicaSet".into();
        set["metadata"] = json!({
            "name": name, "uid": name, "ownerReferences": owner("Deployment", &format!("app-{index}")),
        });
        let labels = &mut set["spec"]["template"]["metadata"]["labels"];
        labels["pod-template-hash"] = "5d8f7b6c9".into();
        set["spec"]["selector"]["matchLabels"] = labels.clone();
        let (template, replicas) = (set["spec"]["template"].clone(), size.pods / COUNT);
        let pods = (0..replicas).map(move |replica| {
            let (mut spec, pod) = (template["spec"].clone(), format!("{name}-{replica:05}"));
            spec["nodeName"] = node_name((index * replicas + replica) % size.nodes).into();
            let since = "2026-01-01T00:00:00Z";
            json!({
                "apiVersion": "v1", "kind": "Pod", "spec": spec,
                "metadata": {
                    "name": pod, "namespace": "default", "uid": pod, "creationTimestamp": since,
                    "labels": template["metadata"]["labels"], "ownerReferences": owner("ReplicaSet", &name),
                },
                "status": {
                    "phase": "Running",
                    "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": since}],
                },
            })
        });
        [deployment, set].into_iter().chain(pods)
    }))
}
