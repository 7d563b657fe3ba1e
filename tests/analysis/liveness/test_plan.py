from dataclasses import fields

import pytest

from irls.analysis.liveness.plan import Plan
from tests.support.marked import marked


def kinds(source, function):
    """For each removal, the kinds that it has something of."""
    views = marked(source).snapshot.views()
    plan = next(view for view in views if view.unit.name == function).body.analysis(Plan)
    return [{kind.name for kind in fields(one) if getattr(one, kind.name)} for one in plan.removals]


def test_the_kinds_are_kept_apart():
    source = """
        func.func private @callee(%unused: i32) -> i32 {
          %one = arith.constant 1 : i32
          return %one : i32
        }
        func.func @main(%x: i32) {
          %r = func.call @callee(%x) : (i32) -> i32
          cf.br ^end(%x : i32)
        ^end(%y: i32):
          return
        }
    """
    assert kinds(source, "@callee") == [{"operations"}, {"signatures"}, {"signatures", "operands"}]
    branch = {"block_arguments", "successor_operands"}
    assert kinds(source, "@main") == [branch, {"operands"}, {"results"}]


@pytest.mark.parametrize(("depth", "expected"), [(16, [{"operands"}]), (40, [])])
def test_an_argument_is_needed_if_the_search_gives_up(depth, expected):
    def function(name, callee):
        call = f"func.call @f{callee}(%x) : (i32) -> ()" if callee < depth else ""
        return f"func.func {name}(%x: i32) {{\n{call}\nreturn\n}}\n"

    chain = "".join(function(f"private @f{n}", n + 1) for n in range(depth))
    assert kinds(function("@main", 0) + chain, "@main") == expected
