// Starts the engine's wasm, and keeps the requests that arrive before it listens.

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

const early: MessageEvent[] = [];
self.onmessage = (request) => early.push(request);

importScripts("./worker.js");
wasm_bindgen({ module_or_path: "./worker_bg.wasm" })
  .then(() => {
    for (const request of early.splice(0)) self.onmessage?.(request);
  })
  // The page hears of errors, but not of rejected promises.
  .catch(reportError);
export {};
