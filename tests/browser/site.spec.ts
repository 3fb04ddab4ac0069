import { readdirSync, readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { deployment } from "./support/manifests.js";
import type { Playground } from "./support/playground.js";
import { expect, test } from "./support/test.js";

test("the scripts, styles and wasm fit the budget", () => {
  const files = readdirSync("dist", { recursive: true, encoding: "utf8" });
  const sizes = files
    .filter((file) => /\.(js|css|wasm)$/.test(file))
    .map((file) => [file, brotliCompressSync(readFileSync(`dist/${file}`)).length] as const);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  console.table({ ...Object.fromEntries(sizes), "Brotli bytes in all": total });
  expect(sizes.filter(([file]) => file.endsWith(".wasm"))).toHaveLength(1);
  // The goal is 1,500 kB. docs/performance.md says why the site is larger.
  expect(total).toBeLessThanOrEqual(1_700_000);
});

test("the worker's address changes with the build", ({ lab }) => {
  expect(lab.page.workers().map((worker) => worker.url())).toEqual([
    expect.stringMatching(/\/assets-\d+\/start-worker\.js$/),
  ]);
});

test("a browser without WebAssembly gets a sentence", async ({ page, site }) => {
  await page.addInitScript("delete globalThis.WebAssembly");
  await page.goto(site.url);
  await expect(page.getByRole("status")).toContainText("needs WebAssembly");
});

async function failWorker(lab: Playground): Promise<void> {
  const worker = lab.page.workers().at(-1)!;
  const closed = worker.waitForEvent("close");
  await worker.evaluate(() => void setTimeout(() => reportError(new Error("out of memory")), 50));
  await closed;
}

test("a worker that dies is replaced, and the work is kept", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 3 }));
  await failWorker(lab);
  await expect(lab.message).toContainText("restarted");
  await lab.goToStep(1);
  await lab.expectPods({ Queue: 2 });
});

test("a worker that dies twice on one scenario waits for the user", async ({ lab }) => {
  await failWorker(lab);
  await lab.goToStep(1);
  await lab.expectPods({ Queue: 5 });
  await failWorker(lab);
  await lab.button("Try again").click();
  await expect(lab.runStatus).toBeEmpty();
  await lab.goToStep(2);
  await lab.expectPods({ Queue: 4 });
});
