"""Whether several types, or measures of them, agree as MLIR's traits demand. None is unknown."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from irls.ir.terms import Term
from irls.ir.types import Opaque, Shaped, Type
from irls.ir.verify.mlir.comparing import differ, kind_of

_Shape = tuple[int | None, ...]


def equal(first: object, second: object) -> bool | None:
    if isinstance(first, Term) and isinstance(second, Term):
        if differ(first, second):
            return False
        return True if first is second and kind_of(first) else None
    return (
        first == second if isinstance(first, int | tuple) and type(first) is type(second) else None
    )


def clash(word: str, first: object, second: object) -> bool:
    """Whether two values certainly break `same`, `compatible` or `compatible_shapes`."""
    if word == "same":
        return equal(first, second) is False
    if not (isinstance(first, Type) and isinstance(second, Type)):
        return False
    if not (_tells_shape(first) and _tells_shape(second)):
        return (
            word == "compatible"
            and isinstance(first, Opaque) is isinstance(second, Opaque)
            and (differ(first, second))
        )
    return _shapes_clash(first, second) or (
        word == "compatible" and differ(first.scalar, second.scalar)
    )


def _tells_shape(type_: Type) -> bool:
    return kind_of(type_) is not None and not isinstance(type_, Opaque)


def _shapes_clash(first: Type, second: Type) -> bool:
    if not (isinstance(first, Shaped) and isinstance(second, Shaped)):
        return isinstance(first, Shaped) is not isinstance(second, Shaped)
    if first.shape is None or second.shape is None:
        return False
    return bool(first.scalable) != bool(second.scalable) or _sizes_clash(first.shape, second.shape)


def _sizes_clash(first: _Shape, second: _Shape) -> bool:
    pairs = zip(first, second, strict=False)
    return len(first) != len(second) or any(
        None not in pair and len(set(pair)) > 1 for pair in pairs
    )


def _is_mapped(type_: Type) -> bool:
    return isinstance(type_, Shaped) and type_.kind != "memref"


def is_elementwise(operands: Sequence[Type], results: Sequence[Type]) -> bool:
    """Scalars may join vectors or tensors of one shape, and the results then have that shape."""
    mapped = [one for one in (*operands, *results) if _is_mapped(one)]
    if not mapped:
        return True
    scalars = [one for one in results if _tells_shape(one) and not _is_mapped(one)]
    if scalars or all(_tells_shape(one) and not _is_mapped(one) for one in operands):
        return False
    kinds = set(map(kind_of, mapped))
    return len(kinds) == 1 and not any(_shapes_clash(mapped[0], one) for one in mapped)


def broadcasts(operands: Sequence[Type], results: Sequence[Type]) -> bool:
    shapes = [one.shape if isinstance(one, Shaped) else None for one in operands]
    columns = zip_longest(*(shape[::-1] for shape in shapes if shape is not None), fillvalue=1)
    sizes: list[int | None] = []
    for column in columns:
        if len(stretched := set(column) - {1, None}) > 1:
            return False
        sizes.insert(0, stretched.pop() if stretched else None if None in column else 1)
    if None in shapes or not sizes:
        return True
    ranked = (one.shape for one in results if isinstance(one, Shaped) and one.shape is not None)
    return not any(_sizes_clash(shape[-len(sizes) :], tuple(sizes)) for shape in ranked)
