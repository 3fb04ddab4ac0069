// The script for other people's pages: makes a live figure of each `skewlab` code fence and each
// `<skew-lab>` element. `docs/sharing.md` describes its options.

const SOURCES = "skew-lab, .language-skewlab, pre.skewlab";
const OPTION_LINE = /^#\| ?(.*)\n?/gm;
/** Options of the iframe. All others are keys of the scenario file. */
const FRAME_OPTION = /^(autoplay|editable|theme): *["']?(\w*).*$/;
const ATTRIBUTES = ["cluster", "seed", "step", "view", "autoplay", "editable", "theme"];
const FIRST_HEIGHT = 420;

const embedPage = new URL("embed.html", (document.currentScript as HTMLScriptElement).src);

function dedented(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const margins = lines.map((line) => line.search(/\S/)).filter((margin) => margin >= 0);
  const margin = margins.reduce((one, other) => Math.min(one, other), Infinity);
  return lines.map((line) => `${line.slice(margin)}\n`).join("");
}

/** Attributes, as the YAML lines that a fence has after `#|`. */
function attributeLines(source: Element): string[] {
  const lines = ATTRIBUTES.filter((name) => source.hasAttribute(name)).map(
    (name) => `${name}: ${JSON.stringify(source.getAttribute(name))}`,
  );
  const commands = source.getAttribute("commands")?.split(/[;\n]/);
  const given = commands?.map((command) => command.trim()).filter(Boolean);
  return given ? [...lines, `commands: ${JSON.stringify(given)}`] : lines;
}

/** Light text means a dark page, whatever the system prefers. */
function themeAround(element: Element): string {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  if (!canvas) return "";
  canvas.fillStyle = getComputedStyle(element).color;
  canvas.fillRect(0, 0, 1, 1);
  const [, green = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return green > 140 ? "dark" : "light";
}

async function fragmentOf(file: string): Promise<string> {
  const packed = new Blob([file]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function urlOf(source: Element, theme: string): Promise<string> {
  const text = dedented((source.querySelector("pre, code") ?? source).textContent);
  const body = text.replace(OPTION_LINE, "");
  let file = /^skewlab *:/m.test(body) ? body : `skewlab: 1\nmanifests: ${JSON.stringify(body)}\n`;
  const url = new URL(embedPage);
  url.searchParams.set("theme", theme);
  const fenceLines = Array.from(text.matchAll(OPTION_LINE), ([, line = ""]) => line);
  for (const line of [...fenceLines, ...attributeLines(source)]) {
    const [, name, value = ""] = FRAME_OPTION.exec(line) ?? [];
    if (name) url.searchParams.set(name, value);
    else file += `${line}\n`;
  }
  url.hash = await fragmentOf(file);
  return url.href;
}

/** At one width it only grows, so that the text below does not jump with every step. */
function followHeight(frame: HTMLIFrameElement): void {
  let sizedAtWidth = 0;
  addEventListener("message", ({ source, data }: MessageEvent<{ skewlabHeight?: number }>) => {
    if (source !== frame.contentWindow || !data.skewlabHeight) return;
    const least = sizedAtWidth === frame.clientWidth ? frame.clientHeight : 0;
    frame.style.height = `${Math.max(least, data.skewlabHeight)}px`;
    sizedAtWidth = frame.clientWidth;
  });
}

function makeFigure(source: Element, number: number): void {
  const figure = document.createElement("div");
  const frame = document.createElement("iframe");
  const details = document.createElement("details");
  figure.className = "skewlab-figure";
  figure.style.margin = "1em 0";
  frame.title = source.getAttribute("title") ?? `Pod placement, figure ${number}`;
  frame.style.cssText = `display:block;width:100%;height:${FIRST_HEIGHT}px;border:0;border-radius:12px;box-shadow:0 0 0 1px #8885;margin-bottom:6px`;
  details.appendChild(document.createElement("summary")).textContent = "YAML";
  const block = source.closest("skew-lab") ?? source.closest("pre") ?? source;
  block.replaceWith(figure);
  details.append(block);
  figure.append(frame, details);
  followHeight(frame);

  const watcher = new IntersectionObserver(
    (sightings) => {
      if (!sightings.some((sighting) => sighting.isIntersecting)) return;
      watcher.disconnect();
      void urlOf(source, themeAround(figure)).then((url) => (frame.src = url));
    },
    { rootMargin: "200px" },
  );
  watcher.observe(frame);
}

function makeFigures(): void {
  document.querySelectorAll(SOURCES).forEach((source) => {
    if (source.closest(".skewlab-figure")) return;
    makeFigure(source, document.querySelectorAll(".skewlab-figure").length + 1);
  });
}

function start(): void {
  makeFigures();
  // Some documentation themes change the page without loading it.
  new MutationObserver(makeFigures).observe(document.body, { childList: true, subtree: true });
}

if (document.readyState === "loading") addEventListener("DOMContentLoaded", start);
else start();
export {};
