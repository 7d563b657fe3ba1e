import pytest

from irls.analysis.budget import Budget
from irls.analysis.bufferization.one_shot import OneShot
from irls.rules.tensors import hidden_copy
from irls.text.span import Edit, Span
from tests.support.marked import value_named
from tests.support.tensors import body_of, function, uses_marked

CALLEES = """
    func.func @peek(%a: !t, %i: index) -> f32 {
      %e = tensor.extract %a[%i] : !t
      return %e : f32
    }
    func.func @poke(%a: !t, %x: f32, %i: index) -> !t {
      %b = tensor.insert %x into %a[%i] : !t
      return %b : !t
    }
    func.func @endless(%a: !t) {
      func.call @endless(%a) : (!t) -> ()
      return
    }
    func.func private @reader(!t {bufferization.access = "read"})
"""

CASES = {
    "a later read": """
        %a = tensor.insert %x into %t[%i] : !t
        //                         ^^ out
        %e = tensor.extract %t[%i] : !t
    """,
    "an earlier read, or one of the shape": """
        %e = tensor.extract %t[%i] : !t
        %a = tensor.insert %x into %t[%i] : !t
        %d = tensor.dim %t, %i : !t
    """,
    "an earlier read in a loop": """
        scf.for %j = %i to %n step %n {
          %e = tensor.extract %t[%j] : !t
          %a = linalg.fill ins(%x : f32) outs(%t : !t) -> !t
          //                                  ^^ out
        }
    """,
    "a loop of blocks": """
        cf.br ^loop
        ^loop:
        %a = tensor.insert %x into %t[%i] : !t
        %w = tensor.splat %x : !t
        cf.br ^inner
        ^inner:
        %b = tensor.insert %x into %w[%i] : !t
        //                         ^^ out
        cf.cond_br %c, ^inner, ^exit
        ^exit:
    """,
    "exclusive branches": """
        scf.if %c {
          %a = tensor.insert %x into %t[%i] : !t
        } else {
          %e = tensor.extract %t[%i] : !t
        }
    """,
    "matching slices": """
        %s = tensor.extract_slice %t[%i] [4] [1] : !t to !h
        %w = tensor.insert %x into %s[%i] : !h
        %r = tensor.insert_slice %w into %t[%i] [4] [1] : !h into !t
    """,
    "slices that do not match": """
        %s = tensor.extract_slice %t[%i] [4] [1] : !t to !h
        //                        ^^ out
        %w = tensor.insert %x into %s[%i] : !h
        %r = tensor.insert_slice %w into %t[%n] [4] [1] : !h into !t
    """,
    "elementwise access": """
        %a = linalg.exp ins(%t : !t) outs(%t : !t) -> !t
        %b = linalg.softmax dimension(0) ins(%u : !t) outs(%u : !t) -> !t
        //                                                 ^^ out
    """,
    "a constant": """
        %k = arith.constant dense<1.0> : !t
        %a = tensor.insert %x into %k[%i] : !t
        //                         ^^ out
    """,
    "threads": """
        %e = tensor.empty() : !t
        scf.forall (%j) in (4) {
          %a = linalg.fill ins(%x : f32) outs(%e : !t) -> !t
          //                                  ^^ out
          %v = tensor.extract %a[%j] : !t
        }
    """,
    "a parallel loop without induction variables has one thread": """
        scf.forall () in () {
          %a = tensor.insert %x into %t[%i] : !t
          %v = tensor.extract %a[%i] : !t
        }
    """,
    "callees": """
        %a = func.call @peek(%t, %i) : (!t, index) -> f32
        func.call @reader(%t) : (!t) -> ()
        %b = func.call @poke(%t, %x, %i) : (!t, f32, index) -> !t
        //                   ^^ out
        func.call @endless(%t) : (!t) -> ()
        //                 ^^ out
        %e = tensor.extract %t[%i] : !t
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_exactly_the_marked_operands_are_out_of_place(case):
    text = function(CASES[case], CALLEES)
    expected = uses_marked(text, "out")
    assert len(expected) == len(text.marks)
    assert set(body_of(text).analysis(OneShot).decisions.obstacles) == set(expected)


def test_a_loop_result_is_equivalent_only_if_the_loop_yields_its_own_buffer():
    body = body_of(
        function("""
        %r, %s = scf.for %j = %i to %n step %n iter_args(%a = %t, %b = %u) -> (!t, !t) {
          %w = tensor.insert %x into %a[%j] : !t
          %k = tensor.splat %x : !t
          scf.yield %w, %k : !t, !t
        }
        """)
    )
    same = body.analysis(OneShot).decisions.are_equivalent
    assert same(value_named(body, "%r"), value_named(body, "%t"))
    assert not same(value_named(body, "%s"), value_named(body, "%u"))


def test_an_edit_of_the_callee_changes_the_caller():
    callee = 'func.func @g(%a: !t) {\n"acme.write"(%a) : (!t) -> ()\nreturn\n}'
    text = function("func.call @g(%t) : (!t) -> ()\n%e = tensor.extract %t[%i] : !t", callee)
    assert len(body_of(text).analysis(OneShot).decisions.obstacles) == 1
    text.snapshot = text.snapshot.edited(Edit(Span(3, 0, 4, 0), ""))
    assert body_of(text).analysis(OneShot).decisions.obstacles == {}


@pytest.mark.parametrize(
    ("step", "copies"),
    [
        ("%v{next} = tensor.insert %x into %v{k}[%i] : !t", 0),
        ("%v{next} = tensor.insert %x into %v0[%i] : !t", 999),
        (
            """%s{k} = tensor.extract_slice %v{k}[%i] [4] [1] : !t to !h
            %w{k} = tensor.insert %x into %s{k}[%i] : !h
            %v{next} = tensor.insert_slice %w{k} into %v{k}[%n] [4] [1] : !h into !t""",
            1000,
        ),
    ],
)
def test_long_functions_take_a_bounded_number_of_steps_per_operand(step, copies):
    steps = [step.format(k=k, next=k + 1) for k in range(1000)]
    body = body_of(function("\n".join(["%v0 = tensor.splat %x : !t", *steps])))
    body.budget = Budget(50 * 1000)
    assert body.analysis(OneShot).decisions.complete
    assert len(body.analysis(OneShot).decisions.obstacles) == copies


def test_past_the_budget_operands_are_undecided_and_nothing_is_reported():
    lines = [f"%v{k} = tensor.insert %x into %u[%i] : !t" for k in range(5)]
    body = body_of(function("\n".join(["%first = tensor.cast %t : !t to !t", *lines])))
    body.budget = Budget(20)
    decisions = body.analysis(OneShot).decisions
    assert decisions.obstacles and not decisions.complete
    assert decisions.is_in_place(value_named(body, "%first").op.operands[0]) is None
    assert list(hidden_copy.RULE.check(body)) == []
    assert body.budget.ran_out


def test_a_callee_that_ran_out_makes_no_copy_in_its_callers(monkeypatch):
    reads = "\n".join(f"%e{k} = tensor.extract %a[%i] : !t" for k in range(50))
    callees = f"""func.func @reads(%a: !t, %i: index) {{\n{reads}\nreturn\n}}
        func.func @between(%a: !t, %i: index) {{
          func.call @reads(%a, %i) : (!t, index) -> ()
          return
        }}"""
    monkeypatch.setattr(Budget, "for_operations", lambda count: Budget(40))
    lines = "func.call @between(%t, %i) : (!t, index) -> ()\n%e = tensor.extract %t[%i] : !t"
    body = body_of(function(lines, callees))
    assert list(hidden_copy.RULE.check(body)) == []
    assert not body.analysis(OneShot).decisions.complete
