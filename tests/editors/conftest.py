"""A home and a project for a real editor, apart from the user's own."""

import os
import shutil
import sys
from pathlib import Path

import pytest


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(Path(__file__).with_name("samples"), tmp_path / "project")


@pytest.fixture
def environment(tmp_path):
    """Its PATH starts with the `irls` that is being tested."""
    folders = {
        f"XDG_{kind.upper()}_HOME": str(tmp_path / kind)
        for kind in ("cache", "config", "data", "state")
    }
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return {**os.environ, **folders, "PATH": path}
