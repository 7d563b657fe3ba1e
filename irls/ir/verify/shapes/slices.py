"""A part of a tensor or a buffer, given by offsets, sizes and strides."""

from __future__ import annotations

from contextlib import suppress

from irls.ir.verify.shapes.casts import expect_offset, wrong_strides
from irls.ir.verify.shapes.reading import Reading, label_of
from irls.ir.verify.shapes.sizes import Size, Sizes, UndecidedError, product, spell_sizes
from irls.ir.verify.shapes.subjects import Subject

_LISTS = ("static_offsets", "static_sizes", "static_strides")
_CHECKS_STRIDES = 19
_CHECKS_BOUNDS = 21


def slices(reading: Reading, part: Subject, whole: Subject) -> None:
    offsets, sizes, steps = lists = [reading.sizes(name) for name in _LISTS]
    with suppress(UndecidedError):
        for name, listed in zip(_LISTS, lists, strict=True):
            what, reason = f"the length of {label_of(name)}", f"the rank of {whole.label}"
            reading.expect_count(what, len(listed), whole.rank, reason, name, whole)
    if not _is_reduced(part.shape, sizes):
        raise reading.wrong_shape(part, sizes, "the sizes of the slice, less any that are 1")
    reading.expect_element(part, whole)
    reading.expect_space(part, whole)
    if reading.is_at_least(_CHECKS_BOUNDS):
        _check_bounds(reading, whole, offsets, sizes, steps)
    strides = whole.strides
    # MLIR 17 takes 0 times a dynamic stride for dynamic.
    if part.offset is not None or None not in strides:
        expect_offset(reading, part, whole, _offset(whole.offset, offsets, strides), exactly=True)
    if reading.is_at_least(_CHECKS_STRIDES):
        stepped = map(_times, strides, steps)
        kept = tuple(stride for size, stride in zip(sizes, stepped, strict=True) if size != 1)
        found = list(zip(part.shape, part.strides, strict=True))
        if kept != tuple(stride for size, stride in found if size != 1):
            rest = iter(kept)
            expected = tuple(stride if size == 1 else next(rest) for size, stride in found)
            raise wrong_strides(reading, part, whole, expected)


def _is_reduced(shape: Sizes, sizes: Sizes) -> bool:
    """Whether dropping some of the sizes that are 1 gives the shape."""
    matched = 0
    for size in sizes:
        if matched < len(shape) and shape[matched] == size:
            matched += 1
        elif size != 1:
            return False
    return matched == len(shape)


def _times(first: Size, second: Size) -> Size:
    """Nothing times a dynamic number is nothing."""
    return 0 if 0 in (first, second) else product((first, second))


def _offset(start: Size, offsets: Sizes, strides: Sizes) -> Size:
    terms = [start, *map(_times, offsets, strides)]
    return None if None in terms else sum(filter(None, terms))


def _check_bounds(
    reading: Reading, whole: Subject, offsets: Sizes, sizes: Sizes, steps: Sizes
) -> None:
    rows = zip(whole.shape, offsets, sizes, steps, strict=True)
    for dimension, (extent, offset, size, step) in enumerate(rows):
        if extent is None or offset is None or size == 0:
            continue
        last = offset if size is None or step is None else offset + (size - 1) * step
        if max(offset, last) >= extent:
            message = (
                f"expected the slice to stay within `{spell_sizes(whole.shape)}` (the shape of "
                f"{whole.label}), found index {max(offset, last)} in dimension {dimension}"
            )
            raise reading.fault(message, "static_offsets", [whole])
