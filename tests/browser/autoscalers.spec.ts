import { readFileSync } from "node:fs";
import { Dock } from "./support/commands.js";
import { Playground } from "./support/playground.js";
import { fragment, openTab, placement, ShareDialog } from "./support/sharing.js";
import { expectWholeCluster, smallTexts } from "./support/sight.js";
import { expect, test } from "./support/test.js";

/** An m5.large holds two of its six pods, and costs $0.096 an hour. */
const WEB_AND_POOL = readFileSync("tests/autoscaling/web-and-pool.yaml", "utf8");

test("a pasted NodePool scales from zero, and its nodes count down", async ({ lab }) => {
  const dock = new Dock(lab);
  const countdown = lab.box("us-east-1a").locator(".arrival");
  await lab.paste(WEB_AND_POOL);
  await expect(lab.box("us-east-1a")).toBeVisible();
  await lab.goToStep(0);
  await expect(lab.cluster.locator(".node")).toHaveCount(0);
  await expect(lab.cluster.getByText(/^could have nodes/)).toHaveCount(3);

  await dock.stepUntil(countdown);
  await expect(lab.why).toContainText("Karpenter launches");
  await expect(countdown).toHaveText("ready in 1:00");
  await lab.showWorking();
  const views = lab.working.getByRole("table", { name: "How each counts by zone" });
  await expect(views.getByRole("row", { name: /^us-east-1a 2 pods not seen/ })).toBeVisible();
  await lab.expectAccessible();
  expect(await smallTexts(lab.page)).toEqual([]);

  // The texts are collected in the page, since one may be on show for only a frame.
  await countdown.evaluate((element) => {
    const seen = (): void => {
      document.body.dataset.countdowns += element.textContent;
    };
    new MutationObserver(seen).observe(element, { subtree: true, characterData: true });
  });
  await lab.button("Play").click();
  await expect(lab.page.locator("body")).toHaveAttribute("data-countdowns", /0:5\d.*0:3\d/);

  await lab.goToStep("last");
  await lab.expectPods({ "us-east-1a": 2, "us-east-1b": 2, "us-east-1c": 2, Pending: 0 });
  await expect(lab.box("us-east-1a").locator(".zone-cost")).toHaveText("$0.096/h");
  await expect(lab.page.getByText("3 nodes, $0.288/h at example prices")).toBeVisible();
});

test("consolidation removes nodes, and the cost falls", async ({ lab }) => {
  const dock = new Dock(lab);
  const cost = dock.chart("example prices").locator("strong");
  await lab.paste(WEB_AND_POOL.replace("replicas: 6", "replicas: 12"));
  await expect(lab.box("us-east-1a")).toBeVisible();
  await lab.goToStep("last");
  await expect(cost).toHaveText("$0.576/h");

  await dock.give("set resources deploy/web --requests=cpu=400m");
  await expect(lab.cluster.locator(".node")).toHaveCount(3);
  await expect(cost).toHaveText("$0.288/h");
  await lab.expectPods({ "us-east-1a": 4, "us-east-1b": 4, "us-east-1c": 4 });

  await lab.page.locator(".wait", { hasText: "before removal" }).first().click();
  await lab.settled();
  await dock.stepUntil(lab.cluster.getByText("being removed"));
  await expect(lab.why).toContainText(/Karpenter removes|evicted/);
  await lab.expectAccessible();
});

test("a link and an embed carry the autoscaler", async ({ lab, context, site }) => {
  await lab.paste(WEB_AND_POOL);
  await expect(lab.box("us-east-1a")).toBeVisible();
  await lab.goToStep("last");
  const share = new ShareDialog(lab);
  await share.open();
  const opened = await openTab(context, await share.copiedLink());
  await expect.poll(() => placement(opened.page)).toEqual(await placement(lab.page));

  const { page } = opened;
  await page.setViewportSize({ width: 688, height: 520 });
  await page.goto(`${site.url}embed.html${fragment({ manifests: WEB_AND_POOL, step: 7 })}`);
  await new Playground(page).settled();
  await expect(page.getByText("ready in 1:00")).toHaveCount(3);
  await expect(page.getByText(/at example prices$/)).toBeVisible();
  await expectWholeCluster(page);
});

test("What if… offers to run out of capacity only with a NodePool", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.whatIf();
  await lab.button("Fail").click();
  await expect(dock.item(/^Fail zone-a/)).toBeVisible();
  await expect(dock.item(/runs out/)).toHaveCount(0);
  await lab.page.keyboard.press("Escape");

  await lab.paste(WEB_AND_POOL);
  await expect(lab.box("us-east-1a")).toBeVisible();
  await lab.button("Fail").click();
  await dock.adding(() => dock.item(/^us-east-1c runs out/).click());
  await dock.give("scale deploy/web --replicas=9");
  await expect(lab.why).toContainText("Karpenter adds no node.");
});
