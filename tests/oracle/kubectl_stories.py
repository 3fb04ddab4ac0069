"""What kubectl prints for each command of a story, on real controllers.

    live.py python3 kubectl_stories.py OUT.jsonl STORIES.yaml [NAME...]

With names, only those stories are recorded, and they are added to OUT.
"""

from __future__ import annotations

import json
import shlex
import subprocess
import sys
from pathlib import Path

import yaml

from check import as_list
from control_plane import Object
from stories import HOST, ZONE, kubectl, perform, settled_pods

KINDS = "deploy,sts,ds,rs,rc,jobs,controllerrevisions,pdb,nodes"


def node(name: str) -> Object:
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {HOST: name, ZONE: name[0]}},
        "status": {"allocatable": {"cpu": "8", "memory": "32Gi", "pods": "110"}},
    }


def run(step: str | tuple[str, Object]) -> Object:
    line, manifest = (step, None) if isinstance(step, str) else (step[0], json.dumps(step[1]))
    command = line if manifest is None else f"{line} <<EOF\n{manifest}\nEOF"
    if line.startswith("fail "):
        perform(line)
        return {"command": command}
    words = shlex.split(line)
    done = subprocess.run(
        ["kubectl", *words], input=manifest, text=True, capture_output=True, check=False
    )
    if done.stdout and words[0] != "get" and "history" not in words:
        settled_pods()
    return {
        "command": command,
        "status": done.returncode,
        "stdout": done.stdout,
        "stderr": done.stderr,
    }


def play(name: str, story: Object) -> Object:
    kubectl("delete", KINDS, "--all", "-A")
    kubectl("delete", "pods", "--all", "-A", "--force")
    nodes, objects = [node(name) for name in ("a1", "b1", "c1")], story.get("objects", [])
    # A kubelet creates its Node, so that has no record of a last apply.
    kubectl("create", "-f", "-", text=as_list(nodes))
    settled_pods()
    kubectl("apply", "-f", "-", text=as_list(objects))
    settled_pods()
    return {"name": name, "objects": nodes + objects, "steps": [run(s) for s in story["then"]]}


def record(out: str, source: str, *names: str) -> None:
    with open(out, "a" if names else "w") as file:
        for name, story in yaml.safe_load(Path(source).read_text())["stories"].items():
            if name in names or not names:
                print(json.dumps(play(name, story)), file=file, flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    record(*sys.argv[1:])
