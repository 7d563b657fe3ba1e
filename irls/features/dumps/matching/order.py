"""Finds what kept its order between two sequences, in close to linear time."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Sequence

Pair = tuple[int, int]


def in_order(pairs: Sequence[Pair]) -> list[Pair]:
    """The most pairs that rise on both sides. They are given in the order of their first."""
    ends: list[int] = []
    enders: list[int] = []
    previous: list[int] = []
    for index, (_, second) in enumerate(pairs):
        if not ends or second > ends[-1]:
            previous.append(enders[-1] if ends else -1)
            ends.append(second)
            enders.append(index)
        else:
            length = bisect_left(ends, second)
            previous.append(enders[length - 1] if length else -1)
            ends[length], enders[length] = second, index
    chain, index = [], enders[-1] if enders else -1
    while index >= 0:
        chain.append(pairs[index])
        index = previous[index]
    return chain[::-1]


def unique_pairs(
    first: Iterable[tuple[int, Hashable]], second: Iterable[tuple[int, Hashable]]
) -> list[Pair]:
    """The indices of each key that both sides have once, in the order of the first side."""
    ones, others = _only_index(first), _only_index(second)
    return [(one, others[key]) for key, one in ones.items() if one >= 0 <= others.get(key, -1)]


def unique_runs(
    first: Sequence[str], second: Sequence[str], ones: range, others: range, length: int
) -> list[Pair]:
    """The starts of the runs that both ranges have once, as far as they are in order."""
    return in_order(unique_pairs(_runs(first, ones, length), _runs(second, others, length)))


def _runs(texts: Sequence[str], among: range, length: int) -> Iterable[tuple[int, int]]:
    shifted = (texts[among.start + step : among.stop] for step in range(length))
    return zip(among, map(hash, zip(*shifted, strict=False)), strict=False)


def _only_index(keyed: Iterable[tuple[int, Hashable]]) -> dict[Hashable, int]:
    found: dict[Hashable, int] = {}
    for index, key in keyed:
        found[key] = -1 if key in found else index
    return found
