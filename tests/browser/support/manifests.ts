export const ZONE = "topology.kubernetes.io/zone";
export const RACK = "topology.kubernetes.io/rack";

interface Options {
  replicas: number;
  key?: string;
  gpus?: number;
}

/** A Deployment `web` with one hard constraint, which begins on line 11. */
export function deployment({ replicas, key = ZONE, gpus = 1 }: Options): string {
  return `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: ${replicas}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: ${key}
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: web}}
      containers:
      - {name: web, image: web, resources: {limits: {nvidia.com/gpu: ${gpus}}}}
`;
}

export function node(name: string, zone: string, spec = "{}"): string {
  return `---
apiVersion: v1
kind: Node
metadata:
  name: ${JSON.stringify(name)}
  labels: {${ZONE}: ${JSON.stringify(zone)}}
spec: ${spec}
status:
  allocatable: {cpu: "8", memory: 32Gi, pods: "110", nvidia.com/gpu: "8"}
`;
}

/** The third pod stays Pending, because the tainted node's zone still counts as empty. */
export const BLOCKED_BY_TAINT =
  deployment({ replicas: 3 }) +
  node("n1", "east") +
  node("n2", "west") +
  node("n3", "north", "{taints: [{key: dedicated, value: db, effect: NoSchedule}]}");
