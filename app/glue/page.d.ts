/** The module that wasm-bindgen writes for the page. Starting it runs `main`. */
export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function initSync(options: { module: WebAssembly.Module }): unknown;
