// Installs the packaged extension in real VS Code (code-server) and uses it as a person would.
// Usage: node in-vscode.mjs VSIX [SCREENSHOT]. `burunner`, `code-server` and `chromium` must be on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import which from "which";

const [vsix, screenshot] = process.argv.slice(2).map((argument) => path.resolve(argument));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "burunner-in-vscode-"));
const folder = path.join(scratch, "shop");
const userData = path.join(scratch, "user");
fs.cpSync(path.join(import.meta.dirname, "shop"), folder, { recursive: true });
fs.mkdirSync(path.join(userData, "User"), { recursive: true });
fs.writeFileSync(
  path.join(userData, "User/settings.json"),
  JSON.stringify({
    "chat.disableAIFeatures": true,
    "editor.minimap.enabled": false,
    "editor.stickyScroll.enabled": false,
    "testing.automaticallyOpenTestResults": "neverOpen",
    "testing.automaticallyOpenPeekView": "never",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
  }),
);

// Without VSCODE_CLI, VS Code takes PATH from a login shell.
const env = { ...process.env, VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch };
execFileSync("code-server", ["--user-data-dir", userData, "--install-extension", vsix], { env });
const offline = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-telemetry", "--disable-update-check"];
const server = spawn("code-server", ["--user-data-dir", userData, ...offline], { env, detached: true });
const browser = await chromium.launch({ executablePath: await which("chromium") });
const page = await browser.newPage({ viewport: { width: 1060, height: 530 } });
page.setDefaultTimeout(45_000);
try {
  await page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
  await page.goto(`${await address()}?folder=${folder}`);
  await useTheExtension();
} catch (error) {
  await page.screenshot({ path: path.join(os.tmpdir(), "burunner-in-vscode.png") });
  throw error;
} finally {
  await browser.close();
  process.kill(-Number(server.pid));
  await once(server, "exit");
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

async function address() {
  for await (const line of createInterface(server.stdout)) {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error("code-server ended before it listened");
}

async function command(name) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-widget input").fill(`>${name}`);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: name }).first().click();
}

function line(text) {
  return page.locator(".view-line", { hasText: text });
}

function testItem(label) {
  return page.locator(".test-explorer").getByRole("treeitem", { name: label });
}

async function saw(what, locator, state = "visible") {
  await locator.first().waitFor({ state });
  console.log(`saw ${what}`);
}

async function useTheExtension() {
  const squiggle = page.locator(".squiggly-error");
  await page.getByRole("button", { name: /^No, I don't trust/ }).click();
  await page.getByRole("treeitem", { name: "shop.yaml" }).dblclick();
  await saw("an inlay hint", line(/Go\sto\s\/\s*literal/));

  await page.getByRole("treeitem", { name: "compose.yaml" }).click();
  await line("IMAGE").waitFor();
  await page.getByRole("treeitem", { name: "shop.yaml" }).click();
  await line("验证页面包含").click({ position: { x: 600, y: 5 } });
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await page.keyboard.insertText("- 验证页面不包含 😀${drnk}");
  await saw("a squiggle", squiggle);
  await saw("one problem, and none in compose.yaml", page.getByRole("button", { name: /^Errors: 1\b/ }));

  await page.keyboard.press("Control+.");
  await page.locator(".action-widget").getByText("Change it to").waitFor();
  await page.keyboard.press("Enter");
  await saw("a quick fix", squiggle, "detached");
  assert.match(await line("😀").innerText(), /😀\$\{drink\}/);
  await page.keyboard.press("Control+Shift+K");

  await page.getByRole("button", { name: /no environment/ }).click();
  await page.locator(".quick-input-list").getByText("china").click();
  await saw("the environment picker", page.getByRole("button", { name: /china/ }));

  await command("Testing: Focus on Test Explorer View");
  await command("Test: Run All Tests");
  await saw("no run before the workspace is trusted", page.getByText("Running tests may execute code"));
  await page.getByRole("button", { name: /^Trust/ }).click();
  const failure = page.locator(".test-error-content-widget");
  await saw("a failure", failure);
  const [marker, step] = await Promise.all([failure.boundingBox(), line("Verify").boundingBox()]);
  assert.ok(Math.abs(marker.y - step.y) < step.height / 2, "the failure is not at its line");
  await testItem(/^shop.yaml/).click();
  await page.keyboard.press("ArrowRight");
  await saw("a case that passed", testItem(/^Search \(any drink\).*Passed/));
  await testItem(/^The menu/).locator(".monaco-tl-twistie").click();
  await saw("a row that failed", testItem(/^The menu \[cocoa\].*Failed/));

  await line("验证页面包含").click({ position: { x: 600, y: 5 } });
  await page.keyboard.press("Enter");
  await page.keyboard.press("Control+Space");
  await page.keyboard.type("loop");
  await saw("a snippet", page.locator(".suggest-widget").getByText("loop step"));
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Backspace");
  await page.keyboard.insertText("- Order two cups of ${d");
  await page.keyboard.press("Control+Space");
  await saw("a completion", page.locator(".suggest-widget").getByText("drink", { exact: true }));
  await squiggle.first().waitFor();
  if (screenshot) await page.screenshot({ path: screenshot });
}
