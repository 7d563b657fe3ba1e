"""A product of two vectors that is summed over some of their dimensions."""

from __future__ import annotations

from irls.ir.attributes import Variable
from irls.ir.verify.shapes import indexing
from irls.ir.verify.shapes.indexing import ITERATORS, Extent, Indexed
from irls.ir.verify.shapes.reading import Reading
from irls.ir.verify.shapes.sizes import UndecidedError
from irls.ir.verify.shapes.subjects import Subject


def contracts(reading: Reading, lhs: Subject, rhs: Subject, total: Subject) -> None:
    loops(reading, lhs, rhs, total)


def loops(reading: Reading, *subjects: Subject) -> list[Extent]:
    maps, kinds = indexing.stated_maps(reading, len(subjects)), indexing.iterators(reading)
    if kinds is None or None in kinds:
        raise UndecidedError
    operands = [Indexed(one, one.shape, map_) for one, map_ in zip(subjects, maps, strict=True)]
    extents = indexing.extents_of(reading, operands, len(kinds))
    indexing.check_projections(reading, subjects, maps)
    indexing.check_sizes(reading, operands, extents)
    shared = set(maps[0].results) & set(maps[1].results)
    if not any(isinstance(one, Variable) and kinds[one.number] == "reduction" for one in shared):
        names = f"{subjects[0].label} and {subjects[1].label}"
        raise reading.fault(f"expected a `reduction` loop that indexes both {names}", ITERATORS)
    return extents
