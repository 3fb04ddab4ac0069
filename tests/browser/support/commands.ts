import { expect, type Locator } from "@playwright/test";
import type { Playground } from "./playground.js";

/** The dock and the picture's menus. */
export class Dock {
  readonly prompt: Locator;
  readonly output: Locator;
  readonly list: Locator;
  readonly marks: Locator;
  readonly clock: Locator;
  readonly workloads: Locator;

  constructor(private readonly lab: Playground) {
    const { page } = lab;
    this.prompt = page.getByRole("textbox", { name: "Command", exact: true });
    this.output = page.getByRole("region", { name: "Output" });
    this.list = page.getByRole("region", { name: "Command list" });
    this.marks = page.locator(".mark");
    this.clock = page.locator(".clock");
    this.workloads = page.getByRole("list", { name: "Workloads" });
  }

  item(name: string | RegExp): Locator {
    return this.lab.page.getByRole("menuitem", { name });
  }

  chart(label: string): Locator {
    return this.lab.page.locator(".chart").filter({ hasText: label });
  }

  async enter(line: string): Promise<void> {
    await this.lab.whatIf();
    await this.prompt.fill(line);
    await this.prompt.press("Enter");
  }

  /** Does something that adds a command, and goes to the end of what follows from it. */
  async adding(action: () => Promise<void>): Promise<void> {
    const before = await this.marks.count();
    await action();
    await expect(this.marks).toHaveCount(before + 1);
    await this.lab.goToStep("last");
  }

  async give(...lines: string[]): Promise<void> {
    for (const line of lines) await this.adding(() => this.enter(line));
  }

  async chooseFor(name: string, item: string | RegExp): Promise<void> {
    const button = this.lab.button(`Commands for ${name}`);
    await button.press("Enter");
    await this.adding(() => this.item(item).click());
  }

  async openList(): Promise<void> {
    await this.lab.whatIf();
    await this.lab.page.getByRole("button", { name: /^Command list/ }).click();
  }

  async expectCommands(...lines: string[]): Promise<void> {
    await expect(this.marks.locator("code")).toHaveText(lines);
  }

  /** Steps on until the thing shows. */
  async stepUntil(thing: Locator): Promise<void> {
    while ((await thing.count()) === 0) {
      await expect(this.lab.button("Next step")).not.toHaveAttribute("aria-disabled");
      await this.lab.button("Next step").click();
      await this.lab.settled();
    }
  }
}

export function budget(app: string, minAvailable: number): string {
  return `---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: ${app}}
spec: {minAvailable: ${minAvailable}, selector: {matchLabels: {app: ${app}}}}
`;
}
