import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from irls.cli.runner import one_file
from tests.support.command import CLEAN, PROCESS, UNDEFINED, found, irls, irls_process, write
from tests.support.requirements import ROOT

FAULT = [("a.mlir", "undefined-name")]


def entries():
    return sorted(Path(os.environ["IRLS_CACHE_DIR"]).rglob("*.json"))


def test_a_second_run_gives_the_same_report_without_checking(monkeypatch):
    write({"a.mlir": UNDEFINED + UNDEFINED})
    first = [irls("check", "--format", name) for name in ("text", "sarif")]
    monkeypatch.delattr(one_file, "check_file")
    assert [irls("check", "--format", name) for name in ("text", "sarif")] == first
    Path("a.mlir").rename("b.mlir")
    assert {path for path, _ in found()} == {"b.mlir"}


def test_a_cached_run_imports_no_analysis_and_no_run_imports_pygls():
    write({"a.mlir": UNDEFINED})
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    first, second = (irls_process("check", env=environment).err for _ in range(2))
    for name in (" lark", "irls.ir.graph", "irls.analysis", "irls.workspace.snapshot"):
        assert name in first
        assert name not in second
    assert "pygls" not in first
    assert "cattrs" not in first
    assert "lsprotocol" not in first


def test_content_options_and_configuration_are_in_the_key():
    write({"a.mlir": CLEAN})
    assert found() == []
    write({"a.mlir": UNDEFINED})
    assert found() == FAULT
    assert found("--ignore", "undefined-name") == []
    assert found("--language", "llvm") != FAULT
    write({"irls.toml": 'ignore = ["undefined-name"]'})
    assert found() == []


def test_a_change_to_the_code_or_the_data_of_irls_is_in_the_key(tmp_path):
    copy = tmp_path / "site" / "irls"
    shutil.copytree(ROOT / "irls", copy, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "grammar", copy / "grammar")
    command = [
        sys.executable,
        "-c",
        "from irls.cli.runner.cache import code_digest as d; print(d())",
    ]
    digests = {subprocess.check_output(command, cwd=copy.parent) for _ in range(2)}
    assert len(digests) == 1
    for name in ("rules/rule.py", "dialects/generated/arith.toml", "grammar/llvm.lark"):
        (copy / name).write_text((copy / name).read_text() + "\n")
        digests.add(subprocess.check_output(command, cwd=copy.parent))
    assert len(digests) == 4


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda _: b"",
        lambda _: b"[]",
        lambda old: old[:-9],
        lambda old: old.replace(b"name", b"nome"),
    ],
)
def test_a_corrupt_entry_is_ignored(corrupt):
    write({"a.mlir": UNDEFINED})
    found()
    (entry,) = entries()
    entry.write_bytes(corrupt(entry.read_bytes()))
    assert found() == FAULT


def test_no_cache_writes_nothing_and_an_unusable_cache_is_harmless():
    write({"a.mlir": UNDEFINED})
    assert found("--no-cache") == FAULT
    assert entries() == []
    Path(os.environ["IRLS_CACHE_DIR"]).write_text("a file, where a folder should be")
    assert found() == FAULT


def test_entries_unused_for_a_month_are_removed():
    write({"a.mlir": UNDEFINED})
    found()
    (old,) = entries()
    for file in old.parent.iterdir():
        os.utime(file, (0, 0))
    write({"a.mlir": CLEAN})
    found()
    assert len(entries()) == 1
    assert not old.exists()


def test_concurrent_runs_agree():
    write({f"{n}.mlir": UNDEFINED.replace("@undefined", f"@f{n}") for n in range(20)})
    command = [*PROCESS, "check", "--format", "concise"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    outputs = {run.communicate(timeout=120)[0] for run in runs}
    assert outputs == {irls("check", "--format", "concise", "--no-cache").out}
    assert len(entries()) == 20
