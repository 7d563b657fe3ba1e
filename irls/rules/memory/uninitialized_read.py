"""uninitialized-read: something is computed from memory or a tensor that nothing wrote."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.definedness import Need
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.memory.unrolling import may_be_loop_copy
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.linear import ZERO
from irls.ir.graph import Operation, Use, Value
from irls.rules.memory.bounds import overruns
from irls.rules.memory.reporting import by_callee, provenance, quoted, report
from irls.rules.memory.unwritten_copies import unwritten_copies
from irls.rules.rule import Example, Finding, Related, Rule
from irls.rules.tensors.uninitialized_read import UNINITIALIZED_EXAMPLE, uninitialized_tensors
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint


def _check(body: Body) -> Iterator[Finding]:
    yield from uninitialized_tensors(body)
    memory = memory_of(body)
    reported: set[Value] = set()
    for finding, target in chain(_slots(body, memory, reported), _objects(body, memory, reported)):
        reported.add(target)
        yield finding
    yield from unwritten_copies(body, reported)


def _slots(body: Body, memory: Memory, reported: set[Value]) -> Iterator[tuple[Finding, Value]]:
    mem2reg, doubtful = memory.values.mem2reg, []
    for load, content in mem2reg.contents.items():
        if content is not None and content not in mem2reg.unwritten:
            continue
        checkpoint()
        use = load.group(*load.model.reads)[0]
        need = None if use.value in reported else memory.definedness.need(load.results[0])
        if need is None:
            continue
        if memory.definedness.slot_state(load) == "never":
            yield from _found(memory, use, use.value, need, always=True)
        elif need[0] == "computes" and not memory.definedness.is_flagged(load):
            doubtful.append((use, need))
    for use, need in doubtful:
        if use.value not in reported:
            yield from _found(memory, use, use.value, need, always=False)


def _objects(body: Body, memory: Memory, reported: set[Value]) -> Iterator[tuple[Finding, Value]]:
    aliasing, definedness = memory.aliasing, memory.definedness
    for target, accesses in aliasing.by_object.items():
        if target in memory.values.mem2reg.promoted or not _is_trusted(memory, target):
            continue
        for read in accesses:
            if (
                read.kind != "read"
                or not (read.certain or read.computes is None)
                or read.computes is False
                or target in reported
            ):
                continue
            checkpoint()
            objects = aliasing.objects(read)
            if all(
                _is_trusted(memory, one) and definedness.is_unwritten(read, one) for one in objects
            ):
                need = definedness.need_of_read(read)
                if need is not None and not _is_excused(body, memory, read):
                    yield from _found(memory, read.use, target, need, True, read.certain)


def _is_trusted(memory: Memory, target: Value) -> bool:
    """A handle that is a plain integer can be passed on in ways that are not followed."""
    return memory.allocations.starts_undefined(target) and not target.type.is_plain


def _is_excused(body: Body, memory: Memory, read: Access) -> bool:
    empty = read.extent is not None and read.extent.size == ZERO
    return (
        empty
        or _is_tagged(memory, read)
        or may_be_loop_copy(memory, read)
        or read in body.analysis(overruns)
        or read in memory.lifetimes.dangling
    )


def _is_tagged(memory: Memory, read: Access) -> bool:
    """Whether another part of the object, such as a union's tag, decides if this part is read."""
    objects, by_op = memory.aliasing.targets(read).objects, memory.aliasing.by_op

    def reads_it(holds: Comparison) -> bool:
        ops = (term.op for term in holds.unknowns if isinstance(term, Value) and term.op)
        return any(access.address.base in objects for op in ops for access in by_op.get(op, ()))

    def is_check(other: Access) -> bool:
        """As `std::optional::value` is, which throws if there is none."""
        summary = memory.accesses.calls.get(other.op)
        throws = summary is not None and summary.throws and other.kind == "read"
        return throws and other.op is not read.op and memory.values.cfg.precedes(other.op, read.op)

    others = (one for target in objects for one in memory.aliasing.by_object.get(target, ()))
    return (
        memory.values.conditions.any_at(read.op, reads_it) is not Answer.NO
        or memory.values.budget.any(map(is_check, others)) is not Answer.NO
    )


def _found(
    memory: Memory,
    use: Use,
    target: Value,
    need: tuple[Need, Operation],
    always: bool,
    happens: bool = True,
) -> Iterator[tuple[Finding, Value]]:
    cfg, op, (how, user) = memory.values.cfg, use.op, need
    # An optimizer may load ahead of the condition under which the value is needed.
    needed = op.contains(user) or cfg.node_of[user.index] is cfg.node_of[op.index]
    certain = happens and always and how == "computes" and needed
    certain = certain and not (target.op and cfg.is_obscure(target.op, op))
    related = provenance(memory, [target], use)
    if not op.contains(user):
        what = "computed with" if how == "computes" else "handed on"
        related.append(Related(user.span, f"what was read is {what} here"))
    state = "nothing has initialized it" if always else "on some path it is not initialized"
    part = (
        ""
        if use.value is target or not memory.origins.address(use.value).offset.constant
        else "part of "
    )
    verb = "is" if happens else "may be"
    message = f"{part}{quoted(target)} {verb} read{by_callee(op)}, but {state}"
    for finding in report(memory, "uninitialized-read", certain, op, message, related):
        yield finding, target


RULE = Rule(
    name="uninitialized-read",
    severity="warning",
    summary="Something is computed from memory or a tensor that nothing wrote",
    explanation="""\
Memory from `alloca`, `malloc`, `new` or `memref.alloc` starts out undefined. It is a warning if no
write can come before the first time that the read runs, the memory has not escaped, and the value
is then computed with, branched on, or passed as `noundef`. It is information if the value is only
returned or passed on, or if a variable is left unwritten on some path. Copying such memory,
yielding it, exchanging it or partly overwriting it is fine. A read under a mask that may be all
false is information. So is a copy of a wholly unwritten buffer that the caller gets to see: in a
global, an argument or a result. That is how a wrong bufferization often shows.

A tensor is undefined if it leads back only to `tensor.empty`. Where it is an accumulator with a
known neutral value, the fix inserts a `linalg.fill`.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
define i32 @add(i32 %x) {
  %sum = alloca i32
  %old = load i32, ptr %sum
  %new = add i32 %old, %x
  ret i32 %new
}
""",
            good="""\
define i32 @add(i32 %x) {
  %sum = alloca i32
  store i32 0, ptr %sum
  %old = load i32, ptr %sum
  %new = add i32 %old, %x
  ret i32 %new
}
""",
        ),
        UNINITIALIZED_EXAMPLE,
    ),
    check=_check,
)
