"""What some tests need beyond Python. A user's run skips them; with IRLS_REQUIRE_ALL they fail."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("IRLS_SHARED", ROOT.parent / "shared"))


def missing(what):
    if os.environ.get("IRLS_REQUIRE_ALL"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}")


def program(name):
    """The path of a program, such as `mlir-opt-22`."""
    return shutil.which(name) or missing(f"{name} on PATH")


def shared(relative):
    """A path in the folder of the corpus, the oracles and their tools."""
    path = SHARED / relative
    return path if path.exists() else missing(f"{relative} in the folder that IRLS_SHARED names")


def corpus():
    return shared("corpus")


@cache
def oracle(name):
    """`mlir-oracle` or `ll-oracle`, built on first use."""
    program("llvm-config-22")
    folder = subprocess.check_output([shared("oracle/build")], text=True).strip()
    return str(Path(folder) / name)
