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
  const margin = 40;
  const [above, below] = [inner.top - outer.top, inner.bottom - outer.bottom];
  if (above < 0) scroller.scrollBy(0, above - margin);
  // What is taller than the scroller shows its top.
  else if (below > 0) scroller.scrollBy(0, Math.min(below + margin, above));
}

const FOCUSABLE = "button, a[href], input, select, textarea, summary, [tabindex]";

export function keepFocus(): void {
  /** What last had the focus, and then its ancestors. */
  let trail: HTMLElement[] = [];
  const remember = (event: Event): void => {
    trail = event.composedPath().filter((target) => target instanceof HTMLElement);
  };
  const restore = (): void => {
    const [lost, ...around] = trail;
    const active = document.activeElement;
    if (!lost || isShown(lost) || !document.hasFocus()) return;
    if (active !== document.body && active !== lost) return;
    // A pod or a handle that was drawn anew has the same name.
    const name = ["data-pod", "aria-label"].find((attribute) => lost.hasAttribute(attribute));
    const twin = name && `[${name}="${CSS.escape(lost.getAttribute(name) ?? "")}"]`;
    const candidates = [
      ...(twin ? document.querySelectorAll<HTMLElement>(twin) : []),
      ...around.filter(isShown).flatMap((box) => [...box.querySelectorAll<HTMLElement>(FOCUSABLE)]),
    ];
    candidates.find((it) => isShown(it) && it.matches(FOCUSABLE))?.focus({ preventScroll: true });
  };
  addEventListener("focusin", remember);
  new MutationObserver(() => requestAnimationFrame(restore)).observe(document.body, {
    childList: true,
    subtree: true,
    attributeFilter: ["hidden", "open", "data-folded"],
  });
}

function isShown(element: Element): boolean {
  return element.getClientRects().length > 0;
}

/** Safari copies only within the user's gesture, so the clipboard is promised the text at once. */
export async function copyText(text: Promise<string>): Promise<void> {
  const blob = text.then((it) => new Blob([it], { type: "text/plain" }));
  blob.catch(() => undefined);
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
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
