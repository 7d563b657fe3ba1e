import subprocess

import pytest

from irls.rules.tensors.noalias_violation import restrict_violations
from irls.rules.tensors.uninitialized_read import uninitialized_tensors
from irls.workspace.findings import document_findings, place
from tests.support.requirements import program
from tests.support.tensors import body_of, function

EMPTY = "%e = tensor.empty() : !t\n%z = tensor.empty() : tensor<f32>\n"
DOT = "%r = linalg.dot ins(%t, %u : !t, !t) outs({} : tensor<f32>) -> tensor<f32>"
GENERIC = """%r = linalg.generic #trait ins(%e : !t) outs(%t : !t) {{
    ^bb0(%in: f32, %out: f32):
      %v = {}
      linalg.yield %v : f32
    }} -> !t"""
LOOP = """%l = scf.for %j = %i to %n step %n iter_args(%a = %z) -> tensor<f32> {{
      {}
      scf.yield %r : tensor<f32>
    }}"""
CALLEES = """
    func.func @exp(%a: !t, %out: !t) -> !t {
      %r = linalg.exp ins(%a : !t) outs(%out : !t) -> !t
      return %r : !t
    }
"""


def uninitialized(lines):
    return list(uninitialized_tensors(body_of(function(EMPTY + lines, CALLEES))))


def fixed(text, reports):
    snapshot = text.snapshot
    for edit in sorted((edit for report in reports for edit in report.fix.edits), reverse=True):
        snapshot = snapshot.edited(edit)
    text.snapshot = snapshot
    return "\n".join(snapshot.text.line(number) for number in range(len(snapshot.text)))


def assert_valid(source):
    subprocess.run([program("mlir-opt-22")], input=source.encode(), check=True, capture_output=True)


@pytest.mark.parametrize(
    ("lines", "severity", "message"),
    [
        (DOT.format("%z"), "warning", "`linalg.dot` accumulates into `%z`"),
        ("%r = linalg.exp ins(%e : !t) outs(%t : !t) -> !t", "warning", "computes with `%e`"),
        ("%r = linalg.add ins(%e, %e : !t, !t) outs(%t : !t) -> !t", "warning", "with `%e`"),
        ("%v = tensor.extract %e[%i] : !t\nvector.print %v : f32", "warning", "with `%e`"),
        (GENERIC.format("arith.addf %in, %out : f32"), "warning", "computes with `%e`"),
        ("%r = func.call @exp(%e, %t) : (!t, !t) -> !t", "warning", "`@exp` computes with `%e`"),
        (
            "%s = arith.select %c, %e, %t : !t\n%r = linalg.exp ins(%s : !t) outs(%u : !t) -> !t",
            "information",
            "undefined on some paths",
        ),
        (
            """%l = scf.forall (%j) in (2) shared_outs(%o = %e) -> !t {
              %s = tensor.extract_slice %o[%j] [4] [1] : !t to !h
              %r = linalg.conv_1d ins(%t, %u : !t, !t) outs(%s : !h) -> !h
            }""",
            "warning",
            "accumulates into `%s`",
        ),
        (LOOP.format(DOT.format("%a")), "warning", "undefined in the first iteration"),
        (
            LOOP.format("%r = arith.addf %a, %a : tensor<f32>"),
            "information",
            "undefined in the first iteration",
        ),
    ],
)
def test_computing_with_undefined_contents_is_reported(lines, severity, message):
    [finding] = uninitialized(lines)
    assert finding.severity == severity
    assert message in finding.message
    assert "`tensor.empty` leaves" in finding.related[0].message


@pytest.mark.parametrize(
    "lines",
    [
        "%r = linalg.exp ins(%t : !t) outs(%e : !t) -> !t",
        "%r = linalg.copy ins(%e : !t) outs(%t : !t) -> !t",
        "%r = tensor.insert %x into %e[%i] : !t",
        "%v = tensor.extract %e[%i] : !t\n%r = tensor.insert %v into %t[%i] : !t",
        "%r = scf.execute_region -> !t { scf.yield %e : !t }",
        "%r = linalg.pooling_nwc_sum ins(%t, %e : !t, !t) outs(%u : !t) -> !t",
        GENERIC.format("arith.select %c, %in, %out : f32"),
        GENERIC.replace("%v =", "%sum = arith.addf %in, %out : f32\n%v =").format(
            "arith.select %c, %sum, %out : f32"
        ),
        "%r = func.call @exp(%t, %e) : (!t, !t) -> !t",
        '"acme.op"(%e) : (!t) -> ()',
        "%s = tensor.empty() : tensor<f32, #sparse>\n" + DOT.format("%s"),
        """%l = scf.for %j = %i to %n step %n iter_args(%a = %z) -> tensor<f32> {
          scf.if %c {
            %r = linalg.dot ins(%t, %u : !t, !t) outs(%a : tensor<f32>) -> tensor<f32>
          }
          scf.yield %a : tensor<f32>
        }""",
    ],
)
def test_copying_yielding_and_overwriting_are_fine(lines):
    assert uninitialized(lines) == []


def reduction(combiner, element):
    return f"""%a = ub.poison : tensor<8x{element}>
        %e = tensor.empty() : tensor<{element}>
        %r = linalg.reduce {{ {combiner} }} ins(%a : tensor<8x{element}>)
            outs(%e : tensor<{element}>) dimensions = [0]"""


@pytest.mark.parametrize(
    ("lines", "literal"),
    [
        (EMPTY + DOT.format("%z"), "0.0 : f32"),
        (reduction("arith.mulf", "f64"), "1.0 : f64"),
        (reduction("arith.maximumf", "f32"), "0xFF800000 : f32"),
        (reduction("arith.minnumf", "bf16"), "0x7F80 : bf16"),
        (reduction("arith.maxsi", "i8"), "-128 : i8"),
        (reduction("arith.andi", "i32"), "-1 : i32"),
        (
            EMPTY
            + """%r = linalg.reduce ins(%t : !t) outs(%z : tensor<f32>) dimensions = [0]
              (%in: f32, %sum: f32) {
                %init = arith.addf %in, %sum : f32
                linalg.yield %init : f32
              }""",
            "0.0 : f32",
        ),
        (EMPTY + LOOP.format(DOT.format("%a")), "0.0 : f32"),
    ],
)
def test_the_fix_fills_the_accumulator_with_its_neutral_value(lines, literal):
    text = function(lines)
    source = fixed(text, place(text.view, uninitialized_tensors(text.view.body)))
    assert source.index(f"arith.constant {literal}\n") < source.index("linalg.fill")
    assert "scf.for" not in source.partition("linalg.fill")[0]
    assert list(uninitialized_tensors(body_of(text))) == []
    assert_valid(source)


def test_there_is_no_fix_without_a_neutral_value():
    [finding] = uninitialized_tensors(body_of(function(reduction("arith.subf", "f32"))))
    assert finding.fix is None


BUFFERS = "%m = memref.alloc() : memref<8xf32>\n%other = memref.alloc() : memref<8xf32>\n"


def tensor_of(name, buffer, flags="restrict", size="8xf32", layout=""):
    types = f"memref<{size}{layout}> to tensor<{size}>"
    return f"{name} = bufferization.to_tensor {buffer} {flags} : {types}\n"


def half(name, offset):
    layout = f", strided<[1], offset: {offset}>"
    view = f"{name}v = memref.subview %m[{offset}] [4] [1] : memref<8xf32> to memref<4xf32{layout}>"
    return view + "\n" + tensor_of(name, f"{name}v", size="4xf32", layout=layout)


CAST = "%k = memref.cast %m : memref<8xf32> to memref<?xf32>\n"


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (tensor_of("%a", "%m") + tensor_of("%b", "%m", "restrict writable"), 1),
        (tensor_of("%a", "%m") + CAST + tensor_of("%b", "%k", size="?xf32"), 1),
        (half("%a", 0) + half("%b", 2), 1),
        (
            tensor_of("%a", "%m")
            + "bufferization.materialize_in_destination %t in restrict writable %m"
            " : (!t, memref<8xf32>) -> ()",
            1,
        ),
        (half("%a", 0) + half("%b", 4), 0),
        (tensor_of("%a", "%m") + tensor_of("%b", "%other"), 0),
        (tensor_of("%a", "%m") + tensor_of("%b", "%m", ""), 0),
        (f"scf.if %c {{\n{tensor_of('%a', '%m')}}} else {{\n{tensor_of('%b', '%m')}}}", 0),
    ],
)
def test_two_restrict_tensors_must_not_share_memory(lines, count):
    assert len(list(restrict_violations(body_of(function(BUFFERS + lines))))) == count


PART = "%p = tensor.empty() : !h\n"
FILL = "%f = linalg.fill ins(%x : f32) outs(%p : !h) -> !h\n"
INSERT = "%r = tensor.insert_slice %f into {}[{}] [4] [1] : !h into !t\n"
LATE = "%j = arith.addi %i, %n : index\n"


def avoidable(text):
    return document_findings(text.snapshot, ["avoidable-allocation"])


@pytest.mark.parametrize(
    "lines",
    [
        PART + FILL + INSERT.format("%t", "%i"),
        PART + LATE + FILL + INSERT.format("%t", "%j"),
        PART + "%d = tensor.dim %p, %i : !h\n" + FILL + INSERT.format("%t", "0"),
        PART
        + """%f = scf.for %j = %i to %n step %n iter_args(%a = %p) -> !h {
          %w = tensor.insert %x into %a[%j] : !h
          scf.yield %w : !h
        }
        """
        + INSERT.format("%t", "0"),
    ],
)
def test_an_avoidable_allocation_is_fixed_with_a_slice(lines):
    text = function(lines)
    [report] = avoidable(text)
    assert "tensor.empty" in text.snapshot.text.line(report.span.line)
    source = fixed(text, [report])
    assert "tensor.extract_slice %t[" in source
    assert avoidable(text) == []
    assert_valid(source)


@pytest.mark.parametrize(
    "lines",
    [
        PART + FILL + LATE + INSERT.format("%t", "%j"),
        PART + FILL + "%late = tensor.splat %x : !t\n" + INSERT.format("%late", "0"),
        EMPTY
        + "%p = tensor.extract_slice %e[0] [4] [1] : !t to !h\n"
        + FILL
        + INSERT.format("%t", "0"),
        "%p = bufferization.alloc_tensor() : !h\n" + FILL + INSERT.format("%t", "0"),
    ],
)
def test_an_allocation_stays_if_the_slice_cannot_take_its_place(lines):
    assert avoidable(function(lines)) == []
