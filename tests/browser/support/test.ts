import { test as base, expect } from "@playwright/test";
import { Playground } from "./playground.js";
import { serveSite, type Site } from "./site.js";

export { expect };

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
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (message) => {
      if (message.type() === "error") faults.push(message.text());
    });
    context.on("request", (request) => {
      if (!request.url().startsWith(site.url)) faults.push(`request to ${request.url()}`);
    });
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
