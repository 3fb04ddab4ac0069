import { readFileSync } from "node:fs";
import { Dock } from "./support/commands.js";
import { dump } from "./support/dump.js";
import { Lessons } from "./support/lessons.js";
import { BLOCKED_BY_TAINT, deployment, RACK, ZONE } from "./support/manifests.js";
import { fragment } from "./support/sharing.js";
import { expect, test } from "./support/test.js";

const EXAMPLE = readFileSync("static/example.yaml", "utf8");

test("the repairs put back what was wrong, and drop nothing", async ({ lab }) => {
  await lab.paste(
    EXAMPLE.replace("    spec:", "  spec:").replace("SpreadConstraints", "SpreadConstraint"),
  );
  await lab.button("Apply the repairs").click();
  await expect(lab.button("Apply the repairs")).toBeHidden();
  await lab.editor().press("ControlOrMeta+a");
  await lab.editor().press("ControlOrMeta+c");
  expect(await lab.page.evaluate(() => navigator.clipboard.readText())).toBe(EXAMPLE);
});

test("a scheduling field that is left out shows no healthy picture", async ({ lab }) => {
  await lab.paste(EXAMPLE.replace("topologySpreadConstraints", "spreadRules"));
  await expect(lab.runStatus).toContainText("Out of date");
});

test("a misspelt key keeps the pods Pending until it is corrected", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 6, key: `${ZONE}s` }));
  await expect(lab.button("Correct the key")).toBeVisible();
  await lab.expectPods({ Pending: 6 });
  await lab.button("Correct the key").click();
  await lab.expectPods({ "zone-a": 2, Pending: 0 });
});

test("a fitted cluster is still marked after a reload", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 6, key: "example.com/cell" }));
  await expect(lab.button("Undo the fit")).toBeVisible();
  await lab.page.reload();
  await expect(lab.problems).toContainText(/was fitted.*example\.com\/cell/);
});

test("a replica count that is typed later wins over the box", async ({ lab }) => {
  await lab.paste(`topologySpreadConstraints:\n- {maxSkew: 1, topologyKey: ${ZONE}}\n`);
  await lab.page.getByLabel("Replicas").fill("7");
  await lab.page.getByLabel("Replicas").press("Enter");
  await expect(lab.why).toContainText("7 pods run");
  await lab.editor().press("ControlOrMeta+End");
  await lab.page.keyboard.type("replicas: 3");
  await expect(lab.why).toContainText("3 pods run");
  await lab.button("Write the full manifest").click();
  await expect(lab.editor()).toContainText(/kind: Deployment.*replicas: 3/);
});

test("a renamed node keeps its pasted pods and its commands", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.paste(dump());
  await dock.give("cordon n0");
  await lab.select("n0");
  await lab.enter("Name", "first");
  await dock.expectCommands("cordon first");
  await expect(lab.pods("first")).not.toHaveCount(0);
});

test("commands follow a new text only if it has the same workloads", async ({ lab }) => {
  const dock = new Dock(lab);
  await dock.give("scale deploy/inference --replicas=3");
  await lab.paste(EXAMPLE.replace("maxSkew: 1", "maxSkew: 2"));
  await expect(lab.why).toContainText("3 pods run");
  await lab.paste(deployment({ replicas: 4 }));
  await expect(lab.message).toContainText("commands were removed");
  await dock.expectCommands();
  await lab.undo();
  await expect(dock.marks).toHaveCount(1);
  await lab.open({ "cluster.json": dump() });
  await expect(lab.box("n0")).toBeVisible();
  await dock.expectCommands();
});

test("a challenge is not passed by changing only the image", async ({ lab }) => {
  const lessons = new Lessons(lab);
  await lessons.open("Free the stuck rollout");
  await lab.editor().getByText("web:1.0").click();
  await lab.page.keyboard.press("End");
  for (let letter = 0; letter < 3; letter++) await lab.page.keyboard.press("Backspace");
  await lab.page.keyboard.type("2.0");
  await expect(lessons.goal).toContainText("changes nothing");
  await expect(lessons.panel).not.toContainText("Goal met");
});

test("an open question is not answered by an underline or a mark", async ({ lab }) => {
  const lessons = new Lessons(lab);
  await lessons.open("Will it apply?");
  await lessons.press("Edit the YAML");
  await expect(lessons.litLines.first()).toBeVisible();
  const underline = lab.editor().locator(".cm-lintRange-error");
  await expect(underline).toHaveCount(0);
  await expect(lab.page.getByText("repaired manifest")).toBeHidden();
  await lessons.press("It fails");
  await lab.goToStep("last");
  await expect(underline).toHaveCount(1);
});

test("a count typed in the palette applies to the next drag", async ({ lab }) => {
  await lab.button("More cluster tools").click();
  await lab.page.getByLabel("How many to add").pressSequentially("2");
  const count = Number(await lab.page.getByLabel("How many to add").inputValue());
  await lab.drag(lab.button("Add H100 node"), lab.box("rack-a1"));
  await expect(lab.box("rack-a1").locator(".node")).toHaveCount(1 + count);
});

test("a drop after the picture scrolled goes to what is under the pointer", async ({
  lab,
  site,
}) => {
  await lab.page.goto(site.url + fragment({ manifests: EXAMPLE, cluster: "3x8x2" }));
  await expect(lab.box("rack-a8")).toBeAttached();
  await lab.choose("View", "200%");
  await lab.dragOver(lab.button("Add H100 node"), lab.box("rack-a1"));
  const [from, to] = [
    await lab.box("rack-a1").boundingBox(),
    await lab.box("rack-a3").boundingBox(),
  ];
  await lab.page
    .locator(".picture-scroll")
    .evaluate((it, by) => it.scrollBy(0, by), to!.y - from!.y);
  await lab.page.mouse.up();
  await expect(lab.message).toContainText("to rack-a3");
});

test("a new rack is shown although the grouping hid racks", async ({ lab, site }) => {
  await lab.page.goto(site.url + fragment({ manifests: EXAMPLE, groupBy: [ZONE] }));
  await expect(lab.box("rack-a1")).toHaveCount(0);
  await lab.drag(lab.button("Add Rack"), lab.box("zone-a"));
  await expect(lab.box("zone-a", "rack-a3")).toBeVisible();
  await lab.page.goto(site.url + fragment({ manifests: EXAMPLE, groupBy: [RACK] }));
  await expect(lab.box("zone-a")).toHaveCount(0);
  await lab.button("Add Zone").click();
  await expect(lab.box("zone-d")).toBeVisible();
});

test("Escape in the inspector drops a half-typed value, and 1.1Gi is taken", async ({ lab }) => {
  await lab.select("gpu-a1");
  await lab.field("CPU").fill("1");
  await lab.page.keyboard.press("Escape");
  await lab.select("gpu-a1");
  await lab.enter("Memory", "1.1Gi");
  await expect(lab.message).toContainText("Set memory to 1.1Gi");
  await expect(lab.field("CPU")).toHaveValue("192");
});

test("a pod is not pinned past a node's GPUs", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 2, gpus: 8 }));
  await lab.goToStep(0);
  await lab.drag(lab.pods("Queue").first(), lab.box("gpu-a1"));
  await lab.expectPods({ "gpu-a1": 1, Queue: 1 });
  await lab.drag(lab.pods("Queue").first(), lab.box("gpu-a1"));
  await expect(lab.message).toContainText("Not pinned. gpu-a1 has no room");
  await lab.expectPods({ "gpu-a1": 1, Queue: 1 });
});

test("a double click on Apply applies the fix once, and says so", async ({ lab }) => {
  await lab.paste(BLOCKED_BY_TAINT);
  await lab.openTab("Advice");
  await lab.page
    .getByRole("button", { name: /^Apply: .*nodeTaintsPolicy/ })
    .first()
    .dblclick();
  await expect(lab.editor()).toContainText("nodeTaintsPolicy: Honor");
  await lab.openTab("Cluster");
  await expect(lab.why).toContainText("3 pods run");
  await expect(lab.message).toContainText("Applied");
});

test("the fixes of an older text are switched off until the advice is new", async ({ lab }) => {
  await lab.openTab("Advice");
  const apply = lab.page.getByRole("button", { name: "Apply: Add matchLabelKeys" });
  await expect(apply).toBeEnabled();
  const watch = await apply.evaluateHandle((button) => ({
    next: new Promise<string | null>((done) => {
      const report = () => done(button.getAttribute("aria-disabled"));
      new MutationObserver(report).observe(button, { attributeFilter: ["aria-disabled"] });
    }),
  }));
  await lab.paste(BLOCKED_BY_TAINT);
  expect(await watch.evaluate(({ next }) => next)).toBe("true");
  await expect(lab.page.getByRole("button", { name: /^Apply: Add a node/ })).toBeEnabled();
});

test("an embed's way out follows the step while it plays", async ({ page, site }) => {
  await page.goto(`${site.url}embed.html?autoplay${fragment({ manifests: EXAMPLE })}`);
  const link = page.getByRole("link", { name: "Open in Skewlab" });
  const seen = new Set();
  await expect
    .poll(async () => seen.add(await link.getAttribute("href")).size, { intervals: [200] })
    .toBeGreaterThan(3);
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
});

test("a dump that is cut off gets its error and no word of success", async ({ lab }) => {
  await lab.open({ "cluster.json": dump().slice(0, 4000) });
  await expect(lab.problems).toContainText("cut off");
  await expect(lab.message).toBeEmpty();
  await expect(lab.editor()).toContainText('"kind": "Node"');
});

test("Enter after a key indents", async ({ lab }) => {
  await lab.paste("spec:");
  await lab.page.keyboard.type("\ntolerations:\n- key: a\neffect: NoSchedule");
  await lab.editor().press("ControlOrMeta+a");
  await lab.editor().press("ControlOrMeta+c");
  const text = await lab.page.evaluate(() => navigator.clipboard.readText());
  expect(text).toBe("spec:\n  tolerations:\n    - key: a\n      effect: NoSchedule");
});
