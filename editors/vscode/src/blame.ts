// Shows beside each line of the function at the cursor the pass that last changed it.

import * as vscode from "vscode";
import { isIr, type Place, toRange } from "./place";
import type { Blame } from "./protocol";
import type { Query } from "./trace";

const PAUSE_MS = 100;
const BLANK = "\u00a0";

export class BlameMargin implements vscode.Disposable {
  isOn = false;
  private shown: { document: vscode.TextDocument; blame: Blame } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private pending = new vscode.CancellationTokenSource();
  private readonly margin = vscode.window.createTextEditorDecorationType({
    before: {
      margin: "0 1em 0 0",
      backgroundColor: new vscode.ThemeColor("editorWidget.background"),
    },
  });
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorSelection(this.follow.bind(this)),
    vscode.window.onDidChangeActiveTextEditor(this.follow.bind(this)),
    vscode.window.onDidChangeVisibleTextEditors(this.paint.bind(this)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document === this.shown?.document) this.follow();
    }),
  );

  constructor(private readonly query: Query<Blame>) {}

  /** From now on it follows the cursor. */
  show(document: vscode.TextDocument, blame: Blame): void {
    this.isOn = true;
    this.shown = { document, blame };
    this.paint();
  }

  hide(): void {
    this.cancel();
    this.isOn = false;
    this.shown = undefined;
    this.paint();
  }

  dispose(): void {
    this.cancel();
    vscode.Disposable.from(this.listeners, this.margin).dispose();
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.pending.cancel();
  }

  private follow(): void {
    const editor = vscode.window.activeTextEditor;
    if (!this.isOn || !editor || !isIr(editor.document)) return;
    const place = { document: editor.document, position: editor.selection.active };
    this.cancel();
    if (!this.covers(place)) this.timer = setTimeout(() => void this.refresh(place), PAUSE_MS);
  }

  private covers({ document, position }: Place): boolean {
    const blame = this.shown?.document === document ? this.shown.blame : undefined;
    return blame?.version === document.version && toRange(blame.range).contains(position);
  }

  private async refresh(place: Place): Promise<void> {
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    // Between functions there is nothing to blame, which is not worth a message.
    const blame = await this.query(place, token).catch(() => null);
    if (token.isCancellationRequested) return;
    this.shown = blame ? { document: place.document, blame } : undefined;
    this.paint();
  }

  private paint(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const blame = editor.document === this.shown?.document ? this.shown.blame : undefined;
      editor.setDecorations(this.margin, blame ? labels(blame) : []);
    }
  }
}

function labels({ range, lines }: Blame): vscode.DecorationOptions[] {
  const byLine = new Map(lines.map((one) => [one.line, one]));
  const width = lines.reduce((widest, { label }) => Math.max(widest, label.length), 0);
  return Array.from({ length: range.end.line - range.start.line + 1 }, (_, index) => {
    const line = range.start.line + index;
    const one = byLine.get(line);
    const contentText = (one?.label ?? "").padEnd(width + 1).replaceAll(" ", BLANK);
    const color = new vscode.ThemeColor(
      one?.recent ? "charts.yellow" : "editorCodeLens.foreground",
    );
    return {
      range: new vscode.Range(line, 0, line, 0),
      renderOptions: { before: { contentText, color } },
      // As code, nothing in a pass's name is taken for a link.
      hoverMessage: one && new vscode.MarkdownString().appendCodeblock(one.summary, "plaintext"),
    };
  });
}
