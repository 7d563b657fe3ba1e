"""The tests and measures of conditions, on types, attributes and regions. None is unknown."""

from __future__ import annotations

from itertools import pairwise
from math import prod
from typing import NamedTuple

from irls.ir.attributes import (
    UNIT,
    AffineMap,
    Dictionary,
    List,
    Number,
    Real,
    String,
    Symbol,
    Typed,
)
from irls.ir.graph import Region
from irls.ir.mlir.terms import read
from irls.ir.models.conditions import ATTRIBUTE_KINDS, SCALAR
from irls.ir.terms import Term
from irls.ir.types import BOOL, Complex, Float, Integer, Opaque, Pointer, Shaped, Type
from irls.ir.verify.mlir.comparing import kind_of
from irls.ir.verify.mlir.ods.requirements import Leeway

DYNAMIC = -1
_SIGNS = {"signless": "", "signed": "s", "unsigned": "u"}
_SHAPED = ("tensor", "memref", "vector")
_ELEMENTS = ("dense", "dense_resource", "sparse")
_SIZES = ("rank", "shape", "count", "first_size", "last_size", "scalable")
_AKIN = ({"list", "array", "elements"}, {"unit", "boolean"}, {"symbol", "flat_symbol"})
_LITERALS = (Number, Real, String, Symbol)


class Attribute(NamedTuple):
    term: Term
    text: str = ""
    """Terms do not tell `true` from `1`, or a dense array from a list. A member has no text."""
    stripped: bool = False
    """A format writes it, and leaves out what the operation implies."""


def dialect_name(term: Term) -> str | None:
    """Such as `!llvm.ptr`, for a dialect's type."""
    kind = kind_of(term)
    if kind in ("ptr", "array", "struct"):
        return f"!llvm.{kind}"
    return kind if kind and kind[0] == "!" else None


def test(word: str, subject: object, leeway: Leeway) -> bool | None:
    if isinstance(subject, Attribute):
        return _test_attribute(word, subject, leeway)
    if isinstance(subject, int) and word == "power_of_two":
        return subject > 0 and subject.bit_count() == 1
    if not isinstance(subject, Type) or word in ATTRIBUTE_KINDS or not (kind := kind_of(subject)):
        return None
    if word[0] == "!":
        name = dialect_name(subject) or ""
        return name.startswith(word[:-1]) if word[-1] == "*" else name == word
    if word in ("ranked", "static", "scalable"):
        is_told = not is_open(word, subject, leeway)
        return _test_shape(word, subject) if is_told and isinstance(subject, Shaped) else None
    verdict = kind == word if SCALAR.fullmatch(word) else _test_kind(word, subject, kind)
    return None if verdict is False and _may_be_added(word, subject, leeway) else verdict


def is_open(word: str, subject: object, leeway: Leeway) -> bool:
    """Whether a newer release may have dropped what it asks of this measure of a type."""
    if leeway is not Leeway.AKIN or not isinstance(subject, Type):
        return False
    return word in ("bits", "space", "static") or (kind_of(subject) == "vector" and word in _SIZES)


def _may_be_added(word: str, subject: Type, leeway: Leeway) -> bool:
    wanted = read(word) if SCALAR.fullmatch(word) else None
    if isinstance(subject, Float) and isinstance(wanted, Float):
        is_small = subject.bits < 16 or subject.name == "tf32"
        return leeway is Leeway.AKIN or (is_small and leeway is not Leeway.NONE)
    wants_integer = word in (*_SIGNS, "integer") or (isinstance(wanted, Type) and wanted.is_integer)
    return leeway is Leeway.AKIN and subject.is_integer and wants_integer and wanted is not BOOL


def _test_kind(word: str, subject: Type, kind: str) -> bool | None:
    if word in ("float", "shaped", "container") and isinstance(subject, Opaque) and kind != "tuple":
        return None  # These are interfaces.
    if word in _SIGNS or word == "integer":
        return isinstance(subject, Integer) and _SIGNS.get(word, subject.sign) == subject.sign
    if word == "float":
        return isinstance(subject, Float)
    if word in ("shaped", "container"):
        return kind in _SHAPED and (word, kind) != ("container", "memref")
    return kind == word if word in (*_SHAPED, "complex", "tuple", "function") else None


def _test_shape(word: str, shaped: Shaped) -> bool:
    if word == "scalable":
        return bool(shaped.scalable)
    return shaped.shape is not None and (word == "ranked" or None not in shaped.shape)


def _kinds(attribute: Attribute) -> dict[str, bool | None] | None:
    """What it is, or may be. It is of no other kind."""
    term, text, stripped = attribute
    value = term.value if isinstance(term, Typed) else term
    match value:
        case Number():
            type_ = _attribute_type(attribute)
            return {"number": True, "boolean": None if type_ is None else type_ is BOOL}
        case Real():
            return {"real": True, "number": None if "x" in value.text or not text else False}
        case String():
            return {"string": True}
        case Symbol(path):
            return {
                "symbol": True,
                "flat_symbol": not path[1:],
                "string": None if stripped else False,
            }
        case List(_, "[") if value is term:
            is_array = None if stripped or not text else text.startswith("array")
            return {"list": None if is_array is None else not is_array, "array": is_array}
        case Opaque(name) if name in _ELEMENTS:
            return {"elements": True}
    return None if stripped or value is not term else _other_kind(term)


def _other_kind(term: Term) -> dict[str, bool | None] | None:
    if isinstance(term, Dictionary | AffineMap):
        return {"dictionary" if isinstance(term, Dictionary) else "affine_map": True}
    if isinstance(term, Opaque) and term.name == "affine_set":
        return {"affine_set": True}
    if term is UNIT or (isinstance(term, Type) and term.word == "unit"):
        return {"unit": True}
    return {"typename": True} if kind_of(term) else None


def mnemonic(attribute: Attribute) -> str | None:
    """`#gpu.dim`, for both `#gpu.dim<x>` and `#gpu<dim x>`."""
    term = attribute.term.value if isinstance(attribute.term, Typed) else attribute.term
    if not (isinstance(term, Opaque) and term.name[:1] == "#"):
        return None
    if "." in term.name:
        return term.name
    first = term.parameters[0] if term.parameters else None
    if isinstance(first, Opaque) and not first.name and first.parameters:
        first = first.parameters[0]
    word = first.name if isinstance(first, Opaque) else first.word if first else None
    return f"{term.name}.{word}" if word and word.isidentifier() else None


def _test_attribute(word: str, attribute: Attribute, leeway: Leeway) -> bool | None:
    if word == "power_of_two":
        return test(word, measure("value", attribute), leeway)
    if word == "increasing":
        numbers = [one.integer for one in attribute.term.listed]
        known = [one for one in numbers if one is not None]
        return all(first <= second for first, second in pairwise(known))
    kinds = _kinds(attribute)
    if word[0] == "#":
        if (name := mnemonic(attribute)) is not None:
            return name == word or (False if leeway is Leeway.NONE else None)
        # Some parsers make a dialect's attribute of a string.
        is_free = leeway is Leeway.AKIN or attribute.stripped
        return None if kinds is None or is_free or "string" in kinds else False
    if kinds is None or word not in ATTRIBUTE_KINDS:
        return None
    if attribute.stripped and word not in kinds and not isinstance(attribute.term, _LITERALS):
        return None
    is_akin = leeway is Leeway.AKIN and any(word in one and one & set(kinds) for one in _AKIN)
    verdict = kinds.get(word, False)
    return None if verdict is False and is_akin else verdict


def _attribute_type(attribute: Attribute) -> Term | None:
    term, text, stripped = attribute
    if isinstance(term, Typed):
        return term.type
    if text in ("true", "false"):
        return BOOL
    if text.startswith("array"):
        return read(text.partition("<")[2].rstrip(">").partition(":")[0])
    if stripped or (not text and term.integer in (0, 1)):
        return None
    return (
        read("i64") if isinstance(term, Number) else read("f64") if isinstance(term, Real) else None
    )


def measure(word: str, subject: object) -> object:
    if isinstance(subject, Attribute):
        return _measure_attribute(word, subject)
    if isinstance(subject, Region):
        entry = subject.blocks[0].arguments if subject.blocks else ()
        return {"blocks": len(subject.blocks), "arguments": len(entry)}.get(word)
    if isinstance(subject, tuple):
        return len(subject) if word == "length" else None
    if isinstance(subject, int):
        return subject if word == "value" else None
    if not isinstance(subject, Type) or kind_of(subject) is None:
        return None
    return (
        _measure_shaped(word, subject) if isinstance(subject, Shaped) else _measure(word, subject)
    )


def _measure(word: str, subject: Type) -> object:
    match word, subject:
        case "type", _:
            return subject
        case "bits", Integer() | Float():
            return 19 if kind_of(subject) == "tf32" else subject.bits
        case "component", Complex(element):
            return element
        case "space", Pointer(int(space)):
            return space
        case "parameter", Opaque(_, (first, *_)):
            return first
        case "element" | "bool", _ if not isinstance(subject, Opaque):
            return subject if word == "element" else BOOL
    return None


def _measure_shaped(word: str, shaped: Shaped) -> object:
    if word in ("element", "type"):
        return shaped.element if word == "element" else shaped
    if word == "bool":
        return Shaped(shaped.kind, shaped.shape, shaped.scalable, BOOL, shaped.extras)
    if shaped.shape is None:
        return None
    sizes = tuple(DYNAMIC if size is None else size for size in shaped.shape)
    if word in ("first_size", "last_size"):
        return sizes[0 if word == "first_size" else -1] if sizes else None
    count = None if DYNAMIC in sizes else prod(sizes)
    return {"rank": len(sizes), "shape": sizes, "count": count}.get(word)


def _measure_attribute(word: str, attribute: Attribute) -> object:
    term = attribute.term
    is_list = isinstance(term, List) and term.bracket == "["
    if word in ("length", "members"):
        # The members of a dense array have its type, as those in a format have the operation's.
        implied = attribute.stripped or attribute.text.startswith("array")
        members = tuple(Attribute(one, stripped=implied) for one in term.listed)
        return (len(members) if word == "length" else members) if is_list else None
    type_ = _attribute_type(attribute)
    if word != "value":
        return type_ if is_list and word == "element" else None if is_list else measure(word, type_)
    if (value := term.integer) is None:
        return term if isinstance(term, Type) else None
    wraps = isinstance(type_, Integer) and not type_.sign and 1 < type_.bits == value.bit_length()
    return value - (1 << value.bit_length()) if wraps and value > 0 else value
