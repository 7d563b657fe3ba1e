import pytest

from irls.syntax.headers import read_dump
from irls.syntax.language import Language, language_of_text

MLIR = "// -----// IR Dump {} //----- //"
OPTIONS = "{passes=f(g) limit=" + "9" * 20_000 + "}"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (MLIR.format("After CSE (cse)"), ("after", "CSE", "", "")),
        (MLIR.format("After CSE Failed (cse)"), ("after", "CSE", "", "")),
        (MLIR.format("Before CSEPass: cse"), ("before", "CSEPass", "", "")),
        (MLIR.format("After a::b<c>: d{e=f(g) h=1}"), ("after", "a::b<c>", "", "")),
        pytest.param(MLIR.format(f"After P: p{OPTIONS}"), ("after", "P", "", ""), id="long"),
        (
            MLIR.format("After P Failed: p{a=1} ('func.func' operation: @f)"),
            ("after", "P", "@f", ""),
        ),
        (MLIR.format("After P (p) ('builtin.module' operation)"), ("after", "P", "", "")),
        (
            MLIR.format("After (anonymous namespace)::P ()"),
            ("after", "(anonymous namespace)::P", "", ""),
        ),
        ("; *** IR Dump After InlinerPass on (f) ***", ("after", "InlinerPass", "(f)", "")),
        ("; *** IR Dump Before 12-GVNPass on f ***", ("before", "GVNPass", "f", "")),
        (
            "; *** IR Dump After P on [module] (invalidated) ***",
            ("after", "P", "[module]", "invalidated"),
        ),
        ("*** IR Dump After P on f omitted because no change ***", ("log", "P", "f", "unchanged")),
        ("*** IR Dump After P on f filtered out ***", ("log", "P", "f", "filtered")),
        (
            "*** IR Pass PassManager<Loop> invalidated ***",
            ("log", "PassManager<Loop>", "", "ignored"),
        ),
        ("*** IR Deleted After P on f ***", ("log", "P", "f", "invalidated")),
        (
            "*** IR Dump After Act on it (act) *** (function: f)",
            ("after", "Act on it (act)", "f", ""),
        ),
        ("# *** IR Dump After Greedy (greedy) ***:", ("after", "Greedy (greedy)", "", "")),
        ("\x1b[1m;\xa0*** IR Dump After\xa0P on f ***\x1b[0m", ("after", "P", "f", "")),
        ("*** Final LLVM Code input to ISel ***", ("before", "ISel", "", "")),
        ("; *** Dump of Module IR Before Last Pass P Started ***", ("before", "P", "", "")),
    ],
)
def test_a_header_gives_its_pass_and_subject(line, expected):
    dump = read_dump(line)
    assert (dump.when, dump.pass_name, dump.subject, dump.outcome) == expected


@pytest.mark.parametrize("line", ["// CHECK: IR Dump After CSE", "*** Bad machine code ***"])
def test_other_lines_are_no_headers(line):
    assert read_dump(line) is None


@pytest.mark.parametrize(
    ("log", "header", "language"),
    [
        ("build.sh (release)", "; *** IR Dump After P on f ***", Language.LLVM),
        ("; configured", MLIR.format("After CSE (cse)"), Language.MLIR),
    ],
)
def test_the_first_header_of_a_log_gives_its_language(log, header, language):
    assert language_of_text([*[log] * 3000, header]) is language
