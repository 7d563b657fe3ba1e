"""The ways in which a function may end the program, and what decides each."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.memory.branches import asserts
from irls.analysis.memory.memory import Memory
from irls.analysis.scalar.conditions import Facts
from irls.analysis.scalar.mem2reg import Term
from irls.ir.graph import Operation


def ways_to_exit(memory: Memory) -> Iterator[tuple[set[Term], Facts]]:
    """For each way to end the program, what decides it and just when it is taken."""
    branches, values = memory.branches, memory.values
    for op in values.inductions.exits:
        node = values.cfg.node_of[op.index]
        ways = [
            ({one for value in given for one in branches.inputs_of(value)}, facts)
            for given, facts in branches.open_checks(op)
        ]
        summary = memory.accesses.calls.get(op)
        if summary and (summary.never_returns or not summary.from_body):
            yield _nearest_test(memory, op), []  # It may be a call that never returns.
        if asserts(op):
            ways = [(branches.inputs(op), values.evaluator.facts(op.operands[0].value, False))]
        for inputs, facts in ways:
            yield inputs, values.conditions.with_way_to(node, facts) if node else []
    for end in values.cfg.dead_ends:
        for source in end.predecessors:
            facts = values.conditions.facts_on(source, end)
            if facts:
                inputs = branches.inputs(source.operations[-1])
                yield inputs, values.conditions.with_way_to(source, facts)
            elif end.operations:
                yield _nearest_test(memory, end.operations[-1]), []


def _nearest_test(memory: Memory, op: Operation) -> set[Term]:
    branches = memory.branches
    for guard in branches.guards(op):
        if guard is not None:
            return branches.inputs(guard)
        if not memory.values.budget.spend():
            function = memory.values.graph.function
            parameters = function.regions[0].blocks[0].arguments if function else ()
            return {one for one in parameters if one.type.is_plain}
    return set()
