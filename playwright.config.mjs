import { defineConfig } from "@playwright/test";
import { testOptions } from "./scripts/browser.mjs";

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "**/*.spec.mjs",
  globalSetup: "./tests/browser/server.mjs",
  workers: process.env.CI ? 2 : 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    // Set by the global set-up, before the workers read this file.
    baseURL: process.env.PLANSCOPE_URL,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    launchOptions: testOptions,
  },
});
