"""What bufferization will allocate and copy. Where mlir-opt is installed, it confirms each case."""

import pytest

from irls.features.usage.reports import reports
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from tests.support.requirements import program

HEAD = """\
!t = tensor<8xf32>
!h = tensor<4xf32>
!m = tensor<4x4xf32>
func.func private @made(%x: f32) -> !t {
  %s = tensor.splat %x : !t
  return %s : !t
}
func.func private @first(%h: !h, %i: index) -> f32 {
  %v = tensor.extract %h[%i] : !h
  return %v : f32
}
func.func @f(%t: !t, %u: !t, %h: !h, %m: !m, %x: f32, %i: index, %c: i1) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
"""
LOOP = "%r = scf.for %k = %c0 to %c3 step %c1 iter_args(%a = %t) -> !t {"
CASES = {
    "a write in place": ("%r = tensor.insert %x into %t[%i] : !t", 0, 0, 0),
    "a write before a read": (
        """%w = tensor.insert %x into %t[%i] : !t
        %v = tensor.extract %t[%c0] : !t
        %r = tensor.insert %v into %w[%c1] : !t""",
        *(32, 32, 32),
    ),
    "an empty tensor that only gives a size": (
        """%e = tensor.empty(%i) : tensor<?xf32>
        %d = tensor.dim %e, %c0 : tensor<?xf32>
        %r = tensor.insert %x into %t[%d] : !t""",
        *(0, 0, 0),
    ),
    "a pad": (
        """%r = tensor.pad %h low[1] high[3] {
        ^bb0(%j: index):
          tensor.yield %x : f32
        } : !h to !t""",
        *(32, 32, 16),
    ),
    "a concatenation": ("%r = tensor.concat dim(0) %h, %h : (!h, !h) -> !t", 32, 32, 32),
    "a slice from elsewhere": (
        "%r = tensor.insert_slice %h into %t[4] [4] [1] : !h into !t",
        *(0, 0, 16),
    ),
    "a slice that each branch takes anew": (
        """%s = scf.if %c -> !h {
          %a = tensor.extract_slice %t[4] [4] [1] : !t to !h
          scf.yield %a : !h
        } else {
          %b = tensor.extract_slice %t[4] [4] [1] : !t to !h
          scf.yield %b : !h
        }
        %r = tensor.insert_slice %s into %t[4] [4] [1] : !h into !t""",
        *(0, 0, 16),
    ),
    "a slice that is made in its place": (
        """%s = tensor.extract_slice %t[%i] [4] [1] : !t to !h
        %w = linalg.fill ins(%x : f32) outs(%s : !h) -> !h
        %r = tensor.insert_slice %w into %t[%i] [4] [1] : !h into !t""",
        *(0, 0, 0),
    ),
    "a strided reshape": (
        """%s = tensor.extract_slice %m[0, 0] [4, 2] [1, 1] : !m to tensor<4x2xf32>
        %r = tensor.collapse_shape %s [[0, 1]] : tensor<4x2xf32> into !t""",
        *(32, 32, 32),
    ),
    "a contiguous reshape": (
        """%s = tensor.extract_slice %m[0, 0] [2, 4] [1, 1] : !m to tensor<2x4xf32>
        %r = tensor.collapse_shape %s [[0, 1]] : tensor<2x4xf32> into !t""",
        *(0, 0, 0),
    ),
    "a result at an offset": (
        """%s = tensor.extract_slice %m[2, 0] [2, 4] [1, 1] : !m to tensor<2x4xf32>
        %r = tensor.collapse_shape %s [[0, 1]] : tensor<2x4xf32> into !t""",
        *(32, 32, 32),
    ),
    "an argument at an offset": (
        """%s = tensor.extract_slice %u[4] [4] [1] : !t to !h
        %v = func.call @first(%s, %i) : (!h, index) -> f32
        %r = tensor.insert %v into %t[%i] : !t""",
        *(16, 16, 16),
    ),
    "a loop that carries a new buffer": (
        LOOP
        + """
          %s = tensor.extract_slice %a[4] [4] [1] : !t to !h
          %n = tensor.concat dim(0) %s, %h : (!h, !h) -> !t
          scf.yield %n : !t
        }""",
        *(64, 96, 96),
    ),
    "a loop that yields a tensor from outside": (LOOP + "\nscf.yield %u : !t\n}", 64, 96, 96),
    "a callee's result in a loop": (
        LOOP
        + """
          %n = func.call @made(%x) : (f32) -> !t
          %v = tensor.extract %n[%k] : !t
          %w = tensor.insert %v into %a[%k] : !t
          scf.yield %w : !t
        }""",
        *(32, 96, 0),
    ),
    "a padded last tile": (
        """%r = scf.for %k = %c0 to %c8 step %c3 iter_args(%a = %t) -> !t {
          %n = affine.min affine_map<(d) -> (8 - d, 3)>(%k)
          %s = tensor.extract_slice %u[%k] [%n] [1] : !t to tensor<?xf32>
          %p = tensor.pad %s low[1] high[0] {
          ^bb0(%j: index):
            tensor.yield %x : f32
          } : tensor<?xf32> to tensor<?xf32>
          %v = tensor.extract %p[%c0] : tensor<?xf32>
          %w = tensor.insert %v into %a[%k] : !t
          scf.yield %w : !t
        }""",
        *(16, 44, 32),
    ),
    "a parallel loop whose tiles are made elsewhere": (
        """%r = scf.forall (%k) = (0) to (8) step (4) shared_outs(%o = %t) -> !t {
          %s = tensor.splat %x : !h
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %s into %o[%k] [4] [1] : !h into !t
          }
        }""",
        *(16, 32, 32),
    ),
}  # fmt: skip


def module(lines):
    return f"{HEAD}{lines}\n  return %r : !t\n}}\n"


def report_on(text):
    return list(reports(Snapshot.of(text, Language.MLIR), lambda _: True))[-1].report


@pytest.mark.parametrize("name", CASES)
def test_the_peak_and_the_totals(name):
    lines, *expected = CASES[name]
    report = report_on(module(lines))
    assert [one.known for one in (report.peak, report.allocated, report.copied)] == expected
    assert report.is_exact


@pytest.mark.parametrize("name", CASES)
def test_mlir_opt_agrees(name):
    from tests.differential.predicted_memory import judge

    program("mlir-opt-22")
    verdicts, figures = judge(module(CASES[name][0]))
    assert all(verdicts.values()), figures


def test_a_hidden_copy_says_why_and_how_often():
    report = report_on(module(CASES["a loop that yields a tensor from outside"][0]))
    ((copy,), (buffer,)) = report.copies, report.buffers
    assert (copy.source, copy.times, copy.span.line) == ("%u", 3, HEAD.count("\n") + 1)
    assert "cannot carry `%u`" in copy.reason
    assert (buffer.name, buffer.fate, buffer.is_predicted) == ("copy of %u", "returned", True)


def test_a_dynamic_size_stays_a_formula():
    report = report_on("""
        func.func @f(%a: tensor<?xf32>, %b: tensor<3xf32>) -> tensor<?xf32> {
          %r = tensor.concat dim(0) %a, %b : (tensor<?xf32>, tensor<3xf32>) -> tensor<?xf32>
          return %r : tensor<?xf32>
        }""")
    assert str(report.allocated) == str(report.copied) == "4 * dim(%a, 0) + 12"


def test_an_unknown_operation_is_named_and_no_copy_is_blamed_on_it():
    report = report_on(
        module('%o = "acme.make"(%t) : (!t) -> !t\n%r = tensor.insert %x into %o[%i] : !t')
    )
    assert not report.buffers and not report.copies
    assert "acme.make" in report.doubts[0].message
