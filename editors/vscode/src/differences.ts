// Shows what a pass changed, in VS Code's diff editor.

import * as vscode from "vscode";
import type { Requests } from "./protocol";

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

  async show(difference: Requests["irls/dumpDiff"][1], languageId: string): Promise<void> {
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
