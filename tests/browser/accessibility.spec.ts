import { BLOCKED_BY_TAINT } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });

    test("a step with its working has no axe violation", async ({ lab }) => {
      await lab.goToStep(5);
      await lab.rule("zone").locator("summary").press("Enter");
      await lab.page.getByRole("slider").focus();
      await lab.expectAccessible();
    });

    test("a Pending pod and an error have no axe violation", async ({ lab }) => {
      await lab.paste(BLOCKED_BY_TAINT);
      await lab.pods("Pending").click();
      await lab.expectAccessible();
      await lab.paste("kind: [");
      await expect(lab.problems).toBeVisible();
      await lab.expectAccessible();
    });

    test("the cluster's tools have no axe violation", async ({ lab }) => {
      await lab.button("gpu-a1").click();
      await lab.enter("CPU", "many");
      await lab.button("Move gpu-b1").click();
      await lab.expectAccessible();
      await lab.page.keyboard.press("Escape");
      await lab.openTab("Diagram");
      await lab.choose(/^Cluster:/, "Generate");
      await lab.expectAccessible();
      await lab.page.keyboard.press("Escape");
      await lab.button("Export").click();
      await lab.expectAccessible();
    });

    test("a phone needs no sideways scrolling and has no axe violation", async ({ lab }) => {
      await lab.page.setViewportSize({ width: 390, height: 844 });
      await lab.goToStep(5);
      expect(await lab.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
      await expect(lab.button("Play")).toBeInViewport();
      await lab.expectAccessible();
    });
  });
}

test("the chosen theme outlasts a reload", async ({ lab }) => {
  await lab.button("Switch to the dark theme").click();
  await lab.page.reload();
  await expect(lab.page.locator("html")).toHaveCSS("color-scheme", "dark");
});
