import { budget, Dock } from "./support/commands.js";
import { deployment } from "./support/manifests.js";
import type { Playground } from "./support/playground.js";
import { fragment, openTab, ShareDialog } from "./support/sharing.js";
import { expect, test } from "./support/test.js";

const ZONE_LOSS = "fewest running of app=web after losing any zone: at least 5";
const API = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  annotations:
    skewlab/expect: "running: 2"
spec:
  replicas: 2
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec: {containers: [{name: api, image: api}]}
`;

const tab = (lab: Playground) => lab.page.getByRole("tab", { name: "Checklist" });
const rows = (lab: Playground) =>
  lab.page.getByRole("list", { name: "Expectations" }).getByRole("listitem");

async function expectChecklist(lab: Playground, heading: string): Promise<void> {
  await expect(lab.page.getByRole("heading", { name: heading })).toBeVisible();
  await expect(lab.page.locator("#panel-Checklist .report")).toHaveAttribute("aria-busy", "false");
}

test("the checklist is listed only while there are expectations", async ({ lab }) => {
  await lab.paste(API);
  await expect(tab(lab)).toBeVisible();
  await lab.paste(deployment({ replicas: 6 }));
  await expect(tab(lab)).toBeHidden();
});

test("a link's false expectation leads to the loss that breaks it", async ({ context, site }) => {
  const manifests = `${deployment({ replicas: 6 })}\n${API}`;
  const lab = await openTab(context, site.url + fragment({ manifests, expect: [ZONE_LOSS] }));
  await expect(tab(lab).locator(".badge")).toHaveText("1");
  await tab(lab).click();
  await expectChecklist(lab, "1 of 2 expectations not met");
  await expect(rows(lab)).toContainText([/It is 4 after losing zone-/, "api: 2 pods are running."]);
  await lab.expectAccessible();

  const share = new ShareDialog(lab);
  await share.open();
  expect(await share.download()).toContain(ZONE_LOSS);
  await lab.page.keyboard.press("Escape");

  await lab.button("Show me").click();
  await expect(lab.why).toContainText("fail -l topology.kubernetes.io/zone=zone-");
  await lab.undo();
  await tab(lab).click();
  await expectChecklist(lab, "1 of 2 expectations not met");
  await lab.button(`Remove: ${ZONE_LOSS}`).click();
  await expectChecklist(lab, "The expectation is met");
});

test("an upgrade from What if… ends with its report", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.paste(deployment({ replicas: 6 }) + budget("web", 5));
  await lab.whatIf();
  await lab.button("Upgrade").click();
  await dock.adding(() => dock.item("Replace one by one").click());
  await lab.goToStep("last");
  await expect(lab.why).toContainText(/The upgrade of 6 nodes takes \d+m/);
  await expect(lab.why).toContainText("The fewest Ready pods are 5 of 6 for web.");
  await expect(lab.cluster.locator(".node")).toContainText(Array<string>(6).fill("-v2"));
});
