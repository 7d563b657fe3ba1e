// The panel that holds the graph of a slice or of a pointer's provenance.

import * as vscode from "vscode";
import { type Click, drawingOf } from "./drawing";
import { type Place, toPosition } from "./place";
import type { Graph } from "./protocol";
import { type Query, Trace, type TraceView } from "./trace";
import { openPanel } from "./webviews";

const PAGE = `
  <header>
    <h1></h1><span id="notes"></span>
    <span id="legend"><span class="object">object</span></span><button id="fit">Fit</button>
  </header>
  <svg><defs></defs><g id="scene"></g></svg>`;

export class GraphPanel implements TraceView, vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private trace: Trace | undefined;
  private graph: Graph | undefined;
  private column: vscode.ViewColumn | undefined;
  private readonly hiddenKinds = new Set<string>();

  constructor(private readonly assets: vscode.Uri) {}

  async show(place: Place, query: Query): Promise<boolean> {
    this.trace?.dispose();
    this.graph = undefined;
    this.column = vscode.window.activeTextEditor?.viewColumn;
    const trace = (this.trace = new Trace(place, query, this));
    try {
      return await trace.refresh();
    } finally {
      if (trace === this.trace) this.revealOrEnd();
    }
  }

  draw(graph: Graph): void {
    this.graph = graph;
    this.panel ??= this.open();
    this.panel.title = graph.title;
    this.send();
  }

  end(): void {
    this.trace?.dispose();
    this.panel?.dispose();
    this.trace = this.graph = this.panel = undefined;
  }

  dispose(): void {
    this.end();
  }

  private revealOrEnd(): void {
    if (this.graph) this.panel?.reveal(undefined, true);
    else this.end();
  }

  private open(): vscode.WebviewPanel {
    const panel = openPanel("graph", this.assets, PAGE);
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.end();
    });
    // The page loads anew each time that its tab comes to the front.
    panel.webview.onDidReceiveMessage((message: "ready" | Click) => {
      if (message === "ready") this.send();
      else if ("node" in message) this.goTo(message.node);
      else this.toggle(message.kind);
    });
    return panel;
  }

  private send(): void {
    if (this.graph) void this.panel?.webview.postMessage(drawingOf(this.graph, this.hiddenKinds));
  }

  private toggle(kind: string): void {
    if (!this.hiddenKinds.delete(kind)) this.hiddenKinds.add(kind);
    this.send();
  }

  private goTo(id: number): void {
    const node = this.graph?.nodes[id];
    if (!node || !this.trace) return;
    const start = toPosition(node.range.start);
    const options = { viewColumn: this.column, selection: new vscode.Range(start, start) };
    void vscode.window.showTextDocument(this.trace.document, options);
  }
}
