// How long the language server takes to answer an edit in a file of 1,000 six-step cases.
// Usage: node benches/edit.js target/release/burunner

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import rpc from "vscode-jsonrpc/node.js";

const CASES = 1000;
const EDITS = 50;

/** @param {number} number */
function suiteCase(number) {
  return `  - name: 搜索 ${number}
    tags: [smoke]
    preset: login
    steps:
      - Go to /items/${number}
      - 在搜索框输入 \${keyword}
      - Put item ${number} in the cart
      - click: { role: button, name: Pay, near: "\${user}" }
      - assert: len(keyword) > 0 and "${number}" in page.text
      - Verify the page contains "Order ${number}"
`;
}

const head = `variables: { user: ann, keyword: 绿茶 }
presets:
  login:
    steps:
      - Type \${user} into Name
cases:
`;
const text = head + Array.from({ length: CASES }, (_, number) => suiteCase(number)).join("");
// Inside the `${keyword}` of the middle case.
const line = text.split("\n").indexOf(`  - name: 搜索 ${CASES / 2}`) + 5;
const position = { line, character: 20 };

const folder = mkdtempSync(path.join(os.tmpdir(), "burunner-edit-"));
const textDocument = { uri: pathToFileURL(path.join(folder, "suite.yaml")).href };
const server = spawn(process.argv[2], ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
const client = rpc.createMessageConnection(server.stdout, server.stdin);
client.listen();

/** @returns {Promise<{ diagnostics: unknown[] }>} */
function published() {
  return new Promise((resolve) => client.onNotification("textDocument/publishDiagnostics", resolve));
}

/**
 * Types a wrong letter, or takes it back.
 * @param {number} turn
 */
async function edit(turn) {
  const mistakes = turn % 2 === 0 ? 1 : 0;
  const range = { start: position, end: { line, character: position.character + 1 - mistakes } };
  const change = { textDocument: { ...textDocument, version: turn + 1 }, contentChanges: [{ range, text: "x".repeat(mistakes) }] };
  const [{ diagnostics }] = await Promise.all([published(), client.sendNotification("textDocument/didChange", change)]);
  if (diagnostics.length !== mistakes) throw new Error(`unexpected diagnostics: ${JSON.stringify(diagnostics)}`);
}

/**
 * @param {string} name
 * @param {(turn: number) => Promise<unknown>} work
 */
async function measure(name, work) {
  const times = [];
  for (let turn = 0; turn < EDITS; turn++) {
    const start = performance.now();
    await work(turn);
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  console.log(`${name}: median ${times[EDITS / 2].toFixed(1)} ms, slowest ${times[EDITS - 1].toFixed(1)} ms`);
}

await client.sendRequest("initialize", { capabilities: {} });
await client.sendNotification("initialized", {});
const opened = { textDocument: { ...textDocument, languageId: "yaml", version: 0, text } };
await Promise.all([published(), client.sendNotification("textDocument/didOpen", opened)]);
await measure("an edit, until its diagnostics", edit);
const range = { start: { line, character: 0 }, end: { line: line + 60, character: 0 } };
for (const method of ["hover", "completion", "inlayHint", "semanticTokens/full"]) {
  await measure(method, () => client.sendRequest(`textDocument/${method}`, { textDocument, position, range }));
}
await client.sendRequest("shutdown");
await client.sendNotification("exit");
rmSync(folder, { recursive: true });
