import { expect, type Locator } from "@playwright/test";
import type { Playground } from "./playground.js";

/** The gallery and the lesson panel. */
export class Lessons {
  readonly gallery: Locator;
  readonly panel: Locator;
  readonly heading: Locator;
  readonly result: Locator;
  readonly goal: Locator;
  readonly litLines: Locator;

  constructor(private readonly lab: Playground) {
    this.gallery = lab.page.getByRole("dialog", { name: "Lessons" });
    this.panel = lab.page.getByRole("region", { name: "Lesson", exact: true });
    this.heading = this.panel.getByRole("heading");
    this.result = this.panel.locator(".lesson-result");
    this.goal = this.panel.getByRole("list", { name: "Goal" });
    this.litLines = lab.editor().locator(".cm-lit");
  }

  card(title: string): Locator {
    const name = this.lab.page.getByText(title, { exact: true });
    return this.gallery.getByRole("button").filter({ has: name });
  }

  /** The values in a row of the results: before and after, or just the one. */
  values(label: string): Locator {
    const name = this.lab.page.getByText(label, { exact: true });
    return this.result.getByRole("listitem").filter({ has: name }).locator("code");
  }

  async press(name: string): Promise<void> {
    await this.panel.getByRole("button", { name, exact: true }).click();
  }

  /** Answers the page's question, and goes to its result. */
  async guess(choice: string): Promise<void> {
    await this.press(choice);
    await this.press("Skip to the result");
  }

  async open(title: string): Promise<void> {
    await this.lab.button("Learn").click();
    await this.card(title).click();
    await expect(this.lab.page.getByRole("banner")).toContainText(title);
    await this.lab.settled();
  }

  async openFile(buffer: Buffer): Promise<void> {
    if (!(await this.gallery.isVisible())) await this.lab.button("Learn").click();
    const chooser = this.lab.page.waitForEvent("filechooser");
    await this.lab.button("Open a lesson file").click();
    await (await chooser).setFiles({ name: "lesson.yaml", mimeType: "text/yaml", buffer });
  }
}
