import { defineConfig } from "@playwright/test";
import shared from "../../playwright.config.js";

export default defineConfig(shared, {
  testDir: ".",
  testMatch: "*.bench.ts",
  outputDir: "../../test-results",
  workers: 1,
  repeatEach: 3,
  timeout: 600_000,
  expect: { timeout: 300_000 },
});
