import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { deployment, node, ZONE } from "./support/manifests.js";
import type { Playground } from "./support/playground.js";
import { expect, test } from "./support/test.js";

const sample = (name: string): string => readFileSync(`tests/pastes/${name}`, "utf8");
const assumptions = (lab: Playground): Locator =>
  lab.page.getByRole("region", { name: "Assumptions" });

async function setReplicas(lab: Playground, replicas: string): Promise<void> {
  await assumptions(lab).getByLabel("Replicas").fill(replicas);
  await lab.page.keyboard.press("Enter");
}

test("a fragment runs, lists its assumptions and is completed in one click", async ({ lab }) => {
  await lab.paste(sample("constraints-only.yaml"));
  await lab.expectPods({ "rack-a1": 1, "rack-c2": 1 });
  await expect(assumptions(lab)).toContainText("Deployment");
  await expect(assumptions(lab).getByRole("listitem").filter({ hasText: "6" })).toHaveCount(1);
  await lab.expectAccessible();
  await lab.button("Write the full manifest").click();
  await expect(lab.editor()).toContainText("kind: Deployment");
  await expect(assumptions(lab)).toBeHidden();
  await lab.expectPods({ "rack-a1": 1, "rack-c2": 1 });
  await lab.undo();
  await expect(assumptions(lab)).toBeVisible();
});

test("a fragment's kind and replicas can be switched, and are written out", async ({ lab }) => {
  await lab.paste(sample("constraints-only.yaml"));
  await setReplicas(lab, "12");
  await assumptions(lab).getByLabel("Kind").selectOption("StatefulSet");
  await lab.expectPods({ "zone-a": 4 });
  await lab.button("Write the full manifest").click();
  await expect(lab.editor()).toContainText("kind: StatefulSet");
  await expect(lab.editor()).toContainText("replicas: 12");
});

test("too many assumed replicas are refused, and can be corrected in place", async ({ lab }) => {
  await lab.paste(sample("constraints-only.yaml"));
  await setReplicas(lab, "2000000000");
  await expect(lab.problems).toContainText("limit");
  await setReplicas(lab, "3");
  await expect(lab.cluster.locator(".pod")).toHaveCount(3);
});

test("a lone Pod can be multiplied, and the next paste starts afresh", async ({ lab }) => {
  const pod = (name: string): string => `apiVersion: v1
kind: Pod
metadata: {name: ${name}, labels: {app: a}}
spec:
  containers: [{name: a, image: a}]
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: ${ZONE}, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}}
`;
  await lab.paste(pod("one"));
  await expect(assumptions(lab)).toContainText("One Pod cannot spread");
  await setReplicas(lab, "9");
  await lab.expectPods({ "zone-a": 3, "zone-b": 3, "zone-c": 3 });
  await lab.paste(pod("two"));
  await expect(lab.cluster.locator(".pod")).toHaveCount(1);
});

test("the YAML found in prose is offered", async ({ lab }) => {
  await lab.paste(
    `Here is how we spread our pods.\n\n${sample("markdown-fence.txt")}\nThat is all there is to it.\n`,
  );
  await lab.button("Keep only the YAML").click();
  await expect(lab.editor()).not.toContainText("Here is");
  await expect(lab.editor()).not.toContainText("```");
  await lab.expectPods({ "zone-a": 1, "zone-b": 1, "zone-c": 1 });
});

test("a repaired manifest is marked until the repairs are applied", async ({ lab }) => {
  const mark = lab.page.getByText("repaired manifest", { exact: true });
  await lab.paste(deployment({ replicas: 3 }).replace("maxSkew", "maxskew"));
  await expect(mark).toBeVisible();
  await expect(lab.problems).toContainText("maxSkew");
  await lab.expectPods({ "zone-a": 1, "zone-b": 1, "zone-c": 1 });
  await lab.button("Apply the repairs").click();
  await expect(lab.editor()).toContainText("maxSkew: 1");
  await expect(mark).toBeHidden();
});

test("an untouched default cluster is fitted at once, which can be undone", async ({ lab }) => {
  await lab.paste(sample("custom-topology-key.yaml"));
  await expect(lab.page.getByText("The default cluster was fitted")).toBeVisible();
  await lab.expectPods({ "cell-a": 1, "cell-b": 1, "cell-c": 1 });
  await lab.expectAccessible();
  await lab.button("Undo the fit").click();
  await lab.expectPods({ Pending: 3 });
  await expect(lab.problems).toContainText("No node has the label example.com/cell");
  await lab.button("Fit the cluster").click();
  await lab.expectPods({ "cell-a": 1, Pending: 0 });
});

test("a fitted cluster gives way to the next paste", async ({ lab }) => {
  await lab.paste(sample("custom-topology-key.yaml"));
  await lab.expectPods({ "cell-a": 1 });
  await lab.paste(deployment({ replicas: 6, key: "example.com/row" }));
  await lab.expectPods({ "row-a": 2 });
  await lab.openTab("Nodes");
  await expect(lab.editor("Nodes")).toContainText("example.com/row");
  await expect(lab.editor("Nodes")).not.toContainText("example.com/cell");
});

test("a chosen cluster is fitted only on request", async ({ lab }) => {
  await lab.choose(/^Cluster:/, /^One zone/);
  await lab.paste(sample("custom-topology-key.yaml"));
  await lab.expectPods({ Pending: 3 });
  await lab.button("Fit the cluster").click();
  await lab.expectPods({ Pending: 0 });
});

test("a further file adds its workloads and its Nodes", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 2 }) + node("n1", "east"));
  const other = deployment({ replicas: 2 }).replaceAll("web", "api") + node("n2", "west");
  await lab.open({ "more.yaml": other }, "Add a file");
  await lab.expectPods({ n1: 2, n2: 2 });
  await lab.undo();
  await expect(lab.box("n2")).toBeHidden();
  await lab.expectPods({ n1: 2 });
});

test("Nodes opened alone become the cluster of the manifests that were there", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 2 }));
  await lab.open({ "nodes.yaml": node("n1", "east") + node("n2", "west") });
  await lab.expectPods({ n1: 1, n2: 1 });
});

test("a file in UTF-16 with CRLF reads like a clean one", async ({ lab }) => {
  const text = "\ufeff" + deployment({ replicas: 3 }).replaceAll("\n", "\r\n");
  await lab.open({ "web.yaml": Buffer.from(text, "utf16le") });
  await lab.expectPods({ "zone-a": 1, "zone-b": 1, "zone-c": 1 });
});
