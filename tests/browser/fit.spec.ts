import { readdirSync, readFileSync } from "node:fs";
import { Lessons } from "./support/lessons.js";
import { deployment } from "./support/manifests.js";
import { Playground } from "./support/playground.js";
import { fragment } from "./support/sharing.js";
import {
  expectAtMostControls,
  expectPodsInReach,
  expectWholeCluster,
  smallTexts,
} from "./support/sight.js";
import { expect, test } from "./support/test.js";

const EXAMPLE = readFileSync("static/example.yaml", "utf8");
const TOO_FEW_DOMAINS = EXAMPLE.replace("DoNotSchedule", "DoNotSchedule\n        minDomains: 4");
const names = (folder: string): string[] =>
  readdirSync(folder)
    .map((file) => file.replace(".yaml", ""))
    .filter((name) => name !== "index");

test.describe("in a laptop's window", () => {
  test.use({ viewport: { width: 1366, height: 650 } });

  test("a first visit shows its six pods at every step, and few controls", async ({ fresh }) => {
    await expect(fresh.page.getByText("See where Kubernetes puts your pods")).toBeInViewport();
    await fresh.settled();
    for (const step of [0, 3, 5, "last"] as const) {
      await fresh.goToStep(step);
      await expectPodsInReach(fresh.page, 6);
      await expectAtMostControls(fresh.page, 30);
    }
    await expect(fresh.page.locator(".picture-scroll")).toHaveAttribute("data-detail", "cards");
    await expect(fresh.box("zone-a", "rack-a1", "gpu-a1").getByText("H100")).toBeVisible();
    expect(await smallTexts(fresh.page)).toEqual([]);
  });

  for (const cluster of ["3x4x5", ...names("engine/presets")]) {
    test(`the cluster ${cluster} fits whole`, async ({ page, site }) => {
      await page.goto(site.url + fragment({ manifests: deployment({ replicas: 6 }), cluster }));
      await new Playground(page).settled();
      await expectWholeCluster(page);
      await expectPodsInReach(page, 6);
    });
  }

  test("many workloads leave room for the cluster, and a Pending one is listed first", async ({
    page,
    site,
  }) => {
    const named = (name: string, gpus: number): string =>
      deployment({ replicas: 1, gpus }).replaceAll("web", name);
    const small = Array.from({ length: 45 }, (_, index) => named(`app-${index}`, 1));
    const manifests = [...small, named("large", 9)].join("---\n");
    await page.goto(site.url + fragment({ manifests }));
    await new Playground(page).settled();
    const list = page.getByRole("list", { name: "Workloads" });
    await expect(list.getByRole("listitem").first()).toContainText("large");
    expect((await list.boundingBox())!.height).toBeLessThan(80);
  });

  test("the tabs keep to one row, and a message leaves the player free", async ({ lab }) => {
    await lab.button("Show the working").click();
    await lab.paste(TOO_FEW_DOMAINS);
    await expect(lab.page.locator("#tab-Advice .badge")).toBeVisible();
    expect((await lab.page.locator(".stage > .pane-bar").boundingBox())!.height).toBeLessThan(50);
    await lab.button("What if…").click();
    await lab.button("Apply the fix").click();
    const message = (await lab.page.locator(".toast").boundingBox())!;
    const player = (await lab.page.locator(".dock").boundingBox())!;
    expect(message.y + message.height).toBeLessThan(player.y);
  });

  test("the user can choose a level of detail, and zoom", async ({ lab }) => {
    const name = lab.box("gpu-a1").getByText("gpu-a1");
    await lab.choose("View", "Dots");
    await expect(name).toBeHidden();
    await lab.choose("View", "Heat map");
    await expect(lab.page.getByText("A square is a node")).toBeVisible();
    await lab.choose("View", "Fit the screen");
    await expect(name).toBeVisible();
    await lab.choose("View", "200%");
    await expect.poll(async () => (await lab.pods("gpu-a1").boundingBox())?.height).toBe(56);
  });

  test("the editor is resized and folded, and the picture takes the room", async ({ lab }) => {
    const width = async (): Promise<number> => (await lab.cluster.boundingBox())!.width;
    const before = await width();
    const edge = lab.page.getByRole("separator", { name: "Resize the editor" });
    await edge.press("ArrowRight");
    await expect.poll(width).toBeCloseTo(before - 32, -1);
    await edge.press("Enter");
    await expect(lab.editor()).toBeHidden();
    await expect.poll(width).toBeGreaterThan(1300);
    await lab.button("YAML").click();
    await expect(lab.editor()).toBeVisible();
  });
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("a shared link shows its pods, with the editor and the working a tap away", async ({
    page,
    site,
  }) => {
    const lab = new Playground(page);
    await page.goto(site.url + fragment({ manifests: EXAMPLE }));
    await lab.settled();
    await expectPodsInReach(page, 6);
    await expectAtMostControls(page, 20);
    expect(await smallTexts(page)).toEqual([]);
    await lab.button("Show the working").tap();
    await expect(lab.working).toBeInViewport();
    await expectPodsInReach(page, 6);
    await lab.button("Hide the working").tap();
    await lab.button("YAML").tap();
    await expect(lab.editor()).toBeInViewport();
    await expect(lab.why).toBeInViewport({ ratio: 1 });
    await expectPodsInReach(page, 6);
  });

  test("groups beside another workload show their pods in a short window", async ({
    page,
    site,
  }) => {
    const groups = readFileSync("tests/reported/leader-worker-set.yaml", "utf8");
    await page.setViewportSize({ width: 390, height: 650 });
    await page.goto(
      site.url + fragment({ manifests: `${groups}---\n${EXAMPLE}`, cluster: "3x2x4" }),
    );
    await new Playground(page).settled();
    await expect(page.locator(".picture-scroll")).toHaveAttribute("data-detail", "dots");
    await expectPodsInReach(page, 14);
  });

  test("a cause, the working and the inspector leave the pods in a short window", async ({
    page,
    site,
  }) => {
    const lab = new Playground(page);
    await page.setViewportSize({ width: 390, height: 650 });
    await page.goto(site.url + fragment({ manifests: TOO_FEW_DOMAINS }));
    await expect(lab.button("Apply the fix")).toBeVisible();
    await lab.pods("Pending").last().tap();
    await expect(page.locator(".skew-chart")).toBeHidden();
    await expectPodsInReach(page, 6);

    const manifests = `${EXAMPLE}---\n${deployment({ replicas: 3 })}`;
    await page.goto(site.url + fragment({ manifests, step: 5 }));
    await expect(lab.position).toHaveText("Step 5 of 9");
    await lab.button("Show the working").tap();
    await expect(lab.working).toBeInViewport();
    await expectPodsInReach(page, 9);
    await lab.button("Hide the working").tap();
    await lab.box("zone-a").getByText("zone-a").tap();
    await expect(lab.inspector).toBeInViewport();
    await expectPodsInReach(page, 9);
  });

  test("a zone's handles are whole where the chart has made way", async ({ page, site }) => {
    const lab = new Playground(page);
    await page.goto(site.url + fragment({ manifests: EXAMPLE }));
    await lab.box("zone-a").getByText("zone-a").tap();
    await expect(page.locator(".skew-chart")).toBeHidden();
    await expect(lab.button("Move zone-a")).toBeInViewport({ ratio: 1 });
  });

  test("an assumption and an error are brought into view", async ({ page, site }) => {
    const lab = new Playground(page);
    await page.goto(
      site.url + fragment({ manifests: "- maxSkew: 1\n  topologyKey: kubernetes.io/hostname\n" }),
    );
    await expect(page.locator(".assumptions")).toBeInViewport();
    await page.goto(site.url + fragment({ manifests: "kind: [" }));
    await expect(lab.problems).toBeInViewport();
  });

  for (const lesson of ["placeholders", "free-gpus"]) {
    test(`the nodes of ${lesson} are in sight`, async ({ page, site }) => {
      await page.goto(`${site.url}#lesson=${lesson}`);
      await expect(page.locator(".picture .node").last()).toBeInViewport({ ratio: 0.9 });
    });
  }

  test("a lesson's nodes, result and exercise are in reach in a short window", async ({
    page,
    site,
  }) => {
    const lab = new Playground(page);
    const { panel } = new Lessons(lab);
    const onward = panel.locator(".lesson-foot > :last-child");
    await page.setViewportSize({ width: 390, height: 650 });
    await page.goto(site.url);
    await lab.button("YAML").tap();
    await lab.button("Learn").tap();
    await page.getByRole("button", { name: /Why pods pile up/ }).tap();
    await expect(lab.box("big").getByText("big")).toBeInViewport({ ratio: 1 });
    await expect(lab.editor()).toBeHidden();
    await new Lessons(lab).guess("Two on each node");
    await expect(panel.getByText("Not quite.")).toBeInViewport({ ratio: 1 });
    while (!(await panel.innerText()).includes("Page 3 of")) await onward.tap();
    await expect(lab.editor()).toBeVisible();
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await expect(panel.getByText("Change that number")).toBeInViewport({ ratio: 1 });
    await expect(lab.editor().locator(".cm-lit")).toBeInViewport({ ratio: 0.9 });
  });

  test("the chart makes way for a cluster that would not fit under it", async ({ page, site }) => {
    await page.setViewportSize({ width: 390, height: 480 });
    await page.goto(site.url + fragment({ manifests: EXAMPLE }));
    await new Playground(page).settled();
    await expect(page.locator(".skew-chart")).toBeHidden();
    await expectWholeCluster(page);
    await page.setViewportSize({ width: 390, height: 844 });
    await expect(page.locator(".skew-chart")).toBeVisible();
  });

  test("a lesson plays in sight", async ({ page, site }) => {
    const lab = new Playground(page);
    await page.goto(`${site.url}#lesson=first-rule`);
    await expect(new Lessons(lab).heading).toBeInViewport();
    await expectPodsInReach(page, 6);
    await expect(lab.why).toBeInViewport({ ratio: 1 });
  });
});

test.describe("in a lesson", () => {
  test.use({ viewport: { width: 1280, height: 720 } });

  test.describe("with motion", () => {
    test.use({ reducedMotion: "no-preference" });
    test("first-rule plays by itself, and shows only what it speaks of", async ({ page, site }) => {
      const lab = new Playground(page);
      await page.goto(`${site.url}#lesson=first-rule`);
      await expect(lab.button("Pause")).toBeVisible();
      await expect(lab.why).toContainText("6 pods run, 2-2-2", { timeout: 30_000 });
      await expectPodsInReach(page, 6);
      await expectAtMostControls(page, 20);
      await expect(lab.box("rack-a1")).toHaveCount(0);
      await expect(page.getByText("H100").first()).toBeHidden();
      await expect(lab.editor()).toBeHidden();
      expect(await smallTexts(page)).toEqual([]);
    });
  });

  for (const name of names("static/lessons")) {
    test(`every pod on every page of ${name} is in reach, also when presented`, async ({
      page,
      site,
    }) => {
      const lab = new Playground(page);
      const { panel } = new Lessons(lab);
      const [foot, onward] = [
        panel.locator(".lesson-foot"),
        panel.locator(".lesson-foot > :last-child"),
      ];
      const check = async (): Promise<void> => {
        await lab.settled();
        await expectPodsInReach(page);
      };
      await page.goto(`${site.url}#lesson=${name}`);
      const pages = Number(/of (\d+)/.exec(await foot.innerText())![1]);
      for (let number = 1; number <= pages; number++) {
        await expect(foot).toContainText(`Page ${number} of`);
        await check();
        for (const presented of [true, false]) {
          await lab.button("Present").click();
          await expect(lab.button("Present")).toHaveAttribute("aria-pressed", String(presented));
          await check();
          // From the question, through the run, to its result.
          while (/^(Show what|Skip to)/.test(await onward.innerText())) await onward.click();
          await check();
        }
        if (number < pages) await onward.click();
      }
    });
  }
});

test("an embed of six pods over three zones is small and plain", async ({ page, site }) => {
  await page.setViewportSize({ width: 688, height: 440 });
  for (const step of [5, undefined]) {
    await page.goto("about:blank");
    await page.goto(`${site.url}embed.html${fragment({ manifests: EXAMPLE, step })}`);
    await new Playground(page).settled();
    await expectPodsInReach(page, 6);
    expect((await page.locator("body").boundingBox())!.height).toBeLessThanOrEqual(440);
    await expectAtMostControls(page, 10);
    expect(await smallTexts(page)).toEqual([]);
  }
});

test("a soft constraint's scores keep clear of the minimum's label", async ({ page, site }) => {
  const manifests = EXAMPLE.replace("DoNotSchedule", "ScheduleAnyway");
  await page.goto(`${site.url}embed.html${fragment({ manifests, step: 1 })}`);
  await new Playground(page).settled();
  const [score, minimum] = [page.locator(".skew-label").last(), page.getByText("minimum = 0")];
  for (const width of [688, 900]) {
    await page.setViewportSize({ width, height: 440 });
    const own = (await score.boundingBox())!;
    expect(own.x + own.width).toBeLessThan((await minimum.boundingBox())!.x);
  }
  expect(await score.evaluate((it) => getComputedStyle(it, "::before").content)).toBe('"spread "');
});
