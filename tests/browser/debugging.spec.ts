import { dump } from "./support/dump.js";
import { expect, test } from "./support/test.js";

test("Debug my cluster gives the line to copy, and opens the dump on its Pending pod", async ({
  lab,
}) => {
  await lab.button("Debug my cluster").click();
  await lab.expectAccessible();
  await lab.button("Copy the command").click();
  await expect
    .poll(() => lab.page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^kubectl get nodes,.*pods,.* -A -o json/);
  await lab.open({ "cluster.json": dump() }, "Open the dump");
  await expect(lab.why.getByRole("heading", { level: 2 })).toContainText("Pending");
  await expect(lab.why).toContainText("Your cluster said, and the simulation agrees");
  await lab.expectPods({ n0: 1, n1: 1, n2: 0, Pending: 1 });
  await lab.expectAccessible();
  await lab.page.getByRole("button", { name: /^Show \d+ more workload/ }).click();
  await lab.expectPods({ n0: 2, n1: 2, n2: 1 });
});

test("a recorded message that differs from ours is flagged", async ({ lab }) => {
  await lab.paste(dump({ message: "0/3 nodes are available: 3 Insufficient cpu." }));
  await expect(lab.why).toContainText("3 Insufficient cpu");
  await expect(lab.why).toContainText("but the simulation differs");
});

test("kubectl's table is answered with the line that dumps the cluster", async ({ lab }) => {
  await lab.paste(
    "NAME    READY   STATUS    RESTARTS   AGE\nweb-1   0/1     Pending   0          2m\n",
  );
  await expect(lab.problems.locator("code")).toContainText("-A -o json");
});
