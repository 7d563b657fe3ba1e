"""null-dereference: memory is accessed, or a function is called, through a null pointer."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.memory.zeros import Zero, Zeros
from irls.analysis.scalar.linear import ZERO
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.dialects.constants import constant_integer
from irls.dialects.promises import is_volatile
from irls.ir.graph import Operation, Value
from irls.ir.types import BOOL
from irls.rules.memory.dead_paths import DeadPaths
from irls.rules.memory.dereferences import VERBS, Dereference, candidates, happens
from irls.rules.memory.reporting import by_callee, quoted, report
from irls.rules.memory.zero_story import zero_story, zeroing_store
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language

_FIRST_PAGE = 4096
"""Further from null, or at an unknown distance, an offset may stand for an address."""


class NullDereference(NamedTuple):
    op: Operation
    base: Term
    finding: Finding


def _check(body: Body) -> list[Finding]:
    return [one.finding for one in body.analysis(null_dereferences)]


def null_dereferences(body: Body) -> list[NullDereference]:
    memory, zeros = memory_of(body), body.analysis(Zeros)
    faults: list[NullDereference] = []
    # Most pointers are accessed many times, and cannot be null.
    harmless: set[Term] = set()
    reported: dict[Term, Operation] = {}
    done: set[Operation] = set()
    for one in body.analysis(candidates):
        base, op = one.address.base, one.use.op
        if base in harmless:
            continue
        zero = zeros.pointer(base, op)
        may_be = () if zero else _nulls_among(memory, zeros, one)
        if not (zero or may_be or zeros.is_tested(base)):
            harmless.add(base)
        if not (zero or may_be) or op in done or not _is_fault(body, one, zero):
            continue
        if base in reported and memory.values.cfg.precedes(reported[base], op):
            continue
        if zero is None and not _follows(memory, base, op):
            continue
        related = zero_story(memory, one.use.value, zero or Zero(may_be))
        found = report(memory, "null-dereference", bool(zero), op, _message(one, zero), related)
        if found:
            reported[base] = op
            done.add(op)
            faults += (NullDereference(op, base, finding) for finding in found)
    return faults


def _nulls_among(memory: Memory, zeros: Zeros, one: Dereference) -> tuple[Value, ...]:
    """The null that a phi or a select of other pointers is given directly."""
    base = one.address.base
    if base in memory.origins.of_base(base).objects:
        return ()
    choices = memory.values.mem2reg.choices(base) or ()
    if not memory.values.budget.affords(len(choices)):
        return ()
    return tuple(
        choice for choice in choices if isinstance(choice, Value) and zeros.is_null(choice)
    )


def _follows(memory: Memory, choice: Term, op: Operation) -> bool:
    """Whether nothing stands between the choice of a pointer and its use."""
    values = memory.values
    place, node = values.mem2reg.definition(choice), values.cfg.node_of[op.index]
    if place is None:
        return False
    join = place[0]
    if isinstance(choice, Value) and choice.op is not None and choice.op.model.selects:
        tested = [values.evaluator.comparison(choice.op.operands[0].value)]
    elif any(source.number >= join.number for source in join.predecessors):
        return node is join  # After a loop, what it started with is mostly gone.
    else:
        fork = values.cfg.dominator(join)
        tested = [
            one for way in (values.conditions.of_targets(fork) if fork else ()) for one in way
        ]
    # A C++ cast to a base class keeps null as it is, and does not say that the pointer may be null.
    if any(_is_pointer(holds.null_tested) for holds in tested):
        return False
    return values.budget.any(memory.branches.guards(op, since=join)) is Answer.NO


def _is_pointer(term: object) -> bool:
    return isinstance(term, Merge) or (isinstance(term, Value) and term.type.is_pointer)


def _is_fault(body: Body, one: Dereference, zero: Zero | None) -> bool:
    memory, op, pointer = memory_of(body), one.use.op, one.use.value
    if not body.analysis(Zeros).is_invalid(None if one.kind == "call" else pointer):
        return False
    if is_volatile(op) or _is_volatile_copy(memory, op) or not happens(memory, one):
        return False
    offset = one.address.offset
    is_near = not offset.terms and abs(offset.constant) < _FIRST_PAGE
    if not (is_near or one.address.through_memory or (pointer.op and pointer.op.has("inbounds"))):
        return False
    dead = body.analysis(DeadPaths)
    if dead.runs_into_unreachable(op):
        return False
    if zero and zero.test:
        return not dead.is_marked(op)
    if not dead.may_be_ruled_out(op):
        return True
    if zero is None or op in memory.accesses.calls:
        return False
    # Inlining puts a null under conditions that rule it out, but a program writes `p = 0` itself.
    stored = zeroing_store(memory, pointer, zero)
    return stored is not None and not dead.may_be_ruled_out(op, since=stored)


def _is_volatile_copy(memory: Memory, op: Operation) -> bool:
    """LLVM's memory intrinsics take that as their last argument."""
    details = memory.values.callees.model_of(op).memory
    if details is None or details.length is None:
        return False
    flag = op.operands[-1].value
    return op.has("isVolatile") or (flag.type is BOOL and bool(constant_integer(flag)))


def _message(one: Dereference, zero: Zero | None) -> str:
    pointer, offset = one.use.value, one.address.offset
    action = VERBS[one.kind] + ("" if one.kind == "call" else by_callee(one.use.op))
    if pointer.slot < 0 or (one.access and one.access.indirect):
        return (
            f"a null pointer is {action}"
            if one.kind in ("call", "use")
            else (f"memory is {action} through a null pointer")
        )
    what = "null" if offset == (one.access.shift if one.access else ZERO) else "an offset from null"
    state = f"{'is' if zero else 'may be'} {what}"
    if one.kind in ("call", "use"):
        return f"{quoted(pointer)} is {action}, but it {state}"
    return f"memory is {action} through {quoted(pointer)}, which {state}"


RULE = Rule(
    name="null-dereference",
    severity="warning",
    summary="Memory is accessed, or a function is called, through a null pointer",
    explanation="""\
The pointer is null by its value, also through memory and callees, or by the test just above. The
access may be in a callee or a library function. It is information if a phi or a select gives null
on one path, and nothing is tested before the access. Only the first access is reported.

Null may be accessed under `null_pointer_is_valid`, in other address spaces, with `volatile`, and
with a length that may be zero. An access that runs into `unreachable` is how optimizers mark dead
code, and is not reported. Nor is one under conditions that may exclude each other, unless
the null is stored after them.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
define i32 @length(ptr %list) {
  %empty = icmp eq ptr %list, null
  br i1 %empty, label %read, label %none
read:
  %n = load i32, ptr %list
  ret i32 %n
none:
  ret i32 0
}
""",
            good="""\
define i32 @length(ptr %list) {
  %empty = icmp eq ptr %list, null
  br i1 %empty, label %none, label %read
read:
  %n = load i32, ptr %list
  ret i32 %n
none:
  ret i32 0
}
""",
        ),
    ),
    check=_check,
)
