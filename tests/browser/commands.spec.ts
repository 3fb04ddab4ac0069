import { budget, Dock } from "./support/commands.js";
import { deployment, ZONE } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

test("a rollout, started from the workload, replaces every pod", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.showWorking();
  await dock.chooseFor("inference", "Roll out a new image");
  await dock.expectCommands("set image deployment/inference server=inference:1.5");
  await expect(lab.page.getByRole("button", { name: /running, revision 2/ })).toHaveCount(6);
  await expect(dock.chart("available").locator("strong")).toHaveText("6");

  await dock.marks.click();
  await lab.settled();
  await dock.stepUntil(lab.cluster.locator(".pod[data-state=starting]:not([data-old])"));
  await expect(lab.cluster.locator(".pod[data-old][data-state=terminating]")).toHaveCount(1);
  await expect(dock.workloads).toContainText("rolling out");
  await expect(dock.chart("available").locator("strong")).toHaveText("5");
});

test("a drain, started from the zone, is blocked by the budget", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.paste(deployment({ replicas: 6 }) + budget("web", 5));
  await lab.showWorking();
  await expect(dock.workloads).toContainText("1 disruption allowed");
  await lab.box("zone-a").getByText("zone-a").click({ button: "right" });
  await dock.adding(() => dock.item("Drain zone-a").click());

  await lab.expectPods({ "zone-a": 1, Pending: 1 });
  await expect(dock.workloads).toContainText("0 disruptions allowed");
  await expect(dock.marks).toHaveAccessibleName(/drain -l .*zone-a.*: Stuck$/);
  await expect(dock.chart("available")).toContainText("budget 5");
  await expect(lab.why.getByRole("heading")).toHaveText("The drain of zone-a is stuck");
  await expect(lab.working.locator(".chain")).toContainText("Pending");
  await dock.openList();
  await expect(dock.list).toContainText(/Stuck: .*budget/);
  await lab.expectAccessible();
});

test("a zone outage, started by keyboard, strands pods until it ends", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.button("Commands for zone-b").press("Enter");
  await expect(dock.item("Cordon")).toBeFocused();
  await lab.page.keyboard.press("ArrowDown");
  await lab.page.keyboard.press("ArrowDown");
  await dock.adding(() => lab.page.keyboard.press("Enter"));
  await dock.expectCommands(`fail -l ${ZONE}=zone-b`);

  await expect(lab.box("zone-b").locator(".pod[data-state=terminating]")).toHaveCount(2);
  // The dead zone still counts, and is empty.
  await lab.expectPods({ Pending: 2 });
  await expect(dock.clock).toHaveText(/^6:/);
  await dock.marks.click();
  await lab.settled();
  await dock.stepUntil(lab.box("zone-b").locator(".pod[data-state=unready]"));

  await lab.whatIf();
  await lab.button("Fail").click();
  await dock.adding(() => dock.item(/^Recover gpu-b1 and gpu-b2/).click());
  await expect(lab.cluster.locator(".pod[data-state=terminating]")).toHaveCount(0);
  await expect(dock.workloads).toContainText("6 of 6 available");
});

test("a StatefulSet shows when its majority is lost", async ({ lab }) => {
  const dock = new Dock(lab);
  const majority = `
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 2, selector: {matchLabels: {app: web}}}
`;
  await lab.paste(deployment({ replicas: 3 }).replace("Deployment", "StatefulSet") + majority);
  await dock.chooseFor("zone-a", "Fail zone-a");
  await expect(dock.workloads).toContainText("majority up");
  await dock.chooseFor("zone-b", "Fail zone-b");
  await expect(dock.workloads).toContainText("no majority");
});

test("a pod's menu opens from the pod, and Escape returns to it", async ({ lab }) => {
  const dock = new Dock(lab);
  const pod = lab.pods("gpu-a1");
  await pod.click({ button: "right" });
  await expect(dock.item("Describe")).toBeFocused();
  await lab.expectAccessible();
  await lab.page.keyboard.press("Escape");
  await expect(pod).toBeFocused();
  await pod.click();
  await lab.button("Pod commands").click();
  await dock.item("Describe").click();
  await expect(dock.output).toContainText(/Node:\s+gpu-a1/);
});

test("a new command plays from its first step", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.whatIf();
  await lab.button("Scale").click();
  await dock.item("Scale from 6 to 12").click();
  await expect(lab.button("Pause")).toBeVisible();
  await expect(dock.marks).toHaveAttribute("aria-current", "step");
  await lab.undo();
  await dock.expectCommands();
});

test("the list edits, reorders and cuts commands", async ({ lab }) => {
  const dock = new Dock(lab);
  await dock.give("cordon gpu-a1", "delete node gpu-a1", "cordon gpu-b1", "cordon gpu-c1");
  await dock.openList();
  await lab.button("Move command 1 down").click();
  await expect(lab.button("Move command 2 down")).toBeFocused();
  const second = dock.list.getByRole("listitem").nth(1);
  await expect(second).toContainText(/Refused: .*"gpu-a1" not found/);
  await second.getByRole("textbox").fill("cordon gpu-a2");
  await second.getByRole("textbox").press("Enter");
  await expect(second).toContainText("Done");
  await lab.button("Cut command 3 and all after it").click();
  await dock.expectCommands("delete node gpu-a1", "cordon gpu-a2");
  await lab.button("Remove command 1").click();
  await dock.expectCommands("cordon gpu-a2");
  await expect(dock.list.getByRole("textbox")).toHaveValue("cordon gpu-a2");
});

test("an edit can be rolled out instead of restarting the run", async ({ lab }) => {
  const dock = new Dock(lab);
  const before = deployment({ replicas: 3 });
  await lab.paste(before);
  await expect(lab.button("Roll this edit out")).toBeHidden();
  await lab.paste(before.replace("image: web", "image: web:2").replace("as: 3", "as: 4"));
  await dock.adding(() => lab.button("Roll this edit out").click());
  await dock.expectCommands("apply -f -");
  await expect(lab.editor()).toContainText("replicas: 3");
  await expect(lab.page.getByRole("button", { name: /running, revision 2/ })).toHaveCount(4);
  await expect(lab.button("Roll this edit out")).toBeHidden();
});

test("the timing is a setting, and a bad one is refused", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.whatIf();
  await lab.button("Seed and timing").click();
  await lab.page.getByLabel("Fastest start").fill("90");
  await lab.button("Apply").click();
  await expect(lab.page.getByRole("alert")).toContainText("cannot be slower");
  await lab.page.getByLabel("Slowest start").fill("soon");
  await lab.button("Apply").click();
  await expect(lab.page.getByRole("alert")).toContainText("number of seconds");
  await lab.page.getByLabel("Slowest start").fill("90,0");
  await lab.page.getByRole("textbox", { name: "Seed" }).fill("77");
  await lab.button("Apply").click();
  await dock.give("cordon gpu-a1");
  // The pods start, and ten seconds later the command is given.
  await expect(dock.clock).toHaveText("1:40");
  await lab.goToStep(1);
  await lab.showWorking();
  await expect(lab.working).toContainText("Seed 77");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("taps reach the menus and the prompt", async ({ lab }) => {
    const dock = new Dock(lab);
    await lab.box("rack-a1").getByText("rack-a1").tap();
    await lab.button("Commands for rack-a1").tap();
    await expect(dock.item("Delete")).toBeInViewport({ ratio: 1 });
    await dock.adding(() => dock.item("Cordon").tap());
    await expect(lab.box("gpu-a1")).toContainText("cordoned");
    await lab.button("What if…").tap();
    await dock.enter("get nodes");
    await expect(dock.output).toContainText("SchedulingDisabled");
    expect(await lab.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
