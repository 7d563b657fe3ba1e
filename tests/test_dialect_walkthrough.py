"""Runs the examples of docs/dialects.md and docs/configuration.md as a user would."""

import json
import re
import subprocess
import sys

import pytest

from irls.workspace.configuration import load_configuration
from tests.support.requirements import ROOT


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def check(folder):
    command = [sys.executable, "-m", "irls", "check", "--format", "json", "kernel.mlir"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_a_model_turns_silence_into_a_use_after_free(tmp_path):
    (tmp_path / "kernel.mlir").write_text(blocks("dialects.md", "mlir")[0])
    assert check(tmp_path).returncode == 0

    (tmp_path / "irls.toml").write_text(blocks("dialects.md", "toml")[0])
    done = check(tmp_path)
    assert done.returncode == 1
    (finding,) = json.loads(done.stdout)
    assert (finding["rule"], finding["severity"], finding["line"]) == (
        "use-after-free",
        "warning",
        6,
    )
    assert 5 in [place["line"] for place in finding["related"]]


@pytest.mark.parametrize("page", ["dialects.md", "configuration.md"])
def test_every_example_is_a_valid_configuration(tmp_path, page):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/acme.toml").touch()
    examples = blocks(page, "toml")
    assert examples
    for example in examples:
        file = tmp_path / ("pyproject.toml" if "tool.irls" in example else "irls.toml")
        file.write_text(example)
        assert load_configuration(file).path == file
