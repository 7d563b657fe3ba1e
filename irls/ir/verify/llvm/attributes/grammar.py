"""Reads a list of attributes with their arguments."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

from irls.ir.types import UNKNOWN, Integer, Type
from irls.ir.verify.llvm.instructions.written import FaultError, mismatch, quoted
from irls.ir.verify.llvm.reading import U64, Reader, either, is_power_of_two, is_word, slips
from irls.ir.verify.llvm.releases import NEWEST, Release, Words, keywords, since, word_set
from irls.syntax.masking import NUMBER, STRING

Place = Literal["function", "parameter", "result"]

_PLACES: dict[Place, str] = {
    "function": "a function",
    "parameter": "a parameter",
    "result": "a result",
}
_ALLOCATION_KINDS = ("alloc", "realloc", "free", "uninitialized", "zeroed", "aligned")
_ALL_FLOAT_CLASSES = 1023


class Attribute(NamedTuple):
    name: str
    """A string attribute keeps its quotes."""
    start: int
    end: int
    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    """A string attribute's value is its one word."""
    type: Type = UNKNOWN
    group: str | None = None
    """The `#0` that it comes from, which `start` and `end` are then of."""


Attributes = dict[str, Attribute]


@cache
def _allowed(place: Place) -> Words:
    # A function's alignment may be written among its attributes.
    return {**word_set(place), **keywords("align" if place == "function" else "")}


@cache
def _bare(place: Place, release: Release) -> frozenset[str]:
    """Those that are right as one word, which most are."""
    words = {word for word, releases in word_set(place).items() if release.may_be(releases)}
    return frozenset(words.intersection(word_set("plain")) - {*_ARGUMENTS, "dead_on_return"})


def read_attribute(
    reader: Reader, place: Place, also: Words | None = None, in_group: bool = False
) -> Attribute | None:
    """None for one that irls does not know. `also` are other words that a slip may be meant as."""
    subject = reader.subject
    if reader.peek() in _bare(place, subject.release):
        node = reader.take()
        return Attribute(node.text, node.start, node.end)
    what = f"an attribute of {_PLACES[place]}"
    if reader.peek() == STRING:
        name, first = f'"{reader.string()}"', reader.last
        value = reader.string("a string as its value") if reader.skip("=") else ""
        return Attribute(name, first.start, reader.last.end, words=(value,))
    if not is_word(reader.peek()):
        raise reader.expected(what)
    node, known = reader.take(), _allowed(place)
    name = node.text
    if name not in known:
        if places := [text for one, text in _PLACES.items() if name in word_set(one)]:
            message = f"`{name}` is an attribute of {' or '.join(places)}, not of {_PLACES[place]}"
            raise FaultError(message, node)
        if also:
            known, what = {**known, **also}, f"a keyword or {what}"
    if not subject.is_among(node, known, what):
        skip_arguments(reader)
        return None
    attribute = Attribute(name, node.start, node.end)
    if in_group and name in ("align", "alignstack"):
        reader.expect("=")
        reader.integer()
    elif name == "align" and reader.peek() != "(":
        attribute = attribute._replace(numbers=(reader.alignment(),))
    elif name in word_set("typed"):
        if reader.peek() != "(":
            if subject.may_rely_on_pointees:
                return attribute
            raise reader.expected("a type in parentheses")
        inside = reader.group()
        attribute = attribute._replace(type=inside.checked_type().type)
        inside.finish("`)`")
    elif name in _ARGUMENTS and (name != "uwtable" or reader.peek() == "("):
        inside = reader.group()
        attribute = _ARGUMENTS[name](inside, attribute)
        inside.finish("`)`")
    elif subject.release.may_be(since(NEWEST + 1)):
        reader.skip("(")
    return attribute._replace(end=reader.last.end)


def skip_arguments(reader: Reader) -> None:
    """Of a word that irls does not know."""
    if not reader.skip("("):
        reader.skip("=")
        reader.skip(NUMBER)


def _alignment(inside: Reader, attribute: Attribute) -> Attribute:
    return attribute._replace(numbers=(inside.alignment(),))


def _stack_alignment(inside: Reader, attribute: Attribute) -> Attribute:
    if not is_power_of_two(value := inside.integer()):
        message = f"an alignment is a power of two, and {value} is not"
        raise FaultError(message, inside.last)
    return attribute


def _bytes(inside: Reader, attribute: Attribute) -> Attribute:
    if not inside.integer(0, None, "a number of bytes"):
        raise FaultError(f"`{attribute.name}` needs at least one byte", inside.last)
    return attribute


def _one_or_two(inside: Reader, attribute: Attribute) -> Attribute:
    numbers = (inside.integer(), *([inside.integer()] if inside.skip(",") else ()))
    if attribute.name == "allocsize" and len(set(numbers)) < len(numbers):
        raise FaultError("`allocsize` names one parameter twice", inside.last)
    return attribute._replace(numbers=numbers)


def _unwind_table(inside: Reader, attribute: Attribute) -> Attribute:
    inside.word(keywords("sync async"))
    return attribute


def _allocation_kind(inside: Reader, attribute: Attribute) -> Attribute:
    kinds = tuple(inside.string().split(","))
    for kind in kinds:
        is_slip = not kind or inside.subject.release.is_known or slips(kind, _ALLOCATION_KINDS)
        if kind not in _ALLOCATION_KINDS and is_slip:
            message = (
                f"expected {either(_ALLOCATION_KINDS)}, not {quoted(kind) if kind else 'nothing'}"
            )
            raise FaultError(message, inside.last)
    return attribute._replace(words=kinds if set(kinds) <= set(_ALLOCATION_KINDS) else ())


def _memory(inside: Reader, attribute: Attribute) -> Attribute:
    """Its word is what the function may do with its arguments' memory."""
    accesses = "none read write readwrite"
    locations = "argmem inaccessiblemem errnomem target_mem target_mem0 target_mem1"
    effects: dict[str | None, str | None] = {}
    if not inside.peek():
        raise inside.expected(either(accesses.split()))
    for _ in inside.members():
        location: str | None = ""
        if inside.peek(1) == ":" or inside.peek() in locations.split():
            location = inside.word(keywords(locations), "a kind of memory, such as `argmem`")
            inside.expect(":")
        effects[location] = inside.word(keywords(accesses))
        if location == "" and len(effects) > 1:
            message = "the access to all other memory must come first"
            raise FaultError(message, inside.last)
    return attribute._replace(words=(effects.get("argmem", effects.get("", "none")) or "",))


def _float_classes(inside: Reader, attribute: Attribute) -> Attribute:
    if inside.peek() == NUMBER:
        inside.integer(1, _ALL_FLOAT_CLASSES, "a mask")
        return attribute
    classes = "all nan snan qnan inf ninf pinf norm nnorm pnorm sub nsub psub zero nzero pzero"
    while True:
        inside.word(keywords(classes), "a class of floats, such as `nan`")
        if not inside.peek():
            return attribute


def _range(inside: Reader, attribute: Attribute) -> Attribute:
    written = inside.checked_type()
    if not isinstance(written.type, Integer):
        message = f"expected an integer type, not {inside.subject.shown(written)}"
        raise mismatch(message, written)
    bits, bounds = written.type.bits, []
    for index in range(2):
        if index:
            inside.expect(",")
        value = inside.integer(None, None)
        if (value.bit_length() if value >= 0 else (~value).bit_length() + 1) > bits:
            raise FaultError(f"{value} does not fit in `i{bits}`", inside.last)
        bounds.append(value % (1 << min(bits, 512)))
    if bounds[0] == bounds[1] and bounds[0]:
        raise FaultError("the two bounds of a `range` must differ", inside.last)
    return attribute._replace(type=written.type)


def _initialized(inside: Reader, attribute: Attribute) -> Attribute:
    previous = None
    if not inside.peek():
        raise inside.expected("a range such as `(0, 4)`")
    for _ in inside.members():
        pair = inside.group()
        lower = pair.integer(-U64, U64)
        pair.expect(",")
        upper = pair.integer(-U64, U64)
        pair.finish("`)`")
        if lower >= upper:
            raise FaultError("this range must end after it starts", inside.last)
        if previous is not None and lower <= previous:
            message = f"this range must start after {previous}, where the one before it ends"
            raise FaultError(message, inside.last)
        previous = upper
    return attribute


def _captures(inside: Reader, attribute: Attribute) -> Attribute:
    parts = keywords("none address address_is_null provenance read_provenance")
    seen: list[str | None] = []
    returned = False
    if not inside.peek():
        raise inside.expected(either(parts))
    for _ in inside.members():
        if inside.skip("ret"):
            if returned:
                raise FaultError("`ret` is given twice", inside.last)
            inside.expect(":")
            seen, returned = [], True
        seen.append(inside.word(parts))
        if "none" in seen and len(seen) > 1:
            raise FaultError("`none` excludes all else that is captured", inside.last)
    return attribute


_ARGUMENTS: dict[str, Callable[[Reader, Attribute], Attribute]] = {
    "align": _alignment,
    "alignstack": _stack_alignment,
    "allockind": _allocation_kind,
    "allocsize": _one_or_two,
    "captures": _captures,
    "dereferenceable": _bytes,
    "dereferenceable_or_null": _bytes,
    "initializes": _initialized,
    "memory": _memory,
    "nofpclass": _float_classes,
    "range": _range,
    "uwtable": _unwind_table,
    "vscale_range": _one_or_two,
}
