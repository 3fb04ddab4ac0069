// Prints figures and judges none. The inputs are those that `cargo bench` leaves in target/tmp.
import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import type { Playground } from "../browser/support/playground.js";
import { expect, test } from "../browser/support/test.js";

declare const spentMs: { run: number; outline: number };

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;

/** Makes the worker add up its time on a long run, and on the outline that follows it. */
function timeRuns(): void {
  // A reply starts with 0 for `Ok`, and then has its `RunProgress` variant.
  const [RUNNING, FINISHED] = [0, 1];
  const [answer, post] = [self.onmessage?.bind(self), self.postMessage.bind(self)];
  const spent = { run: 0, outline: 0 };
  let [start, isOfRun] = [0, false];
  Object.assign(self, { spentMs: spent });
  self.onmessage = (request: MessageEvent<[Uint8Array]>): void => {
    // `Load` and `Advance` are the first two of `AnyRequest`.
    isOfRun = request.data[0][0]! < 2;
    start = performance.now();
    answer?.(request);
  };
  self.postMessage = (response: Uint8Array): void => {
    const ms = Math.round(performance.now() - start);
    if (isOfRun && response[1] === RUNNING) spent.run += ms;
    if (isOfRun && response[1] === FINISHED) spent.outline += ms;
    post(response);
  };
}

async function workerMegabytes(): Promise<number> {
  const program = (await import(new URL("page.js", location.href).href)) as {
    default: () => Promise<WebAssembly.Exports>;
  };
  const exported = Object.values(await program.default());
  const memory = exported.find((it) => it instanceof WebAssembly.Memory)!;
  return Math.round(memory.buffer.byteLength / 1e6);
}

/** Returns a reader of the tab's memory. The largest renderer is the tab, with its worker. */
async function memoryReader(page: Page): Promise<() => number> {
  const session = await page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  return () => {
    const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join()], { encoding: "utf8" });
    return Math.round(Math.max(...sizes.trim().split(/\s+/).map(Number)) * 0.001024);
  };
}

/** Garbage is collected first. */
async function tabMegabytes(page: Page): Promise<number> {
  await (await page.context().newCDPSession(page)).send("HeapProfiler.collectGarbage");
  await page.waitForTimeout(2000);
  return (await memoryReader(page))();
}

/** Samples the tab's memory until the returned function is called, which gives the peak. */
async function watchMemory(page: Page): Promise<() => number> {
  const read = await memoryReader(page);
  let peak = read();
  const timer = setInterval(() => (peak = Math.max(peak, read())), 200);
  return () => {
    clearInterval(timer);
    return peak;
  };
}

/** From setting the scrubber until the picture has been drawn. */
function seekMs(page: Page, share: number, offset: number): Promise<number> {
  return page.getByRole("slider", { name: "Step" }).evaluate(
    async (slider: HTMLInputElement, { share, offset }) => {
      const [start, title] = [performance.now(), document.querySelector(".headline h2")!];
      const changed = new Promise((done) => {
        new MutationObserver(done).observe(title, {
          characterData: true,
          childList: true,
          subtree: true,
        });
      });
      slider.valueAsNumber = Math.round(Number(slider.max) * share) + offset;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await changed;
      await new Promise(requestAnimationFrame);
      return performance.now() - start;
    },
    { share, offset },
  );
}

async function openLarge(lab: Playground, name: string): Promise<void> {
  const worker = lab.page.workers()[0]!;
  await worker.evaluate(timeRuns);
  const idle = await tabMegabytes(lab.page);
  const peak = await watchMemory(lab.page);
  const chooser = lab.page.waitForEvent("filechooser");
  await lab.button("Open").click();
  const timing = await lab.page.evaluateHandle(() => {
    const timing = { chosenMs: 0 };
    document.addEventListener("change", () => (timing.chosenMs = performance.now()), true);
    return timing;
  });
  await (await chooser).setFiles(`target/tmp/${name}.json`);
  // It looks at every frame, where an assertion would look only once a second.
  const elapsedMs = await lab.page.waitForFunction(
    ({ chosenMs }) => document.querySelector(".heat") && performance.now() - chosenMs,
    timing,
  );
  await lab.settled();
  console.log(`${name}:`, {
    "seconds to the picture": Math.round((await elapsedMs.jsonValue()) ?? NaN) / 1000,
    "ms in the worker": await worker.evaluate(() => spentMs),
    "worker MB": await worker.evaluate(workerMegabytes),
    "tab MB, before, at its peak and after": [idle, peak(), await tabMegabytes(lab.page)],
  });
}

test("the mixed cluster, and its advice", async ({ lab }) => {
  await openLarge(lab, "mixed-1");
  const peak = await watchMemory(lab.page);
  await lab.page.getByRole("button", { name: "Undo" }).first().click();
  await lab.settled();
  await lab.openTab("Advice");
  const frames = await lab.page.evaluateHandle(() => {
    const seen = { longestMs: 0, last: performance.now() };
    const onFrame = (now: number): void => {
      [seen.longestMs, seen.last] = [Math.max(seen.longestMs, now - seen.last), now];
      requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
    return seen;
  });
  await lab.page.getByRole("button", { name: "Redo" }).first().click();
  await expect(lab.page.locator(".report")).toHaveAttribute("aria-busy", "true");
  const start = Date.now();
  await expect(lab.page.locator(".card.advice", { hasText: /app-\d/ }).first()).toBeVisible();
  const first = Date.now();
  await expect(lab.page.locator(".report")).toHaveAttribute("aria-busy", "false");
  console.log("advice:", {
    "seconds to the first and to all": [first, Date.now()].map((end) => (end - start) / 1000),
    "ms of the longest frame": await frames.evaluate((seen) => Math.round(seen.longestMs)),
    "tab MB at its peak": peak(),
  });
});

test("one Deployment, and seeking in it", async ({ lab }) => {
  await openLarge(lab, "one-Deployment-5000-150000");
  const [near, far]: [number[], number[]] = [[], []];
  for (const share of [0.9, 0.2, 0.7, 0.1, 0.95, 0.4, 0.8]) {
    far.push(await seekMs(lab.page, share, 0));
    near.push(await seekMs(lab.page, share, 1));
  }
  console.log("ms to seek:", { near: Math.round(median(near)), far: Math.round(median(far)) });
});

for (const name of ["500-Deployments", "host-anti-affinity", "dump"]) {
  test(name, ({ lab }) => openLarge(lab, `${name}-5000-150000`));
}

test("typing in the first example", async ({ lab }) => {
  await lab.editor().getByText("replicas").click();
  await lab.editor().press("End");
  const times: number[] = [];
  for (const digit of "789789789") {
    await lab.editor().press("Shift+ArrowLeft");
    const drawn = await lab.cluster.evaluateHandle((cluster) => ({
      ms: new Promise<number>((done) => {
        let start = 0;
        addEventListener("keydown", () => (start = performance.now()), { once: true });
        const changed = (): number => requestAnimationFrame(() => done(performance.now() - start));
        new MutationObserver(changed).observe(cluster, { childList: true, subtree: true });
      }),
    }));
    await lab.editor().press(digit);
    times.push(await drawn.evaluate(({ ms }) => ms));
  }
  console.log("ms from a keystroke to the picture:", Math.round(median(times)));
});
