// The few things that are shorter or only possible in JavaScript. `app/src/browser.rs` binds them.

import type { Editor } from "./editor.js";

export function assetUrl(name: string): string {
  return new URL(name, import.meta.url).href;
}

/** CodeMirror is fetched here, so a view without an editor never loads it. */
export async function openEditor(
  ...settings: ConstructorParameters<typeof Editor>
): Promise<Editor> {
  const { Editor } = await import("./editor.js");
  return new Editor(...settings);
}

export function slideFrom(element: Element, x: number, y: number): void {
  element.animate(
    { translate: [`${x}px ${y}px`, "0 0"], zIndex: [5, 5] },
    { duration: 380, easing: "cubic-bezier(0.3, 0, 0.2, 1)" },
  );
}

export function reveal(element: Element, scroller: Element): void {
  const [inner, outer] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
  // A zone's head covers the top, and under it there is room for the rack's.
  const [covered, above, below] = [84, 120, 40];
  if (inner.top < outer.top + covered) scroller.scrollBy(0, inner.top - outer.top - above);
  else if (inner.bottom > outer.bottom) scroller.scrollBy(0, inner.bottom - outer.bottom + below);
}

export function save(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([content]));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function drawPng(url: string): Promise<Blob> {
  const image = new Image();
  image.src = url;
  await image.decode();
  // Twice the size is sharp on dense screens; browsers refuse a much larger canvas than this.
  const scale = Math.min(2, 8192 / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
