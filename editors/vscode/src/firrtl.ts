// FIRRTL's files are called .fir, as flang's are. This gives them back.

import * as vscode from "vscode";

const START = new vscode.Range(0, 0, 200, 0);
const HEADER = /^[ \t]*(FIRRTL version |circuit +[\w`$]+ *:)/m;

export function releaseFirrtl(): vscode.Disposable {
  // A change of language opens the document again. If the user made it, it must stand.
  const released = new WeakSet<vscode.TextDocument>();
  async function look(document: vscode.TextDocument): Promise<void> {
    const isTaken = document.languageId === "mlir" && /\.fir$/i.test(document.uri.path);
    if (!isTaken || released.has(document) || !HEADER.test(document.getText(START))) return;
    released.add(document);
    const isKnown = (await vscode.languages.getLanguages()).includes("firrtl");
    await vscode.languages.setTextDocumentLanguage(document, isKnown ? "firrtl" : "plaintext");
  }
  for (const document of vscode.workspace.textDocuments) void look(document);
  return vscode.workspace.onDidOpenTextDocument(look);
}
