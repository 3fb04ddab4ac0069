// A proxy that stands for a slow network. Chromium's own throttle leaves out a worker's requests,
// and passes a compressed file at three quarters of the rate that it is given.
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import type { Site } from "../browser/support/site.js";

const BYTES_A_MS = 10e6 / 8 / 1000;
const ROUND_TRIP_MS = 40;
const PIECE_BYTES = 8192;

const until = (time: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, time - performance.now()));

/** All connections share its rate, and each takes one more round trip to open. */
export async function behindSlowLink(site: Site): Promise<Site> {
  const url = new URL(site.url);
  const port = Number(url.port);
  let freeAt = 0;
  const proxy = createServer({ noDelay: true }, (browser) => {
    const server = connect(port, url.hostname);
    const openAt = performance.now() + ROUND_TRIP_MS;
    browser.on("data", (request) => {
      const arrival = Math.max(openAt, performance.now()) + ROUND_TRIP_MS;
      void until(arrival).then(() => server.write(request));
    });
    const relay = async (): Promise<void> => {
      for await (const chunk of server as AsyncIterable<Buffer>) {
        for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
          const piece = chunk.subarray(start, start + PIECE_BYTES);
          // A timer that is late by less than a piece's time must not lower the rate.
          const begin = Math.max(freeAt, performance.now() - PIECE_BYTES / BYTES_A_MS);
          freeAt = begin + piece.length / BYTES_A_MS;
          await until(freeAt);
          browser.write(piece);
        }
      }
    };
    const close = (): void => [browser, server].forEach((socket) => socket.destroy());
    browser.on("error", close).on("close", close);
    relay().then(close, close);
  }).listen(0, url.hostname);
  await once(proxy, "listening");
  url.port = String((proxy.address() as AddressInfo).port);
  return { url: url.href, close: () => [proxy, site].forEach((part) => part.close()) };
}
