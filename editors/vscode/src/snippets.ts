// The snippets have no prefix, or VS Code would suggest them in every YAML file. This suggests them in suites.

import * as vscode from "vscode";
import snippets from "../snippets.json";
import type { Server } from "./server";

export function offerSnippets(server: Server): vscode.Disposable {
  return vscode.languages.registerCompletionItemProvider("yaml", {
    provideCompletionItems(document, position) {
      const before = document.lineAt(position).text.slice(0, position.character);
      const startsLine = /^\s*\w*$/.test(before);
      const isNewFile = document.getText().trim() === before;
      if (!startsLine || !(isNewFile || server.suites.has(document.uri.toString()))) return [];
      return Object.entries(snippets)
        .filter(([, snippet]) => "isFileTemplate" in snippet === isNewFile)
        .map(([label, { description, body }]) => ({
          label: { label, description },
          kind: vscode.CompletionItemKind.Snippet,
          insertText: new vscode.SnippetString(body.join("\n")),
        }));
    },
  });
}
