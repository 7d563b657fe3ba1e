"""Reshapes that join neighbouring dimensions or split one, as their `reassociation` says."""

from __future__ import annotations

from itertools import pairwise

from irls.ir.layouts import row_major
from irls.ir.verify.shapes.attributes import groups_of
from irls.ir.verify.shapes.casts import expect_layout, is_contiguous
from irls.ir.verify.shapes.reading import Reading
from irls.ir.verify.shapes.sizes import Size, product, spell_sizes
from irls.ir.verify.shapes.subjects import Subject

_GROUPS = "reassociation"


def collapses(reading: Reading, source: Subject, result: Subject) -> None:
    groups = _check_groups(reading, source, result, source, result)
    sizes, strides = source.shape, source.strides
    if is_contiguous(source):
        return _check_contiguous(reading, source, result)
    joined: list[Size] = []
    for group in groups:
        used = [dimension for dimension in group if sizes[dimension] != 1] or list(group[:1])
        # A dynamic size may be 1, and then the next dimension's stride counts.
        is_known = sizes[used[-1]] is not None or used[-1] == group[0]
        joined.append(strides[used[-1]] if is_known else None)
        for outer, inner in pairwise(used):
            extent = product((sizes[inner], strides[inner]))
            if None not in (extent, strides[outer], joined[-1]) and extent != strides[outer]:
                message = (
                    f"expected dimensions {outer} and {inner} of {source.label} to be contiguous, "
                    f"found the strides `{spell_sizes(strides)}`"
                )
                raise reading.fault(message, _GROUPS, [source])
    return expect_layout(reading, result, source, tuple(joined), source.offset, exactly=True)


def expands(reading: Reading, source: Subject, result: Subject) -> None:
    groups = _check_groups(reading, result, source, source, result)
    strides = source.strides
    if is_contiguous(source):
        return _check_contiguous(reading, source, result)
    split = tuple(
        part
        for group, stride in zip(groups, strides, strict=True)
        for part in row_major((*result.shape[group[0] : group[-1] + 1], stride))[:-1]
    )
    return expect_layout(reading, result, source, split or result.strides, source.offset, True)


def _check_groups(
    reading: Reading, wide: Subject, narrow: Subject, source: Subject, result: Subject
) -> list[tuple[int, ...]]:
    groups = groups_of(reading.stated(_GROUPS))
    reason = f"the rank of {narrow.label}"
    reading.expect_count("the number of groups", len(groups), narrow.rank, reason, _GROUPS, source)
    listed = tuple(dimension for group in groups for dimension in group)
    if groups and (listed != tuple(range(wide.rank)) or not all(groups)):
        message = (
            f"expected the groups to list the {wide.rank} dimensions of {wide.label} in order, "
            f"found `{reading.op.spelled(_GROUPS) or spell_sizes(listed)}`"
        )
        raise reading.fault(message, _GROUPS, [source])
    products = tuple(product(wide.shape[dimension] for dimension in group) for group in groups)
    if narrow.shape != products:
        reason = f"the product of each group of `{spell_sizes(wide.shape)}`"
        raise reading.wrong_shape(narrow, products, reason, source)
    reading.expect_element(result, source)
    reading.expect_space(result, source)
    return groups


def _check_contiguous(reading: Reading, source: Subject, result: Subject) -> None:
    if not is_contiguous(result):
        message = (
            f"expected {result.label} to have no layout, as {source.label} has none, "
            f"found {result.quoted}"
        )
        raise reading.fault(message, result, [source], of_types=True)
