"""undefined-behavior: what is certainly undefined, and has no rule of its own."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from irls.analysis.body import Body
from irls.analysis.memory.divisors import divisors
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.memory.undefined import Cause, undefined_uses
from irls.analysis.memory.zeros import Zeros
from irls.analysis.pointers.naming import name_of
from irls.dialects.callees import pick_one
from irls.dialects.demands import is_read_only_space
from irls.dialects.special_values import is_block_address
from irls.ir.graph import Operation, Use, Value, ValueKind
from irls.rules.behavior.causes import cause_story
from irls.rules.behavior.divisions import wrong_division
from irls.rules.behavior.passed_values import Breach
from irls.rules.memory.dead_paths import DeadPaths
from irls.rules.memory.dereferences import VERBS, Dereference, candidates, happens
from irls.rules.memory.reporting import by_callee, provenance, quoted, report
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    reported: set[Operation] = set()
    for op, message, related in chain(_operations(body), _branches(body), _addresses(body)):
        if op not in reported:
            reported.add(op)
            yield from report(memory_of(body), "undefined-behavior", True, op, message, related)


def _operations(body: Body) -> Iterator[Breach]:
    memory = memory_of(body)
    yield from filter(None, (wrong_division(body, use) for use in divisors(memory)))
    for op in (op for node in memory.values.cfg.nodes for op in node.operations[-1:]):
        use = pick_one(op, op.model.memory.jumps_to) if op.model.memory else None
        if use is not None and (found := _wrong_jump(body, use)):
            yield found


def _wrong_jump(body: Body, use: Use) -> Breach | None:
    memory, op = memory_of(body), use.op
    if body.analysis(DeadPaths).may_be_ruled_out(op):
        return None
    if not op.successors:
        return Breach(op, "this jump lists no block that it may go to", [])
    base = memory.origins.address(use.value).base
    if not isinstance(base, Value):
        return None
    is_data = memory.allocations.storage(base) in ("stack", "heap", "global")
    if not (is_data or body.analysis(Zeros).is_null(base)):
        return None
    message = f"this jumps to {quoted(name_of(base))}, which is not the address of a block"
    return Breach(op, message, provenance(memory, [base], use))


def _branches(body: Body) -> Iterator[Breach]:
    for use, cause in body.analysis(undefined_uses).items():
        op, details = use.op, use.op.model.memory
        if details is None:
            continue
        deciding = (pick_one(op, details.condition), pick_one(op, details.jumps_to))
        if (use in deciding or (details.cases and not use.index)) and _is_meant(body, use, cause):
            what = "" if use.value.slot < 0 else f"{quoted(use.value)}, which is "
            yield Breach(op, f"this branches on {what}{cause.kind}", cause_story(cause, op))


def _is_meant(body: Body, use: Use, cause: Cause) -> bool:
    """Optimizers fill the blocks that they have found dead with such constants."""
    dead, op = body.analysis(DeadPaths), use.op
    if dead.may_be_ruled_out(op) or dead.runs_into_unreachable(op):
        return False
    return bool(cause.reason) or not dead.is_conditional(op)


def _addresses(body: Body) -> Iterator[Breach]:
    memory, undefined = memory_of(body), body.analysis(undefined_uses)
    for one in body.analysis(candidates):
        op = one.use.op
        if (cause := undefined.get(one.use)) is not None:
            if not (one.access and one.access.indirect) and _is_meant(body, one.use, cause):
                message = f"{_action(one)} an address that is {cause.kind}"
                if happens(memory, one) and not one.use.value.type.is_tensor:
                    yield Breach(op, message, cause_story(cause, op))
        elif (what := _misused(memory, one)) is not None and happens(memory, one):
            objects = memory.origins.of_base(one.address.base).objects
            if not body.analysis(DeadPaths).may_be_ruled_out(op):
                yield Breach(op, f"{_action(one)} {what}", provenance(memory, objects, one.use))


def _action(one: Dereference) -> str:
    return (
        "this calls"
        if one.kind == "call"
        else f"memory is {VERBS[one.kind]}{by_callee(one.use.op)} at"
    )


def _misused(memory: Memory, one: Dereference) -> str | None:
    """What an address is, if it is nothing that may be accessed so."""
    base, context = one.address.base, memory.values.context
    if one.kind == "write" and is_read_only_space(one.use.value.type, context):
        return "an address in a constant address space"
    if not isinstance(base, Value):
        return None
    if (
        base.kind is ValueKind.CONSTANT or (base.op and base.op.model.constant)
    ) and is_block_address(base):
        return "the address of a block"
    if one.kind != "write" or memory.allocations.storage(base) != "global":
        return None
    symbol = memory.allocations.symbol(base)
    # Prefix data lies before a function, and linker symbols are often declared as functions.
    is_code = symbol and symbol.model.function and one.address.offset.constant >= 0
    found = context.symbol(name_of(base), base.op) if is_code else None
    return f"the code of {quoted(name_of(base))}" if found and found.has_body else None


RULE = Rule(
    name="undefined-behavior",
    severity="warning",
    summary="An operation is certainly undefined, as a division by zero or a branch on poison is",
    explanation="""\
These are reported:

- An integer division or remainder by zero, poison or undef, in any lane, and the smallest integer
  divided by -1. The zero may come from memory, a callee, a test or a loop's counter,
  and the division may be in a callee.
- A branch or a switch on poison or undef, and an access or a call through such an address.
- An access to the address of a block, a call of one, and a write to a function's code or to
  AMDGPU's constant address spaces.
- An `indirectbr` to what is no block, or without destinations.

A shift by too much, a lane that is out of range and an `nsw` overflow of constants only give
poison, and are reported where that is used. Optimizers mark dead code with a store to poison, and
leave constant poison under conditions that never hold, so neither is reported.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @tiles(%n: index) -> index {
  %size = arith.constant 0 : index
  %count = arith.ceildivui %n, %size : index
  return %count : index
}
""",
            good="""\
func.func @tiles(%n: index) -> index {
  %size = arith.constant 8 : index
  %count = arith.ceildivui %n, %size : index
  return %count : index
}
""",
        ),
        Example(
            Language.LLVM,
            bad="""\
define i32 @top_half(i32 %x) {
  %high = lshr i32 %x, 32
  %none = icmp eq i32 %high, 0
  br i1 %none, label %small, label %large
small:
  ret i32 0
large:
  ret i32 1
}
""",
            good="""\
define i32 @top_half(i32 %x) {
  %high = lshr i32 %x, 16
  %none = icmp eq i32 %high, 0
  br i1 %none, label %small, label %large
small:
  ret i32 0
large:
  ret i32 1
}
""",
        ),
    ),
    check=_check,
)
