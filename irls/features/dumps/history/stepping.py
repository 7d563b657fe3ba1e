"""The same operation in the next or the previous dump that changed its function."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from irls.features.dumps.history.changes import Change, Changes, first_of_run
from irls.features.dumps.history.places import Cause, node_at, span_in_file
from irls.features.dumps.matching.nodes import Kind
from irls.text.span import Position, Span
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.timeline import timeline_of
from irls.workspace.timeline.versions import Version


@dataclass(frozen=True)
class Counterpart:
    cause: Cause
    """The pass that made that dump's version of the function."""
    span: Span
    is_same_operation: bool
    """False where that dump has none, and `span` is the nearest operation that both have."""


def counterpart(snapshot: Snapshot, position: Position, direction: int) -> Counterpart | None:
    """In the nearest later (+1) or earlier (-1) dump that changed the function, or is its first.
    A loop's dump without the operation is passed over. None at the end, and outside a function."""
    timeline = timeline_of(snapshot)
    version = timeline.version_at(position.line)
    line = version.unit_line(position.line) if version else None
    if version is None or line is None:
        return None
    changes = Changes(timeline)
    nodes = changes.printed_nodes(version)
    index = node_at(nodes, Position(line, position.column), operands=False)
    was_on_one = index is not None
    if index is None:
        above = (
            n for n, node in enumerate(nodes) if node.statement and node.statement.line <= line
        )
        index = max(above, default=0)
    passed_over = None
    for first, target, is_same in _runs(changes, version, index, direction > 0):
        there: Version | None = first
        while there is not None and there is not version and (there is first or there.same):
            span = span_in_file(there, changes.printed_nodes(there)[target])
            if span.line != there.line:
                return Counterpart(Cause.of(first), span, is_same and was_on_one)
            there = there.next
        top = first.printed.line(0)
        passed_over = passed_over or Counterpart(Cause.of(first), Span(top, 0, top, 0), False)
    return passed_over


def _runs(
    changes: Changes, version: Version, index: int, is_forward: bool
) -> Iterator[tuple[Version, int, bool]]:
    """The first dump of each other version, the node there, and whether that is still the same."""
    is_same = True
    if not is_forward and version.same:
        yield first_of_run(version), index, is_same
    while change := changes.out_of(version) if is_forward else changes.into(version):
        same = _same_operation(change, index, is_forward)
        index = _nearest(change, index, is_forward) if same is None else same
        version = change.after if is_forward else first_of_run(change.before)
        is_same &= same is not None
        yield version, index, is_same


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
