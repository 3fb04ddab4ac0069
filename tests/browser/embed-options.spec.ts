// What `embed.js` makes of a fence's lines and an element's attributes.

import { figure, overflow, pods, position } from "./support/figures.js";
import { test } from "./support/host.js";
import type { Site } from "./support/site.js";
import { expect } from "./support/test.js";

const CONSTRAINT = `- maxSkew: 1
  topologyKey: topology.kubernetes.io/zone
  whenUnsatisfiable: DoNotSchedule
  labelSelector: {matchLabels: {app: web}}`;
const FILE = `skewlab: 1
cluster: 3x1x1
commands:
- scale deploy/web --replicas=9
step: 1
manifests: |
${CONSTRAINT.replace(/^/gm, "  ")}`;

const script = (site: Site): string => `<script src="${site.url}embed.js"></script>`;
const fence = (...lines: string[]): string =>
  `<pre><code class="language-skewlab">${lines.join("\n")}</code></pre>`;

/** As Docusaurus writes a fence. */
function fenceWithBreaks(...lines: string[]): string {
  const rows = lines
    .join("\n")
    .split("\n")
    .map((line) => `<span>${line || "\n"}<br></span>`);
  return `<div class="language-skewlab"><pre class="language-skewlab"><code>${rows.join("")}</code></pre></div>`;
}

test("lines and attributes override a file's keys, and set options", async ({
  host,
  page,
  site,
}) => {
  await page.setViewportSize({ width: 688, height: 2000 });
  await host.show(
    script(site) +
      fence(
        "#| expect:",
        "#|   pending: 0",
        "#|   height: 1",
        "#| cluster: 2x1x1",
        "#| step: last",
        "#| commands:",
        "#|   - scale deploy/web --replicas=4",
        "#| detail: dots # The smallest pods.",
        "#| player: false",
        "#| yaml: true",
        FILE,
      ) +
      `<skew-lab step="2" working height="600"><pre>#| step: 3\n#| expectThisSeed: {pending: 0}\n${FILE}</pre></skew-lab>` +
      `<div style="height:380px"><skew-lab height="fill" player="false" autoplay><pre>${JSON.stringify({ skewlab: 1, seed: 2, manifests: CONSTRAINT })}</pre></skew-lab></div>`,
  );
  const [plain, tall, boxed] = [figure(page), figure(page, 1), figure(page, 2)];
  await expect(pods(plain, "zone-a")).toHaveCount(2);
  await expect(pods(plain, "zone-b")).toHaveCount(2);
  await expect(plain.locator(".picture-scroll")).toHaveAttribute("data-detail", "dots");
  await expect(plain.locator(".player, .working")).toHaveCount(0);
  await expect(plain.getByRole("link", { name: "Open in Skewlab" })).toBeVisible();
  await expect(page.locator("pre:visible")).toHaveText([/detail: dots/]);

  await expect(position(tall)).toHaveText(/^Step 2 of/);
  await expect(tall.getByRole("region", { name: "Working" })).toBeVisible();
  expect((await page.locator("iframe").nth(1).boundingBox())!.height).toBe(600);
  expect(await overflow(tall)).toEqual([0, 0]);

  await boxed.getByRole("button", { name: "Pause" }).click();
  await expect(boxed.getByRole("slider")).toBeHidden();
  expect((await page.locator(".skewlab-figure").nth(2).boundingBox())!.height).toBe(380);
  expect(await overflow(boxed)).toEqual([0, 0]);
});

test("an error cites the fence's own line, also where lines end with <br>", async ({
  host,
  page,
  site,
}) => {
  await page.setViewportSize({ width: 688, height: 2400 });
  const broken = (text: string): string => text.replace("maxSkew: 1", "maxSkew: 0");
  await host.show(
    script(site) +
      fence("#| yaml: true", "#| seed: 2", "#| clustr: 2x1x1", CONSTRAINT) +
      fenceWithBreaks("#| seed: 2", "", "#| step: 1", broken(CONSTRAINT)) +
      fence("#| cluster: 2x1x1", broken(FILE)) +
      fence("#| commands:", "#|   - scale deploy/web --replicas=2", "#|   - scael", CONSTRAINT) +
      `<skew-lab step="soon"><pre>${FILE}</pre></skew-lab>`,
  );
  const messages = [
    /^Line 3: Unknown key "clustr"/,
    /^Line 4: .*maxSkew/,
    /^Line 8: .*maxSkew/,
    /^Line 3: .*scael/,
    /^step must be/,
  ];
  await expect(page.locator("iframe")).toHaveCount(messages.length);
  for (const [index, message] of messages.entries())
    await expect(figure(page, index).locator(".embed > .notice span").first()).toHaveText(message);
});

test("ten figures hold their places while one wasm loads for all", async ({
  host,
  page,
  context,
  site,
}) => {
  test.slow();
  await page.setViewportSize({ width: 688, height: 5000 });
  let downloads = 0;
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await context.route("**/*.wasm", async (route) => {
    downloads += 1;
    await released;
    await route.continue();
  });
  const counts = Array.from({ length: 10 }, (_, index) => index + 1);
  const fences = counts.map((count) => fence(`#| assume: {replicas: ${count}}`, CONSTRAINT));
  await host.show(
    `<script>heights = []; addEventListener("message", ({data}) => data.skewlabHeight && heights.push(data.skewlabHeight))</script>` +
      script(site) +
      fences.join(""),
  );
  for (const count of counts)
    await expect(figure(page, count - 1).getByRole("status")).toContainText("Loading");
  const heights = await page
    .locator("iframe")
    .evaluateAll((all) => all.map((it) => it.clientHeight));
  expect(heights).toEqual(counts.map(() => 420));
  release();
  for (const count of counts)
    await expect(figure(page, count - 1).locator(".cluster .pod")).toHaveCount(count, {
      timeout: 30_000,
    });
  expect(downloads).toBe(1);
  // No figure shrank to its loading notice on the way.
  expect(await page.evaluate<number>("Math.min(...heights)")).toBeGreaterThan(300);
  await figure(page, 9).getByRole("button", { name: "Previous step" }).click();
  await expect(position(figure(page, 9))).toHaveText("Step 10 of 10");
});
