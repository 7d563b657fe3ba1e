"""What each slot of an operation's shape is. It is worked out once per shape."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from irls.ir.models.operation import OpModel
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node, ShapeError

if TYPE_CHECKING:
    from irls.ir.graph import Use

TypeRule = Callable[[list[str], "list[Use]", Callable[[str], str]], "str | None"]
"""Gives a type from a statement's slots, its operands, and a resolver of aliases."""


@dataclass(slots=True, frozen=True)
class ParameterForm:
    type: Fragment | None
    attributes: Fragment | None


@dataclass(slots=True, frozen=True)
class SignatureForm:
    parameters: list[ParameterForm]
    results: list[ParameterForm]
    variadic: bool = False


@dataclass(slots=True, eq=False)
class Form:
    model: OpModel
    shape: str
    nodes: list[Node]
    """The tokens after the results, the name first."""
    error: ShapeError | None = None
    generic: bool = False
    """It is in MLIR's generic form."""
    attributes: dict[str, Fragment] = field(default_factory=dict)
    words: frozenset[str] = frozenset()
    """The keywords outside any bracket, such as `volatile`, `private` or `tail`."""
    symbol: int | None = None
    """The slot of the symbol that it defines."""
    signature: SignatureForm | None = None
    """Of a function, or of a call as it is written at the call."""
