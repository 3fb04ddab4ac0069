import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";

/** A module of the app may use only those before it. */
const ORDER = [
  "browser",
  "widgets",
  "engine",
  "state",
  "advice",
  "checklist",
  "cluster",
  "diagram",
  "player",
  "sharing",
  "commands",
  "editor",
  "lessons",
  "picture",
  "resilience",
  "compare",
  "why",
  "shell",
  "main",
];

test("each module of the app uses only those before it", () => {
  const files = readdirSync("app/src", { recursive: true, encoding: "utf8" });
  for (const file of files.filter((name) => name.endsWith(".rs"))) {
    const own = file.split(/[/.]/)[0]!;
    expect(ORDER, `the module of ${file} is listed`).toContain(own);
    const allowed = ORDER.slice(0, ORDER.indexOf(own) + 1);
    const paths = readFileSync(`app/src/${file}`, "utf8").matchAll(/\bcrate::(\w*)/g);
    for (const [, used] of paths) expect(allowed, `${file} may use crate::${used}`).toContain(used);
  }
});
