// What an embed does for the page around it.

import { type FromFigure, isPagingKey } from "./messages.js";

/** One of these is there once the figure has a picture, or a reason why it has none. */
const DRAWN = ".headline:not([hidden]), .run-status .warning, .embed.refused";
const USES_PAGING_KEYS = "select, textarea, .code-editor";

export function tellHost(message: FromFigure): void {
  parent.postMessage(message, "*");
}

/** Silent while loading, so that the iframe keeps the place it was given. */
function reportHeight(): void {
  if (!document.querySelector(DRAWN)) return;
  tellHost({ skewlabHeight: Math.ceil(document.body.getBoundingClientRect().height) });
}

/** A presenter's remote sends these keys, and the focus is here after any click on the figure. */
function passOnPagingKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (!isPagingKey(key) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof Element && target.closest(USES_PAGING_KEYS)) return;
  // The timeline would jump as well.
  if (target instanceof HTMLInputElement) event.preventDefault();
  event.stopPropagation();
  tellHost({ skewlabKey: key });
}

export function serveHost(): void {
  // The wasm sets it too, but a dark page would show a white box until then.
  const theme = new URLSearchParams(location.search).get("theme");
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
  if (parent === window) return;
  new ResizeObserver(reportHeight).observe(document.body);
  addEventListener("keydown", passOnPagingKey, { capture: true });
}
