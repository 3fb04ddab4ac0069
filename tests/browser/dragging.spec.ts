import { deployment, RACK, ZONE } from "./support/manifests.js";
import type { Playground } from "./support/playground.js";
import { expect, test } from "./support/test.js";

/** One pod in each rack, so that moving a node changes the placement for certain. */
async function spreadOverRacks(lab: Playground): Promise<void> {
  await lab.paste(deployment({ replicas: 6, key: RACK }));
  await lab.expectPods({ "rack-a1": 1, "rack-b1": 1 });
}

/** With gpu-a2 gone to zone-b, zone-a has room for one pod, which holds every zone to two. */
async function checkMoveOfNode(lab: Playground, move: () => Promise<void>): Promise<void> {
  await lab.paste(deployment({ replicas: 6, gpus: 8 }));
  await move();
  await expect(lab.message).toContainText("Moved gpu-a2");
  await lab.expectPods({ "zone-a": 1, "zone-b": 2, "zone-c": 2, Pending: 1 });
  await lab.expectLabels("gpu-a2", { [ZONE]: "zone-b", [RACK]: "rack-b1" });
  await lab.undo();
  await lab.expectPods({ "zone-a": 2, Pending: 0 });
  await lab.expectLabels("gpu-a2", { [ZONE]: "zone-a", [RACK]: "rack-a2" });
}

test("the mouse moves a node", async ({ lab }) => {
  await checkMoveOfNode(lab, () => lab.drag(lab.box("gpu-a2"), lab.box("rack-b1")));
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });
  test("a finger moves a node", async ({ lab }) => {
    await checkMoveOfNode(lab, async () => {
      await lab.box("gpu-a2").getByText("gpu-a2").tap();
      await expect(lab.inspector).toBeVisible();
      await lab.touchDrag(lab.button("Move gpu-a2"), lab.box("rack-b1"));
      await lab.button("Close the inspector").click();
    });
  });
});

test("the keyboard moves a node, and the focus follows it", async ({ lab }) => {
  await checkMoveOfNode(lab, async () => {
    await lab.button("Move gpu-a2").press("Enter");
    await expect(lab.page.getByRole("status", { name: "Carrying" })).toContainText("Move gpu-a2");
    await lab.dropByKeyboard("Move here: rack-b1");
    await expect(lab.box("rack-b1").getByLabel("Move gpu-a2")).toBeFocused();
  });
});

test("two clicks move a node", async ({ lab }) => {
  await checkMoveOfNode(lab, async () => {
    await (await lab.handle("Move", "gpu-a2")).click();
    await lab.button("Move here: rack-b1").click();
  });
});

test("a rack takes its nodes to another zone", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 6, gpus: 8 }));
  await lab.drag(await lab.handle("Move", "rack-a2"), lab.box("zone-c"));
  await lab.expectPods({ "zone-a": 1, Pending: 1 });
  await lab.expectLabels("gpu-a2", { [ZONE]: "zone-c", [RACK]: "rack-a2" });
  await lab.undo();
  await expect(lab.box("zone-a", "rack-a2", "gpu-a2")).toBeVisible();
});

test("targets light up, and Escape cancels", async ({ lab }) => {
  await lab.dragOver(lab.box("gpu-a1"), lab.box("rack-c1"));
  await expect(lab.box("rack-c1")).toHaveAttribute("data-over");
  await expect(lab.box("rack-b1")).toHaveAttribute("data-accepts");
  await expect(lab.box("rack-a1")).not.toHaveAttribute("data-accepts");
  await lab.page.keyboard.press("Escape");
  await lab.page.mouse.up();
  await expect(lab.message).toContainText("Cancelled");
  await expect(lab.button("Undo")).toBeHidden();
});

test("the bin deletes, and the emptied rack is no domain", async ({ lab }) => {
  await spreadOverRacks(lab);
  await lab.button("More cluster tools").click();
  await lab.drag(lab.box("gpu-a1"), lab.button("Bin"));
  await expect(lab.box("rack-a1")).toContainText("no nodes: the scheduler cannot see this");
  await expect(lab.cluster.locator(".pod")).toHaveCount(6);
  await lab.undo();
  await lab.expectPods({ "gpu-a1": 1 });
});

test("a zone, a rack and a node are dragged in from the palette", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 4 }));
  await lab.drag(lab.button("Add Zone"), lab.box("zone-c"));
  await expect(lab.box("zone-d")).toContainText("the scheduler cannot see this");
  await lab.box("zone-d").scrollIntoViewIfNeeded();
  await lab.drag(lab.button("Add Rack"), lab.box("zone-d"));
  await lab.box("rack-d1").scrollIntoViewIfNeeded();
  await lab.drag(lab.button("Add H100 node"), lab.box("rack-d1"));
  await lab.expectPods({ "zone-a": 1, "zone-b": 1, "zone-c": 1, "zone-d": 1 });
});

test("several nodes are added at once", async ({ lab }) => {
  await lab.button("More cluster tools").click();
  await lab.page.getByLabel("How many to add").fill("3");
  await lab.button("Add CPU node").click();
  await lab.button("Add here: rack-a1").click();
  await expect(lab.box("rack-a1").locator(".model")).toContainText(["CPU", "CPU", "CPU"]);
});

test("pinned pods stage 3-1-1, and the next pod avoids the full zone", async ({ lab }) => {
  await lab.goToStep(0);
  for (const [done, node] of ["gpu-a1", "gpu-a1", "gpu-a2", "gpu-b1", "gpu-c1"].entries()) {
    await lab.drag(lab.pods("Queue").first(), lab.box(node));
    await lab.expectPods({ Queue: 5 - done });
  }
  await lab.expectPods({ "zone-a": 3, "zone-b": 1, "zone-c": 1 });
  await lab.goToStep(1);
  await expect(lab.stack("zone-a")).toContainText("3 + 1 − 1 = 3 > 1");
  await lab.goToStep(0);
  await lab.undo();
  await lab.expectPods({ "zone-c": 0, Queue: 2 });
});

test("the keyboard pins and unpins a pod", async ({ lab }) => {
  await lab.goToStep(0);
  await lab.pods("Queue").first().press("Enter");
  await lab.button("Pin to a node").press("Enter");
  await lab.dropByKeyboard("Pin here: gpu-b2");
  await expect(lab.pods("gpu-b2")).toHaveAccessibleName(/pinned/);
  await lab.button("Unpin").press("Enter");
  await lab.expectPods({ "gpu-b2": 0, Queue: 6 });
});
