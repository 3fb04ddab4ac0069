import { expect, test } from "./support/test.js";

test("the buttons step both ways", async ({ lab }) => {
  await lab.goToStep(0);
  await lab.expectPods({ Queue: 6 });
  await lab.button("Next step").click();
  await lab.button("Next step").click();
  await lab.expectPods({ Queue: 4 });
  await lab.button("Previous step").click();
  await lab.expectPods({ Queue: 5 });
});

test("the slider scrubs", async ({ lab }) => {
  await lab.page.getByRole("slider", { name: "Step" }).fill("3");
  await lab.expectPods({ "zone-a": 1, "zone-b": 1, "zone-c": 1 });
});

test("keys drive the player, but not from the editor", async ({ lab }) => {
  await lab.why.getByRole("heading").first().click();
  await lab.page.keyboard.press("Home");
  await lab.page.keyboard.press("ArrowRight");
  await lab.editor().press("ArrowRight");
  await expect(lab.position).toContainText("Step 1 of");
  await lab.why.getByRole("heading").first().click();
  await lab.page.keyboard.press("Space");
  await expect(lab.button("Pause")).toBeVisible();
});

test("playing stops at the outcome", async ({ lab }) => {
  await lab.goToStep(0);
  await lab.page.getByLabel("Speed").selectOption("16×");
  await lab.button("Play").click();
  await expect(lab.button("Replay")).toBeVisible();
  await expect(lab.position).toHaveText("Outcome");
  await expect(lab.cluster.locator(".pod")).toHaveCount(6);
});

for (const [reducedMotion, slides] of [
  ["no-preference", 1],
  ["reduce", 0],
] as const) {
  test(`${slides} pods slide when the motion setting is ${reducedMotion}`, async ({ lab }) => {
    await lab.goToStep(0);
    await lab.page.emulateMedia({ reducedMotion });
    const slid = await lab.page.evaluateHandle(() => {
      const slid: Element[] = [];
      Element.prototype.animate = function () {
        slid.push(this);
        return new Animation();
      };
      return slid;
    });
    await lab.button("Next step").click();
    await lab.expectPods({ Queue: 5 });
    await lab.page.evaluate(() => new Promise(requestAnimationFrame));
    expect(await slid.evaluate((slid) => slid.length)).toBe(slides);
  });
}
