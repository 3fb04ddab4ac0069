import { readFile } from "node:fs/promises";
import { dump } from "./support/dump.js";
import { deployment } from "./support/manifests.js";
import type { Playground } from "./support/playground.js";
import { expect, test } from "./support/test.js";

async function generate(lab: Playground, ...sizes: number[]): Promise<void> {
  await lab.choose(/^Cluster:/, "Generate");
  for (const [index, size] of sizes.entries()) {
    await lab.page.getByRole("dialog").getByRole("spinbutton").nth(index).fill(String(size));
  }
  await lab.button("Generate").click();
}

test("a large cluster is a heat map that opens zone by zone, rack by rack", async ({ lab }) => {
  await generate(lab, 3, 2, 30);
  await lab.paste(deployment({ replicas: 180 }));
  const zone = lab.box("zone-a");
  await expect(lab.cluster.locator(".heat")).toHaveCount(3);
  await expect(zone.locator("> .group-head")).toContainText(/59|60/);
  await lab.button("Previous step").click();
  await expect(lab.cluster.locator(".node")).toHaveCount(1);
  await lab.expectAccessible();
  await zone.getByRole("button", { name: "Show 60 nodes" }).click();
  await zone.getByRole("button", { name: "Show 30 nodes" }).first().click();
  await lab.goToStep(0);
  await expect(zone.locator(".pager")).toHaveText("1 to 24 of 30");
  await lab.button("Next page").click();
  await expect(zone.locator(".node")).toHaveCount(6);
  await lab.expectAccessible();
  await zone.getByRole("button", { name: "Fold" }).first().click();
  await expect(zone.locator(".node")).toHaveCount(0);
});

test("a long table draws only the rows in sight, and scrolls to its last", async ({ lab }) => {
  await generate(lab, 3, 10, 20);
  await lab.paste(deployment({ replicas: 3 }));
  await lab.goToStep(1);
  await lab.showWorking();
  const scores = lab.working.getByRole("table", { name: "Scores" });
  await lab.button("Show 588 more nodes").click();
  await expect(scores).toHaveAttribute("aria-rowcount", "601");
  await expect(scores.getByRole("rowheader")).toHaveCount(32);
  await scores.locator("..").press("End");
  const last = scores.locator('[aria-rowindex="601"]');
  await expect(last).toBeInViewport();
  await expect(last).toContainText("gpu-c");
  await lab.expectAccessible();
  await lab.button("Next step").click();
  await expect(scores.locator('[aria-rowindex="401"]')).toBeVisible();
  await lab.button("Show fewer").click();
  await expect(scores.getByRole("rowheader")).toHaveCount(12);
  await expect(lab.button("Show 388 more nodes")).toBeFocused();
});

test("a long run shows its progress, and cancelling keeps the work", async ({ lab }) => {
  await generate(lab, 4, 25, 50);
  await lab.page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    deployment({ replicas: 150_000, gpus: 0 }),
  );
  await lab.editor().press("ControlOrMeta+a");
  await lab.editor().press("ControlOrMeta+v");
  await expect(lab.runStatus).toContainText("pods to go", { timeout: 40_000 });
  await lab.button("Cancel").click();
  await expect(lab.runStatus).toContainText("Cancelled");
  await expect(lab.editor()).toContainText("replicas: 150000");
  await lab.undo();
  await lab.undo();
  await expect(lab.runStatus).toBeEmpty();
  await lab.expectPods({ "zone-a": 2 });
});

test("a huge paste stays out of the editor, and is kept whole", async ({ lab }) => {
  const text = dump({ padding: 17 << 20 });
  await lab.open({ "cluster.json": text });
  await expect(lab.why).toContainText("the simulation agrees", { timeout: 40_000 });
  await expect(lab.editor()).toContainText("name: web-2");
  await lab.button("Whole text").click();
  await expect(lab.page.getByText("17.0 MB is too large to edit")).toBeVisible();
  const download = lab.page.waitForEvent("download");
  await lab.button("Download the text").click();
  expect((await readFile(await (await download).path(), "utf8")) === text).toBe(true);
  await lab.paste(deployment({ replicas: 3 }));
  await expect(lab.page.getByText("too large to edit")).toBeHidden();
  await lab.expectPods({ "zone-a": 1 });
});

test("a problem far down a large text can be looked at", async ({ lab }) => {
  await lab.paste(
    `# ${"x".repeat(97)}\n`.repeat(11_000) +
      deployment({ replicas: 3 }).replace("maxSkew: 1", "maxSkew: 0"),
  );
  await lab.problems.getByRole("button", { name: "Line 11011" }).click();
  await expect(lab.editor().locator(".cm-lintRange-error")).toHaveCount(1);
  await expect(lab.editor()).toContainText("maxSkew: 0");
  await lab.button("Clear the text").click();
  await expect(lab.problems).toContainText("no pods to place");
});

const PAST_LIMITS = {
  "two billion replicas": deployment({ replicas: 2_000_000_000 }),
  "100,000 nested maps": "{a: ".repeat(100_000),
  "10,000 aliases of a long list": `a: &a [${"1,".repeat(10_000)}]\nb: [${"*a,".repeat(10_000)}]\n`,
};

for (const [name, text] of Object.entries(PAST_LIMITS)) {
  test(`${name} are refused, and no text is lost`, async ({ lab }) => {
    await lab.paste(text);
    await expect(lab.problems).toContainText("limit");
    await lab.editor().press("ControlOrMeta+a");
    await lab.page.evaluate(() => navigator.clipboard.writeText(""));
    await lab.editor().press("ControlOrMeta+c");
    expect((await lab.page.evaluate(() => navigator.clipboard.readText())) === text).toBe(true);
    await lab.undo();
    await expect(lab.runStatus).toBeEmpty();
  });
}
