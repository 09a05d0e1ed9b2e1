// The environment that cases run in, shown in the status bar and remembered for the workspace.

import * as vscode from "vscode";
import type { Suite } from "./server";

const STATE_KEY = "environment";
const NONE = "(no environment)";

export class EnvironmentPicker implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("burunner.environment", vscode.StatusBarAlignment.Left);
  private names: string[] = [];

  constructor(private readonly state: vscode.Memento) {
    this.item.name = "burunner environment";
    this.item.tooltip = "The environment that burunner runs cases in";
    this.item.command = "burunner.pickEnvironment";
  }

  get picked(): string | undefined {
    return this.state.get(STATE_KEY);
  }

  offer(suites: Suite[]): void {
    this.names = [...new Set(suites.flatMap((suite) => suite.environments))].sort();
    this.draw();
  }

  async pick(): Promise<void> {
    const name = await vscode.window.showQuickPick([NONE, ...this.names], { title: "Run cases in" });
    if (name === undefined) return;
    await this.state.update(STATE_KEY, name === NONE ? undefined : name);
    this.draw();
  }

  dispose(): void {
    this.item.dispose();
  }

  private draw(): void {
    this.item.text = `$(globe) ${this.picked ?? NONE}`;
    if (this.names.length > 0) this.item.show();
    else this.item.hide();
  }
}
