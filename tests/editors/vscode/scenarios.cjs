// What a user does in VS Code. ../test_vscode.py starts it. The project is not trusted until the end.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { Workbench, becomes, eventually, texts } = require("./workbench.cjs");

const DIMMED = "0.3";
const FADED = "0.667";
const SAMPLES = [
  {
    file: "pick.mlir",
    header: "func.func",
    rest: ["memref.store", "memref.dealloc", "%late", "return"],
  },
  {
    file: "pick.ll",
    header: "define",
    rest: ["store", "call", "%late", "ret", "declare", "declare"],
  },
];

const inProject = (name) => path.join(process.env.IRLS_PROJECT, name);
let code;
let hasFailed = false;

function configure(settings) {
  fs.mkdirSync(inProject(".vscode"), { recursive: true });
  const all = { "irls.path": inProject("own-irls"), ...settings };
  fs.writeFileSync(inProject(".vscode/settings.json"), JSON.stringify(all));
}

const starts = () => fs.readFileSync(inProject("starts"), "utf8").length;

before(async () => {
  fs.writeFileSync(inProject("starts"), "");
  const launcher = '#!/bin/sh\nprintf . >> "$(dirname "$0")/starts"\nexec irls "$@"\n';
  fs.writeFileSync(inProject("own-irls"), launcher, { mode: 0o755 });
  configure({});
  code = await Workbench.launch();
  await code.load();
});
after(() => code?.browser.close());

/** They share one window, so after a failure the rest would only wait out their timeouts. */
function scenario(name, run) {
  test(name, async (context) => {
    if (hasFailed) return context.skip();
    hasFailed = true;
    await run().finally(() => code.screenshot(`end ${name}`));
    await code.reset();
    hasFailed = false;
  });
}

const language = () => texts(code.page.locator('[id="status.editor.mode"]'));

scenario("logs: only a dump gets a language, and starts the server", async () => {
  await code.open("build.log");
  await code.command("Developer: Show Running Extensions");
  await code.page.locator(".runtime-extensions-editor .name", { hasText: "irls" }).waitFor();
  await code.open("build.log");
  assert.deepEqual([await language(), starts()], [["Log"], 0]);
  await code.open("pipeline.log");
  await becomes(language, ["LLVM IR"]);
  await code.lenses
    .filter({ hasText: /After.InstSimplifyPass.▶/ })
    .first()
    .waitFor();
  fs.writeFileSync(
    inProject("saved.txt"),
    "// -----// IR Dump After CSE (cse) //----- //\nmodule {}\n",
  );
  await code.open("saved.txt");
  await becomes(language, ["MLIR"]);
});

for (const { file, header, rest } of SAMPLES) {
  scenario(`${file}: a diagnostic, a lens, a hover, a slice and a fix`, async () => {
    const { page } = code;
    await code.open(file);
    await code.editor.locator(".squiggly-warning").waitFor();
    await becomes(() => code.linesAt(FADED), ["%unused"]);

    await code.lenses.filter({ hasText: /%the\.buffer.→.%heap.*%stack/ }).click();
    const peeked = page.locator(".peekview-widget .referenceMatch .highlight");
    await becomes(() => texts(peeked), ["%heap", "%stack"]);
    await code.screenshot(`${file} peek`);
    await page.keyboard.press("Escape");

    await code.goTo(5, 5);
    await page.keyboard.press("Control+K");
    await page.keyboard.press("Control+I");
    const hover = page.locator(".monaco-hover", { hasText: "Underlying objects" });
    await hover.waitFor();
    await code.screenshot(`${file} hover`);
    await hover.getByText("line 3").click();
    await code.cursorIs(3, 1);

    await code.goTo(5, 5);
    await code.codeAction("Backward slice of %the.buffer");
    await becomes(() => code.linesAt(DIMMED), ["%unused", "%twice", ...rest]);
    await becomes(() => texts(code.sliceStatus), ["Backward slice of %the.buffer: 4 lines"]);
    await code.screenshot(`${file} slice`);
    await page.keyboard.press("Escape");
    await becomes(() => code.linesAt(DIMMED), []);

    await code.goTo(4, 5);
    await code.codeAction(/(Remove|Delete).*%unused/);
    await eventually(async () => assert.doesNotMatch(String(await code.lines()), /%unused/));
    await becomes(() => code.linesAt(FADED), []);
    await code.goTo(8, 3);
    await code.codeAction("Ignore use-after-free");
    await code.editor.locator(".squiggly-warning").waitFor({ state: "detached" });
  });

  scenario(`${file}: highlighting, words and comments`, async () => {
    await code.open(file);
    const colour = (text) =>
      code.editor
        .locator(".view-line span > span", { hasText: text })
        .first()
        .evaluate((token) => getComputedStyle(token).color);
    const kinds = [header, "@pick", "%flag", "i1"];
    await becomes(async () => new Set(await Promise.all(kinds.map(colour))).size, kinds.length);

    await code.goTo(5, 9);
    await code.page.keyboard.press("Control+D");
    await code.page.keyboard.insertText("%p");
    await code.page.keyboard.press("Control+/");
    await eventually(async () =>
      assert.match((await code.lines())[4], file.endsWith(".ll") ? /^; %p = / : /^\/\/ %p = /),
    );
  });
}

const TYPED = [
  {
    file: "typed.mlir",
    source: "func.func @f_old(%m: memref<f32>) {\n  memref.dealloc %m : memref<f32>\n}\n",
    right: ["call @f", "cf.br ^exit", "memref.alloc", "acme.use %m : memref", "return"],
    partial: ["%v = load", "%v = memref.load"],
  },
  {
    file: "typed.ll",
    source: "define void @f_old(i1 %c1) {\nloop.header:\n  br label %loop.header\nexit:\n}\n",
    right: ["br label %loop", "br label %e", "%x = xor i1 1, %c", "cleanup", "ret void"],
    partial: ["br label %loop.h", "br label %loop.header"],
  },
];

for (const { file, source, right, partial } of TYPED) {
  scenario(`${file}: Enter keeps what was typed, and Tab completes`, async () => {
    const { keyboard } = code.page;
    fs.writeFileSync(inProject(file), source.replace(/}\n$/, "\n}\n"));
    await code.open(file);
    const start = source.split("\n").length - 1;
    await code.goTo(start, 1);
    const withoutHint = (line) => line.replace(/^\d+: /, "");
    const written = async () => (await code.lines()).slice(start - 1, -1).map(withoutHint);
    const answer = code.suggestions.locator(
      '.monaco-list-row:visible, :text("No suggestions"):visible',
    );
    for (const [index, line] of right.entries()) {
      await keyboard.type(line, { delay: 30 });
      // With the list open, whether or not it has anything to offer.
      await keyboard.press("Escape");
      await keyboard.press("Control+Space");
      await answer.first().waitFor();
      await keyboard.press("Enter");
      await code.cursorIs(start + index + 1, "\\d+");
    }
    await becomes(written, right);
    await keyboard.type(partial[0], { delay: 100 });
    const first = code.suggestions.locator(".monaco-list-row.focused .label-name");
    await becomes(() => texts(first), [partial[1].split(" ").at(-1)]);
    await keyboard.press("Tab");
    await becomes(written, [...right, partial[1]]);
  });
}

scenario("an error has a quick fix", async () => {
  const source = "func.func @f(%x: i32) -> i32 {\n  return %x : i64\n}\n";
  fs.writeFileSync(inProject("slip.mlir"), source);
  await code.open("slip.mlir");
  await code.editor.locator(".squiggly-error").waitFor();
  await code.goTo(2, 11);
  await code.codeAction(/Change the type to .?i32/);
  await becomes(async () => (await code.lines())[1], "return %x : i32");
  await code.editor.locator(".squiggly-error").waitFor({ state: "detached" });
});

scenario("Fix All is in the Command Palette", async () => {
  await code.open("pick.ll");
  await becomes(() => code.linesAt(FADED), ["%unused"]);
  await code.command("irls: Fix All");
  await eventually(async () => assert.doesNotMatch(String(await code.lines()), /%unused/));
});

scenario("a mistake in irls.toml is on its line and in the status item", async () => {
  await code.open("pick.ll");
  fs.writeFileSync(inProject("irls.toml"), "version = 1\n\nignor = []\n");
  await becomes(() => texts(code.status), ["irls: mistake in irls.toml:3"]);
  assert.equal(await code.notifications.filter({ hasText: "irls.toml" }).count(), 0);
  await code.status.click();
  await code.cursorIs(3, 11);
  await code.editor.locator(".squiggly-error").waitFor();
  await code.screenshot("mistake");
  fs.writeFileSync(inProject("irls.toml"), "version = 1\n\nignore = []\n");
  await code.editor.locator(".squiggly-error").waitFor({ state: "detached" });
  await code.open("pick.ll");
  await becomes(() => texts(code.status), ["irls"]);
});

scenario("a slice follows edits, and ends with its line", async () => {
  await code.open("pick.ll");
  await code.goTo(6, 5);
  await code.command("irls: Forward Slice");
  await eventually(async () => assert.ok((await code.linesAt(DIMMED)).includes("%unused")));
  await code.goTo(1, 1);
  await code.page.keyboard.insertText("; a new first line\n");
  await code.goTo(7, 29);
  await code.page.keyboard.insertText("\n%more = fneg float %twice\n%apart = fneg float %x");
  await eventually(async () => {
    const dimmed = await code.linesAt(DIMMED);
    assert.deepEqual(
      ["%twice", "%more", "%apart"].filter((name) => dimmed.includes(name)),
      ["%apart"],
    );
  });
  await code.goTo(7, 1);
  await code.page.keyboard.press("Control+Shift+K");
  await becomes(() => code.linesAt(DIMMED), []);
});

scenario("aliases are marked and listed, and follow edits", async () => {
  const { page } = code;
  const rows = page.locator(".panel .monaco-list-row");
  const listed = async () =>
    (await texts(rows.locator(".label-name"))).map((text) => text.split(":")[0]);
  const remarks = () =>
    code.editor.locator(".view-line span").evaluateAll((parts) =>
      parts
        .map((part) =>
          /^"(must|partial|may)\b[^:]*/.exec(getComputedStyle(part, "::after").content),
        )
        .flatMap((found) => (found ? [found[0].slice(1).replace(/\s/g, " ")] : []))
        .sort(),
    );
  await code.open("overlap.ll");
  await code.goTo(4, 4);
  await code.codeAction("Accesses that may alias this store");
  await becomes(listed, ["4", "5", "6", "7", "9"]);
  await becomes(remarks, ["may", "must", "must, against a promise", "partial"]);
  await code.screenshot("aliases");
  await rows.filter({ hasText: "are arguments" }).click();
  await code.cursorIs(7, "\\d+");

  await code.goTo(1, 35);
  await page.keyboard.insertText("noalias\n");
  await becomes(listed, ["5", "6", "7", "10"]);
  await page.keyboard.press("Escape");
  await becomes(remarks, []);
  await page.locator(".panel").getByText("Put the cursor on an access").waitFor();
  await code.command("View: Toggle Panel Visibility");
});

scenario("a reproducer opens in a new editor", async () => {
  await code.open("pick.mlir");
  await code.goTo(6, 5);
  await code.codeAction("Extract reproducer of %twice");
  await code.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
  await eventually(async () => assert.match(String(await code.lines()), /return %twice : f32/));
  await becomes(() => texts(code.page.locator('[id="status.editor.mode"]')), ["MLIR"]);
});

scenario("a dump's lens opens the difference", async () => {
  await code.open("passes.ll");
  await code.lenses.filter({ hasText: /What.changed/ }).click();
  const difference = code.page.locator(".monaco-diff-editor");
  await difference.locator(".line-delete").first().waitFor();
  const tab = await texts(code.page.locator(".tab.active"));
  assert.match(tab[0], /SROAPass.*↔.*InstSimplifyPass/);
  assert.match(String(await texts(difference.locator(".editor.original .view-line"))), /add i32/);
});

async function openPipeline(line, column) {
  await code.open("pipeline.log");
  await becomes(language, ["LLVM IR"]);
  await code.goTo(line, column);
}

const activeTab = async () => (await texts(code.page.locator(".tab.active")))[0];

scenario("dumps: a history is a list to jump through", async () => {
  await openPipeline(11, 3);
  await code.command("irls: History of This Operation");
  const rows = code.page.locator(".panel .monaco-list-row");
  // The rows show before the current one is selected, which would take the focus from a click.
  await rows.and(code.page.locator(".selected.focused")).waitFor();
  await rows.filter({ hasText: "LICMPass: moved" }).click();
  await code.cursorIs(60, 3);
  await code.screenshot("history");
  await code.page.keyboard.press("ArrowUp");
  await code.page.keyboard.press("Enter");
  await code.cursorIs(46, 3);
  assert.equal(await rows.count(), 4);
  await code.command("View: Toggle Panel Visibility");
});

scenario("dumps: blame follows the keys that step through the changes", async () => {
  await openPipeline(11, 3);
  const margin = () =>
    code.editor.locator(".view-line span span").evaluateAll((parts) =>
      parts
        .map((part) =>
          getComputedStyle(part, "::before")
            .content.replace(/[\s"]+/g, " ")
            .trim(),
        )
        .filter((label) => /Pass/.test(label)),
    );
  await code.page.keyboard.press("Alt+]");
  await code.cursorIs(46, 3);
  await code.command("irls: Toggle Blame");
  await becomes(margin, ["~ InstSimplifyPass"]);
  await code.screenshot("blame");
  await code.page.keyboard.press("Alt+]");
  await code.page.keyboard.press("Alt+]");
  await code.cursorIs(94, 3);
  await becomes(margin, ["> LICMPass"]);
  await code.command("irls: Go to the Pass That Last Changed This Line");
  await code.cursorIs(60, 3);
  await code.lenses.filter({ hasText: /◀.After.InstSimplifyPass/ }).waitFor();
  await code.screenshot("blame in a loop");
  await code.command("irls: Toggle Blame");
  await becomes(margin, []);
  await code.page.keyboard.press("Alt+[");
  await code.cursorIs(46, 3);
});

scenario("dumps: a folder is one pipeline", async () => {
  await code.open("model.1.input.mlir");
  await code.lenses.filter({ hasText: /After.flow.▶/ }).waitFor();
  await code.goTo(5, 5);
  await code.page.keyboard.press("Alt+]");
  await code.cursorIs(4, 5);
  assert.match(await activeTab(), /model.3.flow/);
  await code.lenses.filter({ hasText: /What.changed/ }).click();
  await eventually(async () => assert.match(await activeTab(), /abi.*↔.*flow/));
  await code.page.locator(".monaco-diff-editor .line-delete").first().waitFor();
});

scenario("dumps: any two functions or files compare", async () => {
  await openPipeline(5, 3);
  await code.command("irls: Select Function for Compare");
  await code.goTo(94, 3);
  await code.command("irls: Compare with Selected Function");
  await eventually(async () => assert.match(await activeTab(), /log:3.*↔.*log:92/));
  await code.page.locator(".monaco-diff-editor .line-delete").first().waitFor();
  await code.screenshot("two functions");
  await code.open("model.1.input.mlir");
  const other = code.page.getByRole("treeitem", { name: "model.3.flow.mlir" });
  await other.click({ modifiers: ["Control"] });
  await other.click({ button: "right" });
  const entry = code.page.getByRole("menuitem", { name: "Compare IR Files" });
  await eventually(async () => {
    await entry.click({ timeout: 2000 });
    await code.page
      .locator(".tab.active", { hasText: /input.mlir.↔.model.3/ })
      .waitFor({ timeout: 5000 });
  });
});

scenario("dumps: a reproducer leaves out debug information", async () => {
  const source = 'func.func @f() {\n  %c = arith.constant 1 : i8 loc("k.py":3:1)\n  return\n}\n';
  fs.writeFileSync(inProject("located.mlir"), source);
  await code.open("located.mlir");
  await code.goTo(2, 4);
  await code.codeAction("without debug information");
  await eventually(async () => {
    const lines = await code.lines();
    assert.ok(lines.includes("return %c : i8") && lines.includes("%c = arith.constant 1 : i8"));
  });
});

scenario("a graph's node goes to its line", async () => {
  await code.open("pick.mlir");
  await code.goTo(5, 5);
  await code.codeAction("Provenance graph of %the.buffer");
  const objects = code.graph.locator(".node.object");
  await becomes(() => objects.count(), 2);
  await objects.filter({ hasText: "%stack" }).click();
  await code.cursorIs(3, 3);
});

scenario("a slice's graph is of the slice that is showing", async () => {
  await code.open("pick.ll");
  await code.goTo(3, 5);
  await code.command("irls: Forward Slice");
  await code.sliceStatus.waitFor();
  await code.command("irls: Slice Graph");
  const lines = () => texts(code.graph.locator(".node .line"));
  await becomes(lines, ["3:", "5:", "7:", "9:", "10:"]);
  await code.graph.getByRole("button", { name: "memory" }).click();
  await becomes(lines, ["3:", "5:", "7:"]);
  await code.graph.getByRole("button", { name: "memory" }).click();
});

scenario("IR in a graph stays text", async () => {
  const name = '%"<img src=x><b>&amp;"';
  const source = `define i8 @f(i8 %x) {\n  ${name} = add i8 %x, 1\n  ret i8 ${name}\n}\n`;
  fs.writeFileSync(inProject("markup.ll"), source);
  await code.open("markup.ll");
  await code.goTo(2, 4);
  await code.command("irls: Slice Graph");
  await becomes(
    () => texts(code.graph.locator(".root tspan")),
    ["2:", `${name} = add i8`, "%x, 1"],
  );
  assert.deepEqual(await texts(code.graph.locator("h1")), [`Backward slice of ${name}`]);
  assert.equal(await code.graph.locator("img, b").count(), 0);
});

scenario("a function's lens opens its memory chart, whose rows go to their lines", async () => {
  await code.open("decode.mlir");
  await code.lenses.filter({ hasText: /peak.256\.5.KiB,.32.MiB.allocated/ }).click();
  const row = (text) => code.graph.locator("g[data-line]", { hasText: text }).first();
  await row("%window:").waitFor();
  await code.screenshot("memory chart");
  await row("%window:").click();
  await code.cursorIs(14, 5);
  await code.goTo(2, 1);
  await code.page.keyboard.press("Enter");
  await becomes(() => row("%window:").getAttribute("data-line"), "15");
  await row("copy %cache to %window").press("Enter");
  await code.cursorIs(15, 5);
});

scenario("IR in a memory chart stays text", async () => {
  const source = 'define void @"<b>f"() {\n  %"<img src=x>" = alloca i8\n  ret void\n}\n';
  fs.writeFileSync(inProject("marked-stack.ll"), source);
  await code.open("marked-stack.ll");
  await code.goTo(2, 4);
  await code.command("irls: Memory Chart");
  await code.graph.locator("text", { hasText: "<img src=x>" }).waitFor();
  assert.equal(await code.graph.locator("img, b").count(), 0);
});

scenario("settings apply without a restart", async () => {
  await code.open("pick.ll");
  await code.editor.locator(".squiggly-warning").waitFor();
  await code.lenses.first().waitFor();
  configure({ "irls.lenses.show": "none", "irls.rules.ignore": ["use-after-free"] });
  await becomes(() => code.editor.locator(".squiggly-warning").count(), 0);
  await becomes(() => code.lenses.count(), 0);
  configure({});
  await code.editor.locator(".squiggly-warning").waitFor();
});

scenario("the status item shows long work", async () => {
  const body = (number) =>
    `define i8 @f${number}(ptr %p) {\n  %v = load i8, ptr %p\n  ret i8 %v\n}\n`;
  fs.writeFileSync(
    inProject("long.ll"),
    Array.from({ length: 10_000 }, (_, n) => body(n)).join(""),
  );
  await code.open("long.ll");
  await code.status.filter({ hasText: /long\.ll/ }).waitFor();
});

scenario("only a trusted workspace chooses the program", async () => {
  await code.open("pick.ll");
  await code.lenses.first().waitFor();
  assert.equal(starts(), 0);
  await code.command("Workspaces: Manage Workspace Trust");
  await code.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await eventually(() => assert.ok(starts() > 0));
  await code.page.getByRole("button", { name: "Close Modal Editor" }).click();
});

scenario("only the user names a verifier, which reads the unsaved text", async () => {
  const verifier = { mlir: "foreign", llvm: "foreign" };
  configure({
    "irls.verifier.llvm": "foreign",
    "irls.verifier": verifier,
    "irls.irls": { verifier },
    "irls.lenses.show": "none",
  });
  await code.open("pick.mlir");
  await code.editor.locator(".squiggly-warning").waitFor();
  await becomes(() => code.lenses.count(), 0);
  await code.open("pick.ll");
  await code.goTo(1, 1);
  await code.page.keyboard.insertText("@refused = global i8 0\n");
  await code.editor.locator(".squiggly-error").waitFor();
  await code.goTo(1, 3);
  await code.page.keyboard.press("Control+K");
  await code.page.keyboard.press("Control+I");
  await code.page.locator(".monaco-hover", { hasText: "own-as: not under --strict" }).waitFor();
  await code.page.keyboard.press("Escape");
  await code.codeAction("Ignore external-verifier");
  await eventually(async () => assert.match((await code.lines())[0], /ignore.external-verifier/));
  assert.ok(!fs.existsSync(path.join(path.dirname(process.env.IRLS_LINK), "foreign-ran")));
  configure({});
});

scenario("the server restarts, and its log opens", async () => {
  await code.open("pick.ll");
  await becomes(() => texts(code.status), ["irls"]);
  const earlier = starts();
  await code.command("irls: Restart Server");
  await eventually(() => assert.ok(starts() > earlier));
  await code.command("irls: Show Log");
  await code.page
    .locator(".panel .view-line", { hasText: /own-irls.serve/ })
    .first()
    .waitFor();
});

scenario("a restart while the server is starting leaves one that works", async () => {
  const earlier = starts();
  await code.command("irls: Restart Server");
  await code.command("irls: Restart Server");
  await eventually(() => assert.ok(starts() > earlier + 1));
  await code.open("pick.mlir");
  await code.editor.locator(".squiggly-warning").waitFor();
});

scenario("a wrong irls.path is reported, and PATH is used", async () => {
  configure({ "irls.path": "bin/nothing" });
  await code.notifications.filter({ hasText: /"bin\/nothing".*Using .*irls/ }).waitFor();
  await code.open("pick.mlir");
  await code.editor.locator(".squiggly-warning").waitFor();
});

scenario("with no irls at all, it says how to install one", async () => {
  fs.rmSync(process.env.IRLS_LINK);
  await code.open("pick.ll");
  configure({ "irls.path": "" });
  await code.notifications.filter({ hasText: "pipx install" }).waitFor();
  await becomes(() => texts(code.status), ["irls: stopped"]);
});
