// Starts the engine. The first message is the page's own compiled wasm, which then listens itself.

import { initSync } from "./page.js";

self.onmessage = ({ data }: MessageEvent<WebAssembly.Module>) => initSync({ module: data });
