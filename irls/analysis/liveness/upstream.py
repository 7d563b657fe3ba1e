"""Liveness as MLIR's own analysis has it, which is bolder than what is safe to remove.

It passes over branches that are not taken, follows values into public functions, and tells apart
the values that a loop carries together. It also takes every branch and yield for an effect.
"""

from __future__ import annotations

from collections.abc import Iterable

from irls.analysis.body import Body
from irls.analysis.liveness.dependencies import Dependencies, Port, unterminated
from irls.analysis.liveness.executed import executed_blocks, taken_edges
from irls.dialects.effects import has_effect, is_effectless_call
from irls.dialects.functions import has_private_visibility
from irls.ir.graph import Block, Operation, Use, Value
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint


class UpstreamDependencies(Dependencies):
    is_for_removal = False

    def __init__(self, body: Body) -> None:
        self._executed = executed_blocks(body.graph)
        super().__init__(body)

    @staticmethod
    def is_private(function: Operation) -> bool:
        return function.model.function and has_private_visibility(function)

    def _read_operations(self) -> None:
        graph = self._body.graph
        effects: dict[Operation, None] = {}
        for op in graph.operations:
            if not op.index & 1023:
                checkpoint()
            if has_effect(op) and not self._is_effectless_call(op):
                outer: Operation | None = op
                while outer and outer not in effects:
                    effects[outer] = None
                    parent = outer.parent
                    outer = parent if parent and parent.model.recursive_effects else None
            if op.block not in self._executed:
                continue
            if op.model.calls:
                self._link_call(op, passes=op in effects)
            if op.model.terminator:
                self._link_terminator(op)
            if op.regions:
                self._link_regions(op)
        self.roots += (op for op in effects if op.block in self._executed)

    def _is_effectless_call(self, op: Operation) -> bool:
        is_llvm_call = op.model.calls is not None and self._body.graph.language is Language.LLVM
        return is_llvm_call and is_effectless_call(op, self._body.context)

    def _link_terminator(self, op: Operation) -> None:
        parent = op.parent
        if parent and parent.model.flow and (op.model.returns or op.model.forwards is not None):
            self.needs[parent].append(op)
        else:
            self.roots.append(op)

    def _link_omitted_yields(self, op: Operation) -> None:
        for last in unterminated(op) if op.results else ():
            self.roots += (*last.results, last)

    def _link_block(self, block: Block) -> None:
        for edge in block.predecessors:
            if edge.op.model.branch:
                for use, value in zip(edge.operands, block.arguments, strict=False):
                    self._pass([use] if use else [], value)

    def _link_flow(self, op: Operation) -> None:
        fed: set[Value] = set()
        for edge in taken_edges(op):
            for use, value in zip(edge.operands, edge.inputs, strict=False):
                self._pass([use], value)
                fed.add(value)
            if not op.results and edge.target is None:
                self.passed.update(edge.operands)
        # The last arguments stand for the destinations, though no edge passes those.
        destinations = reversed(op.group(*op.model.destinations))
        for block in op.regions[0].blocks[:1]:
            for use, value in zip(destinations, reversed(block.arguments), strict=False):
                self.needs[value].append(use)
        # Induction variables live as long as their loop.
        entries = (region.blocks[0] for region in op.regions if region.blocks)
        entered = (block for block in entries if block in self._executed)
        self.needs[op] += (one for block in entered for one in block.arguments if one not in fed)

    def _pass(self, uses: Iterable[Use], receiver: Value | Port) -> None:
        super()._pass((use for use in uses if use.op.block in self._executed), receiver)

    def _follows(self, function: Operation) -> bool:
        return function.model.function and function.form.signature is not None
