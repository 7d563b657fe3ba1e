// The status bar item: whether the server runs, and what it is working on.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import { plain } from "./messages";

type Progress = lsp.WorkDoneProgressBegin | lsp.WorkDoneProgressReport | lsp.WorkDoneProgressEnd;
type Health = "starting" | "running" | "stopped";

export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status");
  private readonly listener = vscode.window.onDidChangeActiveTextEditor(() => {
    this.draw();
  });
  private readonly work = new Map<lsp.ProgressToken, string>();
  private health: Health = "starting";

  constructor(private readonly selector: vscode.DocumentSelector) {
    this.item.name = "irls";
    this.draw();
  }

  setHealth(health: Health): void {
    this.health = health;
    this.work.clear();
    this.draw();
  }

  report(token: lsp.ProgressToken, progress: Progress): void {
    if (progress.kind === "end") {
      this.work.delete(token);
    } else {
      const share = progress.percentage === undefined ? "" : ` ${progress.percentage}%`;
      this.work.set(token, plain(progress.message ?? "working") + share);
    }
    this.draw();
  }

  dispose(): void {
    this.item.dispose();
    this.listener.dispose();
  }

  private draw(): void {
    const { item } = this;
    const [work] = this.health === "starting" ? ["starting"] : this.work.values();
    const stopped = this.health === "stopped";
    if (stopped) item.text = "$(warning) irls: stopped";
    else item.text = work ? `$(sync~spin) irls: ${work}` : "$(check) irls";
    item.tooltip = stopped ? "Start irls" : "Show the log of irls";
    item.command = stopped ? "irls.restart" : "irls.showLog";
    const document = vscode.window.activeTextEditor?.document;
    if (work || (document && vscode.languages.match(this.selector, document))) item.show();
    else item.hide();
  }
}
