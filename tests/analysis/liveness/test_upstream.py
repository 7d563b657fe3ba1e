"""Where MLIR's own liveness is bolder than the hints. mlir-oracle gives the same answers."""

import pytest

from irls.analysis.liveness.marking import upstream_liveness
from tests.support.marked import marked


def dead(source):
    bodies = (view.body for view in marked(source).snapshot.views())
    return {
        value.name
        for body in bodies
        for value in body.graph.values
        if value not in body.analysis(upstream_liveness).marks
    }


def test_a_branch_that_is_not_taken_needs_nothing():
    assert dead("""
        func.func @f(%x: i32, %y: i32) -> i32 {
          %yes = arith.constant true
          %r = scf.if %yes -> i32 {
            scf.yield %x : i32
          } else {
            scf.yield %y : i32
          }
          return %r : i32
        }
    """) == {"%y"}


def test_a_public_function_may_ignore_its_argument():
    assert dead("""
        func.func @g(%a: i32, %b: i32) -> i32 {
          return %a : i32
        }
        func.func @f(%x: i32, %y: i32) {
          %r = call @g(%x, %y) : (i32, i32) -> i32
          return
        }
    """) == {"%b", "%y", "%r"}


def test_a_yield_that_the_text_leaves_out_is_an_effect():
    assert dead("""
        func.func @f(%v: vector<4xi32>, %m: vector<4xi1>) {
          %r = vector.mask %m { vector.reduction <add>, %v : vector<4xi32> into i32 }
            : vector<4xi1> -> i32
          return
        }
    """) == {"%m", "%r"}


def test_all_of_an_uncalled_function_is_dead():
    assert dead("""
        func.func private @g(%a: i32) {
          "acme.use"(%a) : (i32) -> ()
          return
        }
    """) == {"%a"}


def test_a_carried_value_may_be_dead_while_its_result_is_live():
    assert dead("""
        func.func @f(%n: index, %x: index) -> index {
          %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> index {
            scf.yield %n : index
          }
          return %r : index
        }
    """) == {"%a"}


@pytest.mark.parametrize(
    ("loop", "bounds", "expected"),
    [
        ("affine", "4 to 4", {"%y", "%i", "%a"}),
        ("affine", "0 to 4", {"%x", "%a"}),
        ("affine", "0 to %zero", {"%a"}),
        ("scf", "%zero to %zero step %one", {"%a"}),
    ],
)
def test_only_literal_bounds_tell_whether_a_loop_runs(loop, bounds, expected):
    found = dead(f"""
        func.func @f(%x: i32, %y: i32) -> i32 {{
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %r = {loop}.for %i = {bounds} iter_args(%a = %x) -> i32 {{
            {loop}.yield %y : i32
          }}
          return %r : i32
        }}
    """)
    assert found - {"%zero", "%one"} == expected


def test_a_loop_of_one_trip_carries_nothing_back():
    assert dead("""
        func.func @f(%x: i32, %y: i32) {
          %r = affine.for %i = 0 to 2 step 3 iter_args(%a = %x) -> i32 {
            vector.print %a : i32
            affine.yield %y : i32
          }
          return
        }
    """) == {"%y", "%r"}


def test_a_false_condition_never_enters_the_body():
    assert dead("""
        func.func @f(%x: i32, %y: i32) -> i32 {
          %no = arith.constant false
          %r = scf.while (%a = %x) : (i32) -> i32 {
            scf.condition(%no) %a : i32
          } do {
          ^bb0(%b: i32):
            vector.print %b : i32
            scf.yield %y : i32
          }
          return %r : i32
        }
    """) == {"%y", "%b"}


def test_a_function_is_live_if_even_dead_code_takes_its_address():
    assert dead("""
        func.func private @g(%a: i32) -> i32 {
          return %a : i32
        }
        func.func private @h() {
          %f = func.constant @g : (i32) -> i32
          return
        }
    """) == {"%f"}
