"""Evaluates a condition to true, false or None, which is unknown and never an error."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from irls.ir.mlir.terms import read
from irls.ir.models.conditions import AGREEMENTS, RELATIONS, SCALAR, Node
from irls.ir.types import Type
from irls.ir.verify.mlir.ods import agreement, subjects
from irls.ir.verify.mlir.ods.requirements import Leeway


@dataclass(frozen=True)
class Group:
    """The values of a variadic operand or result, or of an optional one."""

    members: Sequence[object]


def _all(verdicts: Iterable[bool | None]) -> bool | None:
    found: bool | None = True
    for verdict in verdicts:
        if verdict is False:
            return False
        found = found and verdict
    return found


def _not(verdict: bool | None) -> bool | None:
    return None if verdict is None else not verdict


def _any(verdicts: Iterable[bool | None]) -> bool | None:
    return _not(_all(map(_not, verdicts)))


def members_of(value: object) -> Sequence[object]:
    return value.members if isinstance(value, Group) else (value,)


@dataclass(frozen=True)
class Evaluator:
    leeway: Leeway
    named: Callable[[str], object] = lambda _name: None
    operands: Sequence[Type] = ()
    results: Sequence[Type] = ()

    def holds(self, node: Node, subject: object = None) -> bool | None:
        word, parts = node
        if word in ("and", "or"):
            return (_all if word == "and" else _any)(self.holds(one, subject) for one in parts)
        if word == "not":
            return _not(self.holds(parts[0], subject))
        if word in ("any", "newer"):
            return word == "any" or (False if self.leeway is Leeway.NONE else None)
        if word in ("elementwise", "broadcasts"):
            check = agreement.is_elementwise if word == "elementwise" else agreement.broadcasts
            return None if not self.operands or check(self.operands, self.results) else False
        if word in AGREEMENTS:
            return False if self.clash(node, subject) else None
        if not parts:
            return subjects.test(word, subject, self.leeway)
        left = self.value(parts[0], subject)
        if word == "is":
            is_list = isinstance(left, tuple) and not isinstance(left, subjects.Attribute)
            members = left if isinstance(left, tuple) and is_list else members_of(left)
            return _all(self.holds(parts[1], one) for one in members) if members else None
        if word == "in":
            allowed = (self.value(one, subject) for one in parts[1].joined("["))
            return _any(_compare("==", left, one) for one in allowed)
        return _compare(word, left, self.value(parts[1], subject))

    def clash(self, node: Node, subject: object = None) -> list[tuple[Node, int]]:
        """Two values that break an agreement, each as its part and its place in that."""
        seen: dict[object, tuple[Node, int]] = {}
        for part in node.parts:
            for place, one in enumerate(members_of(self.value(part, subject))):
                if one is None or one in seen:
                    continue
                # Comparing with a few is enough, and keeps a long list of operands linear.
                for other, where in seen.items():
                    if agreement.clash(node.word, other, one):
                        return [where, (part, place)]
                if len(seen) < 8:
                    seen[one] = part, place
        return []

    def value(self, node: Node, subject: object = None) -> object:
        word, parts = node
        if word[0] == "$":
            return self.named(word[1:])
        if node.number is not None:
            return node.number
        if SCALAR.fullmatch(word):
            return read(word)
        values = [self.value(one, subject) for one in parts]
        if word == "[":
            return None if None in values else tuple(values)
        if len(values) == 2:
            return _calculate(word, *values)
        measured = values[0] if values else subject
        if not values and subjects.is_open(word, subject, self.leeway):
            return None
        if not isinstance(measured, Group):
            return subjects.measure(word, measured)
        if word == "length":
            return len(measured.members)
        return Group([subjects.measure(word, one) for one in measured.members])


def _calculate(word: str, left: object, right: object) -> int | None:
    if not (isinstance(left, int) and isinstance(right, int)) or left == subjects.DYNAMIC:
        return None
    if word in "/%":
        return divmod(left, right)[word == "%"] if right else None
    return {"+": left + right, "-": left - right, "*": left * right}[word]


def _compare(word: str, left: object, right: object) -> bool | None:
    if isinstance(left, Group) or isinstance(right, Group):
        firsts, seconds = members_of(left), members_of(right)
        if not (firsts and seconds):
            return None
        if not (isinstance(left, Group) and isinstance(right, Group)):
            return _all(_compare(word, first, second) for first in firsts for second in seconds)
        if len(firsts) != len(seconds):
            return False if word == "==" else None
        return _all(_compare(word, *pair) for pair in zip(firsts, seconds, strict=True))
    if word in ("==", "!="):
        same = agreement.equal(left, right)
        return same if word == "==" else _not(same)
    if isinstance(left, int) and isinstance(right, int):
        return bool(RELATIONS[word](left, right))
    return None
