import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tools/local.js";

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/setup.ts",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  // These only end a hang. No test is about speed.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: "line",
  use: {
    launchOptions: launchOptions(),
    viewport: { width: 1440, height: 900 },
    // Each test would store a copy of the whole site. The test of that asks for it.
    serviceWorkers: "block",
    actionTimeout: 60_000,
  },
});
