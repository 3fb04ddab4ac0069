import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { expect, test as base, watchForFaults } from "./test.js";

/** Somebody else's site, on a loopback origin of its own. */
export interface Host {
  url: string;
  folder: string;
  /** Makes this the front page's content, and opens it. */
  show: (html: string) => Promise<void>;
}

/** Every test also fails on a console error, and on a request to a third origin. */
export const test = base.extend<{ host: Host }>({
  host: async ({ page, context, site }, use, testInfo) => {
    const folder = testInfo.outputPath("host");
    await mkdir(folder, { recursive: true });
    // Browsers ask for it when a site names no icon.
    await writeFile(join(folder, "favicon.ico"), "");
    const server = createServer(sirv(folder, { dev: true })).listen(0, "127.0.0.1");
    await once(server, "listening");
    // Another host name makes it another site, as a real embedder is.
    const url = `http://localhost:${(server.address() as AddressInfo).port}/`;
    const faults = watchForFaults(page, context, [site.url, url]);
    const show = async (html: string): Promise<void> => {
      const head = `<meta charset="utf-8"><title>Host</title><link rel="icon" href="data:,">`;
      await writeFile(
        join(folder, "index.html"),
        `<!doctype html><html lang="en">${head}<body style="margin:0"><main><h1>Host</h1>${html}</main>`,
      );
      await page.goto(url);
    };
    await use({ url, folder, show });
    server.close();
    expect(faults).toEqual([]);
  },
});
