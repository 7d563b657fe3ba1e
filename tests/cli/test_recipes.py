"""Runs what docs/ci.md tells users to copy."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.command import CLEAN, UNDEFINED, write
from tests.support.requirements import ROOT, program


@pytest.fixture(autouse=True)
def _irls_on_path(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def recipe(heading):
    page = (ROOT / "docs/ci.md").read_text(encoding="utf-8")
    return re.search(rf"## {heading}\n.*?```\w*\n(.*?)```", page, re.DOTALL)[1]


def shell(commands):
    (command,) = (command for command in commands if command.startswith("irls "))
    return subprocess.run(command, shell=True, capture_output=True, text=True)


def steps(heading):
    return yaml.safe_load(recipe(heading))["jobs"]["irls"]["steps"]


def test_github_actions():
    write({"a.mlir": UNDEFINED})
    done = shell(step.get("run", "") for step in steps("GitHub Actions"))
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=a.mlir,line=2,")


def test_github_code_scanning():
    write({"a.mlir": UNDEFINED})
    listed = steps("GitHub code scanning")
    assert shell(step.get("run", "") for step in listed).returncode == 0
    assert json.loads(Path(listed[-1]["with"]["sarif_file"]).read_text())["runs"][0]["results"]


def test_gitlab():
    write({"a.mlir": UNDEFINED})
    job = yaml.safe_load(recipe("GitLab"))["irls"]
    assert shell(job["script"]).returncode == 1
    (issue,) = json.loads(Path(job["artifacts"]["reports"]["codequality"]).read_text())
    assert issue["location"]["path"] == "a.mlir"


@pytest.mark.parametrize(("text", "passes"), [(CLEAN, True), (UNDEFINED, False)])
def test_lit(text, passes):
    first, second = re.findall(r"// RUN: (.*)", recipe("lit").replace("%s", "a.mlir"))
    write({"a.mlir": recipe("lit") + text})
    assert (shell([first]).returncode == 0) == passes
    piped = second.replace("mlir-opt", program("mlir-opt-22"))
    assert (subprocess.run(["bash", "-o", "pipefail", "-c", piped]).returncode == 0) == passes


def test_the_pre_commit_hook_stops_a_faulty_commit(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))

    def commit(folder):
        git = [
            program("git"),
            "-C",
            folder,
            "-c",
            "user.name=Test",
            "-c",
            "user.email=t@example.org",
        ]
        subprocess.run([*git, "init", "-q"], check=True)
        subprocess.run([*git, "add", "."], check=True)
        return subprocess.run([*git, "commit", "-m", "Test"], capture_output=True, text=True)

    hooks = tmp_path / "hooks"
    hooks.mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    commit(hooks)
    configuration = yaml.safe_load(recipe("pre-commit"))
    (repository,) = configuration["repos"]
    head = subprocess.check_output(["git", "-C", hooks, "rev-parse", "HEAD"], text=True).strip()
    repository |= {"repo": str(hooks), "rev": head}
    # The installed irls stands in for the one that pre-commit would download and build.
    repository["hooks"][0]["language"] = "system"
    write({".pre-commit-config.yaml": yaml.safe_dump(configuration)})
    write({"a.mlir": CLEAN, "invalid/b.mlir": UNDEFINED, "irls.toml": 'exclude = ["invalid/"]'})
    commit(".")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True)

    write({"a.mlir": UNDEFINED})
    refused = commit(".")
    assert refused.returncode == 1
    assert "error[undefined-name]" in refused.stderr
    write({"a.mlir": CLEAN + "\n", "invalid/b.mlir": UNDEFINED + "\n"})
    assert commit(".").returncode == 0
