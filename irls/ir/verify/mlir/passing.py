"""Holds the values that an operation hands on to the types that receive them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from irls.ir.graph import Operation, Use, Value
from irls.ir.mlir.result_types import payload_type, read_type
from irls.ir.terms import Aliases
from irls.ir.types import UNKNOWN, VOID, Opaque, Shaped, Type
from irls.ir.verify.mlir.comparing import are_akin, differ, is_builtin
from irls.ir.verify.mlir.site import Site
from irls.ir.verify.mlir.wording import counted, quoted
from irls.syntax.problem import Problem
from irls.text.span import Span

Strictness = Literal["exact", "awaited", "any", "customary"] | None
"""As a model's `passing`. `customary` is for an operation that only its name makes a call."""


class Wanted(NamedTuple):
    type: Type = UNKNOWN
    spelling: str | None = None
    value: Value | None = None


class Receiver(NamedTuple):
    claim: str
    """Starts a sentence, as "`@f` takes" does."""
    wanted: Sequence[Wanted]
    place: Callable[[], Span | str | None]
    """Finding a span takes longer than the check, so it waits for a fault."""
    variadic: bool = False


def of_texts(texts: Iterable[str | None], aliases: Aliases) -> list[Wanted]:
    found = [Wanted(read_type(text, aliases)[0], text) if text else Wanted() for text in texts]
    return [one for one in found if one.type is not VOID]


def of_values(values: Iterable[Value]) -> list[Wanted]:
    return [Wanted(value.type, value.spelling, value) for value in values]


def awaited(wanted: Iterable[Wanted], aliases: Aliases) -> list[Wanted]:
    kept = (one for one in wanted if not isinstance(one.type, Opaque) or one.type.parameters)
    texts = (one.spelling and read_type(one.spelling, aliases)[1] for one in kept)
    return of_texts((text and payload_type(text) for text in texts), aliases)


def clash(found: Type, wanted: Type, strictness: Strictness) -> bool:
    if strictness == "any" or not differ(found, wanted):
        return False
    if strictness in ("exact", "awaited"):
        return True
    if not are_akin(found, wanted):
        return False
    if not (isinstance(found, Shaped) and isinstance(wanted, Shaped)):
        return True
    if found.element is not wanted.element or None in (found.shape, wanted.shape):
        return found.element is not wanted.element
    sizes = found.shape or (), wanted.shape or ()
    pairs = zip(*sizes, strict=False)
    return len(sizes[0]) != len(sizes[1]) or any(None not in (a, b) and a != b for a, b in pairs)


def counts_clash(found: Sequence[Type], receiver: Receiver, strictness: Strictness) -> bool:
    spare = len(found) - len(receiver.wanted)
    if not spare or (spare > 0 and receiver.variadic):
        return False
    if strictness is None:
        # A dialect's own type may stand for any number of values, as a token does for none.
        return all(map(is_builtin, (*found, *(one.type for one in receiver.wanted))))
    return strictness in ("exact", "awaited")


def check_passed(
    op: Operation, passed: Sequence[Use], receiver: Receiver, strictness: Strictness, site: Site
) -> Problem | None:
    wanted, certainty = receiver.wanted, site.certainty
    if counts_clash([use.value.type for use in passed], receiver, strictness):
        least = "at least " if receiver.variadic else ""
        message = (
            f"{receiver.claim} {least}{counted(len(wanted), 'value')}, "
            f"but `{op.name}` passes {len(passed) or 'none'}"
        )
        return Problem("invalid-operation", message, op.name_span, related(receiver.place()))
    if len(passed) != len(wanted) and not receiver.variadic:
        return None
    for number, (use, one) in enumerate(zip(passed, wanted, strict=False), start=1):
        if use.value.type is one.type:
            continue
        found = certainty.seen(use, one.type)
        if found is None or not found.firm:
            continue
        if one.value is not None:
            known = certainty.known(one.value, found.type)
            one = Wanted(*known[:2], one.value) if known and known.firm else Wanted()
        if clash(found.type, one.type, strictness):
            which = f" as value {number}" if len(wanted) > 1 else ""
            message = (
                f"{receiver.claim} {quoted(one.spelling)}{which}, "
                f"but `{op.name}` passes {quoted(found.spelling)}"
            )
            place = one.value.span if one.value else receiver.place()
            return Problem("type-mismatch", message, use.span, related(place))
    return None


def related(place: Span | str | None) -> tuple[tuple[Span | str, str], ...]:
    return ((place, "defined here"),) if place else ()
