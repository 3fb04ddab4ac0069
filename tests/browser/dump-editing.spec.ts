import { readFileSync } from "node:fs";
import { dump } from "./support/dump.js";
import { deployment } from "./support/manifests.js";
import type { Playground } from "./support/playground.js";
import { expect, test } from "./support/test.js";

/** Puts the caret at the end of the line that has these words. */
async function goToEndOf(lab: Playground, words: string): Promise<void> {
  await lab.editor().locator(".cm-line", { hasText: words }).click();
  await lab.page.keyboard.press("End");
}

for (const [size, padding] of Object.entries({ small: 0, large: 2 << 20 })) {
  test(`a ${size} dump is edited a workload at a time, and the edit is undone`, async ({ lab }) => {
    await lab.open({ "cluster.json": dump({ padding }) });
    await expect(lab.page.getByText("Pod shop/web-2")).toBeVisible();
    await expect(lab.editor()).not.toContainText("status");
    await lab.expectPods({ Pending: 1 });
    await goToEndOf(lab, "maxSkew: 1");
    await lab.page.keyboard.type("0 # one key after another", { delay: 20 });
    await expect(lab.pods("Pending")).toHaveCount(0);
    await lab.page.keyboard.type("!");
    await expect(lab.editor()).toContainText("maxSkew: 10 # one key after another!");
    await expect(async () => {
      await lab.page.keyboard.press("ControlOrMeta+z");
      await expect(lab.editor().getByText("- maxSkew: 1", { exact: true })).toBeVisible({
        timeout: 3000,
      });
    }).toPass();
    await lab.expectPods({ Pending: 1 });
  });
}

test("advice cites a line by its number only where the editor has those numbers", async ({
  lab,
}) => {
  await lab.open({ "cluster.json": readFileSync("tests/pastes/cluster-dump.json") });
  await lab.openTab("Advice");
  const card = lab.page.locator(".card.advice", { hasText: "cart is spread 2-2-0" });
  await card.getByRole("button", { name: "Go to the line" }).click();
  await expect(lab.editor().locator(".cm-lit").first()).toContainText("maxSkew");
  await lab.button("Whole text").click();
  await expect(lab.page.getByRole("button", { name: /^Line \d+$/ }).first()).toBeVisible();
});

test("YAML that does not parse is kept, with its error at its line", async ({ lab }) => {
  await lab.paste(dump());
  await goToEndOf(lab, "namespace: shop");
  await lab.page.keyboard.type(": x");
  await expect(lab.page.getByRole("status", { name: "Edit" })).toContainText("Line 5: Not valid");
  await expect(lab.editor().locator(".cm-lintRange-error")).toHaveCount(1);
  await lab.expectAccessible();
  await lab.button("Whole text").click();
  await expect(lab.editor()).toContainText('"items"');
  await lab.button("One workload").click();
  await expect(lab.editor()).toContainText("namespace: shop: x");
  await lab.editor().press("ControlOrMeta+z");
  await expect(lab.editor()).not.toContainText("shop: x");
  await expect(lab.page.getByText("Pod shop/web-2")).toBeVisible();
});

test("the editor shows the workload that is chosen", async ({ lab }) => {
  await lab.paste(dump());
  await expect(lab.page.getByText("Pod shop/web-2")).toBeVisible();
  await lab.choose(/^Workload: /, /^logs/);
  await expect(lab.editor()).toContainText("name: logs-0");
});

test("a chart that is large only for its CRDs can be edited, and loses nothing", async ({
  lab,
}) => {
  const definition =
    "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  description: |\n" +
    `    ${"x".repeat(95)}\n`.repeat(6400);
  await lab.paste([definition, definition, definition, deployment({ replicas: 3 })].join("---\n"));
  await expect(lab.page.getByText("Left out 3 documents")).toBeVisible();
  await lab.undo();
  await expect(lab.page.getByText("1.8 MB is too large to edit")).toBeVisible();
  await lab.button("Redo").click();
  await goToEndOf(lab, "replicas: 3");
  await lab.page.keyboard.press("Backspace");
  await lab.page.keyboard.type("6");
  await lab.expectPods({ "zone-a": 2 });
});

test("a long line wraps", async ({ lab }) => {
  await lab.paste(`# ${"long-word/".repeat(30)}\n${deployment({ replicas: 3 })}`);
  const overflow = await lab.page
    .locator(".cm-scroller")
    .first()
    .evaluate((it) => it.scrollWidth - it.clientWidth);
  expect(overflow).toBe(0);
});
