// The benchmarks of docs/performance.md. Linux only, because memory is read from /proc.
// Usage: node benches/bench.js target/release/burunner [NAME…]

import assert from "node:assert";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { ROUNDS, byTurns, compare, descendants, median, megabytes, timed } from "./measure.js";
import { serve } from "./site.js";

const [binary = "target/release/burunner", ...chosen] = process.argv.slice(2);
const burunner = path.resolve(binary);
const findBrowser = "command -v chromium-headless-shell || command -v chromium";
const browser =
  process.env.BURUNNER_BROWSER_PATH ?? execFileSync("sh", ["-c", findBrowser], { encoding: "utf8" }).trim();
const folder = mkdtempSync(path.join(os.tmpdir(), "bench"));
const site = await serve();

/** @type {(...args: string[]) => string[]} */
const run = (...args) => [burunner, "run", "suite.yaml", "--browser-path", browser, ...args];

/**
 * @param {number} count
 * @param {(number: number) => string[]} stepsOf
 */
function writeSuite(count, stepsOf) {
  const caseOf = (/** @type {number} */ number) =>
    `  - name: case ${number}\n    steps:\n${stepsOf(number)
      .map((step) => `      - ${step}\n`)
      .join("")}`;
  const cases = Array.from({ length: count }, (_, number) => caseOf(number)).join("");
  writeFileSync(path.join(folder, "suite.yaml"), `config: { base_url: "${site.url}" }\ncases:\n${cases}`);
}

/** @param {number} number */
function shopping(number) {
  const item = `Product ${(number * 7) % 60}`;
  return [
    "navigate: /",
    "input: { label: User, value: ann }",
    "input: { label: Password, value: letmein }",
    "click: { role: button, name: Log in }",
    `click: { role: link, name: Add to cart, near: ${item} }`,
    `assert: { role: status, contains: ${item} is in your cart }`,
  ];
}

/**
 * Opens a page, and then puts ten steps to the model, which has nothing to do for any of them.
 * @param {string} page
 */
async function askAbout(page) {
  const sentences = Array.from({ length: 10 }, (_, number) => `If offer ${number} is shown, close it`);
  writeSuite(1, () => [`navigate: ${page}`, ...sentences]);
  site.questions.length = 0;
  await timed(run("--update", "--llm", "openai", "--base-url", `${site.url}/v1`, "--api-key", "unused"), folder);
  rmSync(path.join(folder, "suite.lock"), { force: true });
  return site.questions;
}

/** @type {Record<string, () => Promise<void>>} */
const BENCHMARKS = {
  async cases() {
    writeSuite(20, shopping);
    for (const workers of ["1", "4"]) {
      const peer = [
        process.execPath,
        path.join(import.meta.dirname, "playwright.js"),
        browser,
        site.url,
        "20",
        workers,
      ];
      const seconds = await byTurns(
        ROUNDS,
        () => timed(run("-p", workers), folder),
        () => timed(peer, folder),
      );
      compare(`20 cases at -p ${workers}`, "s", seconds, "Playwright");
    }
  },

  async firefox() {
    writeSuite(20, shopping);
    for (const workers of ["1", "4"]) {
      // `BURUNNER_BROWSER_PATH` names a Chromium here.
      const firefox = ["env", "-u", "BURUNNER_BROWSER_PATH", burunner, "run", "suite.yaml", "--browser", "firefox"];
      const seconds = await byTurns(
        ROUNDS,
        () => timed([...firefox, "-p", workers], folder),
        () => timed(run("-p", workers), folder),
      );
      compare(`20 cases at -p ${workers} in Firefox`, "s", seconds, "in Chromium");
    }
  },

  async gitea() {
    const serving = path.join(import.meta.dirname, "../tests/gitea/serve.sh");
    const racing = [process.execPath, path.join(import.meta.dirname, "gitea/race.js"), burunner];
    execFileSync(serving, racing, {
      cwd: folder,
      stdio: "inherit",
      env: { ...process.env, BURUNNER_BROWSER_PATH: browser },
    });
  },

  async html() {
    writeSuite(20, shopping);
    for (const workers of ["1", "4"]) {
      const plain = () => timed(run("-p", workers), folder);
      const traced = () => timed(run("-p", workers, "--html", "report.html"), folder);
      compare(`20 cases at -p ${workers} with --html`, "s", await byTurns(ROUNDS, traced, plain), "without");
      if (!process.env.EARLIER) continue;
      const earlier = () => timed(run("-p", workers).with(0, path.resolve(process.env.EARLIER ?? "")), folder);
      compare(`20 cases at -p ${workers}`, "s", await byTurns(ROUNDS, plain, earlier), "the earlier binary");
    }
  },

  async report() {
    const wrong = "assert: { role: status, contains: sold out }";
    writeSuite(1000, (number) => (number % 20 === 0 ? shopping(number).with(-1, wrong) : shopping(number)));
    await assert.rejects(timed(run("-p", "4", "--html", "report.html"), folder), /Passed: 950 {2}Failed: 50 /);
    const file = path.join(folder, "report.html");
    const reader = await chromium.launch({ executablePath: browser });
    const seconds = [];
    while (seconds.length < ROUNDS) {
      const page = await reader.newPage();
      const started = performance.now();
      await page.goto(pathToFileURL(file).href);
      await page.waitForFunction(() => document.images.length > 0 && [...document.images].every((it) => it.complete));
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
      seconds.push((performance.now() - started) / 1000);
      await page.close();
    }
    await reader.close();
    const size = (statSync(file).size / 1e6).toFixed(1);
    console.log(`the report of 1,000 cases with 50 failures: ${size} MB; it opens in ${median(seconds).toFixed(2)} s`);
  },

  async challenge() {
    const noting = () => [
      "navigate: /notes",
      "input: { label: Note, value: Tea }",
      "click: { role: button, name: Save }",
      "assert: { role: status, equals: Saved }",
      "assert: { role: listitem, texts: [Milk, Tea] }",
    ];
    const challenge = ["challenge", "suite.yaml", "--browser-path", browser, "--format", "json"];
    writeSuite(3, noting);
    const { runs, noticed } = JSON.parse((await promisify(execFile)(burunner, challenge, { cwd: folder })).stdout);
    const timedWith = (/** @type {number} */ cases, /** @type {string[]} */ command) => {
      writeSuite(cases, noting);
      return timed(command, folder);
    };
    const seconds = await byTurns(
      ROUNDS,
      () => timedWith(3, [burunner, ...challenge]),
      () => timedWith(runs, run("--frozen")),
    );
    compare(`a challenge of ${runs} runs, ${noticed} of which notice a fault`, "s", seconds, "as many plain runs");
  },

  async memory() {
    writeSuite(20, shopping);
    let peak = 0;
    await timed(run(), folder, (pid) => (peak = Math.max(peak, megabytes(pid, "status", "VmHWM"))));
    console.log(`peak memory over 20 cases, without the browser: ${peak.toFixed(1)} MB`);
  },

  async request() {
    const sizes = (await askAbout("/products")).map(({ characters }) => characters);
    console.log(`the largest model request on the 60-row page: ${Math.max(...sizes)} characters`);
  },

  async outline() {
    const times = (await askAbout("/large")).map(({ at }) => at);
    const ours = median(times.slice(1).map((at, index) => at - (times[index] ?? NaN)));
    const peer = await chromium.launch({ executablePath: browser });
    const page = await peer.newPage();
    await page.goto(`${site.url}/large`);
    const theirs = [];
    for (let round = 0; round < times.length; round++) {
      const started = performance.now();
      await page.locator("body").ariaSnapshot();
      theirs.push(performance.now() - started);
    }
    await peer.close();
    compare("outline of 5,000 elements", "ms", [ours, median(theirs.slice(1))], "ariaSnapshot");
  },

  async check() {
    // Only what `validate` needs is installed, so nothing else of 0.1.0 can run.
    await timed(["python3", "-m", "venv", "old"], folder);
    await timed(["old/bin/pip", "install", "--no-deps", "burunner==0.1.0", "pyyaml", "click", "python-dotenv"], folder);
    writeSuite(10_000, (number) => [
      "访问 /",
      "输入用户名 ann",
      "输入密码",
      "点击登录按钮",
      `把商品 ${number} 加入购物车`,
      `验证页面包含 "${number}"`,
    ]);
    // On a virtual machine, memory that has lain idle for seconds is slow to touch, and so the first run is slower.
    for (const [runs, which] of /** @type {const} */ ([
      [1, "first"],
      [3, "third"],
    ])) {
      const lastOf = async (/** @type {string[]} */ command) => {
        for (let run = 1; run < runs; run++) await timed(command, folder);
        return timed(command, folder);
      };
      const seconds = await byTurns(
        ROUNDS,
        () => lastOf([burunner, "check", "suite.yaml"]),
        () => lastOf(["old/bin/burunner", "validate", "suite.yaml"]),
      );
      compare(`check of 10,000 cases, ${which} run in a row`, "s", seconds, "0.1.0's validate");
    }
  },

  async dryrun() {
    const reading = ["extract: { selector: '#total', save_as: total }", "assert: total > 0"];
    writeSuite(1000, (number) => [...shopping(number).slice(0, 5), ...reading]);
    writeFileSync(path.join(folder, "mock.json"), JSON.stringify({ data: { "#total": 42 } }));
    const seconds = [];
    while (seconds.length < ROUNDS)
      seconds.push(await timed([burunner, "dryrun", "suite.yaml", "--mock", "mock.json"], folder));
    console.log(`dry run of 1,000 seven-step flows: ${median(seconds).toFixed(2)} s`);
  },

  async edit() {
    execFileSync(process.execPath, [path.join(import.meta.dirname, "edit.js"), burunner], { stdio: "inherit" });
  },

  async watch() {
    writeSuite(20, shopping);
    const [program = "", ...args] = run("--watch");
    const watch = spawn(program, args, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
    const isIdle = async () => {
      while (!String(await once(watch.stderr, "data")).includes("Watching"));
      await sleep(1000);
    };
    await isIdle();
    const times = [];
    while (times.length < 3 * ROUNDS) {
      const [visit, idle, saved] = [site.nextVisit(), isIdle(), performance.now()];
      writeSuite(20, (number) => shopping(number === 10 ? 21 + times.length : number));
      times.push((await visit) - saved);
      await idle;
    }
    watch.kill();
    await once(watch, "close");
    const [middle, worst] = [median(times), Math.max(...times)].map((time) => time.toFixed(0));
    console.log(`--watch, from a save until the site has the first step's request: ${middle} ms; at most ${worst} ms`);
  },

  async growth() {
    execFileSync(process.execPath, [path.join(import.meta.dirname, "growth.js"), burunner], { stdio: "inherit" });
  },

  async soak() {
    const count = Number(process.env.CASES ?? 2000);
    writeSuite(count, shopping);
    const [own, browsers] = /** @type {[number[], number[]]} */ ([[], []]);
    const sample = (/** @type {number} */ pid) => {
      own.push(megabytes(pid, "status", "VmRSS"));
      browsers.push(descendants(pid).reduce((sum, child) => sum + megabytes(child, "smaps_rollup", "Pss"), 0));
    };
    const soaking = timed(run("-p", "4", "--results-dir", "soak"), folder, sample, 2000);
    await Promise.allSettled([soaking]);
    const results = readdirSync(path.join(folder, "soak"))
      .filter((name) => name.endsWith("-result.json"))
      .map((name) => JSON.parse(readFileSync(path.join(folder, "soak", name), "utf8")));
    const flakes = results.filter(({ status }) => status !== "passed");
    const byEighth = (/** @type {number[]} */ samples) =>
      [0, 1, 2, 3, 4, 5, 6, 7]
        .map((nth) => median(samples.slice((nth * samples.length) / 8, ((nth + 1) * samples.length) / 8)).toFixed(0))
        .join(", ");
    console.log(`${results.length} of ${count} cases ran at -p 4, with ${flakes.length} flakes`);
    for (const { name, statusDetails } of flakes) console.log(`  ${name}: ${statusDetails?.message}`);
    console.log(
      `  memory in each eighth of the run: burunner ${byEighth(own)} MB; the browser ${byEighth(browsers)} MB`,
    );
    console.log(`  it took ${(await soaking).toFixed(0)} s`);
  },
};

try {
  for (const name of chosen.length > 0 ? chosen : Object.keys(BENCHMARKS)) {
    const benchmark = BENCHMARKS[name];
    if (!benchmark) throw new Error(`no benchmark is named ${name}; there are ${Object.keys(BENCHMARKS).join(", ")}`);
    await benchmark();
  }
} finally {
  rmSync(folder, { recursive: true });
}
