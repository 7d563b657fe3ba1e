"""The `constraints` table of a model."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class ConstraintModel:
    """What ODS requires of it."""
