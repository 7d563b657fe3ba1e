// Shows two versions of a function or a file, in VS Code's diff editor.

import * as vscode from "vscode";
import { plain } from "./messages";
import type { Difference } from "./protocol";

const SCHEME = "irls-diff";

export class Differences implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.path),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme === SCHEME) this.texts.delete(uri.path);
    }),
  );

  async show(difference: Difference, languageId: string): Promise<void> {
    if (!difference.unified) {
      const sides = `${difference.beforeTitle} and ${difference.afterTitle}`;
      void vscode.window.showInformationMessage(
        plain(`irls: ${sides} are the same, but for numbering`),
      );
      return;
    }
    const extension = languageId === "llvm" ? "ll" : "mlir";
    const folder = ++this.count;
    const sides = (["before", "after"] as const).map((side) => {
      const path = `/${folder}/${side}.${extension}`;
      this.texts.set(path, difference[side]);
      return vscode.Uri.from({ scheme: SCHEME, path });
    });
    const title = `${difference.beforeTitle} ↔ ${difference.afterTitle}`;
    await vscode.commands.executeCommand("vscode.diff", ...sides, title, { preview: false });
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
