// Playwright Test on the Gitea of tests/gitea/serve.sh. It writes into the working folder.

import path from "node:path";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: path.resolve("test-results"),
  fullyParallel: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: { baseURL: process.env.GITEA_URL, launchOptions: { executablePath: process.env.BURUNNER_BROWSER_PATH } },
  projects: [
    { name: "setup", testMatch: "setup.js", teardown: "teardown" },
    { name: "teardown", testMatch: "teardown.js" },
    { name: "cases", testMatch: "cases.js", dependencies: ["setup"] },
  ],
});
