// Runs the real binary in real Chromium, so this fails when its flags or results stop being what the extension expects.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { runSuite } from "../src/run";

const program = path.resolve("../..", process.env.CARGO_TARGET_DIR ?? "target", "debug/burunner");
const folder = path.resolve("test/shop");
const suite = path.join(folder, "shop.yaml");
const scratch = mkdtempSync(path.join(os.tmpdir(), "burunner-run-test-"));
after(() => rmSync(scratch, { recursive: true }));

function run(cases: string[], ...flags: string[]) {
  return runSuite({ program, folder, suite, cases, flags, scratch, signal: new AbortController().signal, onOutput() {} });
}

test("a case is chosen by a name with brackets in it", async () => {
  const { results } = await run(["Search (any drink)"], "--env=china", "--update");
  assert.deepEqual(results.map(({ name, status }) => [name, status]), [["Search (any drink)", "passed"]]);
});

test("a case stands for its rows, and a failure has its line", async () => {
  const { results } = await run(["The menu"]);
  assert.deepEqual(results.map(({ name, status, place }) => [name, status, place]), [
    ["The menu [coffee]", "passed", undefined],
    ["The menu [cocoa]", "failed", { file: suite, line: 19 }],
  ]);
});

test("a run that is refused says why", async () => {
  const { results, errors } = await run(["The menu"], "--env=mars");
  assert.deepEqual(results, []);
  assert.match(errors, /mars/);
});
