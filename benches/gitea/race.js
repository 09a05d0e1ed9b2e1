// Times the suite of tests/gitea and its twin for Playwright Test by turns, on one server.
// Usage: tests/gitea/serve.sh node benches/gitea/race.js BURUNNER, with BURUNNER_BROWSER_PATH set for both.

import path from "node:path";
import { fileURLToPath } from "node:url";
import { ROUNDS, byTurns, compare, timed } from "../measure.js";

const [burunner = ""] = process.argv.slice(2);
const suite = path.join(import.meta.dirname, "../../tests/gitea");
const playwright = fileURLToPath(import.meta.resolve("@playwright/test/cli"));

/** @type {(workers: string) => Promise<number>} */
const ours = (workers) => timed([burunner, "run", suite, "--frozen", "-p", workers], ".");
/** @type {(workers: string) => Promise<number>} */
const theirs = (workers) =>
  timed([process.execPath, playwright, "test", "--config", import.meta.dirname, "--workers", workers], ".");

// Not timed: Gitea fills its caches, and Playwright compiles the cases.
await theirs("4");
for (const workers of ["1", "4"]) {
  const seconds = await byTurns(
    ROUNDS,
    () => ours(workers),
    () => theirs(workers),
  );
  compare(`the Gitea suite at -p ${workers}`, "s", seconds, "Playwright Test");
}
