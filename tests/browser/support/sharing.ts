import { readFile } from "node:fs/promises";
import { deflateSync } from "node:zlib";
import { expect, type BrowserContext, type Locator, type Page } from "@playwright/test";
import { Playground } from "./playground.js";

/** A fragment made as `docs/sharing.md` describes. */
export function fragment(file: string | object): string {
  const text = typeof file === "string" ? file : JSON.stringify({ skewlab: 1, ...file });
  return `#1.${deflateSync(text).toString("base64url")}`;
}

/** Opens a URL in a further tab. An uncaught error there fails the test. */
export async function openTab(
  context: BrowserContext,
  url: string,
  showsPicture = true,
): Promise<Playground> {
  const page = await context.newPage();
  page.on("pageerror", (error) => expect.soft(String(error)).toBe(""));
  await page.goto(url);
  const lab = new Playground(page);
  if (showsPicture) await lab.settled();
  return lab;
}

/** Each node with its pods. */
export function placement(root: Pick<Locator, "locator">): Promise<string[]> {
  return root
    .locator(".picture .node")
    .evaluateAll((nodes) =>
      nodes.map((node) =>
        [node, ...node.querySelectorAll(".pod")].map((it) => it.ariaLabel).join(),
      ),
    );
}

/** The texts of the saves in local storage. */
export function saves(page: Page): Promise<string[]> {
  return page.evaluate(() =>
    Object.entries<string>(localStorage)
      .filter(([key]) => key.startsWith("skewlab-save-"))
      .map(([, text]) => text),
  );
}

export async function expectSaved(page: Page, text: string): Promise<void> {
  await expect.poll(() => saves(page)).toContainEqual(expect.stringContaining(text));
}

export async function expectInHistory(page: Page, text: string): Promise<void> {
  await expect.poll(() => page.evaluate(() => String(history.state))).toContain(text);
}

export class ShareDialog {
  readonly dialog: Locator;
  readonly link: Locator;
  readonly iframe: Locator;

  constructor(private readonly lab: Playground) {
    this.dialog = lab.page.getByRole("dialog", { name: "Share" });
    this.link = this.dialog.getByRole("textbox", { name: "Link" });
    this.iframe = this.dialog.getByRole("textbox", { name: "Embed" });
  }

  async open(): Promise<void> {
    await this.lab.button("Share").click();
    await expect(this.dialog).toBeVisible();
  }

  clipboard(): Promise<string> {
    return this.lab.page.evaluate(() => navigator.clipboard.readText());
  }

  async copiedLink(): Promise<string> {
    await expect(this.dialog).toContainText("Copied the link.");
    return this.clipboard();
  }

  async download(): Promise<string> {
    const download = this.lab.page.waitForEvent("download");
    await this.dialog.getByRole("button", { name: "Download" }).click();
    return readFile(await (await download).path(), "utf8");
  }
}
