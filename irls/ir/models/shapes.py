"""The `shapes` table of a model."""

from __future__ import annotations

from dataclasses import dataclass

from irls.ir.models.equations import parse_expression, parse_map, parse_requirement
from irls.ir.models.keys import key


@dataclass(frozen=True)
class ShapeModel:
    """How the shapes of its operands and results must agree."""

    requires: tuple[str, ...] = key(
        (),
        "What holds of its operands, results and attributes: comparisons such as "
        "`count(indices) == rank(memref)`, and relations such as `slices(result, source)`.",
    )
    maps: tuple[str, ...] | None = key(
        None,
        "It is a nest of loops, which index each operand so, as in `m, k`, unless it has "
        "`indexing_maps`. A single `...` indexes every operand by all the loops.",
    )
    mask: str | None = key(
        None, "The shape of the mask that it takes inside `vector.mask`, as in `shape(source)`."
    )

    def __post_init__(self) -> None:
        """Raises `ValueError`, so that a user's mistake is reported when the model is loaded."""
        for text in self.requires:
            parse_requirement(text)
        if None in [parse_map(text) for text in self.maps or ()] and self.maps != ("...",):
            raise ValueError("`...` stands for all the maps, so it must be the only one")
        if self.mask is not None:
            parse_expression(self.mask)
