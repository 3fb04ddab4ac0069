import { readFile } from "node:fs/promises";
import { Lessons } from "./support/lessons.js";
import { expectPodsInReach } from "./support/sight.js";
import { test as base, expect } from "./support/test.js";

const test = base.extend<{ lessons: Lessons }>({
  lessons: ({ lab }, use) => use(new Lessons(lab)),
});

const FROZEN = await readFile("engine/tests/lessons/format-1/every-key.yaml", "utf8");

test("a lesson lights what it speaks of, and shows before and after", async ({ lab, lessons }) => {
  await lessons.open("A zone fails");
  await expect(lessons.heading).toBeFocused();
  await expect(lab.pods("Pending")).toHaveCount(2);
  await expect(lab.box("zone-c")).toHaveAttribute("data-taught");
  await expect(lab.box("zone-a")).not.toHaveAttribute("data-taught");

  await lessons.press("Next");
  await expect(lessons.panel.locator(".lesson-lines")).toHaveText("nodeTaintsPolicy: Honor");
  await lessons.press("Edit the YAML");
  await expect(lessons.litLines).toHaveText(["nodeTaintsPolicy: Honor"]);
  await expect(lessons.values("pods per zone")).toHaveText(["2-2-0", "3-3-0"]);
  await lab.expectPods({ "zone-a": 3, Pending: 0 });
  await lessons.press("Before");
  await lab.expectPods({ "zone-a": 2, Pending: 2 });
  await lessons.press("After");
  await lab.expectPods({ "zone-a": 3, Pending: 0 });

  await lessons.press("Next");
  await lessons.guess("They stay where they are");
  const link = lessons.result.getByRole("link", { name: "Running in multiple zones" });
  await expect(link).toHaveAttribute("href", /^https:\/\/kubernetes\.io\/docs\//);
  await lessons.press("Next");
  await lessons.press("Show a solution");
  await expect(lessons.result).toContainText("Try it.");
  await lessons.press("Next lesson");
  await expect(lab.page.getByRole("banner")).toContainText("Drains and disruption budgets");
});

test("the results follow an edit, and the page can be reset", async ({ lab, lessons }) => {
  await lessons.open("Your first spread constraint");
  await expect(lessons.values("pods per zone")).toHaveText(["2-2-2"]);
  await lessons.press("Edit the YAML");
  await lab.choose(/^Cluster/, "One zone");
  await expect(lessons.values("pods per zone")).toHaveText(["6"]);
  await lessons.press("Reset this page");
  await expect(lessons.values("pods per zone")).toHaveText(["2-2-2"]);
});

test("a question is guessed, watched and only then explained", async ({ lab, lessons }) => {
  await lessons.open("Three pods, two zones");
  await lab.expectPods({ Queue: 3 });
  await expect(lessons.result).toBeEmpty();
  await expect(lab.page.getByText("3 pods run")).toHaveCount(0);
  await lessons.press("Two run and one is Pending");
  await expect(lab.button("Pause")).toBeVisible();
  await expect(lessons.result).toBeEmpty();
  await expect(lessons.result).toContainText("Not quite. All three run.", { timeout: 30_000 });
  await expect(lab.button("All three run Right answer")).toBeVisible();
  await lab.expectPods({ Queue: 0, Pending: 0 });
  await expect(lab.why).toContainText("3 pods run");
});

test("a challenge is passed by a fix, and not by a cheat", async ({ lab, lessons }) => {
  await lessons.open("Survive the loss of a zone");
  await expect(lessons.goal).toContainText("No pod is Pending.now 2");
  const given = (await lab.editor().locator(".cm-line").allTextContents()).join("\n");

  await lab.paste(given.replace("replicas: 6", "replicas: 0"));
  await expect(lessons.goal).toContainText("Leave the workloads");
  await lab.paste(given.replace("DoNotSchedule", "ScheduleAnyway"));
  await expect(lessons.goal).toContainText("A hard zone constraint has a maxSkew of 1.now none");
  await expect(lessons.result).toBeEmpty();

  await lab.paste(given.replace("maxSkew: 1", "maxSkew: 1\n        nodeTaintsPolicy: Honor"));
  await expect(lessons.result).toContainText("Goal met.");
  await lab.button("Learn").click();
  await expect(lessons.card("Survive the loss of a zone")).toContainText("done");
});

test("a solution that was asked for does not count", async ({ lab, lessons }) => {
  await lessons.open("Level the zones");
  await lessons.press("Show a solution");
  await expect(lessons.result).toContainText("Goal met.");
  await lab.button("Learn").click();
  await expect(lessons.card("Level the zones")).not.toContainText("done");
});

test("the course leads the gallery, and ends in a new quiz", async ({ lab, lessons }) => {
  await lab.button("Learn").click();
  await expect(lessons.gallery.getByRole("listitem").first()).toContainText("pile up5 min");
  await expect(lessons.gallery).toContainText("About 60 minutes.");
  await lessons.card("GPU inference across racks").click();
  await lessons.press("Next");
  await lessons.press("Next");
  await lessons.guess("Two");
  await lessons.press("Next");
  await lessons.press("Next lesson");
  await expect(lab.page).toHaveURL(/#lesson=quiz-\d{4}$/);
  await expect(lessons.panel).toContainText("Page 1 of 8");
});

test("a quiz opens by its address, and only first guesses count", async ({
  lab,
  lessons,
  site,
}) => {
  await lab.page.setViewportSize({ width: 1280, height: 720 });
  await lab.page.goto(`${site.url}#lesson=quiz-7`);
  await expect(lab.page.getByRole("banner")).toContainText("Quiz 7");
  await lessons.guess("2");
  await expect(lessons.result).toContainText("Not quite.");
  await lessons.press("Next");
  await lab.page.reload();
  await lessons.press("Previous page");
  await expect(lessons.result).toContainText("Not quite. The answer is 3.");
  for (const answer of ["4", "1", "0", "2", "4", "8", "10"]) {
    await lessons.press("Next");
    await lessons.guess(answer);
    await expect(lessons.result).toContainText("Right.");
    await lab.settled();
    await expectPodsInReach(lab.page);
  }
  const score = lessons.result.getByRole("group", { name: "Score" });
  await expect(score).toContainText("You got 7 of 8 right.");
  await lab.expectAccessible();
  await score.getByRole("button", { name: "1. The fullest zone" }).click();
  await expect(lessons.heading).toHaveText("The fullest zone");
  await lab.button("Learn").click();
  await expect(lessons.card("Quiz")).toContainText("done");
});

test("progress survives a reload", async ({ lab, lessons }) => {
  await lessons.open("Three pods, two zones");
  await lessons.press("All three run");
  await lessons.press("Skip to the result");
  await expect(lessons.result).toContainText("Right.");
  await lessons.open("A zone fails");
  await lessons.press("Next");
  await lab.page.reload();
  await expect(lessons.heading).toHaveText("Honor the taints");
  await lab.button("Learn").click();
  await expect(lessons.card("Three pods, two zones")).toContainText("done");
  await expect(lessons.card("A zone fails")).toContainText("at page 2");
});

test("opening a lesson loses no work", async ({ lab, lessons }) => {
  await lab.editor().press("ControlOrMeta+Home");
  await lab.editor().pressSequentially("# my own ");
  await lessons.open("A zone fails");
  await lessons.press("Edit the YAML");
  await expect(lab.editor()).not.toContainText("my own");
  await lab.undo();
  await expect(lab.editor()).toContainText("my own");
  await lessons.press("Next");
  await lab.page.goBack();
  await expect(lessons.panel).toBeHidden();
  await expect(lab.editor()).toContainText("my own");
});

test("presenting enlarges the picture and holds back each result", async ({ lab, lessons }) => {
  await lessons.open("Insisting on three zones");
  const width = async (): Promise<number> =>
    (await lab.page.locator(".pod").first().boundingBox())?.width ?? 0;
  const usual = await width();
  await lab.button("Present").click();
  await expect(lab.editor()).toBeHidden();
  await expect.poll(width).toBeGreaterThan(usual * 1.1);
  for (const [title, spread] of [
    ["A zone needs a node to count", "3-3"],
    ["Ask for three", "1-1"],
  ] as const) {
    await expect(lessons.heading).toHaveText(title);
    await lab.expectPods({ Queue: 6 });
    await expect(lessons.result).toBeEmpty();
    await lab.page.keyboard.press("PageDown");
    await lab.page.keyboard.press("PageDown");
    await expect(lessons.values("pods per zone")).toHaveText([spread]);
    await lab.page.keyboard.press("PageDown");
  }
  await lab.page.keyboard.press("Escape");
  await expect(lab.button("Learn")).toBeVisible();
});

test("a teacher starts a lesson, opens it and shares it", async ({ lab, lessons, browser }) => {
  await lab.button("Learn").click();
  const download = lab.page.waitForEvent("download");
  await lab.button("Start a lesson from this scenario").click();
  const draft = await readFile(await (await download).path(), "utf8");
  const saved = `\ufeff${draft.replace("The first page", "Café").replaceAll("\n", "\r\n")}`;
  await lessons.openFile(Buffer.from(saved, "utf16le"));
  await expect(lessons.heading).toHaveText("Café");
  await expect(lessons.values("pods per zone")).toHaveText(["2-2-2"]);

  await lab.button("Share this lesson").click();
  const link = await lab.page.getByRole("textbox", { name: "Link" }).inputValue();
  const pupil = await browser.newPage();
  await pupil.goto(link);
  await expect(pupil.getByRole("heading", { name: "Café" })).toBeVisible();
  await pupil.close();
});

test("markup in a lesson stays text", async ({ lessons }) => {
  const markup = "<img src=x onerror=alert(1)><script>alert(1)</script>[a](javascript:alert(1))";
  const prose = `${markup} **${markup}** \`${markup}\``;
  const page = { title: markup, text: prose, choices: [prose], answer: 1, light: [markup] };
  const lesson = FROZEN.replace("pages:\n", `pages:\n- ${JSON.stringify(page)}\n`);
  await lessons.openFile(Buffer.from(lesson.replace("Every key of format 1", markup)));
  await expect(lessons.heading).toHaveText(markup);
  await expect(lessons.panel.locator("p")).toHaveText([markup, markup, markup].join(" "));
  await expect(lessons.panel.locator("img, script, a")).toHaveCount(0);
});

test("a wrong lesson is flagged, and a bad one changes nothing", async ({ lab, lessons, site }) => {
  await lessons.openFile(Buffer.from(FROZEN.replace("hint:", "hnit:")));
  await expect(lab.message).toContainText("Did you mean hint?");
  await lab.page.goto(`${site.url}#lesson=../absent`);
  await expect(lab.message).toContainText("no lesson of that name");
  await expect(lessons.panel).toBeHidden();
  await expect(lab.editor()).toContainText("inference");

  await lessons.openFile(Buffer.from(FROZEN.replace("pending: 2", "pending: 1")));
  await expect(lessons.panel).toContainText("Page 2: pending is 2 on seed 7, not 1.");
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
] as const) {
  test(`lessons are accessible, ${colorScheme} at ${width} px`, async ({ lab, lessons }) => {
    await lab.page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await lab.page.setViewportSize({ width, height: 850 });
    await lab.button("Learn").click();
    await expect(lessons.card("A zone fails")).toBeVisible();
    await lab.expectAccessible();
    await lessons.card("A constraint with no selector").click();
    await lessons.press("5-5: the constraint counts its own pods");
    await lessons.press("Skip to the result");
    await expect(lessons.values("pods per zone")).toHaveText(["8-2"]);
    await lab.expectAccessible();
    await lessons.open("Level the zones");
    if (width > 700) await lab.button("Present").click();
    await expect(lessons.goal).toContainText("now");
    await lab.expectAccessible();
    expect(await lab.page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  });
}
