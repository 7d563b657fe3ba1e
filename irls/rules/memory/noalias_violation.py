"""noalias-violation: memory that is promised to be separate overlaps."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from irls.analysis.body import Body
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import WRITES
from irls.analysis.memory.effects import Summary
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.naming import name_of
from irls.dialects import calls
from irls.dialects.promises import dereferenceable, promises
from irls.ir.graph import Operation, Use, Value
from irls.rules.memory.reporting import provenance, quoted, report
from irls.rules.rule import Example, Finding, Related, Rule
from irls.rules.tensors.noalias_violation import RESTRICT_EXAMPLE, restrict_violations
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint


def _check(body: Body) -> Iterator[Finding]:
    yield from restrict_violations(body)
    memory = memory_of(body)
    for op, summary in memory.accesses.calls.items():
        sharing = _sharing(memory, op)
        if sharing and (noalias := summary.noalias | promises(op).noalias):
            checkpoint()
            found = sorted(
                _call(memory, op, summary, noalias, sharing),
                key=lambda one: one.severity != "warning",
            )
            yield from found[:1]


def _sharing(memory: Memory, call: Operation) -> dict[Value, list[int]]:
    """The objects that several arguments point into."""
    origins, passed = memory.origins, calls.arguments(call)
    pointers = [number for number, use in enumerate(passed) if not use.value.type.is_plain]
    sharing: dict[Value, list[int]] = {}
    for number in pointers if len(pointers) > 1 else ():
        base = origins.address(passed[number].value).base
        targets = origins.of_base(base)
        for target in [base] if targets.vague and isinstance(base, Value) else targets.objects:
            sharing.setdefault(target, []).append(number)
    return {target: numbers for target, numbers in sharing.items() if len(numbers) > 1}


def _call(
    memory: Memory,
    op: Operation,
    summary: Summary,
    noalias: frozenset[int],
    sharing: dict[Value, list[int]],
) -> Iterator[Finding]:
    passed = calls.arguments(op)
    for target, numbers in sharing.items():
        if memory.allocations.storage(target) == "null":
            continue
        for first, second in memory.values.budget.some(combinations(numbers, 2)):
            if first not in noalias and second not in noalias:
                continue
            if any(memory.values.callees.is_by_value(op, number) for number in (first, second)):
                continue
            certain = _conflict(memory, summary, passed, first, second)
            if certain is None:
                continue
            name, uses = calls.callee(op), (passed[first], passed[second])
            related = provenance(memory, [target], *uses)
            which = (
                "both are"
                if {first, second} <= noalias
                else f"argument {first if first in noalias else second} is"
            )
            if name:
                related.append(Related(name, f"{quoted(name)} is declared here"))
            message = (
                f"arguments {first} and {second} of {quoted(name) if name else 'this call'} "
                f"{'overlap' if certain else 'may overlap'} in {quoted(name_of(target))}, "
                f"but {which} `noalias` and one may be written"
            )
            yield from report(memory, "noalias-violation", certain, op, message, related)


def _happens(memory: Memory, access: Access, passed: list[Use]) -> bool:
    """A loop in the callee is taken to run if no count that it is given is unknown or zero."""
    in_loop = bool(access.shift.terms or (access.extent and access.extent.size.terms))
    if access.certain and not (access.extent and access.extent.size.terms):
        return True
    numbers = (use.value for use in passed if use.value.type.is_integer)
    return in_loop and all((memory.values.evaluator.of(one).known or 0) > 0 for one in numbers)


def _conflict(
    memory: Memory, summary: Summary, passed: list[Use], first: int, second: int
) -> bool | None:
    """True if it is certain, False if it is possible, and None if there is no sign of one."""
    aliasing, op = memory.aliasing, passed[first].op
    ours, theirs = (
        [
            one
            for one in aliasing.by_op.get(op, ())
            if one.use is passed[number] and one.kind in ("read", *WRITES)
        ]
        for number in (first, second)
    )
    pairs = [(a, b) for a in ours for b in theirs if a.kind in WRITES or b.kind in WRITES]
    if overlapping := [(a, b) for a, b in pairs if aliasing.overlap(a, b)]:
        return any(
            _happens(memory, a, passed) and _happens(memory, b, passed) for a, b in overlapping
        )
    pairs = [(a, b) for a, b in pairs if aliasing.may_alias(a, b)]
    if not pairs:
        return None
    # Where a body hands its arguments on, attributes may still say what becomes of them.
    allowed = [memory.values.callees.allowed(op, number) for number in (first, second)]
    if not all(allowed) or not any("write" in one for one in allowed):
        return None
    one, other = aliasing.everything_in(passed[first]), aliasing.everything_in(passed[second])
    distance = aliasing.distance(one, other)
    if distance is None:
        # Two pointers that both have a choice, as swapped buffers do, may never make the same one.
        has_choice = (len(aliasing.targets(access).objects) > 1 for access in (one, other))
        return False if not all(has_choice) and aliasing.may_alias(one, other) else None
    if distance.terms:
        return None
    lower = first if distance.constant > 0 else second
    header = memory.values.callees.header(op)
    reach = max(dereferenceable(op, lower), dereferenceable(header, lower) if header else 0)
    if aliasing.overlap(one, other) or abs(distance.constant) < reach:
        return not summary.from_body
    return None if reach or memory.values.views.buffer(passed[lower].value) else False


RULE = Rule(
    name="noalias-violation",
    severity="warning",
    summary="Overlapping memory is passed as noalias and may be written",
    explanation="""\
`noalias` promises that memory which is written during the call is reached through that argument
alone. If the callee's body is in the file, it is a warning when two of its accesses overlap and
one is a write; arguments that are only read, or whose accesses are disjoint, are fine. For a
callee that is only declared, it is a warning when both arguments cover the same bytes and its
attributes, with those of the call, let it write one. It is information when an overlap is only
possible.

Two `restrict` tensors (`bufferization.to_tensor`) must not be made of overlapping memory either.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
define void @add(ptr noalias %sum, ptr noalias %step) {
  %a = load i32, ptr %sum
  %b = load i32, ptr %step
  %c = add i32 %a, %b
  store i32 %c, ptr %sum
  ret void
}

define void @caller(ptr %pair) {
  %other = getelementptr i32, ptr %pair, i64 0
  call void @add(ptr %pair, ptr %other)
  ret void
}
""",
            good="""\
define void @add(ptr noalias %sum, ptr noalias %step) {
  %a = load i32, ptr %sum
  %b = load i32, ptr %step
  %c = add i32 %a, %b
  store i32 %c, ptr %sum
  ret void
}

define void @caller(ptr %pair) {
  %other = getelementptr i32, ptr %pair, i64 1
  call void @add(ptr %pair, ptr %other)
  ret void
}
""",
        ),
        RESTRICT_EXAMPLE,
    ),
    check=_check,
)
