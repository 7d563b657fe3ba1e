"""Finds an operation's attributes, and reads them as numbers, words and lists."""

from __future__ import annotations

from irls.ir.attributes import UNIT, AffineMap, List, Pair, Typed, Variable
from irls.ir.graph import Operation
from irls.ir.terms import Aliases, Term
from irls.ir.types import Function, Opaque, Shaped
from irls.ir.verify.shapes.sizes import LARGEST, Size, Sizes, UndecidedError, static
from irls.syntax.masking import STRING

_DYNAMIC = -LARGEST - 1
_LONGEST_SPLAT = 64


def find(op: Operation, name: str, aliases: Aliases) -> Term | None:
    """None if the operation certainly has none of that name."""
    if (found := op.attribute(name, aliases)) is not None:
        # A global is written `type = initial value`, which is the text of both attributes.
        return (found.key if name == "type" else found.value) if isinstance(found, Pair) else found
    dictionaries = [op.attribute("trait", aliases)] if "trait" in op.form.attributes else []
    if STRING in op.form.shape:
        # The form does not know a key that is in quotes.
        outer = (one.children if one.text == "<" else [one] for one in op.form.nodes)
        groups = (one for nodes in outer for one in nodes[:1] if one.text == "{")
        dictionaries += [op.form.read(op.statement.text_of(group), aliases) for group in groups]
    for dictionary in filter(None, dictionaries):
        if (found := dictionary.get(name)) is not None:
            return found
        if dictionary.has_alias or isinstance(dictionary, Opaque):
            raise UndecidedError
    return None


def size_of(term: Term) -> Size:
    """An operand in a list of sizes, such as `[%n, 4]`, is a dynamic one."""
    if isinstance(term, Variable) or term.integer == _DYNAMIC:
        return None
    if term.integer is None or abs(term.integer) > LARGEST:
        raise UndecidedError
    return term.integer


def sizes_of(term: Term) -> Sizes:
    """A permutation that is written as a map is the list of its results' dimensions."""
    match term:
        case List(members, "[" | "") if term is not UNIT:
            return tuple(map(size_of, members))
        case Variable():
            return (None,)
        case Typed(Opaque("dense", (inside,)), Shaped(shape=(int(length),))):
            is_splat = inside.integer is not None and length <= _LONGEST_SPLAT
            return (size_of(inside),) * length if is_splat else sizes_of(inside)
        case AffineMap(_, 0, results) if all(isinstance(one, Variable) for one in results):
            return tuple(one.number for one in results if isinstance(one, Variable))
        case Function(inputs, results) if set(results) <= set(inputs):
            numbers = {name: number for number, name in enumerate(inputs)}
            return tuple(numbers[name] for name in results)
    raise UndecidedError


def groups_of(term: Term) -> list[tuple[int, ...]]:
    if not isinstance(term, List) or term is UNIT:
        raise UndecidedError
    return [static(sizes_of(group)) for group in term.members]


def word_of(term: Term) -> str | None:
    """An enumeration's case, in any of its spellings: `add`, `<add>` or `#vector.kind<add>`."""
    if isinstance(term, List) and term.bracket == "<" and len(term.members) == 1:
        return term.members[0].word
    return term.word
