import { Dock } from "./support/commands.js";
import { deployment } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

test("the clock and the charts appear with the first command", async ({ lab }) => {
  const dock = new Dock(lab);
  await expect(dock.clock).toHaveCount(0);
  await expect(dock.chart("skew")).toHaveCount(0);
  await dock.give("scale deploy/inference --replicas=7");
  await expect(dock.clock).toBeVisible();
  // From zero to the highest value, though no value is under 6.
  await expect(dock.chart("available").locator("svg[role=img]")).toHaveAttribute(
    "viewBox",
    "0 0 1 7",
  );
});

test("a wait takes room under its name, and counts down when played", async ({ lab }) => {
  const dock = new Dock(lab);
  await dock.give("fail gpu-b1");
  const bands = lab.page.locator(".wait");
  await expect(bands.locator(".wait-name")).toHaveText([/^no heartbeat/, /^toleration/]);
  const [heartbeat, toleration] = await Promise.all(
    [0, 1].map(async (index) => (await bands.nth(index).boundingBox())!),
  );
  expect(heartbeat!.width).toBeGreaterThan(80);
  expect(toleration!.width).toBeGreaterThan(heartbeat!.width);

  await lab.page.mouse.click(toleration!.x + 2, toleration!.y + toleration!.height / 2);
  await lab.button("Play").click();
  await expect(bands.nth(1)).toContainText(/[34]:\d\d left/);
  await expect(bands.nth(1)).toContainText(/[012]:\d\d left/);
  await expect(bands.nth(1)).not.toContainText("left");
});

test("one chooser switches the counts, the charts and the exports", async ({ lab }) => {
  const dock = new Dock(lab);
  const db = deployment({ replicas: 2 }).replaceAll("web", "db");
  await lab.paste(`${deployment({ replicas: 6 })}---\n${db}`);
  await dock.give("scale deploy/db --replicas=3");
  for (const [name, pods, perZone] of [
    ["web", "6", "2"],
    ["db", "3", "1"],
  ] as const) {
    await lab.choose(/^Workload: /, new RegExp(`^${name}`));
    await expect(dock.chart(`${name} available`).locator("strong")).toHaveText(pods);
    await expect(lab.stack("zone-a")).toHaveAccessibleName(new RegExp(`${perZone} pod`));
    expect(await lab.copied("Markdown")).toContain(name);
  }
});
