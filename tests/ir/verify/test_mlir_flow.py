"""What branches, calls, returns and regions pass must fit what receives it."""

import pytest

from irls.dialects.catalog import Catalog
from irls.workspace.configuration import Configuration
from tests.support.said import cases, check_said, in_function

PARAMETERS = "%c: i1, %i: index, %x: i32, %y: f32, %t: tensor<4xf32>"

BODIES = cases("""
    cf.br ^next(%x : i32) // error: `^next` takes `f32`, but `cf.br` passes `i32`
    ^next(%a: f32):

    cf.cond_br %c, ^next(%x : i32), ^next // error: takes 1 value, but `cf.cond_br` passes none
    ^next(%a: i32):

    "cf.br"(%x, %x)[^next] : (i32, i32) -> () // error: passes 2
    ^next(%a: i32):

    cf.switch %x : i32, [default: ^next(%x : i32), 1: ^next(%x : i64)] // error: used here as `i64`
    ^next(%a: i32):

    cf.cond_br %c, ^next(%x : i32), ^next(%x : i32)
    ^next(%a: i64):
    %b = arith.addi %a, %a : i32 // error: `%a` has type `i64`

    acme.jump ^next(%x : i32) // error: takes `f32`
    ^next(%a: f32):

    acme.try ^next(%x : i32)
    ^next(%made: f32, %a: i32):

    scf.execute_region {
    ^again:
      cf.br ^again // error: entry block
    }

    %r = scf.if %c -> i32 {
      scf.yield %x : i32
    } else {
      scf.yield %y : f32 // error: `scf.if` gives `i32`, but `scf.yield` passes `f32`
    }

    %r = scf.if %c -> i64 {
      scf.yield %x : i32 // error: gives `i64`
    } else {
      scf.yield %x : i32
    }

    %r = scf.if %c -> i32 { // error: each of its regions
      scf.yield %x : i32
    }

    scf.if %c -> i32 {
      scf.yield %x : i32
    } else {
      scf.yield %x : i32
    }

    scf.if %c {
      scf.yield %x : i32 // error: gives no values
    }

    %r = scf.for %n = %i to %i step %i iter_args(%a = %x) -> i32 {
      %b = arith.addi %a, %a : i32
    } // error: must end by yielding 1 value

    %r = scf.if %c -> i32 {
      %b = "acme.make"() : () -> i32
    } else { // error: must end by yielding 1 value
      scf.yield %x : i32
    }

    %r = scf.for %n = %i to %i step %i iter_args(%a = %y) -> i32 { // error: `%y` has type `f32`
      %b = arith.addi %a, %a : i32
      scf.yield %b : i32
    }

    %r:2 = scf.for %n = %i to %i step %i iter_args(%a = %x) -> (i32, i32) { // error: 1 initial
      scf.yield %a, %a : i32, i32
    }

    scf.for %n = %i to %n step %i { // error: no value named `%n`
    }

    scf.for %n = %x to %x step %x { // error: `scf.for` takes it as `index`
      %b = arith.addi %n, %n : index
    }

    scf.for %n = %x to %x step %x : i32 {
      %b = arith.addi %n, %n : index // error: `%n` has type `i32`
    }

    "scf.for"(%i, %i, %i) ({
    ^body(%n: i32): // error: declared as `i32`
      "scf.yield"() : () -> ()
    }) : (index, index, index) -> ()

    %r = scf.while (%a = %x) : (i32) -> f32 {
      scf.condition(%c) %y : f32
    } do {
    ^body(%b: f32):
      scf.yield %b : f32 // error: takes `i32`
    }

    scf.while : () -> () {
      scf.yield // error: ends with a condition
    } do {
      scf.yield
    }

    scf.index_switch %i // error: more than one case for `1`
    case 1 { scf.yield }
    case 1 { scf.yield }
    default { scf.yield }

    scf.parallel (%a, %b) = (%i, %i) to (%i) step (%i, %i) { // error: 2 counters, but 1 upper bound
    }

    %zero = arith.constant 0 : index
    scf.parallel (%a) = (%i) to (%i) step (%zero) { // error: must be positive
    }

    %r = scf.parallel (%a) = (%i) to (%i) step (%i) init (%y) -> f32 {
      scf.reduce(%y : f32) {
      ^bb0(%p: f32, %q: f32):
        scf.reduce.return %x : i32 // error: `scf.reduce` reduces `f32`
      }
    }

    %r = scf.parallel (%a) = (%i) to (%i) step (%i) init (%y) -> f32 {
      scf.reduce(%x : i32) { // error: gives `f32`
      ^bb0(%p: i32, %q: i32):
        scf.reduce.return %p : i32
      }
    }

    %r = scf.forall (%a) in (4) shared_outs(%o = %t) -> tensor<5xf32> { // error: `%t` has type
      scf.forall.in_parallel {
      }
    }

    %token, %v = async.execute -> !async.value<f32> {
      async.yield %y : f32
    }
    %done, %w = async.execute [%token] (%v as %u: !async.value<f32>) -> !async.value<i32> {
      %d = arith.addf %u, %u : f32
      async.yield %d : f32 // error: gives `i32`
    }
""")

MODULES = cases("""
    func.func private @g(i32) -> f32
    func.func @f(%x: i64, %y: i32) {
      %a = call @g(%x) : (i64) -> f32 // error: `@g` takes `i32`, but `func.call` passes `i64`
      %b = call @g(%y, %y) : (i32, i32) -> f32 // error: takes 1 value
      %c = call @g(%y) : (i32) -> f64 // error: `@g` returns `f32`, but the call gives `f64`
      call @g(%y) : (i32) -> () // error: returns 1 value, but the call has no results
      call @g(%y) : (i32) -> f32
      %d = arith.addf %c, %c : f32
      return
    }

    func.func @f(%c: i1, %x: i32) -> i64 {
      cf.cond_br %c, ^a, ^b
    ^a:
      return %x : i32 // error: `@f` returns `i64`, but `func.return` passes `i32`
    ^b:
      return %x : i32
    }

    func.func @f() -> !llvm.ptr {
      return // error: returns 1 value
    }

    memref.global @g : memref<f32>
    llvm.func @h()
    func.func @f() {
      call @g() : () -> () // error: `@g` is a `memref.global`
      call @h() : () -> () // error: needs a `func.func`, but `@h` is a `llvm.func`
      return
    }

    func.func private @g(i32) -> i32
    func.func @f(%x: i32, %y: i64) {
      %a = constant @g : (i64) -> i32 // error: `@g` has type
      %b = constant @g : (i32) -> i32
      %c = call_indirect %b(%x) : (i32) -> i32
      %d = call_indirect %b(%y) : (i64) -> i32 // error: is called as
      return
    }

    func.func @f(i32) {
    ^entry(%x: i64): // error: `@f` takes `i32`, but `%x` has type `i64`
      return
    }

    "func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({ // error: entry block has none
      "func.return"() : () -> ()
    }) : () -> ()

    func.func @f(%x: i32) {
    ^entry: // error: takes no label
      return
    }

    func.func @g(i32) // error: must be `private`

    func.func private @g(%a: i32 : f32) // error: expected `,` or `)`
    func.func @f(%x: f32) {
      call @g(%x) : (f32) -> ()
      return
    }

    func.func @f(%a: i32 : i32) { // error: expected `,` or `)`
      cf.br ^next(%b : i32)
    ^next(%c: i32 : f32): // error: expected `,` or `)`
      return
    }

    func.func private @g(i32 {noalias}) // error: needs a dialect

    module attributes {version = 1} { // error: needs a dialect
    }

    llvm.func @printf(!llvm.ptr, ...) -> i32
    llvm.func @f(%p: !llvm.ptr, %x: i32) {
      %a = llvm.call @printf(%p, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
      %b = llvm.call @printf() vararg(!llvm.func<i32 (ptr, ...)>) : () -> i32 // error: at least 1
      %c = llvm.call %p(%x) : !llvm.ptr, (i64) -> i32 // error: used here as `i64`
      llvm.return %x : i32 // error: returns no values
    }

    "llvm.func"() <{sym_name = "f", function_type = !llvm.func<i64 (i32)>}> ({
    ^entry(%x: i32):
      "llvm.return"(%x) : (i32) -> () // error: returns `i64`
    }) : () -> ()

    async.func @f(%x: f32) -> (!async.token, !async.value<f32>) {
      return %x : f32
    }
    async.func @g(%x: f32) -> !async.value<i32> {
      return %x : f32 // error: returns `i32`
    }

    acme.func @g(%x: i32) -> i64 {
      acme.return %x : i32 // error: returns `i64`
    }
    acme.func @f(%x: f32) -> !acme.future<i64> {
      %a = acme.call @g(%x) : (f32) -> i64 // error: takes `i32`
      %b = acme.spawn @g(%x) : (f32) -> i64
      acme.return %a : i64
    }
""")


@pytest.mark.parametrize("body", BODIES)
def test_bodies(body):
    check_said(in_function(PARAMETERS, body))


@pytest.mark.parametrize("source", MODULES)
def test_modules(source):
    check_said(source)


def _with_loop(**more):
    flow = [
        {"target": 0, "operands": [1], "skip": 1},
        {"operands": [1]},
        {"source": 0, "target": 0, "skip": 1},
        {"source": 0},
    ]
    tables = {
        "acme.repeat": {"loop": True, "flow": flow, "invariants": {}, **more},
        "acme.next": {"terminator": True, "returns": True},
        "acme.widen": {"same_as": "arith.extsi"},
    }
    return Configuration(catalog=Catalog([tables]))


def _loop(yielded):
    return in_function(
        "%i: index, %t: tensor<4xf32>, %u: tensor<?xf32>, %v: tensor<4xi32>",
        f"""%r = "acme.repeat"(%i, %t) ({{
        ^body(%n: index, %a: tensor<4xf32>):
          {yielded}
        }}) : (index, tensor<4xf32>) -> tensor<4xf32>""",
    )


def test_a_users_flow_is_followed():
    check_said(_loop('"acme.next"(%v) : (tensor<4xi32>) -> () // error: takes'), _with_loop())
    check_said(_loop("acme.next %t, %t // error: passes 2"), _with_loop())


def test_tensors_may_differ_in_what_is_known_unless_the_model_says_otherwise():
    yielded = '"acme.next"(%u) : (tensor<?xf32>) -> ()'
    check_said(_loop(yielded), _with_loop())
    check_said(_loop(f"{yielded} // error: takes"), _with_loop(invariants={"passing": "exact"}))


def test_another_dialect_does_not_inherit_invariants():
    check_said(in_function("%x: i32", "%y = acme.widen %x : i32 to i32"), _with_loop())
