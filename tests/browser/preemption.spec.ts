import { Dock } from "./support/commands.js";
import { deployment, node } from "./support/manifests.js";
import { expect, test } from "./support/test.js";

const PLACEHOLDERS = `---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: placeholder}
value: -10
---
${deployment({ replicas: 2, gpus: 8 })
  .replaceAll("web", "spare")
  .replace("      containers:", "      priorityClassName: placeholder\n      containers:")}`;

test("a pod preempts a placeholder, waits for it to stop and takes its node", async ({ lab }) => {
  const dock = new Dock(lab);
  const nodes = node("n1", "east") + node("n2", "west");
  await lab.paste(deployment({ replicas: 0 }) + PLACEHOLDERS + nodes);
  await dock.give("scale deploy/web --replicas=1");
  await lab.expectPods({ n1: 1, n2: 1, Pending: 1 });

  await lab.goToStep(0);
  const headline = lab.why.getByText(/^web pod 1 preempts spare pod \d on n\d$/);
  await dock.stepUntil(headline);
  const chosen = (await headline.innerText()).slice(-2);
  await expect(lab.why).toContainText("its priority, 0, is above the victim's, -10");
  await expect(lab.pods(chosen).first()).toHaveAccessibleName(/spare.*preempted/i);
  await lab.showWorking();
  await expect(lab.working).toContainText(`Pods of lower priority on ${chosen}`);
  await expect(lab.working.getByRole("row", { name: /spare pod/ })).toContainText("preempted");

  await dock.enter("get pods -l app=web -o wide");
  await expect(dock.output).toContainText(new RegExp(`Pending.*<none> +<none> +${chosen}`));

  await dock.stepUntil(lab.why.getByText(`web pod 1 goes to ${chosen}`));
  await expect(lab.why).toContainText("Its nominated node now passes the filters");
  await expect(lab.pods(chosen)).toHaveAccessibleName(/web/);
});
