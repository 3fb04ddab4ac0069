// The recipes of docs/embedding.md, each in a build by the real tool.

import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { figure, overflow, pods, position } from "./support/figures.js";
import { test } from "./support/host.js";
import { deployment } from "./support/manifests.js";
import type { Site } from "./support/site.js";
import { expect } from "./support/test.js";

const ARTICLE = "tests/browser/mkdocs/docs/index.md";

/** Copies a tool's project, with the site under test for the recipe's address. */
function project(tool: string, site: Site, folder = test.info().outputPath(tool)): string {
  cpSync(`tests/browser/${tool}`, folder, { recursive: true });
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const path = join(folder, name);
    if (!statSync(path).isFile()) continue;
    const text = readFileSync(path, "utf8");
    writeFileSync(path, text.replaceAll("https://example.org/skewlab/", site.url));
  }
  return folder;
}

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
}

async function expectArticle(page: Page): Promise<void> {
  await expect(page.locator("iframe")).toHaveCount(2);
  await expect(pods(figure(page), "zone-a")).toHaveCount(2);
  await expect(pods(figure(page), "zone-b")).toHaveCount(2);
  await page.locator("iframe").nth(1).scrollIntoViewIfNeeded();
  await expect(position(figure(page, 1))).toHaveText("Step 2 of 5");
  await figure(page, 1).getByRole("button", { name: "Next step" }).click();
  await expect(figure(page, 1).getByRole("img", { name: /^Diagram of step 3/ })).toBeVisible();
  await expect(page.getByText("replicas: 3")).toBeVisible();
  await expect(page.getByText("cluster: 2x1x1")).toBeHidden();
}

/** The step shows that the figure was not loaded anew. */
async function expectTurnedDark(page: Page): Promise<void> {
  for (const index of [0, 1])
    await expect(figure(page, index).locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(position(figure(page, 1))).toHaveText("Step 3 of 5");
}

for (const config of ["mkdocs.yml", "superfences.yml"]) {
  test(`MkDocs with ${config} has live fences that follow its theme`, async ({
    host,
    page,
    site,
  }) => {
    run(project("mkdocs", site), "mkdocs", "build", "-q", "-f", config, "-d", host.folder);
    await page.goto(host.url);
    await expectArticle(page);
    await page.locator("#theme-menu").click();
    await page.getByRole("button", { name: "Dark" }).click();
    await expectTurnedDark(page);
  });
}

test("mdBook has live fences that follow its theme", async ({ host, page, site }) => {
  const book = project("mdbook", site);
  cpSync(ARTICLE, join(book, "src/index.md"));
  run(book, "mdbook", "build", "-d", host.folder);
  await page.goto(host.url);
  await expectArticle(page);
  await page.mouse.wheel(0, -5000);
  await page.getByRole("button", { name: "Change theme" }).click();
  await page.getByRole("menuitem", { name: "Navy" }).click();
  await expectTurnedDark(page);
});

test("Sphinx with MyST has live fences, and no warning", async ({ host, page, site }) => {
  const docs = project("sphinx", site);
  cpSync(ARTICLE, join(docs, "index.md"));
  run(docs, "sphinx-build", "-q", "-W", ".", host.folder);
  await page.goto(host.url);
  await expectArticle(page);
});

test("Hugo has live fences", async ({ host, page, site }) => {
  const blog = project("hugo", site);
  cpSync(ARTICLE, join(blog, "content/_index.md"));
  run(blog, "hugo", "--destination", host.folder);
  await page.goto(host.url);
  await expectArticle(page);
});

test("reveal.js has a live fence, and keeps Page Up and Page Down", async ({
  host,
  page,
  site,
}) => {
  project("reveal", site, host.folder);
  cpSync("node_modules/reveal.js/dist", join(host.folder, "dist"), { recursive: true });
  await page.goto(host.url);
  await expect(pods(figure(page), "zone-a")).toHaveCount(2);
  await expect(figure(page).locator("html")).toHaveAttribute("data-theme", "dark");
  expect(await overflow(figure(page))).toEqual([0, 0]);
  await figure(page).getByRole("slider").focus();
  await page.keyboard.press("ArrowLeft");
  await expect(position(figure(page))).toHaveText("Step 4 of 4");
  const title = page.locator("section.present h2");
  await expect(title).toHaveText("Four pods");
  await page.keyboard.press("PageDown");
  await expect(title).toHaveText("Questions");
  await page.keyboard.press("PageUp");
  await expect(title).toHaveText("Four pods");
  await expect(position(figure(page))).toHaveText("Step 4 of 4");
});

test("the npm package works when installed outside the checkout", async ({ host, page }) => {
  const outside = mkdtempSync(join(tmpdir(), "skewlab-package-"));
  try {
    const tarball = run(".", "npm", "pack", "--silent", "--pack-destination", outside).trim();
    const [, version] = /^version = "(.*)"/m.exec(readFileSync("Cargo.toml", "utf8")) ?? [];
    expect(tarball).toBe(`skewlab-${version}.tgz`);
    writeFileSync(join(outside, "package.json"), "{}");
    run(outside, "npm", "install", "--offline", "--no-audit", `./${tarball}`);
    cpSync(join(outside, "node_modules/skewlab/dist"), join(host.folder, "skewlab"), {
      recursive: true,
    });
  } finally {
    rmSync(outside, { recursive: true });
  }
  await host.show(
    `<script src="skewlab/embed.js"></script><skew-lab><pre>${deployment({ replicas: 6 })}</pre></skew-lab>`,
  );
  await expect(pods(figure(page), "zone-a")).toHaveCount(2);
});
