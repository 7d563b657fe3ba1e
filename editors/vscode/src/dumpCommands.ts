// The commands for pass dumps: history, blame, stepping and differences.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import { BlameMargin } from "./blame";
import { Differences } from "./differences";
import { HistoryList } from "./history";
import { plain } from "./messages";
import { at, type Place, placeOf, toRange } from "./place";
import type { At, Requests, Side } from "./protocol";
import type { Server } from "./server";

const STATUS_MS = 6000;
const IR_FILES = { "MLIR and LLVM IR": ["mlir", "ll", "log", "txt"], "All files": ["*"] };

export function dumpCommands(
  context: vscode.ExtensionContext,
  server: Server,
): Record<string, (...given: never[]) => unknown> {
  const differences = new Differences();
  const history = new HistoryList();
  const margin = new BlameMargin((place, token) => server.request("irls/blame", at(place), token));
  let selected: Side | undefined;
  let steps = Promise.resolve();
  let status: vscode.Disposable | undefined;
  context.subscriptions.push(differences, history, margin);

  function say(text: string): void {
    status?.dispose();
    status = vscode.window.setStatusBarMessage(plain(text), STATUS_MS);
  }

  async function ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
  ): Promise<NonNullable<Requests[Method][1]>> {
    const answer = await server.requestWithProgress(method, params);
    if (!answer) throw new Error("this is not a file of MLIR or LLVM IR");
    return answer;
  }

  /** A key that is pressed again steps on from where the last press ends. */
  function step(direction: "next" | "previous"): Promise<void> {
    const taken = steps.then(async () => {
      const { title, location } = await ask("irls/dumpStep", { ...at(await placeOf()), direction });
      await goTo(location);
      say(title);
    });
    steps = taken.catch(() => undefined);
    return taken;
  }

  async function compare(other: Side, side: Side, { document }: Pick<Place, "document">) {
    await differences.show(await ask("irls/compare", { ...side, other }), document.languageId);
  }

  return {
    "irls.showDumpDiff": async (argument?: At | vscode.Uri) => {
      const place = await placeOf(argument);
      await differences.show(await ask("irls/dumpDiff", at(place)), place.document.languageId);
    },
    "irls.showHistory": async (argument?: At | vscode.Uri) => {
      await history.show(await ask("irls/history", at(await placeOf(argument))));
    },
    "irls.toggleBlame": async () => {
      if (margin.isOn) {
        margin.hide();
        return;
      }
      const place = await placeOf();
      margin.show(place.document, await ask("irls/blame", at(place)));
    },
    "irls.goToBlamedPass": async () => {
      const place = await placeOf();
      const { lines } = await ask("irls/blame", at(place));
      const blamed = lines.find(({ line }) => line === place.position.line);
      if (!blamed) throw new Error("there is no operation on this line");
      await goTo(blamed.location);
      say(blamed.summary);
    },
    "irls.nextChange": () => step("next"),
    "irls.previousChange": () => step("previous"),
    "irls.selectForCompare": async () => {
      selected = at(await placeOf());
      await vscode.commands.executeCommand("setContext", "irls.hasSelectedFunction", true);
      say("Go to the other function, and run irls: Compare with Selected Function");
    },
    "irls.compareWithSelected": async () => {
      if (!selected) throw new Error("first run Select Function for Compare in the other function");
      const place = await placeOf();
      await compare(selected, at(place), place);
    },
    // The Explorer gives the file that was clicked, and then all that are selected.
    "irls.compareFiles": async (clicked?: vscode.Uri, chosen?: unknown) => {
      const [first, second] = Array.isArray(chosen) ? (chosen as vscode.Uri[]) : [];
      const later = second ?? clicked ?? (await placeOf()).document.uri;
      const earlier = second ? first : await chooseFile(later);
      if (!earlier) return;
      const document = await vscode.workspace.openTextDocument(later);
      await compare(whole(earlier), whole(later), { document });
    },
  };
}

function whole(uri: vscode.Uri): Side {
  return { textDocument: { uri: uri.toString() } };
}

async function chooseFile(near: vscode.Uri): Promise<vscode.Uri | undefined> {
  const defaultUri = near.scheme === "file" ? vscode.Uri.joinPath(near, "..") : undefined;
  const title = "The earlier file, to compare this one with";
  return (await vscode.window.showOpenDialog({ title, defaultUri, filters: IR_FILES }))?.[0];
}

async function goTo({ uri, range }: lsp.Location): Promise<void> {
  const { start } = toRange(range);
  const selection = new vscode.Range(start, start);
  const editor = await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
}
