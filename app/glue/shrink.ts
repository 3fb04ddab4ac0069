// A step of the release build: makes a folder's wasm small under Brotli, and shortens the names
// that it shares with wasm-bindgen's glue.

/// <reference types="node" />

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { transformSync } from "esbuild";

const FEATURES = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int", "--enable-simd"];

// These save bytes, but break up the repetition that Brotli lives on.
const LEFT_OUT = [
  "--one-caller-inline-max-function-size=0",
  "--skip-pass=merge-similar-functions",
  "--skip-pass=local-cse",
  "--skip-pass=memory-packing",
];

const PASSES = [
  "--low-memory-unused",
  "-Oz",
  "--flatten",
  "--rereloop",
  "-Oz",
  "-Oz",
  // Copies of one generic function then lie side by side.
  "--reorder-functions-by-name",
  "--strip-producers",
];

const [wasm, glue] = [`${process.argv[2]}/page_bg.wasm`, `${process.argv[2]}/page.js`];

function rewriteWasm(...options: string[]): void {
  execFileSync("wasm-opt", [wasm, "-o", wasm, ...FEATURES, ...options]);
}

function sharedNames(): string[] {
  const program = new WebAssembly.Module(readFileSync(wasm));
  return [
    ...WebAssembly.Module.imports(program).flatMap(({ module, name }) => [module, name]),
    ...WebAssembly.Module.exports(program).map(({ name }) => name),
  ];
}

const long = sharedNames();
rewriteWasm("--debuginfo", "--minify-imports-and-exports-and-modules");
const short = sharedNames();
rewriteWasm(...LEFT_OUT, ...PASSES);

const { code } = transformSync(readFileSync(glue), {
  mangleProps: new RegExp(`^(${long.join("|")})$`),
  mangleQuoted: true,
  mangleCache: Object.fromEntries(long.map((name, at) => [name, short[at] ?? name])),
});
writeFileSync(glue, code);
