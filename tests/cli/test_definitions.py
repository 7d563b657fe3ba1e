import json

import pytest

from tests.support.command import irls, write
from tests.support.tensors import source

SOURCE = """\
func.func @f(%t: tensor<8xf32>, %c: i1, %i: index) -> f32 {
  %empty = tensor.empty() : tensor<8xf32>
  %either = arith.select %c, %t, %empty : tensor<8xf32>
  %part = tensor.extract_slice %either[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %x = tensor.extract %part[%i] : tensor<4xf32>
  return %x : f32
}
"""
TEXT = """\
Values reached:
  1:14  %t — passed in by the caller
Uses visited:
  5:23  %part — tensor.extract
  4:32  %either — tensor.extract_slice
  3:30  %t — arith.select
  3:34  %empty — arith.select
"""
SLICE = "%start = tensor.extract_slice %t[0] [8] [1] : !t to !t"
OVERWRITTEN = "%w = tensor.insert %x into %start[%i] : !t"
RESHAPED = """%wide = tensor.expand_shape %t [[0, 1]] output_shape [2, 4] : !t into tensor<2x4xf32>
    %start = tensor.collapse_shape %wide [[0, 1]] : tensor<2x4xf32> into !t"""
DIAMOND = """%both = tensor.cast %t : !t to !t
    %left = tensor.cast %both : !t to !t
    %right = tensor.cast %both : !t to !t
    %start = arith.select %c, %left, %right : !t"""


def walked(lines, *flags, use="%v = tensor.extract %start[%i] : !t"):
    text = source(f"{lines}\n{use}\n%later = tensor.extract %t[%i] : !t")
    write({"a.mlir": text})
    place = f"a.mlir:{text.splitlines().index(use) + 1}:{use.index('%start') + 1}"
    return irls("definitions", place, "--format", "json", *flags)


def reached(lines, *flags, **use):
    return [value["name"] for value in json.loads(walked(lines, *flags, **use).out)["values"]]


def test_text():
    write({"a.mlir": SOURCE})
    assert irls("definitions", "a.mlir:5:23") == (0, TEXT, "")
    assert irls("definitions", "a.mlir:3:34").out.startswith("Values reached:\n  none\n")


def test_json():
    write({"a.mlir": SOURCE})
    assert json.loads(irls("definitions", "a.mlir:3:30", "--format", "json").out) == {
        "path": "a.mlir",
        "complete": True,
        "values": [{"value": "1:14", "name": "%t", "remark": "passed in by the caller"}],
        "uses": [{"use": "3:30", "name": "%t", "operation": "arith.select"}],
    }


@pytest.mark.parametrize(
    ("lines", "flag", "without", "with_it"),
    [
        (SLICE, "--equivalent-only", ["%t"], ["%start"]),
        (RESHAPED, "--same-type-or-casts-only", ["%t"], ["%start"]),
        ('%start = "acme.op"(%t) : (!t) -> !t', "--follow-unknown", ["%start"], ["%t"]),
        (DIAMOND, "--revisit", ["%t", "%both"], ["%t"]),
    ],
)
def test_a_flag_changes_the_values_reached(lines, flag, without, with_it):
    assert reached(lines, "--include-leaves") == without
    assert reached(lines, "--include-leaves", flag) == with_it


def test_an_empty_tensor_is_only_a_leaf():
    assert reached("%start = tensor.empty() : !t") == []
    assert reached("%start = tensor.empty() : !t", "--include-leaves") == ["%start"]


def test_an_unknown_operation_without_tensor_operands_stays_a_definition():
    assert reached('%start = "acme.op"() : () -> !t', "--follow-unknown") == ["%start"]


def test_in_place_only_follows_the_real_decisions():
    assert reached(SLICE, "--in-place-only") == ["%t"]
    assert reached(SLICE, use=OVERWRITTEN) == ["%t"]
    assert reached(SLICE, "--in-place-only", use=OVERWRITTEN) == []


def test_a_walk_that_runs_out_says_so():
    steps = ["%a0 = tensor.cast %t : !t to !t"]
    for k in range(40):
        steps += [f"%{side}{k} = tensor.cast %a{k} : !t to !t" for side in "lr"]
        steps.append(f"%a{k + 1} = arith.select %c, %l{k}, %r{k} : !t")
    result = walked("\n".join([*steps, "%start = tensor.cast %a40 : !t to !t"]), "--revisit")
    assert not json.loads(result.out)["complete"]
    assert "the walk is incomplete" in result.err


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("5:10", "there is no operand here"),
        ("5:29", "`%i` is not known to be a tensor"),
        ("4:3", "`%part` is defined here; give the place of one of its uses"),
    ],
)
def test_a_place_that_is_no_tensor_operand(place, message):
    write({"a.mlir": SOURCE})
    status, out, err = irls("definitions", f"a.mlir:{place}")
    assert (status, out) == (2, "")
    assert f"a.mlir:{place}: {message}" in err
