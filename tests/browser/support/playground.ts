import { readFile } from "node:fs/promises";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";

type Point = { x: number; y: number };

/** The page, in the words of someone using it. */
export class Playground {
  /** The headline and its sentence. */
  readonly why: Locator;
  readonly working: Locator;
  readonly inspector: Locator;
  readonly problems: Locator;
  readonly message: Locator;
  readonly runStatus: Locator;
  readonly position: Locator;
  readonly cluster: Locator;
  readonly diagram: Locator;

  constructor(readonly page: Page) {
    this.why = page.getByRole("region", { name: "Why" });
    this.working = page.getByRole("region", { name: "Working" });
    this.inspector = page.getByRole("region", { name: "Inspector" });
    this.problems = page.getByRole("list", { name: "Problems" });
    this.message = page.getByRole("status", { name: "Messages" });
    this.runStatus = page.getByRole("status", { name: "Run" });
    this.position = page.locator(".position");
    this.cluster = page.locator(".cluster");
    this.diagram = page.getByRole("img", { name: /^Diagram of / });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** A zone, rack, node or tray by its name, each inside the one before. */
  box(...names: string[]): Locator {
    const picture = this.page.locator(".picture");
    return names.reduce((box, name) => box.getByRole("group", { name, exact: true }), picture);
  }

  pods(name: string): Locator {
    return this.box(name).locator(".pod");
  }

  /** A domain's column in the skew chart. */
  stack(domain: string): Locator {
    return this.page.locator(`.stack[data-domain="${domain}"]`);
  }

  /** A constraint's card in the working. */
  constraint(level: string): Locator {
    const name = this.page.getByText(level, { exact: true });
    return this.working.locator(".constraint").filter({ has: name });
  }

  async showWorking(): Promise<void> {
    if (!(await this.working.isVisible())) await this.button("Show the working").click();
  }

  /** Opens the row of commands and the prompt. */
  async whatIf(): Promise<void> {
    const button = this.button("What if…");
    if ((await button.getAttribute("aria-expanded")) === "false") await button.click();
  }

  /** Points at a zone, rack or node, and gives one of the handles that then appear. */
  async handle(verb: "Move" | "Edit" | "Commands for", name: string): Promise<Locator> {
    await this.box(name).hover({ position: { x: 8, y: 8 } });
    return this.button(`${verb} ${name}`);
  }

  async select(name: string, modifiers?: "Shift"[]): Promise<void> {
    await this.box(name).click({ position: { x: 8, y: 8 }, modifiers });
  }

  field(label: string): Locator {
    return this.inspector.getByRole("textbox", { name: label, exact: true });
  }

  editor(tab: "Manifests" | "Nodes" = "Manifests"): Locator {
    return this.page.getByRole("textbox", { name: `${tab} YAML` });
  }

  async settled(): Promise<void> {
    await expect(this.page.locator(".picture")).toHaveAttribute("aria-busy", "false");
  }

  async expectPods(counts: Record<string, number>): Promise<void> {
    for (const [name, count] of Object.entries(counts)) {
      // An empty queue is not drawn.
      const isDrawn = count > 0 || !["Queue", "Pending"].includes(name);
      await expect(this.box(name)).toBeVisible({ visible: isDrawn });
      await expect(this.pods(name), name).toHaveCount(count);
    }
  }

  async openTab(name: string): Promise<void> {
    const tab = this.page.getByRole("tab", { name });
    if (["Resilience", "Compare"].includes(name) && !(await tab.isVisible())) {
      await this.whatIf();
      return this.page.getByRole("group", { name: "Commands" }).getByText(name).click();
    }
    if (["Manifests", "Nodes"].includes(name)) {
      await expect(this.position).toBeVisible();
      if (!(await tab.isVisible())) await this.button("YAML").click();
    }
    await tab.click();
  }

  /** Replaces a text through the real clipboard. */
  async paste(text: string, tab: "Manifests" | "Nodes" = "Manifests"): Promise<void> {
    await this.openTab(tab);
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor(tab).press("ControlOrMeta+a");
    await this.editor(tab).press("ControlOrMeta+v");
    await this.settled();
  }

  /** Chooses files, given by name and content, after pressing a button. */
  async open(files: Record<string, string | Buffer>, button = "Open"): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(button).click();
    const chosen = Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(content),
    }));
    await (await chooser).setFiles(chosen);
  }

  async goToStep(step: number | "last"): Promise<void> {
    const slider = this.page.getByRole("slider", { name: "Step" });
    await slider.press(step === "last" ? "End" : "Home");
    for (let at = 0; step !== "last" && at < step; at++) await slider.press("ArrowRight");
    await this.settled();
  }

  async choose(menu: string | RegExp, item: string | RegExp): Promise<void> {
    await this.page.getByRole("button", { name: menu, exact: true }).click();
    await this.page.locator("[role^=menuitem]").filter({ hasText: item }).first().click();
  }

  async download(item: string): Promise<Buffer> {
    const download = this.page.waitForEvent("download");
    await this.choose("More", new RegExp(`^${item}`));
    return readFile(await (await download).path());
  }

  async copied(item: "Mermaid" | "Markdown"): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.choose("More", `Copy ${item}`);
    const read = (): Promise<string> => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe("");
    return read();
  }

  async diagramSvg(): Promise<string> {
    const url = (await this.diagram.getAttribute("src")) ?? "";
    return decodeURIComponent(url.slice(url.indexOf(",") + 1));
  }

  async enter(label: string, text: string): Promise<void> {
    await this.field(label).fill(text);
    await this.field(label).press("Enter");
  }

  async expectLabels(node: string, labels: Record<string, string>): Promise<void> {
    await this.select(node);
    for (const [key, value] of Object.entries(labels)) {
      await expect(this.field(key)).toHaveValue(value);
    }
    await this.button("Close the inspector").click();
  }

  async undo(): Promise<void> {
    await this.button("Undo").click();
  }

  /** Leaves the mouse button down. */
  async dragOver(source: Locator, target: Locator): Promise<void> {
    const [from, to] = [await grabPoint(source), await grabPoint(target)];
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 6 });
  }

  async drag(source: Locator, target: Locator): Promise<void> {
    await this.dragOver(source, target);
    await this.page.mouse.up();
  }

  async touchDrag(source: Locator, target: Locator): Promise<void> {
    const [from, to] = [await grabPoint(source), await grabPoint(target)];
    const device = await this.page.context().newCDPSession(this.page);
    await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
    for (const share of [0.25, 0.5, 0.75, 1]) {
      const point = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
      await device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [point] });
    }
    await expect(target).toHaveAttribute("data-over");
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  /** With something picked up, arrows to a drop button and presses it. */
  async dropByKeyboard(name: string): Promise<void> {
    const buttons = this.page.locator(".drop-here");
    await expect(buttons.first()).toBeFocused();
    const labels = await buttons.evaluateAll((all) => all.map((button) => button.ariaLabel));
    for (let at = 0; at < labels.indexOf(name); at++) await this.page.keyboard.press("ArrowRight");
    await expect(this.button(name)).toBeFocused();
    await this.page.keyboard.press("Enter");
  }

  async expectAccessible(): Promise<void> {
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect(found).toEqual([]);
  }
}

/** A point on the element's head, clear of the boxes inside it. */
async function grabPoint(element: Locator): Promise<Point> {
  const box = await element.boundingBox();
  if (!box) throw new Error("The element is not on show.");
  return { x: box.x + box.width / 2, y: box.y + Math.min(12, box.height / 2) };
}
