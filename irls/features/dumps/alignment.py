"""Aligns the lines of two functions, in close to linear time, and prints a unified diff."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import pairwise

from irls.features.dumps.matching.order import Pair, in_order, unique_pairs
from irls.text.cancellation import checkpoint

# `difflib` is quadratic, so a longer stretch is first cut at the lines that are unique in it.
_LINES_FOR_DIFFLIB = 200
_DEEPEST_CUT = 8


def unified(before: Sequence[str], after: Sequence[str], titles: tuple[str, str]) -> list[str]:
    """Empty if they are equal."""
    lines = []
    for hunk in _Aligned(before, after).get_grouped_opcodes():
        (_, first, _, later_first, _), (_, _, stop, _, later_stop) = hunk[0], hunk[-1]
        lines.append(f"@@ -{_range(first, stop)} +{_range(later_first, later_stop)} @@")
        for tag, start, end, later_start, later_end in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in before[start:end]]
            if tag != "equal":
                lines += ["+" + line for line in after[later_start:later_end]]
    return [f"--- {titles[0]}", f"+++ {titles[1]}", *lines] if lines else []


def _range(first: int, stop: int) -> str:
    return str(first + 1) if stop - first == 1 else f"{first + (stop > first)},{stop - first}"


class _Aligned(SequenceMatcher[str]):
    def __init__(self, before: Sequence[str], after: Sequence[str]) -> None:
        super().__init__()
        self._sides = before, after

    def get_matching_blocks(self) -> list[Match]:
        before, after = self._sides
        blocks: list[Match] = []
        for one, other in sorted(_equal_lines(before, after)):
            if blocks and (last := blocks[-1]).a + last.size == one and last.b + last.size == other:
                blocks[-1] = Match(last.a, last.b, last.size + 1)
            else:
                blocks.append(Match(one, other, 1))
        return [*blocks, Match(len(before), len(after), 0)]


def _equal_lines(before: Sequence[str], after: Sequence[str]) -> Iterator[Pair]:
    pending = [(range(len(before)), range(len(after)), 0)]
    while pending:
        checkpoint()
        old, new, depth = pending.pop()
        for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
            while old and new and before[old[end]] == after[new[end]]:
                yield old[end], new[end]
                old, new = old[rest], new[rest]
        if not (old and new):
            continue
        if max(len(old), len(new)) <= _LINES_FOR_DIFFLIB:
            ones, others = before[old.start : old.stop], after[new.start : new.stop]
            for a, b, size in SequenceMatcher(None, ones, others, False).get_matching_blocks():
                yield from ((old[a + step], new[b + step]) for step in range(size))
            continue
        anchors = in_order(
            unique_pairs(((n, before[n]) for n in old), ((n, after[n]) for n in new))
        )
        if anchors and depth < _DEEPEST_CUT:
            yield from anchors
            bounds = [(old.start - 1, new.start - 1), *anchors, (old.stop, new.stop)]
            for (a, b), (next_a, next_b) in pairwise(bounds):
                pending.append((range(a + 1, next_a), range(b + 1, next_b), depth + 1))
        else:
            half, later_half = len(old) // 2, len(new) // 2
            pending.append((old[:half], new[:later_half], _DEEPEST_CUT))
            pending.append((old[half:], new[later_half:], _DEEPEST_CUT))
