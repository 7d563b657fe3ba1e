"""What LLVM's instructions ask of a type. `UNKNOWN` is a type that no check may speak of."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from irls.ir import types
from irls.ir.llvm.terms import definition
from irls.ir.terms import Aliases, Term
from irls.ir.types import UNKNOWN, VOID, Keyword, Named, Shaped, Struct, Type, as_type

LABEL, METADATA, TOKEN = Keyword("label"), Keyword("metadata"), Keyword("token")
ELLIPSIS, OPAQUE, MATRIX = Keyword("..."), Keyword("opaque"), Keyword("x86_amx")
POINTER_TYPE, BYTE, INT32, INT64 = (
    types.Pointer(0),
    *(types.Integer(bits, "") for bits in (8, 32, 64)),
)
_UNSIZED = frozenset((OPAQUE, VOID, LABEL, METADATA, TOKEN))
_COMMON = frozenset((POINTER_TYPE, INT32, INT64, VOID, LABEL, METADATA, TOKEN, ELLIPSIS, MATRIX))
_MATRIX_BITS = 8192
_ALIAS_DEPTH = 3
# Or else each struct of a chain would cost the whole chain.
_NAMES_FOLLOWED = 32


def understood(term: Term, aliases: Aliases, depth: int = 0) -> Type:
    """With the names of all but structs written out, or `UNKNOWN` if any part is not known."""
    if term in _COMMON and isinstance(term, Type):
        return term
    match term:
        case types.Integer() | types.Float() | types.Pointer(int()) | types.Opaque("target"):
            return term
        case Named() if depth < _ALIAS_DEPTH and (meaning := definition(term, aliases)) is not term:
            is_struct = isinstance(meaning, Struct) or meaning is OPAQUE
            return term if is_struct else understood(meaning, aliases, depth + 1)
        case types.Array() | Shaped() | Struct() | types.Function():
            parts = {part: understood(part, aliases, depth) for part in _parts(term)}
            if UNKNOWN in parts.values():
                return UNKNOWN
            is_same = all(part is meant for part, meant in parts.items())
            return term if is_same else as_type(term.with_parts(parts.__getitem__))
    return UNKNOWN


def _parts(term: Term) -> tuple[Term, ...]:
    match term:
        case types.Array(element=element) | Shaped(element=element):
            return (element,)
        case Struct(_, members):
            return members or ()
        case types.Function(inputs, results):
            return inputs + results
    return ()


def parts_within(type_: Term, aliases: Aliases) -> Iterator[Term]:
    """The type and what it holds by value, the outermost first. The innermost may be left out."""
    found, seen, names = [type_], {type_}, 0
    for part in found:
        yield part
        names += isinstance(part, Named)
        if names > _NAMES_FOLLOWED:
            return
        meaning = definition(part, aliases)
        for member in _parts(part) if meaning is part else (meaning,):
            if member not in seen:
                seen.add(member)
                found.append(member)


def unsized_part(type_: Type, aliases: Aliases) -> Term | None:
    """The part that keeps it from being allocated, loaded or stored."""
    for part in parts_within(type_, aliases):
        meaning = definition(part, aliases)
        if meaning in _UNSIZED or isinstance(meaning, types.Function):
            return part
    return None


def lanes(type_: Type) -> tuple[int, bool] | None:
    """A vector's length, and whether that is multiplied by `vscale`."""
    if isinstance(type_, Shaped) and type_.shape:
        return type_.shape[0] or 0, bool(type_.scalable)
    return None


def bits(type_: Type) -> tuple[int, bool]:
    """The size of a number or a vector of numbers, and whether it scales. Anything else has 0."""
    count, scales = lanes(type_) or (1, False)
    if isinstance(element := type_.scalar, types.Integer | types.Float):
        return count * element.bits, scales
    return _MATRIX_BITS if type_ is MATRIX else 0, False


class Prototype(NamedTuple):
    inputs: tuple[Term, ...]
    """A variadic function's end with `ELLIPSIS`."""
    result: Type


class Kind(NamedTuple):
    description: str
    admits: Callable[[Type], bool]


def _scalar(description: str, *classes: type[Type]) -> Kind:
    return Kind(description, lambda type_: isinstance(type_, classes))


def _or_vector(description: str, *classes: type[Type]) -> Kind:
    return Kind(description, lambda type_: isinstance(type_.scalar, classes))


INTEGER = _scalar("an integer", types.Integer)
FLOAT = _scalar("a floating-point number", types.Float)
POINTER = _scalar("a pointer", types.Pointer)
VECTOR = _scalar("a vector", Shaped)
ARRAY = _scalar("an array", types.Array)
AGGREGATE = _scalar("a struct or an array", Struct, Named, types.Array)
INTEGERS = _or_vector("an integer or a vector of integers", types.Integer)
FLOATS = _or_vector("a floating-point number or a vector of them", types.Float)
POINTERS = _or_vector("a pointer or a vector of pointers", types.Pointer)
COMPARABLE = _or_vector("an integer, a pointer or a vector of them", types.Integer, types.Pointer)
SCALARS = _or_vector(
    "an integer, a floating-point number or a pointer", types.Integer, types.Float, types.Pointer
)
CONDITION = Kind("`i1`", lambda type_: type_ is types.BOOL)
CONDITIONS = Kind("`i1` or a vector of `i1`", lambda type_: type_.scalar is types.BOOL)
FIRST_CLASS = Kind(
    "the type of a value",
    lambda type_: type_ not in (VOID, LABEL, METADATA) and not isinstance(type_, types.Function),
)
