import { deployment, node } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

test("the picture follows the typing, which can be undone and redone", async ({ lab }) => {
  await lab.editor().getByText("replicas: 6").click();
  await lab.page.keyboard.press("End");
  await lab.page.keyboard.press("Shift+ArrowLeft");
  await lab.page.keyboard.type("9");
  await lab.expectPods({ "zone-a": 3 });
  await lab.page.keyboard.press("ControlOrMeta+z");
  await expect(lab.editor()).toContainText("replicas: 6");
  await lab.expectPods({ "zone-a": 2 });
  await lab.page.keyboard.press("ControlOrMeta+Shift+z");
  await lab.expectPods({ "zone-a": 3 });
});

test("an error is listed and underlined, and the last good picture stays", async ({ lab }) => {
  await lab.paste("kind: Pod\nmetadata:\n  name: a: b\n");
  await expect(lab.problems).toContainText("Line 3");
  await expect(lab.editor().locator(".cm-lintRange-error, .cm-lintPoint-error")).toHaveCount(1);
  await expect(lab.runStatus).toContainText("Out of date");
  await expect(lab.cluster.locator(".pod")).toHaveCount(6);
  await lab.undo();
  await expect(lab.runStatus).toBeEmpty();
});

test("several files can be opened at once", async ({ lab }) => {
  await lab.open({ "web.yaml": deployment({ replicas: 2 }), "nodes.yaml": node("n1", "east") });
  await lab.expectPods({ n1: 2 });
});

test("a file can be dropped", async ({ lab }) => {
  const dataTransfer = await lab.page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "web.yaml"));
      return transfer;
    },
    deployment({ replicas: 3 }),
  );
  await lab.editor().dispatchEvent("drop", { dataTransfer });
  await lab.expectPods({ "zone-a": 1, "zone-b": 1, "zone-c": 1 });
  await expect(lab.editor()).not.toContainText("inference");
});

test("pasted Nodes move to the Nodes tab, and one undo takes the paste back", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 2 }) + node("n1", "east") + node("n2", "west"));
  await expect(lab.editor()).not.toContainText("kind: Node");
  await lab.expectPods({ n1: 1, n2: 1 });
  await lab.openTab("Nodes");
  await expect(lab.editor("Nodes")).toContainText("n2");
  await lab.undo();
  await lab.expectPods({ "zone-a": 2 });
});

test("the Nodes tab and the picture follow each other", async ({ lab }) => {
  await lab.paste(deployment({ replicas: 2 }));
  await lab.paste(node("n1", "east") + node("n2", "west"), "Nodes");
  await lab.expectPods({ east: 1, west: 1 });
  await lab.drag(await lab.handle("Move", "n2"), lab.box("east"));
  await lab.expectPods({ east: 2 });
  await expect(lab.editor("Nodes")).not.toContainText("west");
});
