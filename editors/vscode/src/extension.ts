// The extension's entry points.

import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Server } from "./server";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const started = (server = new Server());
  registerCommands(context, started);
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("irls.path")) void started.restart();
      else if (change.affectsConfiguration("irls")) void started.announceSettings();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => {
      if (vscode.workspace.getConfiguration("irls").get("path")) void started.restart();
    }),
  );
  void started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.close();
}
