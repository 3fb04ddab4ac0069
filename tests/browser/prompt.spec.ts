import { Dock } from "./support/commands.js";
import { BLOCKED_BY_TAINT, deployment, node } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

test("a placeholder offers pods, the Pending one first", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.paste(BLOCKED_BY_TAINT);
  await dock.enter("kubectl describe pod <pod-name> | grep -A 10 Events");
  const offers = dock.output.getByRole("button");
  await expect(offers).toHaveCount(3);
  await offers.first().click();
  await expect(dock.output.locator("pre")).toHaveText(/^Events:.*FailedScheduling/s);
  await lab.expectAccessible();
});

test("the jq line counts pods by node, and follows the player", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.paste(deployment({ replicas: 6 }).replaceAll("web", "api"));
  await dock.enter(
    "kubectl get pods -l app=api -o json | jq -r '.items[] | .spec.nodeName' | sort | uniq -c",
  );
  const lines = (await dock.output.locator("pre").innerText()).matchAll(/(\d+) (\S+)/g);
  const counts = Object.fromEntries([...lines].map(([, count, name]) => [name, Number(count)]));
  expect(Object.values<number>(counts).reduce((sum, count) => sum + count)).toBe(6);
  await lab.expectPods(counts);
  await lab.goToStep(1);
  await expect(dock.output).toContainText("5 null");
  await dock.expectCommands();
});

test("Tab completes, and the arrows recall", async ({ lab }) => {
  const dock = new Dock(lab);
  await lab.whatIf();
  await dock.prompt.pressSequentially("cor");
  await expect(lab.page.getByRole("option", { name: "cordon" })).toBeVisible();
  await dock.prompt.press("Tab");
  await expect(lab.page.getByRole("option", { name: "gpu-a2" })).toBeVisible();
  await dock.prompt.press("ArrowDown");
  await dock.prompt.press("ArrowDown");
  await lab.expectAccessible();
  await dock.prompt.press("Enter");
  await dock.adding(() => dock.prompt.press("Enter"));
  await dock.expectCommands("cordon gpu-a2");

  await dock.enter("get pdb");
  await expect(dock.prompt).toHaveValue("");
  await dock.prompt.press("ArrowUp");
  await dock.prompt.press("ArrowUp");
  await expect(dock.prompt).toHaveValue("cordon gpu-a2");
  await dock.prompt.press("ArrowDown");
  await expect(dock.prompt).toHaveValue("get pdb");
});

test("a slip keeps the line and offers the nearest match", async ({ lab }) => {
  const dock = new Dock(lab);
  await dock.enter("drian gpu-a1");
  await expect(dock.output).toContainText("Did you mean drain?");
  await expect(dock.prompt).toHaveValue("drian gpu-a1");
  await dock.adding(() => lab.button("drain gpu-a1").click());
  await lab.expectPods({ "gpu-a1": 0 });
});

test("continuations and here-documents take several lines", async ({ lab }) => {
  const dock = new Dock(lab);
  await dock.enter("scale deploy/inference \\");
  await dock.prompt.pressSequentially("--replicas=2");
  await dock.adding(() => dock.prompt.press("Enter"));
  await expect(lab.cluster.locator(".pod")).toHaveCount(2);
  await dock.give(`kubectl apply -f - <<'EOF'\n${node("extra", "zone-d")}EOF\n`);
  await expect(lab.box("zone-d", "extra")).toBeVisible();
});

test("markup in a line stays text", async ({ lab }) => {
  const dock = new Dock(lab);
  await dock.enter("cordon 'x<img src=x>'");
  await expect(dock.output).toContainText('"x<img src=x>" not found');
});
