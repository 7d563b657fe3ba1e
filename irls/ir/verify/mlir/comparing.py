"""Tells when two types are certainly not the same, however each is spelled."""

from __future__ import annotations

from irls.ir.attributes import (
    AffineMap,
    Binary,
    List,
    Number,
    Pair,
    Strided,
    String,
    Typed,
    Variable,
)
from irls.ir.terms import Term
from irls.ir.types import (
    INDEX,
    Array,
    Complex,
    Float,
    Function,
    Integer,
    Keyword,
    Opaque,
    Pointer,
    Shaped,
    Struct,
)
from irls.text.memos import memo

NONE = Keyword("none")


def kind_of(term: Term) -> str | None:
    """What stands before its parameters. None if the text is no type that irls can name."""
    match term:
        case Integer(bits, sign):
            return f"{sign}i{bits}"
        case Float(name) | Shaped(name):
            return name
        case Pointer():
            return "ptr"
        case Array() | Struct() | Complex() | Function():
            return type(term).__name__.lower()
        case Opaque(name) if name == "tuple" or (name[:1] == "!" and "." in name):
            # Older releases spell some vectors `!llvm.vec`.
            return None if name == "!llvm.vec" else name
    return term.word if term is INDEX or term is NONE else None


def is_builtin(term: Term) -> bool:
    """A number, or a tensor, memref or vector of numbers."""
    if isinstance(term, Shaped | Complex):
        return is_builtin(term.element)
    return isinstance(term, Integer | Float) or term is INDEX


def are_akin(first: Term, second: Term) -> bool:
    """Both are plain numbers, or both tensors, memrefs or vectors of them. Where syntax names a
    type that is only related to a value's, such as its element or its pointee, they are not."""
    kinds = {one.kind if isinstance(one, Shaped) else "" for one in (first, second)}
    return len(kinds) == 1 and is_builtin(first) and is_builtin(second)


def differ(first: Term, second: Term) -> bool:
    return first is not second and _differ(first, second)


@memo(4096)
def _differ(first: Term, second: Term) -> bool:
    kinds = kind_of(first), kind_of(second)
    if kinds[0] is None or kinds[1] is None:
        return False
    if kinds[0] != kinds[1]:
        # In its own operations a dialect may leave out its prefix, as in `i32` for `!acme.i32`.
        return kinds[0].partition(".")[2] != kinds[1] and kinds[1].partition(".")[2] != kinds[0]
    match first, second:
        case Shaped(), Shaped():
            sizes = (first.shape, first.scalable) != (second.shape, second.scalable)
            return sizes or differ(first.element, second.element) or _extras_differ(first, second)
        case Complex(), Complex():
            return differ(first.element, second.element)
        case Array(), Array():
            return first.length != second.length or differ(first.element, second.element)
        case Pointer(), Pointer():
            return first.space != second.space
        case Struct(), Struct():
            if first.members is None or second.members is None:
                return first.name != second.name
            named = (first.name, first.packed) != (second.name, second.packed)
            return named or _lists_differ(first.members, second.members)
        case Function(), Function():
            inputs = _lists_differ(first.inputs, second.inputs)
            return inputs or _lists_differ(first.results, second.results)
        case Opaque("tuple"), Opaque():
            return _lists_differ(first.parameters, second.parameters)
        case Opaque(), Opaque():
            return _parameters_differ(first.parameters, second.parameters)
    return False


def _lists_differ(first: tuple[Term, ...], second: tuple[Term, ...]) -> bool:
    return len(first) != len(second) or any(map(differ, first, second))


def _extras_differ(first: Shaped, second: Shaped) -> bool:
    if any(one.has_alias for one in (*first.extras, *second.extras)):
        return False
    if len(first.extras) == len(second.extras):
        return any(map(_parameter_differs, first.extras, second.extras))
    fewer, more = sorted((first.extras, second.extras), key=len)
    return any(_says_something(one) for one in more if one not in fewer) and all(
        one in more for one in fewer
    )


def _says_something(extra: Term) -> bool:
    """Whether a layout, a memory space or an encoding is certainly not the default one."""
    if isinstance(extra, AffineMap):
        count = extra.dimensions
        return _maps_differ(extra, AffineMap(count, 0, tuple(map(Variable, range(count)))))
    is_attribute = isinstance(extra, Opaque) and extra.name[:1] == "#"
    return is_attribute or extra.integer is not None or isinstance(extra, Strided | String)


def _parameters_differ(first: tuple[Term, ...], second: tuple[Term, ...]) -> bool:
    """One spelling may leave out defaults, or list its parameters in another order."""
    if len(first) != len(second) or set(first) == set(second):
        return False
    return any(map(_parameter_differs, first, second))


@memo(4096)
def _parameter_differs(first: Term, second: Term) -> bool:
    if first is second:
        return False
    match first, second:
        case (Number() | Typed(Number()), Number() | Typed(Number())):
            return first.integer != second.integer
        case (String(), String()) | (Strided(), Strided()):
            return True
        case AffineMap(), AffineMap():
            return _maps_differ(first, second)
        case Pair(), Pair():
            return first.key is second.key and _parameter_differs(first.value, second.value)
        case List(), List():
            return _parameters_differ(first.members, second.members)
        case Keyword(one), Keyword(other) if one[:1].isdecimal() and other[:1].isdecimal():
            return True  # Dimensions, such as `4x8x`.
        case Opaque(one), Opaque(other) if one == other and one[:1] == "#":
            return _parameters_differ(first.parameters, second.parameters)
    return differ(first, second)


def _maps_differ(first: AffineMap, second: AffineMap) -> bool:
    """MLIR simplifies a map as it reads it, so only their values tell two maps apart."""
    counts = [(one.dimensions, one.symbols, len(one.results)) for one in (first, second)]
    pairs = zip(map(_sample, first.results), map(_sample, second.results), strict=False)
    return counts[0] != counts[1] or any(None not in pair and pair[0] != pair[1] for pair in pairs)


def _sample(expression: Term) -> int | None:
    """Its value at one point. Expressions that differ there are not the same."""
    if isinstance(expression, Variable):
        return 1009 + 7919 * (expression.number + 1) ** 3
    if not isinstance(expression, Binary):
        return expression.integer
    left, right = _sample(expression.left), _sample(expression.right)
    if left is None or right is None:
        return None
    if expression.operator in "+-*":
        return {"+": left + right, "-": left - right, "*": left * right}[expression.operator]
    if right <= 0:
        return None
    quotient, remainder = divmod(left, right)
    rounded = quotient + (expression.operator == "ceildiv" and remainder > 0)
    return remainder if expression.operator == "mod" else rounded
