import { deployment } from "./support/manifests.js";
import type { Playground } from "./support/playground.js";
import { openTab, ShareDialog } from "./support/sharing.js";
import { expect, test } from "./support/test.js";

const heading = (lab: Playground, name: string | RegExp) => lab.page.getByRole("heading", { name });
const cells = (lab: Playground, name: string) =>
  lab.page.getByRole("row", { name }).getByRole("cell");

async function openTopic(lab: Playground, topic: string): Promise<void> {
  await lab.openTab("Resilience");
  await lab.button(topic).click();
  await expect(lab.page.locator("#panel-Resilience .report")).toHaveAttribute("aria-busy", "false");
}

test("a survival row plays its outage", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 6 }));
  await openTopic(lab, "Survival");
  await expect(heading(lab, "At worst 4 of 6 Ready pods are left")).toBeVisible();
  await expect(cells(lab, "Lose zone-b")).toHaveText(["4", "4", "2", "–", "–"]);
  await lab.expectAccessible();

  await lab.button("Lose zone-b").click();
  await expect(lab.why).toContainText("fail -l topology.kubernetes.io/zone=zone-b");
  await lab.goToStep("last");
  await lab.expectPods({ Pending: 2 });
  await lab.undo();
  await lab.expectPods({ Pending: 0 });
});

test("the odds of a rollout lead to a bad one", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 3 }));
  await openTopic(lab, "Odds");
  await expect(heading(lab, "All 200 runs end 1-1-1")).toBeVisible();
  await lab.button("Add a rollout").click();
  await expect(heading(lab, /^\d+ of 200 rollouts leave a zone empty/)).toBeVisible();
  await lab.expectAccessible();

  await lab.button("2-1-0").click();
  await expect(lab.cluster).toBeVisible();
  await lab.settled();
  await lab.goToStep("last");
  await lab.showWorking();
  await expect(lab.constraint("zone")).toContainText(/2-1-0|2-0-1|1-2-0|1-0-2|0-2-1|0-1-2/);
});

test("capacity names what stops the next pod, and follows an edit", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 6 }));
  await lab.goToStep("last");
  // With no host constraint a zone's nodes tie, so the seed decides how many are used.
  const nodesUsed = await lab.cluster.locator(".node:has(.pod)").count();
  await openTopic(lab, "Capacity and cost");
  await expect(heading(lab, "There is room for 48 replicas of web")).toBeVisible();
  await expect(lab.page.locator(".finding").first()).toContainText(
    "short of GPUs (0 free, 1 asked",
  );
  await expect(cells(lab, "As written")).toHaveText(["2-2-2", `${nodesUsed}`, "2 of 6", "0"]);
  await lab.paste(deployment({ replicas: 6, gpus: 4 }));
  await expect(heading(lab, "There is room for 12 replicas of web")).toBeVisible();
});

test("a pinned scenario stands beside the edited one, in a link and an embed", async ({
  lab,
  context,
}) => {
  await lab.paste(deployment({ replicas: 6 }));
  await lab.openTab("Compare");
  await lab.button("Pin this scenario").click();
  await lab.paste(deployment({ replicas: 4 }));
  const expectPair = async (shown: Playground): Promise<void> => {
    await expect(cells(shown, "web by zone")).toHaveText(["2-2-2", "2-1-1"]);
    await expect(shown.page.locator(".diff .removed")).toContainText("replicas: 6");
    await expect(shown.page.locator(".diff .added")).toContainText("replicas: 4");
    const picture = shown.page.getByRole("img", { name: /^Pinned scenario/ });
    await expect(picture).toHaveAttribute("src", /2-2-2/);
    await expect(shown.page.getByRole("img", { name: /^Current scenario/ })).toBeVisible();
  };
  await expectPair(lab);
  await lab.expectAccessible();

  const share = new ShareDialog(lab);
  await share.open();
  const link = await share.copiedLink();
  await expectPair(await openTab(context, link, false));
  await expectPair(await openTab(context, link.replace("#", "embed.html#"), false));
});
