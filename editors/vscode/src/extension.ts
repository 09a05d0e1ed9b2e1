// Starts the language server, and hangs the Test Explorer, the environment picker and the snippets on it.

import path from "node:path";
import * as vscode from "vscode";
import which from "which";
import { EnvironmentPicker } from "./environment";
import { Explorer } from "./explorer";
import { OPEN_REPORT, openReport } from "./report";
import { Server } from "./server";
import { offerSnippets } from "./snippets";

/** What was started for the current settings. */
let running: Promise<Running | undefined> = Promise.resolve(undefined);

interface Running {
  server: Server;
  features: vscode.Disposable;
}

export function activate(context: vscode.ExtensionContext): void {
  const picker = new EnvironmentPicker(context.workspaceState);
  const output = vscode.window.createOutputChannel("burunner");
  const restart = (): void => {
    running = deactivate().then(() => start(picker, output).catch(showFailure));
  };
  context.subscriptions.push(
    picker,
    output,
    vscode.commands.registerCommand("burunner.restart", restart),
    vscode.commands.registerCommand("burunner.pickEnvironment", () => picker.pick()),
    vscode.commands.registerCommand(OPEN_REPORT, openReport),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("burunner") && restart()),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  const started = await running;
  started?.features.dispose();
  await started?.server.stop();
}

async function start(picker: EnvironmentPicker, output: vscode.OutputChannel): Promise<Running> {
  const settings = vscode.workspace.getConfiguration("burunner");
  const program = await findProgram(settings.get("path", ""));
  const server = new Server(program, settings.get("patterns", []), () => picker.picked, output);
  const features = vscode.Disposable.from(
    new Explorer(server, program, picker),
    offerSnippets(server),
    server.onDidChangeSuites(() => picker.offer([...server.suites.values()])),
    picker.onDidChange(() => server.sendEnvironment()),
  );
  await server.start().catch((error: unknown) => {
    features.dispose();
    throw error;
  });
  return { server, features };
}

async function findProgram(setting: string): Promise<string> {
  const workspace = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
  const isBareName = path.basename(setting) === setting;
  const found = await which(isBareName ? setting || "burunner" : path.resolve(workspace, setting), { nothrow: true });
  if (found) return found;
  const cause = setting ? `There is no program at burunner.path (${setting}).` : "burunner is not on PATH.";
  throw new Error(`${cause} Install it as docs/install.md in its repository says, or set burunner.path to where it is.`);
}

function showFailure(error: unknown): undefined {
  const message = error instanceof Error ? error.message : String(error);
  void vscode.window.showErrorMessage(message, "Open Settings", "Try Again").then((choice) => {
    if (choice === "Open Settings") void vscode.commands.executeCommand("workbench.action.openSettings", "burunner.path");
    if (choice === "Try Again") void vscode.commands.executeCommand("burunner.restart");
  });
}
