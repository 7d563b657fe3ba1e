"""What the marked files cannot show: the wording, the generic form, and users' dialects."""

import subprocess
from pathlib import Path

import pytest

from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot
from tests.support.command import irls
from tests.support.requirements import program

MARKED = sorted(Path(__file__).parent.glob("races*.mlir"))


def races(text):
    return document_findings(Snapshot.of(text, Language.MLIR), ["parallel-race"])


def test_it_names_two_iterations_and_the_other_access():
    (found,) = races("""\
func.func @f(%a: memref<8x900xf32>) {
  affine.for %t = 0 to 8 {
    affine.parallel (%i) = (0) to (500) step (4) {
      %x = affine.load %a[3, %i + 400] : memref<8x900xf32>
      affine.store %x, %a[%t, %i] : memref<8x900xf32>
    }
  }
  return
}
""")
    assert found.span.line == 4
    assert found.message.startswith(
        "iteration `%i = 400` writes bytes of `%a` that iteration `%i = 0` reads"
    )
    assert {message for _, message in found.related} == {
        "these iterations run in parallel, and collide when `%t = 3`",
        "`%a` is an argument",
        "iteration `%i = 0` reads here",
    }


@pytest.mark.parametrize("path", MARKED, ids=lambda path: path.name)
def test_the_generic_form_gets_the_same(path):
    command = [program("mlir-opt-22"), "--mlir-print-op-generic", path]
    generic = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert [one.severity for one in races(generic)] == [
        one.severity for one in races(path.read_text())
    ]


MODELS = """\
[ops."acme.each"]
operands = ["from", "to", "by"]
memory = { bounds = ["from", "to", "by"] }
parallel = { role = "loop" }
[ops."acme.spawn"]
parallel = { role = "grid", groups = [0], threads = [1] }
[ops."acme.sync"]
parallel = { role = "barrier" }
[ops."acme.locked"]
parallel = { role = "exclusive" }
[ops."acme.poke"]
writes = [1]
"""

KERNELS = """\
func.func @f(%a: memref<9xindex>, %cell: memref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  "acme.each"(%c0, %c8, %c1) ({
  ^bb0(%i: index):
    "acme.poke"(%i, %cell) : (index, memref<index>) -> ()
  }) : (index, index, index) -> ()
  "acme.each"(%c0, %c8, %c1) ({
  ^bb0(%i: index):
    "acme.locked"() ({
      memref.store %i, %cell[] : memref<index>
    }) : () -> ()
  }) : (index, index, index) -> ()
  "acme.spawn"(%c1, %c8) ({
  ^bb0(%group: index, %thread: index):
    %next = arith.addi %thread, %c1 : index
    memref.store %thread, %a[%thread] : memref<9xindex>
    "acme.sync"() : () -> ()
    %x = memref.load %a[%next] : memref<9xindex>
    memref.store %x, %a[%thread] : memref<9xindex>
  }) : (index, index) -> ()
  return
}
"""


def test_a_users_dialect_says_the_same_with_its_models(tmp_path):
    (tmp_path / "a.mlir").write_text(KERNELS)
    words = "check", "--format", "json", "--select", "parallel-race", tmp_path / "a.mlir"
    assert irls(*words).findings == []
    (tmp_path / "irls.toml").write_text(MODELS)
    assert [one["line"] for one in irls(*words).findings] == [7, 21]
