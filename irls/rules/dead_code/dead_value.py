"""dead-value: a value, result or argument that nothing live needs."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.rules.dead_code.fix import Remover
from irls.rules.dead_code.hints import NAME, hints
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language


def check(body: Body) -> Iterator[Finding]:
    return (Finding(NAME, "hint", hint.message, hint.span) for hint in hints(body))


RULE = Rule(
    name=NAME,
    severity="hint",
    summary="A value, result or argument that nothing live needs",
    explanation="""\
A value is live if it reaches a side effect, a branch, or the result of a function that others can
call. Values that only feed each other are dead together. An operation whose effects are unknown is
live, and so is all that it is given.

The hint marks operations, single results of an operation that must stay, loop-carried values, block
arguments and phis, and the arguments and results of private functions. A private function that is
never called gets one hint. `irls check --fix` removes them.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @twice(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}
""",
            good="""\
func.func @twice(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}
""",
        ),
        Example(
            Language.LLVM,
            bad="""\
define void @wait(ptr %flag) {
entry:
  br label %loop
loop:
  %tries = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %tries, 1
  %set = load volatile i1, ptr %flag
  br i1 %set, label %done, label %loop
done:
  ret void
}
""",
            good="""\
define void @wait(ptr %flag) {
entry:
  br label %loop
loop:
  %set = load volatile i1, ptr %flag
  br i1 %set, label %done, label %loop
done:
  ret void
}
""",
        ),
    ),
    check=check,
    fixer=Remover,
)
