"""The result type of each LLVM instruction, from the types that its text spells."""

from __future__ import annotations

from collections.abc import Callable

from irls.ir.form import TypeRule
from irls.ir.graph import Use
from irls.ir.llvm.types import Sequence, Struct, aggregate, opaque_pointer, vector_like
from irls.syntax.statement import Fragment

Resolve = Callable[[str], str]

_SAME_AS_OPERAND = {"select": 1, "atomicrmw": 1}


def written(fragment: Fragment) -> TypeRule:
    return lambda slots, _operands, _resolve: fragment.fill(slots)


def token(_slots: list[str], _operands: list[Use], _resolve: Resolve) -> str:
    return "token"


def unknown(_slots: list[str], _operands: list[Use], _resolve: Resolve) -> None:
    return None


def pointer_in(space: Fragment | None) -> TypeRule:
    return lambda slots, _operands, _resolve: f"ptr {space.fill(slots)}" if space else "ptr"


def of(opcode: str, operands: list[Fragment], position: Fragment | None) -> TypeRule:
    derive = _DERIVED.get(opcode)
    if derive is None:
        return written(operands[_SAME_AS_OPERAND.get(opcode, 0)])
    fragments = [*operands, position] if position else operands
    return lambda slots, _operands, resolve: derive([f.fill(slots) for f in fragments], resolve)


def _address(types: list[str], _resolve: Resolve) -> str | None:
    # LLVM reads every typed pointer as `ptr`, so no pointee needs to be worked out.
    if types[0][0] == "<":
        return types[0]
    vector = next((type_ for type_ in types if type_[0] == "<"), "")
    return vector_like(vector, opaque_pointer(types[0])) if vector else opaque_pointer(types[0])


def _comparison(types: list[str], _resolve: Resolve) -> str | None:
    return vector_like(types[0], "i1")


def _element(types: list[str], _resolve: Resolve) -> str | None:
    vector = aggregate(types[0])
    return vector.element if isinstance(vector, Sequence) else None


def _shuffle(types: list[str], resolve: Resolve) -> str | None:
    element = _element(types, resolve)
    return vector_like(types[2], element) if element else None


def _member(types: list[str], resolve: Resolve) -> str | None:
    type_ = types[0]
    for index in map(str.strip, types[-1].split(",")):
        container = aggregate(resolve(type_))
        if isinstance(container, Sequence):
            type_ = container.element
        elif isinstance(container, Struct) and index.isdecimal() and len(index) < 9:
            if int(index) >= len(container.members):
                return None
            type_ = container.members[int(index)]
        else:
            return None
    return type_ or None


_DERIVED: dict[str, Callable[[list[str], Resolve], str | None]] = {
    "getelementptr": _address,
    "icmp": _comparison,
    "fcmp": _comparison,
    "extractelement": _element,
    "shufflevector": _shuffle,
    "extractvalue": _member,
    "cmpxchg": lambda types, _resolve: f"{{ {types[1]}, i1 }}",
}
