// The theme of somebody else's page. Every docs tool marks it differently, so the colours decide.

/** Light text means a dark page, whatever the system prefers. */
export function themeAround(element: Element): "light" | "dark" {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  if (!canvas) return "light";
  canvas.fillStyle = getComputedStyle(element).color;
  canvas.fillRect(0, 0, 1, 1);
  const [, green = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return green > 140 ? "dark" : "light";
}

/** Calls `check` whenever the theme may have changed, at most once a frame. */
export function watchTheme(check: () => void): void {
  let request = 0;
  const soon = (): void => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(check);
  };
  const switches = new MutationObserver(soon);
  switches.observe(document.documentElement, { attributes: true });
  switches.observe(document.body, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", soon);
  // Some themes are a style sheet that is swapped, and some fade in.
  document.head.addEventListener("load", soon, { capture: true });
  addEventListener("transitionend", ({ propertyName }) => propertyName === "color" && soon());
}
