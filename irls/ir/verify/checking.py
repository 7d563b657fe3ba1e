"""What a check of a built graph is given, and how it words what it finds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, Protocol, TypeVar

from irls.ir.graph import Operation
from irls.ir.models.operation import Models
from irls.ir.terms import Aliases
from irls.syntax.problem import Problem

T = TypeVar("T")


class Declared(Protocol):
    @property
    def op(self) -> Operation:
        """The header of a function or a global, in a separate graph."""

    @property
    def has_body(self) -> bool: ...


class Surroundings(Protocol):
    """The rest of the file. Its answers are recorded, so that a verdict can be reused."""

    @property
    def models(self) -> Models: ...

    def symbol(self, reference: str, at: Operation | None = None) -> Declared | None: ...

    def is_undefined(self, reference: str, at: Operation | None = None) -> bool:
        """False where a definition may only seem to be missing, as in a pass dump."""

    def alias(self, name: str) -> str | None: ...

    def in_dump(self) -> bool:
        """Whether the unit is part of a pass dump."""

    def derived(self, name: str, derive: Callable[[str, Aliases], T]) -> T:
        """Plain data that follows from what the skeleton's names stand for, and is kept with it."""

    def first_use(self, name: str) -> tuple[str, list[str]] | None:
        """The shape and the slots of a statement that uses a global name, if any does."""


Check = Callable[[Operation, Surroundings], Problem | None]
"""Gives an operation's first fault. What it cannot be sure of, such as an unknown type, is fine."""


def fault(
    op: Operation,
    message: str,
    rule: Literal["invalid-operation", "type-mismatch"] = "invalid-operation",
) -> Problem:
    """One that no single operand or token is to blame for."""
    return Problem(rule, message, op.name_span)
