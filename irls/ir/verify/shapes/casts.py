"""Which types can be cast or broadcast to which."""

from __future__ import annotations

from irls.ir.attributes import Strided
from irls.ir.verify.shapes.reading import Reading
from irls.ir.verify.shapes.sizes import (
    Size,
    Sizes,
    compatible,
    may_be_equal,
    spell_size,
    spell_sizes,
)
from irls.ir.verify.shapes.subjects import Subject


def casts(reading: Reading, source: Subject, result: Subject) -> None:
    """They differ only in how much is known."""
    reading.expect_element(result, source)
    reading.expect_space(result, source)
    if source.is_unranked and result.is_unranked and source.kind == "memref":
        message = f"expected the result to have a rank, as {source.label} has none"
        raise reading.fault(message, result, [source], of_types=True)
    if not compatible(source.shape, result.shape):
        reason = f"that of {source.label}, with `?` for any size"
        raise reading.wrong_shape(result, source.shape, reason, source)
    expect_layout(reading, result, source, source.strides, source.offset, exactly=False)


def expect_layout(
    reading: Reading, view: Subject, source: Subject, strides: Sizes, offset: Size, exactly: bool
) -> None:
    expect_offset(reading, view, source, offset, exactly)
    # The stride of a dimension with one element is never used.
    for size, found, expected in zip(view.shape, view.strides, strides, strict=True):
        if size != 1 and not _agree(found, expected, exactly):
            raise wrong_strides(reading, view, source, strides)


def expect_offset(
    reading: Reading, view: Subject, source: Subject, offset: Size, exactly: bool
) -> None:
    if not _agree(view.offset, offset, exactly):
        message = (
            f"expected the offset of {view.label} to be `{spell_size(offset)}` "
            f"(from the layout of {source.label}), found `{spell_size(view.offset)}`"
        )
        raise reading.fault(message, view, [source], of_types=True)


def wrong_strides(reading: Reading, view: Subject, source: Subject, strides: Sizes) -> Exception:
    message = (
        f"expected the strides of {view.label} to be `{spell_sizes(strides)}` "
        f"(from the layout of {source.label}), found `{spell_sizes(view.strides)}`"
    )
    return reading.fault(message, view, [source], of_types=True)


def _agree(found: Size, expected: Size, exactly: bool) -> bool:
    return found == expected if exactly else may_be_equal(found, expected)


def is_contiguous(buffer: Subject) -> bool:
    """MLIR takes only these strides for the identity, whatever the sizes are."""
    return buffer.layout in (None, Strided((1,), 0), Strided((), 0))


def contiguous(reading: Reading, buffer: Subject) -> None:
    if not is_contiguous(buffer):
        message = f"expected {buffer.label} to have no layout, found {buffer.quoted}"
        raise reading.fault(message, buffer, of_types=True)


def broadcasts(reading: Reading, source: Subject, result: Subject) -> None:
    """The source's dimensions are the last of the result's, or 1."""
    added = result.rank - source.rank
    ends = zip(source.shape, result.shape[added:], strict=False)
    if added < 0 or not all(size == 1 or may_be_equal(size, wide) for size, wide in ends):
        message = (
            f"expected the shape of {result.label} to end with `{spell_sizes(source.shape)}` "
            f"(that of {source.label}, where 1 fits any size), found `{spell_sizes(result.shape)}`"
        )
        raise reading.fault(message, result, [source], of_types=True)
