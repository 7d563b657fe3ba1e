"""Judges the blocks, the numbering and the dominance of an LLVM IR function."""

from __future__ import annotations

from irls.ir.graph import Block, Graph, Operation, Region, Use
from irls.ir.verify.dominance import Dominance
from irls.ir.verify.llvm.terminators import missing_terminators
from irls.ir.verify.reporting import Reporter
from irls.syntax.grouping import Statements
from irls.syntax.problem import Problem, Repair
from irls.syntax.statement import Statement
from irls.syntax.templates import ShapeError
from irls.text.span import Edit

_FIRST_WITH_GAPS = 18


class Verifier(Reporter):
    def __init__(self, graph: Graph, statements: Statements) -> None:
        super().__init__(graph, statements)
        self.without_edge: set[Use] = set()
        """What a phi takes from a block that does not branch to it. That is an error of its own."""

    def malformed(self, statement: Statement, error: ShapeError, respelling: str | None) -> None:
        self.broken(statement, error)
        # It may be a label that lost its colon.
        self._doubtful.add(statement.shape)
        if respelling is not None:
            problem = self.graph.problems.pop()
            repair = Repair(f"Change to `{respelling}`", (Edit(problem.span, respelling),))
            self.graph.problems.append(problem._replace(repair=repair))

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

    def skips_number(self, statement: Statement, name: str, expected: int, pin: int | None) -> None:
        if pin is not None and pin < _FIRST_WITH_GAPS and not (self.graph.problems or self.strays):
            message = f"expected `%{expected}`, not `{name}`: LLVM {pin} allows no gaps in numbers"
            span = statement.span_between(0, 1)
            self.graph.problems.append(Problem("invalid-operation", message, span))

    def check_function(self, body: Region, early: list[Use]) -> None:
        if self.graph.damaged or self.broken_statements:
            return
        self.graph.problems += missing_terminators(self.graph, body)
        # An edge into the entry block is an error of its own.
        if self.flow_is_certain and not body.blocks[0].predecessors:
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
            if (use.role == "incoming" and use.value.op is use.op) or use in self.without_edge:
                continue
            if not dominance.available(use.value, use.op):
                self.not_dominated(use)
        for block in body.blocks:
            last = block.operations[-1]
            if last.results and last.name == "ll.invoke":
                self._check_invoke(last, dominance)

    def _check_invoke(self, invoke: Operation, dominance: Dominance) -> None:
        """Its result exists only once it has returned, so not where it unwinds to."""
        normal, unwind = invoke.successors
        if normal.block is unwind.block:
            return
        entered_otherwise = any(
            edge is not normal and not _dominates(dominance, normal.block, edge.op.block)
            for edge in normal.block.predecessors
        )
        for use in invoke.results[0].uses:
            block = use.op.block
            if block is None or not dominance.reachable(block) or use in self.without_edge:
                continue
            if use.op is invoke and use in normal.operands:
                continue
            if entered_otherwise or not _dominates(dominance, normal.block, block):
                self.not_dominated(use)


def _dominates(dominance: Dominance, above: Block, below: Block | None) -> bool:
    if below is None or below.region is not above.region or not dominance.reachable(below):
        return True
    return dominance.block_dominates(above, below)
