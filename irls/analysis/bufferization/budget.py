"""Bounds the in-place analysis, whose worst case is cubic."""

from __future__ import annotations

from irls.text.cancellation import checkpoint

_STEPS_IN_ANY_UNIT = 300_000
_STEPS_PER_OPERAND = 50


class Exhausted(Exception):
    pass


class Budget:
    def __init__(self, operands: int) -> None:
        self._left = _STEPS_IN_ANY_UNIT + _STEPS_PER_OPERAND * operands

    def spend(self, steps: int) -> None:
        before, self._left = self._left, self._left - steps
        if before >> 8 != self._left >> 8:
            checkpoint()
        if self._left < 0:
            raise Exhausted
