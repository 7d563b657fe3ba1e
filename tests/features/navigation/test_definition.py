import random
from unittest.mock import patch

import pytest

from irls.features.navigation.definition import definition
from irls.features.navigation.excerpt import local_definition
from irls.features.navigation.linking import symbol_without_body
from irls.features.navigation.occurrences import defining_span, occurrences
from irls.ir.graph import Block, Value
from irls.syntax.language import language_of_name
from irls.text.source import decode
from irls.text.span import Position, Span
from irls.workspace import graphs
from irls.workspace.snapshot import Snapshot
from tests.support.marked import marked
from tests.support.requirements import corpus

CASES = {
    "group member": """
        func.func @f() {
          %a, %x:2 = "acme.three"() : () -> (i1, i1, i1)
        //    ^^ def
          "acme.use"(%x#$01) : (i1) -> ()
        }""",
    "sibling regions": """
        func.func @f(%c: i1) {
          scf.if %c {
            %v = arith.constant 1 : i8
          } else {
            %v = arith.constant 2 : i8
        //  ^^ def
            acme.use %$0v : i8
          }
        }""",
    "header argument": """
        func.func @f(%n: index) {
          %i = scf.for %i = %n to %n step %n iter_args(%a = %n) -> index {
        //             ^^ def
            scf.yield %$0i : index
          }
        }""",
    "later block": """
        func.func @f() {
            cf.br ^$0next
            ^next:
        //  ^^^^^ def
            return
        }""",
    "use before definition": """
        hw.module @m() {
            %a = comb.not %$0b : i1
            %b = comb.not %a : i1
        //  ^^ def
        }""",
    "nested symbol": """
        func.func @k() {
          gpu.launch_func @m::@$0k blocks in (%a, %a, %a) threads in (%a, %a, %a)
        }
        gpu.module @m {
          gpu.func @k() kernel {
        //         ^^ def
          }
        }""",
    "symbol inside a function": """
        func.func private @g()
        func.func @f() {
          builtin.module {
            func.func private @g()
        //                    ^^ def
            func.func @h() {
              func.call @$0g() : () -> ()
            }
          }
        }""",
    "alias in a type": """
        module {}
           #map = affine_map<(i) -> (i)>
        // ^^^^ def
        func.func private @f(memref<4xf32, #m$0ap>)""",
    "llvm type beside a value of its name": """
           %T = type { i8 }
        ;  ^^ def
        define void @f() {
          %T = alloca %$0T
          ret void
        }""",
    "type in a declaration": """
           %"a b" = type opaque
        ;  ^^^^^^ def
        declare void @f(%"a$0 b"*)""",
    "old label": """
        define void @f() {
          br label %$01
        ; <label>:1:
        ;         ^ def
          ret void
        }""",
    "predecessor comment": """
        define void @f() {
           top:
        ;  ^^^ def
          br label %end
        end:    ; preds = %t$0op
          ret void
        }""",
    "blockaddress": """
        @p = global ptr blockaddress(@f, %$0end)
        define void @f() {
          br label %end
           end:
        ;  ^^^ def
          ret void
        }""",
    "attribute group": """
        declare void @f() #$00
        attributes #0 = { nounwind }
        ;          ^^ def""",
    "metadata": """
        !named = !{!$01}
           !1 = !{}
        ;  ^^ def""",
}


@pytest.mark.parametrize("source", CASES.values(), ids=CASES)
def test_definition(source):
    case = marked(source)
    assert [definition(case.snapshot, case.cursor)] == case.spans("def")


@pytest.mark.parametrize(
    "holder", ["hw.module @Top()", "firrtl.module private @Top()", "acme.design @Top"]
)
@pytest.mark.parametrize(
    "clause",
    [
        "sym @x",
        'sym [<@y, 1, public>, <@"x", 2, public>]',
        "{inner_sym = #hw<innerSym@x>}",
    ],
)
def test_an_inner_symbol_is_found_in_the_module_that_its_reference_names(holder, clause):
    case = marked(f"""
        hw.module @Other() {{
          %v = acme.wire {clause} : i1
        }}
        {holder} {{
          %u = acme.wire "sym @x" nosym @x : i1 // sym @x
          %w = acme.wire {clause} : i1
        }}
        hw.hierpath @path [@Other::@x, @Top::@$0x]
    """)
    span = definition(case.snapshot, case.cursor)
    assert case.snapshot.text.line(span.line).lstrip().startswith("%w")
    assert case.snapshot.text.slice(span) in ("@x", '@"x"')
    assert definition(case.snapshot, span.start) == span
    assert symbol_without_body(case.snapshot, span.start) is None


@pytest.mark.parametrize("reference", ["@Top::@$0y", "@Gone::@$0x", "@$0x"])
def test_an_inner_symbol_is_not_guessed(reference):
    case = marked(f"hw.module @Top() {{\n%w = acme.wire sym @x : i1\n}}\nacme.bind <{reference}>")
    assert definition(case.snapshot, case.cursor) is None


@pytest.mark.parametrize("text", ['"%$0a"', "// %$0a", "%$0missing", "@$0missing"])
def test_what_names_nothing_has_no_definition(text):
    case = marked(f"func.func @f(%a: i1) {{\n  acme.op {text}\n}}")
    assert definition(case.snapshot, case.cursor) is None


def test_a_huge_function_needs_no_graph(monkeypatch):
    steps = [f"  %{n + 1} = arith.addi %{n}, %arg : i8" for n in range(1000)]
    lines = ["func.func @f(%arg: i8, %0: i8) {", *steps, "  call @f(%9) : (i8) -> ()", "}"]
    snapshot = marked("\n".join(lines)).snapshot
    monkeypatch.setattr(graphs, "build_graph", None)
    assert definition(snapshot, Position(800, lines[800].index("%799"))) == Span(799, 2, 799, 6)
    assert definition(snapshot, Position(800, lines[800].index("%arg"))) == Span(0, 13, 0, 17)
    assert definition(snapshot, Position(len(lines) - 2, 8)) == Span(0, 10, 0, 12)


def just_edited(unit):
    """As a long unit is after a keystroke: its lines are read, but not grouped."""
    with patch("irls.syntax.unit._LINES_WORTH_KEEPING", 0):
        unit.statements()
    return unit.edited(0, 0, ())


def compare_with_graph(snapshot):
    """How many of the local names the excerpt resolves, and how many there are."""
    answered = asked = 0
    for view in snapshot.views():
        unit = just_edited(view.unit) if view.module.layout.frame.local else view.unit
        for found in occurrences(view, view.body):
            if isinstance(found.target, Value | Block):
                span = local_definition(unit, snapshot.cache.models, found.span.start)
                assert span is None or view.absolute(span) == defining_span(view, found.target)
                answered, asked = answered + (span is not None), asked + 1
    return answered, asked


@pytest.mark.parametrize(
    "source",
    [
        *CASES.values(),
        "define void @f() {\n  add i8 1, 1\n  add i8 1, 1\n  %2 = add i8 1, 1\n  ret i8 %2\n}",
        "func.func @f() {\n  acme.op %a : i1 {\n    acme.use %a\n  }\n  %a = acme.def\n}",
    ],
)
def test_the_excerpt_agrees_with_the_graph(source):
    compare_with_graph(marked(source).snapshot)


def test_the_excerpt_agrees_with_the_graph_on_the_corpus():
    paths = sorted(path for path in corpus().rglob("*.*l*") if path.stat().st_size < 10_000)
    paths = [path for path in paths if language_of_name(path.name) and path.is_file()]
    counts = [
        compare_with_graph(Snapshot.of(decode(path.read_bytes()), language_of_name(path.name)))
        for path in random.Random(0).sample(paths, 60)
    ]
    answered, asked = map(sum, zip(*counts, strict=True))
    assert answered > 0.9 * asked > 0
