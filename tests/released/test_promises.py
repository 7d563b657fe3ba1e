"""What a release offered and wrote still works. Files under version1/ are never edited.

added.txt has what later releases added, and only grows.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.released.surface import surface
from tests.support.command import irls

VERSION_1 = Path(__file__).with_name("version1")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(VERSION_1, tmp_path / "project"))


def test_every_flag_rule_field_and_command_is_still_there():
    lists = (VERSION_1 / "surface.txt", VERSION_1.with_name("added.txt"))
    released = {line for path in lists for line in path.read_text().splitlines()}
    assert sorted(released - surface()) == []


def test_the_configuration_and_its_imported_dialect_mean_the_same(project):
    found = irls("check", "--format", "json", ".").findings
    assert [(one["path"], one["line"], one["rule"], one["severity"]) for one in found] == [
        ("kernel.mlir", 5, "use-after-free", "warning"),
        ("kernel.mlir", 7, "use-after-free", "warning"),
        ("pool.ll", 5, "double-free", "error"),
    ]


def test_the_baseline_still_covers_its_findings(project):
    checked = irls("check", "--format", "json", "--baseline", "baseline.json", ".")
    assert (checked.status, checked.findings) == (0, [])


def test_writing_the_baseline_again_loses_no_entry(project):
    irls("check", "--write-baseline", "baseline.json", "pool.ll")
    again, released = (Path(folder, "baseline.json").read_text() for folder in (".", VERSION_1))
    assert json.loads(again)["findings"] == json.loads(released)["findings"]
