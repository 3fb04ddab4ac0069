import type { Locator } from "@playwright/test";
import { deployment, RACK } from "./support/manifests.js";
import type { Playground } from "./support/playground.js";
import { expect, test } from "./support/test.js";

const suggestions = (lab: Playground): Locator =>
  lab.page.getByRole("listbox", { name: "Completions" });

test("a field and then its value are completed", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 3 }));
  await lab.editor().getByText("maxSkew: 1").click();
  await lab.page.keyboard.press("End");
  await lab.page.keyboard.type("\nnodeT");
  await expect(suggestions(lab).getByRole("option").first()).toHaveText("nodeTaintsPolicy");
  await expect(lab.page.locator(".cm-help")).toContainText("Kubernetes 1.26 or later");
  await suggestions(lab).getByRole("option").first().click();
  await expect(suggestions(lab).getByRole("option")).toHaveText(["Honor", "Ignore"]);
  await suggestions(lab).getByRole("option", { name: "Honor" }).click();
  await expect(lab.editor()).toContainText("nodeTaintsPolicy: Honor");
  await expect(lab.runStatus).toBeEmpty();
});

test("a topologyKey is completed from the cluster's labels", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 6 }));
  await lab.editor().getByText("topologyKey").click();
  await lab.page.keyboard.press("End");
  for (let left = "zone".length; left > 0; left--) await lab.page.keyboard.press("Backspace");
  await lab.page.keyboard.type("ra");
  await suggestions(lab).getByRole("option", { name: RACK }).click();
  await lab.showWorking();
  await expect(lab.constraint("rack")).toContainText("1-1-1-1-1-1");
});

test("pointing at a field explains it, with the version that it needs", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 3 }));
  await lab.editor().getByText("maxSkew", { exact: true }).hover();
  await expect(lab.page.locator(".cm-help")).toContainText("no cap on pods per domain");
  await expect(lab.page.locator(".cm-help")).toContainText("Kubernetes 1.18 or later");
});
