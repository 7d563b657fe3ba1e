"""In a long function, a history matches only the versions that bear on its operation."""

import pytest

from irls.features.dumps.history import changes, skipping
from irls.features.dumps.history.events import history
from irls.text.span import Position
from tests.features.dumps.test_history import llvm, mlir, told

LOOP = """
define void @f(ptr %p, ptr %q, i32 %n) {
entry:
@PADDING@
  br label %loop
loop:
  %a = add i32 %n, 1
  %b = add i32 %n, 2
  %v = mul i32 %a, %a
  call void @before()
  call void @before()
  store i32 %v, ptr %p
  call void @after()
  call void @after()
  br label %loop
}
"""
STORE = "  store i32 %v, ptr %p\n"
AROUND = "  call void @before()\n" * 2 + STORE + "  call void @after()\n" * 2


def padded(text, dropped):
    calls = (f"  call void @pad(i32 {number})" for number in range(dropped, 600))
    return text.replace("@PADDING@", "\n".join(calls))


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (LOOP.replace(STORE, ""), "deleted"),
        (LOOP.replace("store", "store volatile"), "changed to gain `volatile`"),
        (LOOP.replace("%v, ptr %p", "%v, ptr %q"), "changed to use `%q` for `%p`"),
        (LOOP.replace(AROUND, "").replace("@PADDING@\n", "@PADDING@\n" + AROUND), "moved to"),
    ],
)
def test_only_the_pass_that_touches_it_is_matched(edited, expected, monkeypatch):
    states = {f"Pass{n}": padded(LOOP if n < 3 else edited, n) for n in range(6)}
    matched, match = [], changes.match
    monkeypatch.setattr(changes, "match", lambda *sides: matched.append(1) or match(*sides))
    snapshot = llvm(**states)
    (event,) = told(snapshot, "store ")
    assert event.startswith(f"Pass3: {expected}")
    assert len(matched) == 1
    assert told(snapshot, "store ", -1) == [event]


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (LOOP.replace("%v = mul", "%v = mul nsw"), []),
        (LOOP.replace("%v = mul", "%v = sub"), ["Edit: changed to use `%v = sub` for `%v = mul`"]),
    ],
)
def test_an_operand_that_only_gains_a_flag_needs_no_matching(edited, expected, monkeypatch):
    matched, match = [], changes.match
    monkeypatch.setattr(changes, "match", lambda *sides: matched.append(1) or match(*sides))
    assert told(llvm(Start=padded(LOOP, 0), Edit=padded(edited, 0)), "store ") == expected
    assert len(matched) == len(expected)


def test_an_operand_that_is_merged_with_its_twin_is_a_change():
    twins = LOOP.replace("  %b = add i32 %n, 2\n", "  %w = mul i32 %a, %a\n")
    merged = twins.replace("  %v = mul i32 %a, %a\n", "").replace("i32 %v", "i32 %w")
    snapshot = llvm(Start=padded(twins, 0), CSE=padded(merged, 0))
    assert told(snapshot, "store ") == ["CSE: changed to use `%w = mul` for `%v = mul`"]


def nest(number, used, is_hoisted):
    product = f"%{number + 2} = arith.muli %{number + used}, %arg1 : index\n"
    return (
        "\nfunc.func @f(%arg0: memref<?xindex>, %arg1: index) {\n"
        + "".join(f"%{n} = arith.constant {n + 10} : index\n" for n in range(number))
        + f"%{number} = arith.constant 0 : index\n%{number + 1} = arith.constant 1 : index\n"
        + product * is_hoisted
        + f"scf.for %arg2 = %{number} to %arg1 step %{number + 1} {{\n"
        + product * (not is_hoisted)
        + f"memref.store %{number + 2}, %arg0[%arg2] : memref<?xindex>\n}}\nreturn\n}}"
    )


def test_it_agrees_with_the_matcher_on_every_line(monkeypatch):
    snapshot = mlir(
        A=nest(4, 0, False), B=nest(3, 0, False), C=nest(3, 1, False), D=nest(2, 1, True)
    )
    found = []
    for least in (0, 1000):
        monkeypatch.setattr(skipping, "LINES_WORTH_SKIPPING", least)
        found.append([history(snapshot, Position(n, 0)) for n in range(len(snapshot.text))])
    assert found[0] == found[1]
    assert {"changed", "moved", "deleted"} == {
        event.kind for one in filter(None, found[0]) for event in one.events
    }
