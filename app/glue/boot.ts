// Starts the page, or says why it cannot start.

import { serveHost, tellHost } from "./framed.js";
import { compiledWasm } from "./shared-wasm.js";

const isEmbed = "embed" in document.body.dataset;

async function boot(notice: HTMLElement): Promise<void> {
  if (typeof WebAssembly !== "object") {
    notice.textContent = "Skewlab needs WebAssembly, which this browser lacks or has turned off.";
    return;
  }
  try {
    const [{ default: start }, module] = await Promise.all([
      import("./page.js"),
      compiledWasm(new URL("page_bg.wasm", import.meta.url).href),
    ]);
    await start({ module_or_path: module });
    notice.remove();
    if (isEmbed) tellHost({ skewlabStarted: true });
  } catch (error) {
    notice.textContent = `Skewlab could not start. Reload to try again. (${String(error)})`;
  }
}

if (isEmbed) serveHost();
const notice = document.getElementById("boot");
if (notice) void boot(notice);
