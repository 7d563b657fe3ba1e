"""What origins say of two pointers, against runs of programs that print them."""

import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from irls.analysis.memory.summaries import memory_of
from irls.dialects import calls
from irls.dialects.constants import constant_integer
from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot
from tests.differential.origin_programs.generator import source
from tests.support.requirements import program

FOLDER = Path(__file__).parent / "origin_programs"
STAGES = ("-O0", "mem2reg", "llvm dialect")
RULES = ("use-after-free", "double-free", "invalid-free", "out-of-bounds", "uninitialized-read")


def output(*command, given=None):
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def compiled(path, folder):
    """Its IR, and for each mark's line whether the two pointers were equal, each time."""
    clang = program("clang++-22" if path.suffix == ".cpp" else "clang-22")
    flags = ("-w", f"-I{FOLDER}", "-Xclang", "-disable-O0-optnone", "-S", "-emit-llvm")
    output(clang, *flags, str(path), "-o", str(folder / "a.ll"))
    output(clang, str(folder / "a.ll"), "-o", str(folder / "a.out"))
    were_equal = defaultdict(set)
    for line, first, second in map(str.split, output(str(folder / "a.out")).splitlines()):
        were_equal[int(line)].add(first == second)
    return (folder / "a.ll").read_text(), were_equal


def at_stage(text, stage):
    if stage == "llvm dialect":
        imported = output(program("mlir-translate-22"), "--import-llvm", given=text)
        return Snapshot.of(imported, Language.MLIR)
    if stage != "-O0":
        text = output(program("opt-22"), "-S", f"-passes={stage}", given=text)
    return Snapshot.of(text, Language.LLVM)


def verdict(memory, first, second):
    origins = memory.origins
    if origins.address(first)[:2] == origins.address(second)[:2]:
        return "same"
    ours, theirs = origins.of(first), origins.of(second)
    kinds = {memory.allocations.storage(one) for one in (*ours.objects, *theirs.objects)}
    is_known = ours.complete and theirs.complete and kinds <= {"stack", "heap", "global"}
    return "apart" if is_known and ours.objects.keys().isdisjoint(theirs.objects) else "either"


def marks(snapshot):
    """The line of each, what it says, and what irls says."""
    for view in snapshot.views():
        for op in view.body.graph.operations:
            name = calls.callee(op)
            if name in ("@same", "@apart", "@either"):
                memory = memory_of(view.body)
                line, first, second = (use.value for use in calls.arguments(op))
                yield constant_integer(line), name[1:], verdict(memory, first, second)


def contradicted(found, were_equal):
    return [
        line for line, _, said in found if said != "either" and were_equal[line] - {said == "same"}
    ]


@pytest.mark.parametrize("name", ["fields.c", "classes.cpp"])
def test_marks_are_proved(name, tmp_path):
    text, were_equal = compiled(FOLDER / name, tmp_path)
    for stage in STAGES:
        snapshot = at_stage(text, stage)
        found = list(marks(snapshot))
        assert {line for line, _, _ in found} == set(were_equal)
        assert not contradicted(found, were_equal), stage
        assert [line for line, marked, said in found if marked != said] == [], stage
        assert not document_findings(snapshot, RULES), stage


def test_no_run_contradicts_origins(tmp_path, seeds=range(25), stages=("-O0", "sroa")):
    (tmp_path / "a.c").write_text(source(seeds))
    text, were_equal = compiled(tmp_path / "a.c", tmp_path)
    for stage in stages:
        snapshot = at_stage(text, stage)
        found = list(marks(snapshot))
        assert not contradicted(found, were_equal), stage
        assert sum(said != "either" for _, _, said in found) > len(found) // 3
        assert not document_findings(snapshot, RULES), stage
