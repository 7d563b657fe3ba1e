"""Reads the tokens of a top-level statement or of a call's attributes, up to the first fault."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from operator import itemgetter
from string import digits, hexdigits
from typing import NamedTuple

from irls.ir.llvm.cursor import Cursor, MalformedError, starts_type
from irls.ir.llvm.forms import form_of
from irls.ir.llvm.misspellings import did_you_mean
from irls.ir.types import UNKNOWN, Type
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.instructions.type_syntax import check_type
from irls.ir.verify.llvm.instructions.values import check_members
from irls.ir.verify.llvm.instructions.written import FaultError, Inquiry, Written, quoted
from irls.ir.verify.llvm.releases import Release, Words, word_set
from irls.ir.verify.spelling import near_misses
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import NUMBER, STRING, count_slots
from irls.syntax.names import string_value
from irls.syntax.problem import Problem
from irls.syntax.statement import Fragment, Statement, Stretch
from irls.syntax.templates import Node, ShapeError
from irls.text.memos import memo

U32, U64 = 2**32 - 1, 2**64 - 1
MOST_DIGITS = 80
_LARGEST_ALIGNMENT = 2**32
_SIZE = re.compile(rf"dereferenceable(?:_or_null)?\({NUMBER}")
_WITHOUT_DIGITS = str.maketrans("", "", digits)


class Placed(NamedTuple):
    """A type, and where it is in the statement's shape."""

    type: Type
    start: int
    end: int


def differ(first: Type, second: Type) -> bool:
    return first is not second and UNKNOWN not in (first, second)


def either(words: Iterable[str]) -> str:
    *others, last = map(quoted, words)
    return f"{', '.join(others)} or {last}" if others else last


def slips(word: str, known: Iterable[str]) -> list[str]:
    """The near misses, without those that differ in a number: `target_mem2` may well exist."""
    stem, near = word.translate(_WITHOUT_DIGITS), near_misses(word, known)
    return [one for one in near if stem == word or one.translate(_WITHOUT_DIGITS) != stem]


def is_word(text: str) -> bool:
    return text[:1].isalpha() or text[:1] == "_"


def is_power_of_two(value: int) -> bool:
    return value > 0 and not value & (value - 1)


def integer_of(text: str) -> int | None:
    if text.removeprefix("-").isdecimal():
        return int(text[:MOST_DIGITS])
    is_hexadecimal = text[:3] in ("u0x", "s0x") and text[3:] and not text[3:].strip(hexdigits)
    return int(text[3:MOST_DIGITS], 16) if is_hexadecimal else None


class Subject(Written):
    """A statement that is being judged."""

    def __init__(self, statement: Statement, around: Surroundings) -> None:
        super().__init__(form_of(statement.shape, around.models), statement.slots, Inquiry(around))
        self.around = around
        self.release = Release(self.pin)
        self.is_particular = False
        """Its verdict rests on more than its key and its inquiry, and so is not remembered."""

    def reader(self, nodes: list[Node] | None = None, before: Node | None = None) -> Reader:
        return Reader(self, self.form.nodes if nodes is None else nodes, before or self.name)

    def spelling(self, first: Stretch, last: Stretch | None = None) -> str:
        return Fragment(self.form.shape, first.start, (last or first).end).fill(self.slots)

    def shown(self, first: Stretch, last: Stretch | None = None) -> str:
        return quoted(self.spelling(first, last))

    def type_at(self, fragment: Fragment) -> Placed:
        return Placed(self.typed(fragment).type, fragment.start, fragment.end)

    def is_among(self, node: Node, known: Words, what: str, prefix: str = "") -> bool:
        """False for a word that a later release may have. Any other unknown one is a fault."""
        written = self.text(node) if node.slot >= 0 else node.text
        word, release = written.removeprefix(prefix), self.release
        if word in known and written.startswith(prefix):
            if not release.may_be(known[word]):
                raise FaultError(f"LLVM {self.pin} does not have {quoted(written)} here", node)
            return True
        message = f"expected {what}, not {quoted(written)}"
        if not (written.startswith(prefix) and is_word(word)):
            raise FaultError(message, node)
        # Enumerators such as the languages `C` and `D` are too short to tell a slip from a new one.
        near = slips(word, (one for one in known if len(one) >= (4 if prefix else 3)))
        if near := [prefix + one for one in near if release.may_be(known[one])]:
            only = None if near[1:] else near[0]
            raise FaultError(message + did_you_mean(near), node, replacement=only)
        if release.is_known or (not prefix and (word in word_set("keyword") or starts_type(node))):
            raise FaultError(message, node)
        return False


class Reader(Cursor):
    """A cursor that passes over nothing."""

    def __init__(self, subject: Subject, nodes: list[Node], before: Node) -> None:
        super().__init__(nodes, subject.form.shape, before)
        self.subject = subject

    @property
    def last(self) -> Node:
        return self.nodes[self.index - 1] if self.index else self._before

    def expected(self, what: str, wanted: Iterable[str] = ()) -> MalformedError:
        """It quotes what is there, which a reader of shapes cannot."""
        if self.index < len(self.nodes):
            node = self.nodes[self.index]
            found = quoted(node.text) if node.children else self.subject.shown(node)
            message = f"expected {what}, not {found}"
        else:
            node = self.last
            message = (
                f"expected {what} {'after' if self.index else 'in'} {self.subject.shown(node)}"
            )
        return MalformedError(ShapeError(message, node.start, node.end))

    def need(self, text: str, what: str) -> Node:
        if self.peek() != text:
            raise self.expected(what)
        return self.take()

    def finish(self, what: str) -> None:
        if self.peek():
            raise self.expected(what)

    def group(self, bracket: str = "(") -> Reader:
        node = self.expect(bracket)
        return Reader(self.subject, node.children, node)

    def members(self) -> Iterator[Reader]:
        """Stops at the start of each member of a list, and then wants it to have been read."""
        while self.peek():
            yield self
            if self.peek():
                self.expect(",")

    def skip_member(self) -> None:
        while self.peek() not in ("", ","):
            self.index += 1

    def word(self, known: Words, what: str | None = None, prefix: str = "") -> str | None:
        """None if only a later release may have it."""
        what = what or either(known)
        node = self.take(what)
        return node.text if self.subject.is_among(node, known, what, prefix) else None

    def string(self, what: str = "a string") -> str:
        return string_value(self.subject.text(self.need(STRING, what)))

    def at_integer(self) -> bool:
        return self.peek() == NUMBER or integer_of(self.peek()) is not None

    def integer(self, least: int | None = 0, most: int | None = U32, what: str = "") -> int:
        text = self.subject.text(self.nodes[self.index]) if self.at_integer() else ""
        if (value := integer_of(text)) is None:
            raise self.expected(what or "an integer")
        if (least is not None and value < least) or (most is not None and value > most):
            limits = f"from {least} to {most}" if most is not None else f"of at least {least}"
            raise self.expected(f"{what or 'an integer'} {limits}")
        self.index += 1
        return value

    def alignment(self) -> int:
        value = self.integer(None, None, "an alignment")
        if not is_power_of_two(value) or value > _LARGEST_ALIGNMENT:
            message = f"an alignment is a power of two up to 2^32, and {value} is not"
            raise FaultError(message, self.last)
        return value

    def at_type(self) -> bool:
        return bool(self.peek()) and starts_type(self.nodes[self.index])

    def checked_type(self) -> Placed:
        if not self.at_type():
            raise self.expected("a type")
        fragment = self.type()
        check_type(self.subject, self.types[fragment])
        return self.subject.type_at(fragment)

    def constant(self) -> None:
        """With its type."""
        first = self.index
        self.checked_type()
        self.value()
        check_members(self.subject, self.nodes[first : self.index], self.last)


def first_fault(
    judge: Callable[[Subject], object], subject: Subject, statement: Statement
) -> Problem | None:
    try:
        judge(subject)
    except FaultError as fault:
        return fault.problem(statement)
    except MalformedError as malformed:
        return FaultError(malformed.error.message, malformed.error).problem(statement)
    return None


def picker(shape: str, ignored: Iterable[int]) -> Callable[[list[str]], Hashable]:
    """Gives the slots of a statement, but for those that cannot change a verdict."""
    sizes = [count_slots(shape, 0, found.end()) - 1 for found in _SIZE.finditer(shape)]
    kept = set(range(count_slots(shape, 0, len(shape)))).difference(ignored, sizes)
    pick: Callable[[list[str]], Hashable] = itemgetter(*sorted(kept)) if kept else len
    if not sizes:
        return pick
    # C++ gives each reference the size of its class, and any above zero is right.
    return lambda slots: (pick(slots), *[_is_positive(slots[at]) or slots[at] for at in sizes])


def _is_positive(number: str) -> bool:
    return number.isdecimal() and number[0] != "0"


def slots_within(shape: str, stretch: Stretch) -> range:
    return range(count_slots(shape, 0, stretch.start), count_slots(shape, 0, stretch.end))


@memo(SHAPES_KEPT)
def _clean(*_key: Hashable) -> list[dict[str, str | None]]:
    """Holds what the names stood for when a statement with this key last had no fault."""
    return []


def remembered(
    judge: Callable[[Subject], object], statement: Statement, key: Hashable, around: Surroundings
) -> Problem | None:
    """Judges only the first of the statements that have one shape and one key."""
    clean = _clean(statement.shape, key, around.models)
    for answers in clean:
        for name, text in answers.items():
            if around.alias(name) != text:
                break
        else:
            return None
    subject = Subject(statement, around)
    problem = first_fault(judge, subject, statement)
    if problem is None and not subject.is_particular:
        clean[:] = [subject.inquiry.answers]
    return problem
