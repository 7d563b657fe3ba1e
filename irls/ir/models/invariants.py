"""The `invariants` table of a model."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class InvariantModel:
    """What else makes it valid."""
