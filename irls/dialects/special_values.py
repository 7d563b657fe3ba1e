"""The values that are no number and point to no data: poison, undef, and a block's address."""

from __future__ import annotations

from typing import Literal

from irls.ir.attributes import Applied, List, Typed
from irls.ir.graph import Value, ValueKind
from irls.ir.llvm import terms as llvm
from irls.ir.terms import Term

Undefined = Literal["poison", "undef"]
UNDEFINED_LITERALS: dict[str, Undefined] = {"poison": "poison", "undef": "undef"}


def undefined_kind(value: Value) -> Undefined | None:
    if value.op is not None:
        return value.op.model.memory.undefined if value.op.model.memory else None
    return UNDEFINED_LITERALS.get(value.name)


def undefined_member(value: Value) -> Undefined | None:
    """Of a literal vector, array or struct."""
    if value.kind is not ValueKind.CONSTANT or value.op or value.type.is_integer:
        return None
    return _undefined_in(llvm.read(value.name))


def _undefined_in(term: Term) -> Undefined | None:
    if isinstance(term, Typed):
        return _undefined_in(term.value)
    if isinstance(term, List):
        return next(filter(None, map(_undefined_in, term.members)), None)
    return UNDEFINED_LITERALS.get(term.word or "")


def is_block_address(value: Value) -> bool:
    if value.op is not None:
        return "block_addr" in value.op.form.attributes
    if value.kind is not ValueKind.CONSTANT:
        return False
    literal = llvm.read(value.name)
    return isinstance(literal, Applied) and literal.head.word == "blockaddress"
