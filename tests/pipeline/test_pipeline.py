"""`skewlab check` with the tools around it: Helm, the SARIF schema and actionlint.

test_pipeline.py path/to/skewlab [unittest's arguments]
"""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import jsonschema
import yaml

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# Each chart's planted fault: its code, its workload and the template that it is reported in.
FAULTS = {
    "shop": ("budget-never-allows", "deployment/demo-shop", "shop/templates/pdb.yaml"),
    "wiki": ("multi-attach", "deployment/demo-wiki", "wiki/templates/deployment.yaml"),
    "ledger": ("immediate-binding", "statefulset/demo-ledger", "ledger/templates/statefulset.yaml"),
}


def run(*command: str, given: str = "", at: Path = HERE) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=given, cwd=at, capture_output=True, text=True, check=False)


def rendered(chart: str, *, faulty: bool) -> str:
    values = ["--values", f"charts/{chart}/fault.yaml"] if faulty else []
    done = run("helm", "template", "demo", f"charts/{chart}", *values)
    assert done.returncode == 0, done.stderr
    return done.stdout


def manual_example(first_line: str) -> str:
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/pipeline.md").read_text(), re.DOTALL)
    return str(next(block for block in blocks if block.startswith(first_line)))


def valid_sarif(text: str) -> Any:
    """The log's one run."""
    schema, log = json.loads((HERE / "sarif-schema-2.1.0.json").read_text()), json.loads(text)
    jsonschema.validate(log, schema)
    return log["runs"][0]


class Charts(unittest.TestCase):
    def check(self, chart: str, *, faulty: bool) -> tuple[int, list[tuple[str, ...]]]:
        manifests = rendered(chart, faulty=faulty)
        done = run("skewlab", "check", "-", "--format=json", given=manifests)
        grave = [it for it in json.loads(done.stdout)["diagnostics"] if it["severity"] != "note"]
        return done.returncode, [(it["code"], it["workload"], it["template"]) for it in grave]

    def test_a_sound_chart_has_no_warning(self) -> None:
        for chart in FAULTS:
            with self.subTest(chart):
                self.assertEqual(self.check(chart, faulty=False), (0, []))

    def test_a_planted_fault_is_the_only_warning(self) -> None:
        for chart, fault in FAULTS.items():
            with self.subTest(chart):
                self.assertEqual(self.check(chart, faulty=True), (1, [fault]))


class Sarif(unittest.TestCase):
    def results(self, *arguments: str, given: str = "", status: int) -> Any:
        done = run("skewlab", "check", "--format=sarif", *arguments, given=given)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        log = valid_sarif(done.stdout)
        self.assertEqual(log["invocations"][0]["executionSuccessful"], status != 2)
        rules = {rule["id"] for rule in log["tool"]["driver"]["rules"]}
        self.assertEqual(rules, {result["ruleId"] for result in log["results"]})
        return log["results"]

    def test_a_finding_is_at_its_template(self) -> None:
        code, workload, template = FAULTS["shop"]
        manifests = rendered("shop", faulty=True)
        results = self.results("-", "--base=https://docs.example/", given=manifests, status=1)
        [place] = next(result for result in results if result["ruleId"] == code)["locations"]
        self.assertEqual(place["physicalLocation"]["artifactLocation"]["uri"], f"charts/{template}")
        self.assertEqual(place["logicalLocations"][0]["fullyQualifiedName"], workload)

    def test_a_finding_is_at_its_line(self) -> None:
        text = (ROOT / "tests/cases/zone-and-host-deadlock.yaml").read_text()
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "a bü.yaml")
            file.write_text(text)
            place = self.results(folder, status=1)[0]["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], file.as_uri())
        self.assertIn("maxSkew", text.splitlines()[place["region"]["startLine"] - 1])

    def test_what_has_no_line_is_valid_too(self) -> None:
        page = "```skewlab\n#| expect: {running: 1}\nreplicas: 2\nnodeSelector: {a: b}\n```\n"
        self.assertTrue(self.results("missing.yaml", status=2))
        self.assertTrue(self.results("-", given="kind: [", status=2))
        self.assertTrue(self.results("-", given=page, status=1))
        manifests = rendered("wiki", faulty=False)
        self.assertTrue(self.results("-", "--expect=pending: 1", given=manifests, status=1))


class Manual(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_the_workflow_passes_actionlint(self) -> None:
        done = run("actionlint", "-", given=manual_example("name:"), at=self.folder)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_the_workflow_fails_a_change_that_does_harm(self) -> None:
        steps = yaml.safe_load(manual_example("name:"))["jobs"]["check"]["steps"]
        script = next(step["run"] for step in steps if step.get("name") == "Check the chart")
        for copy in "charts/shop", "base/charts/shop":
            shutil.copytree(HERE / "charts/shop", self.folder / copy)
        settings = ["SITE=https://docs.example/", "GITHUB_STEP_SUMMARY=summary.md"]
        step = ["env", *settings, "bash", "-ec", script]
        self.assertEqual(run(*step, at=self.folder).returncode, 0)

        values = self.folder / "charts/shop/values.yaml"
        values.write_text(values.read_text().replace("minAvailable: 3", "minAvailable: 4"))
        done = run(*step, at=self.folder)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("::warning file=charts/shop/templates/pdb.yaml,", done.stdout)
        self.assertIn("](https://docs.example/#", (self.folder / "summary.md").read_text())
        self.assertTrue(valid_sarif((self.folder / "skewlab.sarif").read_text())["results"])

    def test_the_hook_fails_a_fault(self) -> None:
        [hook] = yaml.safe_load(manual_example("repos:"))["repos"][0]["hooks"]
        (self.folder / "deploy").mkdir()
        for faulty in False, True:
            (self.folder / "deploy/shop.yaml").write_text(rendered("shop", faulty=faulty))
            self.assertEqual(run(*shlex.split(hook["entry"]), at=self.folder).returncode, faulty)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    os.environ["PATH"] = f"{Path(sys.argv.pop(1)).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    unittest.main()
