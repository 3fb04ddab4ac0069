import type { Locator } from "@playwright/test";
import { BLOCKED_BY_TAINT, deployment } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

test("a first visitor sees the example being placed without a click", async ({ fresh }) => {
  await expect(fresh.button("Pause")).toBeVisible();
  await expect(fresh.cluster.locator(".pod").first()).toBeVisible();
  await expect(fresh.editor()).toContainText("name: inference");
});

test("the example ends on its outcome, with two pods in each zone", async ({ lab }) => {
  await lab.expectPods({ "zone-a": 2, "zone-b": 2, "zone-c": 2, Queue: 0, Pending: 0 });
  await expect(lab.why.getByRole("heading", { name: "6 pods run, 2-2-2" })).toBeVisible();
  await expect(lab.cluster.locator("[data-verdict]")).toHaveCount(0);
  await expect(lab.box("gpu-a1").getByRole("img", { name: /^2 of 8 GPUs/ })).toBeVisible();
});

test("skew is a height, with the next pod as a ghost where it may and may not go", async ({
  lab,
}) => {
  await lab.paste(deployment({ replicas: 4 }));
  await lab.goToStep(2);
  const chart = lab.page.locator(".skew-chart");
  const ghosts = (verdict: string): Locator => chart.locator(`[data-verdict=${verdict}]`);
  await expect(lab.why).toContainText("it would make the skew 2, and maxSkew is 1.");
  await expect(ghosts("forbidden").locator(".skew-label")).toHaveText(["skew 2"]);
  await expect(ghosts("allowed").locator(".skew-label")).toHaveText(["skew 1", "skew 1"]);
  await expect(chart.locator(".skew-line")).toHaveText(["minimum = 0", "minimum + maxSkew = 1"]);
  const limit = (await chart.locator(".limit > i").boundingBox())!.y;
  const forbidden = (await ghosts("forbidden").boundingBox())!;
  expect(forbidden.y + forbidden.height).toBeLessThanOrEqual(limit + 1);
  expect((await ghosts("allowed").first().boundingBox())!.y).toBeGreaterThanOrEqual(limit);

  const sum = chart.getByText("1 + 1 − 0 = 2 > 1");
  await expect(sum).toBeHidden();
  await ghosts("forbidden").hover();
  await expect(sum).toBeVisible();
  await lab.why.hover();
  await lab.button("Go there").press("Tab");
  await expect(chart).toBeFocused();
  await expect(sum).toBeVisible();
  await lab.expectPods({ Queue: 2 });
});

test("large counts become bars that still show a skew of 1", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 100, gpus: 0 }));
  const bars = lab.page.locator(".count-bar");
  await expect.poll(async () => (await bars.allTextContents()).sort()).toEqual(["33", "33", "34"]);
  const height = async (count: string): Promise<number> =>
    (await bars.filter({ hasText: count }).first().boundingBox())!.height;
  expect((await height("34")) - (await height("33"))).toBeGreaterThan(12);
});

test("a soft constraint shows scores, and no limit", async ({ lab }) => {
  await lab.goToStep(5);
  await lab.choose("View", "host, soft");
  const chart = lab.page.getByRole("group", { name: "Pods per host" });
  await expect(chart.locator("[data-chosen]")).toContainText("score 100");
  await expect(chart.locator(".skew-line")).toHaveText(["minimum = 0"]);
  await lab.showWorking();
  await expect(lab.constraint("host").locator(".pass-mark")).toHaveCount(0);
  await expect(lab.constraint("zone")).toContainText("skew 1, maxSkew 1");
});

test("pointing at a count lights its pods and its manifest lines", async ({ lab }) => {
  await lab.stack("zone-b").hover();
  await expect(lab.page.locator(".pod[data-lit=true]")).toHaveCount(2);
  await expect(lab.box("zone-b").locator(".pod[data-lit=true]")).toHaveCount(2);
  await expect(lab.editor().locator(".cm-lit")).toContainText([/kubernetes.io\/zone/]);
  await lab.choose("View", "host, soft");
  await lab.stack("gpu-a1").hover();
  await expect(lab.page.locator(".pod[data-lit=true]")).toHaveCount(1);
  await expect(lab.editor().locator(".cm-lit")).toContainText([/kubernetes.io\/hostname/]);
});

test("the working stays open, and a reroll sends a tied pod to another node", async ({ lab }) => {
  await lab.showWorking();
  await lab.page.reload();
  await lab.settled();
  await lab.goToStep(1);
  const chosen = lab.cluster.locator("[data-verdict=chosen] .name");
  const first = await chosen.innerText();
  await expect(lab.working).toContainText("Filter: 6 of 6 nodes pass");
  await expect(lab.working.getByRole("table", { name: "Scores" }).locator("tbody tr")).toHaveCount(
    6,
  );
  await lab.button("Reroll").click();
  await expect(chosen).not.toHaveText(first);
});

test("a panel about an earlier step says so", async ({ lab }) => {
  await lab.page.getByRole("button", { name: /^Pod 2:/ }).click();
  await expect(lab.why).toContainText("This was step 2. The picture shows the outcome.");
  await lab.button("Go to step 2").click();
  await expect(lab.position).toContainText("Step 2 of");
});

test("after an edit the new outcome is stated, whichever step is shown", async ({ lab }) => {
  const outcome = lab.page.getByRole("status", { name: "Outcome" });
  await lab.goToStep(2);
  await expect(outcome).toBeEmpty();
  await lab.editor().getByText("replicas: 6").click();
  await lab.page.keyboard.press("End");
  await lab.page.keyboard.press("Shift+ArrowLeft");
  await lab.page.keyboard.type("9");
  await expect(outcome).toContainText("9 pods run, 3-3-3");
  await expect(lab.position).toHaveText("Step 2 of 9");
});

test("a Pending pod leads with its cause and the real event", async ({ lab }) => {
  await lab.paste(BLOCKED_BY_TAINT);
  await expect(lab.why.getByRole("heading")).toContainText("1 is Pending");
  await expect(lab.why.locator(".sentence")).toContainText("north");
  await expect(lab.why).toContainText("0/3 nodes are available: 1 node(s) had untolerated taint");
  await expect(lab.stack("north").locator(".skew-label")).toHaveText("tainted");
  await expect(lab.box("n3")).toContainText("dedicated=db:NoSchedule");
  await lab.showWorking();
  await expect(lab.working.locator(".notice")).toContainText("north holds the zone minimum at 0");
});

test("with two workloads, one chooser switches the counts, the outcome and the exports", async ({
  lab,
}) => {
  const api = deployment({ replicas: 3 }).replaceAll("web", "api");
  await lab.paste(`${deployment({ replicas: 6 })}---\n${api}`);
  const count = lab.box("zone-a").locator("> .group-head .count");
  await expect(lab.why).toContainText("web: 6 pods run, 2-2-2");
  await expect(count).toHaveText("web: 2 pods");
  await lab.choose(/^Workload/, /^api/);
  await expect(lab.why).toContainText("api: 3 pods run, 1-1-1");
  await expect(count).toHaveText("api: 1 pod");
  expect(await lab.copied("Markdown")).toContain("| api");
});

test("racks and GPUs are drawn when they are used or asked for", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 3, gpus: 0 }));
  const model = lab.box("gpu-a1").getByText("H100");
  await expect(lab.box("rack-a1")).toBeHidden();
  await expect(model).toBeHidden();
  await lab.choose("View", "GPUs and CPU");
  await lab.page.getByRole("menuitemcheckbox", { name: "io/rack" }).click();
  await expect(model).toBeVisible();
  await expect(lab.box("rack-a1")).toBeVisible();
});
