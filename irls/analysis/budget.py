"""Bounds the work on one body, so that time stays linear, and names what a query can answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import TypeVar

from irls.text.cancellation import checkpoint

T = TypeVar("T")

FREE_STEPS = 32
"""What any query may take, so that easy questions are answered after hard ones took the rest."""


class Answer(Enum):
    YES = auto()
    NO = auto()
    UNKNOWN = auto()
    """The query gave up. That never supports a warning."""

    def __bool__(self) -> bool:
        raise TypeError("compare an Answer with YES or NO: UNKNOWN is neither")

    @staticmethod
    def of(holds: bool) -> Answer:
        return Answer.YES if holds else Answer.NO


class Budget:
    """A step takes about a microsecond, as visiting one item of a walk does."""

    __slots__ = ("_left", "_steps", "ran_out")

    def __init__(self, steps: int) -> None:
        self._steps = self._left = steps
        self.ran_out = False
        """Some query has given up. Analyses keep their answers, so this is never reset."""

    @classmethod
    def for_operations(cls, count: int) -> Budget:
        return cls(300_000 + 50 * count)

    def renew(self) -> None:
        """Before each rule and each request, so that none is starved by those before it."""
        self._left = self._steps

    def spend(self, steps: int = 1) -> bool:
        """False if there are not so many left. The caller must then answer "unknown"."""
        left = self._left - steps
        if left < 0:
            self.ran_out = True
            return False
        if left >> 8 != self._left >> 8:
            checkpoint()
        self._left = left
        return True

    def affords(self, count: int, steps_each: int = 1) -> bool:
        """For a query that knows all of its steps beforehand."""
        return count <= FREE_STEPS or self.spend(count * steps_each)

    def any(self, tests: Iterable[object], steps_each: int = 1) -> Answer:
        for steps, passed in enumerate(tests):
            if passed:
                return Answer.YES
            if steps >= FREE_STEPS and not self.spend(steps_each):
                return Answer.UNKNOWN
        return Answer.NO

    def some(self, items: Iterable[T]) -> Iterator[T]:
        """As many as it affords. Only for a search that finds less, and no more, with fewer."""
        for steps, item in enumerate(items):
            if steps >= FREE_STEPS and not self.spend():
                return
            yield item
