"""Aligned allocations, as upstream lowers them."""

import subprocess

import pytest

from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot
from tests.support.requirements import program


@pytest.mark.parametrize(("freed", "leaks"), [(4, 0), (3, 1), (1, 0)])
def test_they_leak_unless_deallocation_is_still_to_come(freed, leaks):
    lines = ["func.func @f(%x: f32) {"]
    for number in range(4):
        lines.append(f"%m{number} = memref.alloc() {{alignment = 64}} : memref<f32>")
        lines.append(f"memref.store %x, %m{number}[] : memref<f32>")
    lines += [f"memref.dealloc %m{number} : memref<f32>" for number in range(freed)]
    lowered = subprocess.run(
        [program("mlir-opt-22"), "--convert-to-llvm"],
        input="\n".join([*lines, "return", "}"]),
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    assert len(document_findings(Snapshot.of(lowered, Language.MLIR), ["memory-leak"])) == leaks
