"""The result type of each LLVM instruction, from the types that its text spells."""

from __future__ import annotations

from collections.abc import Callable

from irls.ir.llvm.terms import definition, read, spell
from irls.ir.spelled_types import Spelled, TypeRule, written
from irls.ir.terms import Aliases, Term
from irls.ir.types import BOOL, UNKNOWN, Array, Shaped, Struct, Type, as_type
from irls.syntax.statement import Fragment
from irls.text.memos import memo

_SAME_AS_OPERAND = {"select": 1, "atomicrmw": 1}


def read_type(text: str, aliases: Aliases) -> Spelled:
    """Old files give names to other types than structs, and those are mere aliases."""
    type_ = as_type(read(text))
    meaning = as_type(definition(type_, aliases))
    return type_ if isinstance(meaning, Struct) or meaning.word else meaning, text


def pointer_in(space: Fragment | None) -> TypeRule:
    return lambda slots, _operands, _types: f"ptr {space.fill(slots)}" if space else "ptr"


def of(opcode: str, operands: list[Fragment], position: Fragment | None) -> TypeRule:
    if position is not None and opcode == "extractvalue":
        return lambda slots, _operands, types: spell(
            _member(types[operands[0].fill(slots)][0], read(position.fill(slots)), types.aliases)
        )
    if opcode not in _DERIVED:
        return written(operands[_SAME_AS_OPERAND.get(opcode, 0)])
    return lambda slots, _operands, types: _derived(
        opcode, *[types[one.fill(slots)][0] for one in operands]
    )


@memo(1024)
def _derived(opcode: str, *operands: Type) -> str | None:
    return spell(_DERIVED[opcode](*operands))


def _vector_like(vector: Type, element: Type) -> Type:
    if isinstance(vector, Shaped):
        return Shaped("vector", vector.shape, vector.scalable, element, ())
    return element


def _address(base: Type, *indices: Type) -> Type:
    vector = next((one for one in (base, *indices) if isinstance(one, Shaped)), base)
    return _vector_like(vector, base.scalar)


def _member(type_: Type, position: Term, aliases: Aliases) -> Type:
    for index in position.listed:
        match definition(type_, aliases), index.integer:
            case Array(_, element), _:
                type_ = element
            case Struct(_, members), int(number) if members and 0 <= number < len(members):
                type_ = members[number]
            case _:
                return UNKNOWN
    return type_


_DERIVED: dict[str, Callable[..., Type]] = {
    "getelementptr": _address,
    "icmp": lambda compared: _vector_like(compared, BOOL),
    "fcmp": lambda compared: _vector_like(compared, BOOL),
    "extractelement": lambda vector, _position: vector.scalar,
    "shufflevector": lambda vector, _other, mask: _vector_like(mask, vector.scalar),
    "cmpxchg": lambda _pointer, compared, _new: Struct(None, (compared, BOOL), False),
}
