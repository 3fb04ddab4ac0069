import { BLOCKED_BY_TAINT } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });

    test("a step with its working has no axe violation", async ({ lab }) => {
      await lab.goToStep(5);
      await lab.showWorking();
      await lab.constraint("zone").locator("summary").press("Enter");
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
      await lab.select("gpu-a1");
      await lab.enter("CPU", "many");
      await (await lab.handle("Move", "gpu-b1")).click();
      await lab.expectAccessible();
      await lab.page.keyboard.press("Escape");
      await lab.choose(/^Cluster:/, "Generate");
      await lab.expectAccessible();
      await lab.page.keyboard.press("Escape");
      await lab.openTab("Diagram");
      await lab.button("More").click();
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
  await lab.choose("More", "Switch to the dark theme");
  await lab.page.reload();
  await expect(lab.page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("the player is a few tabs from the top", async ({ lab }) => {
  await lab.page.getByRole("heading", { name: "Skewlab" }).click();
  const player = lab.page.getByRole("region", { name: "Player" });
  for (let tabs = 0; tabs < 5; tabs++) await lab.page.keyboard.press("Tab");
  await expect(player.locator(":focus")).toHaveCount(1);
});

test("the focus never falls to the body when its button goes away", async ({ lab }) => {
  const press = async (name: string): Promise<void> => {
    await lab.button(name).press("Enter");
    await expect(lab.button(name)).toBeHidden();
    await expect(lab.page.locator("body :focus"), name).toBeVisible();
  };
  await lab.button("Edit gpu-a1").press("Enter");
  await press("Delete");
  await lab.cluster.locator(".pod").first().press("Enter");
  await press("Back to this step");
  await lab.paste(BLOCKED_BY_TAINT);
  await press("Apply the fix");
  await press("Fold the editor");
});
