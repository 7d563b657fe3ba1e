"""Compares two locations whose addresses are computed from one base."""

from __future__ import annotations

from irls.analysis.alias.locations import Location
from irls.analysis.alias.ranges import floor_of, possible_values, wrapped_values
from irls.analysis.alias.verdict import Verdict, because
from irls.analysis.alias.wrapping import wraps_in
from irls.analysis.budget import Answer
from irls.analysis.memory.memory import Memory
from irls.analysis.paths.paths import Paths
from irls.analysis.pointers.naming import name_of, place_of, spell_bytes
from irls.analysis.scalar.extents import meet
from irls.analysis.scalar.linear import Linear
from irls.analysis.scalar.mem2reg import Merge
from irls.analysis.scalar.offsets import Offsets
from irls.ir.graph import Value


def compare_offsets(memory: Memory, paths: Paths, first: Location, second: Location) -> Verdict:
    """The two have one base."""
    verdict = _compare_unwrapped(memory, paths, first, second)
    if verdict.result == "may" or not (first.address.offset.terms or second.address.offset.terms):
        return verdict
    ours, theirs = (wraps_in(memory, one.pointer) for one in (first, second))
    distance = second.address.offset.minus(first.address.offset)
    if ours == theirs and not (ours and distance.terms):
        return verdict
    if are_apart(memory, first, second, wrapped_values(memory.values, distance)):
        return verdict
    message = "their distance depends on whether an index wraps around"
    return because("may", "variable-offset", message, *verdict.reasons[0].places)


def _compare_unwrapped(memory: Memory, paths: Paths, first: Location, second: Location) -> Verdict:
    base = first.address.base
    anchor = base.slot if isinstance(base, Merge) else base
    name = f"what `{anchor.name}` holds" if isinstance(base, Merge) else f"`{name_of(anchor)}`"
    if path := paths.spelled(anchor):
        name += f" ({path})"
    distance = second.address.offset.minus(first.address.offset)
    places = (place_of(anchor),)
    if first.extent is None or second.extent is None:
        return because("may", "unknown-size", f"both are in {name}, in unknown parts", *places)
    if _are_disjoint(memory, first, second, distance):
        apart = "" if distance.terms else f", {spell_bytes(abs(distance.constant))} apart"
        return because(
            "no", "offsets", f"both are offsets from {name}{apart}, and disjoint", *places
        )
    if distance.terms:
        unknowns = sorted((one for one, _ in distance.terms if isinstance(one, Value)), key=name_of)
        names = " and ".join(f"`{one.name}`" for one in unknowns) or "a value that is not known"
        message = f"both are offsets from {name}, but their distance depends on {names}"
        return because("may", "variable-offset", message, *places, *map(place_of, unknowns))
    if not (first.exact and second.exact):
        message = f"both are offsets from {name}, but not all of the bytes are certainly accessed"
        return because("may", "unknown-size", message, *places)
    if not distance.constant and first.extent == second.extent:
        return because("must", "same-address", f"both are the same offset from {name}", *places)
    if not distance.constant and any(_is_bare(memory, one) for one in (first, second)):
        message = f"the access starts where the pointer points, at one offset from {name}"
        return because("must", "same-address", message, *places)
    # A run of unknown size is taken to have its first byte, and no more.
    least = [
        extent._replace(size=Linear(1)) if extent.size.terms else extent
        for extent in (first.extent, second.extent)
    ]
    exactly = memory.values.inductions.values(distance)
    if meet(least[0], least[1], exactly, memory.values.budget) is not Answer.YES:
        return because("may", "unknown-size", f"both are in {name}, and a size is unknown", *places)
    where = f"{spell_bytes(abs(distance.constant))} apart" if distance.constant else "of two sizes"
    return because(
        "partial", "overlap", f"both are offsets from {name}, {where}, and overlap", *places
    )


def _is_bare(memory: Memory, location: Location) -> bool:
    """A pointer has no size of its own, unlike a buffer."""
    return not location.is_access and memory.values.views.buffer(location.pointer) is None


def are_apart(memory: Memory, first: Location, second: Location, distance: Offsets) -> bool:
    if first.extent is None or second.extent is None:
        return False
    return meet(first.extent, second.extent, distance, memory.values.budget) is Answer.NO


def _are_disjoint(memory: Memory, first: Location, second: Location, distance: Linear) -> bool:
    if are_apart(memory, first, second, possible_values(memory.values, distance)):
        return True
    return bool(distance.terms) and (
        are_apart(memory, first, second, wrapped_values(memory.values, distance))
        or _ends_before(first, distance)
        or _ends_before(second, distance.times(-1))
        or _is_below_floor(memory, first, second)
        or _is_below_floor(memory, second, first)
    )


def _is_below_floor(memory: Memory, lower: Location, upper: Location) -> bool:
    if not upper.starts_at_pointer or lower.extent is None or lower.extent.bounds is None:
        return False
    floor = floor_of(memory.values, upper.pointer)
    base, offset, _ = memory.origins.address(floor.root)
    gap = offset.minus(lower.address.offset).known if base is lower.address.base else None
    return gap is not None and gap + floor.least >= lower.extent.bounds[1]


def _ends_before(location: Location, distance: Linear) -> bool:
    """For a size that is not known, but cancels, as in `p[0..n]` and `p[n]`."""
    extent = location.extent
    if extent is None or extent.repeats or not extent.size.terms:
        return False
    gap = distance.minus(extent.size).known
    return gap is not None and gap >= 0
