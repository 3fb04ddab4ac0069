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

const notice = document.getElementById("boot");
if (notice) void boot(notice);
export {};
