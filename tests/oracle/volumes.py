"""How stories about volumes end, on the real scheduler and volume controllers.

    live.py python3 volumes.py STORIES.yaml NAME >> OUT.jsonl

Each story needs a new control plane. A stand-in for a CSI driver makes the volumes that claims ask
for, in the zone of the selected node unless they are shared, and confirms attachments. An ending
has the pods in each zone, largest first, the Pending pods' messages, and how many pods are on a
node that their disk is not attached to.
"""

from __future__ import annotations

import json
import sys
import time
from collections import Counter
from pathlib import Path

import yaml

from check import as_list
from control_plane import Object
from stories import QUIET_SECONDS, ZONE, kubectl, objects_of, perform

PROVISIONER = "volume.kubernetes.io/storage-provisioner"
SELECTED_NODE = "volume.kubernetes.io/selected-node"
MANAGED = {"volumes.kubernetes.io/controller-managed-attach-detach": "true"}


def listed(resource: str, group: str = "api/v1") -> list[Object]:
    items: list[Object] = json.loads(kubectl("get", "--raw", f"/{group}/{resource}"))["items"]
    return items


def attachments() -> list[Object]:
    return listed("volumeattachments", "apis/storage.k8s.io/v1")


def volume_for(claim: Object) -> Object:
    meta, spec = claim["metadata"], claim["spec"]
    name, node = f"pvc-{meta['uid']}", meta["annotations"].get(SELECTED_NODE)
    volume = {
        "accessModes": spec["accessModes"],
        "capacity": spec["resources"]["requests"],
        "storageClassName": spec["storageClassName"],
        "claimRef": {key: meta[key] for key in ("namespace", "name", "uid")},
        "csi": {"driver": meta["annotations"][PROVISIONER], "volumeHandle": name},
    }
    if node and not any(mode.endswith("Many") for mode in spec["accessModes"]):
        in_zone = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": [node[0]]}]}
        volume["nodeAffinity"] = {"required": {"nodeSelectorTerms": [in_zone]}}
    kind = {"apiVersion": "v1", "kind": "PersistentVolume"}
    return kind | {"metadata": {"name": name}, "spec": volume}


def act_as_driver() -> None:
    for claim in listed("persistentvolumeclaims"):
        is_asked_for = PROVISIONER in claim["metadata"].get("annotations", {})
        if is_asked_for and "volumeName" not in claim["spec"]:
            kubectl("create", "-f", "-", text=json.dumps(volume_for(claim)))
    for attachment in attachments():
        if not attachment["status"]["attached"]:
            patch = ("--subresource=status", "--type=merge", '--patch={"status":{"attached":true}}')
            kubectl("patch", "volumeattachment", attachment["metadata"]["name"], *patch)


def settle() -> None:
    last, since = "", time.monotonic()
    while time.monotonic() - since < QUIET_SECONDS:
        act_as_driver()
        watched = [*listed("pods"), *listed("persistentvolumeclaims"), *attachments()]
        versions = str([obj["metadata"]["resourceVersion"] for obj in watched])
        if versions != last:
            last, since = versions, time.monotonic()
        time.sleep(0.5)


def ending() -> Object:
    disks = {
        volume["spec"]["claimRef"]["name"]: volume["metadata"]["name"]
        for volume in listed("persistentvolumes")
        if "csi" in volume["spec"] and volume["status"]["phase"] == "Bound"
    }
    specs = [attachment["spec"] for attachment in attachments()]
    attached = {(spec["source"]["persistentVolumeName"], spec["nodeName"]) for spec in specs}

    def lacks_disk(spec: Object) -> bool:
        sources = [volume.get("persistentVolumeClaim", {}) for volume in spec.get("volumes", [])]
        claims = {source.get("claimName") for source in sources} & disks.keys()
        return any((disks[claim], spec["nodeName"]) not in attached for claim in claims)

    pods = listed("pods")
    placed = [pod["spec"] for pod in pods if "nodeName" in pod["spec"]]
    pending = [pod["status"] for pod in pods if "nodeName" not in pod["spec"]]
    return {
        "zones": sorted(Counter(spec["nodeName"][0] for spec in placed).values(), reverse=True),
        "pending": sorted(status["conditions"][0]["message"] for status in pending),
        "unattached": sum(map(lacks_disk, placed)),
    }


def record(source: str, name: str) -> int:
    short = yaml.safe_load(Path(source).read_text())["stories"][name]
    *nodes, workload = objects_of(short)
    for node in nodes:
        node["metadata"]["annotations"] = MANAGED
    for batch in ([*nodes, *short["storage"]], [workload]):
        kubectl("apply", "-f", "-", text=as_list(batch))
        settle()
    commands = short.get("then", [])
    for command in commands:
        perform(command)
        settle()
    objects = [*nodes, *short["storage"], workload]
    print(json.dumps({"name": name, "objects": objects, "commands": commands, "ending": ending()}))
    return 0


if __name__ == "__main__":
    sys.exit(record(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
