import { deployment, RACK } from "./support/manifests.js";
import { Playground } from "./support/playground.js";
import { fragment } from "./support/sharing.js";
import { expect, test } from "./support/test.js";

const TRAIN = `
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, labels: {kueue.x-k8s.io/queue-name: gpus}}
spec:
  parallelism: 3
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: ${RACK}}}
    spec:
      restartPolicy: Never
      containers: [{name: train, image: train, resources: {limits: {nvidia.com/gpu: 8}}}]
`;

/** A small pod in each of two racks of three nodes leaves no rack whole. */
const FRAGMENTED = fragment({
  manifests: deployment({ replicas: 2, key: RACK, gpus: 1 }) + TRAIN,
  cluster: "1x2x3",
});

test("a job waits on fragmentation, and starts when a node is dragged into a rack", async ({
  page,
  site,
}) => {
  await page.goto(site.url + FRAGMENTED);
  const lab = new Playground(page);
  await lab.settled();
  await expect(lab.why).toContainText("train needs 3 free nodes in one rack; the best has 2.");
  await expect(lab.box("Queue gpus")).toContainText("train 3 × 8 GPUs");
  const totals = page.locator(".gpu-totals");
  await expect(totals).toHaveText("GPUs: 2 used, 46 free, 30 of them stranded for train");
  await expect(lab.cluster.locator(".cells [data-stranded]")).toHaveCount(30);
  await lab.expectAccessible();

  await lab.drag(await lab.handle("Move", "gpu-a2-3"), lab.box("rack-a1"));
  await lab.expectPods({ "rack-a1": 4, "rack-a2": 1 });
  await expect(lab.box("Queue gpus")).toBeHidden();
  await expect(totals).toHaveText("GPUs: 26 used, 22 free");
  await expect(lab.box("rack-a1").locator(".pod-group")).toHaveText("train");
  await expect(lab.box("rack-a1").locator('.cells [data-colour="1"]')).toHaveCount(24);
  await lab.expectAccessible();

  await lab.undo();
  await expect(lab.box("Queue gpus")).toBeVisible();
});

test("a scenario without groups has no queue and no count of GPUs", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 3, gpus: 2 }));
  await expect(lab.cluster.locator(".cells [data-colour]")).toHaveCount(6);
  await expect(lab.page.locator(".gpu-totals, .job-queue, .pod-group")).toHaveCount(0);
});

const SERVERS = `
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: llm}
spec:
  replicas: 2
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      spec:
        containers: [{name: model, image: model, resources: {limits: {nvidia.com/gpu: 8}}}]
`;

test("a group moves as one step, and pod by pod with the working", async ({ page, site }) => {
  await page.goto(site.url + fragment({ manifests: SERVERS, cluster: "3x2x4" }));
  const lab = new Playground(page);
  await lab.settled();
  await lab.goToStep(0);
  await lab.button("Next step").click();
  await expect(lab.position).toHaveText("Steps 1–4 of 8");
  await expect(lab.why).toContainText("The group llm-0 goes to 4 nodes in 3 zones");
  await lab.expectPods({ Queue: 4 });
  await lab.button("Next step").click();
  await expect(lab.position).toHaveText("Steps 5–8 of 8");
  await lab.button("Previous step").click();
  await expect(lab.position).toHaveText("Steps 1–4 of 8");

  await lab.button("Show the working").click();
  await expect(lab.why).toContainText("llm-0-3 goes to");
  await lab.button("Previous step").click();
  await expect(lab.position).toHaveText("Step 3 of 8");
  await lab.expectPods({ Queue: 5 });
});
