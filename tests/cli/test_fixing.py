import os
import subprocess
from pathlib import Path

import pytest

from irls.cli import fixing
from irls.text.span import Edit, Span
from tests.support.command import CLEAN, DEAD, UNDEFINED, irls, write
from tests.support.requirements import program

FIXED = DEAD.replace("  %unused = arith.addi %x, %x : i32\n", "")


def test_fix_removes_dead_values_once():
    write({"a.mlir": DEAD, "b.mlir": CLEAN})
    result = irls("check", "--fix")
    assert Path("a.mlir").read_text() == FIXED
    assert result.status == 0
    assert "Fixed 1 file." in result.err
    assert "Fixed 0 files." in irls("check", "--fix").err
    assert sorted(os.listdir()) == ["a.mlir", "b.mlir"]


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({}, "--ignore dead-value"),
        ({}, "--select syntax"),
        ({"irls.toml": 'ignore = ["dead-value"]'}, ""),
        ({"irls.toml": 'select = ["syntax"]'}, ""),
        ({"a.mlir": "// irls: ignore-file[dead-value]\n" + DEAD}, ""),
    ],
)
def test_a_rule_that_is_left_out_fixes_nothing(files, options):
    write({"a.mlir": DEAD} | files)
    irls("check", "--fix", *options.split())
    assert "%unused" in Path("a.mlir").read_text()


def test_line_ends_mark_stray_bytes_mode_and_links_survive():
    def saved(text):
        return b"\xef\xbb\xbf// caf\xe9 \x0c\n" + text.rstrip().replace("\n", "\r\n").encode()

    write({"real/a.txt": saved(DEAD)})
    os.chmod("real/a.txt", 0o751)
    os.symlink("real/a.txt", "a.mlir")
    irls("check", "--fix", "a.mlir")
    assert Path("real/a.txt").read_bytes() == saved(FIXED)
    assert os.stat("real/a.txt").st_mode & 0o777 == 0o751
    assert os.path.islink("a.mlir")


@pytest.mark.parametrize("options", ["", "--select dead-value"])
def test_a_file_with_errors_is_refused_and_the_others_are_fixed(options):
    write({"a.mlir": DEAD + UNDEFINED, "b.mlir": DEAD})
    result = irls("check", "--fix", *options.split())
    assert result.status == 2
    assert "a.mlir is not fixed: it has errors" in result.err
    assert [Path(name).read_text() for name in ("a.mlir", "b.mlir")] == [DEAD + UNDEFINED, FIXED]


def test_a_lit_test_that_expects_errors_is_left_alone():
    text = DEAD + UNDEFINED.replace("%nowhere : i32", "%nowhere : i32 // expected-error {{x}}")
    write({"a.mlir": text})
    assert irls("check", "--fix").status == 0
    assert Path("a.mlir").read_text() == text


def test_a_fix_that_would_break_the_file_is_not_written(monkeypatch):
    monkeypatch.setattr(fixing, "fix_all", lambda *_: [Edit(Span(1, 0, 2, 0), "")])
    write({"a.mlir": CLEAN})
    assert irls("check", "--fix").status == 2
    assert Path("a.mlir").read_text() == CLEAN


def test_a_save_during_the_fix_is_not_lost(monkeypatch):
    def save_meanwhile(*_):
        write({"a.mlir": CLEAN})
        return [Edit(Span(1, 0, 2, 0), "")]

    monkeypatch.setattr(fixing, "fix_all", save_meanwhile)
    write({"a.mlir": DEAD})
    assert "changed while" in irls("check", "--fix").err
    assert Path("a.mlir").read_text() == CLEAN


def test_a_full_disk_leaves_the_old_file(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    write({"a.mlir": DEAD})
    assert "a.mlir is not fixed: No space left" in irls("check", "--fix").err
    assert (os.listdir(), Path("a.mlir").read_text()) == (["a.mlir"], DEAD)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_diff_writes_nothing_and_applies(line_end):
    before, after = (text.rstrip().replace("\n", line_end).encode() for text in (DEAD, FIXED))
    write({"sub/a.mlir": before})
    result = irls("check", "--diff")
    assert (result.status, Path("sub/a.mlir").read_bytes()) == (1, before)
    subprocess.run([program("git"), "apply", "-p0"], input=result.out.encode(), check=True)
    assert Path("sub/a.mlir").read_bytes() == after
    assert irls("check", "--diff")[:2] == (0, "")


@pytest.mark.parametrize(("text", "printed"), [(DEAD, FIXED), (CLEAN, CLEAN), (UNDEFINED,) * 2])
def test_standard_input_always_comes_back(text, printed):
    assert irls("check", "--fix", "-", stdin=text).out == printed
