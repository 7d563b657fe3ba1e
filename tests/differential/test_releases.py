"""The corpus's valid files, as earlier releases of MLIR print them, get no error."""

import os
import random
import subprocess

import pytest

from irls.dialects.catalog import Catalog
from irls.ir.models.operation import Pins
from irls.workspace.configuration import DEFAULT, Configuration
from tests.support.requirements import corpus, program
from tests.support.said import errors_in

FILES = int(os.environ.get("IRLS_PRINTED_FILES", "40"))
FLAGS = ("--split-input-file", "--allow-unregistered-dialect", "--mlir-disable-threading")


def sample():
    folders = (corpus() / "mlir" / name for name in ("upstream", "xdsl", "buddy-mlir"))
    files = sorted(file for folder in folders for file in folder.rglob("*.mlir"))
    files = [file for file in files if b"expected-error" not in file.read_bytes()]
    return random.Random(0).sample(files, FILES) if FILES else files


def printed(tool, file, flags):
    """The parts of the file that the tool accepts."""
    done = subprocess.run([tool, file, *FLAGS, *flags], capture_output=True, check=False)
    return done.stdout.decode(errors="replace") if done.returncode in (0, 1) else ""


@pytest.mark.parametrize("flags", [(), ("--mlir-print-op-generic",)], ids=["custom", "generic"])
@pytest.mark.parametrize("release", [17, 19])
def test_what_a_release_prints_gets_no_error_with_or_without_its_pin(release, flags):
    tool = program(f"mlir-opt-{release}")
    pinned = Configuration(catalog=Catalog(pins=Pins(mlir=release)), digest=str(release))
    texts = {file: printed(tool, file, flags) for file in sample()}
    assert sum("%" in text for text in texts.values()) > len(texts) // 3
    errors = [
        (file.name, error.message, text.split("\n")[error.span.line].strip()[:200])
        for file, text in texts.items()
        for configuration in (DEFAULT, pinned)
        for error in errors_in(text, configuration)
    ]
    assert errors == []
