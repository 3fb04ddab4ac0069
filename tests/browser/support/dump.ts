import { ZONE } from "./manifests.js";

const BLOCKED =
  "0/3 nodes are available: 1 node(s) had untolerated taint {dedicated: db}, " +
  "2 node(s) didn't match pod topology spread constraints.";

function pod(name: string, app: string, spec: object, status: object): object {
  const owner = {
    apiVersion: "apps/v1",
    kind: "ReplicaSet",
    name: app,
    uid: app,
    controller: true,
  };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace: "shop", labels: { app }, ownerReferences: [owner] },
    spec: { containers: [{ name: app, image: app }], ...spec },
    status,
  };
}

/**
 * What kubectl prints of three nodes, each with a `logs` pod. The last is tainted, so the third
 * `web` pod is Pending. `padding` only adds to the size.
 */
export function dump({ message = BLOCKED, padding = 0 } = {}): string {
  const nodes = [0, 1, 2].map((index) => ({
    apiVersion: "v1",
    kind: "Node",
    metadata: { name: `n${index}`, labels: { [ZONE]: `z${index}` } },
    spec: { taints: index === 2 ? [{ key: "dedicated", value: "db", effect: "NoSchedule" }] : [] },
    status: { allocatable: { cpu: "4", memory: "16Gi", pods: "58" } },
  }));
  const labelSelector = { matchLabels: { app: "web" } };
  const topologySpreadConstraints = [
    { maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: "DoNotSchedule", labelSelector },
  ];
  const running = { phase: "Running" };
  const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable", message }];
  const items = [
    ...nodes,
    ...[0, 1, 2].map((at) => pod(`logs-${at}`, "logs", { nodeName: `n${at}` }, running)),
    ...[0, 1].map((at) =>
      pod(`web-${at}`, "web", { nodeName: `n${at}`, topologySpreadConstraints }, running),
    ),
    pod("web-2", "web", { topologySpreadConstraints }, { phase: "Pending", conditions }),
    {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "a" },
      data: { a: "x".repeat(padding) },
    },
  ];
  return JSON.stringify({ apiVersion: "v1", items, kind: "List" }, null, 4);
}
