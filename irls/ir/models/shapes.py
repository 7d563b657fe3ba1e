"""The `shapes` table of a model."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class ShapeModel:
    """How the shapes of its operands and results must agree."""
