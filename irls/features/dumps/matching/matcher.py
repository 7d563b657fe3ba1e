"""Grows a matching from its seeds, always taking the pair that has the most evidence.

Each new pair proposes its operands, users and neighbours. A node is proposed a bounded number of
partners, so the time is close to linear.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import product

from irls.features.dumps.matching.doubts import disturbed, rivalled
from irls.features.dumps.matching.evidence import family, weigh
from irls.features.dumps.matching.nodes import NONE, Node
from irls.features.dumps.matching.order import Pair, unique_pairs
from irls.features.dumps.matching.pairing import Pairing, Side
from irls.features.dumps.matching.seeds import seed
from irls.text.cancellation import checkpoint

# Position is judged anew between the rounds, and each accepts less evidence than the last.
_THRESHOLDS = (8.0, 6.5, 5.0, 4.5, 4.0)
_CERTAIN = 6.5
_CLEAR_LEAD = 4.0
_ONLY_OF_ITS_KIND = 1.5
_ONLY_IN_FUNCTION = 1.5
_MOST_PAIRS = 36
_RANKS_TRIED = (-1, 0, 1)


def match(
    old: Sequence[Node],
    new: Sequence[Node],
    among_old: Collection[int] | None = None,
    among_new: Collection[int] | None = None,
) -> Pairing:
    """Of two versions of a function, or else only among some nodes of two different functions."""
    pairing = Pairing(Side(old, among_old), Side(new, among_new))
    is_whole = among_old is None and among_new is None
    if is_whole and _are_equal(old, new):
        for index in range(len(old)):
            pairing.join(index, index)
    elif old and new:
        if is_whole:
            pairing.join(0, 0)
        seed(pairing, by_name=is_whole)
        growth = _Growth(pairing)
        for threshold in _THRESHOLDS:
            growth.run(threshold)
        for threshold in _THRESHOLDS[::2] if growth.take_back() else ():
            growth.run(threshold)
        growth.mark_guesses()
        return pairing
    pairing.find_gaps()
    return pairing


def _are_equal(old: Sequence[Node], new: Sequence[Node]) -> bool:
    return len(old) == len(new) and all(
        (one.content, one.operands, one.parent, one.given_name)
        == (other.content, other.operands, other.parent, other.given_name)
        for one, other in zip(old, new, strict=True)
    )


class _Growth:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._old, self._new = pairing.old, pairing.new
        self._queue: list[tuple[float, int, int]] = []
        self._threshold = 0.0
        self._only: set[Pair] = set()
        self._proposed: set[Pair] = set()
        self._steps = 0
        self._unique = set(unique_pairs(_contents(self._old), _contents(self._new)))
        for old, new in pairing.pairs():
            self._count_step()
            self._proposed.update(self._around(old, new))

    def run(self, threshold: float) -> None:
        pairing, queue = self._pairing, self._queue
        olds, news = self._old.free(), self._new.free()
        if not (olds and news):
            return
        self._threshold = threshold
        pairing.find_gaps()
        self._only = set(
            unique_pairs(
                ((index, self._old.nodes[index].content) for index in olds),
                ((index, self._new.nodes[index].content) for index in news),
            )
        )
        proposed = self._proposed = {pair for pair in self._proposed if pairing.are_free(*pair)}
        proposed.update(self._alike(olds, news))
        facing = self._new.free_by_gap()
        for gap, free in self._old.free_by_gap().items():
            proposed.update(self._alike(free, facing.get(gap, ())))
        self._offer(proposed)
        while queue:
            claimed, old, new = heappop(queue)
            if not pairing.are_free(old, new):
                continue
            weight = self._weigh(old, new)
            if weight < -claimed:
                self._offer([(old, new)])
                continue
            pairing.join(old, new)
            if weight < _CERTAIN and (old, new) not in self._unique:
                pairing.guesses.add(old)
            around = set(self._around(old, new))
            proposed |= around
            self._offer(around)

    def take_back(self) -> bool:
        """Parts the pairs that turned out to differ. A seed may be a coincidence, and much more is
        known now than when any of them was taken."""
        doubtful = disturbed(self._pairing)
        for pair in doubtful:
            self._pairing.part(*pair)
        self._proposed.update(doubtful)
        for pair in doubtful:
            self._proposed.update(self._around(*pair))
        return bool(doubtful)

    def mark_guesses(self) -> None:
        """Those that another pair has nearly as much evidence for."""
        self._pairing.find_gaps()
        for pair, rivals in rivalled(self._pairing):
            enough = self._weigh(*pair) - _CLEAR_LEAD
            if any(self._weigh(*rival) > enough for rival in rivals):
                self._pairing.guesses.add(pair[0])

    def _count_step(self) -> None:
        self._steps += 1
        if not self._steps & 255:
            checkpoint()

    def _weigh(self, old: int, new: int) -> float:
        self._count_step()
        weight, pair = weigh(self._pairing, old, new), (old, new)
        if pair in self._only:
            weight += _ONLY_OF_ITS_KIND
        return weight + _ONLY_IN_FUNCTION if pair in self._unique else weight

    def _offer(self, pairs: Iterable[Pair]) -> None:
        for old, new in pairs:
            if (weight := self._weigh(old, new)) >= self._threshold:
                heappush(self._queue, (-weight, old, new))

    def _around(self, old: int, new: int) -> Iterator[Pair]:
        """The free pairs that this one is evidence for."""
        one, other = self._old.nodes[old], self._new.nodes[new]
        mine, theirs = self._old.partners, self._new.partners
        near = [(old - 1, new - 1), (old + 1, new + 1), (one.parent, other.parent)]
        for a, b in near:
            if 0 <= a < len(mine) and 0 <= b < len(theirs) and mine[a] == theirs[b] == NONE:
                yield a, b
        if olds := [a for a in one.operands if isinstance(a, int) and mine[a] == NONE]:
            news = [b for b in other.operands if isinstance(b, int) and theirs[b] == NONE]
            yield from self._alike(olds, news)
        if olds := [a for a in one.users if mine[a] == NONE]:
            yield from self._alike(olds, [b for b in other.users if theirs[b] == NONE])

    def _alike(self, olds: Sequence[int], news: Sequence[int]) -> Iterator[Pair]:
        """Pairs that may be the same operation: all of them, or of many only those of a rank."""
        if not news:
            return
        if len(olds) == len(news) == 1:
            if family(self._old.nodes[olds[0]].name) == family(self._new.nodes[news[0]].name):
                yield olds[0], news[0]
            return
        families = _by_family(self._new.nodes, news)
        for key, ones in _by_family(self._old.nodes, olds).items():
            others = families.get(key, ())
            if len(ones) * len(others) <= _MOST_PAIRS:
                yield from product(ones, others)
                continue
            yield from _by_rank(ones, others, (0,))
            contents = self._new.by_content(others)
            for content, equal in self._old.by_content(ones).items():
                self._count_step()
                facing = contents.get(content, ())
                is_few = len(equal) * len(facing) <= _MOST_PAIRS
                yield from product(equal, facing) if is_few else _by_rank(equal, facing)


def _contents(side: Side) -> Iterator[tuple[int, str]]:
    return ((index, node.content) for index, node in enumerate(side.nodes))


def _by_family(nodes: Sequence[Node], indices: Iterable[int]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for index in indices:
        groups.setdefault(family(nodes[index].name), []).append(index)
    return groups


def _by_rank(
    olds: Sequence[int], news: Sequence[int], shifts: Sequence[int] = _RANKS_TRIED
) -> Iterator[Pair]:
    """Those that are about as far along their lists."""
    count = min(len(olds), len(news))
    for step in range(count):
        old, rank = olds[step * len(olds) // count], step * len(news) // count
        for shift in shifts:
            if 0 <= rank + shift < len(news):
                yield old, news[rank + shift]
