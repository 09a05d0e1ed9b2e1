// Suites and their cases in the Test Explorer. The rows of a data-driven case appear below it once it has run.

import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import type { EnvironmentPicker } from "./environment";
import { type Result, runSuite } from "./run";
import type { Server, Suite } from "./server";

const PROFILES = { Run: [], "Run Headed": ["--headed"], "Record Again": ["--update"] };

export class Explorer implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("burunner", "burunner");
  /** Outlives each run, since the output names screenshots in it. */
  private scratch?: string;

  constructor(
    private readonly server: Server,
    private readonly program: string,
    private readonly environment: EnvironmentPicker,
  ) {
    server.onDidChangeSuites(() => this.showSuites());
    this.controller.refreshHandler = () => server.scan();
    for (const [label, flags] of Object.entries(PROFILES)) {
      const handler = (request: vscode.TestRunRequest, cancel: vscode.CancellationToken): Promise<void> =>
        this.run(request, flags, cancel);
      this.controller.createRunProfile(label, vscode.TestRunProfileKind.Run, handler, flags.length === 0);
    }
  }

  dispose(): void {
    this.controller.dispose();
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true });
  }

  private showSuites(): void {
    const suites = [...this.server.suites].filter(([, suite]) => suite.cases.length > 0);
    this.controller.items.replace(suites.map(([uri, suite]) => this.suiteItem(vscode.Uri.parse(uri), suite)));
  }

  private suiteItem(uri: vscode.Uri, suite: Suite): vscode.TestItem {
    const item = this.item(this.controller.items, uri.toString(), uri, vscode.workspace.asRelativePath(uri));
    const cases = new Map(suite.cases.map(({ name, range }) => [name, range]));
    item.children.replace(
      [...cases].map(([name, { start, end }]) => {
        const child = this.item(item.children, name, uri);
        child.range = new vscode.Range(start.line, start.character, end.line, end.character);
        return child;
      }),
    );
    return item;
  }

  /** An item that is already shown is kept, and with it its rows and its last result. */
  private item(siblings: vscode.TestItemCollection, id: string, uri?: vscode.Uri, label = id): vscode.TestItem {
    return siblings.get(id) ?? this.controller.createTestItem(id, label, uri);
  }

  private async run(request: vscode.TestRunRequest, flags: string[], cancel: vscode.CancellationToken): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      void vscode.window.showWarningMessage("burunner runs no suite in an untrusted workspace.");
      return;
    }
    const run = this.controller.createTestRun(request);
    const abort = new AbortController();
    for (const token of [cancel, run.token]) token.onCancellationRequested(() => abort.abort());
    const chosen = (request.include ?? all(this.controller.items))
      .filter((item) => !request.exclude?.includes(item))
      .flatMap((item) => (item.parent ? [item] : all(item.children)))
      .filter((item) => !request.exclude?.includes(item));
    chosen.forEach((item) => run.enqueued(item));
    try {
      for (const suite of new Set(chosen.map(suiteOf))) {
        const items = chosen.filter((item) => suiteOf(item) === suite);
        if (!abort.signal.aborted) await this.runItems(run, suite, items, flags, abort.signal);
      }
    } finally {
      run.end();
    }
  }

  private async runItems(
    run: vscode.TestRun,
    suite: vscode.TestItem,
    items: vscode.TestItem[],
    flags: string[],
    signal: AbortSignal,
  ): Promise<void> {
    const uri = vscode.Uri.parse(suite.id);
    const environment = this.server.suites.get(suite.id)?.environments.length ? this.environment.picked : undefined;
    items.forEach((item) => run.started(item));
    const { results, errors } = await runSuite({
      program: this.program,
      folder: vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath),
      suite: uri.fsPath,
      cases: all(suite.children).every((item) => items.includes(item)) ? "all" : items.map((item) => item.id),
      flags: environment === undefined ? flags : [...flags, `--env=${environment}`],
      scratch: (this.scratch ??= mkdtempSync(path.join(os.tmpdir(), "burunner-vscode-"))),
      signal,
      onOutput: (text) => run.appendOutput(text.replaceAll("\n", "\r\n")),
    });
    for (const item of items) {
      const own = results.find((result) => result.name === item.id);
      const rows = results.filter(({ name }) => name.startsWith(`${item.id} [`) && !suite.children.get(name));
      item.children.replace(rows.map((row) => this.item(item.children, row.name, uri)));
      rows.forEach((row) => report(run, this.item(item.children, row.name), row));
      if (rows.length > 0) continue;
      if (own) report(run, item, own);
      else if (results.length > 0 || signal.aborted) run.skipped(item);
      else run.errored(item, new vscode.TestMessage(errors));
    }
  }
}

function all(items: vscode.TestItemCollection): vscode.TestItem[] {
  return [...items].map(([, item]) => item);
}

function suiteOf(item: vscode.TestItem): vscode.TestItem {
  return item.parent ? suiteOf(item.parent) : item;
}

function report(run: vscode.TestRun, item: vscode.TestItem, result: Result): void {
  const { status, milliseconds, place } = result;
  const message = new vscode.TestMessage(result.message);
  if (place) message.location = new vscode.Location(vscode.Uri.file(place.file), new vscode.Position(place.line - 1, 0));
  if (status === "passed") run.passed(item, milliseconds);
  else if (status === "skipped") run.skipped(item);
  else if (status === "failed") run.failed(item, message, milliseconds);
  else run.errored(item, message, milliseconds);
}
