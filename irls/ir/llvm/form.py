"""The form of an LLVM IR statement."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from irls.ir.attributes import Dictionary
from irls.ir.form import Form
from irls.ir.llvm import terms
from irls.ir.spelled_types import TypeRule
from irls.ir.terms import Aliases, Term
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node


class Source(Enum):
    LOCAL = auto()
    GLOBAL = auto()
    CONSTANT = auto()


@dataclass(slots=True, frozen=True)
class OperandForm:
    role: str | None
    source: Source
    where: int | Fragment
    type: Fragment | None
    expression: LlvmForm | None = None
    nodes: Sequence[Node] = ()
    """Those of the value, without its type."""


class Kind(Enum):
    INSTRUCTION = auto()
    PHI = auto()
    LABEL = auto()
    FUNCTION = auto()
    GLOBAL = auto()
    OTHER = auto()
    """No operation: a type, metadata, a debug record, a directive."""


@dataclass(slots=True, eq=False)
class LlvmForm(Form):
    kind: Kind = Kind.INSTRUCTION
    named: bool = False
    """Slot 0 names its result."""
    result_type: TypeRule | None = None
    """None if it has no result."""
    operands: list[OperandForm] = field(default_factory=list)
    successors: list[int] = field(default_factory=list)
    """Of a `phi`, the block that each operand comes from."""
    parameters: list[int] = field(default_factory=list)
    """The slot of each parameter's name, or -1."""
    type_names: list[int] = field(default_factory=list)
    mentions: list[int] = field(default_factory=list)
    """Local names that are not operands."""
    block_addresses: list[tuple[int, int]] = field(default_factory=list)
    respelling: str | None = None
    """The word that was surely meant where `error` is."""

    # Reading passes over what does not bear on the operands, and leaves it here for the verifier.
    opcode: str = ""
    flags: Sequence[Node] = ()
    """What stands between the opcode and the first type."""
    types: dict[Fragment, list[Node]] = field(default_factory=dict)
    """Each type that it writes, in the order of the text."""
    strays: list[Node] = field(default_factory=list)
    """What stands before any later type."""
    trailer: Sequence[Node] = ()
    """What follows the operands."""
    bundles: Node | None = None
    ellipsis: Node | None = None
    """The `...` that ends a call's arguments."""

    @staticmethod
    def read(text: str, aliases: Aliases) -> Term:
        return terms.read(text)

    @staticmethod
    def read_attributes(text: str, aliases: Aliases) -> Dictionary:
        return terms.read_attributes(text, aliases)
