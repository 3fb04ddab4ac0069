import { ZONE } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

test("renaming a zone relabels its nodes", async ({ lab }) => {
  await lab.select("zone-a");
  await lab.enter("Name", "east");
  await expect(lab.box("east", "gpu-a1")).toBeVisible();
  await lab.enter("Region", "north-1");
  await expect(lab.box("east")).toContainText("north-1");
  await lab.expectLabels("gpu-a1", { [ZONE]: "east", "topology.kubernetes.io/region": "north-1" });
});

for (const [label, text] of [
  ["Name", "Not A Name"],
  ["Memory", "lots"],
  ["Add a label", "bad key=1"],
  ["Add a taint", "a=b:Sometimes"],
] as const) {
  test(`"${text}" is refused under "${label}", and stays there`, async ({ lab }) => {
    await lab.select("gpu-a1");
    await lab.enter(label, text);
    await expect(lab.inspector.getByRole("alert")).not.toBeEmpty();
    await expect(lab.field(label)).toHaveAttribute("aria-invalid", "true");
    await expect(lab.field(label)).toHaveValue(text);
    await expect(lab.button("Undo")).toBeHidden();
  });
}

test("cordoning both nodes of a zone leaves pods Pending", async ({ lab }) => {
  await lab.select("gpu-c1");
  await lab.select("gpu-c2", ["Shift"]);
  await expect(lab.inspector.getByRole("heading", { name: "2 nodes" })).toBeVisible();
  await lab.inspector.getByLabel("Cordoned").check();
  await lab.expectPods({ "zone-a": 1, "zone-b": 1, "zone-c": 0, Pending: 4 });
});

test("a taint keeps pods off until it is removed", async ({ lab }) => {
  await lab.select("gpu-a1");
  await lab.enter("Add a taint", "dedicated=db:NoSchedule");
  await lab.expectPods({ "gpu-a1": 0, "gpu-a2": 2 });
  await lab.button("Remove taint dedicated=db:NoSchedule").click();
  await lab.expectPods({ "gpu-a1": 1 });
});

test("a node without GPUs takes no pod", async ({ lab }) => {
  await lab.select("gpu-a1");
  await lab.enter("GPUs", "0");
  await lab.expectPods({ "gpu-a1": 0, "gpu-a2": 2 });
});

test("a node without the zone label has its own group and is not counted", async ({ lab }) => {
  await lab.select("gpu-a1");
  await lab.button(`Remove label ${ZONE}`).click();
  await expect(lab.box("no zone label", "gpu-a1")).toContainText("not counted");
});

test("a node is duplicated and deleted", async ({ lab }) => {
  await lab.select("gpu-a1");
  await lab.button("Duplicate").click();
  await expect(lab.box("rack-a1").locator(".node")).toHaveCount(2);
  await lab.button("Delete").click();
  await expect(lab.box("gpu-a1")).toBeHidden();
  await expect(lab.inspector).toBeHidden();
});
