// From opening a link to its first picture, with an empty cache. Prints figures and judges none.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { test } from "@playwright/test";
import sirv from "sirv";
import { fragment } from "../browser/support/sharing.js";
import { serveSite } from "../browser/support/site.js";

const FOLDER = "target/tmp/compressed-site";
const BYTES_A_SECOND = 10e6 / 8;
const ROUND_TRIP_MS = 40;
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
    test(`${file} with ${encoding}`, async ({ page, context }) => {
      const site = await serveSite(sirv(FOLDER, { [encoding]: true, maxAge: 600 }));
      const session = await context.newCDPSession(page);
      await session.send("Network.enable");
      await session.send("Network.emulateNetworkConditions", {
        offline: false,
        latency: ROUND_TRIP_MS,
        downloadThroughput: BYTES_A_SECOND,
        uploadThroughput: BYTES_A_SECOND,
      });
      await page.goto(site.url + file + LINK, { waitUntil: "commit" });
      const drawn = await page.waitForFunction(
        () => document.querySelector("[data-pod]") && performance.now(),
      );
      const text = await page.evaluate(
        () => performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
      );
      console.log(`${file} with ${encoding}:`, {
        "ms to the first text": Math.round(text ?? NaN),
        "ms to the picture": Math.round((await drawn.jsonValue()) ?? NaN),
      });
      site.close();
    });
  }
}
