import type { Page } from "@playwright/test";
import { BLOCKED_BY_TAINT, deployment, node } from "./support/manifests.js";
import type { Playground } from "./support/playground.js";
import { expect, test } from "./support/test.js";

declare const mermaid: (typeof import("mermaid"))["default"];

/** In a page of its own, because the playground's policy allows no added script. */
async function mermaidPage(lab: Playground): Promise<Page> {
  const page = await lab.page.context().newPage();
  await page.addScriptTag({ path: "node_modules/mermaid/dist/mermaid.min.js" });
  await lab.page.bringToFront();
  return page;
}

/** The text of the picture that the real Mermaid draws. It throws on source that it refuses. */
function drawnText(page: Page, source: string): Promise<string> {
  return page.evaluate(async (source) => {
    document.body.innerHTML = (await mermaid.render("diagram", source)).svg;
    return document.body.textContent;
  }, source);
}

/** Labels that cross another label, and boxes that cross without one holding the other. */
function overlaps(page: Page, svg: string): Promise<string[]> {
  return page.evaluate((svg) => {
    document.body.innerHTML = svg;
    const holds = (a: DOMRect, b: DOMRect): boolean =>
      a.left <= b.left + 1 &&
      a.top <= b.top + 1 &&
      a.right >= b.right - 1 &&
      a.bottom >= b.bottom - 1;
    const cross = (a: DOMRect, b: DOMRect): boolean =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const shapes = [...document.querySelectorAll("rect, text")];
    return shapes.flatMap((one, at) =>
      shapes.slice(at + 1).flatMap((other) => {
        const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
        const nested =
          (one.tagName === "rect" && holds(a, b)) || (other.tagName === "rect" && holds(b, a));
        return cross(a, b) && !nested ? [`${one.outerHTML} ${other.outerHTML}`] : [];
      }),
    );
  }, svg);
}

test("the diagram follows the player", async ({ lab }) => {
  await lab.openTab("Diagram");
  await expect.poll(() => lab.diagramSvg()).toContain("2-2-2");
  await expect.poll(() => lab.diagramSvg()).not.toContain("kube-scheduler");
  await lab.goToStep(3);
  await expect.poll(() => lab.diagramSvg()).toContain("1-1-1");
  expect(await lab.diagramSvg()).toContain("kube-scheduler");
});

test("the diagram groups by a pod label", async ({ lab }) => {
  await lab.openTab("Diagram");
  await expect.poll(() => lab.diagramSvg()).toContain("gpu-a1");
  expect(await lab.diagramSvg()).not.toContain("app=inference");
  await lab.choose(/^Boxes/, "Pod label app");
  await expect.poll(() => lab.diagramSvg()).toContain("app=inference");
});

test("the diagram zooms, pans and fits", async ({ lab }) => {
  await lab.openTab("Diagram");
  await expect(lab.diagram).toBeVisible();
  const fitted = (await lab.diagram.boundingBox())!;
  await lab.button("Zoom in").click();
  const zoomed = (await lab.diagram.boundingBox())!;
  expect(zoomed.width).toBeCloseTo(fitted.width * 1.25, 0);
  await lab.page.mouse.move(700, 400);
  await lab.page.mouse.down();
  await lab.page.mouse.move(760, 400);
  await lab.page.mouse.up();
  expect((await lab.diagram.boundingBox())?.x).toBeCloseTo(zoomed.x + 60, 0);
  await lab.button("Fit").click();
  expect(await lab.diagram.boundingBox()).toEqual(fitted);
});

test("for every preset, Mermaid draws the export and nothing overlaps in the SVG", async ({
  lab,
}) => {
  test.slow();
  const other = await mermaidPage(lab);
  await lab.page.getByRole("button", { name: /^Cluster:/ }).click();
  const presets = await lab.page.getByRole("menuitemradio").locator("small").allTextContents();
  await lab.page.keyboard.press("Escape");
  expect(presets.length).toBeGreaterThanOrEqual(8);
  for (const preset of presets) {
    await lab.choose(/^Cluster:/, preset);
    await lab.settled();
    expect(await drawnText(other, await lab.copied("Mermaid")), preset).toContain("inference");
    expect(await overlaps(other, String(await lab.download("SVG"))), preset).toEqual([]);
  }
});

test("Mermaid draws the zones in the order of their counts", async ({ lab }) => {
  const other = await mermaidPage(lab);
  await drawnText(other, await lab.copied("Mermaid"));
  const lefts: number[] = [];
  for (const zone of ["zone-a", "zone-b", "zone-c"]) {
    lefts.push((await other.getByText(`${zone} ·`).boundingBox())!.x);
  }
  expect(lefts).toEqual([...new Set(lefts)].sort((one, next) => one - next));
});

test("Mermaid draws Pending pods and every grouping", async ({ lab }) => {
  const other = await mermaidPage(lab);
  await lab.paste(BLOCKED_BY_TAINT);
  await lab.openTab("Diagram");
  for (const grouping of ["Topology", "Revision", "Pod label app"]) {
    await lab.choose(/^Boxes/, grouping);
    expect(await drawnText(other, await lab.copied("Mermaid")), grouping).toContain("Pending");
  }
});

test("the exports hold the step on show", async ({ lab }) => {
  expect(await lab.copied("Markdown")).toMatch(/\| *zone-b *\|.*\b2\b/);
  expect(String(await lab.download("Nodes")).match(/^kind: Node$/gm)).toHaveLength(6);
  expect(String(await lab.download("Manifests"))).toContain("name: inference");
  const width = Number(/<svg[^>]* width="([\d.]+)"/.exec(String(await lab.download("SVG")))?.[1]);
  const png = await lab.download("PNG");
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.readUInt32BE(16)).toBe(Math.round(width) * 2);
});

test("figures are exported, and the real Mermaid draws the storyboard", async ({ lab }) => {
  expect(String(await lab.download("Picture"))).toContain("data-pod=");
  expect(String(await lab.download("Animation"))).toContain("@keyframes");
  expect(String(await lab.download("Storyboard"))).toContain("A column is a zone");
  await lab.choose("More", "Copy the key moments");
  const copied = (): Promise<string> => lab.page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toContain("flowchart LR");
  const source = await copied();
  expect(await drawnText(await mermaidPage(lab), source)).toContain("zone-b: 2 pods");
});

test("awkward names stay text in the page, the SVG, Mermaid and Markdown", async ({ lab }) => {
  const names = ["end", 'a"b', "[x]|y", "<script>", "東京"];
  const other = await mermaidPage(lab);
  const nodes = names.map((name, at) => node(`n${at}`, name));
  await lab.paste(deployment({ replicas: 5 }) + nodes.join(""));
  for (const name of names) await lab.expectPods({ [name]: 1 });

  const svgText = await other.evaluate(
    (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement.textContent,
    String(await lab.download("SVG")),
  );
  const mermaidText = await drawnText(other, await lab.copied("Mermaid"));
  for (const name of names) {
    expect(svgText).toContain(name);
    expect(mermaidText).toContain(name);
  }
  const markdown = await lab.copied("Markdown");
  expect(markdown).not.toMatch(/(?<!\\)<script/);
  const rows = markdown.split("\n").filter((line) => line.startsWith("|"));
  expect(new Set(rows.map((row) => row.split(/(?<!\\)\|/).length)).size).toBe(1);
});
