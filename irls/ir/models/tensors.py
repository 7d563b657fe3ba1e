"""The `tensors` table of a model: how an operation bufferizes."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class TensorModel:
    pass
