// Compiles the wasm once for all the figures on a page. They are of one origin, so each can read
// the others' windows.

declare global {
  interface Window {
    /** `module` gives nothing if compiling failed, or the figure was removed meanwhile. */
    skewlabWasm?: { url: string; module: Promise<WebAssembly.Module | undefined> };
  }
}

async function compile(url: string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

function offerOfSibling(url: string): Window["skewlabWasm"] {
  for (let index = 0; index < parent.length; index++) {
    try {
      const offer = parent[index]?.skewlabWasm;
      if (offer?.url === url) return offer;
    } catch {
      // An iframe of another origin.
    }
  }
  return undefined;
}

async function borrowOrCompile(url: string): Promise<WebAssembly.Module> {
  const offer = offerOfSibling(url);
  const borrowed = offer && (await offer.module);
  // The clone shares the compiled code, and belongs to this window.
  return borrowed ? structuredClone(borrowed) : compile(url);
}

export function compiledWasm(url: string): Promise<WebAssembly.Module> {
  const module = borrowOrCompile(url);
  window.skewlabWasm = {
    url,
    module: new Promise((resolve) => {
      module.then(resolve, () => resolve(undefined));
      addEventListener("pagehide", () => resolve(undefined));
    }),
  };
  return module;
}
