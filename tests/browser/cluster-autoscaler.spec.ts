import { deployment } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

/** The six nodes of the first visit hold one of these pods each. */
const WHOLE_NODES = deployment({ replicas: 7, gpus: 8 });

test("a zone's switch makes it grow, up to its most nodes", async ({ lab }) => {
  const autoscaled = lab.inspector.getByLabel("Autoscaled");
  await lab.paste(WHOLE_NODES);
  await lab.expectPods({ "zone-a": 2, Pending: 1 });
  await lab.select("zone-a");
  await expect(lab.field("Most nodes")).toBeHidden();
  await autoscaled.click();
  await expect(lab.field("Most nodes")).toHaveValue("5");
  await lab.expectPods({ "zone-a": 3, Pending: 0 });
  await lab.expectAccessible();

  await lab.enter("Most nodes", "lots");
  await expect(lab.inspector.getByRole("alert")).toContainText("whole number");
  await lab.enter("Most nodes", "1");
  await lab.expectPods({ "zone-a": 2, Pending: 1 });

  await autoscaled.click();
  await expect(lab.field("Most nodes")).toBeHidden();
  await lab.undo();
  await expect(autoscaled).toBeChecked();
});

test("a node has no such switch", async ({ lab }) => {
  await lab.select("gpu-a1");
  await expect(lab.field("CPU")).toBeVisible();
  await expect(lab.inspector.getByLabel("Autoscaled")).toBeHidden();
});

test("three empty zones scale from zero, and minDomains spreads the pods", async ({ lab }) => {
  const group = (zone: string): string => `
---
apiVersion: skewlab/v1
kind: NodeGroup
metadata: {name: group-${zone}}
spec:
  maxSize: 3
  template:
    metadata: {labels: {topology.kubernetes.io/zone: zone-${zone}}}
    status: {allocatable: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8, pods: 110}}
`;
  const manifests = deployment({ replicas: 3 });
  await lab.paste(manifests);
  await lab.paste(["a", "b", "c"].map(group).join(""), "Nodes");
  await expect(lab.page.locator(".picture .node")).toHaveCount(1);
  await expect(lab.page.locator(".picture .node .pod")).toHaveCount(3);
  await lab.paste(manifests.replace(/( *)whenUnsatisfiable/, "$1minDomains: 3\n$&"));
  await lab.expectPods({ "group-a-1": 1, "group-b-1": 1, "group-c-1": 1, Pending: 0 });
});
