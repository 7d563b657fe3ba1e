"""Finds a line of a long function in its next version, if the text around it leaves no doubt."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence

from irls.features.dumps.matching.order import Pair, unique_runs
from irls.syntax.mlir.lexer import UP_TO_NUMBER
from irls.syntax.unit import Unit

# Runs of this many lines that both sides have once cut the text, and shorter ones cut what is left.
_RUN_LENGTHS = (12, 6, 3, 2, 1, 1)
_PRINTED_NUMBER = re.compile(UP_TO_NUMBER)


def outlines_of(unit: Unit) -> list[str]:
    """Its lines, roughly without what printing numbers. Exact tokens cost several times as much."""
    text = _PRINTED_NUMBER.sub("%", "\n".join(unit.lines))
    text = re.sub(f"{re.escape(unit.language.comment)} .*", "", text)
    return [line.strip().lstrip("0123456789") for line in text.split("\n")]


class Landmarks:
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        """Of two `outlines_of`."""
        self._old, self._new = old, new
        self._runs: dict[tuple[range, range, int], list[Pair]] = {}

    def find(self, line: int) -> int | None:
        old, new = range(len(self._old)), range(len(self._new))
        for length in _RUN_LENGTHS:
            if self._old[old.start : old.stop] == self._new[new.start : new.stop]:
                return new.start + line - old.start
            runs = self._unique_runs(old, new, length)
            at = bisect_right(runs, line, key=lambda run: run[0])
            start = old.start, new.start
            if at:
                one, other = runs[at - 1]
                if line < one + length:
                    # Where two runs overlap, they may disagree about the line.
                    first = runs[bisect_right(runs, line - length, key=lambda run: run[0])]
                    return other + line - one if first[1] - first[0] == other - one else None
                start = one + length, other + length
            stop = runs[at] if at < len(runs) else (old.stop, new.stop)
            old, new = range(start[0], stop[0]), range(start[1], stop[1])
        return None

    def keeps_neighbours(self, old: int, new: int) -> bool:
        """Whether the two lines before it, or the two after it, are the same on both sides."""
        return any(
            self._old[old + start : old + start + 2] == self._new[new + start : new + start + 2]
            for start in (-2, 1)
        )

    def _unique_runs(self, old: range, new: range, length: int) -> list[Pair]:
        if (key := (old, new, length)) not in self._runs:
            self._runs[key] = unique_runs(self._old, self._new, old, new, length)
        return self._runs[key]
