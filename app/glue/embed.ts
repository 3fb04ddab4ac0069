// The script for other people's pages: makes a live figure of each `skewlab` code fence and each
// `<skew-lab>` element. `docs/embedding.md` describes its options.

import { type Fence, readFence } from "./fence.js";
import { themeAround, watchTheme } from "./host-theme.js";
import { type FromFigure, isPagingKey, PAGING_KEYS, type PagingKey } from "./messages.js";

const SOURCES = "skew-lab, .language-skewlab, .highlight-skewlab, pre.skewlab, pre > code.skewlab";
/** The options that the embed reads from its query. */
const QUERY_OPTIONS = ["autoplay", "detail", "editable", "player", "theme", "working"];
const FIRST_HEIGHT = "420px";
const FRAME_STYLE =
  "display:block;width:100%;max-width:none;max-height:none;min-height:0;margin:0 0 6px;border:0;border-radius:12px;box-shadow:0 0 0 1px #8885";

const embedPage = new URL("embed.html", (document.currentScript as HTMLScriptElement).src);

async function fragmentOf(file: string): Promise<string> {
  const packed = new Blob([file]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** 3, 4, 5, 9 as `3-5.9-9`. */
function ranges(numbers: number[]): string {
  const runs: [number, number][] = [];
  for (const number of numbers) {
    const last = runs.at(-1);
    if (last && last[1] + 1 === number) last[1] = number;
    else runs.push([number, number]);
  }
  return runs.map((run) => run.join("-")).join(".");
}

/** Nothing, for a figure that sizes itself. */
function cssHeight(option = ""): string | undefined {
  if (option === "fill") return "100%";
  const height = /^[\d.]+$/.test(option) ? `${option}px` : option;
  return /^\d/.test(height) && CSS.supports("height", height) ? height : undefined;
}

class Figure {
  readonly box = document.createElement("div");
  readonly frame = document.createElement("iframe");
  private readonly height: string | undefined;
  private sizedAtWidth = 0;

  constructor(
    private readonly fence: Fence,
    block: HTMLElement,
    number: number,
  ) {
    const { box, frame } = this;
    this.height = cssHeight(fence.options.get("height"));
    box.className = "skewlab-figure";
    frame.title = fence.options.get("title") ?? `Pod placement, figure ${number}`;
    frame.style.cssText = FRAME_STYLE;
    if (this.height?.endsWith("%")) {
      box.style.cssText = `display:flex;flex-direction:column;height:${this.height}`;
      frame.style.flex = "1 1 auto";
    } else box.style.margin = "1em 0";
    frame.style.height = this.height?.endsWith("%") ? FIRST_HEIGHT : (this.height ?? FIRST_HEIGHT);
    box.append(frame, this.yamlSwitch(block));
    block.before(box);

    const watcher = new IntersectionObserver(
      (sightings) => {
        if (!sightings.some((sighting) => sighting.isIntersecting)) return;
        watcher.disconnect();
        void this.load();
      },
      { rootMargin: "200px" },
    );
    watcher.observe(frame);
  }

  /** The block stays where it is, because a page drawn by React fails if its elements move. */
  private yamlSwitch(block: HTMLElement): HTMLElement {
    const details = document.createElement("details");
    const summary = details.appendChild(document.createElement("summary"));
    summary.textContent = "YAML";
    details.style.cssText = "font-size:min(1em,16px);text-align:start";
    details.open = !["false", "0"].includes(this.fence.options.get("yaml") ?? "false");
    const shown = block.style.display;
    const follow = (): void => void (block.style.display = details.open ? shown : "none");
    details.addEventListener("toggle", follow);
    follow();
    return details;
  }

  private async load(): Promise<void> {
    const { file, options, lineNumbers } = this.fence;
    const url = new URL(embedPage);
    url.searchParams.set("theme", themeAround(this.box));
    for (const [name, value] of options)
      if (QUERY_OPTIONS.includes(name)) url.searchParams.set(name, value);
    if (this.height) url.searchParams.set("height", "fill");
    for (const [part, numbers] of Object.entries(lineNumbers))
      url.searchParams.set(`lines-${part}`, ranges(numbers));
    url.hash = await fragmentOf(file);
    this.frame.src = url.href;
  }

  sendTheme(): void {
    if (this.fence.options.has("theme") || !this.frame.src) return;
    this.frame.contentWindow?.postMessage({ skewlabTheme: themeAround(this.box) }, "*");
  }

  receive({ skewlabHeight, skewlabStarted, skewlabKey }: FromFigure): void {
    if (skewlabStarted) this.sendTheme();
    if (skewlabHeight && !this.height) this.resize(skewlabHeight);
    if (skewlabKey && isPagingKey(skewlabKey)) this.press(skewlabKey);
  }

  /** At one width it only grows, so that the text below does not jump with every step. */
  private resize(height: number): void {
    const { frame } = this;
    const least = this.sizedAtWidth === frame.clientWidth ? frame.clientHeight : 0;
    frame.style.height = `${Math.max(least, height)}px`;
    this.sizedAtWidth = frame.clientWidth;
  }

  /** A deck that takes the key gets the focus too, since the figure's slide is then out of sight. */
  private press(key: PagingKey): void {
    const init = { key, code: key, keyCode: PAGING_KEYS[key], bubbles: true, cancelable: true };
    const isTaken = !this.frame.dispatchEvent(new KeyboardEvent("keydown", init));
    if (!isTaken) return;
    this.frame.blur();
    window.focus();
  }
}

/** By the block of code that each stands for. */
const figures = new Map<HTMLElement, Figure>();

function updateFigures(): void {
  for (const [block, figure] of figures) {
    if (block.isConnected) continue;
    figure.box.remove();
    figures.delete(block);
  }
  document.querySelectorAll<HTMLElement>(SOURCES).forEach((source) => {
    if ([...figures.keys()].some((block) => block.contains(source))) return;
    const block = source.closest("pre") ?? source;
    figures.set(block, new Figure(readFence(source), block, figures.size + 1));
  });
}

function start(): void {
  updateFigures();
  // Some documentation themes change the page without loading it.
  new MutationObserver(updateFigures).observe(document.body, { childList: true, subtree: true });
  watchTheme(() => figures.forEach((figure) => figure.sendTheme()));
  addEventListener("message", ({ source, data }: MessageEvent<FromFigure>) => {
    for (const figure of figures.values())
      if (source && source === figure.frame.contentWindow) figure.receive(data);
  });
}

// A page may name the script twice, as when its theme and its author both do.
if (!("skewlabEmbed" in window)) {
  Object.assign(window, { skewlabEmbed: true });
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", start);
  else start();
}
