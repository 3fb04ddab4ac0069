import { readFile } from "node:fs/promises";
import { brotliCompressSync } from "node:zlib";
import { figure, overflow, pods, position } from "./support/figures.js";
import { test } from "./support/host.js";
import { deployment } from "./support/manifests.js";
import { Playground } from "./support/playground.js";
import { fragment, placement, ShareDialog } from "./support/sharing.js";
import { expect } from "./support/test.js";

const MANIFESTS = deployment({ replicas: 4 });
const LINK = fragment({ manifests: MANIFESTS });

const iframe = (src: string): string =>
  `<iframe title="Figure" width="360" height="900" style="border:0" src="${src}"></iframe>`;

test("Share's snippet shows the same step on another origin, and leads back", async ({
  host,
  page,
  context,
  site,
}) => {
  await page.goto(site.url + fragment({ manifests: MANIFESTS, step: 3, seed: 5 }));
  const lab = new Playground(page);
  await expect(page.locator(".cluster .pod")).toHaveCount(3);
  const placed = await placement(page);
  const share = new ShareDialog(lab);
  await share.open();
  await lab.button("Copy the iframe").click();
  await expect.poll(() => share.clipboard()).toContain("<iframe");
  await host.show(await share.clipboard());

  const embed = figure(page);
  await expect(position(embed)).toHaveText("Step 3 of 4");
  await expect.poll(() => placement(embed)).toEqual(placed);
  await expect(embed.locator(".headline")).toContainText("Pod 3 goes to");
  const way = embed.getByRole("link", { name: "Open in Skewlab" });
  const atStep3 = (await way.getAttribute("href")) ?? "";
  await embed.getByRole("button", { name: "Previous step" }).click();
  await expect(way).not.toHaveAttribute("href", atStep3);
  const opened = context.waitForEvent("page");
  await way.click();
  await expect(new Playground(await opened).position).toHaveText("Step 2 of 4");
});

test("an embed fetches no editor, and fits its budget", async ({ host, page, context, site }) => {
  test.slow();
  const fetched = new Set<string>();
  context.on("request", (request) => fetched.add(request.url()));
  await host.show(
    `<script src="${site.url}embed.js"></script><skew-lab><pre>${MANIFESTS}</pre></skew-lab>`,
  );
  await expect(figure(page).locator(".cluster .pod")).toHaveCount(4);
  const paths = [...fetched]
    .filter((url) => url.startsWith(site.url))
    .map((url) => url.slice(site.url.length).replace(/[?#].*/, ""));
  expect(paths.filter((path) => path.endsWith(".wasm"))).toHaveLength(1);
  expect(paths.filter((path) => path.includes("editor"))).toEqual([]);
  let bytes = 0;
  for (const path of new Set(paths))
    bytes += brotliCompressSync(await readFile(`dist/${path}`)).length;
  console.log(`An embed fetches ${Math.round(bytes / 1000)} kB of Brotli.`);
  // The goal is 1,000 kB. docs/performance.md says why an embed is larger.
  expect(bytes).toBeLessThanOrEqual(1_590_000);
});

test("an edited embed fits 360 px, and touches neither the URL nor storage", async ({
  host,
  page,
  site,
}) => {
  await page.addInitScript(() => {
    const forbid = (owner: object, name: string): unknown =>
      Object.defineProperty(owner, name, { get: () => console.error(`${name} was touched`) });
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) forbid(window, name);
    for (const name of ["pushState", "replaceState"]) forbid(history, name);
    forbid(document, "cookie");
  });
  const src = `${site.url}embed.html?editable${LINK}`;
  await host.show(iframe(src));
  const embed = figure(page);
  await expect(embed.locator(".headline")).toContainText("4 pods run");
  await embed.getByText("replicas: 4").click();
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("9");
  await expect(embed.locator(".headline")).toContainText("9 pods run");
  await expect(pods(embed, "zone-a")).toHaveCount(3);
  expect((await overflow(embed))[0]).toBeLessThanOrEqual(0);
  expect(await embed.locator("html").evaluate(() => location.href)).toBe(src);
});

test("options choose the view, step, theme and autoplay", async ({ host, page, site }) => {
  const embed = `${site.url}embed.html`;
  await host.show(
    iframe(`${embed}?view=diagram&step=2&theme=dark${LINK}`) + iframe(`${embed}?autoplay${LINK}`),
  );
  await expect(figure(page).getByRole("img", { name: /^Diagram of step 2/ })).toBeVisible();
  await expect(figure(page).locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(figure(page, 1).locator("html")).toHaveAttribute("data-theme", "light");
  await expect(figure(page, 1).getByRole("button", { name: "Pause" })).toBeVisible();
  await expect(position(figure(page, 1))).toHaveText("Outcome");
  await expect(position(figure(page))).toHaveText("Step 2 of 4");
});

for (const options of ["theme=light", "theme=dark&editable", "view=diagram"]) {
  test(`an embed with ${options} is accessible at 360 px`, async ({ fresh, page, site }) => {
    await page.setViewportSize({ width: 360, height: 700 });
    await page.goto(`${site.url}embed.html?${options}${LINK}`);
    await expect(page.locator(".headline")).toContainText("4 pods run");
    await fresh.expectAccessible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
}

test("an embed says what is wrong with its link or its manifest", async ({ host, page, site }) => {
  const refused = fragment({ manifests: MANIFESTS.replace("maxSkew: 1", "maxSkew: 0") });
  await host.show(
    [LINK.slice(0, 60), refused].map((link) => iframe(`${site.url}embed.html${link}`)).join(""),
  );
  await expect(figure(page).getByRole("main")).toContainText("cut off");
  await expect(figure(page, 1).locator(".notice.error")).toContainText("maxSkew");
});

const ELEMENTS = `
  <skew-lab cluster="2x1x1" seed="3" commands="scale deploy/web --replicas=5; scale deploy/web --replicas=6">
    <pre>${MANIFESTS.replace(/^/gm, "      ")}</pre>
  </skew-lab>
  <div style="height: 6000px"></div>
  <div style="color: white; background: black"><skew-lab step="1" view="diagram">${MANIFESTS}</skew-lab></div>`;

test("elements become figures that size themselves and load when scrolled to", async ({
  host,
  page,
  site,
}) => {
  await host.show(`<script src="${site.url}embed.js" defer></script>${ELEMENTS}`);
  await expect(pods(figure(page), "zone-a")).toHaveCount(3);
  await expect(pods(figure(page), "zone-b")).toHaveCount(3);
  await expect(page.locator("iframe").nth(1)).not.toHaveAttribute("src");
  for (const width of [1000, 360]) {
    await page.setViewportSize({ width, height: 700 });
    await expect
      .poll(() =>
        figure(page)
          .locator("html")
          .evaluate(() => innerWidth),
      )
      .toBe(width);
    await expect.poll(() => overflow(figure(page))).toEqual([0, 0]);
  }
  await page.getByText("YAML", { exact: true }).first().click();
  await expect(page.locator("pre")).toBeVisible();

  await page.locator("iframe").nth(1).scrollIntoViewIfNeeded();
  await expect(figure(page, 1).getByRole("img", { name: /^Diagram of step 1/ })).toBeVisible();
  await expect(figure(page, 1).locator("html")).toHaveAttribute("data-theme", "dark");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the YAML remains", async ({ host, page, site }) => {
    await host.show(`<script src="${site.url}embed.js" defer></script>${ELEMENTS}`);
    await expect(page.locator("pre")).toBeVisible();
    await expect(page.locator("iframe")).toHaveCount(0);
  });
});
