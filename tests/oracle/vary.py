"""Random cases with the rarer parts of the scheduler mixed in: profiles, priorities and volumes."""

from __future__ import annotations

import random

from control_plane import Object
from generate import GPU, RACK, ZONE, random_cases, scheduler_config

CONFIG_KIND = "KubeSchedulerConfiguration"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


def with_plugins(**points: Object) -> Object:
    return scheduler_config("NodeAffinity", {}) | {"profiles": [{"plugins": points}]}


def named(*names: str) -> list[Object]:
    return [{"name": name} for name in names]


def term(key: str, *values: str) -> Object:
    return {"matchExpressions": [{"key": key, "operator": "In", "values": list(values)}]}


THREE_RESOURCES = named("cpu", "memory", GPU)
SHAPE = [{"utilization": u, "score": s} for u, s in ((10, 0), (40, 9), (90, 3))]
RATIO = {
    "type": "RequestedToCapacityRatio",
    "resources": [{"name": "cpu", "weight": 2}, {"name": "memory", "weight": 5}],
    "requestedToCapacityRatio": {"shape": SHAPE},
}
ADDED_AFFINITY = {
    REQUIRED: {"nodeSelectorTerms": [term("generation", "4", "5")]},
    PREFERRED: [{"weight": 30, "preference": term(ZONE, "zone-b")}],
}
STRICT_DEFAULT = {
    "maxSkew": 1,
    "topologyKey": RACK,
    "whenUnsatisfiable": "DoNotSchedule",
    "minDomains": 3,
    "nodeTaintsPolicy": "Honor",
}
CONFIGS = (
    with_plugins(score={"enabled": [{"name": "PodTopologySpread", "weight": 7}]}),
    with_plugins(multiPoint={"enabled": named("TaintToleration", "PodTopologySpread")}),
    with_plugins(score={"disabled": named("*"), "enabled": named("NodeResourcesFit")}),
    with_plugins(multiPoint={"disabled": named("PodTopologySpread", "DefaultPreemption")}),
    with_plugins(multiPoint={"disabled": named("DynamicResources", "NodeAffinity")}),
    with_plugins(filter={"enabled": named("PodTopologySpread"), "disabled": named("NodePorts")}),
    scheduler_config("NodeResourcesFit", {"scoringStrategy": RATIO}),
    scheduler_config("NodeResourcesFit", {"ignoredResourceGroups": ["nvidia.com"]}),
    scheduler_config("NodeResourcesBalancedAllocation", {"resources": THREE_RESOURCES}),
    scheduler_config("NodeAffinity", {"addedAffinity": ADDED_AFFINITY}),
    scheduler_config("InterPodAffinity", {"hardPodAffinityWeight": 40}),
    scheduler_config("InterPodAffinity", {"ignorePreferredTermsOfExistingPods": True}),
    scheduler_config(
        "PodTopologySpread", {"defaultingType": "List", "defaultConstraints": [STRICT_DEFAULT]}
    ),
)


def priority_class(name: str, value: int, policy: str) -> Object:
    kind = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass"}
    return kind | {"metadata": {"name": name}, "value": value, "preemptionPolicy": policy}


def bound_claim(name: str, namespace: str, by_label: bool) -> list[Object]:
    size = {"storage": "1Gi"}
    common: Object = {"accessModes": ["ReadWriteMany"], "storageClassName": ""}
    volume: Object = common | {"capacity": size, "nfs": {"server": "nfs.example", "path": "/"}}
    meta: Object = {"name": name}
    if by_label:
        meta["labels"] = {ZONE: "zone-a__zone-c"}
    else:
        volume["nodeAffinity"] = {"required": {"nodeSelectorTerms": [term(ZONE, "zone-b")]}}
    bound = {"pv.kubernetes.io/bind-completed": "yes"}
    return [
        {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": meta, "spec": volume},
        {
            "apiVersion": "v1",
            "kind": "PersistentVolumeClaim",
            "metadata": {"name": name, "namespace": namespace, "annotations": bound},
            "spec": common | {"volumeName": name, "resources": {"requests": size}},
        },
    ]


def by_name(*names: str) -> Object:
    fields = [{"key": "metadata.name", "operator": "In", "values": [name]} for name in names]
    return {"matchFields": fields}


def vary_pod(pod: Object, case: str, dice: random.Random) -> list[Object]:
    """Changes the pod, and returns the objects that it now refers to."""
    spec, meta = pod["spec"], pod["metadata"]
    if dice.random() < 0.2:
        spec["resources"] = dice.choice(
            ({"requests": {"cpu": "7", "memory": "14G"}}, {"limits": {"cpu": "7"}})
        )
    if "nodeName" in spec:
        return []
    if dice.random() < 0.1:
        terms = dice.choice(
            ([by_name("node-00"), by_name("node-02")], [by_name("node-00", "node-01")])
        )
        spec.setdefault("affinity", {})["nodeAffinity"] = {REQUIRED: {"nodeSelectorTerms": terms}}
    if dice.random() < 0.1:
        spec["priorityClassName"] = "patient"
    if dice.random() < 0.15:
        claim = f"{case}-{meta['name']}"
        spec["volumes"] = [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]
        return bound_claim(claim, meta["namespace"], dice.random() < 0.5)
    return []


def vary(case: str, objects: list[Object]) -> list[Object]:
    dice = random.Random(f"vary-{case}")
    added = [priority_class("patient", 50, "Never")]
    added.append(priority_class("urgent", 100, "PreemptLowerPriority"))
    for obj in objects:
        if obj["kind"] == "Pod":
            added += vary_pod(obj, case, dice)
        elif obj["kind"] == "Node" and dice.random() < 0.3:
            obj["status"]["images"] = [{"names": ["example/app:1"], "sizeBytes": 900_000_000}]
    # Only the last pod may preempt, because its victims would change the state for later ones.
    objects[-1]["spec"]["priorityClassName"] = "urgent"
    if dice.random() < 0.7:
        objects = [obj for obj in objects if obj["kind"] != CONFIG_KIND] + [dice.choice(CONFIGS)]
    return added + objects


def varied_cases(seed: int, count: int) -> dict[str, list[Object]]:
    return {name: vary(name, objects) for name, objects in random_cases(seed, count).items()}
