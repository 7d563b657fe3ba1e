"""For each line of a function in a dump, the pass that last changed it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from irls.features.dumps.history.changes import Change, Changes, first_of_run
from irls.features.dumps.history.events import EventKind
from irls.features.dumps.history.places import Cause, header_span, span_in_file
from irls.features.dumps.matching.nodes import Kind
from irls.text.span import Span
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.timeline import timeline_of


@dataclass(frozen=True)
class Blame:
    line: int
    kind: EventKind | None
    """None if it is as the first dump of the function has it."""
    cause: Cause
    """Without a `kind`, it has that dump's header and no pass."""
    span: Span
    """The operation in the dump that `cause` made."""
    is_guess: bool = False


def blame(snapshot: Snapshot, line: int) -> list[Blame]:
    """Of the function on a line, in order. Comments and blank lines are left out."""
    timeline = timeline_of(snapshot)
    asked = version = timeline.version_at(line)
    if asked is None or version is None:
        return []
    changes = Changes(timeline)
    nodes = changes.printed_nodes(asked)
    pending = {n: n for n, node in enumerate(nodes) if node.kind is not Kind.ARGUMENT}
    found: dict[int, Blame] = {}
    guessed: set[int] = set()
    while pending and (change := changes.into(version)):
        cause, earlier = Cause.of(change.after), {}
        for new, index in pending.items():
            old = change.pairing.new.partners[new]
            if old in change.pairing.guesses:
                guessed.add(index)
            if kind := _edit(change, old, new):
                found[index] = Blame(0, kind, cause, span_in_file(change.after, change.new[new]))
            else:
                earlier[old] = index
        version, pending = change.before, earlier
    first = first_of_run(version)
    is_created = bool(pending) and changes.is_created(first)
    cause = Cause.of(first) if is_created else Cause((), first.line)
    for old, index in pending.items():
        node = changes.nodes(first)[old]
        span = span_in_file(first, node) if node.statement else header_span(first.line)
        found[index] = Blame(0, "created" if is_created else None, cause, span)
    by_line: dict[int, Blame] = {}
    for index, one in sorted(found.items(), key=lambda item: item[1].cause.header_line):
        for own in map(asked.file_line, nodes[index].lines):
            if own >= asked.line:
                by_line[own] = replace(one, line=own, is_guess=index in guessed)
    return [by_line[own] for own in sorted(by_line)]


def _edit(change: Change, old: int, new: int) -> EventKind | None:
    if old < 0:
        return "created"
    if not change.shows(new):
        return None
    if change.old[old].name != change.new[new].name:
        return "replaced"
    if change.edits.is_changed(old):
        return "changed"
    return "moved" if change.edits.is_moved(old) else None
