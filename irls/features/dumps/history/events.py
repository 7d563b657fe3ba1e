"""The history of one operation or value: what each pass did to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from irls.features.dumps.history.changes import Change, Changes, first_of_run, last_of_run
from irls.features.dumps.history.crossings import Crossing, Crossings
from irls.features.dumps.history.places import Cause, header_span, node_at, span_in_file
from irls.features.dumps.history.skipping import skip_unrelated
from irls.features.dumps.history.wording import destination, difference, short, text_of
from irls.syntax.language import Language
from irls.text.garbage import collecting_seldom
from irls.text.span import Position, Span
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.timeline import timeline_of
from irls.workspace.timeline.versions import Version

EventKind = Literal["created", "changed", "moved", "replaced", "deleted"]


@dataclass(frozen=True)
class Event:
    kind: EventKind
    cause: Cause
    span: Span
    """The operation after the pass, or what replaced it. Else the header of that dump."""
    function: str
    text: str
    """Of what `span` shows. For an operation that is gone, its last text."""
    detail: str = ""
    """Such as "by `%3 = add`" or "inlined from `@g`". It quotes the IR in backticks."""
    is_guess: bool = False
    """This step, or one between it and the place that was asked about, rests on little evidence."""

    @property
    def summary(self) -> str:
        """Such as "GVNPass: replaced by `%3 = add` (a guess)"."""
        words = [f"{self.cause.title}:", self.kind, self.detail, "(a guess)" * self.is_guess]
        return " ".join(filter(None, words))


@dataclass(frozen=True)
class History:
    title: str
    """Such as `%sum = add`."""
    span: Span
    events: list[Event]
    """In the order of the passes."""
    earliest: Span | None
    """Where it, or what it came from, is first shown, if no pass in the dump created that."""
    latest: Span | None
    """Where it, or what it became, is last shown, if it lasts to the end."""


class _At(NamedTuple):
    version: Version
    node: int


@collecting_seldom()
def history(snapshot: Snapshot, position: Position) -> History | None:
    """Of the value that is named at a position, or else of the operation on its line."""
    timeline = timeline_of(snapshot)
    version = timeline.version_at(position.line)
    line = version.unit_line(position.line) if version else None
    if version is None or line is None:
        return None
    changes = Changes(timeline)
    nodes = changes.printed_nodes(version)
    index = node_at(nodes, Position(line, position.column), operands=True)
    if index is None:
        return None
    changes.hold(version)
    backward, forward = (
        _Backward(changes, _At(version, index)),
        _Forward(changes, _At(version, index)),
    )
    events = [*reversed(backward.events()), *forward.events()]
    span = span_in_file(version, nodes[index])
    return History(nodes[index].title, span, events, backward.end, forward.end)


class _Walk:
    """Goes one way in time, a change at a step, until the operation ends or the dump does."""

    def __init__(self, changes: Changes, start: _At) -> None:
        self._changes = changes
        self._crossings = Crossings(changes)
        self._at: _At | None = start
        self._is_guess = False
        self.end: Span | None = None

    def events(self) -> list[Event]:
        events: list[Event] = []
        seen = set()
        while (at := self._at) is not None and at not in seen:
            seen.add(at)
            self._at = None
            events += self._step(at)
        return events

    def _step(self, at: _At) -> Iterator[Event]:
        raise NotImplementedError

    def _go(self, version: Version, node: int, is_guess: bool) -> None:
        self._at = _At(version, node)
        self._is_guess |= is_guess

    def _stop(self, version: Version, node: int) -> None:
        self.end = span_in_file(version, self._changes.printed_nodes(version)[node])

    def _event(self, kind: EventKind, version: Version, index: int, detail: str = "") -> Event:
        node = self._changes.printed_nodes(version)[index]
        span, cause = span_in_file(version, node), Cause.of(version)
        return Event(kind, cause, span, version.name, text_of(node), detail, self._is_guess)

    def _gone(self, kind: EventKind, cause: Cause, at: _At, detail: str = "") -> Event:
        text, span = (
            text_of(self._changes.nodes(at.version)[at.node]),
            header_span(cause.header_line),
        )
        return Event(kind, cause, span, at.version.name, text, detail, self._is_guess)

    def _crossed(self, crossing: Crossing, arrival: _At, detail: str) -> Event:
        self._go(crossing.version, crossing.node, crossing.is_guess)
        return replace(self._event("moved", *arrival, detail), cause=Cause.of(crossing.cause))

    def _kept(self, change: Change, old: int, new: int) -> Iterator[Event]:
        one, other = change.old[old], change.new[new]
        if not change.shows(new):
            return
        if one.name != other.name:
            yield self._replaced(change, old, new)
            return
        if change.edits.is_moved(old):
            yield self._event("moved", change.after, new, destination(change, old, new))
        if change.edits.is_changed(old):
            yield self._event("changed", change.after, new, difference(change, one, other))

    def _replaced(self, change: Change, old: int, new: int) -> Event:
        detail = f"`{change.old[old].title}` by `{change.new[new].title}`"
        return self._event("replaced", change.after, new, detail)


class _Forward(_Walk):
    def _step(self, at: _At) -> Iterator[Event]:
        at = _At(*skip_unrelated(self._changes, *at, is_forward=True))
        change, old = self._changes.out_of(at.version), at.node
        if change is None:
            yield from self._after_last(_At(last_of_run(at.version), old))
        elif (new := change.pairing.old.partners[old]) >= 0:
            self._go(change.after, new, old in change.pairing.guesses)
            yield from self._kept(change, old, new)
        elif crossing := self._crossings.outlined_to(change, old):
            detail = f"from `{change.before.name}` to the outlined `{crossing.version.name}`"
            yield self._crossed(crossing, _At(crossing.version, crossing.node), detail)
        elif change.empties and (moved := self._inlined(_At(change.before, old))):
            yield moved
        elif link := change.replacements.of(old):
            self._is_guess |= link.is_guess
            if isinstance(link.target, str):
                detail = f"`{change.old[old].title}` by `{short(link.target)}`"
                yield self._gone("replaced", Cause.of(change.after), at, detail)
                return
            # One that was there before has a history of its own.
            if change.pairing.new.partners[link.target] < 0:
                self._go(change.after, link.target, link.is_guess)
            yield self._replaced(change, old, link.target)
        else:
            yield self._gone("deleted", Cause.of(change.after), at)

    def _inlined(self, last: _At) -> Event | None:
        if (crossing := self._crossings.inlined_into(*last)) is None:
            return None
        detail = f"by inlining `{last.version.name}` into `{crossing.version.name}`"
        return self._crossed(crossing, _At(crossing.version, crossing.node), detail)

    def _after_last(self, last: _At) -> Iterator[Event]:
        timeline, name = self._changes.timeline, last.version.name
        without = self._changes.whole_after(last.version.section)
        may_be_gone = without is not None or self._changes.may_vanish_unseen(last.version)
        if may_be_gone and (moved := self._inlined(last)):
            yield moved
        elif without is None:
            self._stop(*last)
        else:
            # LLVM's passes on a part of the call graph delete functions that they do not print.
            is_llvm = timeline.snapshot.language is Language.LLVM
            self._is_guess |= is_llvm and without > last.version.section + 1
            run = timeline.pass_at(without)
            names = (run.name,) if run and run.dump.when != "before" else ()
            cause = Cause(names, timeline.snapshot.outline.starts[without])
            yield self._gone("deleted", cause, last, f"with `{name}`")


class _Backward(_Walk):
    def _step(self, at: _At) -> Iterator[Event]:
        at = _At(*skip_unrelated(self._changes, *at, is_forward=False))
        change, new = self._changes.into(at.version), at.node
        if change is None:
            yield from self._before_first(_At(first_of_run(at.version), new))
        elif (old := change.pairing.new.partners[new]) >= 0:
            self._go(change.before, old, old in change.pairing.guesses)
            yield from reversed(list(self._kept(change, old, new)))
        elif crossing := self._crossings.inlined_from(change, new):
            detail = f"by inlining `{crossing.version.name}` into `{change.after.name}`"
            yield self._crossed(crossing, _At(change.after, new), detail)
        elif (link := change.replacements.replaced_by(new)) and isinstance(link.target, int):
            self._go(change.before, link.target, link.is_guess)
            yield self._replaced(change, link.target, new)
        elif (link := change.replacements.source_of(new)) and isinstance(link.target, int):
            # That the pass created it is no guess, whatever it was made from.
            detail = f"{'probably ' * link.is_guess}from `{change.old[link.target].title}`"
            yield self._event("created", change.after, new, detail)
            self._go(change.before, link.target, link.is_guess)
        else:
            yield self._event("created", change.after, new)

    def _before_first(self, first: _At) -> Iterator[Event]:
        name = first.version.name
        if crossing := self._crossings.outlined_from(*first):
            detail = f"from `{crossing.version.name}` to the outlined `{name}`"
            yield self._crossed(crossing, first, detail)
        elif self._changes.is_created(first.version):
            yield self._event("created", *first, f"with `{name}`")
        else:
            self._stop(*first)
