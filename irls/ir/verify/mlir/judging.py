"""Decides which of a unit's problems are mistakes of their own, and which follow from another."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator

from irls.ir.graph import Block, Graph, Operation, in_text_order
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.mlir import uses
from irls.ir.verify.mlir.certainty import Certainty
from irls.syntax.problem import Problem


class Judge:
    """Each method gives the problem to report, if any. An operation gets at most one."""

    def __init__(self, graph: Graph, around: Surroundings) -> None:
        self.certainty = Certainty(graph, around.alias)
        self._operations = graph.operations
        self._unreadable: set[Operation] = set()
        self._blamed: set[Operation] = set()
        self._said: set[Hashable] = set()

    def with_dissenters(self, suspects: list[Operation]) -> list[Operation]:
        """Adds the operations that passed only by agreeing with a wrong guess."""
        values = {use.value for op in suspects for use in op.operands}
        known = ((value, self.certainty.known(value)) for value in values)
        misread = [value for value, one in known if one and one.type is not value.type]
        users = (use.op for value in misread for use in value.uses if not use.op.form.error)
        return in_text_order({*suspects, *users})

    def labels(self, faults: Iterable[tuple[Block, Problem]]) -> Iterator[Problem]:
        for block, problem in faults:
            self.certainty.faulty_labels.add(block)
            yield problem

    def unreadable(self, op: Operation, problem: Problem) -> Problem:
        self._unreadable.add(op)
        self.certainty.faulty.add(op)
        return problem

    def alone(self, op: Operation, check: Callable[[Operation], Problem | None]) -> Problem | None:
        if not (problem := uses.blame(op, self.certainty, check)):
            problem = check(self.certainty.as_known(op))
            self._doubt_operands(op, problem)
        if problem:
            self._blamed.add(op)
            # A function's parameters are what its header says, whatever else is wrong with it.
            if not op.model.function:
                self.certainty.faulty.add(op)
        return problem

    def by_graph_types(self, op: Operation, problem: Problem) -> Problem | None:
        """For a check that took the types of the graph for certain."""
        return self.in_place(op, problem) if self._has_reliable_types(op, problem) else None

    def in_place(self, op: Operation, problem: Problem) -> Problem | None:
        if self._follows_from_another(op):
            return None
        self._doubt_operands(op, problem)
        if not op.model.function:
            self._blamed.add(op)
            if problem.rule == "type-mismatch":
                self.certainty.faulty.add(op)
        # A wrong signature is one mistake, however many calls or returns disagree with it.
        said = {(problem.message, problem.related or problem.span), problem.span}
        if not said.isdisjoint(self._said):
            return None
        self._said |= said
        return problem

    def _doubt_operands(self, op: Operation, problem: Problem | None) -> None:
        if problem is not None and problem.rule == "type-mismatch":
            places = {problem.span, *(span for span, _ in problem.related)}
            named = [use for use in op.operands if {use.span, use.value.span} & places]
            for use in named or op.operands:
                self.certainty.doubt(use.value)

    def _is_unreadable(self, op: Operation | None) -> bool:
        return op is not None and (op.form.error is not None or op in self._unreadable)

    def _follows_from_another(self, op: Operation) -> bool:
        faulty, parent = self.certainty.faulty, op.parent
        if op in faulty or (op in self._blamed and not op.model.function):
            return True
        if self._is_unreadable(parent) and (
            op.model.terminator or not (parent and parent.model.function)
        ):
            return True
        if op.model.terminator:
            following = self._operations[op.last + 1 : op.last + 2]
            is_early = any(one.block is op.block and self._is_unreadable(one) for one in following)
            if parent in faulty or is_early:
                return True
        blocks = [block for region in op.regions for block in region.blocks]
        if not self.certainty.faulty_labels.isdisjoint(blocks[:1]):
            return True
        return any(self._is_unreadable(one.operations[-1]) for one in blocks if one.operations)

    def _has_reliable_types(self, op: Operation, problem: Problem) -> bool:
        values = [*(use.value for use in op.operands), *op.results]
        if problem.rule == "type-mismatch":
            entries = [region.blocks[0] for region in op.regions if region.blocks]
            values += [value for block in entries for value in block.arguments]
            lasts = [block.operations[-1] for block in entries if block.operations]
            neighbours = [one for one in (op.parent, *lasts) if one is not None]
            if op.model.terminator or op.regions:
                values += [use.value for one in neighbours for use in one.operands]
        return all(map(self.certainty.is_reliable, values))
