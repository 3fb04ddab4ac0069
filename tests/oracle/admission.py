"""Records what admission and the Job controller do, on one control plane with real controllers.

    admission.py validation OUT.jsonl CASES.yml   adds or replaces the API server's verdicts
    admission.py pods OUT.jsonl CASES.yml         records how each Pod is changed or refused
    admission.py stories OUT.jsonl CASES.yml      records endings, for `stories.py check`

Stories run side by side, each in a namespace and on nodes of its own.
"""

from __future__ import annotations

import contextlib
import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from check import as_list
from control_plane import ControlPlane, Object
from live import POD_DELAY_SECONDS, Kubelets, start_controllers
from stories import HOST, ZONE, ending

# Longer than a Job's back-off after two lost pods, and than a ReplicaSet's early retries.
SETTLE_SECONDS, START_SECONDS, OUTAGE_SECONDS = 30, 10, 20


class ReportingKubelets(Kubelets):
    """Reports a deleted pod as Failed before removing it, as a kubelet does. Jobs wait for that."""

    def tend(self, pod: Object) -> None:
        meta = pod["metadata"]
        since = self.first_seen.get((meta["uid"], True))
        if since and time.monotonic() - since > POD_DELAY_SECONDS / 2:
            killed = {"state": {"terminated": {"exitCode": 137}}, "imageID": "", "ready": False}
            statuses = [
                killed | {"name": each["name"], "image": each["image"], "restartCount": 0}
                for each in pod["spec"]["containers"]
            ]
            path = f"/api/v1/namespaces/{meta['namespace']}/pods/{meta['name']}/status"
            status = {"phase": "Failed", "containerStatuses": statuses}
            self.plane.request("PATCH", path, {"status": status})
        elif since:
            return
        super().tend(pod)


@contextlib.contextmanager
def cluster() -> Iterator[ControlPlane]:
    flags = (
        "--default-unreachable-toleration-seconds=5",
        "--enable-admission-plugins=PodNodeSelector",
    )
    with ControlPlane(*flags) as plane:
        manager_flags = ("--kube-api-qps=200", "--node-monitor-grace-period=12s")
        start_controllers(plane, ReportingKubelets(plane), *manager_flags)
        yield plane


def kubectl(
    plane: ControlPlane, *words: str, objects: list[Object] | None = None
) -> subprocess.CompletedProcess[str]:
    command = ["kubectl", f"--kubeconfig={plane.kubeconfig}", *words]
    text = as_list(objects) if objects else None
    return subprocess.run(command, input=text, text=True, capture_output=True, check=False)


def try_create(plane: ControlPlane, obj: Object) -> tuple[Object | None, str | None]:
    done = kubectl(plane, "create", "-f-", "--dry-run=server", "-ojson", objects=[obj])
    return (None, done.stderr.strip()) if done.returncode else (json.loads(done.stdout), None)


def workload(short: Object) -> Object:
    """Expands `kind`, `name`, `spec`, `pod` and `container`."""
    kind, labels = short.get("kind", "Deployment"), {"app": "web"}
    container = {"name": "web", "image": "web:1"} | short.get("container", {})
    pod = {"containers": [container]} | short.get("pod", {})
    metadata = {"name": short.get("name", "web")}
    if kind == "Pod":
        metadata["labels"] = labels
        return {"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": pod}
    version, spec = "apps/v1", dict[str, object](selector={"matchLabels": labels})
    if kind == "Job":
        version, spec, pod = "batch/v1", {}, {"restartPolicy": "Never"} | pod
    spec |= {"template": {"metadata": {"labels": labels}, "spec": pod}} | short.get("spec", {})
    return {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec}


def in_namespace(name: str, short: Object) -> list[Object]:
    """The Namespace, the objects under `with`, and last the workload."""
    metadata = {"name": name, "annotations": short.get("annotations", {})}
    objects = [{"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}]
    for obj in [*short.get("with", []), workload(short)]:
        place = {} if obj["kind"].endswith("Class") else {"namespace": name}
        objects.append(obj | {"metadata": obj["metadata"] | place})
    return objects


def validation(plane: ControlPlane, cases: Object, out: Path) -> list[Object]:
    def verdict(name: str) -> Object:
        obj = workload(cases[name])
        return {"name": name, "error": try_create(plane, obj)[1], "object": obj}

    earlier = map(json.loads, out.read_text().splitlines())
    return [case for case in earlier if case["name"] not in cases] + list(map(verdict, cases))


def pods(plane: ControlPlane, cases: Object, _: Path) -> list[Object]:
    every = {name: in_namespace(name, short | {"kind": "Pod"}) for name, short in cases.items()}
    kubectl(plane, "apply", "-f-", objects=[obj for own in every.values() for obj in own[:-1]])
    time.sleep(START_SECONDS)

    def verdict(name: str) -> Object:
        pod, error = try_create(plane, every[name][-1])
        return {"name": name, "error": error, "spec": pod and pod["spec"], "objects": every[name]}

    return list(map(verdict, cases))


def story_of(name: str, short: Object) -> Object:
    """`NAME` in a command stands for the namespace, with which its nodes' names also start."""
    nodes = [
        {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {
                "name": f"{name}-{node}",
                "labels": {HOST: f"{name}-{node}", ZONE: f"{name}-{node[0]}", "story": name},
            },
            "status": {"allocatable": {"cpu": "8", "memory": "32Gi", "pods": "110"}},
        }
        for node in short["nodes"].split()
    ]
    pod = {"nodeSelector": {"story": name}} | short.get("pod", {})
    return {
        "name": name,
        "certain": True,
        "by": ZONE,
        "commands": [command.replace("NAME", name) for command in short.get("then", [])],
        "objects": nodes + in_namespace(name, short | {"pod": pod}),
    }


def play(plane: ControlPlane, story: Object) -> Object:
    for batch in (story["objects"][:-1], story["objects"][-1:]):
        kubectl(plane, "apply", "-f-", objects=batch).check_returncode()
        time.sleep(START_SECONDS)
    for verb, *rest in map(str.split, story["commands"]):
        if verb == "fail":
            kubectl(plane, "annotate", "node", *rest, "down=true").check_returncode()
            time.sleep(OUTAGE_SECONDS)
        else:
            kubectl(plane, verb, *rest).check_returncode()
    time.sleep(SETTLE_SECONDS)
    left = json.loads(kubectl(plane, "get", "pods", "-ojson", "-n", story["name"]).stdout)["items"]
    facts = [(p["spec"].get("nodeName"), "deletionTimestamp" in p["metadata"]) for p in left]
    return story | {"endings": Counter([ending(story, facts)])}


def stories(plane: ControlPlane, cases: Object, _: Path) -> list[Object]:
    with ThreadPoolExecutor(len(cases)) as pool:
        return list(pool.map(lambda name: play(plane, story_of(name, cases[name])), cases))


def main(mode: str, out: str, source: str) -> int:
    record = {"validation": validation, "pods": pods, "stories": stories}[mode]
    cases = yaml.safe_load(Path(source).read_text())[mode]
    with cluster() as plane:
        lines = record(plane, cases, Path(out))
    Path(out).write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
