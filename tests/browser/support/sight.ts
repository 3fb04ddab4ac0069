import { expect, type Frame, type Page } from "@playwright/test";

type Window = Page | Frame;

/** The drawn pods that a click on their centre would miss, without scrolling. */
export function podsOutOfReach(window: Window): Promise<string[]> {
  return window.locator("[data-pod]").evaluateAll((pods) =>
    pods
      .filter((pod) => {
        const { x, y, width, height } = pod.getBoundingClientRect();
        return !pod.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      })
      .map((pod) => pod.getAttribute("data-pod") ?? ""),
  );
}

export async function expectPodsInReach(window: Window, count?: number): Promise<void> {
  if (count !== undefined) await expect(window.locator("[data-pod]")).toHaveCount(count);
  await expect.poll(() => podsOutOfReach(window)).toEqual([]);
}

/** The names of the controls that can be seen, pods aside. */
export function controlsInSight(window: Window): Promise<string[]> {
  const controls =
    "button, a[href], input, select, textarea, summary, [contenteditable=true], [tabindex='0']";
  return window.locator(`:is(${controls}):not([data-pod])`).evaluateAll((all) =>
    all
      .filter((control) => {
        // The slider is a transparent input over its drawn rail.
        const opacityProperty = !control.matches("[type=range]");
        const { top, bottom } = control.getBoundingClientRect();
        const isShown = control.checkVisibility({ opacityProperty, visibilityProperty: true });
        return isShown && bottom > 0 && top < innerHeight;
      })
      .map((control) => control.ariaLabel ?? control.textContent),
  );
}

export async function expectAtMostControls(window: Window, most: number): Promise<void> {
  const controls = await controlsInSight(window);
  expect(controls.length, controls.join(" | ")).toBeLessThanOrEqual(most);
}

/** Texts that are drawn smaller than 12 px. */
export function smallTexts(window: Window): Promise<string[]> {
  return window.locator("body *").evaluateAll((all) =>
    all
      .filter((element) => {
        const hasText = [...element.childNodes].some(
          (child) => child instanceof Text && child.data.trim(),
        );
        const size = parseFloat(getComputedStyle(element).fontSize);
        return hasText && element.checkVisibility() && size < 12;
      })
      .map((element) => element.textContent),
  );
}

export async function expectWholeCluster(window: Window): Promise<void> {
  const hidden = (): Promise<number> =>
    window
      .locator(".picture-scroll")
      .evaluate((it) =>
        Math.max(it.scrollHeight - it.clientHeight, it.scrollWidth - it.clientWidth),
      );
  await expect.poll(hidden).toBeLessThanOrEqual(1);
}
