"""`irls alias` against what C and C++ programs find when they compare their pointers."""

import re
from pathlib import Path

import pytest

from irls.features.aliases.pairs import ask_pairs
from irls.syntax.language import Language
from irls.text.span import Position
from irls.workspace.snapshot import Snapshot
from tests.differential.pointer_programs import survey
from tests.differential.verdicts import tool
from tests.support.requirements import program

MARKED = sorted((Path(__file__).parent / "whole_programs").glob("*.c*"))
MARK = re.compile(r"call void @is_(\w+)\(ptr noundef (.+), ptr noundef ([^)]+)\)")


def test_no_run_contradicts_an_answer():
    program("clang-22")
    counts, wrong = survey(range(18))
    assert not wrong
    for result in ("no", "must"):
        assert counts["whole", result] > counts["alone", result] > 0


@pytest.mark.parametrize("path", MARKED, ids=lambda path: path.name)
def test_the_marks_are_met(path, tmp_path):
    compiler = program("clang++-22" if path.suffix == ".cpp" else "clang-22")
    tool(compiler, path, "-o", tmp_path / "program")
    assert tool(tmp_path / "program").stdout == ""
    module = tool(compiler, path, "-S", "-emit-llvm", "-o-").stdout
    marks = [(n, mark) for n, line in enumerate(module.split("\n")) if (mark := MARK.search(line))]
    pairs = [(Position(n, mark.start(2)), Position(n, mark.start(3))) for n, mark in marks]
    answers = ask_pairs(Snapshot.of(module, Language.LLVM), pairs, whole_program=True)
    assert len(marks) == len(re.findall(r"\bis_\w+\(", path.read_text()))
    missed = [
        (n + 1, mark[1], answer)
        for (n, mark), answer in zip(marks, answers, strict=True)
        if answer.result != mark[1]
    ]
    assert not missed
