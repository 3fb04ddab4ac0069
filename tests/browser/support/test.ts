import { test as base, expect, type BrowserContext, type Page } from "@playwright/test";
import { Playground } from "./playground.js";
import { serveSite, type Site } from "./site.js";

export { expect };

/** A list that collects console errors, and requests to any URL not under those allowed. */
export function watchForFaults(page: Page, context: BrowserContext, allowed: string[]): string[] {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => {
    if (message.type() === "error") faults.push(message.text());
  });
  context.on("request", (request) => {
    if (!allowed.some((url) => request.url().startsWith(url)))
      faults.push(`request to ${request.url()}`);
  });
  return faults;
}

/** Every test also fails on a console error, and on a request to another origin. */
export const test = base.extend<{ fresh: Playground; lab: Playground }, { site: Site }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const site = await serveSite();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],

  /** The page as a first visitor finds it. */
  fresh: async ({ page, context, site }, use) => {
    const faults = watchForFaults(page, context, [site.url]);
    await page.goto(site.url);
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },

  /** The page at the example's last step. */
  lab: async ({ fresh }, use) => {
    await fresh.settled();
    await fresh.goToStep("last");
    await use(fresh);
  },
});
