// The panel that lists the accesses which may alias the marked one, and their reasons.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import { toRange } from "./place";
import type { Aliased, Aliases } from "./protocol";

export const STYLES = {
  must: { colour: "charts.green", icon: "circle-large-filled", border: "solid" },
  partial: { colour: "charts.yellow", icon: "color-mode", border: "dashed" },
  may: { colour: "charts.blue", icon: "question", border: "dotted" },
  conflict: { colour: "charts.red", icon: "error", border: "solid" },
} as const;

export function styleOf(access: Aliased): keyof typeof STYLES {
  return access.conflict ? "conflict" : access.result;
}

class Row extends vscode.TreeItem {
  children: Row[] = [];

  constructor(uri: vscode.Uri, range: lsp.Range | undefined, text: string) {
    super(range ? `${String(range.start.line + 1)}: ${text}` : text);
    if (!range) return;
    const { start } = toRange(range);
    const options = { selection: new vscode.Range(start, start) };
    this.command = { title: "Go to", command: "vscode.open", arguments: [uri, options] };
  }
}

export class AliasList implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private rows: Row[] = [];
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView("irls.aliases", { treeDataProvider: this });

  fill(uri: vscode.Uri, aliases: Aliases): void {
    const marked = new Row(uri, aliases.range, aliases.title);
    marked.description = aliases.summary;
    marked.iconPath = new vscode.ThemeIcon("target");
    this.rows = [marked, ...aliases.accesses.map((access) => rowOf(uri, access))];
    this.changes.fire(undefined);
  }

  clear(): void {
    this.rows = [];
    this.changes.fire(undefined);
  }

  /** Opens the panel, and leaves the cursor in the editor. */
  async reveal(): Promise<void> {
    if (!this.rows.length) return;
    // It stays once it is there: if it went, VS Code would start a terminal in its place.
    await vscode.commands.executeCommand("setContext", "irls.hasListedAliases", true);
    await vscode.commands.executeCommand("irls.aliases.focus", { preserveFocus: true });
  }

  getChildren(row?: Row): Row[] {
    return row ? row.children : this.rows;
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.changes).dispose();
  }
}

function rowOf(uri: vscode.Uri, access: Aliased): Row {
  const row = new Row(uri, access.range, access.label);
  const { icon, colour } = STYLES[styleOf(access)];
  row.iconPath = new vscode.ThemeIcon(icon, new vscode.ThemeColor(colour));
  row.description = row.tooltip = access.explanation;
  row.collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
  row.children = access.reasons.map(({ ranges, message }) => new Row(uri, ranges[0], message));
  return row;
}
