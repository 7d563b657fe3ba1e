"""Names, types and errors in MLIR, in dialects that irls knows and in made-up ones."""

import pytest

from irls.features.navigation.definition import definition
from irls.rules.registry import ERROR_RULES
from irls.workspace.findings import document_findings
from tests.support.marked import check_errors, findings, marked, value_named

DEFINITIONS = {
    "binding with equals": """
        acme.loop (%i = %lo) {
        //         ^^ definition
          acme.use %$0i
        }
        %lo = acme.zero : index""",
    "port that is named before it is declared": """
        acme.module @top(in %x: i1 domains [%$0d], in %d: !acme.domain) {
        //                                          ^^ definition
        }""",
    "port of an operation that is not named like a function": """
        acme.class @top(in %x: i1 domains [%$0d], in %d: !acme.domain) {
        //                                         ^^ definition
        }""",
    "bare name in a header": """
        acme.launch blocks(%bx, %by) {
        //                      ^^^ definition
          acme.use %b$0y
        }""",
    "visible name in a header is a use": """
           %c = acme.true : i1
        // ^^ definition
           acme.when (%c : i1) { acme.use %$0c }""",
    "definition after as": """
        %a = acme.make : !acme.t
        acme.run with(%a as %a: !acme.t) {
        //                  ^^ definition
          acme.use %$0a
        }""",
    "equals that defines nothing": """
           %a = acme.wire : i1
        // ^^ definition
           acme.assign %$0a = %a : i1""",
    "use inside a type": """
           %n = acme.size : index
        // ^^ definition
           %t = acme.empty : tensor<?xi32>{%$0n}""",
    "clause on its own line": """
        %r = acme.reduce : () -> f32
          reducer(%a: f32, %b: f32) {
        //                 ^^ definition
            acme.yield %$0b : f32
          }""",
    "binding shared by two regions": """
        %z = acme.zero : i32
        acme.while(%i = %z) : i32
        //         ^^ definition
        cond {
          acme.yield %i
        } do {
          acme.yield %$0i
        }""",
    "use before definition in a graph": """
        acme.module @m(in %clk : i1) {
          %q = acme.reg %$0d, %clk : i1
          %d = acme.not %q : i1
        //^^ definition
        }""",
    "sibling regions reuse a name": """
        acme.both {
          %x = acme.one : i1
        }, {
          %x = acme.two : i1
        //^^ definition
          acme.use %$0x
        }""",
    "member of a group with an odd name": """
        %base, %c-2.in:2 = acme.split : i1
        //     ^^^^^^^ definition
        acme.use %c-2$0.in#1""",
    "brackets that mislead": """
           %a = acme.set affine_set<(i) : (i >= 0)>, (i1) -> i1 { acme.subf } <- "})"
        // ^^ definition
           acme.use %$0a
           {-# dialect_resources: {
             builtin: { blob: "0x01" }
           } #-}""",
    "nested symbol": """
        module @outer {
          acme.kernel @""(%x: i1) {
        //            ^^^ definition
          }
        }
        acme.launch @outer::@$0"" """,
    "everything on one line": """
        func.func @f(%c: i1) { %x = arith.xori %c, %c : i1 scf.if %$0x { scf.yield } return }
        //                     ^^ definition""",
    "port that a declaration uses": """
        acme.module @m(in %clk : i1, in %a : i1 domains [%c$0lk]) {}
        //                ^^^^ definition""",
    "unknown use of a symbol from further out": """
        func.func private @f()
        //                ^^ definition
        acme.schedule {
          acme.launch @$0f()
        }""",
    "results over several lines": """
           %z = acme.zero : i32
           %p,
        // ^^ definition
           %q =
             acme.pair %z : i32
           acme.use %$0p""",
    "unprefixed loop after a generic operation": """
        emitc.func @f(%n: i32) {
          %v = "acme.variable"() : () -> i32
          for %i = %n to %v step %n : i32 {
        //    ^^ definition
            acme.use %$0i
          }
          return
        }""",
    "unprefixed operations": """
        pdl.pattern : benefit(1) {
          %root = operation "acme.op"
        //^^^^^ definition
          rewrite %root {
            erase %ro$0ot
          }
        }""",
}


@pytest.mark.parametrize("case", DEFINITIONS)
def test_a_use_leads_to_its_definition(case):
    found = marked(DEFINITIONS[case])
    assert document_findings(found.snapshot, ERROR_RULES) == []
    assert [definition(found.snapshot, found.cursor)] == found.spans("definition")


@pytest.mark.parametrize(
    ("operation", "type_"),
    [
        ("arith.constant 1.0 : f32", "f32"),
        ("arith.constant true", "i1"),
        ("arith.cmpf olt, %v, %v : vector<4xf32>", "vector<4xi1>"),
        ("memref.load %m[%i] : !buffer", "f32"),
        ("memref.cast %m : !buffer to !buffer", "memref<?xf32>"),
        ("memref.dim %m, %i : !buffer", "index"),
        ("bufferization.to_tensor %m : !buffer", "tensor<?xf32>"),
        ("linalg.init_tensor [4] : tensor<4xf32>", "tensor<4xf32>"),
        ("linalg.map { math.exp } ins(%t : !tensor) outs(%t : !tensor)", "tensor<4xf32>"),
        ("vector.transfer_write %v, %t[%i] : vector<4xf32>, !tensor", "tensor<4xf32>"),
        ('"acme.op"(%i) : (index) -> !acme.thing<3>', "!acme.thing<3>"),
        ("acme.convert %i : index to i64", "i64"),
        ("acme.peek %m : !buffer", None),
    ],
)
def test_result_type(operation, type_):
    found = marked(f"""
        !buffer = memref<?xf32>
        !tensor = tensor<4xf32>
        func.func @f(%m: !buffer, %i: index, %v: vector<4xf32>, %t: !tensor) {{
          %r = {operation}
          return
        }}""")
    assert value_named(found.view.body, "%r").spelling == type_


def test_operands_get_their_roles_in_custom_and_generic_form():
    found = marked("""
        func.func @f(%m: memref<?xf32>, %a: index, %b: index) {
          %x = memref.subview %m[%a] [%b] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
          %y = "memref.subview"(%m, %a, %b) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}>
              : (memref<?xf32>, index, index) -> memref<?xf32, strided<[1]>>
          return
        }""")
    body = found.view.body
    for name in ("%x", "%y"):
        roles = [use.role for use in value_named(body, name).op.operands]
        assert roles == ["source", "offsets", "sizes"]


def test_empty_braces_are_regions_only_in_the_list_of_regions():
    found = marked('"acme.op"() <{all = [{}, {}, {a}, {}]}> ({}, {}) : () -> ()')
    assert len(found.view.graph.operations[0].regions) == 2


def test_an_empty_body_on_one_line_is_a_region():
    found = marked("func.func @f(%n: index) {\n scf.for %i = %n to %n step %n {}\n return\n}")
    assert value_named(found.view.body, "%i").block.region.op.name == "scf.for"


def test_an_operation_that_its_format_does_not_fit_is_unknown():
    found = marked("""
        func.func @f(%m: memref<4xf32>) {
          memref.dealloc lazily %m : memref<4xf32>
          return
        }""")
    assert not found.view.graph.operations[1].model.states_effects


ERRORS = {
    "redefinition": """
        func.func @f(%c: i1) {
        //           ^^ related
          scf.if %c {
            %c = arith.constant true
        //  ^^ redefinition
          }
          return
        }""",
    "redefined block": """
        func.func @f() {
          cf.br ^a
           ^a:
        // ^^ related
          return
           ^a:
        // ^^ redefinition
          return
        }""",
    "redefined symbol": """
        func.func private @f()
        //                ^^ related
        func.func private @f()
        //                ^^ redefinition""",
    "use in a block that the definition does not dominate": """
        func.func @f(%c: i1) -> i1 {
          cf.cond_br %c, ^a, ^b
        ^a:
          %x = arith.constant true
        //^^ related
          cf.br ^b
        ^b:
          return %x : i1
        //       ^^ dominance
        }""",
    "result used in its own region": """
        func.func @f() -> i1 {
          %x = scf.execute_region -> i1 {
        //^^ related
            scf.yield %x : i1
        //            ^^ dominance
          }
          return %x : i1
        }""",
    "value of a sibling region": """
        func.func @f(%c: i1) -> i1 {
          scf.if %c {
            %x = arith.constant true
          }
          return %x : i1
        //       ^^ undefined-name
        }""",
    "typo in a known header": """
        func.func @f(%c: i1) {
          scf.if %d {
        //       ^^ undefined-name
          }
          return
        }""",
    "missing callee, block and alias": """
        func.func @f(%m: memref<4xf32, #none>) {
        //                             ^^^^^ undefined-name
          call @g() : () -> ()
        //     ^^ undefined-name
          cf.br ^nowhere
        //      ^^^^^^^^ undefined-name
        }""",
}


@pytest.mark.parametrize("case", ERRORS)
def test_errors_in_names(case):
    check_errors(ERRORS[case])


@pytest.mark.parametrize(
    "body",
    [
        "acme.graph {\n %a = acme.not %b : i1\n %b = acme.not %a : i1\n}",
        "acme.isolated {\n %c = acme.true : i1\n}",
        "cf.br ^end\n^dead:\n %a = arith.xori %b, %b : i1\n %b = arith.xori %a, %a : i1\n"
        "cf.br ^dead\n^end:",
        "acme.call @elsewhere() : () -> ()",
    ],
    ids=["graph region", "isolated region", "unreachable block", "unknown symbol use"],
)
def test_what_may_be_right_is_no_error(body):
    assert findings(f"func.func @f(%c: i1) {{\n{body}\nreturn\n}}", *ERROR_RULES) == []


def test_an_unknown_function_may_use_the_values_around_it():
    source = "%t = acme.tile : index\nacme.func @f() {\n acme.use %t, %typo\n}"
    assert [one.span.column for one in findings(source, *ERROR_RULES)] == [14]


def test_nesting_past_the_limit_is_refused_by_name():
    (error,) = findings("acme.nest {\n" * 20_000 + "}\n" * 20_000, *ERROR_RULES)
    assert "limit of 1,000" in error.message


def test_a_constant_over_many_lines_is_not_parsed():
    rows = "[1.0, 2.0, 3.0, 4.0],\n" * 50_000
    source = f"%c = arith.constant dense<[\n{rows}[0.0]]> : tensor<50001x4xf32>"
    assert findings(source, *ERROR_RULES) == []


@pytest.mark.parametrize(("last", "rules"), [("%e", []), ("%d", ["redefinition"])])
def test_only_declaring_a_port_twice_redefines_it(last, rules):
    text = marked(f"acme.module @m(in %x: i1 domains [%d], in %d: i1, in {last}: i1) {{\n}}")
    assert [one.rule for one in document_findings(text.snapshot, ERROR_RULES)] == rules
