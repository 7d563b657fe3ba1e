"""What each slot of an operation's shape is. It is worked out once per shape."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from irls.ir.attributes import Dictionary
from irls.ir.models.operation import OpModel
from irls.ir.terms import Aliases, Term
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node, ShapeError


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
class Form(ABC):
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

    @staticmethod
    @abstractmethod
    def read(text: str, aliases: Aliases) -> Term:
        """A type or an attribute in the form's language."""

    @staticmethod
    @abstractmethod
    def read_attributes(text: str, aliases: Aliases) -> Dictionary:
        """Those of a parameter, or of an LLVM IR function."""
