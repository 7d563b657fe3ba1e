"""The shared folder's faults are found, and its correct programs and real output stay quiet."""

import json
import re
import subprocess
import sys

import pytest

from tests.support.requirements import program, shared

_MARK = re.compile(r"want: ([a-z-]+)")
_MAY_BE_NOTED = "expected: no warning"


def findings(*arguments, text=None):
    command = [sys.executable, "-m", "irls", "check", "--no-cache", "--format", "json"]
    done = subprocess.run([*command, *arguments], input=text, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def test_each_marked_line_is_reported_and_no_other():
    files = [one for one in shared("cases/faulty").iterdir() if one.suffix in (".ll", ".mlir")]
    wanted = {
        (path.name, number, mark[1])
        for path in files
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if (mark := _MARK.search(line))
    }
    found = {(one["path"].split("/")[-1], one["line"], one["rule"]) for one in findings(*files)}
    assert wanted
    assert {one for one in found if one in wanted or one[2] != "memory-leak"} == wanted


@pytest.mark.parametrize(
    ("name", "level", "rules"),
    [
        ("strings.c", "-O0", ["out-of-bounds"] * 4),
        ("mismatched-free.cpp", "-O0", ["mismatched-free"] * 2),
        ("dangling-c-str.cpp", "-O1", ["use-after-free"]),
        ("dangling-c-str.cpp", "-O2", ["use-after-free"]),
        (
            "indirect.c",
            "-O0",
            ["double-free", "double-free", "invalid-free", "use-after-free", "use-after-free"],
        ),
    ],
)
def test_each_faulty_function_is_reported_once_it_is_compiled(name, level, rules):
    source = shared(f"cases/faulty/{name}")
    command = [program("clang-22"), "-w", level, "-S", "-emit-llvm", "-o", "-", source]
    found = findings("-", text=subprocess.check_output(command, text=True))
    assert sorted(one["rule"] for one in found if one["severity"] == "warning") == rules


def test_correct_cases_get_at_most_the_notes_that_they_allow():
    folder = shared("cases/correct")
    lenient = {path.name for path in folder.iterdir() if _MAY_BE_NOTED in path.read_text()}
    assert [
        one
        for one in findings(folder)
        if one["severity"] != "information"
        or not (one["rule"] == "memory-leak" or one["path"].split("/")[-1] in lenient)
    ] == []


def test_what_real_compilers_print_gets_only_notes_of_hidden_copies():
    assert {one["rule"] for one in findings(shared("compiled"))} == {"hidden-copy"}
