"""Runs the checks on each operation of an MLIR unit, so that one mistake gives one error.

A first pass takes the graph's types as they are, and only sorts out the operations that some check
objects to. Those are then judged by the types that are certain.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator

from irls.ir.form import Form
from irls.ir.graph import Graph, Operation, in_text_order
from irls.ir.verify.checking import Check, Surroundings
from irls.ir.verify.mlir import constraints, shaped, uses, written
from irls.ir.verify.mlir.certainty import Certainty
from irls.ir.verify.mlir.verdicts import Verdicts, slots_that_matter
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.problem import Problem
from irls.text.cancellation import checkpoint
from irls.text.memos import memo

_OF_TEXT: tuple[Check, ...] = (written.check, uses.check_counts)
_OF_TYPES: tuple[Check, ...] = (constraints.check_alone, shaped.check_alone)
_IN_PLACE: tuple[Check, ...] = (constraints.check_in_place, shaped.check_in_place)


def verify(graph: Graph, around: Surroundings) -> Iterator[Problem]:
    suspects, misplaced = _sort_out(graph, around)
    judge = _Judge(graph, around)
    suspects = judge.with_dissenters(suspects)
    # The parser's complaints come first, as in MLIR, and cast doubt on what the rest would blame.
    found = [*map(judge.alone, suspects), *(judge.in_place(*pair) for pair in misplaced)]
    return filter(None, found)


def _first(checks: Iterable[Check], op: Operation, around: Surroundings) -> Problem | None:
    return next(filter(None, (check(op, around) for check in checks)), None)


def _passes_alone(op: Operation, around: Surroundings) -> bool:
    return (
        _first(_OF_TEXT, op, around) is None
        and uses.agree(op, around)
        and _first(_OF_TYPES, op, around) is None
    )


@memo(SHAPES_KEPT)
def _plan(form: Form) -> Callable[[list[str]], Hashable] | None:
    return None if form.error else slots_that_matter(form)


def _sort_out(
    graph: Graph, around: Surroundings
) -> tuple[list[Operation], list[tuple[Operation, Problem]]]:
    verdicts = Verdicts(around, _passes_alone)
    passed = verdicts.passed
    suspects, misplaced = [], []
    for op in graph.operations:
        if not op.index & 255:
            checkpoint()
        form = op.form
        if (slots := _plan(form)) is None:
            continue
        parts = [form, slots(op.statement.slots)]
        for use in op.operands:
            parts.append(use.value.type)
        for value in op.results:
            parts.append(value.type)
        if (key := tuple(parts)) not in passed and not verdicts.passes(op, key):
            suspects.append(op)
        for check in _IN_PLACE:
            if problem := check(op, around):
                misplaced.append((op, problem))
                break
    return suspects, misplaced


class _Judge:
    def __init__(self, graph: Graph, around: Surroundings) -> None:
        self._graph = graph
        self._around = around
        self._certainty = Certainty(graph, around.alias)
        self._unreadable: set[Operation] = set()
        self._said: set[Hashable] = set()

    def with_dissenters(self, suspects: list[Operation]) -> list[Operation]:
        """Adds the operations that passed only by agreeing with a wrong guess."""
        values = {use.value for op in suspects for use in op.operands}
        known = ((value, self._certainty.known(value)) for value in values)
        misread = [value for value, one in known if one and one.type is not value.type]
        users = (use.op for value in misread for use in value.uses if not use.op.form.error)
        return in_text_order({*suspects, *users})

    def alone(self, op: Operation) -> Problem | None:
        checkpoint()
        certainty = self._certainty
        if problem := _first(_OF_TEXT, op, self._around):
            self._unreadable.add(op)
        elif not (problem := uses.blame(op, certainty)):
            problem = _first(_OF_TYPES, certainty.as_known(op), self._around)
            self._doubt_operands(op, problem)
        if problem:
            certainty.faulty.add(op)
        return problem

    def in_place(self, op: Operation, problem: Problem) -> Problem | None:
        if self._follows_from_another(op) or not self._has_reliable_types(op, problem):
            return None
        self._doubt_operands(op, problem)
        if problem.rule == "type-mismatch" and not op.model.function:
            self._certainty.faulty.add(op)
        # A wrong signature is one mistake, however many calls or returns disagree with it.
        said = (problem.message, problem.related or problem.span)
        if said in self._said:
            return None
        self._said.add(said)
        return problem

    def _doubt_operands(self, op: Operation, problem: Problem | None) -> None:
        if problem is not None and problem.rule == "type-mismatch":
            places = {problem.span, *(span for span, _ in problem.related)}
            named = [use for use in op.operands if {use.span, use.value.span} & places]
            for use in named or op.operands:
                self._certainty.doubt(use.value)

    def _is_unreadable(self, op: Operation | None) -> bool:
        return op is not None and (op.form.error is not None or op in self._unreadable)

    def _follows_from_another(self, op: Operation) -> bool:
        faulty, parent = self._certainty.faulty, op.parent
        if op in faulty or self._is_unreadable(parent):
            return True
        if op.model.terminator:
            following = self._graph.operations[op.last + 1 : op.last + 2]
            is_cut_short = any(
                one.block is op.block and self._is_unreadable(one) for one in following
            )
            if parent in faulty or is_cut_short:
                return True
        blocks = (block for region in op.regions for block in region.blocks)
        return any(
            self._is_unreadable(block.operations[-1]) for block in blocks if block.operations
        )

    def _has_reliable_types(self, op: Operation, problem: Problem) -> bool:
        values = [*(use.value for use in op.operands), *op.results]
        if problem.rule == "type-mismatch":
            entries = [region.blocks[0] for region in op.regions if region.blocks]
            values += [value for block in entries for value in block.arguments]
            lasts = [block.operations[-1] for block in entries if block.operations]
            neighbours = [one for one in (op.parent, *lasts) if one is not None]
            if op.model.terminator or op.regions:
                values += [use.value for one in neighbours for use in one.operands]
        return all(map(self._certainty.is_reliable, values))
