"""Answers an alias query from where all of the program's pointers may point."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.alias.locations import Location, Subject, locations, reaches_elsewhere
from irls.analysis.alias.query import AliasQuery
from irls.analysis.alias.ranges import WRAPS, possible_values
from irls.analysis.alias.verdict import Result, Verdict, because, of_parts
from irls.analysis.alias.wrapping import wraps_in
from irls.analysis.body import Body
from irls.analysis.pointers.naming import kind_of, spell_offsets
from irls.analysis.program.constraints import NULL, UNKNOWN, shifted
from irls.analysis.program.nodes import Nodes
from irls.analysis.program.program import Reach
from irls.analysis.program.solving import Object
from irls.features.aliases.linking import Linked, is_named, name_of_symbol
from irls.text.span import Span
from irls.workspace.snapshot import View

_KIND = "whole-program"
_OBJECTS_NAMED = 3


class Side(NamedTuple):
    view: View
    body: Body
    subject: Subject


def compare_in_program(linked: Linked, first: Side, second: Side) -> Verdict | None:
    """The places of its reasons are spans of the document. None if it knows nothing of them."""
    ours, theirs = (_reaches(linked, side) for side in (first, second))
    if not ours or not theirs:
        return None
    for side, reach in ((first, ours[0]), (second, theirs[0])):
        if reach.part not in linked.program.solution.reached:
            function = side.body.graph.function
            places = [side.view.absolute(function.symbol_span)] if function else []
            # One that nothing names is more likely a part of the program that is missing.
            result: Result = "no" if is_named(side.view.module, side.view.index) else "may"
            return because(result, _KIND, f"`{side.view.unit.name}` is never called", *places)
    return of_parts([_compare(linked, first.view, one, other) for one in ours for other in theirs])


def _reaches(linked: Linked, side: Side) -> list[Reach]:
    part = linked.functions.get((side.view.module, side.view.index))
    memory, nodes = side.body.analysis(AliasQuery).memory, side.body.analysis(Nodes)
    if part is None or reaches_elsewhere(memory, side.subject):
        return []

    def reach(location: Location) -> Reach:
        pointers = nodes.traced(memory, location.pointer)
        own = memory.origins.address(location.pointer)
        shift = possible_values(memory.values, location.address.offset.minus(own.offset))
        if wraps_in(memory, location.pointer):
            shift = shift.plus(WRAPS)
        found = linked.program.reach(
            part, shifted(pointers, shift), location.extent, location.exact
        )
        if location.is_access:
            found.targets.pop(NULL, None)
        return found

    return list(map(reach, locations(memory, side.subject)))


def _compare(linked: Linked, view: View, first: Reach, second: Reach) -> Verdict:
    if not (shared := linked.program.shared(first, second)):
        (ours, here), (theirs, there) = (
            _described(linked, view, one, list(one.targets)) for one in (first, second)
        )
        message = f"in the whole program, one can only point to {ours}, and the other to {theirs}"
        return because("no", _KIND, message, *here, *there)
    names, places = _described(linked, view, first, shared)
    distance = linked.program.distance(first, second)
    extents = [
        one.extent
        for one in (first, second)
        if one.exact and one.extent and not one.extent.size.terms
    ]
    if distance is None or len(extents) < 2:
        return because("may", _KIND, f"in the whole program, both may point to {names}", *places)
    if not all(linked.program.is_called(one.part) for one in (first, second)):
        message = f"both would point to {names}, but an indirect call may never come here"
        return because("may", _KIND, message, *places)
    is_same = not distance and extents[0] == extents[1]
    message = f"in the whole program, both can only point to {names}"
    return because("must" if is_same else "partial", _KIND, message, *places)


def _described(
    linked: Linked, view: View, reach: Reach, objects: list[Object]
) -> tuple[str, list[Span]]:
    names, places = [], []
    for one in objects[:_OBJECTS_NAMED]:
        name, place = _named(linked, view, one)
        offsets = (
            spell_offsets(reach.targets[one]) if one in reach.targets and one != UNKNOWN else ""
        )
        names.append(f"{name} {offsets}".rstrip())
        places += [place] if place else []
    if len(objects) > len(names):
        names.append(f"{len(objects) - len(names)} more")
    return " or ".join(names) or "nothing", places


def _named(linked: Linked, view: View, target: Object) -> tuple[str, Span | None]:
    if target in (NULL, UNKNOWN):
        return "null" if target == NULL else "what code outside it can reach", None
    if not isinstance(target, tuple):
        definition = view.resolve(name_of_symbol(target))
        return f"`{name_of_symbol(target)}`", view.place(definition) if definition else None
    module, index = linked.homes[target[0]]
    value = module.bodies.graph(index).values[target[1]]
    place = view.sibling(index).absolute(value.span) if module is view.module else None
    return f"`{value.name}` ({kind_of(value)}) of `{module.unit(index).name}`", place
