// From opening a link to its first picture, with an empty cache. Prints figures and judges none.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { test } from "@playwright/test";
import sirv from "sirv";
import { fragment } from "../browser/support/sharing.js";
import { serveSite } from "../browser/support/site.js";
import { behindSlowLink } from "./slow-link.js";

const FOLDER = "target/tmp/compressed-site";
const LINK = fragment({ manifests: readFileSync("static/example.yaml", "utf8") });

test.beforeAll(() => {
  cpSync("dist", FOLDER, { recursive: true });
  for (const name of readdirSync("dist", { recursive: true, encoding: "utf8" })) {
    if (!/\.(html|js|css|wasm|svg|yaml)$/.test(name)) continue;
    const [path, bytes] = [join(FOLDER, name), readFileSync(join("dist", name))];
    writeFileSync(`${path}.gz`, gzipSync(bytes));
    writeFileSync(`${path}.br`, brotliCompressSync(bytes));
  }
});

// GitHub Pages has only gzip.
for (const encoding of ["gzip", "brotli"]) {
  for (const file of ["index.html", "embed.html"]) {
    test(`${file} with ${encoding}`, async ({ page }) => {
      const files = sirv(FOLDER, { [encoding]: true, maxAge: 600 });
      const site = await behindSlowLink(await serveSite(files));
      await page.goto(site.url + file + LINK, { waitUntil: "commit" });
      const drawn = await page.waitForFunction(
        () => document.querySelector("[data-pod]") && performance.now(),
      );
      const text = await page.evaluate(
        () => performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
      );
      const wasm = await page.evaluate(
        () => performance.getEntries().find(({ name }) => name.endsWith(".wasm"))?.duration,
      );
      console.log(`${file} with ${encoding}:`, {
        "ms to the first text": Math.round(text ?? NaN),
        "ms for the wasm": Math.round(wasm ?? NaN),
        "ms to the picture": Math.round((await drawn.jsonValue()) ?? NaN),
      });
      site.close();
    });
  }
}
