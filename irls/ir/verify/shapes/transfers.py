"""A read or a write of a vector, through a map from the dimensions of a tensor or a buffer."""

from __future__ import annotations

from contextlib import suppress

from irls.ir.attributes import AffineMap, Binary, Number, Variable
from irls.ir.types import Shaped
from irls.ir.verify.shapes.indexing import as_map, members_of
from irls.ir.verify.shapes.reading import Reading
from irls.ir.verify.shapes.sizes import Sizes, UndecidedError
from irls.ir.verify.shapes.subjects import Subject

_MAP, _IN_BOUNDS = "permutation_map", "in_bounds"


def transfers(reading: Reading, vector: Subject, base: Subject) -> None:
    lanes = mask_shape(reading, vector, base)
    if (flags := reading.attribute(_IN_BOUNDS)) is not None:
        what, reason = f"the length of `{_IN_BOUNDS}`", "the dimensions that are transferred"
        reading.expect_count(what, len(members_of(flags)), _rank(vector, base), reason, _IN_BOUNDS)
    with suppress(UndecidedError):
        _check_bits(reading, vector, base)
    # Releases disagree on the mask of a transfer of one element.
    if lanes and (mask := reading.one("mask")) is not None and mask.shape != lanes:
        reason = f"that of {vector.label}, in the order of {base.label}"
        raise reading.wrong_shape(mask, lanes, reason, vector)


def mask_shape(reading: Reading, vector: Subject, base: Subject) -> Sizes:
    """The vector's sizes in the order of the base's dimensions, less those that are broadcast."""
    results = _permutation(reading, vector, base).results
    read = {
        one.number: size
        for one, size in zip(results, vector.shape, strict=False)
        if isinstance(one, Variable)
    }
    # A write has the vector as an operand, and cannot broadcast it.
    broadcasts = 0 if vector in reading.group("operands") else results.count(Number(0))
    if len(read) + broadcasts < len(results):
        zero = "" if vector in reading.group("operands") else " or 0"
        message = f"expected each result of `{_MAP}` to be a different dimension{zero}"
        raise reading.fault(message, _MAP)
    return tuple(read[dimension] for dimension in sorted(read))


def _rank(vector: Subject, base: Subject) -> int:
    """The last dimensions of the vector may be those of the base's elements."""
    return vector.rank - base.element.rank


def _permutation(reading: Reading, vector: Subject, base: Subject) -> AffineMap:
    rank = _rank(vector, base)
    stated = reading.attribute(_MAP)
    if stated is None and not base.rank and vector.shape == (1,):
        raise UndecidedError
    if rank < 0 or (stated is None and rank > base.rank):
        message = (
            f"expected the rank of {vector.label} to be from {base.element.rank} to "
            f"{base.element.rank + base.rank} (that of {base.label}), found {vector.rank}"
        )
        raise reading.fault(message, vector, [base], of_types=True)
    if stated is None:
        return AffineMap(base.rank, 0, tuple(map(Variable, range(base.rank - rank, base.rank))))
    found = as_map(stated)
    if found.symbols:
        raise reading.fault(f"expected no symbols in `{_MAP}`", _MAP)
    what, reason = f"the number of dimensions in `{_MAP}`", f"the rank of {base.label}"
    reading.expect_count(what, found.dimensions, base.rank, reason, _MAP, base)
    what, reason = f"the number of results of `{_MAP}`", f"the rank of {vector.label}"
    reading.expect_count(what, len(found.results), rank, reason, _MAP, vector)
    if any(isinstance(one, Binary) for one in found.results):
        # It may simplify to a dimension.
        raise UndecidedError
    return found


def _check_bits(reading: Reading, vector: Subject, base: Subject) -> None:
    row, element = (_bits_in_row(one) for one in (vector, base.element))
    if element and row % element:
        message = (
            f"expected the last dimension of {vector.label} to hold whole elements of "
            f"{base.label}, which have {element} bits, found {row} bits"
        )
        raise reading.fault(message, vector, [base], of_types=True)


def _bits_in_row(subject: Subject) -> int:
    last = subject.shape[-1:] if isinstance(subject.type, Shaped) else ()
    return subject.bits * (last[0] or 0 if last else 1)
