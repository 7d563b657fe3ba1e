"""What the meaning of an operation may depend on, outside its own function."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from irls.ir.graph import Operation
from irls.ir.models.operation import Models


@dataclass(frozen=True, slots=True)
class Symbol:
    """A function or a global, as its users see it."""

    name: str
    op: Operation
    """Its header, in a separate graph. To learn about a function's body, ask for a summary."""
    has_body: bool
    """It is a function that is defined here, and not only declared."""


class Declarations(Protocol):
    @property
    def models(self) -> Models: ...

    def symbol(self, reference: str, at: Operation | None = None) -> Symbol | None:
        """`reference` is `@f` or `@m::@f`. Only in a skeleton does the place `at` matter."""

    def alias(self, name: str) -> str | None:
        """The text that `!t`, `#a`, `!12`, `#0` or `%T` stands for, for `irls.ir` to read."""

    def wide_character_size(self) -> int | None:
        """The bytes of C's `wchar_t`, if the module states them or its target."""

    def allows_interposition(self) -> bool:
        """Whether the dynamic linker may replace the symbols that the module exports."""
