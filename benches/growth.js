// What ten times the input costs in time and memory. It should be about ten times.
// Usage: node benches/growth.js target/release/burunner

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import rpc from "vscode-jsonrpc/node.js";
import { ROUNDS, median, megabytes, timed } from "./measure.js";

const burunner = path.resolve(process.argv[2] ?? "target/release/burunner");

/** @typedef {Record<string, string>} Files */
/** @typedef {{ seconds: number, peak: number }} Cost */

/** @type {(count: number, line: (number: number) => string) => string} */
const lines = (count, line) => Array.from({ length: count }, (_, number) => `${line(number)}\n`).join("");

/**
 * As many suites as the library has presets and variables. Each suite and each preset reads `shop`.
 * @param {number} size
 * @returns {Files}
 */
function library(size) {
  const variables = lines(size, (n) => `  v${n}: value ${n}`);
  const presets = lines(size, (n) => `  p${n}: { steps: ["Open \${v${n}} of \${shop}"] }`);
  const suite = (/** @type {number} */ n) =>
    `include: lib.yaml\nvariables: { own: ${n} }\n` +
    `cases: [{ name: c${n}, preset: p${n}, steps: ["Verify \${own} in \${shop}"] }]\n`;
  const suites = Array.from({ length: size }, (_, n) => [`s${n}.yaml`, suite(n)]);
  return { "lib.yaml": `variables:\n  shop: Acme\n${variables}presets:\n${presets}`, ...Object.fromEntries(suites) };
}

/**
 * One sentence, with a recording for each data row.
 * @param {number} size
 * @returns {Files}
 */
function recordings(size) {
  const recording = (/** @type {number} */ n) =>
    `- { case: c, sentence: "Pick \${item}", when: { item: i${n} }, steps: [click: { text: t${n} }] }`;
  return {
    "suite.yaml": `cases: [{ name: c, data: rows.csv, steps: ["Pick \${item}", assert: 1 < 2] }]`,
    "rows.csv": `item\n${lines(size, (n) => `i${n}`)}`,
    "suite.lock": `version: 1\nrecordings:\n${lines(size, recording)}`,
  };
}

/** @type {(size: number) => Files} */
function oneLine(size) {
  const cases = Array.from({ length: size }, (_, n) => ({ name: `搜索 ${n}`, steps: ["点击登录按钮", "验证登录成功"] }));
  return { "suite.json": JSON.stringify({ cases }) };
}

/** @type {(...args: string[]) => (folder: string) => Promise<Cost>} */
const command =
  (...args) =>
  async (folder) => {
    let peak = 0;
    const sample = (/** @type {number} */ pid) => (peak = Math.max(peak, megabytes(pid, "status", "VmHWM")));
    return { seconds: await timed([burunner, ...args], folder, sample, 2), peak };
  };

/**
 * Opens a file in the language server, and asks about its second line. The answer must have at least `size` items.
 * @type {(file: string, method: string) => (folder: string, files: Files, size: number) => Promise<Cost>}
 */
const request = (file, method) => async (folder, files, size) => {
  const server = spawn(burunner, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const client = rpc.createMessageConnection(server.stdout, server.stdin);
  client.listen();
  await client.sendRequest("initialize", { capabilities: {}, rootUri: pathToFileURL(folder).href });
  const textDocument = { uri: pathToFileURL(path.join(folder, file)).href };
  const started = performance.now();
  const opened = { ...textDocument, languageId: "yaml", version: 0, text: files[file] };
  await client.sendNotification("textDocument/didOpen", { textDocument: opened });
  const at = { textDocument, position: { line: 1, character: 3 }, context: { includeDeclaration: true } };
  /** @type {unknown[]} */
  const answer = await client.sendRequest(method, at);
  const cost = { seconds: (performance.now() - started) / 1000, peak: megabytes(server.pid ?? 0, "status", "VmHWM") };
  server.stdin.end();
  await once(server, "close");
  if (answer.length < size) throw new Error(`${method} found only ${answer.length} of ${size}`);
  return cost;
};

/**
 * @param {string} name
 * @param {number} size The smaller one.
 * @param {(size: number) => Files} filesOf
 * @param {(folder: string, files: Files, size: number) => Promise<Cost>} work
 */
async function compare(name, size, filesOf, work) {
  const costAt = async (/** @type {number} */ size) => {
    const [folder, files] = [mkdtempSync(path.join(os.tmpdir(), "burunner-growth-")), filesOf(size)];
    for (const [file, text] of Object.entries(files)) writeFileSync(path.join(folder, file), text);
    const costs = [];
    while (costs.length < ROUNDS) costs.push(await work(folder, files, size));
    rmSync(folder, { recursive: true });
    return { seconds: median(costs.map(({ seconds }) => seconds)), peak: median(costs.map(({ peak }) => peak)) };
  };
  const [small, large] = [await costAt(size), await costAt(10 * size)];
  console.log(
    `${name}, from ${size} to ${10 * size}: ${(large.seconds / small.seconds).toFixed(1)} times the time ` +
      `(${large.seconds.toFixed(2)} s), ${(large.peak / small.peak).toFixed(1)} times the memory (${large.peak.toFixed(0)} MB)`,
  );
}

await compare("check of suites that share a library", 200, library, command("check"));
await compare("compile of them", 200, library, command("compile", "."));
await compare("references in them", 200, library, request("lib.yaml", "textDocument/references"));
await compare("their cases for a test explorer", 200, library, request("lib.yaml", "burunner/suites"));
await compare("check --frozen of one sentence's recordings", 1000, recordings, command("check", "--frozen"));
await compare("dry run of them", 1000, recordings, command("dryrun", "suite.yaml"));
await compare("symbols of a one-line JSON suite", 1000, oneLine, request("suite.json", "textDocument/documentSymbol"));
