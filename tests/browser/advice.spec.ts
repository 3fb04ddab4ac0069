import { readFileSync } from "node:fs";

import { BLOCKED_BY_TAINT, deployment } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

const reported = (name: string) => readFileSync(`tests/reported/advice/${name}`, "utf8");

test("a Pending pod leads to a fix, which is applied and undone", async ({ lab }) => {
  await lab.paste(BLOCKED_BY_TAINT.replace("maxSkew: 1", "maxSkew: 1 # keep me"));
  await lab.pods("Pending").click();
  await expect(lab.why).toContainText("Best fix: Set nodeTaintsPolicy: Honor");
  await lab.showWorking();
  const advice = lab.working.locator("[data-code=tainted-domain]");
  await expect(advice).toContainText("north");
  await expect(advice.locator(".diff .added").first()).toContainText("nodeTaintsPolicy: Honor");
  await expect(advice).toContainText("All 3 pods run");
  await lab.expectAccessible();

  await lab.button("Apply the fix").click();
  await lab.expectPods({ Pending: 0, north: 0 });
  await expect(lab.cluster.locator(".pod")).toHaveCount(3);
  await expect(lab.editor()).toContainText("nodeTaintsPolicy: Honor");
  await expect(lab.editor()).toContainText("# keep me");
  await lab.undo();
  await lab.expectPods({ Pending: 1 });
  await expect(lab.editor()).not.toContainText("Honor");
});

test("a lint is counted, underlined, and leads to its line", async ({ lab }) => {
  const tab = lab.page.getByRole("tab", { name: "Advice" });
  await tab.click();
  await expect(lab.page.getByRole("heading", { name: /^No warnings/ })).toBeVisible();

  const selector = "labelSelector: {matchLabels: {app: ";
  await lab.paste(deployment({ replicas: 4 }).replace(`${selector}web`, `${selector}api`));
  await expect(tab).toHaveText("Advice1");
  await expect(lab.editor().locator(".cm-lintRange-warning").first()).toContainText("maxSkew");
  await lab.expectAccessible();
  await lab.openTab("Nodes");
  const advice = lab.page.locator(".advice[data-code=selector-misses-pods]");
  await advice.getByRole("button", { name: "Line 11" }).click();
  await expect(lab.editor()).toBeFocused();
});

test("a lint about later plays what it speaks of", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 6 }));
  await lab.openTab("Advice");
  const advice = lab.page.locator(".advice[data-code=pending-in-outage]");
  await advice.getByRole("button", { name: "Show me" }).click();
  await expect(lab.button("Pause")).toBeVisible();
  await lab.goToStep("last");
  await lab.expectPods({ Pending: 2 });
});

test("the loss of one workload is not hidden by another", async ({ lab }) => {
  await lab.paste(reported("one-workload-goes-dark.yaml"));
  await lab.openTab("Advice");
  await expect(lab.page.locator(".report[aria-busy=false] h2")).toHaveText(/^1 warning/);
  const advice = lab.page.locator(".advice[data-code=all-in-one-domain]");
  await expect(advice).toContainText("Losing zone-b takes all 2 pods of search");
  await expect(advice).toContainText("A zone loss now takes 1 pod, not 2");

  await lab.button("Resilience").click();
  const headline = "search: At worst 0 of 2 Ready pods are left";
  await expect(lab.page.getByRole("heading", { name: headline })).toBeVisible();
  const worst = lab.page.locator(".finding tbody tr").first();
  await expect(worst).toContainText("zone-b");
  await expect(worst.getByRole("cell").first()).toHaveText("search");
  await expect(worst.getByRole("cell").nth(1)).toHaveText("0 of 2");
  await lab.expectAccessible();
});

test("a stuck rollout's Pending pod leads to its cure", async ({ lab }) => {
  await lab.paste(reported("stuck-rollout-dump.json"));
  await lab.pods("Pending").click();
  await expect(lab.why).toContainText("Best fix: Go back with rollout undo");
  await lab.showWorking();
  const advice = lab.working.locator(".advice");
  await expect(advice).toContainText("The rollout of search is stuck");
  await expect(advice).toContainText("the cpu request from 200m to 3900m");
  await expect(advice).toContainText("kubectl patch deployment/search -n shop");

  await lab.button("Apply the fix").click();
  await lab.expectPods({ Pending: 0 });
  await expect(lab.cluster.locator(".pod")).toHaveCount(3);
  await lab.undo();
  await lab.expectPods({ Pending: 1 });
});

test("a rollout that will get stuck can be played and then cured", async ({ lab }) => {
  await lab.paste(reported("rollout-needs-a-spare-gpu.yaml"));
  await lab.openTab("Advice");
  await expect(lab.page.locator(".report[aria-busy=false] h2")).toHaveText(/^1 warning/);
  await lab.button("Show me").click();
  await expect(lab.button("Pause")).toBeVisible();
  await lab.goToStep("last");
  await lab.pods("Pending").click();
  await expect(lab.why).toContainText("Best fix: Set maxUnavailable: 1");
  await lab.button("Apply the fix").click();
  await expect(lab.editor()).toContainText("maxUnavailable: 1");
  await lab.expectPods({ Pending: 0 });
});
