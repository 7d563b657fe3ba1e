"""Judges the blocks, the numbering and the dominance of an LLVM IR function."""

from __future__ import annotations

from irls.ir.graph import Region, Use
from irls.ir.verify.dominance import Dominance
from irls.ir.verify.reporting import Reporter
from irls.syntax.problem import Problem
from irls.syntax.statement import Statement


class Verifier(Reporter):
    def outside_function(self, statement: Statement) -> None:
        # A function that lost its first line is one mistake, however long its body.
        if not (self.explains_nesting or self.broken_statements):
            message = "this belongs in a function, but is outside any"
            self.graph.problems.append(Problem("syntax", message, statement.head_span))
        self.graph.damaged = self.explains_nesting = True

    def misnumbered(self, statement: Statement, name: str, expected: int) -> None:
        if not (self.broken_statements or self.strays):
            message = f"`{name}` is out of order: the next free number is `%{expected}`"
            self.graph.problems.append(Problem("syntax", message, statement.span_between(0, 1)))

    def check_function(self, body: Region, early: list[Use]) -> None:
        if self.graph.damaged or self.broken_statements:
            return
        for block in body.blocks:
            if block.terminator is None:
                last = block.operations[-1].span if block.operations else block.span
                assert body.op is not None
                message = "the block ends here without a terminator, such as `br` or `ret`"
                self.graph.problems.append(Problem("syntax", message, last or body.op.name_span))
        if self.flow_is_certain:
            self._check_dominance(body, early)

    def _check_dominance(self, body: Region, early: list[Use]) -> None:
        dominance = Dominance()
        suspects = early + [
            use
            for value in self.graph.values
            if value.block is not None and value.block.index and value.block.region is body
            for use in value.uses
            if use.op.block is not value.block
        ]
        for use in suspects:
            block = use.op.block
            if block is None or block.region is not body or not dominance.reachable(block):
                continue
            # An invoke passes its own result to the phis of its normal destination.
            if use.role == "incoming" and use.value.op is use.op:
                continue
            if not dominance.available(use.value, use.op):
                self.not_dominated(use)
