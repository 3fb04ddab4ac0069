import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

const SUB_PATH = "/some/sub/path/";

export interface Site {
  url: string;
  close: () => void;
}

/** Serves `dist/`, or other files, on a free loopback port, and only under a sub-path. */
export async function serveSite(files = sirv("dist", { dev: true })): Promise<Site> {
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(SUB_PATH)) return void response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    files(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}${SUB_PATH}`, close: () => void server.close() };
}
