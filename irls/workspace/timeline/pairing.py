"""Tells which of a function's numbered blocks and values those in a loop's dump are."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from irls.text.cancellation import checkpoint
from irls.workspace.timeline.blocks import Block, Line, Name

_NEIGHBOURS = 6
_LEAST_SIMILARITY = 0.3
# Aligning is quadratic at worst. In a longer block, lines of one shape pair up in their order.
_LINES_TO_ALIGN = 1000


def pair_blocks(
    function: Sequence[Block], loop: Sequence[Block], first: int, among: Collection[Name] | None
) -> dict[Block, Block]:
    """From the loop's blocks to the function's, whose numbers start at `first`. A block that has
    no name is found by its lines and by where its number puts it, `among` those given."""
    by_label = {block.label: block for block in function}
    pairs = {
        block: by_label[block.label]
        for block in loop
        if block.label in by_label and (isinstance(block.label, str) or block.label == first)
    }
    taken = set(pairs.values())
    counted = accumulate((len(block.numbered) for block in function), initial=first)
    number_of = {
        block: number
        for block, number in zip(function, counted, strict=False)
        if isinstance(block.label, int) and (among is None or block.label in among)
    }
    candidates, numbers = list(number_of), list(number_of.values())
    by_shapes: dict[tuple[str, ...], list[Block]] = defaultdict(list)
    for block in candidates:
        if len(block.lines) > 2:
            by_shapes[block.shapes].append(block)
    drift = 0
    unpaired = (one for one in loop if isinstance(one.label, int) and one not in pairs)
    for block in sorted(unpaired, key=lambda one: one.numbered[0]):
        checkpoint()
        expected = block.numbered[0] - drift
        at = bisect_left(numbers, expected)
        if (
            numbers[at : at + 1] == [expected]
            and candidates[at].shapes == block.shapes
            and candidates[at] not in taken
        ):
            taken.add(pairs.setdefault(block, candidates[at]))
            continue
        near = candidates[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
        scored = (
            (_similarity(block, one), -abs(number_of[one] - expected), -number_of[one], one)
            for one in dict.fromkeys((*near, *by_shapes.get(block.shapes, ())))
            if one not in taken
        )
        best = max(scored, default=None)
        if best is not None and best[0] >= _LEAST_SIMILARITY:
            old = pairs[block] = best[-1]
            taken.add(old)
            drift = block.numbered[-1] - (number_of[old] + len(old.numbered) - 1)
    if among is not None:
        # A pass may rewrite most of a block. If as many are left on each side, they are the same.
        new_left = [one for one in loop if one.is_in_loop and one not in pairs]
        old_left = [one for one in candidates if one.is_in_loop and one not in taken]
        if len(new_left) == len(old_left) and all(isinstance(one.label, int) for one in new_left):
            pairs.update(zip(sorted(new_left, key=lambda one: one.label), old_left, strict=True))
    return pairs


def _similarity(new: Block, old: Block) -> float:
    if new.shapes == old.shapes:
        return 1
    first, second = new.distinct_shapes, old.distinct_shapes
    # A pass may empty a block, or fill it, and leave the branch that ends it.
    ends_alike = new.shapes[-1] == old.shapes[-1]
    return 0.6 * len(first & second) / max(len(first | second), 1) + 0.3 * ends_alike


def pair_lines(
    loop: Sequence[Block], pairs: Mapping[Block, Block], gone: Sequence[Block]
) -> list[tuple[Line, Line]]:
    """Each line of the loop that the function had, in whichever block, with what it was."""
    found: list[tuple[Line, Line]] = []
    new_left: list[Line] = []
    old_left = [line for block in gone for line in block.lines[1:]]
    for block in loop:
        old = pairs.get(block)
        aligned = dict(_aligned(block, old)) if old else {}
        if old is not None:
            found += ((block.lines[new], old.lines[was]) for new, was in aligned.items())
            used = set(aligned.values())
            old_left += (line for at, line in enumerate(old.lines) if at not in used)
        new_left += (line for at, line in enumerate(block.lines) if at not in aligned)
    # What is left has moved, or else has kept its opcode.
    for words in (None, 3):
        waiting: dict[tuple[str, ...], deque[Line]] = defaultdict(deque)
        for line in old_left:
            waiting[tuple(line.shape.split()[:words])].append(line)
        still_new = []
        for line in new_left:
            alike = waiting[tuple(line.shape.split()[:words])]
            if alike and not line.shape.endswith(":"):
                found.append((line, alike.popleft()))
            else:
                still_new.append(line)
        new_left, old_left = still_new, [line for alike in waiting.values() for line in alike]
    return found


def _aligned(new: Block, old: Block) -> Iterator[tuple[int, int]]:
    if new.shapes == old.shapes:
        yield from ((at, at) for at in range(len(new.lines)))
    elif max(len(new.lines), len(old.lines)) <= _LINES_TO_ALIGN:
        checkpoint()
        matcher = SequenceMatcher(None, new.shapes, old.shapes, autojunk=len(old.lines) > 200)
        for first, second, size in matcher.get_matching_blocks():
            yield from ((first + step, second + step) for step in range(size))


def pair_numbers(lines: Sequence[tuple[Line, Line]], defined: Collection[int]) -> dict[int, int]:
    """For the numbers that the loop uses and has not `defined`, what most of their uses were."""
    votes: Counter[tuple[int, int]] = Counter()
    for new, old in lines:
        if new.shape == old.shape and len(new.names) == len(old.names):
            for number, was in zip(new.names, old.names, strict=True):
                if isinstance(number, int) and isinstance(was, int) and number not in defined:
                    votes[number, was] += 1
    found: dict[int, int] = {}
    taken: set[int] = set()
    for (number, was), _ in votes.most_common():
        if number not in found and was not in taken:
            found[number] = was
            taken.add(was)
    return found
