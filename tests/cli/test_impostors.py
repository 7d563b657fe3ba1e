"""A file that only passes for IR gets one error that names the cause."""

import bz2
import gzip
import lzma

import pytest

from irls.syntax.language import Language
from irls.text.span import Edit, Span
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot
from tests.support.command import UNDEFINED, UNDEFINED_LL, found, irls, write

SOURCES = {"a.mlir": UNDEFINED, "a.ll": UNDEFINED_LL}
MACHINE = "# Machine code for function f: IsSSA\n\nbb.0:\n  $eax = COPY %0:gr32\n  RET 0, $eax\n"
LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"


def prefixed(prefix, text):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


DISGUISES = [
    ("git lfs pull", lambda ir: LFS),
    ("gzip", lambda ir: gzip.compress(ir.encode())),
    ("xz", lambda ir: lzma.compress(ir.encode())),
    ("bzip2", lambda ir: bz2.compress(ir.encode())),
    ("zstd", lambda ir: b"\x28\xb5\x2f\xfd" + bytes(9)),
    ("machine IR", lambda ir: f"# RUN: llc\n--- |\n{prefixed('  ', ir)}...\n---\nname: f\n"),
    ("machine IR", lambda ir: "---\nname: f\nbody: |\n  bb.0:\n    $eax = COPY $edi\n...\n"),
    ("machine IR", lambda ir: "# *** IR Dump After Greedy (greedy) ***:\n" + MACHINE),
    ("timestamp", lambda ir: prefixed("2025-01-02T03:04:05.1234567Z ", "Run opt\n" * 3000 + ir)),
    ("timestamp", lambda ir: prefixed("test\tRun opt\t2025-01-02T03:04:05.1234567Z ", ir)),
    ("timestamp", lambda ir: prefixed("2025-01-02T03:04:05.123456Z 01O \x1b[0K", ir)),
    ("timestamp", lambda ir: "[Pipeline] {\n" + prefixed("03:04:05  ", ir) + "[Pipeline] }\n" * 30),
    ("timestamp", lambda ir: prefixed("[2025-01-02T03:04:05.123Z] ", ir)),
    (
        "a diff",
        lambda ir: f"Subject: x\n---\n a.ll | 4 +\n\ndiff --git a/a b/a\n{prefixed('+', ir)}",
    ),
    ("a diff", lambda ir: f"--- a\n+++ b\n@@ -1,4 +1,5 @@\n{prefixed(' ', ir)}+\n"),
    ("a diff", lambda ir: f"@@ -1,4 +0,0 @@\n{prefixed('-', ir)}"),
    ("a diff", lambda ir: prefixed(" ", ir).replace("   %y", "-  %y = old\n+  %y")),
    ("zero width space", lambda ir: "\u200b" + ir),
    ("colour codes", lambda ir: "\x1b[1;32m" + ir),
    ("colour codes", lambda ir: prefixed("\x1b[0m", ir)),
]


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize(("cause", "disguise"), DISGUISES)
def test_one_error_names_the_cause(name, cause, disguise):
    content = disguise(SOURCES[name])
    write({name: content})
    for path in (name, "-"):
        result = irls("check", "--format", "json", path, stdin=content)
        (finding,) = result.findings
        assert (result.status, finding["rule"]) == (1, "syntax")
        assert cause in finding["message"]


@pytest.mark.parametrize(
    "header",
    [
        "define dso_local noundef i32 @square(int)(i32 noundef %0)",
        "define void @run()()",
        "define i64 @std::vector<int>::size() const(ptr %0)",
        "define i32 @int twice<int>(int)(i32 %0)",
        "define void @<T as core::ops::Drop>::drop(ptr %0)",
        "define ptr @operator new(unsigned long)(i64 %0)",
    ],
)
def test_demangled_names_are_one_error(header):
    function = header + " {\n  unreachable\n}\n"
    (finding,) = irls("check", "--format", "json", "-", stdin=UNDEFINED_LL + function * 2).findings
    assert (finding["line"], "Demangle" in finding["message"]) == (5, True)


@pytest.mark.parametrize(
    "above",
    [
        prefixed("; ", LFS + MACHINE + "diff --git a/a b/a\n\u200b\x1b[0m\n"),
        f"/*\n{LFS}diff --git a/a b/a\n*/\n",
        '@s = constant [43 x i8] c"\u200b\ndiff --git a/a b/a\ndefine void @a::b()\n"\n',
        'declare void @"square(int)"(i32)\ndeclare void @take(void (i32)*, i32 (i8)*)\n',
        "2025-01-02 03:04:05 compiling\n" * 50,
        "\x1b[1mwarning:\x1b[0m slow\n+ declare -x CC\n=======\n",
        f"{MACHINE}--- a\n+++ b\n; *** IR Dump After SROAPass on undefined ***\n",
    ],
)
def test_ir_that_only_holds_such_text_is_read(above):
    write({"a.ll": above + UNDEFINED_LL})
    assert found("a.ll") == [("a.ll", "undefined-name")]


def test_the_error_comes_and_goes_with_an_edit():
    def rules(snapshot):
        return [one.rule for one in document_findings(snapshot, ["syntax", "undefined-name"])]

    hidden = Snapshot.of(UNDEFINED, Language.MLIR).edited(Edit(Span(0, 0, 0, 0), "\u200b"))
    assert rules(hidden) == ["syntax"]
    assert rules(hidden.edited(Edit(Span(0, 0, 0, 1), ""))) == ["undefined-name"]


@pytest.mark.parametrize(
    "command",
    [
        "slice a.ll:1:1",
        "explain a.ll:1:1",
        "facts a.ll",
        "check --ignore syntax a.ll",
        "check --select dead-value a.ll",
        "check --diff a.ll",
    ],
)
def test_a_run_without_syntax_errors_names_the_cause(command):
    write({"a.ll": LFS})
    result = irls(*command.split())
    assert (result.status, "Git LFS" in result.err) == (2, True)
