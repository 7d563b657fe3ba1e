"""Chooses what a reproducer keeps: the slice, and all that its text and its control flow need."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto

from irls.analysis.slicing.dependences import Point, is_return
from irls.analysis.slicing.slicer import Slicer, starting_points
from irls.analysis.walk import closure
from irls.features.slices.reproducer.channels import Channels
from irls.features.slices.reproducer.excerpt import NoReproducerError
from irls.features.slices.subject import Subject
from irls.ir.graph import Block, Operation, Region, Use, Value
from irls.syntax.statement import Statement

_LANDING_PAD = "ll.landingpad"
# A block that starts with one of these can be entered only by unwinding.
_PADS = (_LANDING_PAD, "ll.catchswitch", "ll.catchpad", "ll.cleanuppad")


class Reach(Enum):
    """Whether the wanted values have been computed when control gets somewhere."""

    ALWAYS = auto()
    SOMETIMES = auto()
    NEVER = auto()


def wanted_values(target: Value | Operation) -> Sequence[Value]:
    if isinstance(target, Value):
        return [target]
    return [use.value for use in target.operands] if is_return(target) else target.results


class Selection:
    """A branch of `region` that is not kept gives way to a jump, or to a return."""

    def __init__(
        self,
        subject: Subject,
        region: Region,
        also: Iterable[Point],
        channels: Channels | None = None,
    ) -> None:
        """`channels` is for MLIR."""
        body = subject.body
        self._region = region
        self._channels = channels
        self._joined: set[object] = set()
        self._mentions: dict[Statement, list[Point]] = defaultdict(list)
        for statement, _, target in body.graph.mentions:
            if isinstance(target, Value):
                self._mentions[statement].append(target)
        slicer = Slicer(body, "backward")
        added = slicer.add([*starting_points(body, subject.target, "backward"), *also])
        while added:
            added = slicer.add(need for point in added for need in self._needs(point))
        if not slicer.complete:
            raise NoReproducerError("the function has too many dependences to follow them all")
        self.points = slicer.points
        self._control = slicer.dependences.control(region)
        self._jumps: dict[Block, Block | None] = {}
        kept = {region.blocks[0]}
        for block in region.blocks:
            if block in self.points:
                kept.update([block, *(block.successors if self.keeps_end(block) else ())])
        self.blocks = sorted(kept, key=lambda block: block.index)
        """A block that only a kept branch names stays too, with nothing in it."""

    def keeps_end(self, block: Block) -> bool:
        end = block.terminator
        return end in self.points and not is_return(end)

    def jump(self, block: Block) -> Block | None:
        """Where a block goes on to when its own branch is not kept. None means that it returns."""
        passed = [block]
        after = self._control.post_dominator(block)
        while after is not None and after not in self.points:
            if after in self._jumps:
                after = self._jumps[after]
                break
            passed.append(after)
            after = self._control.post_dominator(after)
        self._jumps.update(dict.fromkeys(passed, after))
        return after

    def returns(self, home: Block) -> dict[Block, Reach]:
        """The blocks that end in a new return, and how they stand to the one with the values."""
        after, without = self._reached([home]), self._reached(self.blocks[:1], avoiding=home)
        found = {}
        for block in self.blocks:
            if not self.keeps_end(block) and self.jump(block) is None:
                reach = Reach.SOMETIMES if block in without else Reach.ALWAYS
                found[block] = reach if block in after else Reach.NEVER
        return found

    def describe(self, names: str, home: Block, nested: bool = False) -> str:
        """Says what the new returns give."""
        repeats = nested or home in self._reached(self._successors(home))
        note = f"It returns {'the last value of ' if repeats else ''}{names}"
        missed = nested or set(self.returns(home).values()) - {Reach.ALWAYS}
        return note + ("; the result is undefined if that is never computed." if missed else ".")

    def _successors(self, block: Block) -> list[Block]:
        if self.keeps_end(block):
            return block.successors
        target = self.jump(block)
        return [target] if target else []

    def _reached(self, starts: list[Block], avoiding: Block | None = None) -> set[Block]:
        reached = closure(starts, lambda one: () if one is avoiding else self._successors(one))
        return {block for block in reached if block is not avoiding}

    def _needs(self, point: Point) -> Iterator[Point]:
        channel = (
            self._channels.of(point) if self._channels and isinstance(point, Value | Use) else None
        )
        if channel is not None and channel not in self._joined:
            self._joined.add(channel)
            yield from channel.values
            yield from channel.uses
        if isinstance(point, Operation):
            yield from self._fixed(
                use for use in point.operands if use.statement is point.statement
            )
            yield from self._mentions.get(point.statement, ())
            yield from self._needs_in_regions(point)
            # A landing pad uses no local value, so it is printed without being followed.
            pads = (pad_of(edge.block) for edge in point.successors)
            yield from (pad for pad in pads if pad is not None and pad.name != _LANDING_PAD)
        elif isinstance(point, Value) and point.block is not None:
            yield point.block
        elif isinstance(point, Block):
            yield from self._needs_of_block(point)

    def _needs_of_block(self, block: Block) -> Iterator[Point]:
        owner = block.region.op
        if block.region is not self._region:
            yield from [owner] if owner is not None and self._is_inside(owner) else ()
        elif self._channels is not None and block.index:
            yield from self._fixed(block.arguments)
        elif (pad := pad_of(block)) is not None:
            yield pad
            yield from (edge.op for edge in block.predecessors)

    def _fixed(self, parts: Iterable[Value | Use]) -> list[Value | Use]:
        """Those that the text cannot do without."""
        return [part for part in parts if self._channels is None or not self._channels.of(part)]

    def _is_inside(self, op: Operation) -> bool:
        frame = self._region.op
        return frame is None or (frame is not op and frame.contains(op))

    def _needs_in_regions(self, op: Operation) -> Iterator[Point]:
        """Only from regions whose meaning is known can operations be left out."""
        is_known = bool(op.model.flow) and not op.model.terminator
        for block in (block for region in op.regions for block in region.blocks):
            for inner in block.operations[-1:] if is_known else block.operations:
                if not is_known or inner is block.terminator or not inner.model.known:
                    yield inner


def pad_of(block: Block) -> Operation | None:
    first = block.operations[0] if block.operations else None
    return first if first is not None and first.name in _PADS else None
