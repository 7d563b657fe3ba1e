"""What makes a builtin type, an affine map or an integer set malformed."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from irls.ir.attributes import AffineMap, AffineSet, Binary, List, Number, Real, Strided, Variable
from irls.ir.terms import Term
from irls.ir.types import (
    INDEX,
    UNKNOWN,
    Array,
    Complex,
    Float,
    Function,
    Integer,
    Keyword,
    Opaque,
    Shaped,
    Struct,
)
from irls.ir.verify.mlir.comparing import kind_of
from irls.ir.verify.mlir.wording import counted, quoted
from irls.ir.verify.spelling import near_misses
from irls.text.memos import memo

_WIDEST_INTEGER = (1 << 24) - 1
_FLOAT = re.compile(r"f(?:16|32|64|80|128)|bf16|tf32|f\d+E\w+|ppc_fp128")
_COMMON = ("index", "i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64", "bf16")
_CONTAINERS = ("tensor", "memref", "vector", "complex", "tuple")
_OF_OTHER_LANGUAGES = {"float": "f32", "double": "f64", "half": "f16", "bfloat": "bf16"}
_OPERATORS = ("mod", "floordiv", "ceildiv")
_NO_OPERANDS = (")", "]", ",", "*", "+", ">=", "<=", "==")
_OF_LLVM = ("ptr", "struct", "array")
_NOT_ELEMENTS = {
    "tensor": ("tensor", "memref", "tuple", "function", "none"),
    "memref": ("tensor", "tuple", "function", "none"),
    "vector": ("tensor", "memref", "vector", "tuple", "function", "none"),
}


class Flaw(NamedTuple):
    message: str
    word: str | None = None
    meant: str | None = None
    """What alone can stand in the place of `word`."""


def _first(flaws: Iterable[Flaw | None]) -> Flaw | None:
    return next(filter(None, flaws), None)


@memo(8192)
def type_flaw(term: Term) -> Flaw | None:
    """Of what stands where a type must. It looks into no dialect's types but `llvm`'s."""
    match term:
        case Integer(bits) if bits > _WIDEST_INTEGER:
            return Flaw(
                f"an integer type has at most {_WIDEST_INTEGER:,} bits, but this has {bits:,}"
            )
        case Float(name) if not _FLOAT.fullmatch(name):
            return _unknown(name, near_misses(name, _COMMON[6:]))
        case Keyword(name) if kind_of(term) is None:
            if name in _OF_OTHER_LANGUAGES:
                return _unknown(name, [_OF_OTHER_LANGUAGES[name]])
            # A dialect may write its own types without their prefix, as in `l32`.
            near = near_misses(name, _COMMON) if name[0] in "ifbxn" or len(name) > 3 else []
            return _unknown(name, near) if near else None
        case Opaque(name, parameters) if name == "tuple":
            return _first(map(type_flaw, parameters))
        case Opaque(name, parameters) if parameters and name.isalpha():
            near = near_misses(name, _CONTAINERS)
            return _unknown(name, near) if near and name != "vtensor" else None
        case Struct(_, members) if members:
            return _first(map(_member_flaw, members))
        case Array(_, element):
            return _member_flaw(element)
        case Function(inputs, results):
            return _first(map(type_flaw, (*inputs, *results)))
        case Complex(element):
            is_wrong = element is INDEX or isinstance(element, Shaped | Complex)
            wrong = Flaw(f"`complex` holds integers or floats, and not `{kind_of(element)}`")
            return wrong if is_wrong else type_flaw(element)
        case Shaped():
            return _dimensions_flaw(term) or _element_flaw(term) or _layout_flaw(term)
    return None


def _member_flaw(member: Term) -> Flaw | None:
    """Of an aggregate of the `llvm` dialect, inside which that dialect's prefix may be left out."""
    name = member.name if isinstance(member, Keyword | Opaque) else ""
    near = near_misses(name, _OF_LLVM)
    return _unknown(name, near) if near else type_flaw(member)


def _unknown(name: str, near: list[str]) -> Flaw:
    meant = near[0] if len(near) == 1 else None
    hint = f"; did you mean `{meant}`?" if meant else ""
    return Flaw(f"there is no type {quoted(name)}{hint}", name, meant)


def _dimensions_flaw(shaped: Shaped) -> Flaw | None:
    if shaped.kind != "vector":
        message = f"only a vector has scalable dimensions, and not a {shaped.kind}"
        return Flaw(message) if shaped.scalable else None
    if shaped.shape is None or None in shaped.shape:
        found = "`*`" if shaped.shape is None else "`?`"
        return Flaw(f"a vector's dimensions are numbers, but this has {found}")
    return (
        Flaw("a vector's dimensions are at least 1, but this has 0") if 0 in shaped.shape else None
    )


def _element_flaw(shaped: Shaped) -> Flaw | None:
    element = shaped.element
    if element is UNKNOWN or (isinstance(element, Keyword) and re.search(r"\dx", element.name)):
        example = f"{shaped.kind}<4x8xf32>"
        return Flaw(f"expected dimensions and then an element type, as in `{example}`")
    if isinstance(element, Keyword) and element.name in ("int", "bool", "ptr"):
        return _unknown(element.name, ["i1"] if element.name == "bool" else [])
    if (kind := kind_of(element)) in _NOT_ELEMENTS[shaped.kind]:
        return Flaw(f"the elements of a {shaped.kind} cannot be of a `{kind}` type")
    return type_flaw(element)


def _layout_flaw(shaped: Shaped) -> Flaw | None:
    layouts = [one for one in shaped.extras if isinstance(one, AffineMap | Strided)]
    if shaped.kind == "vector" and shaped.extras:
        return Flaw("expected `>` after a vector's element type")
    if shaped.kind != "memref" or len(layouts) != 1:
        return None
    layout = layouts[0]
    if shaped.shape is None:
        return Flaw("an unranked memref has no layout")
    is_map = isinstance(layout, AffineMap)
    count = layout.dimensions if isinstance(layout, AffineMap) else len(layout.strides)
    if count != len(shaped.shape):
        found = counted(count, "dimension" if is_map else "stride")
        return Flaw(f"the memref has rank {len(shaped.shape)}, but its layout has {found}")
    return None


@memo(4096)
def affine_flaw(term: Term) -> Flaw | None:
    """Of a map or a set, or of one that could not be read."""
    if isinstance(term, AffineMap | AffineSet):
        expressions = term.results if isinstance(term, AffineMap) else term.constraints
        for one in term.constraints if isinstance(term, AffineSet) else ():
            if not (isinstance(one, Binary) and one.operator.endswith("=")):
                return Flaw("each constraint of a set is a comparison, such as `d0 >= 0`")
        return _first(expression_flaw(one, term.dimensions) for one in expressions)
    if isinstance(term, Opaque) and len(term.parameters) == 1:
        return unreadable_flaw(term.parameters[0])
    return None


def expression_flaw(expression: Term, dimensions: int) -> Flaw | None:
    """The variables from `dimensions` on are symbols."""
    # A name such as `i1` reads as a type.
    if isinstance(expression, Keyword | Integer | Float):
        name = expression.word or kind_of(expression)
        return Flaw(f"{quoted(name)} is no dimension or symbol of this map or set")
    if isinstance(expression, Real):
        return Flaw(f"expected an integer in an affine expression, but found `{expression.text}`")
    if isinstance(expression, List) and len(expression.members) == 1:
        return expression_flaw(expression.members[0], dimensions)
    if not isinstance(expression, Binary):
        return None
    sides = expression.left, expression.right
    if flaw := _first(expression_flaw(side, dimensions) for side in sides):
        return flaw
    if expression.operator == "*" and all(_varies(side, dimensions) for side in sides):
        return Flaw("a product of two dimensions is not affine")
    if expression.operator in _OPERATORS and _varies(expression.right, dimensions):
        return Flaw(f"`{expression.operator}` by a dimension is not affine")
    return None


def _varies(expression: Term, dimensions: int) -> bool:
    """Certainly, and not only until MLIR has simplified it."""
    if isinstance(expression, Binary) and expression.operator in "+-":
        sides = expression.left, expression.right
        return any(isinstance(one, Number) for one in sides) and any(
            _varies(one, dimensions) for one in sides
        )
    return isinstance(expression, Variable) and expression.number < dimensions


def unreadable_flaw(term: Term) -> Flaw | None:
    """An expression may also be too long to read, so only what its tokens show is a flaw."""
    if not isinstance(term, Opaque) or term.name:
        return None
    words = [token.word or "" for token in term.parameters]
    if any(word.startswith("//") for word in words):
        return None
    for before, word in pairwise(words):
        ends = before in (")", "]") or (_is_operand(before) and before != "symbol")
        if ends and _is_operand(word):
            near = near_misses(word, _OPERATORS)
            message = f"expected an operator such as `+` or `floordiv`, but found {quoted(word)}"
            return Flaw(message, word, near[0] if near else None)
        if word in ("/", "%"):
            return Flaw(
                f"an affine expression has `floordiv`, `ceildiv` and `mod`, but no `{word}`"
            )
        if before in ("+", "-", "*", ">=", "<=", "==", *_OPERATORS) and word in _NO_OPERANDS:
            return Flaw(f"expected an operand after `{before}`")
    return None


def _is_operand(word: str) -> bool:
    return (word[:1].isalnum() or (word[:1] in "%_" and len(word) > 1)) and word not in _OPERATORS
