import { BLOCKED_BY_TAINT, deployment } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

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
