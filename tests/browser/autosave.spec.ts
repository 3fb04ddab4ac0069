import { readFile } from "node:fs/promises";
import { deployment } from "./support/manifests.js";
import { expectInHistory, expectSaved, openTab, saves } from "./support/sharing.js";
import { expect, test } from "./support/test.js";

const work = (name: string, replicas = 4): string => deployment({ replicas }).replace("web", name);

test("work survives a reload, and closing the tab", async ({ lab, context, site }) => {
  await lab.paste(work("mine"));
  await lab.goToStep(2);
  await expectSaved(lab.page, "step: 2");
  await lab.page.reload();
  await expect(lab.position).toHaveText("Step 2 of 4");
  await lab.paste(work("mine", 5));
  await expectSaved(lab.page, "replicas: 5");
  expect(await saves(lab.page)).toHaveLength(1);
  await lab.page.close();
  await expect((await openTab(context, site.url)).why).toContainText("5 pods run");
});

test("two tabs each keep their own work", async ({ lab, context, site }) => {
  await lab.paste(work("first"));
  await expectSaved(lab.page, "first");
  const other = await openTab(context, site.url);
  await expect(other.editor()).toContainText("first");
  await other.paste(work("second"));
  await expectSaved(lab.page, "second");
  await lab.page.reload();
  await other.page.reload();
  await expect(lab.editor()).toContainText("first");
  await expect(other.editor()).toContainText("second");
  await lab.page.close();
  await other.choose("More", "first");
  await expect(other.editor()).toContainText("first");
  await other.page.goBack();
  await expect(other.editor()).toContainText("second");
});

test("with storage full, earlier saves stay and work survives a reload", async ({ lab, page }) => {
  await lab.paste(work("earlier"));
  await expectSaved(page, "earlier");
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(String(key), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await lab.paste(`# ${"Longer. ".repeat(20)}\n${work("later")}`);
  await lab.button("Not saved").click();
  await expect(lab.message).toContainText("full or blocked");
  await lab.expectAccessible();
  await expectInHistory(page, "later");
  await page.reload();
  await expect(lab.editor()).toContainText("later");
  await expect(lab.button("Not saved")).toBeVisible();
  await expectSaved(page, "earlier");

  await page.evaluate(() => localStorage.removeItem("0"));
  await lab.paste(work("with-room"));
  await expectSaved(page, "with-room");
  await expect(lab.button("Not saved")).toBeHidden();
});

test("with storage blocked, work survives a reload", async ({ lab, page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get: () => {
        throw new DOMException("Access is denied.", "SecurityError");
      },
    });
  });
  await page.reload();
  await lab.settled();
  await lab.paste(work("unstored"));
  await expect(lab.button("Not saved")).toBeVisible();
  await expectInHistory(page, "unstored");
  await page.reload();
  await expect(lab.editor()).toContainText("unstored");
  await expect(lab.button("Not saved")).toBeVisible();
});

test("a scenario past the limit says that it is not saved", async ({ lab }) => {
  const buffer = Buffer.from(work("large") + `# ${"x".repeat(99)}\n`.repeat(22_000));
  const file = { name: "large.yaml", mimeType: "text/yaml", buffer };
  await lab.page.locator(".editors input[type=file]").setInputFiles(file);
  await expect(lab.button("Not saved")).toHaveAttribute("title", /up to 2 MB/);
  expect(await saves(lab.page)).toEqual([]);
});

test("#new starts without the saved state, and only Delete removes it", async ({
  lab,
  context,
  site,
}) => {
  await lab.paste(work("mine"));
  await expectSaved(lab.page, "mine");
  const other = await openTab(context, `${site.url}#new`);
  await expect(other.editor()).toContainText("name: inference");
  expect(await saves(other.page)).toHaveLength(1);
  other.page.once("dialog", (question) => void question.accept());
  await other.choose("More", "Delete all");
  await expect.poll(() => saves(other.page)).toEqual([]);
});

test("the twenty latest scenarios are kept", async ({ lab, page }) => {
  await page.evaluate(() => {
    for (let id = 1; id <= 20; id++) {
      localStorage.setItem(`skewlab-save-${id}`, `# ${id} ${id} old-${id}\nskewlab: 1\n`);
    }
  });
  await lab.paste(work("newest"));
  await expectSaved(page, "newest");
  await lab.button("More").click();
  const older = Array.from({ length: 19 }, (_, index) => new RegExp(`^old-${20 - index}`));
  const recent = page.getByRole("group", { name: "Recent" }).getByRole("menuitem");
  await expect(recent).toHaveText([/^New sc/, /^newest/, ...older, /^Delete/]);
  await lab.expectAccessible();
});

test("a frozen save of format 1 opens, and a newer one is left alone", async ({
  lab,
  context,
  site,
}) => {
  const frozen = await readFile("engine/tests/stored/frozen/save.yaml", "utf8");
  const store = (id: string, text: string): Promise<void> =>
    lab.page.evaluate(([id, text]) => localStorage.setItem(`skewlab-save-${id}`, text), [
      id,
      text,
    ] as const);
  await store("482910375566120", frozen);
  const other = await openTab(context, site.url);
  await expect(other.position).toHaveText("Step 3 of 4");
  await expect(other.editor()).toContainText("# Saved in format 1.");

  await store("2", "# 2 9000000000000 future\nskewlab: 2\n");
  const third = await openTab(context, site.url);
  await expect(third.message).toContainText("from a newer Skewlab");
  expect(await saves(third.page)).toHaveLength(2);
});
