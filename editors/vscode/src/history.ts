// The panel that lists what each pass did to an operation.

import * as vscode from "vscode";
import { plain } from "./messages";
import { toRange } from "./place";
import type { History, HistoryEntry } from "./protocol";

const ICONS: Record<HistoryEntry["kind"], [icon: string, colour?: string]> = {
  earliest: ["circle-outline"],
  created: ["diff-added", "charts.green"],
  changed: ["diff-modified", "charts.yellow"],
  moved: ["move", "charts.blue"],
  replaced: ["replace", "charts.purple"],
  deleted: ["diff-removed", "charts.red"],
  latest: ["circle-filled"],
};

export class HistoryList implements vscode.TreeDataProvider<HistoryEntry>, vscode.Disposable {
  private entries: HistoryEntry[] = [];
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView("irls.history", { treeDataProvider: this });

  /** Opens the panel with the focus in it, so that the arrow keys and Enter go through the list. */
  async show({ title, entries, current }: History): Promise<void> {
    this.entries = entries;
    this.view.message = plain(title);
    this.changes.fire(undefined);
    await vscode.commands.executeCommand("setContext", "irls.hasListedHistory", true);
    await vscode.commands.executeCommand("irls.history.focus");
    const entry = entries[current];
    if (entry) await this.view.reveal(entry, { focus: true });
  }

  getChildren(entry?: HistoryEntry): HistoryEntry[] {
    return entry ? [] : this.entries;
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem({ kind, summary, text, location }: HistoryEntry): vscode.TreeItem {
    const item = new vscode.TreeItem(summary);
    const [icon, colour] = ICONS[kind];
    item.iconPath = new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined);
    item.description = text;
    item.tooltip = `${summary}\n${text}`;
    const { start } = toRange(location.range);
    const options = { selection: new vscode.Range(start, start), preserveFocus: true };
    const uri = vscode.Uri.parse(location.uri);
    item.command = { title: "Go to", command: "vscode.open", arguments: [uri, options] };
    return item;
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.changes).dispose();
  }
}
