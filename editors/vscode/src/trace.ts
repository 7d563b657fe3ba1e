// A slice, a provenance graph or a list of aliases that stays on its value while the document is edited.

import * as vscode from "vscode";
import type { Place } from "./place";
import type { Graph } from "./protocol";

export type Query<Answer = Graph> = (
  place: Place,
  token: vscode.CancellationToken,
) => Promise<Answer | null>;

export interface TraceView<Answer = Graph> {
  draw(answer: Answer): void;
  /** The value's line or its document is gone. */
  end(): void;
}

const PAUSE_MS = 150;

export class Trace<Answer = Graph> implements vscode.Disposable {
  private readonly listeners: vscode.Disposable;
  private offset: number;
  private timer: NodeJS.Timeout | undefined;
  private pending = new vscode.CancellationTokenSource();
  readonly document: vscode.TextDocument;

  constructor(
    { document, position }: Place,
    readonly query: Query<Answer>,
    private readonly view: TraceView<Answer>,
  ) {
    this.document = document;
    this.offset = document.offsetAt(position);
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument((event) => {
        if (event.document === document && event.contentChanges.length) this.follow(event);
      }),
      vscode.workspace.onDidCloseTextDocument((closed) => {
        if (closed === document) view.end();
      }),
    );
  }

  get place(): Place {
    return { document: this.document, position: this.document.positionAt(this.offset) };
  }

  /** False if there is nothing to trace at the place. An edit or `dispose` drops the answer. */
  async refresh(): Promise<boolean> {
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    try {
      const answer = await this.query(this.place, token);
      if (answer && !token.isCancellationRequested) this.view.draw(answer);
      return answer !== null || token.isCancellationRequested;
    } catch (failure) {
      if (token.isCancellationRequested) return true;
      throw failure;
    }
  }

  dispose(): void {
    this.cancel();
    this.listeners.dispose();
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.pending.cancel();
  }

  private follow({ contentChanges }: vscode.TextDocumentChangeEvent): void {
    this.cancel();
    for (const { range, rangeOffset, rangeLength, text } of contentChanges) {
      if (rangeOffset + rangeLength <= this.offset) {
        this.offset += text.length - rangeLength;
      } else if (rangeOffset <= this.offset && range.isSingleLine) {
        this.offset = rangeOffset;
      } else if (rangeOffset <= this.offset) {
        this.view.end();
        return;
      }
    }
    // A half-typed line has no slice. The last one stays until the line can be read again.
    this.timer = setTimeout(() => {
      this.refresh().catch(() => {
        this.view.end();
      });
    }, PAUSE_MS);
  }
}
