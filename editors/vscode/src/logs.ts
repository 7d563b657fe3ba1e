// Gives a pass dump that is saved as a log its language, and leaves other logs alone.

import * as vscode from "vscode";

const LINES_READ = 1000;
const LINE_START = 400;
const COLOUR = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*[mK]`, "g");
const DUMPS = [
  {
    language: "mlir",
    header: /^\/\/ (-----\/\/|\*\*\*) IR Dump (After|Before) /,
    code: /^\s*(module\b|func\b|[#!%]|"?[a-z_]\w*\.[a-z_])/,
  },
  {
    language: "llvm",
    header: /^(; ?)?\*\*\* (IR Dump (After|Before|At Start)|Final LLVM Code|Dump of) /,
    code: /^(;|define |declare |source_filename|target |(; ?)?\*\*\* IR |[-+ ]( {2}%\S+ = |[\w.]+:))/,
  },
];

/** That of the first header, if IR follows it. A log that only mentions a header has none. */
function languageOf(document: vscode.TextDocument): string | undefined {
  let dump: (typeof DUMPS)[number] | undefined;
  for (let number = 0; number < Math.min(document.lineCount, LINES_READ); number++) {
    const line = document.lineAt(number).text.slice(0, LINE_START).replace(COLOUR, "");
    if (dump && line.trim()) return dump.code.test(line) ? dump.language : undefined;
    dump ??= DUMPS.find(({ header }) => header.test(line));
  }
  return undefined;
}

export function recogniseDumps(): vscode.Disposable {
  // A change of language opens the document again. If the user made it, it must stand.
  const claimed = new WeakSet<vscode.TextDocument>();
  function look(document: vscode.TextDocument): void {
    const isLog = ["log", "plaintext"].includes(document.languageId);
    if (!isLog || claimed.has(document) || !/\.(log|txt)$/i.test(document.uri.path)) return;
    const language = languageOf(document);
    if (!language) return;
    claimed.add(document);
    void vscode.languages.setTextDocumentLanguage(document, language);
  }
  vscode.workspace.textDocuments.forEach(look);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(look),
    // A compiler may still be writing it.
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      look(document);
    }),
  );
}
