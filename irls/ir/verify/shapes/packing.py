"""Cutting a tensor into tiles, and joining them again."""

from __future__ import annotations

from irls.ir.verify.shapes.reading import Reading
from irls.ir.verify.shapes.sizes import Size, Sizes, compatible, spell_sizes, static
from irls.ir.verify.shapes.subjects import Subject

_TILES, _TILED, _ORDER = "static_inner_tiles", "inner_dims_pos", "outer_dims_perm"
_FORBIDS_SPARE_TILES = 22


def are_dimensions(numbers: tuple[int, ...], rank: int) -> bool:
    return len(set(numbers)) == len(numbers) and all(0 <= number < rank for number in numbers)


def packs(reading: Reading, plain: Subject, packed: Subject) -> None:
    tiles = _check_tiles(reading, plain, packed)
    for dimension, tile in () if reading.one("padding_value") else tiles.items():
        size = plain.shape[dimension]
        if size is not None and tile is not None and size % tile:
            message = (
                f"expected a `padding_value`, as tiles of {tile} do not fill dimension "
                f"{dimension} of {plain.label}, which is {size}"
            )
            raise reading.fault(message, _TILES, [plain])


def unpacks(reading: Reading, packed: Subject, plain: Subject) -> None:
    _check_tiles(reading, plain, packed)


def _check_tiles(reading: Reading, plain: Subject, packed: Subject) -> dict[int, Size]:
    """Returns the size of the tiles of each dimension that has some."""
    sizes, tiled = reading.sizes(_TILES), _dimensions(reading, _TILED, plain)
    order = _dimensions(reading, _ORDER, plain) if reading.attribute(_ORDER) else ()
    if order:
        reason = f"the rank of {plain.label}"
        reading.expect_count(f"the length of `{_ORDER}`", len(order), plain.rank, reason, _ORDER)
    reason = f"the length of `{_TILED}`"
    reading.expect_count("the number of tile sizes", len(sizes), len(tiled), reason, _TILES)
    if 0 in sizes:
        raise reading.fault(f"expected no tile size of 0, found `{spell_sizes(sizes)}`", _TILES)
    tiles = dict(zip(tiled, sizes, strict=True))
    outer = tuple(
        _tiles_needed(plain.shape[dimension], tiles.get(dimension, 1))
        for dimension in order or range(plain.rank)
    )
    if not _holds_tiles(packed.shape, outer, sizes, reading.is_at_least(_FORBIDS_SPARE_TILES)):
        reason = f"`{spell_sizes(plain.shape)}` in tiles of `{spell_sizes(sizes)}`"
        raise reading.wrong_shape(packed, outer + sizes, reason, plain)
    return tiles


def _dimensions(reading: Reading, name: str, owner: Subject) -> tuple[int, ...]:
    numbers = static(reading.sizes(name))
    if not are_dimensions(numbers, owner.rank):
        message = (
            f"expected `{name}` to be distinct dimensions of {owner.label}, whose rank is "
            f"{owner.rank}, found `{spell_sizes(numbers)}`"
        )
        raise reading.fault(message, name, [owner])
    return numbers


def _tiles_needed(size: Size, tile: Size) -> Size:
    return None if size is None or tile is None else -(-size // tile)


def _holds_tiles(shape: Sizes, outer: Sizes, sizes: Sizes, exactly: bool) -> bool:
    if exactly or len(shape) != len(outer + sizes):
        return compatible(shape, outer + sizes)
    enough = (a is None or b is None or a >= b for a, b in zip(shape, outer, strict=False))
    return all(enough) and compatible(shape[len(outer) :], sizes)
