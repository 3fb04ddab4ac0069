import { BLOCKED_BY_TAINT, deployment } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

test("a first visitor sees the example being placed without a click", async ({ fresh }) => {
  await expect(fresh.button("Pause")).toBeVisible();
  await expect(fresh.cluster.locator(".pod").first()).toBeVisible();
  await expect(fresh.editor()).toContainText("name: inference");
});

test("the example ends with two pods in each zone", async ({ lab }) => {
  await lab.expectPods({ "zone-a": 2, "zone-b": 2, "zone-c": 2, Queue: 0, Pending: 0 });
  await expect(lab.rule("zone")).toContainText("2-2-2");
  await expect(lab.box("gpu-a1").getByRole("img", { name: /^2 of 8 GPUs/ })).toBeVisible();
});

test("a step of a pasted manifest shows each zone's arithmetic", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 4 }));
  await lab.goToStep(2);
  await expect(lab.cluster.locator(".working.bad code")).toHaveText(["1 + 1 − 0 = 2 > 1"]);
  await expect(lab.cluster.locator(".working.good code")).toHaveText(
    Array(2).fill("0 + 1 − 0 = 1 ≤ 1"),
  );
  await expect(lab.cluster.getByText("minimum")).toHaveCount(2);
  await expect(lab.cluster.locator("[data-verdict=rejected] .verdict")).toHaveText(
    Array(2).fill("zone skew"),
  );
  await expect(lab.why).toContainText("Filter: 4 of 6 nodes pass");
  await expect(lab.pods("Queue")).toHaveCount(2);
});

test("a soft rule shows a score and never a pass or a fail", async ({ lab }) => {
  await lab.goToStep(5);
  await expect(lab.cluster.locator("[data-verdict=chosen] .working")).toContainText("0 → score");
  await expect(lab.cluster.locator(".node .pass-mark")).toHaveCount(0);
  await expect(lab.rule("host").locator(".pass-mark")).toHaveCount(0);
});

test("pointing at a count lights its pods and its manifest lines", async ({ lab }) => {
  await lab.working("zone-b").hover();
  await expect(lab.page.locator(".pod[data-lit=true]")).toHaveCount(2);
  await expect(lab.box("zone-b").locator(".pod[data-lit=true]")).toHaveCount(2);
  await expect(lab.editor().locator(".cm-lit")).toContainText([/kubernetes.io\/zone/]);
  await lab.working("gpu-a1").hover();
  await expect(lab.page.locator(".pod[data-lit=true]")).toHaveCount(1);
  await expect(lab.editor().locator(".cm-lit")).toContainText([/kubernetes.io\/hostname/]);
});

test("a reroll sends a tied pod to another node", async ({ lab }) => {
  await lab.goToStep(1);
  const chosen = lab.cluster.locator("[data-verdict=chosen] .name");
  const first = await chosen.innerText();
  await expect(lab.why.getByRole("table", { name: "Scores" }).locator("tbody tr")).toHaveCount(6);
  await lab.button("Reroll").click();
  await expect(chosen).not.toHaveText(first);
});

test("a placed pod can be asked about later", async ({ lab }) => {
  await lab.page.getByRole("button", { name: /^Pod 2:/ }).click();
  await lab.button("Go to step 2").click();
  await expect(lab.position).toContainText("Step 2 of");
});

test("a Pending pod shows the real event and the domain that blocks it", async ({ lab }) => {
  await lab.paste(BLOCKED_BY_TAINT);
  await lab.pods("Pending").click();
  await expect(lab.why.locator("> pre").first()).toContainText(
    "0/3 nodes are available: 1 node(s) had untolerated taint",
  );
  await expect(lab.why.locator(".notice")).toContainText("north holds the zone minimum at 0");
  await expect(lab.box("n3")).toContainText("dedicated=db:NoSchedule");
});

test("the first placement counts the pods placed, and keeps their node in sight", async ({
  lab,
}) => {
  await lab.choose(/^Cluster:/, /^H100 racks/);
  await lab.goToStep(0);
  for (let step = 1; step < 6; step++) {
    await lab.page.keyboard.press("ArrowRight");
    await expect(lab.page.getByRole("list", { name: "Workloads" })).toContainText(
      `${step} of 6 placed`,
    );
    await expect(lab.cluster.locator("[data-verdict=chosen]")).toBeInViewport({ ratio: 0.9 });
    await expect(lab.working("zone-a")).toBeInViewport();
  }
});
