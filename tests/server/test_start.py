"""What the server loads before its first message."""

import subprocess
import sys

SCRIPT = """
import sys
from irls.server import main
main._load_readers()
print(*sys.modules)
"""
LATER = (
    "irls.analysis.memory",
    "irls.analysis.slicing",
    "irls.features.fixes",
    "irls.features.slices.reproducer",
    "irls.ir.verify.llvm.run",
    "irls.ir.verify.mlir.run",
    "irls.workspace.external.process",
)


def test_it_starts_with_the_readers_and_without_the_analyses():
    loaded = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).split()
    assert {"irls.ir.llvm.builder", "irls.ir.mlir.builder"} <= set(loaded)
    assert [name for name in loaded if name.startswith(LATER)] == []
