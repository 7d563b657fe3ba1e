"""The same operation in the next or the previous dump that changed its function."""

from __future__ import annotations

from dataclasses import dataclass

from irls.features.dumps.history.changes import Change, Changes, first_of_run
from irls.features.dumps.history.places import Cause, node_at, span_in_file
from irls.features.dumps.matching.nodes import Kind
from irls.text.span import Position, Span
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.timeline import timeline_of


@dataclass(frozen=True)
class Counterpart:
    cause: Cause
    """The pass that made that dump's version of the function."""
    span: Span
    is_same_operation: bool
    """False where that dump has none, and `span` is the nearest operation that both have."""


def counterpart(snapshot: Snapshot, position: Position, direction: int) -> Counterpart | None:
    """Forward (+1), in the first dump where the function differs. Backward (-1), in the first
    dump of the version that it had before. None at either end, and outside a function."""
    timeline = timeline_of(snapshot)
    version = timeline.version_at(position.line)
    line = version.unit_line(position.line) if version else None
    if version is None or line is None:
        return None
    changes, is_forward = Changes(timeline), direction > 0
    nodes = changes.printed_nodes(version)
    index = node_at(nodes, Position(line, position.column), operands=False)
    change = changes.out_of(version) if is_forward else changes.into(version)
    if change is None:
        return None
    there = change.after if is_forward else first_of_run(change.before)
    same = None if index is None else _same_operation(change, index, is_forward)
    if index is None:
        above = (
            n for n, node in enumerate(nodes) if node.statement and node.statement.line <= line
        )
        index = max(above, default=0)
    target = _nearest(change, index, is_forward) if same is None else same
    span = span_in_file(there, changes.printed_nodes(there)[target])
    if span.line == there.line:
        # A loop's dump shows only the loop.
        first = there.printed.line(0)
        return Counterpart(Cause.of(there), Span(first, 0, first, 0), is_same_operation=False)
    return Counterpart(Cause.of(there), span, same is not None)


def _same_operation(change: Change, index: int, is_forward: bool) -> int | None:
    partner = (change.pairing.old if is_forward else change.pairing.new).partners[index]
    if partner >= 0:
        return partner
    if is_forward:
        link = change.replacements.of(index)
    else:
        link = change.replacements.replaced_by(index) or change.replacements.source_of(index)
    return link.target if link and isinstance(link.target, int) else None


def _nearest(change: Change, index: int, is_forward: bool) -> int:
    side = change.pairing.old if is_forward else change.pairing.new
    kept = (
        (abs(other - index), -other, partner)
        for other, partner in enumerate(side.partners)
        if partner >= 0 and side.nodes[other].kind in (Kind.OPERATION, Kind.PHI)
    )
    return min(kept, default=(0, 0, 0))[2]
