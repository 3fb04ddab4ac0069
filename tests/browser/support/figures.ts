import type { FrameLocator, Locator, Page } from "@playwright/test";

export const figure = (page: Page, index = 0): FrameLocator =>
  page.locator("iframe").nth(index).contentFrame();
export const position = (frame: FrameLocator): Locator => frame.locator(".position");
export const pods = (frame: FrameLocator, zone: string): Locator =>
  frame.getByRole("group", { name: zone, exact: true }).locator(".pod");

/** How far the content reaches past the iframe, sideways and down. */
export function overflow(frame: FrameLocator): Promise<number[]> {
  return frame
    .locator("html")
    .evaluate((root) => [root.scrollWidth - innerWidth, root.scrollHeight - innerHeight]);
}
