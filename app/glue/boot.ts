// Starts the page, or says why it cannot start.

async function boot(notice: HTMLElement): Promise<void> {
  if (typeof WebAssembly !== "object") {
    notice.textContent = "Skewlab needs WebAssembly, which this browser lacks or has turned off.";
    return;
  }
  try {
    const { default: start } = await import("./page.js");
    await start();
    notice.remove();
  } catch (error) {
    notice.textContent = `Skewlab could not start. Reload to try again. (${String(error)})`;
  }
}

/** Tells the page around an embed how tall it is, for `embed.ts` to size the iframe. */
function reportHeight(): void {
  parent.postMessage(
    { skewlabHeight: Math.ceil(document.body.getBoundingClientRect().height) },
    "*",
  );
}

if ("embed" in document.body.dataset) new ResizeObserver(reportHeight).observe(document.body);
const notice = document.getElementById("boot");
if (notice) void boot(notice);
export {};
