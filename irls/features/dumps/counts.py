"""Counts the operations, allocations and copies in a dump, and how each pass changed them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from irls.dialects.calls import callee, function_model
from irls.features.dumps.effects import effect_of
from irls.ir.build import build_graph
from irls.ir.graph import Graph
from irls.syntax.language import Language
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.workspace.timeline.nesting import FUNCTION
from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.timeline import Timeline
from irls.workspace.timeline.verdicts import verdicts
from irls.workspace.timeline.versions import Version


class Counts(NamedTuple):
    operations: int = 0
    allocations: int = 0
    copies: int = 0

    def minus(self, other: Counts) -> Counts:
        return Counts(*map(int.__sub__, self, other))


def _total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


class Tally:
    """It reads a function again only where it has changed."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._of_version: dict[Version, Counts] = {}
        self._of_unit: dict[Unit, Counts] = {}

    def after(self, run: Pass) -> Counts | None:
        """In what the pass ran on, or for a loop, in its function. None if no dump has that."""
        timeline, section = self._timeline, run.section
        if (
            section not in timeline.appearances.dump_before
            or timeline.snapshot.outline.form(section) != "ir"
        ):
            return None
        shown = timeline.versions_in(section)
        ran_on = [one for one in shown if timeline.appearances.is_subject(one.name, run)]
        skeleton = timeline.snapshot.outline.layout(section).frame.skeleton
        total = _total([self._in_skeleton(skeleton), *map(self._in_version, ran_on)])
        if run.dump.when == "after":
            return total
        change = self.change(run)
        return change and _total([total, change])

    def change(self, run: Pass) -> Counts | None:
        """None if the dump lacks a side of the pass."""
        if verdicts(self._timeline).changed[run] is False:
            return Counts()
        effect = effect_of(self._timeline, run)
        if not effect.is_complete:
            return None
        old = [self._in_version(version) for version, _ in effect.functions if version]
        new = [self._in_version(version) for _, version in effect.functions if version]
        if effect.around is not None:
            old.append(self._in_lines(effect.around.before or ()))
            new.append(self._in_lines(effect.around.after))
        return _total(new).minus(_total(old))

    def _in_version(self, version: Version) -> Counts:
        run = [version]
        while run[-1] not in self._of_version and run[-1].same and run[-1].previous:
            run.append(run[-1].previous)
        counts = self._of_version.get(run[-1]) or self._in_unit(run[-1].unit)
        self._of_version.update(dict.fromkeys(run, counts))
        return counts

    def _in_lines(self, lines: Sequence[str]) -> Counts:
        kept = tuple(line for line in lines if line[0] != FUNCTION)
        return self._in_skeleton(Unit(self._timeline.snapshot.language, kept))

    def _in_skeleton(self, unit: Unit) -> Counts:
        """In LLVM IR, it has no operations."""
        has_code = unit.language is Language.MLIR and any(unit.lines)
        return self._in_unit(unit) if has_code else Counts()

    def _in_unit(self, unit: Unit) -> Counts:
        if unit not in self._of_unit:
            checkpoint()
            models = self._timeline.snapshot.cache.models
            graph = build_graph(unit, models, lambda _: None)
            self._of_unit[unit] = self._in_graph(graph)
            graph.dismantle()
        return self._of_unit[unit]

    def _in_graph(self, graph: Graph) -> Counts:
        operations = allocations = copies = 0
        for op in graph.operations:
            model = op.model
            if op is graph.function or model.symbol or model.symbol_table or model.function:
                continue
            if name := callee(op):
                model = function_model(name, self._timeline.snapshot.cache.models) or model
            operations += 1
            allocations += model.allocates is not None
            copies += model.memory is not None and model.memory.copy is not None
        if graph.language is Language.LLVM and graph.function is not None:
            # A phi is the argument of its block.
            blocks = (block for region in graph.function.regions for block in region.blocks[1:])
            operations += sum(len(block.arguments) for block in blocks)
        return Counts(operations, allocations, copies)
