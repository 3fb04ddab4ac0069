import { expect, test } from "./support/test.js";

test("loading a preset can be undone", async ({ lab }) => {
  await lab.choose(/^Cluster:/, /^One zone/);
  await expect(lab.cluster.locator("[data-level=zone]")).toHaveCount(1);
  await lab.undo();
  await expect(lab.cluster.locator("[data-level=zone]")).toHaveCount(3);
});

test("the generator makes zones × racks × nodes", async ({ lab }) => {
  await lab.choose(/^Cluster:/, "Generate");
  await lab.page.getByLabel("Zones", { exact: true }).fill("2");
  await lab.page.getByLabel("Racks in a zone").fill("3");
  await lab.page.getByLabel("Nodes in a rack").fill("2");
  await lab.button("Generate").click();
  await expect(lab.cluster.locator(".node")).toHaveCount(12);
  await lab.expectPods({ "zone-a": 3, "zone-b": 3 });
});

test("the generator makes plain nodes without racks", async ({ lab }) => {
  await lab.choose(/^Cluster:/, "Generate");
  await lab.page.getByLabel("Group the nodes in racks").uncheck();
  await lab.page.getByLabel("Give each node 8 GPUs").uncheck();
  await lab.page.getByLabel("Nodes in a zone").fill("3");
  await lab.button("Generate").click();
  await expect(lab.cluster.locator(".node")).toHaveCount(9);
  await expect(lab.box("node-c3")).toBeVisible();
});

test("nodes are grouped by any labels, in the order ticked", async ({ lab }) => {
  await lab.button("View").click();
  for (const key of ["io/zone", "io/rack", "io/arch", "io/zone"]) {
    await lab.page.getByRole("menuitemcheckbox", { name: key }).click();
  }
  await expect(lab.box("amd64", "zone-b", "gpu-b2")).toBeVisible();
  await expect(lab.box("rack-b2")).toBeHidden();
});
