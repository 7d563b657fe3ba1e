"""Puts the blocks of a loop's dump back into the function that they came from.

LLVM numbers unnamed values anew each time it prints. Here each keeps the number that it had when
the function was last printed whole, and a new one gets a number that none has had.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count

from irls.syntax.unit import Unit
from irls.workspace.timeline.blocks import Block, Line, Name, count_numbered_arguments, read_blocks
from irls.workspace.timeline.likeness import Likeness
from irls.workspace.timeline.pairing import pair_blocks, pair_lines, pair_numbers


@dataclass(frozen=True, eq=False)
class Mosaic:
    """A function, each of whose blocks is as the last dump that had it shows it."""

    whole: Unit
    """The function as it was last printed."""
    start: int
    """The line of the file where that starts."""
    attributes: str
    """The comment above it."""
    arguments: int
    blocks: Sequence[Block]
    unused: int
    """No number from here on has been given out."""
    loop: Sequence[Block] = ()
    """The blocks that the latest dump has."""
    numbers: Mapping[int, int] = field(default_factory=dict)
    """How that dump numbers what it mentions."""
    likeness: Likeness = Likeness.SAME
    """To the mosaic that it was made from."""
    fits: bool = True
    """False if the latest dump shows that its pass changed blocks outside it too."""
    has_drifted: bool = False
    """Whether any has, so that counting its values no longer gives the numbers that LLVM does."""

    @classmethod
    def of(cls, whole: Unit, start: int, attributes: str) -> Mosaic | None:
        if whole.body_line is None or any("; <label>" in line for line in whole.lines):
            return None
        body = whole.body_line + 1
        arguments = count_numbered_arguments(whole.lines[:body])
        blocks = read_blocks(whole.lines[body:-1], start + body, arguments)
        return cls(
            whole, start, attributes, arguments, blocks, max(_numbers_in(blocks), default=0) + 1
        )

    def with_loop(self, unit: Unit, start: int, is_same_loop: bool) -> Mosaic:
        """`is_same_loop` if the latest dump was of this loop, before a pass."""
        printed = read_blocks(unit.lines, start, self.arguments)
        among = {block.label for block in self.loop} if is_same_loop else None
        pairs = pair_blocks(self.blocks, printed, self.arguments, among)
        gone = self._gone(printed, pairs, is_same_loop)
        lines = pair_lines(printed, pairs, gone)

        fresh = count(self.unused)
        own = _own_numbers(printed, pairs, lines, fresh)
        arranged = _arranged(self.blocks, printed, pairs, gone)
        in_order = self._in_order(arranged, set(printed), own)
        own |= self._outer_numbers(printed, pairs, pair_numbers(lines, own), own, in_order, fresh)
        numbers_fit = all(in_order.get(number) == ours for number, ours in own.items())

        renamed = {block: block.renamed(own) for block in printed}
        blocks = [renamed.get(block, block) for block in arranged]
        changes = [(renamed[new], old) for new, old in pairs.items()]
        is_reshaped = bool(gone) or len(pairs) < len(printed)
        likeness = Likeness.DIFFERENT if is_reshaped else _likeness(changes)
        fits = likeness is Likeness.SAME or (
            not is_reshaped
            and (numbers_fit or self.has_drifted)
            and self._is_closed(blocks, changes)
        )
        return replace(
            self,
            blocks=blocks,
            unused=next(fresh),
            loop=list(renamed.values()),
            numbers={ours: number for number, ours in own.items()},
            likeness=likeness,
            fits=fits,
            has_drifted=self.has_drifted or not fits or not numbers_fit,
        )

    def render(self) -> tuple[list[str], list[int]]:
        """Its text, and for each line, the line of the file that has it."""
        numbers, taken, last = dict(self.numbers), set(self.numbers.values()), self.arguments - 1
        defined = chain.from_iterable(block.numbered for block in self.blocks)
        for ours in chain(defined, sorted(_numbers_in(self.blocks))):
            if ours not in numbers:
                numbers[ours] = next(number for number in count(last + 1) if number not in taken)
                taken.add(numbers[ours])
            last = numbers[ours]
        lines = list(self.whole.lines[: (self.whole.body_line or 0) + 1])
        sources = list(range(self.start, self.start + len(lines)))
        for block in self.blocks:
            if block is not self.blocks[0]:
                lines.append("")
                sources.append(block.start - 1)
            lines += (line.text(numbers) for line in block.lines)
            sources += range(block.start, block.start + len(block.lines))
        return [*lines, "}"], [*sources, self.start + len(self.whole.lines) - 1]

    def _in_order(
        self, arranged: Sequence[Block], printed: Collection[Block], own: Mapping[int, int]
    ) -> dict[int, int]:
        """What each number stands for, if nothing has changed outside the printed blocks."""
        order: list[int] = []
        for block in arranged:
            order += map(own.__getitem__, block.numbered) if block in printed else block.numbered
        return dict(enumerate(order, self.arguments))

    def _outer_numbers(
        self,
        printed: Sequence[Block],
        pairs: Mapping[Block, Block],
        by_use: Mapping[int, int],
        own: Mapping[int, int],
        in_order: Mapping[int, int],
        fresh: Iterator[int],
    ) -> dict[int, int]:
        """For what the loop mentions and does not define: by counting while that holds, else by
        what its users had. A new block leads to one that the loop's last dump had."""
        counts = not self.has_drifted and all(in_order.get(n) == ours for n, ours in own.items())
        labels = {block.label for block in self.blocks}
        targets = {name for block in printed for name in block.successors}
        former = [block.label for block in self.loop if not block.is_in_loop][::-1]
        former += (name for old in pairs.values() for name in old.successors)
        found, taken = {}, set(own.values())
        numbers = sorted(_numbers_in(printed) - own.keys(), key=lambda n: (n not in by_use, n))
        for number in numbers:
            # Past the loop, a change that it does not show may have moved the numbers.
            is_counted = counts and number < max(own, default=0)
            options: list[Name | None] = [in_order.get(number) if is_counted else None]
            options.append(by_use.get(number))
            if number in targets:
                options += (name for name in former if name in labels)
            elif counts and in_order.get(number) not in labels:
                options.append(in_order.get(number))
            free = (one for one in options if isinstance(one, int) and one not in taken)
            found[number] = next(chain(free, fresh))
            taken.add(found[number])
        return found

    def _gone(
        self, printed: Sequence[Block], pairs: Mapping[Block, Block], is_same_loop: bool
    ) -> list[Block]:
        """The blocks that were in the loop, and that its dump no longer has or leads to."""
        inside = {old.label: old for new, old in pairs.items() if new.is_in_loop}
        reached = {name for block in inside.values() for name in block.successors}
        was_inside = {block.label for block in self.loop if block.is_in_loop and is_same_loop}
        alive: set[Name] = {old.label for old in pairs.values()}
        alive |= {name for block in printed for name in block.successors if isinstance(name, str)}
        return [
            block
            for block in self.blocks[1:]
            if block.label not in alive
            and (
                block.label in was_inside
                or (block.label in reached and any(name in inside for name in block.successors))
            )
        ]

    def _is_closed(self, blocks: Sequence[Block], changes: Sequence[tuple[Block, Block]]) -> bool:
        """Whether the edges are as they were, and all that is used is still defined."""
        if any(set(new.successors) != set(old.successors) for new, old in changes):
            return False
        removed = {name for _, old in changes for name in old.defined}
        removed -= {name for new, _ in changes for name in new.defined}
        if removed and any(not removed.isdisjoint(block.mentioned) for block in blocks):
            return False
        added = {name for new, old in changes for name in new.mentioned - old.mentioned}
        added = {
            name for name in added if not any(str(name) in one for one in self.whole.header.lines)
        }
        for block in blocks if added else ():
            added.difference_update(block.defined)
        return not added or all(any(name in one.mentioned for one in self.blocks) for name in added)


def _own_numbers(
    printed: Sequence[Block],
    pairs: Mapping[Block, Block],
    lines: Sequence[tuple[Line, Line]],
    fresh: Iterator[int],
) -> dict[int, int]:
    """From the numbers that a loop's dump defines to those of the mosaic."""
    kept = {new.label: old.label for new, old in pairs.items()}
    for new_line, old_line in lines:
        if new_line.defines and old_line.defines:
            kept.setdefault(new_line.names[0], old_line.names[0])
    numbers = chain.from_iterable(block.numbered for block in printed)
    return {one: was if isinstance(was := kept.get(one), int) else next(fresh) for one in numbers}


def _numbers_in(blocks: Iterable[Block]) -> set[int]:
    names = (
        name for block in blocks for line in block.lines for name in (block.label, *line.names)
    )
    return {name for name in names if isinstance(name, int)}


def _likeness(changes: Sequence[tuple[Block, Block]]) -> Likeness:
    found = Likeness.SAME
    for new, old in changes:
        if new.shapes != old.shapes:
            return Likeness.DIFFERENT
        for line, was in zip(new.lines, old.lines, strict=True):
            if line.names[: line.in_code] != was.names[: was.in_code]:
                return Likeness.DIFFERENT
            if line.names != was.names:
                found = Likeness.REORDERED
    return found


def _arranged(
    function: Sequence[Block],
    loop: Sequence[Block],
    pairs: Mapping[Block, Block],
    gone: Sequence[Block],
) -> list[Block]:
    """A new block follows the one that the dump has before it. A new preheader comes first."""
    runs: dict[Block, list[Block]] = {}
    run: list[Block] = []
    for block in loop:
        if block in pairs:
            run = runs[pairs[block]] = [block] if runs else [*run, block]
            if pairs[block] is function[0]:
                run.insert(0, run.pop())
        else:
            run.append(block)
    if not runs:
        anchor = gone[0] if gone else function[-1]
        runs[anchor] = run if gone else [anchor, *run]
    dropped = set(gone)
    return [one for old in function for one in runs.get(old, () if old in dropped else (old,))]
