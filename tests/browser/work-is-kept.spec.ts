import { readFile } from "node:fs/promises";
import { Lessons } from "./support/lessons.js";
import { deployment } from "./support/manifests.js";
import type { Playground } from "./support/playground.js";
import { expectInHistory, expectSaved, fragment, saves } from "./support/sharing.js";
import { expect, test } from "./support/test.js";

async function typeAtTheTop(lab: Playground, text: string): Promise<void> {
  await lab.editor().press("ControlOrMeta+Home");
  await lab.page.keyboard.type(text);
}

test("edits in a challenge outlast a reload, Back and closing it", async ({ lab, page }) => {
  const lessons = new Lessons(lab);
  await lessons.open("Free the stuck drain");
  expect(await saves(page)).toEqual([]);
  await typeAtTheTop(lab, "# My attempt\n");
  await page.reload();
  await expect(lessons.heading).toHaveText("Your task");
  await expect(lab.editor()).toContainText("# My attempt");
  await expectInHistory(page, "# My attempt");
  await page.goBack();
  await expect(lessons.panel).toBeHidden();
  await page.goForward();
  await expect(lessons.heading).toHaveText("Your task");
  await expect(lab.editor()).toContainText("# My attempt");
  await lab.button("Open in the playground").click();
  await expect(lessons.panel).toBeHidden();
  await expect.poll(() => saves(page)).toEqual([expect.stringContaining("# My attempt")]);
  await page.reload();
  await expect(lab.editor()).toContainText("# My attempt");
});

test.describe("an entry of the history that is left right after a change", () => {
  const THEIRS = fragment({ manifests: `# Their work\n${deployment({ replicas: 2 })}` });
  const MINE = `# My own work\n${deployment({ replicas: 4 })}`;

  // The pause between two writes to the history, autosave's `HISTORY_PAUSE_MS`, then never ends.
  test.beforeEach(({ page }) =>
    page.addInitScript(`{
      const start = setTimeout;
      setTimeout = (action, ms, ...rest) => (ms === 350 ? 0 : start(action, ms, ...rest));
    }`),
  );

  test("keeps the first edit", async ({ lab, page, site }) => {
    await lab.paste(MINE);
    await lab.goToStep(3);
    await page.goto(site.url + THEIRS);
    await expect(lab.editor()).toContainText("# Their work");
    await page.goBack();
    await expect(lab.editor()).toContainText("# My own work");
    await expect(lab.position).toHaveText("Step 3 of 4");
  });

  test("keeps a scenario that was only opened", async ({ lab, page }) => {
    await lab.open({ "mine.yaml": `skewlab: 1\nmanifests: ${JSON.stringify(MINE)}\n` });
    await expect(lab.editor()).toContainText("# My own work");
    await page.goBack();
    await expect(lab.editor()).toContainText("name: inference");
    await page.goForward();
    await expect(lab.editor()).toContainText("# My own work");
  });

  test("keeps a lesson's page", async ({ lab, page }) => {
    const lessons = new Lessons(lab);
    await lessons.openFile(await readFile("static/lessons/zone-fails.yaml"));
    await lessons.press("Next");
    await expect(lessons.panel).toContainText("Page 2 of");
    await page.goBack();
    await expect(lessons.panel).toBeHidden();
    await page.goForward();
    await expect(lessons.panel).toContainText("Page 2 of");
  });

  test("keeps a large text that the worker has yet to save", async ({ lab, page }) => {
    await lab.open({ "large.yaml": MINE + `# ${"x".repeat(99)}\n`.repeat(1100) });
    await expect(lab.why).toContainText("4 pods run");
    await lab.goToStep(1);
    await page.evaluate(() => (Worker.prototype.postMessage = () => undefined));
    await page.getByRole("slider", { name: "Step" }).press("ArrowRight");
    await page.evaluate(() => (location.hash = "new"));
    await expectSaved(page, "step: 2");
    await page.goBack();
    await page.reload();
    await expect(lab.editor()).toContainText("# My own work");
    await expect(lab.position).toHaveText("Step 2 of 4");
  });
});

test("a teacher's lesson stays on its page after a reload", async ({ lab, page }) => {
  const lessons = new Lessons(lab);
  await lessons.openFile(await readFile("static/lessons/zone-fails.yaml"));
  await lessons.press("Next");
  await expect(lessons.panel).toContainText("Page 2 of");
  await page.reload();
  await expect(lessons.panel).toContainText("Page 2 of");
});

test("a lesson that fails to open does not trap Back", async ({ lab, page, site }) => {
  await page.goto(`${site.url}#new`);
  await page.goto(`${site.url}#lesson=zone-fail`);
  await expect(lab.message).toContainText("no lesson of that name");
  await page.goBack();
  await expect(page).toHaveURL(`${site.url}#new`);
});

test("a lesson whose fetch hangs says so, and work is saved meanwhile", async ({ lab, site }) => {
  await lab.page.route("**/lessons/zone-fails.yaml", () => undefined);
  await lab.page.goto(`${site.url}#lesson=zone-fails`);
  await expect(lab.message).toContainText("Opening the lesson");
  await typeAtTheTop(lab, "# Meanwhile\n");
  await expectSaved(lab.page, "# Meanwhile");
  await expect(lab.message).toContainText("could not be fetched", { timeout: 15_000 });
});

test("without storage, the last keystrokes before a reload are kept", async ({ lab, page }) => {
  await page.addInitScript("Storage.prototype.setItem = () => { throw new Error('full') }");
  await page.reload();
  await lab.settled();
  await typeAtTheTop(lab, "# Typed to the very end\n");
  await page.reload();
  await expect(lab.editor()).toContainText("# Typed to the very end");
});

test("a Secret's values are not saved, and a reload says so", async ({ lab, page }) => {
  const secret = "---\nkind: Secret\nmetadata: {name: db}\nstringData: {key: hunter2}\n";
  await lab.paste(deployment({ replicas: 2 }) + secret);
  await expectSaved(page, "name: db");
  await expectInHistory(page, "name: db");
  expect(await page.evaluate(() => JSON.stringify([localStorage, history.state]))).not.toContain(
    "hunter2",
  );
  await page.reload();
  await expect(lab.message).toContainText("without the values of its Secrets");
});

test("Recent tells two edits of one workload apart", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 2 }));
  await expectSaved(lab.page, "replicas: 2");
  await lab.choose("More", "New scenario");
  await expect(lab.editor()).toContainText("name: inference");
  await lab.paste(deployment({ replicas: 5 }));
  await expectSaved(lab.page, "replicas: 5");
  await lab.button("More").click();
  const recent = lab.page.getByRole("menuitem", { name: /^web/ });
  await expect(recent).toHaveText([/5 replicas, zone maxSkew 1/, /2 replicas/]);
});

test("a cluster past the limit is not generated", async ({ lab }) => {
  await lab.choose(/^Cluster:/, "Generate");
  const dialog = lab.page.getByRole("dialog");
  for (const field of await dialog.getByRole("spinbutton").all()) await field.fill("100");
  await lab.button("Generate").click();
  await expect(dialog.getByRole("alert")).toContainText("The limit is 10000 nodes");
  await lab.page.keyboard.press("Escape");
  await lab.expectPods({ "zone-a": 2 });
  await expect(lab.button("Undo")).toBeHidden();
});
