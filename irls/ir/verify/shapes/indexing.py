"""Holds the operands of a nest of loops to the affine maps that index them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irls.ir.attributes import AffineMap, Binary, List, Number, Variable
from irls.ir.terms import Term
from irls.ir.verify.shapes.reading import Reading
from irls.ir.verify.shapes.sizes import LARGEST, Size, Sizes, UndecidedError
from irls.ir.verify.shapes.subjects import Subject

MAPS, ITERATORS = "indexing_maps", "iterator_types"


class Indexed(NamedTuple):
    subject: Subject
    shape: Sizes
    map: AffineMap


class Extent(NamedTuple):
    """How often a loop runs, and the first dimension that it alone indexes, which says so."""

    size: Size
    subject: Subject
    dimension: int


def as_map(term: Term) -> AffineMap:
    if not isinstance(term, AffineMap) or not all(map(_is_affine, term.results)):
        raise UndecidedError
    return term


def _is_affine(term: Term) -> bool:
    if isinstance(term, Binary):
        return _is_affine(term.left) and _is_affine(term.right)
    return isinstance(term, Number | Variable)


def members_of(term: Term) -> tuple[Term, ...]:
    if not isinstance(term, List) or term.bracket != "[":
        raise UndecidedError
    return term.members


def stated_maps(reading: Reading, operands: int) -> list[AffineMap]:
    listed = members_of(reading.stated(MAPS))
    reading.expect_count("the number of indexing maps", len(listed), operands, "the operands", MAPS)
    return [as_map(term) for term in listed]


def check_projections(
    reading: Reading, subjects: Sequence[Subject], maps: Sequence[AffineMap]
) -> None:
    for subject, indexing in zip(subjects, maps, strict=True):
        loops = {one for one in indexing.results if isinstance(one, Variable)}
        if len(loops) < len(indexing.results) and not _may_simplify(indexing):
            message = f"expected each result of the map of {subject.label} to be a different loop"
            raise reading.fault(message, MAPS)


def iterators(reading: Reading) -> list[str | None] | None:
    stated = reading.attribute(ITERATORS)
    if stated is None:
        return None
    kinds = [term.word for term in members_of(stated)]
    for kind in kinds:
        if kind not in (None, "parallel", "reduction", "window"):
            message = f"expected each iterator to be `parallel` or `reduction`, found `{kind[:40]}`"
            raise reading.fault(message, ITERATORS)
    return kinds


def extents_of(reading: Reading, operands: Sequence[Indexed], loops: int) -> list[Extent]:
    """Checks each map against the loops and its operand's rank on the way."""
    extents: dict[int, Extent] = {}
    for subject, shape, indexing in operands:
        if indexing.symbols:
            raise reading.fault(f"expected no symbols in the map of {subject.label}", MAPS)
        what = f"the number of dimensions in the map of {subject.label}"
        reading.expect_count(what, indexing.dimensions, loops, "the number of loops", MAPS)
        if len(shape) != len(indexing.results):
            message = (
                f"expected the rank of {subject.label} to be {len(indexing.results)} "
                f"(the results of its indexing map), found {len(shape)}"
            )
            raise reading.fault(message, subject, of_types=True)
        for dimension, subscript in enumerate(indexing.results):
            if isinstance(subscript, Variable):
                extents.setdefault(subscript.number, Extent(shape[dimension], subject, dimension))
    if len(extents) < loops and any(map(_may_simplify, (one.map for one in operands))):
        raise UndecidedError
    for loop in range(loops):
        if loop not in extents:
            message = f"expected loop {loop} to be a result of some map, which gives its size"
            raise reading.fault(message, MAPS)
    return [extents[loop] for loop in range(loops)]


def _may_simplify(indexing: AffineMap) -> bool:
    """MLIR reads `d0 * 1` and `d0 + 0` as `d0`."""
    return any(isinstance(one, Binary) and _is_one_loop(one) for one in indexing.results)


def _is_one_loop(term: Term) -> bool:
    return len(_loops_in(term)) == 1 and _at(term, dict.fromkeys(_loops_in(term), 1009)) == 1009


def _loops_in(term: Term) -> set[int]:
    if isinstance(term, Binary):
        return _loops_in(term.left) | _loops_in(term.right)
    return {term.number} if isinstance(term, Variable) else set()


def check_sizes(reading: Reading, operands: Sequence[Indexed], extents: list[Extent]) -> None:
    """MLIR compares no sizes at all if one loop's is dynamic."""
    if not all(extent.size for extent in extents) or any(_may_simplify(o.map) for o in operands):
        return
    first = dict.fromkeys(range(len(extents)), 0)
    last = {loop: (extent.size or 0) - 1 for loop, extent in enumerate(extents)}
    for subject, shape, indexing in operands:
        for dimension, (size, subscript) in enumerate(zip(shape, indexing.results, strict=True)):
            if not size:
                continue
            what = f"dimension {dimension} of {subject.label}"
            sources = [extents[loop].subject for loop in sorted(_loops_in(subscript))]
            low, high = sorted((_at(subscript, first), _at(subscript, last)))
            if isinstance(subscript, Variable) and size != high + 1:
                _, source, origin = extents[subscript.number]
                expected = f"{high + 1} (dimension {origin} of {source.label})"
            elif size <= high:
                expected = f"at least {high + 1} (the loops reach index {high})"
            elif low < 0:
                message = f"expected no negative index into {what}, found {low}"
                raise reading.fault(message, subject, sources)
            else:
                continue
            message = f"expected {what} to be {expected}, found {size}"
            raise reading.fault(message, subject, sources, of_types=True)


def _at(term: Term, point: dict[int, int]) -> int:
    if not isinstance(term, Binary):
        return point[term.number] if isinstance(term, Variable) else term.integer or 0
    left, right = _at(term.left, point), _at(term.right, point)
    if max(abs(left), abs(right)) > LARGEST:
        raise UndecidedError
    if term.operator in "+-*":
        return {"+": left + right, "-": left - right, "*": left * right}[term.operator]
    if right <= 0:
        raise UndecidedError
    rounded = {"mod": left % right, "floordiv": left // right, "ceildiv": -(-left // right)}
    return rounded[term.operator]
