/** The module that wasm-bindgen writes for the page. Starting it runs `main`. */
export default function start(): Promise<unknown>;
export function initSync(options: { module: WebAssembly.Module }): unknown;
