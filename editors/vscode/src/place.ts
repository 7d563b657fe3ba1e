// Places in documents, and their forms in LSP and in VS Code.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import type { At } from "./protocol";

export interface Place {
  document: vscode.TextDocument;
  position: vscode.Position;
}

export function isIr({ languageId }: vscode.TextDocument): boolean {
  return languageId === "mlir" || languageId === "llvm";
}

/** The place that a lens or a code action gives. A menu gives a URI, and means the cursor. */
export async function placeOf(argument?: At | vscode.Uri): Promise<Place> {
  if (argument && "textDocument" in argument) {
    const uri = vscode.Uri.parse(argument.textDocument.uri);
    const document = await vscode.workspace.openTextDocument(uri);
    return { document, position: toPosition(argument.position) };
  }
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error("put the cursor in MLIR or LLVM IR first");
  return { document: editor.document, position: editor.selection.start };
}

export function at({ document, position: { line, character } }: Place): At {
  return { textDocument: { uri: document.uri.toString() }, position: { line, character } };
}

export function toPosition({ line, character }: lsp.Position): vscode.Position {
  return new vscode.Position(line, character);
}

export function toRange({ start, end }: lsp.Range): vscode.Range {
  return new vscode.Range(toPosition(start), toPosition(end));
}
