"""Spells one load of a path: by the member that it reads, or else by its offset."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from irls.analysis.paths.debug_types import DebugTypes, Distance, Held, Pointee
from irls.analysis.paths.route import Route, named_step, numbered_step, starting_at
from irls.analysis.paths.variables import Variable

_UNNAMED = ".__0"
"""What rustc calls the first field of every variant."""


class Load(NamedTuple):
    """What debug information says around a load."""

    bases: tuple[Variable, ...]
    """The variables that its address is computed from."""
    distance: Distance
    """From those."""
    results: tuple[Variable, ...]


def extended(types: DebugTypes, route: Route, distance: Distance, load: Load) -> Route:
    """After a cast, the type so far is no guide, and the path starts anew at a variable."""
    starts = [(route, distance), *_from_variables(load)]
    return _first_named(types, starts, load) or route.then(numbered_step(distance))


def from_variable(types: DebugTypes, load: Load) -> Route | None:
    starts = list(_from_variables(load))
    if not starts:
        return None
    return _first_named(types, starts, load) or starts[0][0].then(numbered_step(load.distance))


def _from_variables(load: Load) -> Iterator[tuple[Route, Distance]]:
    return ((starting_at(*variable), load.distance) for variable in load.bases)


def _first_named(
    types: DebugTypes, starts: list[tuple[Route, Distance]], load: Load
) -> Route | None:
    for search in (types.pointers_at, types.pointers_beside):
        for route, distance in starts:
            if route.pointee and (held := search(route.pointee.type, distance)):
                selectors, pointee = _chosen(types, held, load.results)
                if search != types.pointers_at:
                    is_link = pointee and types.are_same(pointee.type, route.pointee.type)
                    if _may_be_cast(distance, selectors, bool(is_link)):
                        continue
                elif route.pointee.accessor == "->" and "".join(selectors).startswith("["):
                    # It points at a whole array.
                    selectors = ("[0]", *selectors)
                return route.then(named_step(selectors, route.pointee.accessor), pointee)
    return None


def _may_be_cast(distance: Distance, selectors: tuple[str, ...], is_link: bool) -> bool:
    """A constant offset past a struct's end is more often in a derived type than in the next,
    and one before a list's link is in the struct around that.
    """
    return (distance.constant > 0 or is_link) and not distance.strides and len(selectors) > 1


def _chosen(
    types: DebugTypes, held: list[Held], results: tuple[Variable, ...]
) -> tuple[tuple[str, ...], Pointee | None]:
    """Of a union's members, the one that has the result's type, or else the union itself."""
    fitting = [
        one
        for one in held
        if any(types.are_same(one.pointee.type, result.pointee.type) for result in results)
    ]
    held = fitting or held
    first = held[0]
    pointee = first.pointee if all(one.pointee == first.pointee for one in held) else None
    if len(held) == 1:
        return first.selectors, pointee
    columns = zip(*(one.selectors for one in held), strict=False)
    shared = first.selectors[: len(list(takewhile(lambda names: len(set(names)) == 1, columns)))]
    if any(selector[0] == "." for selector in shared):
        return shared, pointee
    # Structs that start alike, and are overlaid, all hold that one member.
    after = {one.selectors[len(shared) + 1 :][:1] for one in held}
    if len(after) == 1 and not after & {(), (_UNNAMED,)}:
        return first.selectors[: len(shared) + 2], pointee
    names = dict.fromkeys("".join(one.selectors[len(shared) :][:1]).lstrip(".") for one in held)
    return (*shared, ".{" + ", ".join(names) + "}"), pointee
