"""What keeps a load in the innermost loop around it."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.alias.query import AliasAnswer, AliasQuery
from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.walk import Stop, closure, walk
from irls.ir.graph import Operation, Value, in_text_order


class Obstacles(NamedTuple):
    varying: Term | None
    """A part of its address that differs between iterations."""
    writers: list[tuple[Operation, AliasAnswer]]


def obstacles(query: AliasQuery, load: Operation) -> Obstacles | None:
    """None if it is in no loop."""
    cfg = query.memory.values.cfg
    if not (loop := _innermost_loop(cfg, cfg.node_of[load.index])):
        return None
    if (varying := _varying_part(query, load, loop)) is not None:
        return Obstacles(varying, [])
    inside = in_text_order(op for node in loop for op in node.operations)
    answers = ((op, query.clobbers(op, load)) for op in inside if query.writes(op))
    return Obstacles(None, [(op, answer) for op, answer in answers if answer.result != "no"])


def _innermost_loop(cfg: Cfg, start: Node | None) -> set[Node]:
    if start is None or not cfg.in_one_cycle(start, start):
        return set()
    for header in cfg.dominators(start):
        latches = [one for one in header.predecessors if cfg.dominates(header, one)]
        if latches and start in (members := _natural_loop(header, latches)):
            return members
    return set()


def _natural_loop(header: Node, latches: list[Node]) -> set[Node]:
    def sources(node: Node) -> list[Node]:
        return [] if node is header else [one for one in node.predecessors if one.number >= 0]

    return {header, *closure(latches, sources)}


def _varying_part(query: AliasQuery, load: Operation, loop: set[Node]) -> Term | None:
    """Arithmetic can be hoisted along with the load, but a phi, a load or a call cannot."""
    values, found = query.memory.values, list[Term]()

    def visit(term: Term) -> list[Term] | Stop:
        place = values.mem2reg.definition(term)
        if place is None or place[0] not in loop:
            return []
        if isinstance(term, Value):
            if (loaded := values.mem2reg.loaded(term)) is not None:
                return [loaded]
            if term.op is not None and term.op.model.pure and not term.op.regions:
                return [use.value for use in term.op.operands]
        found.append(term)
        return Stop.INTERRUPT

    operands: list[Term] = [use.value for use in load.operands]
    return found[0] if walk(operands, visit, values.budget) is Answer.YES else None
