"""The `liveness` table of a model: how an operation folds, and which of its parts can be removed."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class LivenessModel:
    pass
