"""Follows an operation from one function into another, through inlining and outlining."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from irls.features.dumps.history.changes import Change, Changes, first_of_run
from irls.features.dumps.matching.matcher import match
from irls.features.dumps.matching.nodes import Kind, Node
from irls.features.dumps.matching.pairing import Side
from irls.syntax.names import canonical, split_reference
from irls.text.cancellation import checkpoint
from irls.workspace.timeline.versions import Version

_SITES_TRIED = 64
_CALLERS_TRIED = 8
_PAIRS_THAT_TELL = 4


class Crossing(NamedTuple):
    """Where the operation is on the other side."""

    version: Version
    node: int
    is_guess: bool
    cause: Version
    """The dump that first shows the result."""


class _Site(NamedTuple):
    """An operation that names a function, and stands for the same code as that function's body."""

    node: int
    function: Version


class Crossings:
    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._timeline = changes.timeline

    def inlined_from(self, change: Change, new: int) -> Crossing | None:
        """For a node that a change made."""
        old_side, new_side = change.pairing.old, change.pairing.new
        sites = self._sites(change, new_side.gaps[new], inlining=True)
        for site, pairs in self._bodies(sites, old_side, new_side):
            for inner, outer, is_guess in pairs:
                if outer == new:
                    return Crossing(site.function, inner, is_guess, change.after)
        return None

    def outlined_to(self, change: Change, old: int) -> Crossing | None:
        """For a node that a change lost."""
        old_side, new_side = change.pairing.old, change.pairing.new
        sites = self._sites(change, old_side.gaps[old], inlining=False)
        for site, pairs in self._bodies(sites, new_side, old_side):
            for inner, outer, is_guess in pairs:
                if outer == old:
                    return Crossing(site.function, inner, is_guess, change.after)
        return None

    def outlined_from(self, first: Version, node: int) -> Crossing | None:
        """For a node of a function's first version."""
        for caller in self._callers(first.section, first.name):
            if caller.previous is not None and not caller.same:
                change = self._changes.between(caller.previous, caller)
                if found := self._in_caller(change, first, node, inlining=False):
                    return Crossing(change.before, *found, first)
        return None

    def inlined_into(self, last: Version, node: int) -> Crossing | None:
        """For a node of a function's last version: the copy in a caller."""
        wholes = map(self._changes.whole_until, (last.section, first_of_run(last).section))
        sections = (last.section, *wholes)
        for section in dict.fromkeys(one for one in sections if one is not None):
            for caller in islice(self._callers(section, last.name), _CALLERS_TRIED):
                for before, after in _losses(caller, last.name):
                    change = self._changes.between(before, after)
                    if found := self._in_caller(change, last, node, inlining=True):
                        return Crossing(after, *found, after)
        return None

    def _callers(self, section: int, name: str) -> Iterator[Version]:
        units = self._timeline.snapshot.outline.layout(section).functions
        names = [one.name for one in units if one.name and _mentions(one.lines, name)]
        return self._changes.shown_in(section, [one for one in names if one != name] + [name])

    def _in_caller(
        self, change: Change, function: Version, node: int, inlining: bool
    ) -> tuple[int, bool] | None:
        old_side, new_side = change.pairing.old, change.pairing.new
        calling, holding = (old_side, new_side) if inlining else (new_side, old_side)
        naming = [n for n in calling.free() if function.name in _last_parts(calling.nodes[n])]
        named = (
            index
            for index, other in self._named(change, naming, inlining)
            if other.name == function.name and (inlining or other is function)
        )
        if (call := next(named, None)) is None:
            return None
        sites = self._sites(change, calling.gaps[call], inlining)
        sites = [_Site(call, function) if site.node == call else site for site in sites]
        for site, pairs in self._bodies(sites, calling, holding):
            for inner, outer, is_guess in pairs if site.node == call else ():
                if inner == node:
                    return outer, is_guess
        return None

    def _sites(self, change: Change, gap: int, inlining: bool) -> list[_Site]:
        """Nearest first, the calls that a change removed, or its new uses of new functions."""
        side = change.pairing.old if inlining else change.pairing.new
        naming = [index for index in side.free() if side.nodes[index].symbols]
        naming.sort(key=lambda index: abs(side.gaps[index] - gap))
        sites = (_Site(*one) for one in self._named(change, naming[:_SITES_TRIED], inlining))
        return list(sites)

    def _named(
        self, change: Change, indices: Iterable[int], inlining: bool
    ) -> Iterator[tuple[int, Version]]:
        nodes, version = (change.old, change.before) if inlining else (change.new, change.after)
        for index in indices:
            for reference in _references(nodes[index]):
                function = self._function(reference, version, change.after.section - inlining)
                if function is None or not function.unit.has_body:
                    continue
                if inlining or (function.previous is None and function.section == version.section):
                    yield index, function
                    break

    def _function(self, reference: str, user: Version, section: int) -> Version | None:
        """As it last was by some section. A dispatch names an export, which has its name."""
        checkpoint()
        versions = self._timeline.versions(canonical(split_reference(reference)[-1]))
        shown = [one for one in versions if one.section <= section]
        namesakes = [one for one in shown if one.section == shown[-1].section]
        if len(namesakes) > 1 and shown[-1].section == user.section:
            found = user.printed.resolve(reference)
            namesakes = [one for one in namesakes if found and one.index == found.function]
        return namesakes[0] if namesakes else None

    def _bodies(
        self, sites: Sequence[_Site], calling: Side, holding: Side
    ) -> Iterator[tuple[_Site, list[tuple[int, int, bool]]]]:
        """Matches each site's function with what the other side has in its place."""
        left = set(holding.free())
        for site in sites:
            body = self._changes.nodes(site.function)
            inside = [n for n, node in enumerate(body) if n and node.kind is not Kind.ARGUMENT]
            gap = calling.gaps[site.node]
            near = [index for index in left if abs(holding.gaps[index] - gap) <= 1]
            pairing = match(body, holding.nodes, inside, near or left)
            pairs = pairing.pairs()
            work = {
                n for n in inside if body[n].kind is Kind.OPERATION and not body[n].is_terminator
            }
            found = len(work.intersection(inner for inner, _ in pairs))
            is_partial = 2 * found < len(work)
            # Otherwise a deleted call would explain whatever else the pass made.
            if is_partial and found < _PAIRS_THAT_TELL:
                continue
            left.difference_update(outer for _, outer in pairs)
            yield site, [(n, outer, is_partial or n in pairing.guesses) for n, outer in pairs]


def _references(node: Node) -> list[str]:
    symbols = node.symbols
    is_nested = len(symbols) > 1 and node.statement and "::" in node.statement.shape
    return ["::".join(symbols), *symbols] if is_nested else symbols


def _last_parts(node: Node) -> list[str]:
    return [canonical(split_reference(one)[-1]) for one in node.symbols]


def _mentions(lines: Sequence[str], name: str) -> int:
    checkpoint()
    return "\n".join(lines[1:]).count(name)


def _losses(caller: Version, name: str) -> Iterator[tuple[Version, Version]]:
    """The changes after which a function names another less often."""
    count = _mentions(caller.unit.lines, name)
    while count and (after := caller.next) is not None:
        if not after.same:
            earlier, count = count, _mentions(after.unit.lines, name)
            if count < earlier:
                yield caller, after
        caller = after
