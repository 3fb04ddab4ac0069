import { randomBytes } from "node:crypto";
import { BLOCKED_BY_TAINT, deployment } from "./support/manifests.js";
import {
  expectSaved,
  fragment,
  openTab,
  placement,
  saves,
  ShareDialog,
} from "./support/sharing.js";
import { expect, test } from "./support/test.js";

const MINE = `# My own work\n${deployment({ replicas: 4 })}`;
const THEIRS = fragment({ manifests: `# Their work\n${deployment({ replicas: 2 })}` });
const SECRET =
  "---\napiVersion: v1\nkind: Secret\nmetadata: {name: db}\ndata: {key: aHVudGVyMg==}\n";

test("a link opens in a fresh browser on the same step and placement", async ({ lab, browser }) => {
  await lab.paste(`# Zones für alle 区\n${deployment({ replicas: 7 })}`);
  await lab.drag(lab.box("gpu-a1"), lab.box("zone-b", "rack-b1"));
  await expect(lab.box("zone-b", "gpu-a1")).toBeVisible();
  await lab.goToStep(5);
  await lab.page.locator(".cluster .pod").first().click();
  await lab.settled();
  const share = new ShareDialog(lab);
  await share.open();
  await lab.expectAccessible();
  const link = await share.copiedLink();
  expect(link.length).toBeLessThan(1500);

  const elsewhere = await browser.newContext();
  const other = await openTab(elsewhere, link);
  await expect(other.position).toHaveText("Step 5 of 7");
  await expect(other.editor()).toContainText("# Zones für alle 区");
  await expect(other.why.locator(".headline-text")).toHaveText(
    (await lab.why.locator(".headline-text").textContent()) ?? "",
  );
  expect(await placement(other.page)).toEqual(await placement(lab.page));
  await expect(other.page.locator(".cluster .pod")).toHaveCount(5);
  expect(await saves(other.page)).toEqual([]);
  await elsewhere.close();
});

test("a link keeps the tab, the grouping and the diagram's boxes", async ({ lab, context }) => {
  await lab.choose("View", "kubernetes.io/arch");
  await lab.page.keyboard.press("Escape");
  await lab.openTab("Diagram");
  await lab.choose(/^Boxes/, "Pod label app");
  const share = new ShareDialog(lab);
  await share.open();
  const other = await openTab(context, await share.copiedLink(), false);
  await expect(other.button("Boxes: Pod label app")).toBeVisible();
  await expect.poll(() => other.diagramSvg()).toContain("app=inference");
  await expect.poll(() => other.diagramSvg()).toBe(await lab.diagramSvg());
  await other.openTab("Cluster");
  await expect(other.box("rack-a1", "amd64")).toBeVisible();
});

test("a link's step counts for more than the step that a dump opens on", async ({
  context,
  site,
}) => {
  const pod = (name: string, rest: string): string =>
    `---\napiVersion: v1\nkind: Pod\nmetadata: {name: ${name}, uid: ${name}}\nspec: {containers: [{name: c, image: c}], ${rest}}\n`;
  const pending = `${pod("stuck", "nodeSelector: {disk: ssd}")}status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", message: no node fits}]}\n`;
  const manifests = pod("placed", "nodeName: n1") + pending + "---\n" + BLOCKED_BY_TAINT;
  const lab = await openTab(context, site.url + fragment({ manifests, step: 0 }));
  await expect(lab.position).toHaveText(/^Step 0 of/);
  await lab.paste(`# Again\n${manifests}`);
  await expect(lab.why.getByRole("heading").first()).toContainText("stuck");
});

test("a link holds only what bears on the run, unless it is shared as written", async ({
  lab,
  context,
}) => {
  await lab.paste(MINE.replace("image: web,", "image: web, env: [{name: A, value: b}],") + SECRET);
  const share = new ShareDialog(lab);
  await share.open();
  await expect(share.dialog).toContainText("Left out: 1 Secret; the field env.");
  const other = await openTab(context, await share.copiedLink());
  await expect(other.editor()).toContainText("# My own work");
  await expect(other.editor()).not.toContainText(/value: b|Secret/);
  expect(await placement(other.page)).toEqual(await placement(lab.page));

  const text = share.dialog.locator("pre");
  await share.dialog.getByText("Show the text").click();
  await expect(text).toBeVisible();
  await lab.expectAccessible();
  await share.dialog.getByLabel("Share it as written").check();
  await expect(text).toContainText("value: b");
  expect(await share.download()).not.toContain("aHVudGVyMg");
  await share.dialog.getByLabel("Replace node, namespace and image names").check();
  await expect(text).toContainText("image: image-1");

  await lab.page.keyboard.press("Escape");
  await share.open();
  await expect(share.dialog.getByLabel("Share it as written")).not.toBeChecked();
  await expect(text).not.toContainText("value: b");
});

test("the snippet has the options that are ticked, also on reopening", async ({ lab }) => {
  const share = new ShareDialog(lab);
  await share.open();
  await share.dialog.getByLabel("Play at once").check();
  await lab.page.keyboard.press("Escape");
  await share.open();
  await expect(share.dialog.getByLabel("Play at once")).toBeChecked();
  await expect(share.iframe).toHaveValue(/embed\.html\?autoplay#/);
});

test("the clipboard is written within the user's gesture", async ({ lab }) => {
  await lab.page.evaluate(() => {
    const write = navigator.clipboard.write.bind(navigator.clipboard);
    // As Safari does, it refuses once the click's handlers have returned.
    navigator.clipboard.write = (items) =>
      window.event?.type === "click" ? write(items) : Promise.reject(new Error("too late"));
    navigator.clipboard.writeText = () => Promise.resolve();
  });
  await lab.choose("More", "Copy Mermaid");
  await expect(lab.message).toContainText("Copied the Mermaid source.");
  const share = new ShareDialog(lab);
  await share.open();
  expect(await share.copiedLink()).toContain("#1.");
});

test("Undo after opening a link brings back the pinned comparison", async ({ lab, site }) => {
  await lab.openTab("Compare");
  await lab.button("Pin this scenario").click();
  await lab.paste(MINE);
  await lab.page.goto(site.url + THEIRS);
  await expect(lab.editor()).toContainText("# Their work");
  await lab.undo();
  await lab.openTab("Compare");
  await expect(lab.page.getByText("What differs")).toBeVisible();
});

test("a scenario too long for a link goes as a file, which opens by picker and by drop", async ({
  lab,
}) => {
  await lab.paste(`${MINE}# ${randomBytes(30_000).toString("base64")}\n`);
  await lab.goToStep(3);
  const share = new ShareDialog(lab);
  await share.open();
  await expect(share.dialog).toContainText("too long for a link");
  await expect(share.link).toHaveCount(0);
  const file = await share.download();
  await lab.page.keyboard.press("Escape");

  await lab.choose("More", "New scenario");
  await expect(lab.editor()).toContainText("name: inference");
  const buffer = Buffer.from(`\ufeff${file.replaceAll("\n", "\r\n")}`, "utf16le");
  const chooser = lab.page.waitForEvent("filechooser");
  await lab.button("Open").click();
  await (await chooser).setFiles({ name: "scenario.yaml", mimeType: "text/yaml", buffer });
  await expect(lab.position).toHaveText("Step 3 of 4");

  const drop = async (text: string): Promise<void> => {
    const dataTransfer = await lab.page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "scenario.yaml"));
      return transfer;
    }, text);
    await lab.page.dispatchEvent(".stage", "drop", { dataTransfer });
  };
  await drop(file.replace("step: 3", "step: 1"));
  await expect(lab.position).toHaveText("Step 1 of 4");
  await drop("skewlab: 1\nsead: 3\n");
  await expect(lab.message).toContainText('Line 2: Unknown key "sead". Did you mean seed?');
  await expect(lab.position).toHaveText("Step 1 of 4");
});

test("a pasted scenario file is offered for opening", async ({ lab }) => {
  await lab.paste(`skewlab: 1\nstep: 2\nmanifests: ${JSON.stringify(MINE)}\n`);
  await lab.button("Open it").click();
  await expect(lab.position).toHaveText("Step 2 of 4");
});

const BAD_LINKS: Record<string, [string, string]> = {
  "cut-off": [THEIRS.slice(0, -40), "cut off"],
  corrupt: [`${THEIRS.slice(0, -4)}AAAA`, "damaged"],
  "newer-version": [THEIRS.replace("#1.", "#2."), "format 2, from a newer Skewlab"],
  oversized: [fragment({ manifests: " ".repeat(20 << 20) }), "unpacks to over 2 MB"],
  foreign: ["#chapter-3", "holds no scenario"],
};

for (const [kind, [link, reason]] of Object.entries(BAD_LINKS)) {
  test(`a ${kind} link gets a message and destroys nothing`, async ({ lab, context, site }) => {
    await lab.paste(MINE);
    await expectSaved(lab.page, "# My own work");
    await lab.page.goto(site.url + link);
    for (const tab of [lab, await openTab(context, site.url + link)]) {
      await expect(tab.message).toContainText(reason);
      await expect(tab.editor()).toContainText("# My own work");
    }
    expect(await saves(lab.page)).toEqual([expect.stringContaining("# My own work")]);
  });
}

test("opening a link can be undone, in the same tab and in a new one", async ({
  lab,
  context,
  site,
}) => {
  await lab.paste(MINE);
  await expectSaved(lab.page, "# My own work");
  await lab.page.goto(site.url + THEIRS);
  for (const tab of [lab, await openTab(context, site.url + THEIRS)]) {
    await expect(tab.editor()).toContainText("# Their work");
    await tab.undo();
    await expect(tab.editor()).toContainText("# My own work");
  }
});

test("back and forward move between scenarios, each with its edits and step", async ({
  lab,
  site,
}) => {
  await lab.paste(MINE);
  await lab.goToStep(3);
  await expectSaved(lab.page, "step: 3");
  await lab.page.goto(site.url + THEIRS);
  await expect(lab.why).toContainText("2 pods run");
  await expect(lab.page).toHaveURL(site.url + THEIRS);
  const entries = await lab.page.evaluate(() => history.length);
  await lab.paste(`# Theirs, changed\n${deployment({ replicas: 5 })}`);
  await expect(lab.page).toHaveURL(site.url);
  await expectSaved(lab.page, "# Theirs, changed");

  await lab.page.goBack();
  await expect(lab.position).toHaveText("Step 3 of 4");
  await expect(lab.editor()).toContainText("# My own work");
  await lab.page.goForward();
  await expect(lab.why).toContainText("5 pods run");
  expect(await lab.page.evaluate(() => history.length)).toBe(entries);
  expect(await saves(lab.page)).toHaveLength(2);
});
