"""The `memory` table of a model: how an operation addresses and accesses memory."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class MemoryModel:
    pass
