"""Finds the arguments, results and loaded values that are not what their attributes demand."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.memory.undefined import undefined_uses
from irls.analysis.memory.zeros import Zeros
from irls.analysis.pointers.naming import name_of, spell_bytes
from irls.analysis.scalar.linear import ZERO, integer_bits
from irls.analysis.scalar.mem2reg import Term
from irls.dialects import calls
from irls.dialects.demands import NO_DEMANDS, Demands, demands
from irls.dialects.special_values import undefined_member
from irls.ir.attributes import EMPTY, Dictionary
from irls.ir.graph import Operation, Use, Value
from irls.rules.behavior.callees import calls_of
from irls.rules.behavior.causes import cause_story
from irls.rules.memory.dead_paths import DeadPaths
from irls.rules.memory.misalignment import Misalignment
from irls.rules.memory.null_dereference import null_dereferences
from irls.rules.memory.reporting import provenance, quoted
from irls.rules.memory.zero_story import zero_story
from irls.rules.rule import Related
from irls.text.memos import memo

_ONLY_DEFINED = Demands(noundef=True)


class Breach(NamedTuple):
    op: Operation
    message: str
    related: list[Related]


class _Unmet(NamedTuple):
    attribute: str
    state: str
    related: list[Related]
    is_tested: bool = False


def wrong_values(body: Body) -> Iterator[Breach]:
    for op, arguments, own, callee in body.analysis(calls_of):
        theirs = callee.parameters if callee else ()
        if len(theirs) > len(arguments):
            theirs = ()
        for number, stated in _demanded(own, theirs):
            if number < len(arguments) and (unmet := _unmet(body, arguments[number], stated)):
                what = f"argument {number + 1}" + (f" of {quoted(callee.name)}" if callee else "")
                header = [Related(callee.name, "the callee is here")] if callee else []
                yield from _breach(body, op, what, unmet, header)
    yield from _results(body)
    yield from _loads(body)


@memo(4096)
def _demanded(
    own: tuple[Dictionary, ...], theirs: tuple[Dictionary, ...]
) -> tuple[tuple[int, Demands], ...]:
    """By a call and its callee, for each argument of which they demand anything."""
    found = []
    for number, (given, taken) in enumerate(zip_longest(own, theirs, fillvalue=EMPTY)):
        stated = demands(given, taken)
        if stated.alignment and stated.pointee and stated.pointee[0] == "byval":
            # The callee's alignment is that of its copy.
            stated = stated._replace(alignment=demands(given).alignment)
        if stated is not NO_DEMANDS:
            found.append((number, stated))
    return tuple(found)


def _results(body: Body) -> Iterator[Breach]:
    function = body.graph.function
    listed = function.parameter_attributes(results=True) if function else ()
    if function is None or len(listed) != 1 or (stated := demands(*listed)) is NO_DEMANDS:
        return
    for node in memory_of(body).values.cfg.returns:
        for op in node.operations[-1:]:
            is_return = op.model.returns and len(op.operands) == 1
            if is_return and (unmet := _unmet(body, op.operands[0], stated)):
                header = Related(function.symbol_span, f"`{unmet.attribute}` is promised here")
                yield from _breach(body, op, "the result", unmet, [header])


def _loads(body: Body) -> Iterator[Breach]:
    memory = memory_of(body)
    for op in (*memory.values.mem2reg.contents, *memory.accesses.transfers):
        marks = op.form.attributes
        if "!nonnull" not in marks or "!noundef" not in marks or not op.results:
            continue
        if unmet := _null(body, op.results[0], op, Demands(noundef=True, nonnull=True)):
            yield from _breach(body, op, "what is loaded", unmet, [])


def _breach(
    body: Body, op: Operation, what: str, unmet: _Unmet, header: list[Related]
) -> Iterator[Breach]:
    dead = body.analysis(DeadPaths)
    if not (dead.is_marked(op) if unmet.is_tested else dead.may_be_ruled_out(op)):
        message = f"{what} must be `{unmet.attribute}`, but {unmet.state}"
        yield Breach(op, message, [*unmet.related, *header])


def _unmet(body: Body, use: Use, stated: Demands) -> _Unmet | None:
    value = use.value
    if stated.is_strict or stated.pointee:
        if (cause := body.analysis(undefined_uses).get(use)) is not None:
            if not (stated.is_strict or _is_copied(body, stated)):
                return None
            word = "noundef" if stated.noundef else _extent(body, stated)[0]
            return _Unmet(word, f"it is {cause.kind}", cause_story(cause, use.op))
        if stated.noundef and not value.type.is_pointer and (kind := undefined_member(value)):
            return _Unmet("noundef", f"part of it is {kind}", [])
    if not value.type.is_pointer:
        return _out_of_range(body, value, stated.range) if stated.noundef and stated.range else None
    if stated == _ONLY_DEFINED:
        return None
    return (
        _null(body, value, use.op, stated)
        or _too_small(body, use, stated)
        or (_misaligned(body, use, stated))
    )


def _is_copied(body: Body, stated: Demands) -> bool:
    """Not so an `sret`, for which LLVM passes poison once the callee does not use it."""
    word, size = _extent(body, stated)
    return word == "byval" and size > 0


def _out_of_range(body: Body, value: Value, bounds: tuple[int, int]) -> _Unmet | None:
    (low, high), modulus = bounds, 1 << integer_bits(value.type)
    number = memory_of(body).values.evaluator.of(value).known
    if number is None or (number - low) % modulus < (high - low) % modulus:
        return None
    return _Unmet(f"range({low}, {high})", f"it is {number}", [])


def _extent(body: Body, stated: Demands) -> tuple[str, int]:
    """The attribute that demands the most bytes, and how many."""
    found = [
        (f"dereferenceable({stated.dereferenceable})", stated.dereferenceable),
        (
            f"dereferenceable_or_null({stated.dereferenceable_or_null})",
            stated.dereferenceable_or_null,
        ),
    ]
    if stated.pointee is not None:
        layout = memory_of(body).values.layout.of(stated.pointee[1])
        found.insert(0, (stated.pointee[0], layout.stored if layout else 0))
    return max(found, key=lambda pair: pair[1])


def _null(body: Body, value: Value, op: Operation, stated: Demands) -> _Unmet | None:
    memory, zeros = memory_of(body), body.analysis(Zeros)
    base, offset, _ = memory.origins.address(value)
    if offset != ZERO or (zero := zeros.pointer(base, op)) is None:
        return None
    word, size = _extent(body, stated._replace(dereferenceable_or_null=0))
    if stated.nonnull and stated.is_strict:
        word = "nonnull"
    elif not size or not zeros.is_invalid(value):
        return None
    if _follows_dereference(body, base, op):
        return None
    return _Unmet(word, "it is null", zero_story(memory, value, zero), zero.test is not None)


def _follows_dereference(body: Body, null: Term, op: Operation) -> bool:
    """As a virtual call follows the load of its table, which is the `null-dereference`."""
    values = memory_of(body).values
    # Each literal is a value of its own.
    is_virtual = op.model.calls is not None and calls.callee(op) is None
    earlier = (
        values.cfg.precedes(one.op, op)
        for one in body.analysis(null_dereferences)
        if (is_virtual or one.base is null) and one.op is not op
        if one.finding.severity == "warning"
    )
    return values.budget.any(earlier) is not Answer.NO


def _too_small(body: Body, use: Use, stated: Demands) -> _Unmet | None:
    memory = memory_of(body)
    base, offset, _ = memory.origins.address(use.value)
    has_extent = stated.dereferenceable or stated.dereferenceable_or_null or stated.pointee
    if not has_extent or not isinstance(base, Value) or offset.terms:
        return None
    size = memory.allocations.size(base)
    if size is None or size.terms:
        return None
    word, needed = _extent(body, stated)
    left = max(size.constant - offset.constant, 0)
    # An empty C++ class claims one byte, but takes none as a base or a member.
    if needed <= 1 or (left >= needed and offset.constant >= 0):
        return None
    if not stated.pointee and _is_overstated(memory, use.op, base, needed - left):
        return None
    name = quoted(name_of(base))
    state = f"{name} has only {spell_bytes(left)}" + (" from there on" if offset.constant else "")
    if offset.constant < 0:
        state = f"it points before the start of {name}"
    elif stated.pointee and word == stated.pointee[0]:
        state = f"its type takes {spell_bytes(needed)} and {state}"
    return _Unmet(word, state, provenance(memory, [base], use))


def _is_overstated(memory: Memory, op: Operation, target: Value, excess: int) -> bool:
    """LLVM derives `dereferenceable` for library calls, from lengths that they need not reach."""
    # It counts a terminator also for an array without one, and keeps that in a `memcpy`.
    if excess == 1 and memory.allocations.is_constant(target):
        return True
    if op.model.calls is None or op in memory.accesses.calls:
        return False
    details = memory.values.callees.model_of(op).memory
    return details is None or details.length is None


def _misaligned(body: Body, use: Use, stated: Demands) -> _Unmet | None:
    memory = memory_of(body)
    if stated.alignment <= 1 or not (stated.is_strict or stated.pointee):
        return None
    found = body.analysis(Misalignment).of(memory.origins.address(use.value), stated.alignment)
    if found is None or not found.certain:
        return None
    if use.op.model.calls is not None and use.op not in memory.accesses.calls:
        return None  # It has a model, so this is a `misaligned-access`.
    related = provenance(memory, found.objects, use)
    return _Unmet(f"align {stated.alignment}", found.reason, related)
